import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import type { LibraryEntry } from '../../library';
import { notify } from '../messages';

const shown = (path: string): string => vscode.workspace.asRelativePath(path);

/** Says that an item's file is gone, and asks about the likeliest heir. */
export function tellMissing(entry: LibraryEntry): void {
  const { name, missing = '', candidates: [candidate] = [] } = entry;
  const gone = t`The file of ${name}, ${shown(missing)}, is gone. Its versions are kept.`;
  notify('warning', candidate ? t`${gone} Is ${shown(candidate)} the same skill?` : gone, [
    t`Locate File...`,
    'assay.locateFile',
    { entry },
  ]);
}
