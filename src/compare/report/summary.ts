import { basename } from 'node:path';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { round, sum, unique } from '../../base/values';
import { addUsage, NO_USAGE } from '../../runner/task';
import { isReadOnly, type Project } from '../../workspace/projects/project';
import { rivalsIn } from '../../workspace/projects/project-config';
import { casesBy } from '../course';
import type { Trial, Variant } from '../design';
import { kindOf } from '../kinds';
import type { ResultStore } from '../result-store';
import { healthOf } from './health';
import { rank } from './ranking';
import type { CaseRow, Cell, Report } from './report';
import { ScoreTable } from './score-table';
import { verdictOf } from './verdict';
import { warningsOf } from './warnings';

/** What can be said of a project without reading its results. */
export function describeProject({ dir, config }: Project): Report['project'] {
  const { id, name, status, stop_reason, created_at, simulated, repeats, cli_config } = config;
  const { race, extensions = [] } = config;
  const baselines = config.baselines.map((baseline) => baseline.name);
  return {
    id,
    name,
    kind: kindOf(config).name,
    mode: config.agent ? 'agent' : 'prompt',
    status,
    stop_reason: stop_reason
      ? { code: stop_reason.code, message: stop_reason.message, resets_at: stop_reason.resets_at }
      : null,
    folder: basename(dir),
    created_at,
    simulated,
    read_only: isReadOnly(config),
    model: cli_config.model,
    judge_model: cli_config.judge_model,
    repeats,
    judge_samples: config.judge_samples ?? 1,
    rescored_from: config.rescored_from ?? null,
    shard: config.shard ?? null,
    race: race ? { rounds: race.rounds.length, closed: race.closed, over: race.over } : null,
    extensions,
    // An extension freezes a baseline once more for its new cases.
    baselines: extensions.length > 0 ? unique(baselines) : baselines,
    variants: [
      ...config.skills.map(({ local_path }) => basename(local_path)),
      ...(config.control ? ['control'] : []),
    ],
  };
}

function sparedOf({ project, design, slots, progress }: ResultStore): Report['spared'] {
  const { race } = project.config;
  const results = slots.length - progress.total;
  if (!race || results === 0) return null;
  const isEarly = race.over && race.closed < race.rounds.length;
  const settled = isEarly
    ? t`was settled after ${casesBy(race, race.closed)} of ${plural(design.trials.length, 'case')}, and `
    : '';
  return {
    results,
    sentence: t`The race ${settled}saved running ${results} of ${plural(slots.length, 'result')}.`,
  };
}

/** Computes the whole report from the results. Nothing derived is ever read back. */
export function summarise(store: ResultStore): Report {
  const { config } = store.project;
  const table = new ScoreTable(store).running();
  const ranking = rank(table);
  const cases = caseRows(table);
  const usage = store.held
    .flatMap(({ usage: { answer, judge, user = NO_USAGE }, reused_answer }) =>
      reused_answer ? judge : [answer, judge, user],
    )
    .reduce(addUsage, NO_USAGE);
  return {
    project: describeProject(store.project),
    progress: store.progress,
    spared: sparedOf(store),
    verdict: verdictOf(table, config.margin),
    ranking,
    compared_cases: table.compared.length,
    dimensions: dimensionsOf(config),
    cases,
    left_out: config.left_out ?? [],
    health: healthOf(table),
    usage: {
      ...usage,
      cost_usd: round(usage.cost_usd, 6),
      list_price_equivalent: config.paid_by === 'subscription',
    },
    reused: reuseOf(store),
    problems: warningsOf(table, ranking, cases),
  };
}

export function dimensionsOf({ rubrics }: Project['config']): Report['dimensions'] {
  return rubrics.flatMap(({ name: rubric, dimensions }) =>
    dimensions.map(({ key, name, max }) => ({ key, name, max, rubric })),
  );
}

function reuseOf(store: ResultStore): Report['reused'] {
  const cached = store.held.flatMap((result) => result.cached ?? []);
  return {
    answers: cached.filter(({ answer_from }) => answer_from).length,
    gradings: sum(cached.map(({ gradings }) => gradings)),
    saved_usd: round(
      sum(cached.map(({ answer_usd, gradings_usd }) => answer_usd + gradings_usd)),
      6,
    ),
  };
}

function caseRows(table: ScoreTable): CaseRow[] {
  const { trials, variants } = table.store.design;
  const isQuery = rivalsIn(table.store.project.config) !== undefined;
  const cellOf = (variant: Variant, trial: Trial): Cell => {
    const runs = isQuery ? table.counted(variant, trial) : [];
    const loads = runs.filter(({ result }) => result?.agent?.skill === 'chosen');
    const loaded = runs.length > 0 && { loaded: { runs: loads.length, of: runs.length } };
    return { ...table.cell(variant, trial), ...loaded };
  };
  return trials.map((trial) => ({
    id: trial.id,
    name: trial.testCase.name || (isQuery ? oneLine(trial.testCase.input, 60) : trial.id),
    title: trial.title,
    category: trial.testCase.category,
    sealed: trial.sealed,
    cells: Object.fromEntries(variants.map((variant) => [variant.key, cellOf(variant, trial)])),
  }));
}

/** `results/summary.json`: the report without its grid, under SkillManager's field names too. */
export function summaryFile({ project, verdict, ranking, usage, cases }: Report): object {
  return {
    project_id: project.id,
    generated_at: new Date().toISOString(),
    simulated: project.simulated,
    total_cases: cases.length,
    verdict,
    ranking: ranking.map((entry) => ({
      ...entry,
      completed_cases: entry.scored_cases,
      failed_cases: entry.unscored_cases,
    })),
    usage,
  };
}
