import { casesToSettle } from './decision';
import { type MeanEstimate, USUAL_RISK } from './interval';
import { casesToDetect } from './power';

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

/** `cases` is how many in all would settle every gap, and `repeats` how many would instead. */
export type Advice =
  { kind: 'cases' | 'accept'; cases: number } | { kind: 'repeats'; cases: number; repeats: number };

/** An answer to a new case always tells more than a repeat, but the case has to be written and read. */
const REPEATS_ALLOWANCE = 1.5;
/** A lead that cannot be more than this many margins is not worth doubling the bill for. */
const SMALL_MARGINS = 2.5;

/** What would settle these gaps most cheaply if they held, or that it is not worth it. */
export function adviseOn(open: readonly OpenGap[], sample: ScoreSample): Advice {
  const { margin, risk } = sample;
  const cases = Math.max(
    sample.cases + 1,
    ...open.map(({ gap }) => casesToSettle(gap, margin, risk)),
  );
  const isSmall = ({ gap }: OpenGap): boolean =>
    gap.mean <= margin && gap.interval[1] <= SMALL_MARGINS * margin;
  if (open.every(isSmall) && cases > 2 * sample.cases) return { kind: 'accept', cases };

  const allowed = REPEATS_ALLOWANCE * (cases - sample.cases) * sample.repeats;
  const most = Math.min(sample.mostRepeats, sample.repeats + allowed / sample.cases);
  for (let repeats = sample.repeats + 1; repeats <= most; repeats++) {
    if (open.every((one) => isSettledBy(repeats, one, sample)))
      return { kind: 'repeats', cases, repeats };
  }
  return { kind: 'cases', cases };
}

/** Where settling is out of reach: the cases in all that would show a gap that matters, and at least twice those there are. */
export function casesToNarrow(
  open: readonly OpenGap[],
  { cases, margin, risk }: ScoreSample,
): number {
  const toShow = ({ gap }: OpenGap): number =>
    casesToDetect(SMALL_MARGINS * margin, gap.spread, USUAL_RISK / risk);
  return Math.max(2 * cases, ...open.map(toShow));
}

/** Repeats shrink only the noise within a case, not the way that the gap differs between cases. */
function isSettledBy(
  repeats: number,
  { gap, repeatVariance }: OpenGap,
  sample: ScoreSample,
): boolean {
  if (repeatVariance === undefined) return false;
  const within = Math.min(gap.spread ** 2, repeatVariance / sample.repeats);
  const spread = Math.sqrt(gap.spread ** 2 - within * (1 - sample.repeats / repeats));
  return casesToSettle({ mean: gap.mean, spread }, sample.margin, sample.risk) <= sample.cases;
}
