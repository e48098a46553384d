// VS Code activates this for any Markdown file, so it is tiny, and loads the rest when that is first needed.
import { Disposable, type ExtensionContext } from 'vscode';
import { lazily } from './base/memo';
import { isNeeded, onNeeded } from './editor/start/needed';
import { treeFrames } from './editor/start/tree-frame';

let stopRuns: (() => Promise<void>) | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const load = lazily(async (): Promise<void> => {
    const { activateEditor } = await import('./editor/activate');
    waiting.dispose();
    stopRuns = activateEditor(context, trees);
  });
  const trees = treeFrames(load);
  const waiting = onNeeded(context, load);
  context.subscriptions.push(waiting, Disposable.from(...Object.values(trees)));
  if (isNeeded(context)) await load();
}

export async function deactivate(): Promise<void> {
  await stopRuns?.();
}
