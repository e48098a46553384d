import { frontMatterOf } from '../skill';
import type { Span } from './outline';
import { locate } from './places';

/** Fewer letters than this are found anywhere. */
const FEWEST_LETTERS = 8;
const LINK_TARGET = String.raw`\]\([^)\s]*\)`;
const NUMBER_OR_LABEL = String.raw`^[ \t>]*(?:\d{1,3}[.)](?=\s)|[\x60~]{3,}\w+)`;
/** The letters and digits that a reader of the rendered text may not see, from none to all. */
const UNSEEN = ['(?!)', LINK_TARGET, `${LINK_TARGET}|${NUMBER_OR_LABEL}`];
const IN_WORD = /[\p{Script=Latin}\p{N}]/u;

/**
 * Where a passage stands that someone has quoted from a skill, perhaps without its Markdown: the same letters and
 * digits in the same order. The span is of the skill's own text, with the marks that touch its ends.
 */
export function locateQuote(content: string, quote: string): Span | undefined {
  const exact = locate(content, quote);
  if (exact) return exact;
  for (const unseen of UNSEEN) {
    const wanted = lettersOf(quote, 0, unseen).text;
    if (wanted.length < FEWEST_LETTERS) continue;
    const { text, places } = lettersOf(content, frontMatterOf(content).length, unseen);
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
      const [start, end] = [places[at] ?? 0, (places[at + wanted.length - 1] ?? 0) + 1];
      if (!cutsWord(content, start) && !cutsWord(content, end))
        return withMarks(content, { start, end });
    }
  }
  return undefined;
}

function lettersOf(
  source: string,
  from: number,
  unseen: string,
): { text: string; places: number[] } {
  const pattern = new RegExp(String.raw`${unseen}|([\p{L}\p{N}]+)`, 'gmu');
  const words = [...source.slice(from).matchAll(pattern)];
  return {
    text: words.map(([, word = '']) => word).join(''),
    places: words.flatMap(({ 1: word = '', index }) =>
      Array.from({ length: word.length }, (_, offset) => from + index + offset),
    ),
  };
}

const cutsWord = (content: string, at: number): boolean =>
  IN_WORD.test(content.charAt(at - 1)) && IN_WORD.test(content.charAt(at));

function withMarks(content: string, { start, end }: Span): Span {
  const [before = ''] = /[*_`~[("“'‘]*$/.exec(content.slice(Math.max(0, start - 10), start)) ?? [];
  const closing = new RegExp(String.raw`^(?:${LINK_TARGET}|[^\s\p{L}\p{N}])*`, 'u');
  const [after = ''] = closing.exec(content.slice(end)) ?? [];
  return { start: start - before.length, end: end + after.length };
}
