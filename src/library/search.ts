import pMap from 'p-map';
import { textOfCase, textsIn } from '../base/case-text';
import { caseTitles } from '../base/case-titles';
import { oneLine } from '../base/text';
import { readSkillContent } from '../workspace/asset-kinds';
import { versionDir } from '../workspace/assets';
import { READ_AT_ONCE } from '../workspace/storage';
import { BASELINES } from './baselines/baselines';
import { allEntries, type LibraryEntry, type LibraryFilter, matches } from './catalogue';
import type { Library } from './library';
import { currentSource } from './resolve';
import { peekSkill } from './skills';

/** A skill, a baseline, its own rubric or one case, ready to be searched. */
export interface Page {
  entry: LibraryEntry;
  caseId?: string;
  isRubric?: boolean;
  title: string;
  text: string;
  /** In lower case: the title with the tags, and the text. */
  head: string;
  body: string;
}

export interface Hit extends Pick<Page, 'entry' | 'caseId' | 'isRubric' | 'title'> {
  excerpt: string;
}

const MOST_HITS = 100;
const EXCERPT_BEFORE = 30;

/** Reads all that can be searched. What cannot be read is found by its name alone. */
export async function readPages(library: Library): Promise<Page[]> {
  const read = (entry: LibraryEntry): Promise<Page[]> =>
    pagesOf(entry).catch(() => [page(entry, entry.name, entry.description)]);
  return (await pMap(await allEntries(library), read, READ_AT_ONCE)).flat();
}

async function pagesOf(entry: LibraryEntry): Promise<Page[]> {
  const { name, description, asset, file } = entry;
  if (entry.kind === 'skill') {
    const content =
      asset && !file
        ? await readSkillContent(await versionDir(asset))
        : (await peekSkill(file ?? '')).content;
    return [page(entry, name, `${description}\n${content}`)];
  }
  const { cases, rubric } = (await currentSource(BASELINES, entry)).body;
  const titles = caseTitles(cases);
  const casePages = cases.map((one, index) => ({
    ...page(entry, titles[index] ?? one.id, textOfCase(one)),
    head: `${one.name} ${one.id}`.toLowerCase(),
    caseId: one.id,
  }));
  const rubricPages = (typeof rubric === 'object' ? [rubric] : []).map((own) => ({
    ...page(entry, own.name, textsIn(own.dimensions).join('\n')),
    head: own.name.toLowerCase(),
    isRubric: true,
  }));
  return [page(entry, name, description), ...rubricPages, ...casePages];
}

function page(entry: LibraryEntry, title: string, text: string): Page {
  return {
    entry,
    title,
    text,
    head: [title, ...entry.tags].join(' ').toLowerCase(),
    body: text.toLowerCase(),
  };
}

/**
 * The pages that hold every word or "quoted phrase", those with words in their title first.
 * It matches substrings, so Chinese needs no splitting and there is no index to go stale.
 */
export function search(
  pages: readonly Page[],
  query: string,
  filter: LibraryFilter & { archived?: boolean | undefined } = {},
): Hit[] {
  const words = [...query.toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map(
    ([word, phrase]) => phrase ?? word,
  );
  const inTitle = ({ head }: Page): number => words.filter((word) => head.includes(word)).length;
  return pages
    .filter(
      ({ entry, head, body }) =>
        (filter.archived ?? !entry.archived) &&
        matches(entry, filter) &&
        words.every((word) => head.includes(word) || body.includes(word)),
    )
    .map((found) => ({ found, rank: inTitle(found) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST_HITS)
    .map(({ found }) => toHit(found, words));
}

function toHit(
  { entry, caseId, isRubric, title, text, body }: Page,
  words: readonly string[],
): Hit {
  const first = words.map((word) => body.indexOf(word)).find((index) => index >= 0) ?? 0;
  const at = Math.max(0, first - EXCERPT_BEFORE);
  const excerpt = (at > 0 ? '…' : '') + oneLine(text.slice(at, at + 400), 120);
  return { entry, caseId, isRubric, title, excerpt };
}
