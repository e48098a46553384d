import { AssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import { decodeText, parseJson } from '../../formats';
import {
  eventNamed,
  exportHooks,
  findHookFiles,
  type HookTrial,
  isSandboxed,
  linesFor,
  pack,
  READY_HOOKS,
  type ResolvedHooks,
  resolveHooks,
  sampleFor,
  trialText,
  tryHooks,
} from '../../hooks';
import { MB } from '../../library';
import { readUserFile } from '../../system';
import type { AssayCommand } from '../assay-command';
import { confirm } from '../consent';
import { table } from '../layout';
import { type CommonOptions, openLibrary } from '../options';
import { type CommandReply, say } from '../output';

interface TryOptions extends CommonOptions {
  command?: string;
  event?: string;
  tool?: string;
  input?: string;
  allowExec?: boolean;
}

const HOOKS = 'a settings file, a hooks.json, a folder, guard, check:<command> or gate:<command>';

/** Adds the commands that work on hooks, with no model. */
export function addHookCommands(assay: AssayCommand): void {
  const hook = assay.subcommand('hook', 'list, try and export hooks');
  hook.subcommand('list', "list the ready hooks, and this folder's files of hooks").handle(list);

  hook
    .subcommand('try', 'feed hooks a sample event, and explain what Claude Code would do')
    .argument('[hooks]', HOOKS)
    .option('--command <command>', 'a command or a script to try in their place')
    .option('--event <event>', "such as PreToolUse or Stop (default: the first hook's)")
    .option('--tool <tool>', 'such as Bash or Write (default: one that matches)')
    .option('--input <json>', "fields of the event or of the tool's input: JSON, or a file")
    .option('--allow-exec', 'let the hooks run')
    .option('-y, --yes', 'does not let the hooks run; only --allow-exec does')
    .handle(attempt);

  hook
    .subcommand('export', 'write hooks as a Claude Code plugin')
    .argument('<hooks>', HOOKS)
    .argument('<dir>', 'a new or empty folder')
    .handle(exportTo);
}

async function list(options: CommonOptions): Promise<CommandReply> {
  const ready = Object.values(READY_HOOKS);
  const files = await findHookFiles(await openLibrary(options));
  const rows = table<(typeof ready)[number]>(
    [
      { title: 'Hook', cell: ({ usage }) => usage },
      { title: 'Event', cell: ({ event }) => event },
      { title: 'What it does', cell: ({ summary }) => summary },
    ],
    ready,
  );
  const found = files.map((file) => `\n  ${oneLine(file)}`).join('');
  return { json: { ready, files }, text: rows + (found && `\n\nIn this folder:${found}`) };
}

async function exportTo(
  reference: string,
  dir: string,
  options: CommonOptions,
): Promise<CommandReply> {
  const { set, warnings } = await resolveHooks(await openLibrary(options), reference);
  for (const warning of warnings) say(`Warning: ${oneLine(warning, 600)}`);
  const files = await exportHooks(set, dir);
  const text = `Wrote the plugin. To use it: claude --plugin-dir ${oneLine(JSON.stringify(dir), 600)}`;
  return { json: { folder: dir, files, warnings }, text };
}

async function attempt(reference: string | undefined, options: TryOptions): Promise<CommandReply> {
  const given = options.input === undefined ? undefined : await readInput(options.input);
  const event =
    options.event ??
    (typeof given?.hook_event_name === 'string' ? given.hook_event_name : undefined);
  const { set, warnings } = await hooksToTry(reference, { ...options, event });
  const sample = sampleFor(set, { event, tool: options.tool, given });

  say(
    `This runs in a scratch folder${isSandboxed(set) ? '' : ', with no sandbox, as in Claude Code'}:`,
  );
  for (const line of linesFor(set, sample.event)) say(`  ${line}`);
  say();
  const message = 'Trying a hook runs it, and nobody has allowed that, so nothing was done.';
  const refusal = new AssayError('CONFIRMATION_NEEDED', message, 'Add --allow-exec.');
  await confirm('Allow these commands?', options.allowExec, undefined, refusal);

  const cancel = new AbortController();
  const interrupt = (): void => cancel.abort();
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const trial = await tryHooks(set, sample, process.env, cancel.signal);
  const json = { ...trial, tool: trial.tool ?? null, hooks: trial.hooks.map(hookJson), warnings };
  return { json, text: trialText(trial, warnings) };
}

async function hooksToTry(
  reference: string | undefined,
  options: TryOptions,
): Promise<ResolvedHooks> {
  const { command, event = 'PreToolUse' } = options;
  const library = await openLibrary(options);
  if (reference !== undefined && command === undefined) return resolveHooks(library, reference);
  if (reference !== undefined || !command?.trim())
    throw new AssayError('BAD_USAGE', 'Give either hooks or --command.', 'See "assay hook list".');
  const roots = { plugin: library.folder, project: library.folder };
  return pack({ name: 'command', roots }, [
    { event: eventNamed(event), matcher: '', handler: { type: 'command', command } },
  ]);
}

async function readInput(input: string): Promise<Record<string, unknown>> {
  const text = /^\s*[{[]/.test(input) ? input : decodeText(await readUserFile(input, MB)).value;
  const { value, problems } = parseJson(text);
  if (isRecord(value)) return value;
  const why = problems[0]?.message ?? 'it is not a JSON object';
  throw new AssayError('BAD_USAGE', `--input cannot be used: ${why}.`);
}

function hookJson(hook: HookTrial['hooks'][number]): object {
  if ('skipped' in hook) return { ...hook, ran: false };
  const { exit, ...explained } = hook;
  const { code: exit_code, timedOut: timed_out, stdout, stderr } = exit;
  return { ...explained, ran: true, exit_code, timed_out, stdout, stderr };
}
