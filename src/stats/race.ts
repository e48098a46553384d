import { bestFirst, type Decision, decisionFrom, type Duel, duel, type Entrant } from './decision';
import { DROPS_RISK, RACED_RISK } from './looks';

const FIRST_ROUND = 8;
/** Rounds grow, so that a long race has few looks to pay for. */
const GROWTH = 1.5;
/** A round that would leave less than this share of the cases takes them too. */
const LEAST_LEFT = 0.2;
/** The most that an entrant as good as any risks being dropped, however many rivals it has. */
const LOSS_RISK = 0.05;

/** Who is in a race, with their scores so far. */
export interface RaceField<T extends Entrant> {
  /** All on the same cases, in the same order. So is the control, which is never dropped. */
  running: readonly T[];
  control?: T | undefined;
  /** Each on the cases that it ran. */
  dropped: readonly T[];
  /** The leader's scores on a dropped entrant's cases. By default those are its first. */
  sharedScores?: (leader: T, dropped: T) => readonly number[];
}

export interface RoundOutcome<T> {
  leader: T;
  /** Those that the leader has now clearly beaten. */
  drops: Duel<T>[];
  /** Dropped too soon: they are to catch up, and then the same round is closed again. */
  recalls: T[];
  /** No further case is needed. */
  over: boolean;
}

/** How many cases have been run by the end of each round. */
export function roundEnds(cases: number, firstLook?: number): number[] {
  const ends: number[] = [];
  for (let end = FIRST_ROUND; end <= cases * (1 - LEAST_LEFT); end = Math.round(end * GROWTH))
    ends.push(end);
  return [...(firstLook && ends.length > 0 ? [firstLook] : []), ...ends, cases];
}

/** What one test after one round may risk. Nobody is dropped after the last. */
function dropRisk(entrants: number, rounds: number): number {
  // A test risks half its share on each side, and only one side drops a given entrant.
  const forPair = Math.min(DROPS_RISK, (2 * LOSS_RISK) / Math.max(1, entrants - 1));
  return forPair / Math.max(1, rounds - 1);
}

/**
 * Decides a round, counted from 1, once everyone who is running has a score for all its cases. The
 * race ends early when one entrant is left and it is clearly above, below or level with the control.
 */
export function closeRound<T extends Entrant>(
  field: RaceField<T>,
  { round, rounds, margin }: { round: number; rounds: number; margin: number },
): RoundOutcome<T> {
  const { running, dropped, control } = field;
  const [leader, rivals] = leaderOf(field);
  const risk = dropRisk(running.length + dropped.length, rounds);
  const isBeaten = ({ outcome }: Duel<T>): boolean => outcome === 'beaten';
  const isLast = round >= rounds;
  const drops = isLast
    ? []
    : rivals.map((rival) => duel(leader, rival, margin, risk)).filter(isBeaten);
  const isClear = (a: T, b: T): boolean =>
    duel(a, b, margin, risk).outcome !== 'open' || isBeaten(duel(b, a, margin, risk));
  const over = isLast || (drops.length === rivals.length && (!control || isClear(leader, control)));
  // The lead may have changed hands since a drop, and a winner has to beat everyone itself.
  const unbeaten = over
    ? duelsWithDropped(field, leader, margin).filter((one) => !isBeaten(one))
    : [];
  return unbeaten.length > 0
    ? { leader, drops: [], recalls: unbeaten.map(({ rival }) => rival), over: false }
    : { leader, drops, recalls: [], over };
}

/** As `decide`, but the leader must also beat each dropped entrant, on the cases that both ran. */
export function decideField<T extends Entrant>(field: RaceField<T>, margin: number): Decision<T> {
  const [leader, rivals] = leaderOf(field);
  return decisionFrom(leader, [
    ...rivals.map((rival) => duel(leader, rival, margin)),
    ...duelsWithDropped(field, leader, margin),
  ]);
}

function leaderOf<T extends Entrant>({ running }: RaceField<T>): [leader: T, rivals: T[]] {
  const [leader, ...rivals] = bestFirst(running);
  if (!leader) throw new RangeError('A race needs an entrant that is running.');
  return [leader, rivals];
}

/** The last to go comes first. The drop has paid for this test, so later looks make it no stricter. */
function duelsWithDropped<T extends Entrant>(
  field: RaceField<T>,
  leader: T,
  margin: number,
): Duel<T>[] {
  return bestFirst(field.dropped)
    .sort((a, b) => b.scores.length - a.scores.length)
    .map((rival) => {
      const scores =
        field.sharedScores?.(leader, rival) ?? leader.scores.slice(0, rival.scores.length);
      return duel({ ...leader, scores }, rival, margin, RACED_RISK);
    });
}
