import { mean, sum } from '../base/values';

/** Which parts one run has. */
export type PartMix = readonly boolean[];

export interface MixRun {
  mix: PartMix;
  score: number;
}

/** The first rows of Plackett and Burman's designs of 2, 4, 8, 12 and 16 runs. */
const GENERATORS = ['+', '++-', '+++-+--', '++-+++---+-', '++++-+-++--+---'];
export const MOST_PARTS = 15;

/**
 * The fewest runs in which each part is there half the time, and any two are together a quarter of
 * the time. The first run has every part.
 *
 * In so few runs, what two parts do together is mistaken for the effect of a third. In the mirror
 * image it is mistaken with the opposite sign, so giving half the cases each makes it cancel.
 */
export function balancedMixes(parts: number, mirrored: boolean): PartMix[] {
  const signs = GENERATORS.find(({ length }) => length >= parts);
  if (!signs) throw new RangeError(`A design has at most ${MOST_PARTS} parts.`);
  return Array.from({ length: signs.length + 1 }, (_, run) =>
    Array.from({ length: parts }, (_, part) => {
      const isThere = run === 0 || signs[(part + run) % signs.length] === '-';
      return isThere !== mirrored;
    }),
  );
}

/** Within one case: the mean of the runs with a part, less the mean of those without. */
export function effectOf(runs: readonly MixRun[], part: number): number {
  const meanWhere = (isThere: boolean): number =>
    mean(runs.filter(({ mix }) => mix[part] === isThere).map(({ score }) => score));
  return meanWhere(true) - meanWhere(false);
}

/** What all the parts together would score on a case, if their effects simply added up. */
export function predictedWhole(runs: readonly MixRun[]): number {
  const effects = (runs[0]?.mix ?? []).map((_, part) => effectOf(runs, part));
  return mean(runs.map(({ score }) => score)) + sum(effects) / 2;
}
