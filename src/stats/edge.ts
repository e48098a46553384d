import { median, sum } from '../base/values';
import { signTest } from './counts';
import type { Entrant } from './decision';
import { estimateGap, type MeanEstimate, reachOf, USUAL_RISK } from './interval';

/** One entrant is ahead of another on more cases than luck explains, though perhaps by little. */
export interface SteadyLead<T> {
  holder: T;
  rival: T;
  better: number;
  worse: number;
  tied: number;
  /** The median lead on the cases where it is better. */
  typical: number;
}

/** With more, the winner's test leaves next to no risk unspent, and the exact sums get slow. */
const MOST_CASES = 300;
/** Sizes are rounded to this many steps, to be counted exactly. */
const STEPS = 100;
/** Four or five failed assertions can make the winner's chance a lump above its risk, which other sizes leave unspent. So an edge always has this share. */
const LEAST_SHARE = 0.2;

/** The entrant with a steady lead over all the others, against the nearest of them. */
export function edgeAmong<T extends Entrant>(entrants: readonly T[]): SteadyLead<T> | undefined {
  for (const holder of entrants) {
    const leads = entrants.flatMap((rival) => (rival === holder ? [] : leadOf(holder, rival)));
    if (leads.every(({ better, worse }) => better > worse) && leads.every(isSteady))
      return leads.sort((a, b) => a.better - a.worse - (b.better - b.worse))[0];
  }
  return undefined;
}

/** To nine places, since means of repeats can differ by rounding alone. */
const gapsOf = (a: Entrant, b: Entrant): number[] =>
  a.scores.map((score, index) => Number((score - (b.scores[index] ?? NaN)).toFixed(9)));

function leadOf<T extends Entrant>(holder: T, rival: T): SteadyLead<T> {
  const gaps = gapsOf(holder, rival);
  const [ahead, behind] = [gaps.filter((gap) => gap > 0), gaps.filter((gap) => gap < 0)];
  const [better, worse] = [ahead.length, behind.length];
  return {
    holder,
    rival,
    better,
    worse,
    tied: gaps.length - better - worse,
    typical: median(ahead),
  };
}

/**
 * Between equals, each case's gap is as likely to have had the other sign. Counting over all those
 * signs gives the chance that the winner's test fires on gaps of these sizes, and an edge may risk
 * only what that leaves. So the two together risk about what the winner's test alone is allowed.
 */
function isSteady({ holder, rival, better, worse }: SteadyLead<Entrant>): boolean {
  if (holder.fingerprint === rival.fingerprint || holder.scores.length < 2) return false;
  const risk = Math.min(holder.risk ?? USUAL_RISK, rival.risk ?? USUAL_RISK);
  const estimate = estimateGap(holder.scores, rival.scores, risk);
  if (estimate.interval[0] > 0) return true;
  const gaps = gapsOf(holder, rival);
  if (gaps.length > MOST_CASES) return false;

  const sizes = gaps.map(Math.abs);
  const step = Math.max(...sizes) / STEPS;
  const spent = chanceOfSum(
    sizes.map((size) => Math.round(size / step)),
    winningSum(estimate, gaps.length, risk) / step,
  );
  // Only the signs count, so that one failed assertion cannot outweigh many small leads.
  return signTest(better, worse) <= Math.max(LEAST_SHARE * risk, risk - spent);
}

/** What gaps of these sizes must add up to for their interval to clear zero. */
function winningSum({ mean, spread }: MeanEstimate, cases: number, risk: number): number {
  const squares = spread ** 2 * (cases - 1) + cases * mean ** 2;
  return Math.sqrt((cases * squares) / ((cases - 1) / reachOf(cases, risk) ** 2 + 1));
}

/** The chance that these whole numbers, each with a random sign, add up to `least` or more either way. */
function chanceOfSum(sizes: readonly number[], least: number): number {
  const total = sum(sizes);
  // By the sum of those that came up positive.
  const chances = new Float64Array(total + 1).fill(1, 0, 1);
  for (const size of sizes.filter((one) => one > 0)) {
    for (let at = total; at >= 0; at--)
      chances[at] = ((chances[at] ?? 0) + (at >= size ? (chances[at - size] ?? 0) : 0)) / 2;
  }
  return Math.min(1, 2 * sum([...chances.subarray(Math.max(0, Math.ceil((total + least) / 2)))]));
}
