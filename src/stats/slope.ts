import { groupBy, mean, sum } from '../base/values';
import { type MeanEstimate, reachOf } from './interval';

export interface Point {
  caseId: string;
  variant: string;
  x: number;
  y: number;
}

const FEWEST_CASES = 8;
/** Enough for a grid with gaps to settle; a full one needs a single sweep. */
const SWEEPS = 10;

/**
 * How far y rises with x once each case's and each variant's own level is taken out, so that a hard
 * case or a good skill cannot pass for a trend. The interval is a jackknife over cases.
 * Undefined with too few cases, or when what is left of x spreads less than `leastSpread`.
 */
export function slopeWithin(
  given: readonly Point[],
  leastSpread: number,
): Pick<MeanEstimate, 'mean' | 'interval'> | undefined {
  const points = given.map((point) => ({ ...point }));
  const cases = groupBy(points, ({ caseId }) => caseId).filter(({ length }) => length > 1);
  const variants = groupBy(cases.flat(), ({ variant }) => variant);
  if (cases.length < FEWEST_CASES) return undefined;
  for (let sweep = 0; sweep < SWEEPS; sweep++) [...variants, ...cases].forEach(centre);

  const sums = cases.map((group) => ({
    xx: sum(group.map(({ x }) => x * x)),
    xy: sum(group.map(({ x, y }) => x * y)),
  }));
  const [xx, xy] = [sum(sums.map((one) => one.xx)), sum(sums.map((one) => one.xy))];
  if (Math.sqrt(xx / points.length) < leastSpread) return undefined;
  const slope = xy / xx;
  const shifts = sums.map((one) => ((xy - one.xy) / (xx - one.xx) - slope) ** 2);
  const half = reachOf(cases.length) * Math.sqrt(sum(shifts));
  return Number.isFinite(half)
    ? { mean: slope, interval: [slope - half, slope + half] }
    : undefined;
}

function centre(group: Point[]): void {
  const [x, y] = [mean(group.map((point) => point.x)), mean(group.map((point) => point.y))];
  for (const point of group) {
    point.x -= x;
    point.y -= y;
  }
}
