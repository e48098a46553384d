import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError, messageOf } from '../base/errors';
import { EVENTS } from '../formats/hooks/events';
import type { HookExit } from '../formats/hooks/explain';
import type { CommandHandler } from '../formats/hooks/handler';
import { type Hook, readHookFile } from '../formats/hooks/read';
import { onPath } from '../system/on-path';
import { runProcess } from '../system/process';
import { findGitBash, WINDOWS } from '../system/windows';
import type { HookPlace, InstalledHooks } from './install';
import { HOOKS_FILE } from './layout';

const USUAL_SECONDS = 600;
const MOST_OUTPUT = 100_000;
/** What a shell exits with for a program that it cannot find. */
const NOT_FOUND = 127;

/** The hooks as Claude Code finds them, in the order of `hookLines`. */
export async function installedHooks({ pluginDir }: InstalledHooks): Promise<Hook[]> {
  return readHookFile(await readFile(join(pluginDir, HOOKS_FILE))).value;
}

/** Runs a command hook as Claude Code would, with the event on stdin. Throws only CANCELLED. */
export async function fire(
  { event, handler }: Hook & { handler: CommandHandler },
  input: object,
  { installed, place }: { installed: InstalledHooks; place: HookPlace },
  signal: AbortSignal | undefined,
): Promise<HookExit> {
  const paths: Record<string, string> = {
    CLAUDE_PLUGIN_ROOT: installed.pluginDir,
    CLAUDE_PLUGIN_DATA: join(installed.pluginDir, 'data'),
    CLAUDE_PROJECT_DIR: place.work,
  };
  await mkdir(join(installed.pluginDir, 'data'), { recursive: true });
  const [command = '', ...args] = await argvOf(handler, paths, place.env);
  const exit: HookExit = { code: null, timedOut: false, stdout: '', stderr: '' };
  try {
    const { code, timedOut } = await runProcess({
      command,
      args,
      cwd: place.work,
      env: { ...place.env, ...installed.env, ...paths },
      stdin: `${JSON.stringify(input)}\n`,
      timeoutMs: Math.min(
        (handler.timeout ?? EVENTS[event].seconds ?? USUAL_SECONDS) * 1000,
        2 ** 31 - 1,
      ),
      signal,
      strict: true,
      onText: (stream, text) => (exit[stream] = (exit[stream] + text).slice(0, MOST_OUTPUT)),
    });
    Object.assign(exit, { code, timedOut });
  } catch (error) {
    Object.assign(exit, { code: NOT_FOUND, stderr: messageOf(error) });
  }
  if (signal?.aborted) throw new AssayError('CANCELLED', 'The hook was cancelled.');
  return exit;
}

async function argvOf(
  { command, args, shell }: CommandHandler,
  paths: Record<string, string>,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const filled = (text: string): string =>
    text.replace(/\$\{(CLAUDE_\w+)\}/g, (whole, name: string) => paths[name] ?? whole);
  if (args) return [command, ...args].map(filled);
  if (shell !== 'powershell') {
    if (!WINDOWS) return ['/bin/sh', '-c', command];
    const bash = await findGitBash(env);
    if (bash) return [bash, '-c', command];
  }
  const [pwsh = 'powershell'] = await onPath('pwsh', env);
  return [pwsh, '-NoProfile', '-NonInteractive', '-Command', filled(command)];
}
