import * as vscode from 'vscode';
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
import { registerStoredFiles } from '../stored-files';

const BASELINE_SCHEME = 'assay-baseline';

export async function openCases(
  host: Host,
  entry: LibraryEntry,
  at?: string | { rubric: true },
): Promise<void> {
  const warnings = await catchUp(host, entry);
  await host.caseEditor.open(
    baselineUri(entry),
    typeof at === 'string' ? { caseId: at } : at && 'rubric',
  );
  warnOf(entry, warnings);
}

/** Call before changing a stored baseline, or its unsaved edits could be saved only over that change. False if the save failed. */
export async function saveOpenCases({ id }: LibraryEntry): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.scheme === BASELINE_SCHEME && uri.query === id,
  );
  return unsaved ? unsaved.save() : true;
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

/** Shows each baseline as one JSON file, and stores each save of it. */
export function registerBaselineFiles(host: Host): vscode.Disposable {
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
  const files = registerStoredFiles(host, {
    scheme: BASELINE_SCHEME,
    read: async (uri) => {
      const asset = await assetOf(uri);
      return { asset, content: await shown(uri, asset) };
    },
    write: async (uri, content) => {
      const key = uri.toString();
      const isAutomatic = automatic.delete(key);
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
    },
    refusal: t`Use the Baselines view for this.`,
  });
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
    files,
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
  );
}
