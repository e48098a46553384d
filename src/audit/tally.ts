import { t } from '../base/l10n';
import { plural } from '../base/text';
import { round } from '../base/values';
import type { Variant } from '../compare/design';
import { namesOf } from '../compare/report/health';
import { ScoreTable } from '../compare/report/score-table';
import type { ResultStore } from '../compare/result-store';
import { signTest } from '../stats/counts';
import { type PairJudgement, pairJudgementsOf, pairsMet } from '../workspace/projects/records';
import { type CaseRuling, matchesOf, type VariantPair } from './head-to-head';
import { spentOn } from './judge-calls';
import type { HeadToHead } from './report';

const SIGNIFICANT = 0.05;

/** Every head-to-head that the project has had. */
export async function headToHeadsOf(store: ResultStore): Promise<HeadToHead[]> {
  const { variants } = store.design;
  const met = await pairsMet(store.project.dir);
  const pairs = variants.flatMap((a, index) =>
    variants.slice(index + 1).map((b): VariantPair => [a, b]),
  );
  return Promise.all(
    pairs
      .filter((pair) => met.some((keys) => pair.every(({ key }) => keys.includes(key))))
      .map((pair) => tally(store, pair)),
  );
}

export async function tally(store: ResultStore, pair: VariantPair): Promise<HeadToHead> {
  const [a, b] = pair;
  const forward = (await pairJudgementsOf(store.project.dir, a.key, b.key).all()).found;
  const backward = (await pairJudgementsOf(store.project.dir, b.key, a.key).all()).found;
  const matches = matchesOf(new ScoreTable(store), pair);
  const rulings = matches.flatMap(({ trial, settled }) => {
    const ruling = settled ?? rule(pair, forward.get(trial.id), backward.get(trial.id));
    return ruling ? { trial, ...ruling } : [];
  });
  const winsOf = (variant?: Variant): number =>
    rulings.filter(({ winner }) => winner === variant).length;
  const p = signTest(winsOf(a), winsOf(b));
  const [ahead, behind] = winsOf(a) >= winsOf(b) ? [a, b] : [b, a];
  const left = matches.length - rulings.length;
  const isClear = left === 0 && p < SIGNIFICANT;

  const count = t`${ahead.label} won ${plural(winsOf(ahead), 'case')} and ${behind.label} ${winsOf(behind)}, with ${plural(winsOf(), 'tie')}`;
  const finding = isClear
    ? t`The judge prefers ${ahead.label}`
    : t`The judge shows no clear preference`;
  const chance = p < 0.001 ? '<0.1' : round(100 * p, 1);
  return {
    a: { variant: a.key, label: a.label },
    b: { variant: b.key, label: b.label },
    a_wins: winsOf(a),
    b_wins: winsOf(b),
    ties: winsOf(),
    swayed_by_order: rulings.filter(({ swayed }) => swayed).length,
    left,
    p_value: round(p, 6),
    preferred: isClear ? ahead.key : null,
    sentence:
      left > 0
        ? t`Unfinished, with ${plural(left, 'case')} left: ${count}.`
        : t`${finding}: ${count}. Luck alone would give a split at least this uneven ${chance}% of the time.`,
    cases: rulings.map(({ trial, winner, reason }) => ({
      id: trial.id,
      ...namesOf(trial),
      winner: winner?.key ?? null,
      reason,
    })),
    usage: spentOn([...forward.values(), ...backward.values()]),
  };
}

function rule(
  [a, b]: VariantPair,
  forward?: PairJudgement,
  backward?: PairJudgement,
): CaseRuling | undefined {
  if (!forward || !backward) return undefined;
  const [first, second] = [
    { A: a, B: b, tie: undefined }[forward.better],
    { A: b, B: a, tie: undefined }[backward.better],
  ];
  if (first === second) return { winner: first, reason: forward.reason };
  const swayed = forward.better === backward.better;
  const reason = swayed
    ? t`The judge changed its choice when the two answers swapped places.`
    : t`The judge saw the answers in both orders, and called one of them a tie.`;
  return { winner: undefined, reason, swayed };
}
