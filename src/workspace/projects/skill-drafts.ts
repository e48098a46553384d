import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { hashOf } from '../../base/hash';
import { z } from '../../base/zod';
import { namesIn, statOf } from '../../system/files';
import { readEach, readJson, readText, toJson, writeJson, writeText } from '../storage';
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

/** One Apply of a draft to a skill. */
const application = z.looseObject({
  skill_id: z.string(),
  /** The draft's text at the time, and the hash of what the merge made of it. */
  text: z.string(),
  wrote: z.string(),
  /** The skill's versions before and after. */
  previous: z.string().regex(/^v\d+$/),
  version: z.string().regex(/^v\d+$/),
  at: z.string(),
  /** False until the last file is written. */
  is_finished: z.boolean(),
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
  /** Those that have not been undone. */
  applications: z.array(application).default([]),
});

export type DraftApplication = z.infer<typeof application>;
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

/** The newest first. One that is damaged is left out. */
export async function readDrafts(project: Project): Promise<SkillDraft[]> {
  const names = (await draftNumbers(project)).reverse().map(String);
  return (await readEach(names, (name) => readDraft(project, Number(name)))).items;
}

/** Where a file of a draft's folder belongs. */
export function placeOfDraft(file: string): { projectDir: string; number: number } {
  return { projectDir: dirname(dirname(dirname(file))), number: Number(basename(dirname(file))) };
}

export function isDraftText(file: string): boolean {
  return basename(file) === textFile(placeOfDraft(file).number);
}

export async function draftText({ file }: Pick<SkillDraft, 'file'>): Promise<string> {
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

/** An Apply or an Undo, and the source whose file it writes. */
export interface MergeStep {
  action: 'apply' | 'undo';
  variant: string;
}

/** The step whose conflicts are resolved in this file, if it is such a file. */
export function mergeStepOf(file: string): MergeStep | undefined {
  const [action, variant] = basename(file).split('.');
  return (action === 'apply' || action === 'undo') && variant ? { action, variant } : undefined;
}

/** The copy in which a file's conflicts are resolved. It is named by them, so it never answers for others. */
export async function beginMerge(
  draft: SkillDraft,
  { action, variant }: MergeStep,
  path: string,
  marked: string,
): Promise<{ file: string; text: string }> {
  const name = `${action}.${variant}.${hashOf([path, marked]).slice(0, 8)}${DRAFT_EXTENSION}`;
  const file = join(dirname(draft.file), name);
  if (!(await statOf(file))) await writeText(file, marked);
  return { file, text: await draftText({ file }) };
}

export async function endMerges(draft: SkillDraft, { action, variant }: MergeStep): Promise<void> {
  const dir = dirname(draft.file);
  for (const name of await namesIn(dir))
    if (name.startsWith(`${action}.${variant}.`)) await rm(join(dir, name), { force: true });
}
