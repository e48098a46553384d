import { AssayError, type CallErrorCode } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';

export const OLDEST_CLI = '2.1.248';

const ADVICE: Record<CallErrorCode, [message: string, nextStep: string]> = {
  CLI_NOT_FOUND: [
    t`The Claude Code CLI was not found`,
    t`Install it with "npm install -g @anthropic-ai/claude-code", or give its path with --claude or the assay.claude.path setting.`,
  ],
  CLI_VERSION_TOO_OLD: [
    t`The Claude Code CLI is too old`,
    t`Run "claude update" to get ${OLDEST_CLI} or later.`,
  ],
  CLI_TIMEOUT: [t`The model did not finish in time`, t`Try again, or raise the timeout.`],
  PROCESS_CRASH: [
    t`The Claude Code CLI ended without a result`,
    t`Check that "claude -p hello" works in a terminal.`,
  ],
  NO_CREDENTIALS: [
    t`Claude Code is not logged in`,
    t`Run "claude auth login" in a terminal, or set ANTHROPIC_API_KEY. For Bedrock or Vertex, sign in to that cloud.`,
  ],
  AUTH_REJECTED: [
    t`The API key or login was rejected`,
    t`Check ANTHROPIC_API_KEY, or run "claude auth login" again.`,
  ],
  AUTH_FORBIDDEN: [
    t`This account is not allowed to make the request`,
    t`Ask whoever manages the account or gateway for access.`,
  ],
  OUT_OF_CREDIT: [
    t`The account is out of credit`,
    t`Add credit or raise its spending limit, or use another account.`,
  ],
  RATE_LIMITED: [
    t`The account has reached a rate or usage limit`,
    t`Wait for the limit to reset, or lower the concurrency.`,
  ],
  SERVER_ERROR: [t`The API is failing or overloaded`, t`Try again in a few minutes.`],
  NETWORK_UNREACHABLE: [
    t`The API could not be reached`,
    t`Check the network, any proxy, and ANTHROPIC_BASE_URL if it is set.`,
  ],
  ENDPOINT_NOT_FOUND: [
    t`There is no Messages API at the configured address`,
    t`Check ANTHROPIC_BASE_URL; it should not end in /v1.`,
  ],
  MODEL_NOT_AVAILABLE: [
    t`The model is not available to this account`,
    t`Check its name, or start a comparison with another model.`,
  ],
  CONTEXT_TOO_LONG: [
    t`The text does not fit within the limits of the model`,
    t`Shorten the skill or the case, or ask for a shorter answer.`,
  ],
  NOT_STARTED: [
    t`A hook or a command of the skill kept the agent from starting`,
    t`Mend it, or give the case what it needs.`,
  ],
  TURN_LIMIT: [
    t`The agent did not finish within its turns`,
    t`To allow more turns or cost, compare again with a higher limit.`,
  ],
  BUDGET_REACHED: [
    t`The agent was stopped, since the budget had run out`,
    t`If you resume, it gets a new budget.`,
  ],
  COST_LIMIT: [
    t`The agent did not finish within its cost limit`,
    t`To allow more turns or cost, compare again with a higher limit.`,
  ],
  UNSUPPORTED_FEATURE: [
    t`The CLI or the provider does not support part of the request`,
    t`Update Claude Code and check any extra CLI arguments. Behind a gateway, try CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS=1.`,
  ],
  MODEL_REFUSED: [t`The model refused the request`, t`Reword the skill or the case.`],
  SAFETY_FILTER: [
    t`The provider's safety filter stopped the request`,
    t`Try again. If it is stopped again, reword the case or use another model.`,
  ],
  EMPTY_REPLY: [
    t`The reply was empty, which a broken connection can cause`,
    t`Check any proxy or gateway, and try again.`,
  ],
  ERROR_REPLY: [
    t`An error message came in the place of the model's reply`,
    t`Check any proxy or gateway, and try again.`,
  ],
  OUTPUT_PARSE_FAILED: [
    t`The reply did not have the required form`,
    t`Try again, or use a more capable model.`,
  ],
  RESUME_FAILED: [
    t`Claude Code no longer has this conversation`,
    t`It is rebuilt from its record at the next message.`,
  ],
  USER_FAILED: [
    t`The simulated user could not reply`,
    t`Resume, and the conversation goes on from its last turn.`,
  ],
  SETUP_FAILED: [
    t`The case's folder could not be set up`,
    t`Mend the case, and compare again. A set-up has no network, and can write only to its folder.`,
  ],
  UNKNOWN: [
    t`The call failed`,
    t`Check any proxy or gateway, and that "claude -p hello" works in a terminal.`,
  ],
};

export type CallError = AssayError<CallErrorCode>;

export function callError(code: CallErrorCode, detail = ''): CallError {
  const [message, nextStep] = ADVICE[code];
  const cause = oneLine(detail, 300).replace(/\.$/, '');
  return new AssayError(code, cause ? `${message} (${cause}).` : `${message}.`, nextStep);
}
