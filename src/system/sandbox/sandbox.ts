import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { onPath } from '../on-path';
import { bubblewrap, NOT_INSTALLED, whyRefused } from './bubblewrap';
import { runJob, type SandboxCommand, type SandboxResult } from './command';
import { type Confinement, MB, unconfined } from './confinement';
import { homeOf } from './programs';
import { seatbelt } from './seatbelt';

export interface Sandbox {
  /** Null when there is none. Jobs then run bare, with only their caps. */
  name: 'bubblewrap' | 'sandbox-exec' | null;
  /** When there is none, the cause and the remedy. */
  why: string;
  /** Throws SANDBOX_FAILED or CANCELLED. Whatever the code does is a result. */
  run: (job: SandboxCommand) => Promise<SandboxResult>;
}

/** Finds this machine's sandbox by starting it. */
export async function openSandbox(
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): Promise<Sandbox> {
  const home = await homeOf(env);
  if (platform === 'darwin') {
    const complaint = await complaintOf(seatbelt(home));
    if (complaint === undefined) return sandbox('sandbox-exec', seatbelt(home));
    return none(
      t`sandbox-exec cannot start (${complaint}). It does not work inside another sandbox, so start Skill Assay outside one.`,
    );
  }
  if (platform !== 'linux') {
    return none(
      platform === 'win32'
        ? t`Skill Assay has no sandbox for Windows. Open the folder in WSL, and install bubblewrap there.`
        : t`Skill Assay has no sandbox for ${platform}. Use Linux with bubblewrap, or macOS.`,
    );
  }
  const [program] = await onPath('bwrap', env);
  if (program === undefined) return none(NOT_INSTALLED);
  let complaint: string | undefined;
  for (const modern of [true, false]) {
    const confine = bubblewrap(program, home, modern);
    complaint = await complaintOf(confine);
    if (complaint === undefined) return sandbox('bubblewrap', confine);
  }
  return none(whyRefused(complaint ?? ''));
}

function sandbox(name: Sandbox['name'], confine: Confinement, why = ''): Sandbox {
  return { name, why, run: (job) => runJob(confine, job) };
}

const none = (why: string): Sandbox => sandbox(null, unconfined, why);

async function complaintOf(confine: Confinement): Promise<string | undefined> {
  try {
    const { code, stderr } = await runJob(confine, {
      argv: ['/bin/sh', '-c', 'echo > probe'],
      files: new Map(),
      programs: new Map(),
      timeoutMs: 20_000,
      memoryBytes: 128 * MB,
    });
    return code === 0 ? undefined : oneLine(stderr);
  } catch (error) {
    return String(toAssayError(error).cause);
  }
}
