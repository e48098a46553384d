import { basename } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import {
  catalogue,
  historyOf,
  isInstructions,
  type KindName,
  type Library,
  type LibraryEntry,
  type LibraryFilter,
  markChanged,
  matches,
  savesIn,
} from '../../library';
import { measuredIn, type MeasuredSkill, standingInWords, type Survey } from '../../reports';
import { type AssetMeta, listDrafts } from '../../workspace';
import { brokenRow, Row, shortDate } from './list-tree';
import { sectionsOf } from './skill-groups';

interface RowsHost {
  library: () => Promise<Library>;
  survey: () => Promise<Survey>;
  filter: LibraryFilter;
}

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
const ICONS: Record<string, string> = {
  baseline: 'checklist',
  agent: 'hubot',
  instructions: 'book',
};
/** A section with more skills than this opens on its groups alone. */
const MOST_UNFOLDED = 30;

export class EntryRow extends Row {
  /** Its last saved state, so that the tree is drawn again for the next. */
  private saved: string | undefined;

  constructor(
    readonly entry: LibraryEntry,
    standing?: MeasuredSkill,
  ) {
    const { id, name, description, kind, asset, archived, tags, pendingTags, file, missing } =
      entry;
    super(oneLine(name));
    this.id = `${kind} ${id}`;
    this.description = [standing && standingInWords(standing), entrySummary(entry)]
      .filter(Boolean)
      .join(' · ');
    const suggested = pendingTags.length > 0 && t`Suggested: ${pendingTags.join(', ')}`;
    const purpose = entry.purpose !== 'general' && entry.purpose;
    this.tooltip = [
      name,
      description,
      purpose,
      tags.join(', '),
      suggested,
      file ?? entry.divergedFrom ?? (missing && t`${missing} is gone.`),
    ]
      .flatMap((line) => (line ? [oneLine(line, 400)] : []))
      .join('\n');
    this.contextValue = [
      kind,
      archived ? 'archived' : 'active',
      ...(asset ? ['stored'] : []),
      ...(file ? [] : ['unlinked']),
      ...(isInstructions(entry) ? ['instructions'] : []),
    ].join(':');
    this.iconPath = missing
      ? new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'))
      : new vscode.ThemeIcon(ICONS[entry.type] ?? 'sparkle');
    const command = kind === 'skill' && !missing ? 'assay.showSkill' : 'assay.open';
    this.command = { title: t`Open`, command, arguments: [this] };
  }

  /** Lets it unfold into its versions and saved states, once it has more than one. */
  withHistory(library: Library, saves: AssetMeta | undefined): this {
    const { entry } = this;
    const isPastFirst = (meta?: AssetMeta): boolean => meta !== undefined && meta.version !== 'v1';
    this.saved = isPastFirst(saves) ? saves?.version : undefined;
    this.collapsibleState =
      this.saved !== undefined || isPastFirst(entry.asset?.meta) ? Collapsed : None;
    this.children = async () =>
      (await historyOf(library, entry)).map((meta) => new VersionRow(entry, meta));
    return this;
  }
}

export class VersionRow extends Row {
  readonly version: string;

  constructor(
    readonly entry: LibraryEntry,
    meta: AssetMeta,
  ) {
    super(meta.version);
    this.version = meta.version;
    this.id = `${entry.kind} ${entry.id} ${meta.version}`;
    this.description = versionSummary(meta);
    this.contextValue = 'version';
    this.iconPath = new vscode.ThemeIcon(meta.version.startsWith('v') ? 'git-commit' : 'save');
    this.command = { title: t`Open`, command: 'assay.open', arguments: [this] };
  }
}

export function entrySummary({ asset, changed, missing, tags, pendingTags }: LibraryEntry): string {
  const { version, case_count } = asset?.meta ?? {};
  const size = case_count !== undefined && plural(case_count, 'case');
  const toReview = pendingTags.length > 0 && t`${plural(pendingTags.length, 'tag')} to review`;
  return oneLine(
    [version, changed && t`changed`, missing && t`file is gone`, size, toReview, tags.join(', ')]
      .filter(Boolean)
      .join(' · '),
  );
}

export function versionSummary({ updated_at, restored_from }: AssetMeta): string {
  return [restored_from && t`restores ${restored_from}`, updated_at && shortDate(updated_at)]
    .filter(Boolean)
    .join(' · ');
}

export class CasesDraftRow extends Row {
  constructor(readonly path: string) {
    super(basename(path).replace(/-\w+\..*/, ''));
    this.description = t`draft`;
    this.tooltip = t`A draft of generated cases waits for review. It is kept for a week.`;
    this.contextValue = 'draft';
    this.iconPath = new vscode.ThemeIcon('edit');
    this.command = { title: t`Review`, command: 'vscode.open', arguments: [vscode.Uri.file(path)] };
  }
}

function groupRow(id: string, label: string, count: number, children: Row[], isOpen: boolean): Row {
  return Object.assign(new Row(oneLine(label), isOpen ? Expanded : Collapsed), {
    id,
    description: String(count),
    children,
  });
}

/** By where they live and then by plugin or folder, leaving out a level that would have only one row. */
function skillRows(skills: readonly LibraryEntry[], rowOf: (entry: LibraryEntry) => Row): Row[] {
  const sections = sectionsOf(skills);
  return sections.flatMap(({ label: section, isOwn, groups }) => {
    const all = groups.flatMap(({ entries }) => entries);
    const isOpen = isOwn && all.length <= MOST_UNFOLDED;
    // A plugin of one skill would be a row to open for nothing.
    const folded = groups.filter(
      ({ entries }) => groups.length > 1 && (!isOwn || entries.length > 1),
    );
    const loose = groups.filter((one) => !folded.includes(one)).flatMap(({ entries }) => entries);
    const rows: Row[] = folded.map(({ label, entries }) => {
      const row = groupRow(
        `skill ${section} ${label}`,
        label,
        entries.length,
        entries.map(rowOf),
        isOpen,
      );
      return Object.assign(row, { entries, contextValue: 'skills' });
    });
    // Their groups are not shown, so in that order they would look unsorted.
    rows.push(...loose.sort((a, b) => a.name.localeCompare(b.name)).map(rowOf));
    return sections.length === 1 && isOwn
      ? rows
      : groupRow(
          `skill ${section}`,
          section,
          all.length,
          rows,
          isOwn || all.some(({ missing }) => missing),
        );
  });
}

export async function libraryRows(host: RowsHost, kind: KindName): Promise<Row[]> {
  const library = await host.library();
  const { entries, broken } = await catalogue(library, kind);
  // The skills are worth listing even when their standings cannot be read.
  const survey = kind === 'skill' ? await host.survey().catch(() => undefined) : undefined;
  const savesOf = await savesIn(library);
  const rowOf = (entry: LibraryEntry): Row =>
    new EntryRow(
      entry,
      survey && !entry.archived ? measuredIn(survey, entry.id) : undefined,
    ).withHistory(library, savesOf(entry.file ?? entry.missing)?.meta);
  const shown = await markChanged(entries.filter((entry) => matches(entry, host.filter)));
  const active = shown.filter(({ archived }) => !archived);
  const archived = shown.filter((entry) => entry.archived).map(rowOf);
  return [
    ...(kind === 'skill' ? skillRows(active, rowOf) : active.map(rowOf)),
    ...(kind === 'baseline'
      ? (await listDrafts(library.workspace)).map((path) => new CasesDraftRow(path))
      : []),
    ...broken.map((item) => brokenRow(item, /\.md$/i.test(item.dir) ? '' : 'meta.json')),
    ...(archived.length > 0
      ? [groupRow(`${kind} archived`, t`Archived`, archived.length, archived, false)]
      : []),
  ];
}
