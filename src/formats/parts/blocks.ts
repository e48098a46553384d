import { lazily } from '../../base/memo';
import { tokensOf } from '../markdown';
import { frontMatterOf, linesOf } from '../skill';

/** How firm the break before a block is. A heading's is its level, 1 to 6; a higher number is weaker. */
export const BREAK = { block: 7, item: 8, line: 9, sentence: 10 };

export interface MarkdownBlock {
  kind: 'frame' | 'heading' | 'paragraph' | 'item' | 'code' | 'rows';
  /** With the blank lines after it. */
  text: string;
  rank: number;
}

const KINDS: Partial<Record<string, MarkdownBlock['kind']>> = {
  hr: 'frame',
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  list_item_open: 'item',
  fence: 'code',
  table_open: 'rows',
  blockquote_open: 'rows',
};
const ITEM =
  /^(•\s|\d{1,3}[.)](?!\d)|[\d一二三四五六七八九十]{1,3}[、．]|[(（][\d一二三四五六七八九十]{1,3}[)）])/;
const SHORT_LINE = 60;

/** Prompts are indented freely, and have marks that Markdown lacks. A lone tag such as `<rules>` is as a rule. */
const asMarkdown = (line: string): string =>
  line
    .replace(/^[ \t]+(?![\s#])/, '')
    .replace(/^<\/?[\w-]+( [^<>]*)?>(?=\s*$)/, '***')
    .replace(/^【[^】]+】\s*$/, '## $&')
    .replace(ITEM, '* ');

/** A skill's text by its Markdown structure. Joined, the blocks are the text again. */
export function blocksOf(content: string): MarkdownBlock[] {
  const header = frontMatterOf(content);
  const lines = linesOf(content.slice(header.length));
  const openings = openingsIn(lines);
  let last: MarkdownBlock = { kind: 'frame', text: header, rank: 0 };
  const blocks = [last];
  for (const [at, text] of lines.entries()) {
    const opened = openings.get(at);
    // What is indented under an item belongs to it, even by less than Markdown asks.
    const isNested = last.kind === 'item' && text.search(/\S/) > last.text.search(/\S/) + 1;
    if (!opened || isNested || !text.trim()) last.text += text;
    else {
      const rank = opened.kind === 'item' && last.kind === 'item' ? BREAK.item : opened.rank;
      blocks.push((last = { ...opened, rank, text }));
    }
  }
  return blocks.flatMap(sentencesOf).filter(({ text }) => text !== '');
}

/** The blocks, by the line that each starts on. */
function openingsIn(lines: string[]): Map<number, Omit<MarkdownBlock, 'text'>> {
  const openings = new Map<number, Omit<MarkdownBlock, 'text'>>();
  for (const { type, tag, level, map } of tokensOf(lines.map(asMarkdown).join(''))) {
    const [kind, [first, end]] = [KINDS[type], map ?? [0, 0]];
    const rank = kind === 'heading' ? Number(tag[1]) : BREAK.block - (kind === 'frame' ? 0.5 : 0);
    if (kind && level === (kind === 'item' ? 1 : 0)) openings.set(first, { kind, rank });
    for (let at = first + 1; kind === 'paragraph' && at < end; at++) {
      const [previous = '', line = ''] = lines.slice(at - 1, at + 1).map((one) => one.trim());
      if (!/^[>|]/.test(line) && !isWrapped(previous, line))
        openings.set(at, { kind, rank: BREAK.line });
    }
  }
  return openings;
}

/** Plain text often has one rule a line, with no marks. Wrapped prose breaks in mid-sentence. */
function isWrapped(previous: string, line: string): boolean {
  if (/[.!?。！？；]["'”’)）*]*$/.test(previous)) return false;
  return /[,，、]$/.test(previous) || /^\p{Ll}/u.test(line) || previous.length > SHORT_LINE;
}

const sentences = lazily(() => new Intl.Segmenter('en', { granularity: 'sentence' }));
/** The segmenter's time grows with the square of the length. */
const LONGEST_PARAGRAPH = 20_000;

function sentencesOf(block: MarkdownBlock): MarkdownBlock[] {
  const { kind, text } = block;
  if (kind !== 'paragraph' || text.length > LONGEST_PARAGRAPH) return [block];
  // Of the same length, so that the places hold: a line's end or code's full stop ends no sentence.
  const prose = text.replace(/[\r\n]/g, ' ').replace(/`[^`]*`/g, (code) => 'X'.repeat(code.length));
  return [...sentences().segment(prose)].map(({ index, segment }) => ({
    kind,
    text: text.slice(index, index + segment.length),
    rank: index === 0 ? block.rank : BREAK.sentence,
  }));
}
