import { basename } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, listOf, plural } from '../../base/text';
import { round, sum } from '../../base/values';
import type { ScoreTable } from '../../compare/report/score-table';
import type { ResultStore } from '../../compare/result-store';
import { parseSkill } from '../../formats/skill';
import type { RunContext } from '../../runner/context';
import type { JobResult } from '../../runner/job';
import type { Runner } from '../../runner/runner';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { type CallOutcome, promptTokens } from '../../runner/task';
import { type Analysis, readAnalysis, writeAnalysis } from '../../workspace/projects/analysis';
import { fitInto, type FittedText } from '../fit';
import { type FrozenSkill, sourcesOf } from '../sources';
import {
  aliasesOf,
  answerWithWork,
  reasonsFor,
  scoreSheet,
  tellingCases,
  typicalAnswer,
} from './evidence';
import { leadsOf, rankedSkills, unsealedTable } from './leads';
import { analysisPrompt, type AnalysisReply, analysisSchema } from './prompt';
import { verified } from './verify';

const BUDGET_TOKENS = 40_000;
/** A skill's text has this many times the claim on the budget of an answer or a case. */
const SKILL_WEIGHT = 4;
const TELLING_SPREAD = 10;

const NOTHING_FOUND = new AssayError(
  'OUTPUT_PARSE_FAILED',
  t`None of the passages that the model named is in a skill.`,
  t`Try again, or with another model.`,
);

/** One call that asks why the scores differ, from the unsealed cases alone. */
export async function planAnalysis(
  context: RunContext,
  store: ResultStore,
  signal: AbortSignal,
): Promise<ShortJob<Analysis>> {
  const { project } = store;
  const table = unsealedTable(store);
  // A damaged report is refused now, rather than overwritten later.
  const earlier = await readAnalysis(project.dir);
  const sources = await sourcesOf(project);
  const materials = materialsOf(table, sources);

  const work = async (runner: Runner): Promise<JobResult<Analysis>> => {
    const { outcome, cut } = await ask(runner, materials);
    if (!outcome.ok && outcome.raw === undefined) throw runner.stopReason ?? outcome.error;
    const claims = outcome.ok
      ? verified(outcome.value, table, sources)
      : { advantage_segments: [], issues: [], problems: [] };
    const analysis: Analysis = {
      ...computed(table),
      model: outcome.call?.model ?? '',
      ...claims,
      problems: [...claims.problems, ...caveats(table, cut)],
      raw: outcome.ok ? null : (outcome.raw ?? ''),
      usage: { calls: runner.usage.calls, cost_usd: round(runner.usage.cost_usd, 6) },
    };
    const isEmpty = claims.advantage_segments.length === 0;
    const raw =
      analysis.raw ?? (isEmpty && outcome.ok ? JSON.stringify(outcome.value, null, 2) : null);
    // A useless reply never takes the place of a useful one that was paid for.
    const kept = { ...(isEmpty && earlier?.advantage_segments.length ? earlier : analysis), raw };
    await writeAnalysis(project.dir, kept);
    return {
      value: kept,
      sentence: t`The analysis is ready.`,
      stop: outcome.ok ? (isEmpty ? NOTHING_FOUND : undefined) : outcome.error,
    };
  };
  const prompts = [promptTokens(analysisPrompt(fitInto(BUDGET_TOKENS, materials).parts))];
  return planShortJob(
    context,
    project.workspace,
    {
      name: t`Analysing the differences`,
      scope: { kind: 'analysis', project: basename(project.dir) },
      scenario: 'analysis',
      project: project.config,
      prompts,
      work,
    },
    signal,
  );
}

async function ask(
  runner: Runner,
  materials: FittedText[],
): Promise<{ outcome: CallOutcome<AnalysisReply>; cut: string[] }> {
  const within = async (tokens: number): ReturnType<typeof ask> => {
    const { parts, cut } = fitInto(tokens, materials);
    const task = {
      ...analysisPrompt(parts),
      scenario: 'analysis',
      target: 'analysis',
      subject: 'analysis',
    } as const;
    return { outcome: await runner.structured(task, analysisSchema), cut };
  };
  const first = await within(BUDGET_TOKENS);
  if (first.outcome.ok || first.outcome.error.code !== 'CONTEXT_TOO_LONG') return first;
  return within(
    Math.min(BUDGET_TOKENS, sum(materials.map(({ text }) => estimateTokens(text)))) / 2,
  );
}

function materialsOf(table: ScoreTable, sources: readonly FrozenSkill[]): FittedText[] {
  const aliases = [...aliasesOf(table)];
  const skills = aliases.flatMap(([{ key }, alias]) =>
    sources
      .filter(({ variant }) => variant === key)
      .map(({ content }) => ({
        name: `skill_${alias}`,
        text: parseSkill(content).value.body,
        weight: SKILL_WEIGHT,
      })),
  );
  // A variant's prompt is its body, and then its linked files.
  const linked = skills.map(({ name, text }, index) => ({
    name: `${name}_files`,
    text: aliases[index]?.[0].prompt.slice(text.length).trim() ?? '',
    weight: 1,
  }));
  const cases = tellingCases(table).flatMap(({ trial }, index) => {
    const texts: [string, string][] = [
      ['', trial.message],
      ['_expected', trial.testCase.expected_output],
      ...aliases.flatMap(([variant, alias]): [string, string][] => {
        const answer = typicalAnswer(table, variant, trial);
        if (!answer) return [];
        return [
          [`_answer_${alias}`, answerWithWork(answer.result)],
          [`_grades_${alias}`, `Score: ${answer.score.toFixed(0)}\n${reasonsFor(answer)}`],
        ];
      }),
    ];
    return texts.map(([suffix, text]) => ({ name: `case_${index + 1}${suffix}`, text, weight: 1 }));
  });
  return [
    ...skills,
    ...linked,
    { name: 'scores', text: scoreSheet(table), weight: Infinity },
    ...cases,
  ];
}

type Computed = Pick<
  Analysis,
  | 'project_id'
  | 'generated_at'
  | 'simulated'
  | 'cases'
  | 'shown_cases'
  | 'best_skill_id'
  | 'best_skill_name'
  | 'dimension_leaders'
  | 'leads'
>;

function computed(table: ScoreTable): Computed {
  const { id, simulated } = table.store.project.config;
  const [[best], leads] = [rankedSkills(table), leadsOf(table)];
  return {
    project_id: id,
    generated_at: new Date().toISOString(),
    simulated,
    cases: table.compared.length,
    shown_cases: tellingCases(table).map(({ trial }) => trial.id),
    best_skill_id: best?.skillId ?? '',
    best_skill_name: best?.label ?? '',
    dimension_leaders: Object.fromEntries(
      leads
        .filter(({ dimension }) => dimension !== 'total')
        .map(({ dimension, skill_id }) => [dimension, skill_id]),
    ),
    leads,
  };
}

function caveats(table: ScoreTable, cut: readonly string[]): string[] {
  const skills = [...aliasesOf(table)]
    .filter(([, alias]) => cut.includes(`skill_${alias}`))
    .map(([{ label }]) => label);
  const others = cut.length - skills.length;
  const shortened = [
    ...skills,
    ...(others > 0 ? [t`${plural(others, 'text')} of the cases and linked files`] : []),
  ];
  const isTelling = tellingCases(table).some(({ spread }) => spread >= TELLING_SPREAD);
  const isShortened =
    table.store.project.config.race && table.compared.length < table.trials.length;
  return [
    ...(isShortened
      ? [
          t`This was a race, so the analysis rests on the ${plural(table.compared.length, 'case')} that every skill ran.`,
        ]
      : []),
    ...(cut.length > 0
      ? [t`To fit, the model was not shown the middle of ${listOf(shortened, 10)}.`]
      : []),
    ...(isTelling
      ? []
      : [t`No case differs by ${TELLING_SPREAD} points, so the model had little to go on.`]),
  ];
}
