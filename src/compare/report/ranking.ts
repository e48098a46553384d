import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { mean, round, sum, unique } from '../../base/values';
import { CRITERIA } from '../../formats/case';
import type { PlacedCheck } from '../../formats/checks/read';
import { hasFollowUps } from '../../formats/surroundings/fields';
import { flagsOfResult } from '../../grading/flags';
import { codePassed, outcomeOf, testsItsCode } from '../../grading/score';
import { passAtK } from '../../stats/counts';
import { estimateGap, estimateMean, type MeanEstimate } from '../../stats/interval';
import { activityOf } from '../agent/activity';
import { casesBy, confidenceOf, dropOf } from '../course';
import { CONTROL, labelIn, type Trial, type Variant } from '../design';
import type { ResultStore } from '../result-store';
import { userTurnsOf } from '../submission';
import { answerCost } from './bill';
import type { Dropped, Gap, RankedVariant } from './report';
import { hasScore, type ScoreTable } from './score-table';
import { turnsAndCostOf } from './turns-and-cost';

const USUAL_KS = [1, 2, 5, 10];

/** To one decimal. The interval is rounded outwards, so it never claims more than was found. */
export function shown({
  mean: centre,
  interval: [low, high],
}: Pick<MeanEstimate, 'mean' | 'interval'>): Gap {
  return {
    mean: round(centre, 1),
    interval: [Math.floor(low * 10) / 10, Math.ceil(high * 10) / 10],
  };
}

/** The best first, then those with no score, and last those that a race dropped, the latest first. */
export function rank(whole: ScoreTable): RankedVariant[] {
  const { project, design } = whole.store;
  const running = whole.running();
  return design.variants
    .map((variant) => {
      const table = running.with(variant);
      const scores = table.scores(variant);
      const lasted = dropOf(project.config, variant.key)?.round ?? Number.MAX_SAFE_INTEGER;
      return { variant, table, lasted, level: scores.length > 0 ? mean(scores) : -1 };
    })
    .sort((a, b) => b.lasted - a.lasted || b.level - a.level)
    .map(({ variant, table }, index) => ({ rank: index + 1, ...describe(table, variant) }));
}

/** "4.2 points (95% interval 1.9 to 6.5)" */
export function gapInWords({ mean: centre, interval }: Gap, risk: number): string {
  if (interval[0] <= -100 && interval[1] >= 100)
    return t`${centre.toFixed(1)} points (too few cases for a likely range)`;
  const ends = interval.map((end) => end.toFixed(1)).join(t` to `);
  return t`${centre.toFixed(1)} points (likely range ${ends}, ${confidenceOf(risk)} sure)`;
}

function droppedOf({ project: { config }, design }: ResultStore, variant: Variant): Dropped | null {
  const drop = dropOf(config, variant.key);
  if (!drop || !config.race) return null;
  const { by, gap, risk } = drop;
  const after_cases = casesBy(config.race, drop.round);
  const leader = design.variants.find(({ key }) => key === by)?.label ?? by;
  const reason = t`Dropped after ${plural(after_cases, 'case')}: it trailed ${leader} by ${gapInWords(gap, risk)}.`;
  return { round: drop.round, after_cases, by, gap, reason };
}

function describe(table: ScoreTable, variant: Variant): Omit<RankedVariant, 'rank'> {
  const { trials } = table.store.design;
  const scores = table.scores(variant);
  const estimate = scores.length > 0 ? shown(estimateMean(scores)) : undefined;
  const entries = trials.flatMap((trial) => table.entries(variant, trial));
  const results = entries.flatMap(({ result }) => result ?? []);
  const answers = results.filter(({ status }) => status === 'completed');
  const scoredCases = trials.filter((trial) => table.entries(variant, trial).some(hasScore)).length;
  const skipped = trials.filter((trial) =>
    table.entries(variant, trial).every(({ standing }) => standing.state === 'skipped'),
  );
  return {
    variant: variant.key,
    label: labelIn(table.store.design, variant),
    control: variant === CONTROL,
    skill_id: variant.skillId,
    skill_name: variant.name,
    skill_version: variant.version,
    hooks: variant.native?.hooks?.name ?? null,
    avg_score: estimate?.mean ?? null,
    interval: estimate?.interval ?? null,
    score_breakdown: estimate ? breakdown(table, variant) : {},
    assertions_passed: passed(table, variant, ({ type }) => type === 'assertion'),
    checks_passed: passed(table, variant, () => true),
    execution: executionOf(table, variant),
    agent: activityOf(results),
    instructions: variant.native?.skill.type === 'instructions',
    turns_and_cost: turnsAndCostOf(table, variant),
    lift: liftOf(variant, scores, table.scores(CONTROL)),
    criteria: byCriterion(table, variant),
    scored_cases: scoredCases,
    unscored_cases: trials.length - scoredCases - skipped.length,
    failed_answers: entries.filter(({ standing }) => standing.state === 'failed').length,
    flagged_answers: answers.filter((answer) => flagsOfResult(answer).length > 0).length,
    flaky_cases: table.flakyCases(variant).map(({ id }) => id),
    cost_usd: round(sum(results.map(answerCost)), 6),
    avg_duration_ms:
      answers.length > 0 ? Math.round(mean(answers.map(({ duration_ms }) => duration_ms))) : null,
    user_turns:
      trials.some(({ testCase }) => hasFollowUps(testCase)) && answers.length > 0
        ? round(mean(answers.map(userTurnsOf)), 1)
        : null,
    dropped: droppedOf(table.store, variant),
  };
}

/** Each dimension's mean, over the compared cases whose rubric has it. */
function breakdown(table: ScoreTable, variant: Variant): Record<string, number> {
  const points = new Map<string, number[]>();
  for (const trial of table.compared) {
    for (const { key } of trial.rubric.dimensions) {
      if (!points.has(key)) points.set(key, []);
      points.get(key)?.push(table.points(variant, trial, key));
    }
  }
  return Object.fromEntries([...points].map(([key, values]) => [key, round(mean(values), 1)]));
}

type Wanted = (check: PlacedCheck) => boolean;

/** For each compared case that has such checks, the percentage of them that passed. */
export function passRates(
  table: ScoreTable,
  variant: Variant,
  wanted: Wanted,
  trials: readonly Trial[] = table.compared,
): number[] {
  return trials.flatMap((trial) => {
    const asked = trial.checks.filter(wanted);
    if (asked.length === 0) return [];
    const rate = table.average(variant, trial, (_, result) =>
      mean(asked.map((check) => (outcomeOf(result, trial, check)?.passed ? 100 : 0))),
    );
    return rate ?? [];
  });
}

function passed(table: ScoreTable, variant: Variant, wanted: Wanted): number | null {
  const rates = passRates(table, variant, wanted);
  return rates.length > 0 ? round(mean(rates), 1) : null;
}

/** The control runs on the project's own model, so a gap to it from another is no lift. */
function liftOf(variant: Variant, own: number[], control: number[]): Gap | null {
  const hasControl = variant !== CONTROL && !variant.model && control.length > 0;
  return hasControl && own.length > 0 ? shown(estimateGap(own, control)) : null;
}

function byCriterion(table: ScoreTable, variant: Variant): RankedVariant['criteria'] {
  const entries = CRITERIA.flatMap((criterion) => {
    const wanted: Wanted = (check) => check.criterion === criterion;
    const own = passRates(table, variant, wanted);
    const lift = liftOf(variant, own, passRates(table, CONTROL, wanted));
    return own.length > 0 ? [[criterion, { passed: round(mean(own), 1), lift }] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** How often a variant's code passed, on the compared cases that run it. */
function executionOf(table: ScoreTable, variant: Variant): RankedVariant['execution'] {
  const cases = table.compared.filter(testsItsCode).flatMap((trial) => {
    const runs = table
      .counted(variant, trial)
      .map(({ result }) => Number(codePassed(result, trial)));
    return runs.length > 0 ? { id: trial.id, tries: runs.length, passes: sum(runs) } : [];
  });
  if (cases.length === 0) return null;
  const most = cases.reduce((least, { tries }) => Math.min(least, tries), Infinity);
  return {
    passed: sum(cases.map(({ passes }) => passes)),
    runs: sum(cases.map(({ tries }) => tries)),
    pass_at: unique([...USUAL_KS.filter((k) => k < most), most]).map((k) => ({
      k,
      percent: round(100 * mean(cases.map(({ tries, passes }) => passAtK(tries, passes, k))), 1),
    })),
    flaky_cases: cases
      .filter(({ tries, passes }) => passes > 0 && passes < tries)
      .map(({ id }) => id),
  };
}
