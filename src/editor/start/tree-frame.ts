import * as vscode from 'vscode';

export const URI_LIST = 'text/uri-list';

export interface TreeContent {
  getChildren: (parent?: vscode.TreeItem) => Promise<vscode.TreeItem[]>;
  onDrop?: (transfer: vscode.DataTransfer) => Promise<void>;
}

/** A tree's view, which is there before the code that fills it. VS Code asks for its rows only once it is shown. */
export class TreeFrame implements vscode.Disposable {
  readonly changed = new vscode.EventEmitter<undefined>();
  readonly view: vscode.TreeView<vscode.TreeItem>;
  content: TreeContent | undefined;

  constructor(id: string, load: () => Promise<void>, dropMimeTypes: string[] = []) {
    this.view = vscode.window.createTreeView<vscode.TreeItem>(id, {
      canSelectMany: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (item) => item,
        getChildren: (parent) => load().then(() => this.content?.getChildren(parent)),
      },
      dragAndDropController:
        dropMimeTypes.length > 0
          ? {
              dragMimeTypes: [],
              dropMimeTypes,
              handleDrop: (_, transfer) => this.content?.onDrop?.(transfer),
            }
          : undefined,
    });
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

export type TreeFrames = Record<'skills' | 'baselines' | 'projects' | 'tasks', TreeFrame>;

export const treeFrames = (load: () => Promise<void>): TreeFrames => ({
  skills: new TreeFrame('assay.skills', load, [URI_LIST]),
  baselines: new TreeFrame('assay.baselines', load, [URI_LIST]),
  projects: new TreeFrame('assay.projects', load),
  tasks: new TreeFrame('assay.tasks', load),
});
