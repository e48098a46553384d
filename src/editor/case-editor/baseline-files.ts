import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { packCases } from '../../formats';
import {
  findEntry,
  type LibraryEntry,
  readForEditing,
  readUnfinished,
  saveEdited,
  takeInFile,
} from '../../library';
import { type Asset, safeName, toJson } from '../../workspace';
import type { Host } from '../host';
import { notify, showFailure } from '../messages';

const BASELINE_SCHEME = 'assay-baseline';

export async function openCases(host: Host, entry: LibraryEntry, caseId?: string): Promise<void> {
  const warnings = await catchUp(host, entry);
  await host.caseEditor.open(baselineUri(entry), caseId === undefined ? undefined : { caseId });
  warnOf(entry, warnings);
}

/** Takes in what has changed in a baseline's file. That is a write, which an untrusted folder does without. */
async function catchUp(host: Host, entry: LibraryEntry): Promise<string[]> {
  if (!vscode.workspace.isTrusted) return [];
  return takeInFile(await host.library(), entry).finally(host.refresh);
}

function warnOf({ name }: LibraryEntry, warnings: string[]): void {
  if (warnings.length > 0) notify('warning', `${name}: ${warnings.join('; ')}.`);
}

export function baselineUri({ id, name }: Pick<LibraryEntry, 'id' | 'name'>): vscode.Uri {
  return vscode.Uri.from({
    scheme: BASELINE_SCHEME,
    path: `/${safeName(name)}.assay.json`,
    query: id,
  });
}

/**
 * Shows each baseline as one JSON file, and stores each save of it. Being a file gives it the
 * editor's own undo, unsaved marks and hot exit.
 */
export function registerBaselineFiles(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  /** By document: whether Auto Save is saving it, its last save in this sitting, and the text that it saved. */
  const automatic = new Set<string>();
  const sittings = new Map<string, Asset>();
  const saved = new Map<string, { asset: Asset; content: Uint8Array }>();
  const assetOf = async (uri: vscode.Uri): Promise<Asset> => {
    const entry = await findEntry(await host.library(), 'baseline', uri.query).catch(
      () => undefined,
    );
    if (!entry?.asset) throw vscode.FileSystemError.FileNotFound(uri);
    return entry.asset;
  };
  const contentOf = async (asset: Asset): Promise<Buffer> => {
    const { rubric, rubric_weight, source_skill, cases } = await readForEditing(asset);
    return Buffer.from(
      toJson({ rubric, rubric_weight, source_skill, cases: packCases(cases).cases }),
    );
  };
  /** Storing tidies the text, which must not come back to change a field that is being typed in. */
  const shown = async (uri: vscode.Uri, asset: Asset): Promise<Uint8Array> => {
    const last = saved.get(uri.toString());
    return last && last.asset.meta.updated_at === asset.meta.updated_at
      ? last.content
      : contentOf(asset);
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
        size: (await shown(uri, asset)).length,
        permissions,
      };
    },
    readFile: async (uri) => shown(uri, await assetOf(uri)),
    writeFile: async (uri, content) => {
      const key = uri.toString();
      const isAutomatic = automatic.delete(key);
      try {
        const edited = readUnfinished(Buffer.from(content).toString());
        const { asset, isNewer, isFinished } = await saveEdited(
          await host.library(),
          (await assetOf(uri)).dir,
          edited,
          { isAutomatic, last: sittings.get(key) },
        );
        saved.set(key, { asset, content });
        if (!isAutomatic) sittings.delete(key);
        else if (isNewer) sittings.set(key, asset);
        if (!isAutomatic && !isFinished)
          notify(
            'info',
            t`Saved. A case with no input, or a rubric with a problem, is kept in the editor and is not used until you finish it.`,
          );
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
  const catchUpOpen = async ({ uri, isDirty }: vscode.TextDocument): Promise<void> => {
    if (uri.scheme !== BASELINE_SCHEME || isDirty) return;
    const library = await host.library();
    const entry = await findEntry(library, 'baseline', uri.query).catch(() => undefined);
    if (!entry) return;
    const warnings = await catchUp(host, entry);
    warnOf(
      entry,
      warnings.filter((one) => !entry.asset?.meta.conflicts?.includes(one)),
    );
  };
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onWillSaveTextDocument(({ document: { uri }, reason }) => {
      if (uri.scheme === BASELINE_SCHEME && reason !== vscode.TextDocumentSaveReason.Manual)
        automatic.add(uri.toString());
      else automatic.delete(uri.toString());
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => saved.delete(uri.toString())),
    host.caseEditor.onDidFinish((uri) => sittings.delete(uri.toString())),
    host.caseEditor.onDidReturn((document) =>
      catchUpOpen(document).catch((error: unknown) => showFailure(host.log, error)),
    ),
    host.onDidChangeFiles(reloadOpen),
    vscode.workspace.registerFileSystemProvider(BASELINE_SCHEME, provider, {
      isCaseSensitive: true,
    }),
  );
}
