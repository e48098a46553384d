import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { NO_SUBJECT } from './active-subject';
import { askToPick, heading } from '../dialogs';
import type { Host } from '../host';
import { COMMAND_GROUPS } from './command-groups';

/** A translated title comes with its original. */
type Title = string | { value: string; original: string };

export async function showAllCommands({ context }: Host): Promise<void> {
  const { contributes } = context.extension.packageJSON as {
    contributes: { commands: { command: string; title: Title }[] };
  };
  const choiceOf = (id: string): vscode.QuickPickItem & { id?: string } => {
    const title = contributes.commands.find(({ command }) => command === id)?.title ?? id;
    if (typeof title === 'string') return { id, label: title };
    const { value, original } = title;
    return { id, label: value, description: value === original ? '' : original };
  };
  const choices = COMMAND_GROUPS.flatMap(([title, ids]): ReturnType<typeof choiceOf>[] => [
    heading(title),
    ...ids.map(choiceOf),
  ]);
  const { id } = await askToPick(choices, {
    title: t`All Skill Assay commands`,
    matchOnDescription: true,
  });
  // The empty subject has it ask for one, and not take the open tab's.
  if (id) void vscode.commands.executeCommand(id, NO_SUBJECT);
}
