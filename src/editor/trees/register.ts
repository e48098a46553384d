import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import type { KindName } from '../../library';
import type { Host } from '../host';
import { describeFilter } from '../library/find';
import { taskRows } from '../tasks/rows';
import { type TreeFrame, type TreeFrames, URI_LIST } from '../start/tree-frame';
import { Headlines } from './headlines';
import { libraryRows } from './library-rows';
import { ListTree } from './list-tree';
import { projectRows, stateOf } from './project-rows';

export function registerTrees(host: Host, frames: TreeFrames): vscode.Disposable {
  const headlines = new Headlines(host, () => void projects.refresh());
  const projects: ListTree = new ListTree(frames.projects, () => {
    host.cli.checkOnce();
    headlines.update();
    return projectRows(host, headlines);
  });
  const tasks = new ListTree(frames.tasks, () => taskRows(host));
  const skills = libraryTree(host, frames.skills, 'skill', 'assay.importSkill');
  const baselines = libraryTree(host, frames.baselines, 'baseline', 'assay.importBaseline');
  // Redrawing a row for each result would pull it from under the pointer.
  let shown = '';
  const followRuns = (): void => {
    const states = host.runs.all.map((run) => [run.record.id, run.dir, stateOf(run)].join()).join();
    if (states !== shown) void projects.refresh();
    else if (projects.view.visible) headlines.update();
    shown = states;
  };
  const followFiles = (): void => {
    const filter = describeFilter(host.filter);
    skills.view.description = filter;
    baselines.view.description = filter || t`sets of test cases`;
    for (const tree of [skills, baselines, projects, tasks]) void tree.refresh();
  };
  return vscode.Disposable.from(
    headlines,
    host.runs.onDidChange(followRuns),
    host.onDidChangeFiles(followFiles),
  );
}

/** Files dropped on it are imported. */
function libraryTree(
  host: Host,
  frame: TreeFrame,
  kind: KindName,
  importCommand: string,
): ListTree {
  const importDropped = async (transfer: vscode.DataTransfer): Promise<void> => {
    const lines = (await transfer.get(URI_LIST)?.asString())?.split(/\r?\n/) ?? [];
    const uris = lines
      .filter((line) => line && !line.startsWith('#'))
      .map((line) => vscode.Uri.parse(line));
    if (uris.length > 0) await vscode.commands.executeCommand(importCommand, uris[0], uris);
  };
  return new ListTree(frame, () => libraryRows(host, kind), importDropped);
}
