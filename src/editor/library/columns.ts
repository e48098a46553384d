import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import {
  AmbiguousColumnError,
  BASELINES,
  catalogue,
  type Library,
  NO_COLUMN,
  readKnownPath,
  type ReadOptions,
  type Source,
  storeSource,
} from '../../library';
import { answered, askToPick } from '../dialogs';

/** Where a table's input column is unclear, asks for it and reads again. */
async function askingForColumn<T>(read: (options: ReadOptions) => Promise<T>): Promise<T> {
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

/** For the making of a quote, which reads the baselines of this request. */
export const askingForColumnOf =
  (request: ReadOptions) =>
  <T>(prepare: () => Promise<T>): Promise<T> =>
    askingForColumn((options) => (Object.assign(request, options), prepare()));

/** Reads a source, and asks for its input and its expected answers where their columns are unclear. */
export async function readWithColumns<Body>(
  read: (options: ReadOptions) => Promise<Source<Body>>,
): Promise<{ source: Source<Body>; wasAsked: boolean }> {
  let chosen: ReadOptions = {};
  const source = await askingForColumn((options) =>
    read((chosen = options)).catch((error: unknown) => {
      // The column that was chosen before has been renamed or removed.
      const isGone =
        toAssayError(error).code === 'AMBIGUOUS_COLUMN' && !(error instanceof AmbiguousColumnError);
      if (!isGone) throw error;
      return read((chosen = { ...options, expectedColumn: NO_COLUMN }));
    }),
  );
  const { name, origin, spareColumns = [] } = source;
  const isSettled =
    'expectedColumn' in origin &&
    origin.expectedColumn !== undefined &&
    chosen.expectedColumn === undefined;
  if (isSettled || spareColumns.length === 0)
    return { source, wasAsked: Object.keys(chosen).length > 0 };

  const choices = [
    ...spareColumns.map((column) => ({ label: oneLine(column), column })),
    { label: '', kind: vscode.QuickPickItemKind.Separator, column: NO_COLUMN },
    { label: t`None`, description: t`the cases have no expected answers`, column: NO_COLUMN },
  ];
  const { column } = await askToPick(choices, {
    title: t`Which column holds the expected answer?`,
    placeHolder: t`Choose a column of "${name}". Only the judge, the model that grades the answers, will see it.`,
    ignoreFocusOut: true,
  });
  return { source: await read({ ...chosen, expectedColumn: column }), wasAsked: true };
}

/** Asks about each baseline's unclear columns. The library keeps the answers with its link to the file. */
export async function settleColumns(
  library: Library,
  references: readonly string[],
): Promise<void> {
  const { entries } = await catalogue(library, 'baseline');
  const progress = { location: vscode.ProgressLocation.Window, title: t`Reading the cases…` };
  for (const reference of references) {
    const file = isAbsolute(reference)
      ? reference
      : entries.find(({ id }) => id === reference)?.file;
    if (!file) continue;
    const { source, wasAsked } = await readWithColumns(async (options) =>
      vscode.window.withProgress(progress, () => readKnownPath(library, BASELINES, file, options)),
    );
    if (wasAsked) await storeSource(library, BASELINES, source);
  }
}
