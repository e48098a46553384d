import { type Library, type LibraryFilter, readPages, search } from '../../library';
import { table } from '../layout';
import type { CommandReply } from '../output';

export interface FilterOptions extends Omit<LibraryFilter, 'tags'> {
  tag?: string[];
  archived?: boolean;
}

export function filterOf({ tag, purpose, provider, type }: FilterOptions): LibraryFilter {
  return { tags: tag, purpose, provider, type };
}

export async function searchLibrary(
  library: Library,
  words: string[],
  options: FilterOptions,
): Promise<CommandReply> {
  const hits = search(await readPages(library), words.join(' '), {
    ...filterOf(options),
    archived: options.archived,
  });
  const rows = hits.map(({ entry, caseId, isRubric, title, excerpt }) => ({
    kind: caseId ? 'case' : isRubric ? 'rubric' : entry.kind,
    id: entry.id,
    name: entry.name,
    case_id: caseId ?? null,
    title,
    excerpt,
  }));
  const text = table(
    [
      { title: 'Kind', cell: ({ kind }) => kind },
      { title: 'Where', cell: ({ name, case_id }) => (case_id ? `${name} / ${case_id}` : name) },
      { title: 'Text', cell: ({ excerpt }) => excerpt },
    ],
    rows,
  );
  return { json: { hits: rows }, text: rows.length > 0 ? text : 'Nothing found.' };
}
