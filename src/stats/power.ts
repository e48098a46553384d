import { tQuantile } from '../base/lazy/t-distribution';

const POWER = 0.8;
const MOST_CASES = 100_000;

/** The smallest true gap that a paired test on this many cases finds four times in five, as one of `tests`. */
export function detectableGap(spread: number, cases: number, tests = 1): number {
  if (cases < 2) return Infinity;
  const reach = tQuantile(1 - 0.025 / tests, cases - 1) + tQuantile(POWER, cases - 1);
  return (reach * spread) / Math.sqrt(cases);
}

/** The fewest cases that would detect `gap`, up to MOST_CASES. */
export function casesToDetect(gap: number, spread: number, tests = 1): number {
  let [low, high] = [2, MOST_CASES];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (detectableGap(spread, middle, tests) <= gap) high = middle;
    else low = middle + 1;
  }
  return low;
}
