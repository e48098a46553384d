import { t } from '../../base/l10n';
import { likeness, shingles } from '../../base/likeness';
import { plural } from '../../base/text';
import { mean, round } from '../../base/values';
import { shown } from '../../compare/report/ranking';
import { effectOf, type MixRun, predictedWhole } from '../../stats/factorial';
import { estimateEffect, estimateGap } from '../../stats/interval';
import type { Segment, SegmentReport } from '../report';

/** One case with all its answers. */
export interface MeasuredPart {
  runs: MixRun[];
  whole: number;
}

type Finding = Pick<Segment, 'effect' | 'interval' | 'finding' | 'trim' | 'note'>;

const TWINS_ABOVE = 0.5;

/** What each part does, and what Trim should make of it. Until the run is `complete`, nothing is claimed. */
export function findingsOf(
  texts: readonly string[],
  cases: readonly MeasuredPart[],
  margin: number,
  complete: boolean,
): Finding[] {
  const scores = cases.flatMap(({ runs }) => runs.map(({ score }) => score));
  const findings = texts.map((_, part): Finding => {
    const unclear = { finding: 'unclear', trim: 'keep', note: t`still being measured` } as const;
    if (cases.length === 0) return { effect: null, interval: null, ...unclear };
    const estimate = estimateEffect(
      cases.map(({ runs }) => effectOf(runs, part)),
      scores,
      texts.length,
    );
    const { mean: effect, interval } = shown(estimate);
    return { effect, interval, ...(complete ? classify(estimate.interval, margin) : unclear) };
  });
  // Each of two twins covers for the other, so each can look idle, or harmful as a repeat. The first is never offered.
  const words = texts.map(shingles);
  const isTwin = (a: number, b: number): boolean =>
    likeness(words[a] ?? new Set(), words[b] ?? new Set()) > TWINS_ABOVE;
  return findings.map((own, part) => {
    const twin = findings.findIndex(
      (other, at) => at > part && other.trim !== 'keep' && isTwin(part, at),
    );
    return own.trim !== 'keep' && twin >= 0
      ? {
          ...own,
          trim: 'keep',
          note: t`says much the same as part ${twin + 1}: remove that part, and measure again`,
        }
      : own;
  });
}

function classify(
  [low, high]: readonly [number, number],
  margin: number,
): Omit<Finding, 'effect' | 'interval'> {
  if (low > 0) return { finding: 'helps', trim: 'keep', note: t`helps` };
  if (high < 0) return { finding: 'hurts', trim: 'remove', note: t`hurts` };
  return low >= -margin && high <= margin
    ? {
        finding: 'unclear',
        trim: 'optional',
        note: t`changes the score by ${plural(margin, 'point')} at most on these cases`,
      }
    : { finding: 'unclear', trim: 'keep', note: t`these cases cannot tell whether it helps` };
}

export function wholeOf(cases: readonly MeasuredPart[], margin: number): SegmentReport['whole'] {
  if (cases.length < 2) return null;
  const [scores, predicted] = [
    cases.map(({ whole }) => whole),
    cases.map(({ runs }) => predictedWhole(runs)),
  ];
  const gap = estimateGap(scores, predicted);
  const [low, high] = gap.interval;
  return {
    score: round(mean(scores), 1),
    predicted: round(mean(predicted), 1),
    gap: shown(gap),
    adds_up: Math.abs(gap.mean) <= margin || (low <= 0 && high >= 0),
  };
}
