import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { discardDraft } from '../../workspace';
import { askToConfirm } from '../dialogs';

/** Asks, and then closes and deletes these drafts of generated cases. */
export async function discardDrafts(drafts: readonly vscode.Uri[]): Promise<void> {
  await askToConfirm(
    drafts.length === 1 ? t`Discard this draft?` : t`Discard these ${drafts.length} drafts?`,
    t`The generated cases and your edits to them are deleted for good.`,
    t`Discard`,
  );
  const isOne = (uri: vscode.Uri): boolean =>
    drafts.some((one) => one.toString() === uri.toString());
  // Or else closing would ask whether to save what is being thrown away.
  for (const document of vscode.workspace.textDocuments)
    if (document.isDirty && isOne(document.uri)) await document.save();
  const { tabGroups } = vscode.window;
  await tabGroups.close(
    tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) =>
          (input instanceof vscode.TabInputCustom || input instanceof vscode.TabInputText) &&
          isOne(input.uri),
      ),
  );
  for (const { fsPath } of drafts) await discardDraft(fsPath);
}
