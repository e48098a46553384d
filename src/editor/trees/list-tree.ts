import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { Broken } from '../../workspace';

export class Row extends vscode.TreeItem {
  /** A group's rows are known at once. Others are read when their parent is opened. */
  children?: Row[] | (() => Promise<Row[]>);
}

interface Listing {
  rows: Row[];
  message?: string;
}

/** All that a row itself shows, and that it hands to commands. */
function digestOf(row: Row): string {
  return JSON.stringify(row, (key, value: unknown) =>
    key === 'command' || key === 'children' ? undefined : value,
  );
}

/** Each row that is shown with the one that takes its place. Undefined when rows have come, gone or moved. */
function paired(shown: Row[], next: Row[]): [Row, Row][] | undefined {
  if (shown.length !== next.length) return undefined;
  const pairs: [Row, Row][] = [];
  const below = ({ children }: Row): Row[] => (Array.isArray(children) ? children : []);
  for (const [index, row] of next.entries()) {
    const old = shown[index];
    const inner =
      old && (old.id ?? old.label) === (row.id ?? row.label) && paired(below(old), below(row));
    if (!inner) return undefined;
    pairs.push([old, row], ...inner);
  }
  return pairs;
}

/** A tree that reloads its rows when told to, and shows why when it cannot. */
export class ListTree implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.TreeItem | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<vscode.TreeItem>;
  private shown: Listing | undefined;
  private ready: Listing | undefined;
  private refreshes = 0;

  constructor(
    id: string,
    private readonly load: () => Promise<Row[]>,
    dragAndDropController?: vscode.TreeDragAndDropController<Row>,
  ) {
    this.view = vscode.window.createTreeView(id, {
      treeDataProvider: this,
      canSelectMany: true,
      dragAndDropController,
    });
  }

  /**
   * While a tree reloads, VS Code forgets its rows, and a menu's command gets none. So the rows are
   * read first, and changed in place where that will do.
   */
  async refresh(): Promise<void> {
    const turn = ++this.refreshes;
    const listing = this.view.visible ? await this.read() : undefined;
    if (turn !== this.refreshes) return;
    const { shown } = this;
    const pairs =
      listing && shown && listing.message === shown.message && paired(shown.rows, listing.rows);
    if (!pairs) {
      [this.ready, this.shown] = [listing, undefined];
      this.changed.fire(undefined);
      return;
    }
    for (const [old, row] of pairs.filter((pair) => digestOf(pair[0]) !== digestOf(pair[1]))) {
      const hasRowsBelow = Array.isArray(old.children);
      Object.assign(old, row, hasRowsBelow && { children: old.children });
      this.changed.fire(old);
    }
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent)
      return (Array.isArray(parent.children) ? parent.children : parent.children?.()) ?? [];
    const { ready } = this;
    this.ready = undefined;
    const listing = ready ?? (await this.read());
    this.shown = listing;
    this.view.message = listing.message;
    return listing.rows;
  }

  private read(): Promise<Listing> {
    return this.load().then(
      (rows) => ({ rows }),
      (error: unknown) => ({ rows: [], message: toAssayError(error).advice }),
    );
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

export function shortDate(time: string): string {
  return new Date(time).toLocaleString(vscode.env.language, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
}

/** `file` is what a click opens, for the user to mend. Without it, `dir` is that file. */
export function brokenRow({ dir, problem }: Broken, file: string): Row {
  return Object.assign(new Row(basename(file ? dir : dirname(dir))), {
    id: dir,
    description: t`damaged`,
    tooltip: problem,
    iconPath: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
    command: {
      title: t`Open`,
      command: 'vscode.open',
      arguments: [vscode.Uri.joinPath(vscode.Uri.file(dir), file)],
    },
  });
}
