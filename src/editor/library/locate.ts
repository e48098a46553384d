import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { linkFile, unlinkFile } from '../../library';
import { askToPick } from '../dialogs';
import type { Host } from '../host';
import { notify } from '../messages';
import { type CommandTarget, entriesFor } from './pick-entries';
import { browse } from './pick-sources';

/** Asks what became of an item's file. */
export async function locateFile(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const [entry] = await entriesFor(host, target, {
    title: t`Locate the file of`,
    fits: ({ file }) => !file,
    none: t`Everything in the library has its file.`,
  });
  const title = t`Which file is ${oneLine(entry.name)} now?`;
  const choices: (vscode.QuickPickItem & { file?: () => Promise<string | undefined> })[] = [
    ...(entry.candidates ?? []).map((file) => ({
      label: oneLine(vscode.workspace.asRelativePath(file), 300),
      description: t`its versions will continue from that file`,
      file: () => Promise.resolve(file),
    })),
    { label: t`Another file...`, file: async () => (await browse(title))[0] },
    { label: t`None`, description: t`keep it in the library, where it can be edited` },
  ];
  const file = await (await askToPick(choices, { title })).file?.();
  if (file === undefined) await unlinkFile(library, entry);
  else
    notify(
      'info',
      t`${(await linkFile(library, entry, file)).meta.name} is now linked to ${vscode.workspace.asRelativePath(file)}.`,
    );
}
