import * as vscode from 'vscode';
import { toAssayError } from '../base/errors';
import type { Asset } from '../workspace';
import type { Host } from './host';

/** How the items of one kind read and save as files. */
interface StoredFiles {
  scheme: string;
  read: (uri: vscode.Uri) => Promise<{ asset: Asset; content: Uint8Array }>;
  write: (uri: vscode.Uri, content: Uint8Array) => Promise<unknown>;
  /** Why such a file cannot be deleted or renamed. */
  refusal: string;
}

/** Shows items of the library as files, which gives them the editor's own undo, unsaved marks and hot exit. */
export function registerStoredFiles(
  host: Host,
  { scheme, read, write, refusal }: StoredFiles,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions(refusal);
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => new vscode.Disposable(() => undefined),
    stat: async (uri) => {
      const { asset, content } = await read(uri);
      const mtime = Date.parse(asset.meta.updated_at ?? '') || 0;
      const permissions = vscode.workspace.isTrusted ? undefined : vscode.FilePermission.Readonly;
      return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length, permissions };
    },
    readFile: async (uri) => (await read(uri)).content,
    writeFile: async (uri, content) => {
      try {
        await write(uri, content);
        host.refresh();
      } catch (error) {
        throw new vscode.FileSystemError(toAssayError(error).advice);
      }
    },
    readDirectory: () => [],
    createDirectory: () => undefined,
    delete: refuse,
    rename: refuse,
  };
  const reloadOpen = (): void => {
    const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === scheme);
    changed.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  };
  return vscode.Disposable.from(
    changed,
    host.onDidChangeFiles(reloadOpen),
    vscode.workspace.registerFileSystemProvider(scheme, provider, { isCaseSensitive: true }),
  );
}
