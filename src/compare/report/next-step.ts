import { t } from '../../base/l10n';
import { dollars, plural } from '../../base/text';
import { clamp, groupBy, unique } from '../../base/values';
import { MOST_GENERATED } from '../../library/generation/generate';
import { pooledSpread } from '../../stats/agreement';
import type { Duel } from '../../stats/decision';
import { riskAt } from '../../stats/looks';
import { adviseOn, casesToNarrow, type OpenGap } from '../../stats/next-step';
import { MOST_CASES } from '../../stats/power';
import { isReadOnly } from '../../workspace/projects/project';
import { MAX_REPEATS } from '../../workspace/projects/project-config';
import { looksOf } from '../course';
import type { Variant } from '../design';
import { kindOf } from '../kinds';
import { type Bill, billFor } from './bill';
import type { RaceEntrant } from './race-field';
import { shown } from './ranking';
import type { NextStep } from './report';
import type { ScoreTable } from './score-table';

/** What would best settle the leader's open duels, and its price. Null where nothing can be added. */
export function nextStepOf(
  table: ScoreTable,
  leader: RaceEntrant,
  open: readonly Duel<RaceEntrant>[],
): NextStep | null {
  const { store } = table;
  const [{ config }, { trials, repeats }] = [store.project, store.design];
  const isUnderWay = store.slots.some((slot) =>
    ['pending', 'answered'].includes(store.standing(slot).state),
  );
  if (!kindOf(config).comparesSkills || config.shard || isReadOnly(config) || isUnderWay)
    return null;
  const gaps = open.map(({ rival, gap }): OpenGap => ({
    gap,
    repeatVariance: repeatVarianceOf(table, leader.variant, rival.variant),
  }));
  const sample = {
    cases: table.compared.length,
    repeats,
    mostRepeats: MAX_REPEATS,
    margin: config.margin,
    risk: riskAt(looksOf(config) + 1),
  };
  const advice = adviseOn(gaps, sample);
  // A dropped rival that the leader has not beaten would be called back.
  const variants = unique([...table.variants, ...open.map(({ rival }) => rival.variant)]);
  const blank = { cases: null, baseline_id: null, repeats: null };
  const price = ({ cost_usd }: Bill): string =>
    t`about ${dollars(cost_usd)}${config.simulated ? t` simulated` : config.paid_by === 'subscription' ? t` at list prices` : ''}`;
  const strictly = t`A further look is held to a stricter test`;

  if (advice.kind === 'repeats') {
    const bill = billFor(store, variants, trials.length * advice.repeats);
    const sentence = t`Raise the repeats to ${advice.repeats}, for ${price(bill)}: most of the noise is between answers to the same case. ${strictly}, which this allows for.`;
    return { kind: 'repeats', sentence, ...blank, ...bill, repeats: advice.repeats };
  }
  const lacking = Math.max(1, advice.cases - trials.length);
  const billForMore = (cases: number): Bill =>
    billFor(store, variants, (trials.length + cases) * repeats);
  const needed = `${advice.cases >= MOST_CASES ? t`over` : t`about`} ${plural(lacking, 'more case')}`;
  if (advice.kind === 'accept') {
    const most = Math.max(...open.map(({ gap }) => shown(gap).interval[1]));
    const sentence = t`Accept that the gap is too small to matter: it is at most ${most.toFixed(1)} points, and settling it would take ${needed}, for ${price(billForMore(lacking))}.`;
    return { kind: 'accept', sentence, ...blank, results: 0, cost_usd: 0 };
  }
  const more =
    lacking > MOST_GENERATED
      ? clamp(casesToNarrow(gaps, sample) - trials.length, 1, MOST_GENERATED)
      : lacking;
  const bill = billForMore(more);
  const why =
    more < lacking
      ? t`That narrows the interval. ${strictly}, so settling a gap as small as this may take ${needed}`
      : t`${strictly}, which this allows for`;
  const [largest] = groupBy(trials, ({ baseline }) => config.baselines[baseline]?.ref_id)
    .sort((a, b) => b.length - a.length)
    .flat();
  return {
    kind: 'cases',
    sentence: t`Add ${plural(more, 'case')}, for ${price(bill)}. ${why}.`,
    ...blank,
    ...bill,
    cases: more,
    baseline_id: config.baselines[largest?.baseline ?? 0]?.ref_id ?? null,
  };
}

function repeatVarianceOf(table: ScoreTable, a: Variant, b: Variant): number | undefined {
  const gaps = table.compared.map((trial) => {
    const others = table.counted(b, trial);
    return table
      .counted(a, trial)
      .flatMap(({ standing }, index) =>
        others[index] ? standing.score - others[index].standing.score : [],
      );
  });
  const repeated = gaps.filter(({ length }) => length > 1);
  return repeated.length > 0 ? pooledSpread(repeated) ** 2 : undefined;
}
