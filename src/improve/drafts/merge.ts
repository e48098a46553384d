import { diff3Merge } from 'node-diff3';
import { unique } from '../../base/values';
import { linesOf } from '../../formats/skill';
import { textOf } from '../../library/skill-files';
import type { SkillBody } from '../../workspace/asset-kinds';

/** `mine` is the user's file, and `theirs` what is being brought into it. */
export const MERGE_SIDES = ['mine', 'theirs'] as const;
export type MergeSide = (typeof MERGE_SIDES)[number];

export type ThreeWays<T> = Record<'base' | MergeSide, T>;

/** A file that both sides have changed in the same place. */
interface MergeConflict {
  /** Undefined for the skill's own text. */
  path: string | undefined;
  /** The merged text, with each conflict between git's markers. Undefined for a file that is no text. */
  marked: string | undefined;
}

/** Gives a file's final text, or the side that wins each of its conflicts. */
type ConflictSettler = (conflict: MergeConflict) => Promise<MergeSide | { text: string }>;

// Labelled, so that a skill about git may hold markers of its own.
const [OPENING, DIVIDER, CLOSING] = ['<<<<<<< your file', '=======', '>>>>>>> incoming'];

const bareLines = (text: string): string[] =>
  linesOf(text).map((line) => line.replace(/[\r\n]+$/, ''));

/** A marker that was left behind counts as a conflict too. */
export function conflictsIn(text: string): number {
  const lines = bareLines(text);
  return Math.max(...[OPENING, CLOSING].map((mark) => lines.filter((one) => one === mark).length));
}

/** Merges by lines, and keeps the line ends of the user's file. */
async function mergeTexts(
  { base, mine, theirs }: ThreeWays<string>,
  settle: (marked: string) => ReturnType<ConflictSettler>,
): Promise<string> {
  if (mine === base) return theirs;
  const regions = diff3Merge(bareLines(mine), bareLines(base), bareLines(theirs));
  const eol = mine.includes('\r\n') ? '\r\n' : '\n';
  const joined = (side?: MergeSide): string => {
    const lines = regions.flatMap(({ ok, conflict }) => {
      if (!conflict) return ok;
      const { a, b } = conflict;
      return side ? { mine: a, theirs: b }[side] : [OPENING, ...a, DIVIDER, ...b, CLOSING];
    });
    const isMine = lines.join('\n') === bareLines(mine).join('\n');
    return isMine ? mine : lines.map((line) => line + eol).join('');
  };
  if (regions.every(({ conflict }) => !conflict)) return joined();
  const answer = await settle(joined());
  return typeof answer === 'string' ? joined(answer) : answer.text;
}

/** A file that one side deleted and the other changed is kept, which loses nothing. */
async function mergeFiles(
  { base, mine, theirs }: ThreeWays<Buffer | undefined>,
  settle: (marked: string | undefined) => ReturnType<ConflictSettler>,
): Promise<Buffer | undefined> {
  const same = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || same(theirs, mine)) return mine;
  if (!mine || !theirs) return mine ?? theirs;
  const [a, o, b] = [mine, base ?? Buffer.of(), theirs].map(utf8Of);
  if (a !== undefined && o !== undefined && b !== undefined)
    return Buffer.from(await mergeTexts({ mine: a, base: o, theirs: b }, settle));
  return (await settle(undefined)) === 'theirs' ? theirs : mine;
}

/** Undefined unless the text would be written back as the same bytes. */
function utf8Of(bytes: Buffer): string | undefined {
  const text = textOf(bytes);
  return text !== undefined && bytes.equals(Buffer.from(text)) ? text : undefined;
}

/** The user's skill, with the changes that lead from `base` to `theirs`. */
export async function mergeSkills(
  { base, mine, theirs }: ThreeWays<SkillBody>,
  settle: ConflictSettler,
): Promise<SkillBody> {
  const content = await mergeTexts(
    { base: base.content, mine: mine.content, theirs: theirs.content },
    (marked) => settle({ path: undefined, marked }),
  );
  const files = new Map<string, Buffer>();
  for (const path of unique([mine, theirs].flatMap((side) => Object.keys(side.files)))) {
    const of = (side: SkillBody): Buffer | undefined =>
      Object.hasOwn(side.files, path) ? side.files[path] : undefined;
    const data = await mergeFiles(
      { base: of(base), mine: of(mine), theirs: of(theirs) },
      (marked) => settle({ path, marked }),
    );
    if (data) files.set(path, data);
  }
  return { ...mine, content, files: Object.fromEntries(files) };
}
