import type { ErrorCode } from '../base/errors';
import { redact } from '../base/secrets';
import { isBlank } from '../base/text';
import type { Call } from '../claude/call';
import { isErrorReply } from '../claude/error-reply';
import { type CallError, callError } from '../claude/errors';
import type { CallTask } from './task';

/** Faults that every later call would meet too. */
export const FATAL: ReadonlySet<ErrorCode> = new Set<ErrorCode>([
  'CLI_NOT_FOUND',
  'CLI_VERSION_TOO_OLD',
  'NO_CREDENTIALS',
  'AUTH_REJECTED',
  'AUTH_FORBIDDEN',
  'OUT_OF_CREDIT',
  'ENDPOINT_NOT_FOUND',
  'MODEL_NOT_AVAILABLE',
  'UNSUPPORTED_FEATURE',
]);

/** Faults of one prompt, which say nothing about the set-up. */
export const OF_THE_PROMPT: ReadonlySet<ErrorCode> = new Set<ErrorCode>([
  'MODEL_REFUSED',
  'CONTEXT_TOO_LONG',
  'NOT_STARTED',
  'TURN_LIMIT',
  'COST_LIMIT',
]);

/** Whether the model neither said nor did anything. */
export const isEmpty = ({ text, structured, run }: Call): boolean =>
  isBlank(text) && structured === undefined && !run?.steps.some(({ kind }) => kind === 'tool');

/** The outage behind a call that the CLI took for a success. In a chat, the user sees it for themselves. */
export function outageBehind(
  { scenario, asked = '' }: CallTask,
  call: Call,
): CallError | undefined {
  if (scenario === 'chat' || call.structured !== undefined) return undefined;
  if (isErrorReply(call.text, asked)) return callError('ERROR_REPLY', redact(call.text));
  // Those who ask for an answer or a summary decide for themselves what an empty one means.
  const isFree = scenario === 'test_exec' || scenario === 'compress';
  return !isFree && isEmpty(call) ? callError('EMPTY_REPLY') : undefined;
}

const RATE_LIMIT_WAITS = 3;
const RATE_LIMIT_DELAY_MS = 30_000;

/**
 * How long to wait before a task's next attempt, or undefined to give up.
 * `faults` lists every fault that the task has met, the present one last.
 */
export function retryDelay(
  faults: readonly ErrorCode[],
  call: Pick<Call, 'retryAfterMs' | 'quota'>,
  retries: number,
): number | undefined {
  const count = (...codes: ErrorCode[]): number =>
    faults.filter((code) => codes.includes(code)).length;
  const code = faults.at(-1);
  switch (code) {
    case 'RATE_LIMITED':
      // A subscription's quota comes back in hours, not seconds.
      if (call.quota === 'spent' || count(code) > RATE_LIMIT_WAITS) return undefined;
      return call.retryAfterMs ?? RATE_LIMIT_DELAY_MS;
    case 'CLI_TIMEOUT':
    case 'EMPTY_REPLY':
    case 'OUTPUT_PARSE_FAILED':
      return count(code) === 1 ? 0 : undefined;
    case 'SERVER_ERROR':
    case 'NETWORK_UNREACHABLE':
    case 'PROCESS_CRASH': {
      const tries = count('SERVER_ERROR', 'NETWORK_UNREACHABLE', 'PROCESS_CRASH');
      const backOff = Math.min(30_000, 500 * 2 ** tries);
      return tries > retries ? undefined : backOff * (1 + Math.random() / 4);
    }
    default:
      return undefined;
  }
}

/** The same request once more, after a reply that did not fit its schema. */
export function askAgain(input: string, problem: string): string {
  return `${input}

An earlier reply to this request could not be used (${problem}). Reply by calling the StructuredOutput tool once, with every required field and every value within its range.`;
}
