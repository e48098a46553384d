import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { editText, findEntry, type LibraryEntry, SKILLS, storedSource } from '../../library';
import { safeName } from '../../workspace';
import type { Host } from '../host';

export const STORED_SKILL_SCHEME = 'assay-skill';

export function storedSkillUri({ id, name }: LibraryEntry): vscode.Uri {
  return vscode.Uri.from({ scheme: STORED_SKILL_SCHEME, path: `/${safeName(name)}.md`, query: id });
}

/** Shows a skill that follows no file as one, and makes each save of it a new version. */
export function registerStoredSkills(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const read = async (
    uri: vscode.Uri,
  ): Promise<{ entry: LibraryEntry; content: Buffer; mtime: number }> => {
    const entry = await findEntry(await host.library(), 'skill', uri.query).catch(() => undefined);
    if (!entry?.asset) throw vscode.FileSystemError.FileNotFound(uri);
    const { version, updated_at = '' } = entry.asset.meta;
    const { body } = await storedSource(SKILLS, entry.asset, version);
    return { entry, content: Buffer.from(body.content), mtime: Date.parse(updated_at) || 0 };
  };
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions(t`Use the Skills view for this.`);
  };

  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => new vscode.Disposable(() => undefined),
    stat: async (uri) => {
      const { content, mtime } = await read(uri);
      const permissions = vscode.workspace.isTrusted ? undefined : vscode.FilePermission.Readonly;
      return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length, permissions };
    },
    readFile: async (uri) => (await read(uri)).content,
    writeFile: async (uri, content) => {
      const { entry } = await read(uri);
      try {
        await editText(await host.library(), entry, Buffer.from(content).toString());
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
    const uris = vscode.workspace.textDocuments.map(({ uri }) => uri);
    const open = uris.filter(({ scheme }) => scheme === STORED_SKILL_SCHEME);
    changed.fire(open.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  };
  return vscode.Disposable.from(
    changed,
    host.onDidChangeFiles(reloadOpen),
    vscode.workspace.registerFileSystemProvider(STORED_SKILL_SCHEME, provider, {
      isCaseSensitive: true,
    }),
  );
}
