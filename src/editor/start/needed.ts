import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { isSkillFile, workspaceRoot } from './places';

/** VS Code puts a prefix of its own before the type of a webview. */
const OUR_PAGES = /(^|-)assay\.\w+$/;

/** A skill's other files, whose states are kept with it, and drafts. */
const OTHER_DOCUMENTS = [{ pattern: '**/{skills,.claude/commands}/**/*.md' }, 'assay-draft'];

/** A skill can lie anywhere in an opened folder, and is often the whole of it. */
function isInSkill({ uri, languageId }: vscode.TextDocument): boolean {
  const root = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  if (!root || languageId !== 'markdown') return false;
  const holdsSkill = (dir: string): boolean =>
    existsSync(join(dir, 'SKILL.md')) || (dir.length > root.length && holdsSkill(dirname(dir)));
  return holdsSkill(dirname(uri.fsPath));
}

const isOurDocument = (document: vscode.TextDocument): boolean =>
  isSkillFile(document) ||
  vscode.languages.match(OTHER_DOCUMENTS, document) > 0 ||
  isInSkill(document);

const isOurTab = ({ input }: vscode.Tab): boolean =>
  (input instanceof vscode.TabInputWebview || input instanceof vscode.TabInputCustom) &&
  OUR_PAGES.test(input.viewType);

/** Whether the window has anything of ours to show, or skills whose edits must be kept. */
export function isNeeded(context: vscode.ExtensionContext): boolean {
  const { textDocuments, workspaceFolders = [] } = vscode.workspace;
  return (
    textDocuments.some(isOurDocument) ||
    vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(isOurTab)) ||
    workspaceFolders.some(({ uri }) => existsSync(join(uri.fsPath, '.claude', 'skills'))) ||
    existsSync(join(workspaceRoot(context), 'workspace.json'))
  );
}

/** Calls `load` when something of ours is opened. */
export function onNeeded(
  context: vscode.ExtensionContext,
  load: () => Promise<void>,
): vscode.Disposable {
  const loadIf = (needed: boolean): void => {
    if (needed) void load();
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => loadIf(isOurDocument(document))),
    vscode.workspace.onDidChangeWorkspaceFolders(() => loadIf(isNeeded(context))),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => loadIf(opened.some(isOurTab))),
  );
}
