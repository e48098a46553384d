import semverLt from 'semver/functions/lt';
import type { CallErrorCode } from '../base/errors';
import { t } from '../base/l10n';
import type { ProcessExit } from '../system/process';
import type { Transcript } from './events';

export interface Diagnosis {
  code: CallErrorCode;
  detail: string;
}

export const STILL_RUNNING: ProcessExit = { code: 0, timedOut: false, stderr: '' };

const UNSUPPORTED =
  /unsupported|not support|not permitted|unknown (option|field|parameter)|unrecogni[sz]ed|anthropic-beta/i;

/**
 * Why a call failed, or undefined when it did not. Neither the exit code nor `is_error` can say:
 * API failures arrive as `subtype: "success"`, and several failures as plain successes.
 */
export function diagnose(transcript: Transcript, exit: ProcessExit): Diagnosis | undefined {
  const { result, fallbackModel, refusalCategory } = transcript;
  if (refusalCategory) return { code: 'SAFETY_FILTER', detail: refusalCategory };
  if (fallbackModel) {
    return { code: 'MODEL_NOT_AVAILABLE', detail: `the CLI switched to ${fallbackModel}` };
  }
  if (!result) return diagnoseSilence(transcript, exit);

  const detail = result.result || result.errors.join(' ') || exit.stderr;
  // After a refusal the CLI may prompt again, and pass off the second reply as the answer.
  if (result.stop_reason === 'refusal' || result.safety_stops > 0) {
    return { code: 'MODEL_REFUSED', detail: '' };
  }
  if (result.is_error)
    return (
      unclearFault(transcript, result, detail) ?? {
        code: classify(transcript, result, detail),
        detail,
      }
    );
  if (result.num_turns === 0) return { code: 'UNKNOWN', detail: 'the CLI did not send the input' };
  return undefined;
}

export function diagnoseSilence(
  { retry, isStuck }: Partial<Pick<Transcript, 'retry' | 'isStuck'>>,
  exit: ProcessExit,
): Diagnosis {
  // A call cut short in the middle of an outage must not pass for a slow answer.
  if (retry && (exit.timedOut || isStuck)) {
    const detail = retry.status ? `HTTP ${retry.status}` : '';
    return { code: retry.status ? byStatus(retry.status) : 'NETWORK_UNREACHABLE', detail };
  }
  if (exit.timedOut) return { code: 'CLI_TIMEOUT', detail: '' };
  const detail = exit.stderr.trim() || (exit.code === null ? 'killed' : `exit code ${exit.code}`);
  return { code: UNSUPPORTED.test(detail) ? 'UNSUPPORTED_FEATURE' : 'PROCESS_CRASH', detail };
}

/** The oldest CLI that is known to pass on the type of the API's error. */
const GIVES_ERROR_TYPE = '2.1.358';

/** For a failure of which the CLI's own words would mislead. */
function unclearFault(
  { cliVersion = GIVES_ERROR_TYPE }: Transcript,
  { api_error_status: status, api_error_type: type }: NonNullable<Transcript['result']>,
  detail: string,
): Diagnosis | undefined {
  if (status === 404 && !type && semverLt(cliVersion, GIVES_ERROR_TYPE, { loose: true }))
    return {
      code: 'MODEL_NOT_AVAILABLE',
      detail: t`or the address is wrong; this version of Claude Code does not say which`,
    };
  if (detail.includes('body is JSON but not a Message'))
    return {
      code: 'ERROR_REPLY',
      detail: t`HTTP 200 with no message, which is how some gateways refuse a key`,
    };
  return undefined;
}

function classify(
  { errorClass }: Transcript,
  result: NonNullable<Transcript['result']>,
  detail: string,
): CallErrorCode {
  const status = result.api_error_status;
  if (result.subtype === 'error_max_structured_output_retries') return 'OUTPUT_PARSE_FAILED';
  if (result.subtype === 'error_max_turns') return 'TURN_LIMIT';
  if (result.subtype === 'error_max_budget_usd') return 'COST_LIMIT';
  if (detail.startsWith('No conversation found')) return 'RESUME_FAILED';
  if (result.subtype === 'error_during_execution') return 'PROCESS_CRASH';
  // A proxy's own size limit says nothing about the skill.
  if (status === 413) return result.api_error_type ? 'CONTEXT_TOO_LONG' : 'UNKNOWN';
  if (['prompt_too_long', 'blocking_limit'].includes(result.terminal_reason ?? '')) {
    return 'CONTEXT_TOO_LONG';
  }
  if (errorClass === 'max_output_tokens') return 'CONTEXT_TOO_LONG';
  if (errorClass === 'billing_error') return 'OUT_OF_CREDIT';
  if (status === 400 && /usage limits?\b|spend(ing)? limit/i.test(detail)) return 'OUT_OF_CREDIT';
  if (/could not load [\w ]*credentials/i.test(detail)) return 'NO_CREDENTIALS';
  // The CLI blames the model for every 404. Only one from a real API has an error type.
  if (status === 404) return result.api_error_type ? 'MODEL_NOT_AVAILABLE' : 'ENDPOINT_NOT_FOUND';
  if (status === 400 && UNSUPPORTED.test(detail)) return 'UNSUPPORTED_FEATURE';
  if (status) return byStatus(status);
  if (errorClass === 'authentication_failed') return 'NO_CREDENTIALS';
  if (errorClass === 'rate_limit') return 'RATE_LIMITED';
  if (errorClass !== 'server_error') return 'UNKNOWN';
  return /connect|timed out|network|ENOTFOUND/i.test(detail)
    ? 'NETWORK_UNREACHABLE'
    : 'SERVER_ERROR';
}

const BY_STATUS: Record<number, CallErrorCode> = {
  401: 'AUTH_REJECTED',
  402: 'OUT_OF_CREDIT',
  403: 'AUTH_FORBIDDEN',
  408: 'SERVER_ERROR',
  429: 'RATE_LIMITED',
};

function byStatus(status: number): CallErrorCode {
  return BY_STATUS[status] ?? (status >= 500 ? 'SERVER_ERROR' : 'UNKNOWN');
}

/** The same for the words in which a subagent's failure reaches its caller. */
export function diagnoseRelayed(text: string): CallErrorCode {
  if (/billing_error|credit balance/i.test(text)) return 'OUT_OF_CREDIT';
  if (/rate_limit|hit your .*limit/i.test(text)) return 'RATE_LIMITED';
  const status = /(?:HTTP|API Error:) (\d{3})/.exec(text)?.[1];
  return status ? byStatus(Number(status)) : 'SERVER_ERROR';
}
