import { groupBy } from '../base/values';
import type { DatedMeasurement } from './survey';

/** One skill on one board: the measurement that counts, and one for each of its texts. */
export interface Career {
  latest: DatedMeasurement;
  /** The oldest first. */
  versions: DatedMeasurement[];
}

/** The leaderboard and the standings both choose from these, so that they cannot disagree. */
export function careersIn(measurements: readonly DatedMeasurement[]): Career[] {
  const careerOf = ({ board, ranked, untestable }: DatedMeasurement): string =>
    JSON.stringify([board, ranked.skill_id, ranked.hooks, !untestable]);
  return groupBy(measurements, careerOf).flatMap((own) => {
    // Of a text's measurements the newest counts, never the best.
    const versions = groupBy(own, ({ skillHash }) => skillHash)
      .flatMap((same) => same.find(({ stale }) => stale.length === 0) ?? same[0] ?? [])
      .reverse()
      .sort(byVersion);
    const latest = lastTextOf(versions);
    return latest ? { latest, versions } : [];
  });
}

/** The skill's text of today, or else its highest version. Given the oldest first, a tie goes to the newest. */
export function lastTextOf(own: readonly DatedMeasurement[]): DatedMeasurement | undefined {
  return own.find(({ stale }) => !stale.includes('skill')) ?? own.toSorted(byVersion).at(-1);
}

/** A git revision comes before the versions of the library. */
function byVersion(a: DatedMeasurement, b: DatedMeasurement): number {
  const numberOf = ({ version }: DatedMeasurement): number =>
    Number(/^v(\d+)/.exec(version)?.[1] ?? 0);
  return numberOf(a) - numberOf(b);
}
