import { basename, dirname, join } from 'node:path';
import { z } from '../../base/zod';
import { namesIn, statOf } from '../../system/files';
import { readJson, readText, toJson, writeJson, writeText } from '../storage';
import type { Project } from './project';

/** The editor knows a draft by this ending, and shows its diff inline. */
export const DRAFT_EXTENSION = '.skill-draft';

export const variantKey = z.string().regex(/^[\p{L}\p{N}_-]+$/u);
export const passage = z.looseObject({
  id: z.string(),
  variant: variantKey,
  text: z.string(),
  /** What kind of passage it is, in a word or two. */
  title: z.string(),
});

const record = z.looseObject({
  method: z.enum(['recomposed', 'trimmed', 'iterated']),
  created_at: z.string(),
  /** The source whose front matter it has, and the one that its diff is against. */
  base: variantKey,
  against: variantKey,
  /** The passages that it was to keep word for word, or that were taken out. */
  kept: z.array(passage),
  removed: z.array(passage),
  rules: z.string(),
  model: z.string().nullable(),
  /** By source: the hash of the text that Apply last wrote to its file. */
  applied: z.record(z.string(), z.string()).default({}),
});

export type Passage = z.infer<typeof passage>;
export type DraftRecord = z.infer<typeof record>;

/** A skill that was built in a project, and is not in the library. */
export interface SkillDraft {
  project: Project;
  number: number;
  /** The text, which the user may edit. */
  file: string;
  record: DraftRecord;
}

const RECORD = 'draft.json';
const dirOf = ({ dir }: Project, number: number): string => join(dir, 'drafts', String(number));
const textFile = (number: number): string => `draft-${number}${DRAFT_EXTENSION}`;

export async function draftNumbers({ dir }: Project): Promise<number[]> {
  const names = await namesIn(join(dir, 'drafts'));
  return names
    .filter((name) => /^[1-9]\d*$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
}

/** A draft made from a personal skill stays out of git, as that skill's copies do. */
export async function createDraft(
  project: Project,
  content: string,
  value: DraftRecord,
  isPersonal: boolean,
): Promise<SkillDraft> {
  for (let number = ((await draftNumbers(project)).at(-1) ?? 0) + 1; ; number++) {
    const files = {
      [RECORD]: toJson(value),
      [textFile(number)]: content,
      ...(isPersonal && { '.gitignore': '*\n' }),
    };
    if (await project.workspace.createFolder(dirOf(project, number), files))
      return readDraft(project, number);
  }
}

export async function readDraft(project: Project, number: number): Promise<SkillDraft> {
  const dir = dirOf(project, number);
  return {
    project,
    number,
    file: join(dir, textFile(number)),
    record: await readJson(join(dir, RECORD), record),
  };
}

/** Where a file of a draft's folder belongs. */
export function placeOfDraft(file: string): { projectDir: string; number: number } {
  return { projectDir: dirname(dirname(dirname(file))), number: Number(basename(dirname(file))) };
}

export function isDraftText(file: string): boolean {
  return basename(file) === textFile(placeOfDraft(file).number);
}

export async function draftText({ file }: SkillDraft): Promise<string> {
  return (await readText(file)).replace(/^\uFEFF/, '');
}

export async function updateDraft(draft: SkillDraft, changes: Partial<DraftRecord>): Promise<void> {
  draft.record = { ...draft.record, ...changes };
  await writeJson(join(dirname(draft.file), RECORD), draft.record);
}

/** The diff's other side: a source's text, with the changes accepted so far. */
export function reviewedFile({ file, record: { against } }: SkillDraft): string {
  return join(dirname(file), `against-${against}${DRAFT_EXTENSION}`);
}

export async function beginReview(draft: SkillDraft, sourceText: string): Promise<void> {
  if (!(await statOf(reviewedFile(draft)))) await writeText(reviewedFile(draft), sourceText);
}
