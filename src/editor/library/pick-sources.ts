import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { catalogue, type KindName, type Library } from '../../library';
import { isInside } from '../../system';
import { answered, dismissed, heading } from '../dialogs';
import { entrySummary } from '../trees/library-rows';

interface Choice extends vscode.QuickPickItem {
  /** A library id or a path. Separators and "Browse" have none. */
  reference?: string;
  file?: string | undefined;
}

/** Each has a limit of its own, so that a folder full of tables hides no suite. */
const PATTERNS = {
  skill: ['**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]'],
  baseline: [
    '**/{*evals,*cases,*tests,promptfooconfig,eval,*.eval,*eval[_-]set,*trigger*,*queries}.{json,jsonl,yaml,yml}',
    '**/{criteria.json,task.toml}',
    '**/*.{csv,tsv,xlsx,CSV,TSV,XLSX}',
  ],
};
/** A task of Tessl's or Harbor's is the folder around this file. */
const TASK_FILE = /^(criteria\.json|task\.toml)$/;
/** Excel keeps such a file beside a workbook that is open. */
const LOCK_PREFIX = '~$';
const MOST_FOUND = 500;
const BROWSE_FILES: Choice = { label: t`$(file) Browse for files...`, alwaysShow: true };
const BROWSE_FOLDERS: Choice = {
  label: t`$(folder-opened) Browse for a folder...`,
  alwaysShow: true,
};

export const GENERATE = 'generate';

export interface PickOptions {
  title: string;
  placeholder: string;
  /** References or paths to start ticked. */
  ticked?: readonly string[];
  /** Leaves out what the trees already show. */
  filesOnly?: boolean;
  /** The label of one more row, whose reference is `GENERATE`. */
  generate?: string;
}

/** Lets the user tick skills or baselines from the library, from the opened folder or from disk. */
export async function pickSources(
  library: Library,
  kind: KindName,
  options: PickOptions,
): Promise<string[]> {
  const { ticked = [], filesOnly, generate } = options;
  const { entries } = await catalogue(library, kind);
  const known = entries
    .filter(({ archived, id }) => !archived || ticked.includes(id))
    .map((entry): Choice => {
      const description = entry.file
        ? vscode.workspace.asRelativePath(entry.file)
        : entrySummary(entry);
      return { label: oneLine(entry.name), description, reference: entry.id, file: entry.file };
    });
  const versions = entries.flatMap(({ id, name }) =>
    ticked
      .filter((one) => one.startsWith(`${id}@`))
      .map((reference): Choice => ({
        label: oneLine(name),
        description: reference.slice(id.length + 1),
        reference,
      })),
  );
  const paths = new Set([
    ...ticked.filter((one) => basename(one) !== one),
    ...(await Promise.all(PATTERNS[kind].map(findFiles))).flat(),
  ]);
  const files = [...paths]
    .filter(
      (path) =>
        !isInside(library.workspace.root, path) && !entries.some(({ file }) => file === path),
    )
    .map(fileChoice);

  const section = (label: string, choices: Choice[]): Choice[] =>
    choices.length > 0 ? [heading(label), ...choices] : [];
  const extra = generate ? [{ label: generate, alwaysShow: true, reference: GENERATE }] : [];
  const choices = [
    ...section(t`Library`, filesOnly ? [] : [...versions, ...known]),
    ...section(t`Other files`, files),
    ...section('', [...extra, BROWSE_FILES, BROWSE_FOLDERS]),
  ];
  const picked = await tick(
    choices,
    ({ reference, file }) => ticked.some((one) => one === reference || one === file),
    options,
  );
  const references = picked.flatMap(({ reference }) => reference ?? []);
  for (const choice of picked.filter((one) => one === BROWSE_FILES || one === BROWSE_FOLDERS)) {
    references.push(...(await browse(options.title, choice === BROWSE_FOLDERS)));
  }
  return references;
}

async function findFiles(pattern: string): Promise<string[]> {
  const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**', MOST_FOUND);
  return found
    .map(({ fsPath }) => (TASK_FILE.test(basename(fsPath)) ? dirname(fsPath) : fsPath))
    .filter((path) => !basename(path).startsWith(LOCK_PREFIX))
    .sort();
}

function fileChoice(path: string): Choice {
  const label = /^skill\.md$/i.test(basename(path)) ? basename(dirname(path)) : basename(path);
  return { label, description: vscode.workspace.asRelativePath(path), reference: path, file: path };
}

/** Enter with nothing ticked takes the highlighted row, so that choosing one thing takes one key. */
function tick(
  choices: Choice[],
  isTicked: (choice: Choice) => boolean,
  { title, placeholder }: PickOptions,
): Promise<readonly Choice[]> {
  const picker = vscode.window.createQuickPick<Choice>();
  Object.assign(picker, {
    title,
    placeholder,
    items: choices,
    canSelectMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  picker.selectedItems = choices.filter(isTicked);
  return new Promise<readonly Choice[]>((resolve, reject) => {
    picker.onDidAccept(() => {
      const picked = picker.selectedItems.length > 0 ? picker.selectedItems : picker.activeItems;
      if (picked.length > 0) resolve(picked);
    });
    picker.onDidHide(() => reject(dismissed()));
    picker.show();
  }).finally(() => picker.dispose());
}

/** On Windows and Linux, one dialog cannot offer both files and folders. */
export async function browse(title: string, folders = false): Promise<string[]> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const options = {
    title,
    defaultUri,
    canSelectMany: true,
    canSelectFiles: !folders,
    canSelectFolders: folders,
  };
  return (await answered(vscode.window.showOpenDialog(options))).map(({ fsPath }) => fsPath);
}
