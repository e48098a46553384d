import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { clearExpired } from '../workspace/drafts';
import { tryLock } from '../workspace/lock';
import type { Workspace } from '../workspace/workspace';

/** The stored skills and baselines, and the places where the user's own files live. */
export interface Library {
  workspace: Workspace;
  /** The folder that is open. */
  folder: string;
  /** The further folders of a multi-root window. */
  otherFolders?: readonly string[];
  /** The user's `~/.claude`. */
  claudeHome: string;
  /** Where the editor keeps each saved state of a skill, outside the user's folder. */
  saves?: Workspace | undefined;
}

export function libraryOf(workspace: Workspace, folder: string, env: NodeJS.ProcessEnv): Library {
  return {
    workspace,
    folder: resolve(folder),
    claudeHome: claudeHomeOf(env),
  };
}

export function claudeHomeOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'));
}

const LOCK_WAIT_MS = 30_000;

/** Every change to the library goes through here, so that two processes never lose each other's. */
export async function changing<T>({ workspace }: Library, change: () => Promise<T>): Promise<T> {
  const lock = await tryLock(workspace, 'library', LOCK_WAIT_MS);
  if (!lock)
    throw new AssayError(
      'PROJECT_BUSY',
      t`Another process is changing the library.`,
      t`Try again.`,
    );
  try {
    await clearExpired(workspace);
    return await change();
  } finally {
    await lock.release();
  }
}
