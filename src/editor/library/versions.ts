import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import {
  type FileWrite,
  findEntry,
  historyOf,
  type LibraryEntry,
  libraryKindOf,
  planRestore,
  record,
  savesIn,
  writeInWords,
} from '../../library';
import { isInside } from '../../system';
import type { Asset, AssetMeta } from '../../workspace';
import { answered, askToConfirm, askToPick, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import { inert, notify } from '../messages';
import { VersionRow, versionSummary } from '../trees/library-rows';
import { showDifference } from '../version-documents';
import { type CommandTarget, entriesFor } from './pick-entries';

/** With more files to delete than a notification can name, a dialog lists them. */
const MOST_NAMED = 4;
const versionsIn = ({ selected }: CommandTarget): string[] =>
  selected.filter((row) => row instanceof VersionRow).map(({ version }) => version);

export async function compareVersions(host: Host, target: CommandTarget): Promise<void> {
  const entry = await withHistory(host, target, t`Show changes`);
  const asset = await upToDate(host, entry);
  const history = await historyOf(await host.library(), { ...entry, asset });
  const [
    first = await pickVersion(history, t`Show changes from`),
    second = await pickVersion(history, t`Compare ${first} with`, first),
  ] = versionsIn(target);
  // A saved state that is no longer listed has just become the latest version.
  const age = (name: string): number => history.findIndex(({ version }) => version === name);
  const [from = first, to = second] = [first, second].sort((a, b) => age(b) - age(a));
  await showDifference(host, entry, from, to);
}

export async function restoreVersion(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const chosen = await withHistory(host, target, t`Restore a version`);
  const asset = await upToDate(host, chosen);
  const entry = await findEntry(library, chosen.kind, asset.meta.id);
  const [
    version = await pickVersion(await historyOf(library, entry), t`Restore`, asset.meta.version),
  ] = versionsIn(target);
  const { changes, overwrites, writes, apply } = await planRestore(
    library,
    libraryKindOf(entry.kind),
    entry,
    version,
  );
  await showDifference(host, entry, asset.meta.version, version);
  if (changes.length === 0) return;
  assertSaved(entry, overwrites);

  // A notification, since a dialog would cover the difference that it asks about.
  const named = (isDeleted: boolean): string[] =>
    writes.filter(({ action }) => (action === 'delete') === isDeleted).map(({ name }) => name);
  const [rewritten, deleted] = [named(false), named(true)];
  const detail = [
    rewritten.length > 0 && t`Rewrites ${listOf(rewritten)}.`,
    deleted.length > 0 && t`Deletes ${listOf(deleted, MOST_NAMED)}.`,
    t`The present text stays in the history as ${asset.meta.version}.`,
  ]
    .filter(Boolean)
    .join(' ');
  await answered(
    vscode.window.showWarningMessage(
      inert(t`Restore ${version} of ${entry.name}? ${detail}`),
      t`Restore`,
    ),
  );
  if (deleted.length > MOST_NAMED)
    await confirmWrites(t`Restore ${version} of ${entry.name}?`, writes, t`Restore`);
  // The question may have stood for a while.
  assertSaved(entry, overwrites);
  notify('info', t`Restored ${version} of ${entry.name} as ${(await apply()).meta.version}.`);
}

function assertSaved(entry: LibraryEntry, overwrites: string | undefined): void {
  if (
    overwrites &&
    vscode.workspace.textDocuments.some(
      ({ isDirty, fileName }) => isDirty && isInside(dirname(overwrites), fileName),
    )
  ) {
    throw new AssayError(
      'BAD_USAGE',
      t`${entry.name} has unsaved changes.`,
      t`Save or discard them, and restore it again.`,
    );
  }
}

/** Asks in a dialog that names every file, and what becomes of it. */
export async function confirmWrites(
  question: string,
  writes: readonly FileWrite[],
  button: string,
): Promise<void> {
  await askToConfirm(inert(question), writes.map(writeInWords).map(inert).join('\n'), button);
}

/** An entry that has versions, or saved states from before its present text. */
async function withHistory(
  host: Host,
  target: CommandTarget,
  title: string,
): Promise<LibraryEntry> {
  const savesOf = await savesIn(await host.library());
  const [entry] = await entriesFor(host, target, {
    title,
    fits: ({ asset, file }) =>
      asset !== undefined || (savesOf(file)?.meta.version ?? 'v1') !== 'v1',
    none: t`Nothing has versions yet. The first is kept when you import or test something.`,
  });
  return entry;
}

/** Recording is a write, which an untrusted folder does without. */
async function upToDate(host: Host, entry: LibraryEntry): Promise<Asset> {
  if (!vscode.workspace.isTrusted && entry.asset) return entry.asset;
  return record(await host.library(), libraryKindOf(entry.kind), entry);
}

async function pickVersion(history: AssetMeta[], title: string, except?: string): Promise<string> {
  const choices = history
    .filter(({ version }) => version !== except)
    .map((meta) => ({ label: meta.version, description: versionSummary(meta) }));
  const [only, second] = choices;
  if (!only) throw nothingToDo(t`${history[0]?.name ?? ''} has only one version so far.`);
  return second ? (await askToPick(choices, { title })).label : only.label;
}
