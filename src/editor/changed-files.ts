import * as vscode from 'vscode';
import { oneLine } from '../base/text';
import { findSlot, readDesign, readRun } from '../compare';
import { asText } from '../library';
import { openProject, type ResultKey } from '../workspace';

const SCHEME = 'assay-work';

interface Place extends ResultKey {
  dir: string;
  path: string;
}

/** Serves an agent's files, before and after, read-only from its transcript. */
export function registerChangedFiles(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async ({ query }) => {
      const [side, { dir, path, variant, caseId, repeat }] = JSON.parse(query) as [
        'before' | 'after',
        Place,
      ];
      const project = await openProject(dir);
      const slot = findSlot(await readDesign(project), variant, caseId, repeat);
      return asText((await readRun(project, slot))[side].get(path));
    },
  });
}

export async function showChangedFile(place: Place, label: string): Promise<void> {
  const sides = ['before', 'after'].map((side) =>
    vscode.Uri.from({
      scheme: SCHEME,
      path: `/${place.path}`,
      query: JSON.stringify([side, place]),
    }),
  );
  const title = oneLine(`${place.path} (${label})`, 100);
  // Beside the dashboard, which would otherwise lose its open case.
  await vscode.commands.executeCommand('vscode.diff', ...sides, title, {
    viewColumn: vscode.ViewColumn.Beside,
  });
}
