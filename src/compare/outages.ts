// Release 0.1.0 took some outages for answers, or for failures of the skill, and cached them. Its
// files are left as they are, and read here for what they were.
import type { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { redact } from '../base/secrets';
import { isErrorReply } from '../claude/error-reply';
import { type CallError, callError } from '../claude/errors';
import type { CachedAnswer } from '../workspace/cache';
import type { AgentSummary } from '../workspace/projects/agent-run';
import type { ProjectConfig } from '../workspace/projects/project-config';
import type { Result } from '../workspace/projects/results';
import { lastMoveIn } from './agent/record';
import { roundOf } from './course';
import type { Trial } from './design';
import type { Solver } from './solvers/solver';
import { askedIn } from './submission';

/** Answers further apart than this say nothing of each other's connection. */
const SAME_SITTING_MS = 10 * 60_000;

type Failure = Pick<CachedAnswer, 'error' | 'blamed'>;

export const codeOf = ({ error }: Failure): string => error?.split(':')[0] ?? '';
export const storedError = ({ code, advice }: AssayError): string => `${code}: ${advice}`;

/** A refusal that nobody told apart from the provider's safety filter. */
export const isDoubtfulRefusal = (failure: Failure): boolean =>
  codeOf(failure) === 'MODEL_REFUSED' && !failure.blamed;

/** An agent that neither said nor did anything. */
export const wasSilent = (agent: AgentSummary | undefined): boolean =>
  agent?.turns === 0 && agent.tool_calls === 0;

/** Whether an answer may be the work of an outage, and so must not be served from the cache. */
export function isTainted(answer: CachedAnswer, trial: Trial, solver: Solver): boolean {
  if (answer.error) return codeOf(answer) === 'EMPTY_ANSWER' || isDoubtfulRefusal(answer);
  const last = lastMoveIn(answer.run?.transcript);
  const words = last?.kind === 'text' ? last.text : answer.text;
  return solver.endedEmpty(answer) || isErrorReply(words, askedIn(trial));
}

/** The outage that a stored result passes off as a score, if it does. `peers` answer the same case. */
export function outageIn(
  result: Result,
  trial: Trial,
  peers: () => Result[],
): CallError | undefined {
  if (result.status === 'completed') {
    if (wasSilent(result.agent)) return callError('EMPTY_REPLY');
    const isError = isErrorReply(result.actual_output, askedIn(trial));
    return isError ? callError('ERROR_REPLY', redact(result.actual_output)) : undefined;
  }
  if (isDoubtfulRefusal(result) && wasCached(result))
    return callError('SAFETY_FILTER', t`or the model did; the cache had not recorded which`);
  if (codeOf(result) !== 'EMPTY_ANSWER' || result.blamed) return undefined;
  const isWitness = (peer: Result): boolean => {
    const apart = Math.abs(Date.parse(peer.executed_at) - Date.parse(result.executed_at));
    const isAnswer = peer.status === 'completed' && !outageIn(peer, trial, peers);
    return isAnswer && !wasCached(peer) && !(apart > SAME_SITTING_MS);
  };
  return !wasCached(result) && peers().some(isWitness) ? undefined : callError('EMPTY_REPLY');
}

const wasCached = ({ cached }: Result): boolean => cached?.answer_from !== undefined;

/** The result as it would be stored today. */
export function asOutage(result: Result, outage: CallError): Result {
  return {
    ...result,
    status: 'failed',
    error: storedError(outage),
    actual_output: redact(result.actual_output),
    scores: null,
    assertions: [],
    checks: undefined,
    judge_samples: undefined,
  };
}

/** A project that has lost its scores on these cases has work left, and a race that they decided is run again. */
export function reopened(config: ProjectConfig, caseIds: readonly string[]): ProjectConfig {
  const { race, status, extensions = [], rescored_from } = config;
  const isReplayable = extensions.length === 0 && !rescored_from;
  const message = t`Some of its scores came from an outage, and no longer count.`;
  return {
    ...config,
    ...(status === 'completed' && {
      status: 'interrupted',
      stop_reason: { code: 'RESULTS_UNSCORED', message },
    }),
    ...(race &&
      isReplayable &&
      caseIds.some((id) => roundOf(race, id) <= race.closed) && {
        race: { ...race, closed: 0, over: false, drops: [] },
      }),
  };
}
