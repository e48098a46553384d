import type { AssayError } from '../base/errors';
import type { Call } from '../claude/call';
import { type CallTask, spentOn, type Usage } from './task';

/** One line of the log. It holds no prompt and no answer. */
export interface CallRecord extends Omit<Usage, 'calls'> {
  scenario: string;
  target: string;
  model: string;
  duration_ms: number;
  cli_version: string;
  exit_code: number | null;
  error: { code: string; message: string } | null;
}

export function recordOf(task: CallTask, call: Call, error?: AssayError): CallRecord {
  return {
    scenario: task.scenario,
    target: task.target,
    model: call.model,
    duration_ms: call.durationMs,
    cli_version: call.cliVersion ?? '',
    exit_code: call.exitCode,
    ...spentOn(call),
    error: error ? { code: error.code, message: error.message } : null,
  };
}
