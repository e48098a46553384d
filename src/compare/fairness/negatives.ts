import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import type { Trial } from '../design';
import type { CheckCounting } from '../scheme';

/** Prompt mode forces the skill on every case, also on one that says that it should not load. */
export function sortOutNegatives(
  trials: Trial[],
  { mode, skipsNegatives }: CheckCounting & { skipsNegatives?: boolean | undefined },
): { trials: Trial[]; notes: string[] } {
  const others = trials.filter(({ testCase }) => testCase.should_trigger !== false);
  if (mode === 'agent' || others.length === trials.length) return { trials, notes: [] };
  const cases = plural(trials.length - others.length, 'case');
  if (!skipsNegatives) {
    const note = t`The skill should not load in ${cases}. Prompt mode always gives it, so agent mode or a trigger test is fairer.`;
    return { trials, notes: [note] };
  }
  if (others.length === 0) {
    const message = t`In all of its cases the skill should not load, so they suit only a trigger test.`;
    throw new AssayError('INVALID_FILE', message);
  }
  const note = t`Skipped: ${cases} in which the skill should not load. A trigger test checks that.`;
  return { trials: others, notes: [note] };
}
