import { hashOf } from '../../base/hash';
import { recordedArgs, redact } from '../../base/secrets';
import { callError } from '../../claude/errors';
import { hasFollowUps } from '../../formats/surroundings/fields';
import type { Connection } from '../../runner/context';
import { addUsage, NO_USAGE, type Usage } from '../../runner/task';
import type { CachedAnswer } from '../../workspace/cache';
import { writeTranscript } from '../../workspace/projects/agent-run';
import { ConversationFile } from '../../workspace/projects/conversation';
import { type Result, resultFile } from '../../workspace/projects/results';
import { wasAsked } from '../agent/record';
import { CaseConversation } from '../conversation/conversation';
import { fingerprintOf, type Slot } from '../design';
import { codeOf, storedError } from '../outages';
import { isSkillFailure } from '../result-store';
import type { Solution, Solve } from '../solvers/solver';
import { about, askedIn, submissionOf } from '../submission';
import { gradeAnswer, type Grader } from './grade-slot';

export interface SlotFiller extends Connection, Grader {
  solve: Solve;
  onSaved: () => void;
}

/** One from the cache has none of these. */
interface Answer extends CachedAnswer {
  usage?: Usage;
  userUsage?: Usage;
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
    const earlier = store.get(slot);
    const file = new ConversationFile(store.dir, resultFile(slot));
    const saveTurn = (sofar: Answer): Promise<void> =>
      store.save(slot, {
        ...resultOf(filler, slot, sofar, earlier),
        status: 'failed',
        under_way: true,
      });
    const answer: Answer | undefined =
      (isRetry ? undefined : await reuse.answerTo(slot)) ??
      (await buyAnswer(filler, slot, file, saveTurn));
    if (!answer) return;
    if (answer.run) await writeTranscript(store.dir, resultFile(slot), answer.run.transcript);
    await save(resultOf(filler, slot, answer, earlier));
    if (hasFollowUps(slot.trial.testCase) && (!answer.error || isSkillFailure(answer.error)))
      await file.remove();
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
  file: ConversationFile,
  saveTurn: (sofar: Answer) => Promise<void>,
): Promise<Answer | undefined> {
  const { testCase } = slot.trial;
  const task = {
    ...about(slot),
    scenario: 'test_exec' as const,
    system: slot.of.prompt,
    input: solver.messageOf(slot.trial),
    asked: askedIn(slot.trial),
    model: slot.of.model,
  };
  const answerOf = ({ text, run, call, usage, durationMs }: Solution): Answer => {
    const { turns, lastReply, earlier, userUsage } = conversation;
    const between = lastReply === undefined ? turns : turns.slice(0, -1);
    return {
      text,
      run,
      usage,
      userUsage,
      conversation: between.length > 0 ? [...between] : undefined,
      project_id: project.config.id,
      bought_at: new Date().toISOString(),
      cost_usd: earlier.cost_usd + (turns.length > 0 ? usage.cost_usd : (call?.costUsd ?? 0)),
      duration_ms: earlier.duration_ms + durationMs,
      cli_version: call?.cliVersion ?? info.version,
      model: call?.model ?? slot.of.model ?? project.config.cli_config.model,
    };
  };
  const earlier = hasFollowUps(testCase) ? await file.read() : undefined;
  const conversation = new CaseConversation(runner, slot, earlier, async (sofar, effort) => {
    await file.write(sofar);
    await saveTurn(answerOf({ ...effort, text: '' }));
  });

  const solution = await solve(runner, task, slot, conversation);
  const { text, run, usage } = solution;
  const fault =
    conversation.failure ??
    solution.error ??
    (solver.endedEmpty(solution) && callError('EMPTY_REPLY'));
  if (fault && fault.code === 'CANCELLED' && usage.cost_usd + conversation.userUsage.cost_usd === 0)
    return undefined;
  const error = fault ? storedError(fault) : null;
  // What the user allowed, or a host replied, could be otherwise next time.
  const isFleeting =
    Boolean(testCase.network?.length) || (run !== undefined && wasAsked(run.transcript));
  return {
    ...answerOf(solution),
    text: codeOf({ error }) === 'ERROR_REPLY' ? redact(text) : text,
    error,
    blamed: codeOf({ error }) === 'MODEL_REFUSED' || undefined,
    // If only successes were kept, running a job again and again would wash out its zeros.
    isReusable: (!error || isSkillFailure(error)) && !isFleeting,
  };
}

function resultOf(
  { store, cli, info }: SlotFiller,
  slot: Slot,
  answer: Answer,
  earlier: Result | undefined,
): Result {
  const { of, trial } = slot;
  const { config } = store.project;
  const spent = earlier?.reused_answer ? undefined : earlier?.usage;
  const ofUser = addUsage(spent?.user ?? NO_USAGE, answer.userUsage ?? NO_USAGE);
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
    conversation: answer.conversation,
    under_way: undefined,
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
      answer: addUsage(spent?.answer ?? NO_USAGE, answer.usage ?? NO_USAGE),
      ...(ofUser.calls > 0 && { user: ofUser }),
      judge: earlier?.usage.judge ?? NO_USAGE,
    },
  };
}
