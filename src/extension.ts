// VS Code activates this for any Markdown file, so it is tiny, and loads the rest when that is first needed.
import type { ExtensionContext } from 'vscode';
import { lazily } from './base/memo';
import { CommandTable } from './editor/start/command-table';
import { isNeeded, onNeeded } from './editor/start/needed';
import { treeFrames } from './editor/start/tree-frame';

let stopRuns: (() => Promise<void>) | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const load = lazily(async (): Promise<void> => {
    const { activateEditor } = await import('./editor/activate');
    waiting.dispose();
    stopRuns = activateEditor(context, commands, trees);
  });
  const [commands, trees] = [new CommandTable(context, load), treeFrames(load)];
  const waiting = onNeeded(context, load);
  context.subscriptions.push(waiting, commands, ...Object.values(trees));
  if (isNeeded(context)) await load();
}

export async function deactivate(): Promise<void> {
  await stopRuns?.();
}
