import { createTwoFilesPatch } from 'diff';
import type { TestCase } from '../../formats';
import { asText, byGroup, type FileChange, type LibraryEntry } from '../../library';
import { table } from '../layout';

export function entryJson(entry: LibraryEntry): object {
  const { id, name, description, type, purpose, provider, place, archived, tags } = entry;
  const { version = null, author = '', case_count } = entry.asset?.meta ?? {};
  return {
    id,
    name,
    description,
    type,
    version,
    changed: entry.changed ?? false,
    case_count,
    author,
    purpose,
    provider,
    place,
    group: entry.group ?? null,
    set_aside: entry.setAside ?? null,
    archived,
    tags,
    pending_tags: entry.pendingTags,
    file: entry.file ?? null,
    missing_file: entry.missing,
    candidates: entry.candidates,
  };
}

/** Says that an item's file is gone, and how to say what became of it. */
export function missingNote({ kind, id, name, missing, candidates = [] }: LibraryEntry): string[] {
  if (!missing) return [];
  const guess =
    candidates.length > 0 ? ` It may now be ${candidates.slice(0, 3).join(' or ')}.` : '';
  return [
    `The file of ${name}, ${missing}, is gone.${guess} Say where it is with: assay ${kind} edit ${id.slice(0, 8)} --file <path or none>`,
  ];
}

export function entryTable(entries: readonly LibraryEntry[]): string {
  return table(
    [
      { title: 'Id', cell: ({ id }) => id.slice(0, 8) },
      { title: 'Name', cell: ({ name }) => name },
      {
        title: 'Version',
        cell: ({ asset, changed }) => (asset?.meta.version ?? '-') + (changed ? ', changed' : ''),
      },
      { title: 'Type', cell: ({ type }) => type },
      {
        title: 'Place',
        cell: ({ place, archived, setAside, missing }) =>
          archived ? 'archived' : missing ? 'file is gone' : (setAside ?? place),
      },
      ...(entries.some(({ group }) => group)
        ? [{ title: 'In', cell: ({ group = '' }: LibraryEntry) => group }]
        : []),
      { title: 'Purpose', cell: ({ purpose }) => purpose },
      { title: 'Tags', cell: tagsText },
    ],
    entries.toSorted(byGroup),
  );
}

/** A tag that waits for review has a question mark. */
export function tagsText({ tags, pendingTags }: LibraryEntry): string {
  return [...tags, ...pendingTags.map((tag) => `${tag}?`)].join(', ');
}

/** Comparing unrelated texts can take minutes. */
const DIFF_TIMEOUT_MS = 5000;

export function patchOf(changes: readonly FileChange[], from: string, to: string): string {
  const patches = changes.map(
    ({ path, before, after }) =>
      createTwoFilesPatch(path, path, asText(before), asText(after), from, to, {
        timeout: DIFF_TIMEOUT_MS,
      }) ?? `${path} differs throughout.\n`,
  );
  return patches.join('');
}

export function caseTable(cases: readonly TestCase[]): string {
  return table(
    [
      { title: 'Id', cell: ({ id }) => id },
      { title: 'Name', cell: ({ id, name }) => (name === id ? '' : name) },
      { title: 'Category', cell: ({ category }) => category },
      { title: 'Checks', cell: ({ checks }) => String(checks.length), right: true },
      { title: 'Input', cell: ({ input }) => input.slice(0, 200) },
    ],
    cases,
  );
}
