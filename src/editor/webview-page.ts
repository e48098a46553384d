import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { toAssayError } from '../base/errors';
import { spoken } from '../base/l10n';
import { dataElement } from '../base/page-data';

/** Loads one of our pages. Its shell holds no data, and it may load nothing but our own files. */
export function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  page: 'dashboard' | 'cases' | 'overview' | 'skill',
): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const url = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Skill Assay</title>
    <link rel="stylesheet" href="${url('codicon.css')}">
    <link rel="stylesheet" href="${url(`${page}.css`)}">
  </head>
  <body>
    <main id="app"></main>
    ${dataElement('language', spoken())}
    <script nonce="${nonce}" src="${url(`${page}.js`)}"></script>
  </body>
</html>`;
}

/** What every page is sent when its content cannot be read. */
export function failureOf(error: unknown): { type: 'failure'; message: string } {
  return { type: 'failure', message: toAssayError(error).advice };
}

/** The tabs of a kind of page. After a reload, one that is not in front has no panel until it is. */
export function tabsOf(viewType: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(viewType),
    );
}

/** Opens a panel in the place of the `restored` tabs, which an extension cannot bring to the front. */
export function openPanel(
  viewType: string,
  title: string,
  restored: vscode.Tab[],
): vscode.WebviewPanel {
  const column = restored[0]?.group.viewColumn ?? vscode.ViewColumn.Active;
  const panel = vscode.window.createWebviewPanel(viewType, title, column, {
    enableFindWidget: true,
  });
  // It fails only for a tab that has been closed meanwhile.
  if (restored.length > 0)
    vscode.window.tabGroups.close(restored, true).then(undefined, () => undefined);
  return panel;
}
