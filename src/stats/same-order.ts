import { groupBy, mean, sum } from '../base/values';
import { pooledSpread } from './agreement';
import { signTest } from './counts';
import { estimateGap } from './interval';

/** What two judges gave one variant's answer to a case. */
export interface TwoScores {
  variant: string;
  own: number;
  other: number;
}

export interface OrderAgreement {
  /** `noisy` and `misses_a_lead` are two more ways to differ. */
  finding: 'same' | 'unclear' | 'differs' | 'noisy' | 'misses_a_lead';
  /** The pairs of answers to one case that the project's own judge puts clearly apart. */
  pairs: number;
  /** The share of those that the other judge orders the same way. A tie counts half. */
  share: number;
  /** The standard deviation of the judges' disagreement between answers to one case. */
  noise: number;
  /** A variant's clear lead over another, most of which the other judge does not see. */
  missed: { ahead: string; behind: string; own: number; other: number } | undefined;
}

/** A smaller gap between two answers is often the judge's own noise. */
export const CLEAR_GAP = 5;
/** With fewer cases, even full agreement could be luck. */
export const FEWEST_TELLING_CASES = 6;
const [SAME_FROM, DIFFERS_BELOW] = [0.75, 0.6];
const NOISY_ABOVE = 8;
const LEAD_KEPT = 1 / 3;

function pairsIn<T>(answers: readonly T[]): [T, T][] {
  return answers.flatMap((a) => answers.flatMap((b): [T, T][] => (a === b ? [] : [[a, b]])));
}

/** Whether the judges order answers alike. Each of `cases` holds the answers to one case. */
export function orderAgreement(cases: readonly (readonly TwoScores[])[]): OrderAgreement {
  const byCase = cases.map((answers) =>
    pairsIn(answers)
      .filter(([a, b]) => a.own - b.own >= CLEAR_GAP)
      .map(([a, b]) => (1 + Math.sign(a.other - b.other)) / 2),
  );
  const pairs = byCase.flat();
  const share = pairs.length > 0 ? mean(pairs) : 0;
  const noise = pooledSpread(cases.map((answers) => answers.map(({ own, other }) => other - own)));
  const missed = missedLead(cases);

  // The pairs of one case share their answers, so each case has one vote.
  const votes = byCase.map((agreed) => Math.sign(2 * sum(agreed) - agreed.length));
  const count = (vote: number): number => votes.filter((one) => one === vote).length;
  const isBeyondLuck = signTest(count(1), count(-1)) < 0.05;
  const finding = (): OrderAgreement['finding'] => {
    if (cases.length < FEWEST_TELLING_CASES) return 'unclear';
    if (share < DIFFERS_BELOW) return 'differs';
    if (missed) return 'misses_a_lead';
    if (noise > NOISY_ABOVE) return 'noisy';
    return share >= SAME_FROM && isBeyondLuck ? 'same' : 'unclear';
  };
  return { finding: finding(), pairs: pairs.length, share, noise, missed };
}

function missedLead(cases: readonly (readonly TwoScores[])[]): OrderAgreement['missed'] {
  const meetings = groupBy(cases.flatMap(pairsIn), ([a, b]) => `${a.variant}\n${b.variant}`);
  return meetings.flatMap((pairs) => {
    const { mean: own, interval } = estimateGap(
      pairs.map(([a]) => a.own),
      pairs.map(([, b]) => b.own),
    );
    const other = mean(pairs.map(([a, b]) => a.other - b.other));
    const [ahead = '', behind = ''] = pairs[0]?.map(({ variant }) => variant) ?? [];
    return interval[0] > 0 && other < LEAD_KEPT * own ? { ahead, behind, own, other } : [];
  })[0];
}
