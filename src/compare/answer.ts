import { isBlank } from '../base/text';
import type { Connection } from '../runner/lab';
import type { Runner } from '../runner/runner';
import type { Usage } from '../runner/task';
import type { CachedAnswer } from '../workspace/cache';
import type { Project } from '../workspace/project';
import { agentMessageOf, kitOf, type Outfit } from './agent/attempt';
import { describedAgain, recordOf, wasAsked } from './agent/record';
import type { Slot } from './design';
import type { Reuse } from './reuse';
import { choiceInWords } from './scheme';
import { about } from './submission';
import { isSkillFailure } from './ledger';

export interface Answerer extends Connection {
  runner: Runner;
  project: Project;
  reuse: Reuse;
  /** Set in agent mode. */
  outfit: Outfit | undefined;
}

export interface Answer extends CachedAnswer {
  /** `CODE: message`, when there is no answer. */
  error: string | null;
  /** Absent when it came from the cache. */
  usage?: Usage;
  isReusable: boolean;
}

export async function reuseAnswer({ reuse }: Answerer, slot: Slot): Promise<Answer | undefined> {
  const found = await reuse.answerTo(slot);
  return (
    found && {
      ...found,
      run: found.run && describedAgain(found.run, slot.trial),
      error: found.error ?? null,
      isReusable: false,
    }
  );
}

/** Undefined when the run stopped before anything was spent on it. */
export async function buyAnswer(
  { runner, outfit, project, info }: Answerer,
  slot: Slot,
): Promise<Answer | undefined> {
  const task = {
    ...about(slot),
    scenario: 'test_exec' as const,
    system: slot.of.prompt,
    model: slot.of.model,
  };
  const kit = outfit && kitOf(outfit, slot);
  const outcome = await (kit
    ? runner.agent({ ...task, input: agentMessageOf(slot.trial) }, kit)
    : runner.text({ ...task, input: slot.trial.message }));
  const { call, usage } = outcome;
  if (!outcome.ok && outcome.error.code === 'CANCELLED' && usage.cost_usd === 0) return undefined;

  const run =
    kit && call?.run && (outcome.ok || call.run.steps.length > 0)
      ? recordOf(call.run, kit, slot.trial)
      : undefined;
  const text =
    outcome.ok && run && kit?.stopAtChoice ? choiceInWords(run.summary) : (call?.text ?? '');
  const emptiness =
    isBlank(text) && !run?.summary.changes.length ? 'EMPTY_ANSWER: The answer was empty.' : null;
  const error = outcome.ok ? emptiness : `${outcome.error.code}: ${outcome.error.advice}`;
  return {
    text,
    run,
    error,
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
