import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneOf } from '../dialogs';
import type { Host } from '../host';
import { casesFromCommits } from './from-commits';

export async function casesFromCommitsOfFolder(host: Host): Promise<void> {
  const choices = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    label: name,
    folder: uri.fsPath,
  }));
  const { folder } = await oneOf(
    choices,
    t`Which repository?`,
    t`Open the folder of a git repository first.`,
  );
  await casesFromCommits(host, folder);
}
