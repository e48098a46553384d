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
import { fitInto, type FittedText, weighted } from '../fit';
import { type FrozenSkill, sourcesOf } from '../sources';
import {
  aliasesOf,
  answerWithWork,
  reasonsFor,
  scoreSheet,
  tellingCases,
  typicalOf,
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
    const reply = outcome.ok ? outcome.value : { segments: [], weaknesses: [] };
    const claims = verified(reply, table, sources, ownWordsIn(materials));
    const [[best], leads] = [rankedSkills(table), leadsOf(table)];
    const analysis: Analysis = {
      project_id: project.config.id,
      generated_at: new Date().toISOString(),
      simulated: project.config.simulated,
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
      model: outcome.call?.model ?? '',
      ...claims,
      problems: [...claims.problems, ...caveats(table, cut)],
      raw: outcome.ok ? null : (outcome.raw ?? ''),
      usage: { calls: runner.usage.calls, cost_usd: round(runner.usage.cost_usd, 6) },
    };
    const isEmpty = claims.advantage_segments.length === 0;
    const raw = analysis.raw ?? (isEmpty ? JSON.stringify(reply, null, 2) : null);
    // A useless reply never takes the place of a useful one that was paid for.
    const kept = { ...(isEmpty && earlier?.advantage_segments.length ? earlier : analysis), raw };
    await writeAnalysis(project.dir, kept);
    return {
      value: kept,
      sentence: t`The analysis is ready.`,
      stop: outcome.ok ? (isEmpty ? NOTHING_FOUND : undefined) : outcome.error,
    };
  };
  const request = {
    name: t`Analysing the differences`,
    scope: { kind: 'analysis', project: basename(project.dir) },
    scenario: 'analysis',
    project: project.config,
    prompts: [promptTokens(analysisPrompt(fitInto(BUDGET_TOKENS, materials).parts))],
    work,
  } as const;
  return planShortJob(context, project.workspace, request, signal);
}

async function ask(
  runner: Runner,
  materials: FittedText[],
): Promise<{ outcome: CallOutcome<AnalysisReply>; cut: string[] }> {
  const within = async (tokens: number): ReturnType<typeof ask> => {
    const { parts, cut } = fitInto(tokens, materials);
    const purpose = { scenario: 'analysis', target: 'analysis', subject: 'analysis' } as const;
    const task = { ...analysisPrompt(parts), ...purpose };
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
  const skills = aliases.flatMap(([{ key, prompt }, alias]) => {
    const source = sources.find(({ variant }) => variant === key);
    if (!source) return [];
    const { body } = parseSkill(source.content).value;
    // A variant's prompt is its body, and then its linked files.
    return { name: `skill_${alias}`, body, linked: prompt.slice(body.length).trim() };
  });
  const cases = tellingCases(table).flatMap(({ trial }, index) => {
    const name = `case_${index + 1}`;
    const answers = aliases.flatMap(([variant, alias]) => {
      const answer = typicalOf(table.counted(variant, trial));
      if (!answer) return [];
      const grades = `Score: ${answer.standing.score.toFixed(0)}\n${reasonsFor(answer)}`;
      return [
        weighted(`${name}_answer_${alias}`, answerWithWork(answer.result)),
        weighted(`${name}_grades_${alias}`, grades),
      ];
    });
    const expected = weighted(`${name}_expected`, trial.testCase.expected_output);
    return [weighted(name, trial.message), expected, ...answers];
  });
  return [
    ...skills.map(({ name, body }) => weighted(name, body, SKILL_WEIGHT)),
    ...skills.map(({ name, linked }) => weighted(`${name}_files`, linked)),
    weighted('scores', scoreSheet(table), Infinity),
    ...cases,
  ];
}

/** All that the user or an answer wrote. The scores and grades are ours, and hold our ids. */
function ownWordsIn(materials: readonly FittedText[]): string {
  return materials
    .filter(({ name }) => !/^scores$|_grades_/.test(name))
    .map(({ text }) => text)
    .join('\n');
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
  const { race } = table.store.project.config;
  return [
    race !== undefined &&
      table.compared.length < table.trials.length &&
      t`Some skills may have been dropped early, so the analysis uses only the ${plural(table.compared.length, 'case')} that every skill ran.`,
    cut.length > 0 &&
      t`These were too long, so the model was not shown their middle: ${listOf(shortened, 10)}.`,
    !isTelling && t`No case differs by ${TELLING_SPREAD} points, so the model had little to go on.`,
  ].filter((caveat) => caveat !== false);
}
