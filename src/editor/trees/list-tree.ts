import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { Broken } from '../../workspace';
import type { TreeContent, TreeFrame } from '../start/tree-frame';

export class Row extends vscode.TreeItem {
  /** A group's rows are known at once. Others are read when their parent is opened. */
  children?: Row[] | (() => Promise<Row[]>);
}

interface Listing {
  rows: Row[];
  message?: string;
}

/** All that a listing shows, and that its rows hand to commands. */
function digestOf(listing: Listing): string {
  return JSON.stringify(listing, (key, value: unknown) => (key === 'command' ? undefined : value));
}

/** A tree that reloads its rows when told to, and shows why when it cannot. */
export class ListTree implements TreeContent {
  readonly view: vscode.TreeView<vscode.TreeItem>;
  private shown: string | undefined;
  private ready: Listing | undefined;
  private refreshes = 0;

  constructor(
    private readonly frame: TreeFrame,
    private readonly load: () => Promise<Row[]>,
    readonly onDrop?: TreeContent['onDrop'],
  ) {
    this.view = frame.view;
    frame.content = this;
  }

  /**
   * While a tree reloads, VS Code forgets its rows, and a menu's command gets none. So the rows are
   * read first, and the tree is told only when they have changed.
   */
  async refresh(): Promise<void> {
    const turn = ++this.refreshes;
    const listing = this.view.visible ? await this.read() : undefined;
    if (turn !== this.refreshes) return;
    this.ready = listing && digestOf(listing) !== this.shown ? listing : undefined;
    if (this.ready || !listing) this.frame.changed.fire(undefined);
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent)
      return (Array.isArray(parent.children) ? parent.children : parent.children?.()) ?? [];
    const { ready } = this;
    this.ready = undefined;
    const listing = ready ?? (await this.read());
    this.shown = digestOf(listing);
    this.view.message = listing.message;
    return listing.rows;
  }

  private read(): Promise<Listing> {
    return this.load().then(
      (rows) => ({ rows }),
      (error: unknown) => ({ rows: [], message: toAssayError(error).advice }),
    );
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
