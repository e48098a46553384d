import { redact, withoutSecrets } from '../base/secrets';
import type { ProcessExit } from '../system/process';
import type { AgentRun } from './agent/spec';
import { diagnose } from './diagnose';
import { type CallError, callError } from './errors';
import { inputOf, type Transcript } from './events';
import type { Cli, CliSession } from './launch';

/** All that is known of one call. A failed call may have cost money too. */
export interface Call {
  error?: CallError | undefined;
  /** The answer; for a structured call, everything that the model wrote outside the tool. */
  text: string;
  /** The structured reply, if the model gave one. It has not been validated. */
  structured?: unknown;
  model: string;
  cliVersion?: string | undefined;
  exitCode: number | null;
  durationMs: number;
  inputTokens: number;
  /** Of its last request alone. */
  lastInputTokens?: number;
  outputTokens: number;
  costUsd: number;
  /** The CLI's own figure, where a profile's price has replaced it. */
  reportedUsd?: number;
  /** The CLI does not know the model's price. */
  costGuessed?: boolean | undefined;
  /** The API answered 429 or 529, even if the CLI's own retry then got through. */
  pushedBack?: boolean | undefined;
  /** How long the API asked us to wait. */
  retryAfterMs?: number | undefined;
  /** A subscriber's quota, when it is nearly or wholly spent. */
  quota?: 'near' | 'spent' | undefined;
  resetsAt?: Date | undefined;
  /** What it did, when the call was an agent's run. */
  run?: AgentRun;
}

/** The CLI's own first back-off is shorter than this, so a longer delay came from the API. */
const SHORTEST_GIVEN_DELAY_MS = 1000;
/** The CLI warns far sooner, whenever a week's quota is being used faster than the week goes by. */
const NEARLY_SPENT = 0.9;

function stateOf({
  status,
  utilization = 1,
  isUsingOverage,
}: NonNullable<Transcript['quota']>): Call['quota'] {
  if (status === 'rejected' || isUsingOverage) return 'spent';
  return status === 'allowed_warning' && utilization >= NEARLY_SPENT ? 'near' : undefined;
}

export function callOf(
  cli: Cli,
  request: Pick<CliSession, 'model' | 'schema'>,
  transcript: Transcript,
  exit: ProcessExit,
  started: number,
): Call {
  const { result, retry, quota } = transcript;
  const usage = result?.usage;
  const fault = diagnose(transcript, exit);
  return {
    error: fault && callError(fault.code, redact(fault.detail, cli.env)),
    text: withoutSecrets(
      request.schema ? transcript.turns.join('\n').trim() : answerIn(transcript),
    ),
    structured: result?.structured_output ?? transcript.toolInput,
    model: transcript.model ?? request.model,
    cliVersion: transcript.cliVersion,
    exitCode: exit.code,
    durationMs: Math.round(performance.now() - started),
    inputTokens: inputOf(usage),
    lastInputTokens: transcript.lastInputTokens,
    outputTokens: usage?.output_tokens ?? 0,
    costUsd: transcript.costUsd,
    costGuessed: Object.values(result?.modelUsage ?? {}).some((one) => one.costBasis === 'unknown'),
    pushedBack: transcript.pushedBack,
    retryAfterMs: retry && retry.delayMs >= SHORTEST_GIVEN_DELAY_MS ? retry.delayMs : undefined,
    quota: quota && stateOf(quota),
    resetsAt: quota?.resetsAt ? new Date(quota.resetsAt * 1000) : undefined,
  };
}

/**
 * After an output limit the CLI has the model go on, and reports only the last piece, so we join
 * them. After an empty reply it nudges the model; what follows answers the nudge, not the user.
 */
function answerIn({ turns, nudged }: Transcript): string {
  return nudged ? '' : turns.join('');
}
