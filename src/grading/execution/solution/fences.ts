import type { NearbyProse } from './stance';

export interface CodeBlock extends NearbyProse {
  /** The fence's first word, in lower case. */
  label: string;
  code: string;
}

/** No backtick may follow, so that ```x``` in a sentence is none. */
const OPENING = /^([ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/;
/** Models sometimes leave out the line break before a fence. */
const LATE_OPENING = /^([^`]*[:.：。] ?)(```\w+)$/;
const LATE_CLOSING = /^([^`]*[^\s`])```$/;
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*:?$/;

/** Splits Markdown into its fenced blocks and the text around them. The last may be unclosed. */
export function readFences(markdown: string): { blocks: CodeBlock[]; outside: string } {
  const blocks: { label: string; lines: string[]; heading: string; at: number }[] = [];
  let heading = '';
  const outside: string[] = [];
  let open: { indent: number; mark: string; lines: string[] } | undefined;

  for (const line of markdown.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
    if (!open) {
      const [, sentence, fence = line] = LATE_OPENING.exec(line) ?? [];
      const [, lead = '', mark, info = ''] = OPENING.exec(fence) ?? [];
      if (HEADING.test(line)) heading = line;
      if (mark === undefined) outside.push(line);
      else {
        if (sentence !== undefined) outside.push(sentence);
        open = { indent: lead.length, mark, lines: [] };
        const label = /[\w+#-]+/.exec(info)?.[0].toLowerCase() ?? '';
        blocks.push({ label, lines: open.lines, heading, at: outside.length });
      }
      continue;
    }
    const text = line.trim();
    // A fence that is indented further belongs to the code, as in a docstring.
    const closes = text.startsWith(open.mark) && /^(`+|~+)$/.test(text);
    const code = line.slice(Math.min(indentOf(line), open.indent));
    const last = open.mark === '```' ? LATE_CLOSING.exec(code)?.[1] : undefined;
    const ends = closes && indentOf(line) < open.indent + 4;
    if (!ends) open.lines.push(last ?? code);
    if (ends || last !== undefined) open = undefined;
  }

  return {
    blocks: blocks
      .map(({ lines, at, ...block }, index) => ({
        ...block,
        code: trimLines(lines.join('\n')),
        before: outside.slice(blocks[index - 1]?.at ?? 0, at).join('\n'),
        after: outside.slice(at, blocks[index + 1]?.at).join('\n'),
      }))
      .filter(({ code }) => code !== ''),
    outside: outside.join('\n'),
  };
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** Without blank lines at either end. The first line keeps its indent. */
export const trimLines = (text: string): string => text.replace(/^\s*\n/, '').trimEnd();

/** Moves code left until its first line has no indent. */
export function dedent(code: string): string {
  const indent = indentOf(code);
  const lines = code.split('\n');
  return lines.map((line) => line.slice(Math.min(indentOf(line), indent))).join('\n');
}
