import { hashOf } from '../../base/hash';
import { recordedArgs, redact } from '../../base/secrets';
import { callError } from '../../claude/errors';
import type { Connection } from '../../runner/context';
import { addUsage, NO_USAGE, type Usage } from '../../runner/task';
import type { CachedAnswer } from '../../workspace/cache';
import { writeTranscript } from '../../workspace/projects/agent-run';
import { type Result, resultFile } from '../../workspace/projects/results';
import { wasAsked } from '../agent/record';
import { fingerprintOf, type Slot } from '../design';
import { codeOf, storedError } from '../outages';
import { isSkillFailure } from '../result-store';
import type { Solve } from '../solvers/solver';
import { about, askedIn, submissionOf } from '../submission';
import { gradeAnswer, type Grader } from './grade-slot';

export interface SlotFiller extends Connection, Grader {
  solve: Solve;
  onSaved: () => void;
}

/** One from the cache has neither of these. */
interface Answer extends CachedAnswer {
  usage?: Usage;
  isReusable?: boolean;
}

/** Gets what one result still lacks. Each thing bought is on disk before the next is asked for. */
export async function fillSlot(filler: SlotFiller, slot: Slot): Promise<void> {
  const { store, reuse } = filler;
  const save = async (result: Result): Promise<void> => {
    await store.save(slot, result);
    filler.onSaved();
  };
  if (store.get(slot)?.status !== 'completed') {
    // An answer that was picked over another is no fair draw for any other project.
    const isRetry = store.get(slot)?.replaced !== undefined;
    const answer: Answer | undefined =
      (isRetry ? undefined : await reuse.answerTo(slot)) ?? (await buyAnswer(filler, slot));
    if (!answer) return;
    if (answer.run) await writeTranscript(store.dir, resultFile(slot), answer.run.transcript);
    await save(resultOf(filler, slot, answer));
    if (answer.isReusable && !isRetry) await reuse.keepAnswer(slot, answer);
  }
  const answered = store.get(slot);
  if (answered?.status !== 'completed') return;
  for await (const result of gradeAnswer(filler, slot, answered)) await save(result);
}

/** Undefined when the run stopped before anything was spent on it. */
async function buyAnswer(
  { runner, solver, solve, store: { project }, info }: SlotFiller,
  slot: Slot,
): Promise<Answer | undefined> {
  const task = {
    ...about(slot),
    scenario: 'test_exec' as const,
    system: slot.of.prompt,
    input: solver.messageOf(slot.trial),
    asked: askedIn(slot.trial),
    model: slot.of.model,
  };
  const { outcome, text, run } = await solve(runner, task, slot);
  const { call, usage } = outcome;
  if (!outcome.ok && outcome.error.code === 'CANCELLED' && usage.cost_usd === 0) return undefined;

  const fault = outcome.ok
    ? solver.endedEmpty({ text, run }) && callError('EMPTY_REPLY')
    : outcome.error;
  const error = fault ? storedError(fault) : null;
  return {
    text: codeOf({ error }) === 'ERROR_REPLY' ? redact(text) : text,
    run,
    error,
    blamed: codeOf({ error }) === 'MODEL_REFUSED' || undefined,
    usage,
    // If only successes were kept, running a job again and again would wash out its zeros.
    isReusable: (!error || isSkillFailure(error)) && !(run && wasAsked(run.transcript)),
    project_id: project.config.id,
    bought_at: new Date().toISOString(),
    cost_usd: call?.costUsd ?? 0,
    duration_ms: call?.durationMs ?? 0,
    cli_version: call?.cliVersion ?? info.version,
    model: call?.model ?? project.config.cli_config.model,
  };
}

function resultOf({ store, cli, info }: SlotFiller, slot: Slot, answer: Answer): Result {
  const { of, trial } = slot;
  const { config } = store.project;
  const earlier = store.get(slot);
  const spent = earlier?.reused_answer ? undefined : earlier?.usage.answer;
  return {
    ...earlier,
    case_id: slot.caseId,
    repeat: slot.repeat,
    skill_id: of.skillId,
    skill_version: of.version,
    baseline_id: config.baselines[trial.baseline]?.ref_id ?? '',
    baseline_version: config.baselines[trial.baseline]?.version ?? '',
    simulated: config.simulated,
    executed_at: answer.bought_at,
    status: answer.error ? 'failed' : 'completed',
    input: trial.testCase.input,
    expected_output: trial.testCase.expected_output,
    actual_output: answer.text,
    error: answer.error ?? null,
    missed_timeout: undefined,
    blamed: answer.blamed,
    agent: answer.run?.summary,
    duration_ms: answer.duration_ms,
    cli_version: answer.cli_version,
    cli_args: recordedArgs(cli.extraArgs),
    set_up:
      config.simulated || of.model
        ? undefined
        : info.model(config.cli_config.model).setUp.slice(0, 16),
    model_version: answer.model,
    effort: config.cli_config.effort,
    rubric: trial.rubric.id,
    hashes: {
      prompt: of.native ? hashOf(fingerprintOf(of)) : hashOf(of.prompt),
      case: hashOf(submissionOf(trial), trial.checks),
      rubric: hashOf(trial.rubric),
    },
    scores: null,
    score_reasons: {},
    score_reasoning: null,
    score_evaluated_at: null,
    assertions: [],
    judge_samples: undefined,
    checks: undefined,
    check_error: undefined,
    judge_model: null,
    judge_error: null,
    judge_raw: null,
    reused_answer: undefined,
    cached: answer.usage
      ? undefined
      : {
          answer_from: answer.project_id,
          answer_usd: answer.cost_usd,
          gradings: 0,
          gradings_usd: 0,
        },
    usage: {
      answer: addUsage(spent ?? NO_USAGE, answer.usage ?? NO_USAGE),
      judge: earlier?.usage.judge ?? NO_USAGE,
    },
  };
}
