import { basename, dirname, join } from 'node:path';
import { z } from '../../base/zod';
import { nameDispenser, safeName } from '../names';
import type { ProjectConfig } from '../projects/project-config';
import { readJson, readText } from '../storage';
import { foldersIn, ifReadable } from './folders';
import { resultFile, resultPaths } from './result-files';

type Variant = ProjectConfig['skills'][number];
type SkillRef = Pick<Variant, 'ref_id' | 'name' | 'version' | 'local_path'>;

/** The candidates of a round shared this folder, so its name does not say whose files it holds. */
const ROUND_FOLDER = /^skill_iter_v\d+$/;

const identity = z.object({ id: z.string(), name: z.string(), version: z.string() });

/** The listed skills, then the iteration candidates that have results but were dropped from the list. */
export async function readVariants(dir: string, listed: readonly SkillRef[]): Promise<Variant[]> {
  const skills = new Map(listed.map((skill) => [skill.ref_id, skill]));
  const rounds = (await foldersIn(join(dir, 'results'))).filter((name) => ROUND_FOLDER.test(name));
  for (const folder of rounds) {
    for (const path of await resultPaths(dir, folder)) {
      const result = await ifReadable(readJson(path, resultFile));
      if (!result || skills.has(result.skill_id)) continue;
      const { skill_id: ref_id, skill_version: version } = result;
      const skill = { ref_id, name: folder, version, local_path: `skills/${folder}` };
      skills.set(ref_id, { ...skill, name: (await findCopy(dir, skill))?.name ?? folder });
    }
  }
  const [folderFor, labelFor] = [nameDispenser(), nameDispenser()];
  return [...skills.values()].map((skill) => ({
    ...skill,
    local_path: `skills/${folderFor(basename(skill.local_path))}`,
    label: labelFor(skill.name),
  }));
}

/** The text that was tested, front matter and all. One that is lost equals no other. */
export async function readInheritedText(dir: string, skill: SkillRef): Promise<string> {
  const shared = basename(skill.local_path).startsWith('skill_iter_');
  const home = shared ? (await findCopy(dir, skill))?.dir : join(dir, skill.local_path);
  const text = home && (await ifReadable(readText(join(home, 'content.txt'))));
  return text ?? `[The text of skill ${skill.ref_id} was not kept.]`;
}

/** A round's folder holds whichever candidate came last, but each is in the library too. */
async function findCopy(
  projectDir: string,
  { ref_id, version, local_path }: SkillRef,
): Promise<{ dir: string; name: string } | undefined> {
  const folder = `skill_${safeName(ref_id, 8)}_v1`;
  const library = join(dirname(dirname(projectDir)), 'skills', 'general', 'iteration', folder);
  const snapshot = join(library, 'history', safeName(version));
  for (const dir of [join(projectDir, local_path), snapshot, library]) {
    const meta = await ifReadable(readJson(join(dir, 'meta.json'), identity));
    if (meta?.id === ref_id && meta.version === version) return { dir, name: meta.name };
  }
  return undefined;
}
