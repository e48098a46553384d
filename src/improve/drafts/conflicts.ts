import { basename, join } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, listOf } from '../../base/text';
import { parseSkill } from '../../formats/skill';
import { rootOfFiles } from '../../library/instructions';
import type { SkillBody } from '../../workspace/asset-kinds';
import { beginMerge, type MergeStep, type SkillDraft } from '../../workspace/projects/skill-drafts';
import { conflictsIn, type MergeSide, mergeSkills, type ThreeWays } from './merge';

interface OpenConflict {
  /** The user's file, and its path from the skill's folder. */
  target: string;
  name: string;
  /** The copy in which to resolve it. Undefined for a file that is no text. */
  copy: string | undefined;
}

export class ConflictError extends AssayError<'SOURCE_CHANGED'> {
  constructor(readonly conflicts: readonly OpenConflict[]) {
    const copies = conflicts.flatMap(({ copy }) => copy ?? []);
    const names = listOf(conflicts.map(({ name }) => name));
    super(
      'SOURCE_CHANGED',
      conflicts.length > 1
        ? t`${names} have changed where the draft also changes them, so nothing was written.`
        : t`${names} has changed where the draft also changes it, so nothing was written.`,
      copies.length < conflicts.length
        ? t`Not all of it is text, so choose a side with --prefer mine or --prefer theirs.`
        : t`Resolve the marked conflicts in ${listOf(copies, copies.length)} and run this again, or choose a side with --prefer mine or --prefer theirs.`,
    );
  }
}

/**
 * Merges into the skill in `file`. A conflict goes to a copy in the draft's folder, since Claude would
 * read markers in the skill itself. Once the user has resolved it there, the same call goes through.
 */
export async function mergeOrAsk(
  draft: SkillDraft,
  { file, prefer, ...step }: MergeStep & { file: string; prefer: MergeSide | undefined },
  sides: ThreeWays<SkillBody>,
): Promise<SkillBody> {
  const open: OpenConflict[] = [];
  const merged = await mergeSkills(sides, async ({ path, marked }) => {
    const name = path ?? basename(file);
    const copy = marked === undefined ? undefined : await beginMerge(draft, step, name, marked);
    if (copy && conflictsIn(copy.text) === 0) {
      if (path === undefined && isBlank(parseSkill(copy.text).value.body))
        throw new AssayError('INVALID_FILE', t`${copy.file} is blank.`);
      return copy;
    }
    if (!prefer)
      open.push({
        target: path === undefined ? file : join(await rootOfFiles(file), path),
        name,
        copy: copy?.file,
      });
    return prefer ?? 'mine';
  });
  if (open.length > 0) throw new ConflictError(open);
  return merged;
}
