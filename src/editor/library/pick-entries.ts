import * as vscode from 'vscode';
import type { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import { catalogue, type KindName, type Library, type LibraryEntry } from '../../library';
import { statOf } from '../../system';
import { answered, dismissed, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import type { NotificationButton } from '../messages';
import { entrySummary } from '../trees/library-rows';

/** What a menu passes: what was clicked, and then everything that is selected. */
export interface CommandTarget {
  clicked: unknown;
  selected: unknown[];
}

export const NO_TARGET: CommandTarget = { clicked: undefined, selected: [] };

interface Question {
  title: string;
  kind?: LibraryEntry['kind'];
  fits?: (entry: LibraryEntry) => boolean;
  /** What to say when the library has entries, and none fits. */
  none?: string;
  many?: boolean;
}

/** Ends a command that needs a skill or a baseline when there is none. */
export function emptyLibrary(kind?: LibraryEntry['kind']): AssayError {
  const skill: NotificationButton = [t`Import Skill...`, 'assay.importSkill'];
  const baseline: NotificationButton = [t`Import Baseline...`, 'assay.importBaseline'];
  if (kind === 'skill')
    return nothingToDo(t`There is no skill in this folder, in ~/.claude or in the library.`, skill);
  return kind === 'baseline'
    ? nothingToDo(t`There are no baselines yet.`, baseline, [
        t`Generate Cases...`,
        'assay.generateBaseline',
      ])
    : nothingToDo(t`There are no skills or baselines yet.`, skill, baseline);
}

/** Of one kind, or else of both. */
export async function allEntries(library: Library, kind?: KindName): Promise<LibraryEntry[]> {
  const kinds = kind ? [kind] : (['skill', 'baseline'] as const);
  const found = await Promise.all(kinds.map((one) => catalogue(library, one)));
  return found.flatMap(({ entries }) => entries);
}

/** Of a tree's rows and groups, or of the overview's rows. */
export function entriesIn(selected: unknown[]): LibraryEntry[] {
  return selected.flatMap((row) =>
    isRecord(row) ? ((row.entry ?? row.entries ?? []) as LibraryEntry | LibraryEntry[]) : [],
  );
}

/** The entries that a command is about: the selected rows, or else the user's pick. */
export async function entriesFor(
  host: Host,
  { selected }: CommandTarget,
  question: Question,
): Promise<[LibraryEntry, ...LibraryEntry[]]> {
  const given = entriesIn(selected);
  const [first, ...others] =
    given.length > 0 ? await asTheyAreNow(host, given) : await pick(host, question);
  if (!first) throw dismissed();
  return [first, ...others];
}

/** A row outlives the renaming or the deletion of its file until its tree is drawn again. */
async function asTheyAreNow(host: Host, given: LibraryEntry[]): Promise<LibraryEntry[]> {
  const found = await Promise.all(given.map(async ({ file }) => !file || statOf(file)));
  if (found.every(Boolean)) return given;
  host.refresh();
  const all = await allEntries(await host.library());
  return given.map(({ kind, id, file = '' }) => {
    const now = all.find((entry) => entry.kind === kind && entry.id === id);
    if (now) return now;
    throw nothingToDo(t`${vscode.workspace.asRelativePath(file)} has been moved or deleted.`);
  });
}

async function pick(
  host: Host,
  { title, kind, fits = ({ archived }) => !archived, none, many: canPickMany = false }: Question,
): Promise<LibraryEntry[]> {
  const all = await allEntries(await host.library(), kind);
  if (all.length === 0) throw emptyLibrary(kind);
  const choices = all.filter(fits).map((entry) => ({
    entry,
    label: oneLine(entry.name),
    description: oneLine(`${entry.type} ${entrySummary(entry)} ${entry.group ?? ''}`),
  }));
  if (choices.length === 0) throw nothingToDo(none ?? t`All that would fit is archived.`);
  const picked = await answered(
    vscode.window.showQuickPick(choices, { title, canPickMany, matchOnDescription: true }),
  );
  return [picked].flat().map(({ entry }) => entry);
}

/** One skill, from its lens, its row or the user's pick. Edits to its file are saved first. */
export async function skillFor(
  host: Host,
  target: CommandTarget,
  title: string,
  among: Pick<Question, 'fits' | 'none'> = {},
): Promise<string> {
  const { clicked } = target;
  const [{ id, file }] =
    clicked instanceof vscode.Uri
      ? [{ id: clicked.fsPath, file: clicked.fsPath }]
      : await entriesFor(host, target, { title, kind: 'skill', ...among });
  if (file) await saveEdits(file);
  return id;
}

export async function saveEdits(path: string): Promise<void> {
  await vscode.workspace.textDocuments
    .find(({ fileName, isDirty }) => isDirty && fileName === path)
    ?.save();
}
