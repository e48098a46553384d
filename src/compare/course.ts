import { hashOf, orderByHash } from '../base/hash';
import { t } from '../base/l10n';
import { memoised } from '../base/memo';
import { listOf, plural } from '../base/text';
import { riskAt } from '../stats/looks';
import { roundEnds } from '../stats/race';
import type { Drop, ProjectConfig, Race } from '../workspace/projects/project-config';
import type { ResultKey } from '../workspace/projects/results';
import type { Design, Trial } from './design';

type History = Pick<ProjectConfig, 'race' | 'extensions'>;

/**
 * Lays out a race, unless it could save nothing. The sealed cases come last, so that their scores
 * have no say in which unsealed results there are.
 */
export function layOutRace(
  { variants, trials }: Design,
  seed: string,
  firstLook?: number,
): Race | undefined {
  const ends = roundEnds(trials.length, firstLook);
  if (variants.length < 2 || ends.length < 2) return undefined;
  const ids = orderByHash(trials, ({ id }) => id, hashOf(seed, 1))
    .sort((a, b) => Number(a.sealed) - Number(b.sealed))
    .map(({ id }) => id);
  const rounds = ends.map((end, index) => ids.slice(ends[index - 1] ?? 0, end));
  return { rounds, closed: 0, over: false, drops: [] };
}

export function raceNote(race: Race | undefined): string {
  if (!race)
    return t`There are too few cases or skills to save anything by dropping losers early, so every skill runs every case.`;
  const ends = race.rounds.slice(0, -1).map((_, index) => String(casesBy(race, index + 1)));
  return t`This is a race: skills that have clearly lost are dropped after ${listOf(ends, 8)} cases. It saves little when the skills are close, or the scores are pass or fail.`;
}

/** How a project's course bears on the quote for what it lacks. Nobody is dropped in the last round. */
export function stakesOf(history: History): { isRace: boolean; risk: number } {
  const { race } = history;
  return {
    isRace: race !== undefined && !race.over && race.closed < race.rounds.length - 1,
    risk: riskAt(looksOf(history), race !== undefined),
  };
}

/** How many cases the first so many rounds hold. */
export function casesBy({ rounds }: Race, round: number): number {
  return rounds.slice(0, round).flat().length;
}

/** Every slot asks, several times a second on a live dashboard. */
const placesIn = memoised(
  (rounds: Race['rounds']) =>
    new Map(rounds.flatMap((ids, index) => ids.map((id) => [id, index + 1] as const))),
);

/** Counted from 1. */
export function roundOf({ rounds }: Race, caseId: Trial['id']): number {
  return placesIn(rounds).get(caseId) ?? rounds.length;
}

export function dropOf({ race }: History, variant: string): Drop | undefined {
  return race?.drops.find((drop) => drop.variant === variant);
}

/** Whether a race has made this result needless: its variant was dropped, or the race ended first. */
export function isSpared({ race }: History, { variant, caseId, repeat }: ResultKey): boolean {
  if (!race) return false;
  const [drop, round] = [dropOf({ race }, variant), roundOf(race, caseId)];
  return drop ? round > drop.round || repeat > drop.repeats : race.over && round > race.closed;
}

/** The first verdict is one look at the scores, and each extension is another. */
export function looksOf({ extensions = [] }: History): number {
  return 1 + extensions.length;
}

/**
 * What a test of this variant may risk: that of the look that last gave it new scores. So a skill
 * that is added to the same cases leaves the tests between the others as they were.
 */
export function riskOf({ race, extensions = [] }: History, variant: string): number {
  const last = extensions.findLastIndex(
    ({ variants, cases, repeats }) =>
      race !== undefined || cases + repeats > 0 || variants.includes(variant),
  );
  return riskAt(last + 2, race !== undefined);
}

export function rescoredRaceNotes({ race }: History): string[] {
  if (!race?.drops.length) return [];
  return [
    t`Skills that were dropped early stay dropped, going by their first grades. To win, a skill must still beat each of them on the cases that both ran.`,
  ];
}

/** "99.75%" */
export function confidenceOf(risk: number): string {
  return `${Number((100 - Number((100 * risk).toPrecision(2))).toFixed(10))}%`;
}

export function lookNote(look: number): string {
  const sure = confidenceOf(riskAt(look));
  return t`This is verdict number ${look} for this project, after ${plural(look - 1, 'extension')}. Each new try makes a lucky win more likely, so a gap in the new scores now counts only when it is ${sure} sure.`;
}
