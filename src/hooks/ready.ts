import { AssayError } from '../base/errors';
import { tryJson } from '../base/values';
import { z } from '../base/zod';
import { type Hook, writeHookFile } from '../formats/hooks/read';
import type { HookSet } from '../workspace/hook-set';
import type { Confined } from './confined';
import { HOOKS_FILE, jsonFile, ROOT } from './layout';
import { GUARD_SCRIPT, RUN_SCRIPT } from './ready-scripts';

export const READY_HOOKS = {
  guard: {
    usage: 'guard',
    event: 'PreToolUse',
    matcher: 'Bash|PowerShell',
    summary: 'Blocks destructive commands, and says why',
    seconds: 10,
  },
  check: {
    usage: 'check:<command>',
    event: 'PostToolUse',
    matcher: 'Write|Edit',
    summary: 'Runs a command after each edit, and feeds its errors back',
    seconds: 60,
  },
  gate: {
    usage: 'gate:<command>',
    event: 'Stop',
    matcher: '',
    summary: 'Keeps Claude working until a command passes',
    seconds: 120,
  },
} as const;

const ready = z.object({ kind: z.enum(['guard', 'check', 'gate']), command: z.string() });
export type ReadyHook = z.infer<typeof ready>;

const READY_FILE = 'ready.json';
/** Claude Code lets a hook that it had to stop pass, so our own limit must come first. */
const SPARE_SECONDS = 60;

/** The ready hook that a reference such as `gate:npm test` names, if it names one. */
export function parseReady(reference: string): ReadyHook | undefined {
  const [, kind, rest = ''] = /^(guard|check|gate)(?::(.*))?$/s.exec(reference) ?? [];
  const { data } = ready.safeParse({ kind, command: rest.trim() });
  if (!data) return undefined;
  const misuse = (what: string): AssayError =>
    new AssayError('BAD_USAGE', `The ${data.kind} hook ${what}.`, 'See "assay hook list".');
  if (data.kind === 'guard' && data.command) throw misuse('takes no command');
  if (data.kind !== 'guard' && !data.command)
    throw misuse(`needs a command, as in "${data.kind}:npm test"`);
  if (data.kind === 'gate' && data.command.includes('{file}')) throw misuse('has no {file}');
  return data;
}

export function readySet(hook: ReadyHook): HookSet {
  return { name: hook.kind, files: { ...readyFiles(hook), [READY_FILE]: jsonFile(hook) } };
}

/** Such a set is always built anew from this, so no other file in it can pass for ours. */
export function readyIn({ files }: HookSet): ReadyHook | undefined {
  return ready.safeParse(tryJson(String(files[READY_FILE]))).data;
}

export function readyHook({ kind }: ReadyHook, node = 'node'): Hook {
  const { event, matcher, seconds } = READY_HOOKS[kind];
  return {
    event,
    matcher,
    handler: {
      type: 'command',
      // With `args` no shell is involved, so it is the same on every system.
      command: node,
      args: [`${ROOT}/scripts/${kind}.cjs`],
      timeout: seconds + SPARE_SECONDS,
      ...(kind === 'guard' && { onFailure: 'block' }),
    },
  };
}

/** Without `run`, the plugin as users ship it: on their own Node, with the command run plainly. */
export function readyFiles(
  hook: ReadyHook,
  run?: { node: string; confined: Confined & { module: string } },
): HookSet['files'] {
  const { kind, command } = hook;
  const settings = { command, seconds: READY_HOOKS[kind].seconds, confined: run?.confined };
  return {
    [HOOKS_FILE]: writeHookFile([readyHook(hook, run?.node)]),
    [`scripts/${kind}.cjs`]: Buffer.from(kind === 'guard' ? GUARD_SCRIPT : RUN_SCRIPT),
    ...(kind !== 'guard' && { 'scripts/command.json': jsonFile(settings) }),
  };
}
