import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { packCases } from '../../formats';
import {
  BASELINES,
  findEntry,
  type LibraryEntry,
  readEditedCases,
  record,
  revise,
  storedSource,
} from '../../library';
import { type Asset, safeName, toJson, unpackCases } from '../../workspace';
import type { Host } from '../host';

const BASELINE_SCHEME = 'assay-baseline';

export async function openCases(host: Host, entry: LibraryEntry, caseId?: string): Promise<void> {
  if (vscode.workspace.isTrusted) await record(await host.library(), BASELINES, entry);
  await host.caseEditor.open(baselineUri(entry), caseId === undefined ? undefined : { caseId });
}

export function baselineUri({ id, name }: Pick<LibraryEntry, 'id' | 'name'>): vscode.Uri {
  return vscode.Uri.from({
    scheme: BASELINE_SCHEME,
    path: `/${safeName(name)}.assay.json`,
    query: id,
  });
}

/**
 * Shows each baseline as one JSON file, and makes each save of it a new version. Being a file gives
 * it the editor's own undo, unsaved marks and hot exit.
 */
export function registerBaselineFiles(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const assetOf = async (uri: vscode.Uri): Promise<Asset> => {
    const entry = await findEntry(await host.library(), 'baseline', uri.query).catch(
      () => undefined,
    );
    if (!entry?.asset) throw vscode.FileSystemError.FileNotFound(uri);
    return entry.asset;
  };
  const contentOf = async (asset: Asset): Promise<Buffer> => {
    const { rubric, rubric_weight, source_skill, cases } = (
      await storedSource(BASELINES, asset, asset.meta.version)
    ).body;
    return Buffer.from(
      toJson({ rubric, rubric_weight, source_skill, cases: packCases(cases).cases }),
    );
  };
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions(t`Use the Baselines view for this.`);
  };

  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => new vscode.Disposable(() => undefined),
    stat: async (uri) => {
      const asset = await assetOf(uri);
      const mtime = Date.parse(asset.meta.updated_at ?? '') || 0;
      const permissions = vscode.workspace.isTrusted ? undefined : vscode.FilePermission.Readonly;
      return {
        type: vscode.FileType.File,
        ctime: 0,
        mtime,
        size: (await contentOf(asset)).length,
        permissions,
      };
    },
    readFile: async (uri) => contentOf(await assetOf(uri)),
    writeFile: async (uri, content) => {
      try {
        const body = readEditedCases(Buffer.from(content).toString());
        const { dir } = await assetOf(uri);
        body.cases = await unpackCases(body.cases, dir);
        await revise(await host.library(), BASELINES, dir, () => body);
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
    const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === BASELINE_SCHEME);
    changed.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  };
  return vscode.Disposable.from(
    changed,
    host.onDidChangeFiles(reloadOpen),
    vscode.workspace.registerFileSystemProvider(BASELINE_SCHEME, provider, {
      isCaseSensitive: true,
    }),
  );
}
