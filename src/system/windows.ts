import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { systemCode } from '../base/errors';
import { statOf } from './files';
import { onPath } from './on-path';

export const WINDOWS = process.platform === 'win32';

const BATCH_PROGRAM =
  /^(\s*)(?=(npm|npx|pnpm|yarn|mvnw?|gradlew?|composer|bundle|\S+\.(cmd|bat))(\s|$))/i;
const HELD: unknown[] = ['EPERM', 'EACCES', 'EBUSY'];
const WAITS_MS = [10, 40, 150, 400, 1400];
const TASKKILL_MS = 10_000;

/** A script as a batch file. One that runs another, as `npm` is, gets control back only by `call`. */
export function batchOf(script: string): string {
  const lines = script.split(/\r?\n/).map((line) => line.replace(BATCH_PROGRAM, '$1call '));
  return ['@echo off', ...lines, ''].join('\r\n');
}

/** Repeats a rename that is refused while a reader or a virus scanner has the file open. */
export async function patiently(change: () => Promise<void>, isWindows = WINDOWS): Promise<void> {
  for (const wait of isWindows ? WAITS_MS : []) {
    try {
      await change();
      return;
    } catch (error) {
      if (!HELD.includes(systemCode(error))) throw error;
      await sleep(wait);
    }
  }
  return change();
}

/**
 * The file to start for a program. Windows would look in the working folder first, and behind npm's
 * `claude.cmd` the CLI would outlive the process that we know.
 */
export async function executableOf(command: string, env: NodeJS.ProcessEnv): Promise<string> {
  const [path = command] = /[/\\]/.test(command) ? [] : await onPath(command, env);
  if (!/[/\\]claude\.cmd$/i.test(path)) return path;
  const behind = join(dirname(path), 'node_modules/@anthropic-ai/claude-code/bin/claude.exe');
  return (await statOf(behind)) ? behind : path;
}

/** Ends a process with all that it started, and says whether that worked. */
export function taskkill(pid: number, env: NodeJS.ProcessEnv, timeout = TASKKILL_MS): boolean {
  // From the opened folder, a taskkill.cmd that lies there would be run.
  const cwd = env.SystemRoot ?? 'C:\\Windows';
  const options = { cwd, env, timeout, stdio: 'ignore', windowsHide: true } as const;
  return spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f'], options).status === 0;
}

/** The bash on the PATH of Windows is WSL's. */
export async function findGitBash(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const roots = (await onPath('git', env)).flatMap((git) => [
    join(git, '../..'),
    join(git, '../../..'),
  ]);
  const usual = [...roots, ...(env.ProgramFiles ? [join(env.ProgramFiles, 'Git')] : [])];
  const paths = [env.CLAUDE_CODE_GIT_BASH_PATH, ...usual.map((root) => join(root, 'bin/bash.exe'))];
  for (const path of paths) if (path && (await statOf(path))) return path;
  return undefined;
}
