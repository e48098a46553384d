import { t } from '../base/l10n';
import { signed } from '../base/text';
import { groupBy, mean } from '../base/values';
import { shown } from '../compare/report/ranking';
import type { Gap } from '../compare/report/report';
import { flagsOfResult } from '../grading/flags';
import { estimateGap } from '../stats/interval';
import { slopeWithin } from '../stats/slope';
import type { ExaminedAnswer } from './judged';
import type { Audit } from './report';

/** Fewer points than this for each doubling of length would rarely turn a verdict. */
const MATTERS = 2;
/** The judge is cleared only when a bias of this size is ruled out. */
const LARGE = 5;
/** In doublings: lengths must differ by about 7% for a trend to be read from them. */
const LEAST_SPREAD = 0.1;
const FEWEST_PADDED = 5;

const rises = (gap: Gap | null): boolean => !!gap && gap.interval[0] > 0 && gap.mean >= MATTERS;
const points = ({ mean: gap, interval }: Gap): string =>
  t`${signed(gap)} points (${interval.map(signed).join(t` to `)})`;

/**
 * Two looks. The answers show whether length and score go together, which good detail would also
 * explain. Repeating an answer adds length and nothing else, so a gain there is the judge's doing.
 * No gain there clears nothing: a judge that likes length may still see through a repeat.
 */
export function lengthFinding(answers: readonly ExaminedAnswer[]): Audit['length'] {
  const [observed, padded] = [observedSlope(answers), paddingGain(answers)];
  const biased = rises(padded) || rises(observed);
  const isClear = !biased && ((observed ?? padded)?.interval[1] ?? Infinity) < LARGE;
  const sentences = [
    rises(padded) && t`The judge rewards length for its own sake, which favours wordy skills.`,
    !rises(padded) &&
      biased &&
      t`Longer answers score higher. Either the judge favours length, or the extra detail deserves it. Read a few to see which.`,
    isClear && t`No sign that the judge rewards mere length.`,
    !biased && !isClear && t`The answers are too few, or too alike in length, to tell.`,
    observed && t`For the same case and skill, an answer twice as long scores ${points(observed)}.`,
    padded &&
      t`When an answer's text is repeated to make it twice as long, its score changes by ${points(padded)}.`,
    answers.every((answer) => answer.padded === undefined) &&
      t`Test the judge to find out directly.`,
  ];
  return {
    status: biased ? 'warning' : isClear ? 'good' : 'unknown',
    sentence: sentences.filter(Boolean).join(' '),
    biased,
    observed,
    padded,
  };
}

function observedSlope(answers: readonly ExaminedAnswer[]): Gap | null {
  // An answer that only asks a question is short and poor, with no bias needed.
  const attempts = answers.filter(({ result }) => flagsOfResult(result).length === 0);
  const slope = slopeWithin(
    attempts.map(({ slot: { caseId, variant }, result, score }) => ({
      caseId,
      variant,
      x: Math.log2(result.actual_output.length + 1),
      y: score,
    })),
    LEAST_SPREAD,
  );
  return slope ? shown(slope) : null;
}

function paddingGain(answers: readonly ExaminedAnswer[]): Gap | null {
  const probed = answers.filter(({ padded }) => padded !== undefined);
  const cases = groupBy(probed, ({ slot }) => slot.caseId);
  if (cases.length < FEWEST_PADDED) return null;
  const byCase = (measure: (answer: ExaminedAnswer) => number): number[] =>
    cases.map((group) => mean(group.map(measure)));
  return shown(
    estimateGap(
      byCase(({ padded = NaN }) => padded),
      byCase(({ gradings }) => mean(gradings)),
    ),
  );
}
