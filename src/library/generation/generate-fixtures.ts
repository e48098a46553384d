import { sum } from '../../base/values';
import { z } from '../../base/zod';
import type { Attachment, Check } from '../../formats/case';
import { problemOf } from '../../formats/checks/read';
import { fixturePath } from '../../grading/fixtures';
import { folderOf } from '../../grading/folder';

const MOST_FILES = 8;
const MOST_CHARACTERS = 40_000;
/** A model writes only text, and such a file would not open. */
const NOT_TEXT = /\.(pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|webp|zip|gz|sqlite3?|db)$/i;

/** All that a model may ask for. None of them runs a command or a pattern. */
const CHECKS = {
  file_exists: { type: 'file_exists' },
  file_absent: { type: 'file_exists', negate: true },
  file_contains: { type: 'file_contains' },
  file_lacks: { type: 'file_contains', negate: true },
};

export const fixtureFields = {
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  file_checks: z.array(
    z.object({
      kind: z.enum(Object.keys(CHECKS) as (keyof typeof CHECKS)[]),
      path: z.string(),
      text: z.string(),
    }),
  ),
};

type Written = Partial<z.infer<z.ZodObject<typeof fixtureFields>>> & { input: string };

/** A written case's files and its sound checks on them. Undefined when a file cannot be used, since the case may rest on it. */
export function readFixtures({
  input,
  files: written = [],
  file_checks = [],
}: Written): { files: Attachment[]; checks: Check[] } | undefined {
  const files = written.map(({ path, content }) => ({ path: fixturePath(path) ?? '', content }));
  const folded = files.map(({ path }) => ({ path: path.toLowerCase(), content: '' }));
  const isSound =
    files.length <= MOST_FILES &&
    sum(files.map(({ content }) => content.length)) <= MOST_CHARACTERS &&
    !files.some(({ path }) => NOT_TEXT.test(path) || path.startsWith('~')) &&
    // Fewer when one is unsafe, or in the way of another on some disk.
    folderOf(folded).size === files.length;
  if (!isSound) return undefined;

  const checks = file_checks.flatMap(({ kind, path: named, text }): Check[] => {
    const path = fixturePath(named) ?? '';
    const isGiven = files.some((file) => file.path === path);
    // An agent cannot guess a new file's name, and needs no work to have a given one.
    if (isGiven ? kind === 'file_exists' : !input.includes(path)) return [];
    const { type, ...marks } = CHECKS[kind];
    const value = type === 'file_contains' && { value: text };
    return [{ type, path, ...value, ...marks, criterion: 'outcome' }];
  });
  return { files, checks: checks.filter((check) => !problemOf(check, 'agent')) };
}
