import { AssayError, type ErrorCode } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { clockTime } from '../runner/quota';
import { recentLog } from '../workspace/logs';
import type { Workspace } from '../workspace/workspace';
import { type DoctorFinding, isOfSetUp } from './finding';

const loggedCall = z.object({
  timestamp: z.iso.datetime(),
  scenario: z.string(),
  simulated: z.literal(false).optional(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});
const FRESH_MS = 24 * 60 * 60 * 1000;

/** What went wrong with the set-up in the workspace's last calls, unless one has succeeded since. No free probe can see a rejected key. */
export async function lastFailure(workspace: Workspace): Promise<DoctorFinding | undefined> {
  for (const line of (await recentLog(workspace)).reverse()) {
    const { data } = loggedCall.safeParse(line);
    if (!data) continue;
    if (!data.error) return undefined;
    const error = new AssayError(data.error.code as ErrorCode, data.error.message);
    if (!isOfSetUp(error)) continue;
    const time = new Date(data.timestamp);
    return {
      status: Date.now() - time.getTime() < FRESH_MS ? 'failed' : 'warning',
      code: error.code,
      message: t`The last call failed, at ${clockTime(time)}. ${error.message} Only a real call can show whether that has been mended.`,
      repairs: [],
      wantsCall: true,
    };
  }
  return undefined;
}
