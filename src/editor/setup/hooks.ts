import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { isRecord } from '../../base/values';
import { type HookEvent, isToolEvent, parseJson, sampleEvent } from '../../formats';
import {
  eventsOf,
  findHookFiles,
  type HookSample,
  isSandboxed,
  linesFor,
  READY_HOOKS,
  resolveHooks,
  sampleFor,
  trialText,
  tryHooks,
} from '../../hooks';
import type { Library } from '../../library';
import type { HookSet } from '../../workspace';
import { answered, askForText, askToPick, heading, withProgress } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { showText } from '../show-text';

type Choice = vscode.QuickPickItem & { reference?: () => Promise<string> | string };

const TITLE = t`Try a Hook`;
const PROMPTS: Record<string, { prompt: string; placeHolder: string } | undefined> = {
  check: {
    prompt: t`The command to run after each edit. {file} stands for the edited file.`,
    placeHolder: 'node --check {file}',
  },
  gate: { prompt: t`The command that must pass before Claude may stop.`, placeHolder: 'npm test' },
};
/** A dialog with more than this would not fit on the screen. */
const LONGEST_DETAIL = 1200;

/** Asks for hooks, and gives a reference for `resolveHooks`. Backing out ends the command. */
export async function pickHooks(library: Library): Promise<string> {
  const files = await findHookFiles(library);
  const choices: Choice[] = [
    heading(t`Ready-made hooks`),
    ...Object.entries(READY_HOOKS).map(([kind, { event, summary }]) => ({
      label: kind,
      description: event,
      detail: summary,
      reference: () => withCommand(kind),
    })),
    heading(t`In this folder`),
    ...files.map((file) => ({ label: file, reference: () => file })),
    heading(''),
    { label: t`$(folder-opened) Browse...`, reference: () => browse(library) },
  ];
  const options = {
    title: t`Choose Hooks`,
    placeHolder: t`Pick a ready-made hook, or a file of your own`,
  };
  const { reference } = await askToPick(choices, options);
  return answered(Promise.resolve(reference?.()));
}

async function withCommand(kind: string): Promise<string> {
  const words = PROMPTS[kind];
  if (!words) return kind;
  const validateInput = (text: string): string => (text.trim() ? '' : t`Enter a command.`);
  const box = {
    ...words,
    title: t`The command for the "${kind}" hook`,
    ignoreFocusOut: true,
    validateInput,
  };
  return `${kind}:${await askForText(box)}`;
}

async function browse({ folder }: Library): Promise<string> {
  const options = {
    title: t`A settings file, or a plugin's hooks.json`,
    defaultUri: vscode.Uri.file(folder),
    filters: { JSON: ['json', 'jsonc'] },
  };
  return (await answered(vscode.window.showOpenDialog(options).then((uris) => uris?.[0]))).fsPath;
}

/** Feeds hooks a sample event, and shows what Claude Code would make of their replies. */
export async function tryHook(host: Host, { clicked }: CommandTarget): Promise<void> {
  const library = await host.library();
  const file = clicked instanceof vscode.Uri ? clicked : undefined;
  // What is tried is the file on disk.
  if (file) await vscode.workspace.save(file);
  const { set, warnings } = await resolveHooks(library, file?.fsPath ?? (await pickHooks(library)));
  const sample = await askForSample(set, await pickEvent(set));
  await allow(set, sample.event);
  const trial = await withProgress(t`Trying the hook`, (signal) =>
    tryHooks(set, sample, process.env, signal),
  );
  await showText(t`Hook trial.txt`, trialText(trial, warnings));
}

async function pickEvent(set: HookSet): Promise<HookEvent> {
  const items = eventsOf(set).map((label) => ({ label, detail: linesFor(set, label).join('; ') }));
  if (items[0] && items.length === 1) return items[0].label;
  const options = { title: TITLE, placeHolder: t`The event to send` };
  return (await askToPick(items, options)).label;
}

/** A tool's hook is only as well tried as its input, so the user may change that. */
async function askForSample(set: HookSet, event: HookEvent): Promise<HookSample> {
  const sample = sampleFor(set, { event });
  if (!isToolEvent(event)) return sample;
  const { tool_name, tool_input } = sampleEvent(event, { work: '', transcript: '' }, sample.tool);
  const text = await askForText({
    title: TITLE,
    prompt: t`The tool call that the hook is told about. The tool itself is not run.`,
    value: JSON.stringify({ tool_name, tool_input }),
    ignoreFocusOut: true,
    validateInput: (typed) => (isRecord(parseJson(typed).value) ? '' : t`Enter a JSON object.`),
  });
  const { value } = parseJson(text);
  return sampleFor(set, { event, given: isRecord(value) ? value : {} });
}

async function allow(set: HookSet, event: HookEvent): Promise<void> {
  const question = t`Run these hooks?`;
  const where = isSandboxed(set)
    ? t`They run in a temporary folder. No model is called.`
    : t`They start in a temporary folder, with no sandbox: as in Claude Code, they can reach your files and the network. No model is called.`;
  const lines = linesFor(set, event).map((line) => `• ${line}`);
  const detail = `${lines.join('\n')}\n\n${where}`;
  const isLong = detail.length > LONGEST_DETAIL;
  if (isLong) await showText(t`Hooks to allow.txt`, detail);
  await answered(vscode.window.showWarningMessage(question, { modal: !isLong, detail }, t`Run`));
}
