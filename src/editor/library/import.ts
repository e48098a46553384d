import * as vscode from 'vscode';
import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { isBlank, listOf, oneLine } from '../../base/text';
import {
  appliedToStored,
  BASELINES,
  type ImportedItems,
  importPaths,
  importSources,
  type KindName,
  type Library,
  libraryKindOf,
  readKnownPath,
} from '../../library';
import { askForText, askToPick, withProgress } from '../dialogs';
import type { Host } from '../host';
import { notify, showFailure } from '../messages';
import { showText } from '../show-text';
import { readWithColumns } from './columns';
import type { CommandTarget } from './pick-entries';
import { pickSources } from './pick-sources';

/** Notes that would make a notification longer are opened as a document. */
const NOTIFICATION_LENGTH = 500;

/** From the Explorer or a drop, or else from a picker. */
export async function importFiles(
  host: Host,
  kind: KindName,
  { selected }: CommandTarget,
): Promise<void> {
  const library = await host.library();
  const given = selected.filter((item) => item instanceof vscode.Uri).map(({ fsPath }) => fsPath);
  const question = {
    title: t`Import ${term(kind)}s`,
    placeholder: t`Tick the ${term(kind)}s to import`,
    filesOnly: true,
  };
  const paths = given.length > 0 ? given : await pickSources(library, kind, question);
  const outcomes: ImportedItems[] = [];
  for (const path of paths) {
    outcomes.push(
      kind === 'baseline'
        ? await importBaseline(library, path)
        : await withProgress(t`Importing…`, (signal) =>
            importPaths(library, libraryKindOf(kind), [path], { signal }),
          ),
    );
  }
  await report(host, kind, outcomes);
}

/** One bad file does not keep the others out. */
async function importBaseline(library: Library, path: string): Promise<ImportedItems> {
  try {
    const { source } = await readWithColumns((options) =>
      withProgress(t`Importing…`, async (signal) => {
        const read = await readKnownPath(library, BASELINES, path, options);
        signal.throwIfAborted();
        return read;
      }),
    );
    return await importSources(library, BASELINES, [source]);
  } catch (error) {
    const failure = toAssayError(error);
    if (failure.code === 'CANCELLED') throw failure;
    return { items: [], warnings: [], failures: [failure] };
  }
}

export async function importClipboard(host: Host): Promise<void> {
  await importText(host, await vscode.env.clipboard.readText(), t`The clipboard holds no text.`);
}

export async function importSelection(host: Host): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  await importText(
    host,
    editor?.document.getText(editor.selection) ?? '',
    t`Select some text first.`,
  );
}

async function importText(host: Host, text: string, whenBlank: string): Promise<void> {
  if (isBlank(text)) throw new AssayError('BAD_USAGE', whenBlank);
  const library = await host.library();
  const kinds = [
    { label: t`A skill`, libraryKind: libraryKindOf('skill') },
    {
      label: t`A baseline`,
      description: t`JSON, YAML, or rows from a spreadsheet`,
      libraryKind: libraryKindOf('baseline'),
    },
  ];
  const { libraryKind } = await askToPick(kinds, { title: t`Import the text as` });
  const { source } = await readWithColumns((options) =>
    Promise.resolve().then(() => libraryKind.readText(text, undefined, options)),
  );
  const prompt = t`To make it the next version of something in the library, give it that name.`;
  const name = await askForText({ title: t`Name`, prompt, value: source.name });
  await report(host, libraryKind.kind.name, [
    await importSources(library, libraryKind, [{ ...source, name: name.trim() || source.name }]),
  ]);
}

async function rubricSentences(items: ImportedItems['items']): Promise<string[]> {
  const applied = await Promise.all(items.map(appliedToStored));
  return items.map(({ asset }, index) => {
    const whose = items.length > 1 ? t` of ${asset.meta.name}` : '';
    return t`Rubric${whose}: ${applied[index]?.summary ?? ''}.`;
  });
}

async function report(
  host: Host,
  kind: KindName,
  outcomes: readonly ImportedItems[],
): Promise<void> {
  host.refresh();
  const [failure, ...otherFailures] = outcomes.flatMap(({ failures }) => failures);
  if (failure) showFailure(host.log, failure);
  const notes = [
    ...otherFailures.map(({ advice }) => advice),
    ...outcomes.flatMap(({ warnings }) => warnings),
  ];
  for (const note of notes) host.log.warn(note);

  const items = outcomes.flatMap((outcome) => outcome.items);
  const sentence = (words: string, known: boolean): string[] => {
    const names = items
      .filter(({ change }) => (change === 'unchanged') === known)
      .map(({ asset, version }) => `${asset.meta.name} ${version}`);
    return names.length > 0 ? [`${words} ${listOf(names)}.`] : [];
  };
  const rubrics = kind === 'baseline' ? await rubricSentences(items) : [];
  for (const line of rubrics) host.log.info(line);
  const summary = [
    ...sentence(t`Imported`, false),
    ...sentence(t`The library already has`, true),
    ...rubrics.slice(0, 3),
  ];
  // With one item, its name need not start each note.
  const prefix = items.length === 1 ? `${items[0]?.asset.meta.name ?? ''}: ` : '';
  const own = notes.map((note) => (note.startsWith(prefix) ? note.slice(prefix.length) : note));
  const numbered = own.map((note, index) => (own.length > 1 ? `(${index + 1}) ${note}` : note));
  const text = [...summary, ...(own.length > 0 ? [t`Notes: ${numbered.join(' ')}`] : [])].join(' ');
  if (notes.length === 0) {
    if (text) notify('info', text);
    return;
  }
  const fits = text.length <= NOTIFICATION_LENGTH;
  const list = own.map((note) => `- ${oneLine(note, 2000)}\n`).join('');
  if (!fits) await showText(`${t`Import notes`}.md`, list);
  const short = [...summary, t`The notes are open in the editor.`].join(' ');
  // A notification with no button shows only its first line.
  notify('warning', fits ? text : short, [t`Show Log`, 'assay.showLog']);
}
