import type { Token } from 'markdown-it';
import { MarkdownIt } from '../base/lazy/markdown';
import { lazily } from '../base/memo';

const blockParser = lazily(() => {
  // What a skill indents, or wraps in tags such as <rules>, is still its prose.
  const parser = new MarkdownIt({ html: false }).disable(['code', 'inline']);
  parser.normalizeLink = (url) => parser.utils.lib.mdurl.decode(url.replace(/[#?].*/, ''), '');
  return parser;
});

/** The blocks of a Markdown text, with their lines. What is inside a line is left unparsed. */
export const tokensOf = (text: string): Token[] => blockParser().parse(text, {});

/** Where its links and images lead, without any #anchor. One inside code is an example, not a link. */
export function linksOf(text: string): string[] {
  // Most texts have none, and a library holds thousands.
  if (!/\][(:]/.test(text)) return [];
  const [parser, definitions, tokens] = [blockParser(), {}, [] as Token[]];
  for (const { type, content } of parser.parse(text, definitions))
    if (type === 'inline' && content.includes(']'))
      parser.inline.parse(content, parser, definitions, tokens);
  return tokens.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String);
}

/** Its lines, without the code fences. A line of code has its block's language, which may be empty. */
export function markedLines(
  lines: readonly string[],
): { text: string; line: number; language?: string }[] {
  const marked = lines.map((text, line): ReturnType<typeof markedLines> => [{ text, line }]);
  for (const { type, map, info, content } of tokensOf(`${lines.join('\n')}\n`)) {
    if (type !== 'fence' || !map) continue;
    const language = /[\w-]*/.exec(info.trim())?.[0] ?? '';
    marked.fill([], ...map)[map[0]] = content
      .split('\n')
      .slice(0, -1)
      .map((text, at) => ({ text, line: map[0] + 1 + at, language }));
  }
  return marked.flat();
}
