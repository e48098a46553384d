import type { MarkdownBlock } from './blocks';

const HAN = '一二三四五六七八九十';
const NUMBER = `(\\d{1,3}|[${HAN}])`;
/** What comes before a block's number, and the number. */
const MARKERS: Partial<Record<MarkdownBlock['kind'], RegExp>> = {
  item: new RegExp(`^(\\s*[(（]?)${NUMBER}(?=[.)、．）](?!\\d))`),
  heading: new RegExp(
    `^(#+ +\\**(?:(?:step|phase|rule) |第|步骤 ?)?)${NUMBER}(?=[.):：、．步]| [-–—])(?!\\.\\d)`,
    'i',
  ),
};
/** A mention of a numbered block: "steps 2 to 4", "第三步", or the heading "2.1". */
const CITATION = new RegExp(
  `\\b(?:step|phase|rule|item|point|section)s? #?\\d+(?:(?:, ?| ?[-–] ?| (?:and|or|to|through) )\\d+)*|第 ?${NUMBER} ?[步条点]|步骤 ?${NUMBER}|^#+ \\d+(?=\\.\\d)`,
  'gim',
);

const valueOf = (number: string): number => HAN.indexOf(number) + 1 || Number(number);

/**
 * Each block's text, with the gaps that those not kept leave in a count closed up. When the rest
 * mentions a number that would change, all stay as they are, so that the mention stays true.
 */
export function renumbered(blocks: readonly (MarkdownBlock & { isKept: boolean })[]): string[] {
  const counts = new Map<string, { last: number; gone: number }>();
  const [changed, prose] = [new Set<number>(), [] as string[]];
  const texts = blocks.map(({ kind, text, isKept }) => {
    const [marker = '', before = '', number = ''] = MARKERS[kind]?.exec(text) ?? [];
    if (isKept) prose.push(text.slice(marker.length));
    if (!marker) return text;
    const [value, isHan] = [valueOf(number), HAN.includes(number)];
    const style = `${before.trim()} ${isHan}`;
    const count = counts.get(style);
    const gone = count?.last === value - 1 ? count.gone : 0;
    counts.set(style, { last: value, gone: gone + Number(!isKept) });
    if (gone > 0 || !isKept) changed.add(value);
    if (gone === 0) return text;
    return `${before}${isHan ? HAN.charAt(value - gone - 1) : value - gone}${text.slice(marker.length)}`;
  });
  const cited = (prose.join('\n').match(CITATION) ?? []).join(' ').match(new RegExp(NUMBER, 'g'));
  return cited?.some((number) => changed.has(valueOf(number)))
    ? blocks.map(({ text }) => text)
    : texts;
}
