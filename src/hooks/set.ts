import { isAbsolute, join } from 'node:path';
import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import type { CommandHandler } from '../formats/hooks/handler';
import { type Hook, readHookFile } from '../formats/hooks/read';
import type { Parsed } from '../formats/parsed';
import { commandsIn } from '../formats/shell';
import { statOf } from '../system/files';
import { onPath } from '../system/on-path';
import { homeOf } from '../system/sandbox/programs';
import type { HookSet } from '../workspace/hook-set';
import { HOOKS_FILE, ORIGINS, ROOT } from './layout';
import { readyHook, readyIn } from './ready';
import { isRun, wordsOf } from './rewrite';

const MOST_PROBLEMS = 3;

export function hooksOrThrow(where: string, { value, problems }: Parsed<Hook[]>): Hook[] {
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return value;
  const why = errors.slice(0, MOST_PROBLEMS).map(({ message }) => message);
  throw new AssayError(
    'INVALID_FILE',
    `${where} cannot be used: ${why.join('; ')}.`,
    'See docs/reference/agents.md.',
  );
}

/** Read anew each time, since a frozen set is files that anyone may have edited. */
export function hooksIn(set: HookSet): Hook[] {
  const ready = readyIn(set);
  if (ready) return [readyHook(ready)];
  return hooksOrThrow(`"${set.name}"`, readHookFile(set.files[HOOKS_FILE] ?? Buffer.alloc(0)));
}

/** The set's copies of scripts. Whatever else it holds is never written out. */
export function scriptsIn({ name, files }: HookSet): HookSet['files'] {
  const scripts = Object.entries(files).filter(([path]) => path !== HOOKS_FILE);
  for (const [path] of scripts) {
    if (isAbsolute(path) || path.split(/[/\\]/).includes('..'))
      throw new AssayError('INVALID_FILE', `"${name}" has a path that leaves its folder: ${path}.`);
  }
  return Object.fromEntries(
    scripts.filter(([path]) => ORIGINS.some((origin) => path.startsWith(`${origin}/`))),
  );
}

/** Whether its code is ours, and runs the user's command only in the sandbox. */
export const isSandboxed = (set: HookSet): boolean => readyIn(set) !== undefined;

/** One line for each hook, for the consent dialog. A command is never shortened. */
export function hookLines(set: HookSet): string[] {
  const ready = readyIn(set);
  return hooksIn(set).map(({ event, matcher, handler }) => {
    const own = handler.type === 'command' ? textOf(handler) : `${handler.type}: ${handler.prompt}`;
    const what = ready ? ready.command || 'the built-in command guard' : own;
    const where = [matcher, handler.if && `if ${handler.if}`].filter(Boolean).join(', ');
    const line = `${event}${where && ` (${where})`}: ${what.trim()}`;
    return oneLine(line.replace(/\r\n?|\n/g, ' ⏎ '), Infinity);
  });
}

function textOf({ command, args = [] }: CommandHandler): string {
  return [command, ...args.map((arg) => (/^\S+$/.test(arg) ? arg : JSON.stringify(arg)))].join(' ');
}

/** Throws for a hook that could not start, since Claude Code would go on without it. Runs nothing. */
export async function assertHooksRunnable(set: HookSet, env: NodeJS.ProcessEnv): Promise<void> {
  const ready = readyIn(set);
  if (ready) {
    // The sandbox always has a Node, and takes python3 for python.
    for (const [name = ''] of commandsIn(ready.command)) {
      const others = /^python3?$/.test(name) ? ['python3', 'python'] : [];
      if (name !== 'node') await assertInstalled([name, ...others], env);
    }
    return;
  }
  const hooks = hooksIn(set);
  if (hooks.length === 0) throw new AssayError('INVALID_FILE', `"${set.name}" holds no hooks.`);
  const stored = Object.keys(scriptsIn(set));
  const home = await homeOf(env);
  for (const { handler } of hooks) {
    if (handler.type !== 'command') continue;
    for (const name of programsOf(handler)) await assertInstalled([name], env);
    for (const { value } of wordsOf(handler).filter(isRun)) {
      const path = value.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home).replaceAll('\\', '/');
      const own = path.startsWith(`${ROOT}/`) ? join(path.slice(ROOT.length + 1)) : undefined;
      if (/[$*?`]/.test(own ?? path)) continue;
      const found = own
        ? stored.some((one) => join(one) === own)
        : !isAbsolute(path) || (await statOf(path));
      if (!found)
        throw new AssayError(
          'NOT_FOUND',
          `A hook of "${set.name}" runs ${value}, which is missing.`,
        );
    }
    for (const { value } of wordsOf(handler).filter(({ role }) => role === 'program')) {
      const head = set.files[value.replace(`${ROOT}/`, '')]?.toString('utf8', 0, 200);
      const interpreter = /^#!\s*\S*\/env\s+(?:-S\s+)?([\w.-]+)/.exec(head ?? '')?.[1];
      if (interpreter) await assertInstalled([interpreter], env);
    }
  }
}

function programsOf({ command, args, shell }: CommandHandler): string[] {
  if (args) return /[/\\]/.test(command) ? [] : [command];
  // Git Bash and PowerShell bring commands that are on no PATH of ours.
  if (shell === 'powershell' || process.platform === 'win32') return [];
  // A command that asks whether a program is there can do without it.
  const isOptional = (name: string): boolean =>
    ['command -v', 'which', 'type'].some((ask) => command.includes(`${ask} ${name}`));
  return commandsIn(command)
    .map(([name = '']) => name)
    .filter((name) => !isOptional(name));
}

/** Any one of the names will do. */
async function assertInstalled(names: string[], env: NodeJS.ProcessEnv): Promise<void> {
  for (const name of names)
    if (isAbsolute(name) ? await statOf(name) : (await onPath(name, env)).length > 0) return;
  throw new AssayError(
    'INTERPRETER_MISSING',
    `A hook runs ${names[0] ?? ''}, which was not found.`,
    'Install it, or start Skill Assay with a PATH that has it.',
  );
}
