import { mean } from '../base/values';
import { estimateGap, type MeanEstimate, USUAL_RISK } from './interval';
import { casesToDetect } from './power';

export interface Entrant {
  /** One score for each case; every entrant has the same cases in the same order. */
  scores: readonly number[];
  /** Entrants with the same fingerprint are the same thing, whatever they scored. */
  fingerprint: string;
  /** What a test of these scores may risk, if less than usual. A duel takes the lower of the two. */
  risk?: number;
}

/** How the leader stands against one rival. */
export interface Duel<T> {
  rival: T;
  gap: MeanEstimate;
  /** The chance that the gap's interval misses. */
  risk: number;
  outcome: 'beaten' | 'identical' | 'equivalent' | 'open';
}

export interface Decision<T> {
  kind: 'winner' | 'equivalent' | 'undecided';
  leader: T;
  /** Against every other entrant, the nearest first. */
  duels: Duel<T>[];
}

/**
 * The leader wins only by beating every rival, each in its own paired test. Since all the tests
 * must pass at once, they need no correction for their number.
 */
export function decide<T extends Entrant>(entrants: readonly T[], margin: number): Decision<T> {
  const [leader, ...rivals] = bestFirst(entrants);
  if (!leader || rivals.length === 0) throw new RangeError('A decision needs two entrants.');
  return decisionFrom(
    leader,
    rivals.map((rival) => duel(leader, rival, margin)),
  );
}

export function bestFirst<T extends Entrant>(entrants: readonly T[]): T[] {
  return entrants.toSorted((a, b) => mean(b.scores) - mean(a.scores));
}

export function decisionFrom<T>(leader: T, duels: Duel<T>[]): Decision<T> {
  if (duels.every(({ outcome }) => outcome === 'beaten')) return { kind: 'winner', leader, duels };
  const open = duels.some(({ outcome }) => outcome === 'open');
  return { kind: open ? 'undecided' : 'equivalent', leader, duels };
}

export function duel<T extends Entrant>(
  leader: Entrant,
  rival: T,
  margin: number,
  risk = Math.min(leader.risk ?? USUAL_RISK, rival.risk ?? USUAL_RISK),
): Duel<T> {
  const gap = estimateGap(leader.scores, rival.scores, risk);
  const [low, high] = gap.interval;
  if (leader.fingerprint === rival.fingerprint) return { rival, gap, risk, outcome: 'identical' };
  // A gap that is real but smaller than the margin is not worth switching for.
  if (low >= -margin && high <= margin) return { rival, gap, risk, outcome: 'equivalent' };
  return { rival, gap, risk, outcome: low > 0 ? 'beaten' : 'open' };
}

/** The cases it would take to show the gap as real or as within the margin, if it held. */
export function casesToSettle(
  { mean: gap, spread }: Pick<MeanEstimate, 'mean' | 'spread'>,
  margin: number,
  risk = USUAL_RISK,
): number {
  return casesToDetect(Math.max(gap, margin - gap), spread, USUAL_RISK / risk);
}
