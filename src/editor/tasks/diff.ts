import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { asText } from '../../library';
import { gitFile } from '../../system';
import { projectOf } from '../../tasks';
import type { TaskFolder } from '../../workspace';
import { showPairs } from '../show-text';

const SCHEME = 'assay-task';

/** Serves a task's files read-only from git, so that its diff outlives its worktree. */
export function registerTaskFiles(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async ({ path, query }) => {
      const [dir, revision] = JSON.parse(query) as [string, string];
      return asText(await gitFile(dir, revision, path.slice(1)));
    },
  });
}

/** What was last verified, against the commit that the task started from. */
export async function showTaskDiff({ workspace, record }: TaskFolder): Promise<void> {
  const { name, base, tree, changed } = record;
  const dir = projectOf(workspace, record);
  const sidesOf = (path: string): vscode.Uri[] =>
    [base, tree].map((revision) =>
      vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify([dir, revision]) }),
    );
  await showPairs(t`Task: ${oneLine(name, 60)}`, changed.map(sidesOf));
}
