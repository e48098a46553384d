import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { sum } from '../../base/values';
import { isTooEasy } from '../../compare/report/next-step';
import { ResultStore } from '../../compare/result-store';
import { MOST_PARTS } from '../../stats/factorial';
import type { FollowUp, Segment, SegmentReport } from '../report';
import { stepOn } from './step';

/** Without what hurts, or else on harder cases, or else without what is idle, or else against no skill. */
export function afterParts(
  store: ResultStore,
  { segments, whole, skill }: SegmentReport,
): FollowUp | null {
  const { project } = store;
  if (!whole) return null;
  const marked = (trim: Segment['trim']): Segment[] => segments.filter((one) => one.trim === trim);
  const trimming = (removed: Segment[], sentence: (which: string) => string): FollowUp => {
    const parts = removed.map(({ number }) => number);
    const which = listOf(
      parts.map((number) => t`part ${number}`),
      MOST_PARTS,
    );
    return stepOn(project, 'trim', sentence(which), { parts });
  };

  const [harmful, idle] = [marked('remove'), marked('optional')];
  // Without all of its parts, a skill is no skill.
  if (harmful.length > 0 && harmful.length < segments.length)
    return trimming(
      harmful,
      (which) => t`Draft the skill without ${which}, and test that it is better.`,
    );

  const isAnyShown = segments.some(({ finding }) => finding !== 'unclear');
  const scores = store.slots.flatMap((slot) => {
    const standing = store.standing(slot);
    return 'score' in standing ? standing.score : [];
  });
  if (!isAnyShown && isTooEasy([scores], store.design.trials))
    return stepOn(
      project,
      'harder',
      t`These cases are too easy: the answers score high whichever parts are left out. Write harder cases, and measure again.`,
    );

  if (idle.length > 0 && idle.length < segments.length) {
    const tokens = plural(sum(idle.map((one) => one.tokens)), 'token');
    return trimming(
      idle,
      (which) =>
        t`The skill may do as well without ${which}, which would save ${tokens}. Make a draft without that, and test that it is no worse.`,
    );
  }
  return stepOn(
    project,
    'compare',
    segments.some(({ finding }) => finding === 'helps')
      ? t`Keep ${skill.name} as it is. To improve it further, compare it with no skill, and iterate on that comparison.`
      : t`No single part is shown to help, so test whether the whole of ${skill.name} does: compare it with no skill.`,
  );
}
