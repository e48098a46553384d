import * as vscode from 'vscode';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { pinned, splitModel } from '../claude';
import { modeOf } from '../compare';
import { resolveSource, SKILLS } from '../library';
import { policyFor } from '../runner';
import { builtFile, onPath, WINDOWS } from '../system';
import { listChats } from '../workspace';
import { askToPick, nothingToDo } from './dialogs';
import type { Host } from './host';
import { type CommandTarget, skillFor } from './library/pick-entries';
import { contextFromSettings, modeFromSettings } from './settings';
import { vault } from './vault';

export async function chatWithSkill(host: Host, target: CommandTarget): Promise<void> {
  const skill = await skillFor(host, target, t`Chat with Skill`);
  const [context, library] = [contextFromSettings(), await host.library()];
  const source = await resolveSource(library, SKILLS, skill);
  const { model } = (await policyFor(context, library.workspace)).scenarios.test_exec;
  const mode = modeOf(modeFromSettings(), [source], []);
  await open(host, source.name, model, [`--model=${pinned(model)}`, `--mode=${mode}`, '--', skill]);
}

export async function resumeChat(host: Host): Promise<void> {
  const { chats } = await listChats((await host.library()).workspace);
  const rows = chats.map((chat) => ({
    chat,
    label: oneLine(chat.name),
    description: oneLine(chat.skill?.name ?? ''),
  }));
  if (rows.length === 0) throw nothingToDo(t`There is no conversation to resume.`);
  const { chat } = await askToPick(rows, { title: t`Resume a chat` });
  await open(host, chat.skill?.name ?? chat.name, chat.model, [`--resume=${chat.id}`]);
}

/** The editor's own, except on the desktop of Windows, where that is a program that cannot read a console. */
async function nodeForTerminal(env: NodeJS.ProcessEnv): Promise<string> {
  if (!WINDOWS || !process.versions.electron) return process.execPath;
  const [node] = await onPath('node.exe', env);
  if (node) return node;
  throw new AssayError('NOT_FOUND', t`On Windows, a chat needs Node.js 20 or later on the PATH.`);
}

/** Runs the bundled `assay chat` in a terminal, with no shell. */
async function open(host: Host, name: string, model: string, args: string[]): Promise<void> {
  const [{ cli, budgetUsd, bareBash }, { workspace, folder }] = [
    contextFromSettings(),
    await host.library(),
  ];
  const { profile = '' } = splitModel(model);
  await workspace.prepare();
  vscode.window
    .createTerminal({
      name: t`Chat: ${oneLine(name, 30)}`,
      iconPath: new vscode.ThemeIcon('comment-discussion'),
      location: vscode.TerminalLocation.Editor,
      cwd: folder,
      shellPath: await nodeForTerminal(cli.env),
      shellArgs: [
        builtFile('assay.js'),
        'chat',
        `--workspace=${workspace.root}`,
        `--claude=${cli.command}`,
        `--budget=${budgetUsd}`,
        ...cli.extraArgs.map((arg) => `--claude-arg=${arg}`),
        ...(bareBash ? ['--allow-unsandboxed'] : []),
        ...args,
      ],
      // A folder's settings can add to a terminal's environment, and must not choose the endpoint.
      strictEnv: true,
      env: {
        ...cli.env,
        ELECTRON_RUN_AS_NODE: '1',
        ASSAY_HOLD_ON_ERROR: '1',
        ASSAY_PROFILE_SECRET: await vault.get(profile),
      },
      // Or VS Code would store that environment, to restore the terminal.
      isTransient: true,
    })
    .show();
}
