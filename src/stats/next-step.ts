import { median } from '../base/values';
import { casesToSettle } from './decision';
import { type MeanEstimate, reachOf } from './interval';

/** A gap that is neither shown nor ruled out. */
export interface OpenGap {
  gap: MeanEstimate;
  /** The variance of the gap between repeats of one case. Unknown without repeats. */
  repeatVariance?: number | undefined;
}

export interface ScoreSample {
  cases: number;
  repeats: number;
  mostRepeats: number;
  margin: number;
  /** What the next look may risk. */
  risk: number;
}

/** `cases` and `repeats` are how many to have in all. */
export type Advice =
  | { kind: 'accept' }
  | { kind: 'cases'; cases: number; settles: boolean }
  | { kind: 'repeats'; repeats: number };

/** An answer to a new case always tells more than a repeat, but the case has to be written and read. */
const REPEATS_ALLOWANCE = 1.5;
/** No advice buys more than twice what has been bought, except after very few cases. */
const MOST_GROWTH = 3;
/** With under half of this, too little is known to stop, so the advice is at least to have this many. */
const USUAL_CASES = 30;
const MOST_AFTER_FEW = 100;
export const SATURATED_FROM = 95;

/** Whether the cases are too easy to tell these variants apart. */
export const isSaturated = (variants: readonly (readonly number[])[]): boolean =>
  variants.length > 0 &&
  variants.every((scores) => scores.length > 0 && median(scores) >= SATURATED_FROM);

/** What would settle these gaps most cheaply if they held, or that no sensible purchase would. */
export function adviseOn(open: readonly OpenGap[], sample: ScoreSample): Advice {
  const { margin, risk } = sample;
  const cases = Math.max(
    sample.cases + 1,
    ...open.map(({ gap }) => casesToSettle(gap, margin, risk)),
  );
  const isFew = sample.cases < USUAL_CASES / 2;
  const most = Math.max(MOST_GROWTH * sample.cases, isFew ? MOST_AFTER_FEW : 0);
  const growth = Math.min(MOST_GROWTH, 1 + REPEATS_ALLOWANCE * (cases / sample.cases - 1));
  const mostRepeats = Math.floor(Math.min(sample.mostRepeats, growth * sample.repeats));
  const afterRepeats = (repeats: number): Spread[] =>
    open.map((one) => withRepeats(repeats, one, sample));
  for (let repeats = sample.repeats + 1; repeats <= mostRepeats; repeats++) {
    if (afterRepeats(repeats).every((gap) => casesToSettle(gap, margin, risk) <= sample.cases))
      return { kind: 'repeats', repeats };
  }
  if (cases <= most) return { kind: 'cases', cases, settles: true };
  if (isFew) return { kind: 'cases', cases: USUAL_CASES, settles: false };

  // The largest purchase is still worth making when it is as likely as not to settle it.
  const mightSettle =
    (count: number) =>
    ({ mean, spread }: Spread): boolean =>
      Math.max(mean, margin - mean) >= (reachOf(count, risk) * spread) / Math.sqrt(count);
  if (mostRepeats > sample.repeats && afterRepeats(mostRepeats).every(mightSettle(sample.cases)))
    return { kind: 'repeats', repeats: mostRepeats };
  return open.map(({ gap }) => gap).every(mightSettle(most))
    ? { kind: 'cases', cases: most, settles: false }
    : { kind: 'accept' };
}

type Spread = Pick<MeanEstimate, 'mean' | 'spread'>;

/** Repeats shrink only the noise within a case, not the way that the gap differs between cases. */
function withRepeats(
  repeats: number,
  { gap, repeatVariance = 0 }: OpenGap,
  sample: ScoreSample,
): Spread {
  const within = Math.min(gap.spread ** 2, repeatVariance / sample.repeats);
  return {
    mean: gap.mean,
    spread: Math.sqrt(gap.spread ** 2 - within * (1 - sample.repeats / repeats)),
  };
}
