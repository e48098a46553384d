import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';

export const SKILL_FILES: vscode.DocumentSelector = [
  '**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]',
  '**/.claude/agents/**/*.md',
  '**/{CLAUDE,CLAUDE.local,AGENTS}.md',
  '**/.claude/rules/**/*.md',
].map((pattern) => ({ scheme: 'file', pattern }));

export const isSkillFile = (document: vscode.TextDocument): boolean =>
  vscode.languages.match(SKILL_FILES, document) > 0;

/** A path as a user types it, with `~` for the home folder. */
export function withHome(path: string): string {
  return path.trim().replace(/^~(?=[/\\])/, () => homedir());
}

/** Where the workspace is or would be. A window with no folder keeps one in the editor's own storage. */
export function workspaceRoot({ globalStorageUri }: vscode.ExtensionContext): string {
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  if (!folder) return vscode.Uri.joinPath(globalStorageUri, 'workspace').fsPath;
  const chosen = vscode.workspace.getConfiguration('assay').get('workspace');
  return resolve(
    folder.uri.fsPath,
    (typeof chosen === 'string' && withHome(chosen)) || 'workspace',
  );
}
