import { t } from '../../base/l10n';
import { dollars, plural } from '../../base/text';
import { clamp, groupBy, round, unique } from '../../base/values';
import { MOST_GENERATED } from '../../library/generation/generate';
import { pooledSpread } from '../../stats/agreement';
import type { Duel } from '../../stats/decision';
import { riskAt } from '../../stats/looks';
import { adviseOn, isSaturated, type OpenGap } from '../../stats/next-step';
import { isReadOnly } from '../../workspace/projects/project';
import { MAX_REPEATS, type ProjectConfig } from '../../workspace/projects/project-config';
import { looksOf } from '../course';
import type { Trial, Variant } from '../design';
import { kindOf } from '../kinds';
import { type Bill, billFor, meanCost } from './bill';
import type { RaceEntrant } from './race-field';
import type { NextStep } from './report';
import type { ScoreTable } from './score-table';

const BLANK = { cases: null, baseline_id: null, repeats: null, results: 0, cost_usd: 0 };
/** How many harder cases are advised, by how many the project has. */
const [FEWEST_HARDER, MOST_HARDER] = [15, 30];

function canGoOn({ store }: ScoreTable): boolean {
  const { config } = store.project;
  const isUnderWay = store.slots.some((slot) =>
    ['pending', 'answered'].includes(store.standing(slot).state),
  );
  return kindOf(config).comparesSkills && !config.shard && !isReadOnly(config) && !isUnderWay;
}

function priceIn({ simulated, paid_by }: ProjectConfig, { cost_usd }: Bill): string {
  return t`about ${dollars(cost_usd)}${simulated ? t` simulated` : paid_by === 'subscription' ? t` at list prices` : ''}`;
}

/** The baseline that most of a project's cases have come from. */
export function mainBaselineOf({ cases, baselines }: ProjectConfig): string | null {
  const [largest] = groupBy(cases, ({ baseline }) => baselines[baseline]?.ref_id)
    .sort((a, b) => b.length - a.length)
    .flat();
  return baselines[largest?.baseline ?? 0]?.ref_id ?? null;
}

export const harderCountFor = ({ cases }: ProjectConfig): number =>
  clamp(cases.length, FEWEST_HARDER, MOST_HARDER);

/** The step after cases that were too easy: a new comparison, on harder ones. */
export function harderStepOf(table: ScoreTable): NextStep | null {
  const { store, variants } = table;
  const { simulated, skills } = store.project.config;
  // The new comparison is a real one, of the skills as they are.
  if (!canGoOn(table) || simulated || skills.some(({ model, hooks }) => model ?? hooks))
    return null;
  const cases = harderCountFor(store.project.config);
  const results = cases * variants.length;
  const bill = { results, cost_usd: round(results * meanCost(store.held), 6) };
  const sentence = t`Write ${cases} harder cases, and compare on those. The comparison costs ${priceIn(store.project.config, bill)}. Finding the cases costs extra, and you see that price first.`;
  return {
    kind: 'harder',
    sentence,
    ...BLANK,
    ...bill,
    cases,
    baseline_id: mainBaselineOf(store.project.config),
  };
}

/** What would best settle the leader's open duels, and its price. Null where nothing can be added. */
export function nextStepOf(
  table: ScoreTable,
  leader: RaceEntrant,
  open: readonly Duel<RaceEntrant>[],
): NextStep | null {
  if (!canGoOn(table)) return null;
  const { store } = table;
  const [{ config }, { trials, repeats }] = [store.project, store.design];
  const gaps = open.map(({ rival, gap }): OpenGap => ({
    gap,
    repeatVariance: repeatVarianceOf(table, leader.variant, rival.variant),
  }));
  const advice = adviseOn(gaps, {
    cases: table.compared.length,
    repeats,
    mostRepeats: MAX_REPEATS,
    margin: config.margin,
    risk: riskAt(looksOf(config) + 1),
  });
  if (advice.kind === 'accept') {
    const sentence = t`Stop here: even three times as many cases would probably not settle it.`;
    return { kind: 'accept', sentence, ...BLANK };
  }
  // A dropped rival that the leader has not beaten would be called back.
  const variants = unique([...table.variants, ...open.map(({ rival }) => rival.variant)]);
  if (advice.kind === 'repeats') {
    const bill = billFor(store, variants, trials.length * advice.repeats);
    const sentence = t`Have each case answered ${advice.repeats} times, for ${priceIn(config, bill)}. That helps most here, because answers to the same case vary a lot.`;
    return { kind: 'repeats', sentence, ...BLANK, ...bill, repeats: advice.repeats };
  }
  const cases = clamp(advice.cases - trials.length, 1, MOST_GENERATED);
  const bill = billFor(store, variants, (trials.length + cases) * repeats);
  const hope =
    advice.settles && cases >= advice.cases - trials.length
      ? t`If the gap holds, that should settle it.`
      : t`That will make the result surer, but may not settle it.`;
  const sentence = t`Add ${plural(cases, 'case')}, for ${priceIn(config, bill)}. ${hope}`;
  return {
    kind: 'cases',
    sentence,
    ...BLANK,
    ...bill,
    cases,
    baseline_id: mainBaselineOf(store.project.config),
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

/** After a search for hard cases the median can still be high, which would lead to the same advice for ever. */
export function isTooEasy(
  scores: readonly (readonly number[])[],
  trials: readonly Trial[],
): boolean {
  return isSaturated(scores) && !isScreened(trials);
}

/** Whether any of these cases came from a search for hard ones. */
export const isScreened = (trials: readonly Trial[]): boolean =>
  trials.some(({ testCase }) => testCase.screened_from ?? testCase.passed_screening);
