import { tQuantile } from '../base/lazy/t-distribution';
import { clamp, mean, sum } from '../base/values';

export type Interval = [low: number, high: number];

/** A mean over cases, with its 95% interval. */
export interface MeanEstimate {
  mean: number;
  interval: Interval;
  /** The standard deviation between cases that the interval rests on. */
  spread: number;
}

/** The least that one more case is assumed able to surprise by, in points. */
const LEAST_SURPRISE = 5;
/** From this mean on, the scores hide how often an assertion fails, which usually costs so many points. */
const [NEAR_CEILING, FAILURE_COSTS] = [95, 25];

/** The chance that an interval misses the truth, unless it is asked to be surer. */
export const USUAL_RISK = 0.05;

const quantiles = new Map<string, number>();

/** How many standard errors an interval over so many cases reaches to each side. */
export function reachOf(cases: number, risk = USUAL_RISK): number {
  const key = `${cases} ${risk}`;
  const value = quantiles.get(key) ?? tQuantile(1 - risk / 2, cases - 1);
  quantiles.set(key, value);
  return value;
}

/**
 * The spread of `values`, plus two imagined cases that miss the mean by `surprise` on either side.
 * A few cases that agree by luck then cannot give a narrow interval.
 */
function cautiousSpread(values: readonly number[], surprise: number): number {
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return Math.sqrt((squares + 2 * surprise ** 2) / Math.max(1, values.length - 1));
}

/** Scores stuck at 0 or 100 show nothing of how far the next could move: pass/fail can flip. */
function surpriseIn(scores: readonly number[]): number {
  const atAnEnd = mean(scores.map((score) => Number(score === 0 || score === 100)));
  return Math.max(LEAST_SURPRISE, 100 * atAnEnd ** 3);
}

function halfWidth(spread: number, cases: number, risk = USUAL_RISK): number {
  return cases < 2 ? Infinity : (reachOf(cases, risk) * spread) / Math.sqrt(cases);
}

/**
 * Wilson's interval, for a share whose symmetric half-width is known. It reaches further towards
 * the middle of the scale, where the long tail of scores near an end lies.
 */
function wilson(share: number, half: number): Interval {
  const k = half ** 2 / (share * (1 - share));
  if (!Number.isFinite(k)) return [share, share];
  const centre = (share + k / 2) / (1 + k);
  const reach = Math.sqrt(half ** 2 + k ** 2 / 4) / (1 + k);
  return [centre - reach, centre + reach];
}

/** The mean of one or more scores from 0 to 100, one for each case. */
export function estimateMean(scores: readonly number[]): MeanEstimate {
  const centre = mean(scores);
  const spread = cautiousSpread(scores, surpriseIn(scores));
  const half = halfWidth(spread, scores.length);
  // Two allowances for the same long tail: take the wider on each side, not one on top of the other.
  const plainHalf = halfWidth(cautiousSpread(scores, LEAST_SURPRISE), scores.length);
  // A failure that hits three cases in this many can have been missed altogether.
  const unseen = centre >= NEAR_CEILING ? (3 * FAILURE_COSTS) / scores.length : 0;
  const [low, high] = wilson(centre / 100, plainHalf / 100);
  return {
    mean: centre,
    spread,
    interval: [
      clamp(Math.min(centre - half, low * 100, centre - unseen), 0, 100),
      clamp(Math.max(centre + half, high * 100), 0, 100),
    ],
  };
}

/** How far `a` is above `b`, paired: both hold the same cases in the same order. */
export function estimateGap(
  a: readonly number[],
  b: readonly number[],
  risk = USUAL_RISK,
): MeanEstimate {
  const gaps = a.map((score, index) => score - (b[index] ?? NaN));
  return estimateDifference(gaps, surpriseIn([...a, ...b]), risk);
}

/**
 * One of `count` effects, from its value in each case and the scores behind those. By Bonferroni's
 * rule, their intervals hold 95% of the time all at once.
 */
export function estimateEffect(
  effects: readonly number[],
  scores: readonly number[],
  count: number,
): MeanEstimate {
  // An effect is a difference of means over several answers, so one more case can surprise by less.
  return estimateDifference(effects, surpriseIn(scores) / 2, USUAL_RISK / count);
}

/** How far `a` is above `b`, paired, in percent of the mean of `b`. Undefined when that mean is 0. */
export function estimateChange(
  a: readonly number[],
  b: readonly number[],
): MeanEstimate | undefined {
  const level = mean(b);
  if (!(level > 0)) return undefined;
  const changes = a.map((value, index) => (100 * (value - (b[index] ?? NaN))) / level);
  const [centre, spread] = [mean(changes), cautiousSpread(changes, LEAST_SURPRISE)];
  const half = halfWidth(spread, changes.length);
  return { mean: centre, spread, interval: [Math.max(-100, centre - half), centre + half] };
}

function estimateDifference(gaps: readonly number[], surprise: number, risk: number): MeanEstimate {
  const centre = mean(gaps);
  const spread = cautiousSpread(gaps, surprise);
  const half = halfWidth(spread, gaps.length, risk);
  return {
    mean: centre,
    spread,
    interval: [clamp(centre - half, -100, 100), clamp(centre + half, -100, 100)],
  };
}
