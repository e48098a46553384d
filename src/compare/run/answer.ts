import { isBlank } from '../../base/text';
import type { Connection } from '../../runner/context';
import type { Runner } from '../../runner/runner';
import type { Usage } from '../../runner/task';
import type { CachedAnswer } from '../../workspace/cache';
import { describedAgain, wasAsked } from '../agent/record';
import type { Slot } from '../design';
import { isSkillFailure, type ResultStore } from '../result-store';
import type { Solve, Solver } from '../solvers/solver';
import { about } from '../submission';
import type { ResultCache } from './result-cache';

export interface Answerer extends Connection {
  runner: Runner;
  store: ResultStore;
  reuse: ResultCache;
  solver: Solver;
  solve: Solve;
}

export interface BoughtAnswer extends CachedAnswer {
  /** `CODE: message`, when there is no answer. */
  error: string | null;
  /** Absent when it came from the cache. */
  usage?: Usage;
  isReusable: boolean;
}

export async function reuseAnswer(
  { reuse }: Answerer,
  slot: Slot,
): Promise<BoughtAnswer | undefined> {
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
  { runner, solver, solve, store: { project }, info }: Answerer,
  slot: Slot,
): Promise<BoughtAnswer | undefined> {
  const task = {
    ...about(slot),
    scenario: 'test_exec' as const,
    system: slot.of.prompt,
    input: solver.messageOf(slot.trial),
    model: slot.of.model,
  };
  const { outcome, text, run } = await solve(runner, task, slot);
  const { call, usage } = outcome;
  if (!outcome.ok && outcome.error.code === 'CANCELLED' && usage.cost_usd === 0) return undefined;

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
