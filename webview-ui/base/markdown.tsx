import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Code } from './code';
import './markdown.css';

// With links, images and HTML left as their own letters, a model's text can load and run nothing.
const parser = new MarkdownIt({ html: false, breaks: true }).disable([
  'link',
  'image',
  'autolink',
  'reference',
]);

/** A model's Markdown, built from nodes and never from markup. */
export function Markdown({ text }: { text: string }): VNode {
  const nodes = useMemo(() => nodesOf(parser.parse(text, {})), [text]);
  return (
    <div class="prose markdown" tabIndex={0}>
      {nodes}
    </div>
  );
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  const outer: { opener: Token; nodes: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      outer.push({ opener: token, nodes });
      nodes = [];
    } else if (token.nesting === -1) {
      const { opener = token, nodes: before = [] } = outer.pop() ?? {};
      before.push(branch(opener, nodes));
      nodes = before;
    } else {
      nodes.push(leaf(token));
    }
  }
  return nodes;
}

function branch(opener: Token, children: ComponentChild[]): ComponentChild {
  if (opener.hidden) return children;
  // An answer's headings are no part of the page's outline.
  if (opener.type === 'heading_open') return <p class="heading">{children}</p>;
  return h(opener.tag, { start: opener.attrGet('start') }, children);
}

function leaf({ type, content, info, children }: Token): ComponentChild {
  switch (type) {
    case 'inline':
      return nodesOf(children ?? []);
    case 'fence':
    case 'code_block':
      return (
        <Code code={content.replace(/\n$/, '')} language={info.trim().split(/\s/, 1).join('')} />
      );
    case 'code_inline':
      return <code>{content}</code>;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return content;
  }
}
