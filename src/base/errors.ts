import { t } from './l10n';

/** Why a call to the model failed. */
export type CallErrorCode =
  | 'CLI_NOT_FOUND'
  | 'CLI_VERSION_TOO_OLD'
  | 'CLI_TIMEOUT'
  | 'PROCESS_CRASH'
  | 'NO_CREDENTIALS'
  | 'AUTH_REJECTED'
  | 'AUTH_FORBIDDEN'
  | 'OUT_OF_CREDIT'
  | 'RATE_LIMITED'
  | 'SERVER_ERROR'
  | 'NETWORK_UNREACHABLE'
  | 'ENDPOINT_NOT_FOUND'
  | 'MODEL_NOT_AVAILABLE'
  | 'CONTEXT_TOO_LONG'
  | 'NOT_STARTED'
  | 'TURN_LIMIT'
  | 'COST_LIMIT'
  | 'BUDGET_REACHED'
  | 'UNSUPPORTED_FEATURE'
  | 'MODEL_REFUSED'
  | 'SAFETY_FILTER'
  | 'EMPTY_REPLY'
  | 'ERROR_REPLY'
  | 'OUTPUT_PARSE_FAILED'
  | 'RESUME_FAILED'
  | 'USER_FAILED'
  | 'SETUP_FAILED'
  | 'UNKNOWN';

/** What is wrong with the machine, a profile or a stored conversation. */
type SetUpCode =
  | 'CLI_INSTALL_CONFLICT'
  | 'MISSING_GIT_BASH'
  | 'AUTH_STYLE_MISMATCH'
  | 'PROVIDER_NOT_APPLIED'
  | 'SESSION_STATE_ERROR';

/** Why a run ended with work left, when no single call is to blame. */
type StopCode =
  | 'LIMIT_NEAR'
  | 'PAUSED'
  | 'CANCELLED'
  | 'RESULTS_UNSCORED'
  | 'TOO_FEW_CASES'
  | 'PROJECT_BUSY'
  | 'WRITE_FAILED';

/** What is wrong with something that the user gave us. */
export const INPUT_ERROR_CODES = [
  'BAD_USAGE',
  'CONFIRMATION_NEEDED',
  'NOT_FOUND',
  'AMBIGUOUS_NAME',
  'AMBIGUOUS_COLUMN',
  'INVALID_FILE',
  'TOO_LARGE',
  'SOURCE_CHANGED',
  'NOT_A_REPOSITORY',
  'BRANCH_EXISTS',
  'TEST_COMMAND_FAILED',
  'WORKSPACE_FOREIGN',
  'WORKSPACE_TOO_NEW',
] as const;

/** Why a check has no outcome. None of these is the answer's fault. */
type CheckErrorCode =
  'EXEC_NOT_ALLOWED' | 'INTERPRETER_MISSING' | 'TESTS_FAULTY' | 'SANDBOX_FAILED' | 'CHECK_TOO_SLOW';

/** Why a task cannot go on. */
type TaskErrorCode =
  | 'GIT_FAILED'
  | 'COMMAND_NOT_FOUND'
  | 'PORT_BUSY'
  | 'SERVER_NOT_STARTED'
  | 'NO_BROWSER'
  | 'TASK_BLOCKED';

export type ErrorCode =
  | TaskErrorCode
  | 'CHECK_FAILED'
  | SetUpCode
  | CallErrorCode
  | CheckErrorCode
  | StopCode
  | (typeof INPUT_ERROR_CODES)[number];

/** A failure that a user can act on. Programs may rely on `code`; the words can change. */
export class AssayError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = 'AssayError';

  constructor(
    readonly code: Code,
    message: string,
    readonly nextStep = '',
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** The message and the next step, as one text. */
  get advice(): string {
    return `${this.message} ${this.nextStep}`.trim();
  }
}

export function isAssayError(error: unknown): error is AssayError {
  return error instanceof AssayError;
}

export function toAssayError(error: unknown): AssayError {
  if (isAssayError(error)) return error;
  if (isWriteError(error)) return writeFailure(error.path ?? t`The disk`, error);
  return new AssayError('UNKNOWN', t`Unexpected failure: ${messageOf(error)}`, '', {
    cause: error,
  });
}

/** Whichever code made the change, such a failure has one cause and one remedy. */
function isWriteError(error: unknown): error is NodeJS.ErrnoException {
  const code = systemCode(error) ?? '';
  const { syscall = '' } = code ? (error as NodeJS.ErrnoException) : {};
  const isChange = /^(mkdir|mkdtemp|rm|rmdir|unlink|rename|copyfile|chmod|utime)$/.test(syscall);
  return /^(EROFS|ENOSPC|EDQUOT)$/.test(code) || (isChange && /^(EACCES|EPERM)$/.test(code));
}

export function writeFailure(path: string, cause: unknown): AssayError {
  const message = t`${path} cannot be written: ${messageOf(cause)}.`;
  const nextStep = t`Check the free space and your permissions.`;
  return new AssayError('WRITE_FAILED', message, nextStep, { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
