import { type AssayError, type ErrorCode, toAssayError } from '../base/errors';
import type { Profile } from '../claude/providers/profile';
import { FATAL } from '../runner/retry';

/** One step that mends something. */
export type Repair =
  | { action: 'choose_cli'; path: string }
  | { action: 'set_default'; profile: string }
  | { action: 'apply_to_project'; profile: string; project: string }
  | { action: 'switch_auth'; profile: string; auth: NonNullable<Profile['auth']> }
  | { action: 'import_profile' }
  | { action: 'clear_conversation'; id: string };

/** The worst first. */
export const STATUSES = ['failed', 'warning', 'ok', 'skipped'] as const;

export interface DoctorFinding {
  status: (typeof STATUSES)[number];
  code: ErrorCode | null;
  message: string;
  repairs: Repair[];
  /** The paid test call would settle it. */
  wantsCall?: true;
}

export const ok = (message: string): DoctorFinding => ({
  status: 'ok',
  code: null,
  message,
  repairs: [],
});

export const skipped = (message: string): DoctorFinding => ({ ...ok(message), status: 'skipped' });

export function warning(
  code: ErrorCode | null,
  message: string,
  ...repairs: Repair[]
): DoctorFinding {
  return { status: 'warning', code, message, repairs };
}

export function failed(failure: unknown, ...repairs: Repair[]): DoctorFinding {
  const { code, advice } = toAssayError(failure);
  return { status: 'failed', code, message: advice, repairs };
}

/** Whether the doctor could know more about an error. */
export function isOfSetUp({ code }: AssayError): boolean {
  return (
    FATAL.has(code) ||
    /^(NETWORK_|PROCESS_|PROVIDER_|SESSION_|SANDBOX_|SERVER_|UNKNOWN$)/.test(code)
  );
}
