import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import { unique } from '../../base/values';
import {
  deleteStored,
  deletionWarning,
  DETAILS,
  editDetails,
  setArchived,
  valuesOf,
} from '../../library';
import { openCases } from '../case-editor/baseline-files';
import { discardDrafts } from '../case-editor/discard';
import { askForText, askToDelete, askToPick, askWithSuggestions, notBlank } from '../dialogs';
import type { Host } from '../host';
import { CasesDraftRow, VersionRow } from '../trees/library-rows';
import { versionUri } from '../version-documents';
import { tellMissing } from './missing';
import { reviewNeeds } from './needs';
import { allEntries, type CommandTarget, entriesFor, entriesIn } from './pick-entries';
import { storedSkillUri } from './stored-skills';

/** A baseline opens in the case editor, a skill as its own file or the library's text, and a version read-only. */
export async function open(host: Host, target: CommandTarget): Promise<void> {
  const [entry] = await entriesFor(
    host,
    { ...target, selected: [target.clicked] },
    { title: t`Open` },
  );
  const version = target.clicked instanceof VersionRow ? target.clicked.version : undefined;
  if (version) await vscode.window.showTextDocument(versionUri(entry, version));
  else if (entry.kind === 'baseline') await openCases(host, entry);
  else
    await vscode.window.showTextDocument(
      entry.file ? vscode.Uri.file(entry.file) : storedSkillUri(entry),
    );
  if (!version && entry.missing) tellMissing(entry);
}

export async function changeDetails(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const [entry] = await entriesFor(host, target, { title: t`Edit details` });
  const now = { ...entry, author: entry.asset?.meta.author ?? '' };
  const choices = DETAILS.map((key) => ({
    key,
    label: term(key).replace(/^./, (first) => first.toUpperCase()),
    description: oneLine(now[key]),
  }));
  const needs = {
    key: 'needs' as const,
    label: t`Needs`,
    description: t`Correct the guesses about what it needs to run`,
  };
  const all = entry.kind === 'skill' ? [...choices, needs] : choices;
  const { key, label } = await askToPick<(typeof all)[number]>(all, {
    title: t`Edit ${oneLine(entry.name)}`,
  });
  if (key === 'needs') {
    await reviewNeeds(host, entry);
    return;
  }
  const value =
    key === 'purpose' || key === 'provider'
      ? await askWithSuggestions(label, valuesOf(await allEntries(library), key))
      : await askForText({
          title: label,
          value: now[key],
          ...(key === 'name' && { validateInput: notBlank }),
        });
  await editDetails(library, entry, { [key]: value });
}

export async function archive(host: Host, target: CommandTarget, archived: boolean): Promise<void> {
  const library = await host.library();
  const entries = await entriesFor(host, target, {
    title: archived ? t`Archive` : t`Unarchive`,
    many: true,
    fits: (one) => one.archived !== archived,
    none: archived ? t`Everything is archived.` : t`Nothing is archived.`,
  });
  for (const entry of entries) await setArchived(library, entry, archived);
}

export async function remove(host: Host, target: CommandTarget): Promise<void> {
  const drafts = target.selected.filter((row) => row instanceof CasesDraftRow);
  if (drafts.length > 0) {
    await discardDrafts(drafts.map(({ path }) => vscode.Uri.file(path)));
    if (entriesIn(target.selected).length === 0) return;
  }
  const library = await host.library();
  const entries = await entriesFor(host, target, {
    title: t`Delete`,
    many: true,
    fits: ({ asset }) => asset !== undefined,
    none: t`The library has stored nothing yet, and your own files are never deleted.`,
  });
  const detail = unique(entries.map(deletionWarning)).join('\n');
  await askToDelete(entries, detail);
  for (const entry of entries) await deleteStored(library, entry.asset);
}
