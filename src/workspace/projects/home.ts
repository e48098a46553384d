import { join } from 'node:path';
import { z } from '../../base/zod';
import type { SkillHome } from '../../formats/surroundings/home';
import { type Files, readFolder, readJsonIfPresent, toJson, under } from '../storage';

const [RECORD, FOLDER] = ['home.json', 'home'];

const homeRecord = z.object({
  plugin: z
    .string()
    .regex(/^[a-z0-9-]+$/)
    .optional(),
  place: z
    .string()
    .refine((path) => !/(^|\/)\.\.(\/|$)|^\/|[\\:]/.test(path))
    .optional(),
  outside: z.record(z.string(), z.string()),
});

/** What a project keeps beside a frozen skill, for its home. */
export function homeAsFiles(home: SkillHome | undefined): Files {
  if (!home) return {};
  const { files, ...record } = home;
  return { [RECORD]: toJson(record), ...under(FOLDER, files) };
}

export async function readHome(skillDir: string): Promise<SkillHome | undefined> {
  const record = await readJsonIfPresent(join(skillDir, RECORD), homeRecord);
  return record && { ...record, files: await readFolder(join(skillDir, FOLDER)) };
}
