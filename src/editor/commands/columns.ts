import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { AmbiguousColumnError, BASELINES } from '../../library/baselines';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import { shelve } from '../../library/shelve';
import { NO_COLUMN, type ReadOptions, type Source } from '../../library/source';
import { answered, withProgress } from './progress';

/** Where a table's input column is unclear, asks for it and reads again. */
export async function askingForColumn<T>(read: (options: ReadOptions) => Promise<T>): Promise<T> {
  try {
    return await read({});
  } catch (error) {
    if (!(error instanceof AmbiguousColumnError)) throw error;
    const question = {
      title: t`Which column holds the input?`,
      placeHolder: error.message,
      ignoreFocusOut: true,
    };
    return read({
      inputColumn: await answered(vscode.window.showQuickPick(error.columns, question)),
    });
  }
}

/** Reads a source, and asks for its input and its expected answers where their columns are unclear. */
export async function readWithColumns<Body>(
  read: (options: ReadOptions) => Promise<Source<Body>>,
): Promise<{ source: Source<Body>; wasAsked: boolean }> {
  let chosen: ReadOptions = {};
  const source = await askingForColumn((options) => read((chosen = options)));
  const { name, origin, spareColumns = [] } = source;
  const isSettled = 'expectedColumn' in origin && origin.expectedColumn !== undefined;
  if (isSettled || spareColumns.length === 0)
    return { source, wasAsked: chosen.inputColumn !== undefined };

  const choices = [
    ...spareColumns.map((column) => ({ label: oneLine(column), column })),
    { label: '', kind: vscode.QuickPickItemKind.Separator, column: NO_COLUMN },
    { label: t`None`, description: t`the cases have no expected answers`, column: NO_COLUMN },
  ];
  const { column } = await answered(
    vscode.window.showQuickPick(choices, {
      title: t`Which column holds the expected answer?`,
      placeHolder: t`In ${name}. Only the judge sees it.`,
      ignoreFocusOut: true,
    }),
  );
  return { source: await read({ ...chosen, expectedColumn: column }), wasAsked: true };
}

/** Asks about each baseline's unclear columns. The library keeps the answers with its link to the file. */
export async function settleColumns(
  library: Library,
  references: readonly string[],
): Promise<void> {
  for (const reference of references) {
    let place = reference;
    const { source, wasAsked } = await readWithColumns((options) =>
      withProgress(t`Reading the cases…`, async () => {
        const read = await resolveSource(library, BASELINES, place, options);
        // A name stands for the file as it was read before, so an answer is applied to its path.
        if ('file' in read.origin) place = read.origin.file;
        return read;
      }),
    );
    if (wasAsked) await shelve(library, BASELINES, source);
  }
}
