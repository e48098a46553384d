import { isAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { judge } from '../../grading/judge';
import { runChecks } from '../../grading/run-checks';
import { combine, samplesOf } from '../../grading/samples';
import { assertionsIn, needsJudge } from '../../grading/score';
import type { Work } from '../../grading/work';
import type { Runner } from '../../runner/runner';
import { addUsage } from '../../runner/task';
import type { CheckResult, Grade, Result } from '../../workspace/projects/results';
import type { Execute } from '../commands';
import type { Slot, Trial } from '../design';
import { CaseFolders } from '../folder/case-folders';
import type { ResultStore } from '../result-store';
import type { Solver } from '../solvers/solver';
import { about, submissionOf, withMadeImages } from '../submission';
import type { ResultCache } from './result-cache';

export interface Grader {
  runner: Runner;
  execute: Execute;
  store: ResultStore;
  solver: Solver;
  reuse: ResultCache;
  folders: CaseFolders;
}

/** Whether checks that need no judge are still to be decided. */
function lacksChecks(trial: Trial, result: Result | undefined): boolean {
  return !result?.checks && trial.checks.length > assertionsIn(trial).length;
}

export function gradingsLeft(trial: Trial, result: Result | undefined, samples: number): number {
  return needsJudge(trial) ? Math.max(0, samples - (result ? samplesOf(result).length : 0)) : 0;
}

/** Takes an answer to its score. It yields the result after each step, to be saved before the next. */
export async function* gradeAnswer(
  grader: Grader,
  slot: Slot,
  answered: Result,
): AsyncGenerator<Result> {
  const { trial } = slot;
  const { design, project } = grader.store;
  let result = answered;
  if (lacksChecks(trial, result)) {
    yield (result = await checked(grader, slot, result));
    // The judge is shown how the code ran, so it has to wait for that.
    if (!result.checks) return;
  }
  const submission = submissionOf(trial, result);
  if (result.agent?.images?.length)
    result = { ...result, images_unseen: !grader.runner.canSee('scoring') };
  while (gradingsLeft(trial, result, design.judgeSamples) > 0) {
    const had = samplesOf(result);
    const found = await grader.reuse.gradingOf(slot, result, had.length);
    if (found) {
      const { gradings = 0, gradings_usd = 0, ...ofAnswer } = result.cached ?? {};
      const cached = {
        answer_usd: 0,
        ...ofAnswer,
        gradings: gradings + 1,
        gradings_usd: gradings_usd + found.cost_usd,
      };
      result = { ...result, cached, judge_model: found.model };
      yield (result = withSamples(result, [...had, found.grade], trial, design.judgeSamples));
      continue;
    }
    const shown = await withMadeImages(submission, grader.store, slot, result);
    const outcome = await judge(grader.runner, about(slot), trial.rubric, shown);
    if (outcome.usage.calls === 0) return;
    result = {
      ...result,
      judge_model: outcome.call?.model ?? result.judge_model,
      usage: { ...result.usage, judge: addUsage(result.usage.judge, outcome.usage) },
    };
    if (!outcome.ok) {
      const { code, message } = outcome.error;
      const judge_error = t`${code}: The judge failed. ${message} If it fails again, rescore with another judge model.`;
      yield code === 'CANCELLED'
        ? result
        : { ...result, judge_error, judge_raw: outcome.raw ?? null };
      return;
    }
    yield (result = withSamples(result, [...had, outcome.value], trial, design.judgeSamples));
    await grader.reuse.keepGrading(slot, result, had.length, {
      grade: outcome.value,
      project_id: project.config.id,
      bought_at: new Date().toISOString(),
      cost_usd: outcome.call.costUsd,
      model: outcome.call.model,
    });
  }
}

async function checked(
  { execute, store, solver, folders }: Grader,
  slot: Slot,
  result: Result,
): Promise<Result> {
  const { trial } = slot;
  if (solver.decide) return { ...result, checks: solver.decide(trial, result) };
  const answer = result.actual_output;
  const { agent } = result;
  const run = (work?: Work): Promise<CheckResult[]> =>
    runChecks(trial.checks, answer, (check) => execute(check, trial, answer, work), work);
  try {
    const checks = await (agent
      ? folders.withWork(store, slot, (work) => run({ ...work, messages: agent.messages }))
      : run());
    return { ...result, checks, check_error: undefined };
  } catch (error) {
    if (!isAssayError(error)) throw error;
    return error.code === 'CANCELLED'
      ? result
      : { ...result, check_error: `${error.code}: ${error.advice}` };
  }
}

/** The result with these gradings and no others. It has a grade once there are enough of them. */
export function withSamples(
  result: Result,
  samples: Grade[],
  trial: Trial,
  wanted: number,
): Result {
  const grade = samples.length >= wanted ? combine(samples, trial) : undefined;
  const reasons = Object.entries(grade?.score_reasons ?? {});
  return {
    ...result,
    scores: grade?.scores ?? null,
    score_reasons: grade?.score_reasons ?? {},
    score_reasoning: grade ? reasons.map(([key, reason]) => `${key}: ${reason}`).join('\n') : null,
    score_evaluated_at: grade ? new Date().toISOString() : null,
    assertions: grade?.assertions ?? [],
    judge_samples: wanted > 1 ? samples : undefined,
    judge_error: null,
    judge_raw: null,
  };
}
