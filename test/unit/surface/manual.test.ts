import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import MarkdownIt from 'markdown-it';
import { program } from '../../../src/terminal/program';
import { filesIn, ROOT } from '../../support/files';
import { surface } from '../../support/released';

const filesOf = (folder) => filesIn(join(ROOT, folder)).map((path) => `${folder}/${path}`);
const textOf = (path) => readFileSync(join(ROOT, path), 'utf8');

const PAGES = ['README.md', ...filesOf('docs').filter((path) => path.endsWith('.md'))];
const markdown = new MarkdownIt();
const TOKENS = new Map(
  PAGES.map((page) => [
    page,
    markdown.parse(textOf(page), {}).flatMap((token) => [token, ...(token.children ?? [])]),
  ]),
);

/** What `pick` takes from the tokens of every page, each with its page. */
const fromPages = (pick) =>
  [...TOKENS].flatMap(([page, tokens]) => tokens.flatMap(pick).map((text) => ({ page, text })));

const LINKS = fromPages((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
  .filter(({ text }) => !text.startsWith('https://'))
  .map(({ page, text }) => {
    const [path, anchor] = text.split('#');
    return { page, text, anchor, target: path ? posix.join(posix.dirname(page), path) : page };
  });
const SPANS = fromPages(({ type, content }) => (type === 'code_inline' ? content : []));
const EXAMPLES = fromPages(({ type, content }) => (type === 'fence' ? content.split('\n') : []));

/** Commander's own, and Claude Code's. */
const OTHER_FLAGS = [
  '--help',
  '--safe-mode',
  '--restricted',
  '--max-budget-usd',
  '--dangerously-skip-permissions',
];

const isCommand = ({ text }) => text.startsWith('assay ');
const shown = ({ page, text }) => `${page}: ${text}`;

/** As GitHub makes them. */
const anchorsOf = (page) =>
  (TOKENS.get(page) ?? [])
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

/** Parses a line as `assay` would, with nothing run or printed, and gives any error. */
function errorOf(line) {
  const assay = program('claude', () => Promise.resolve());
  const disarm = (command) => {
    command.configureOutput({ writeOut: () => undefined, writeErr: () => undefined });
    if (command.commands.length === 0) command.action(() => undefined);
    command.commands.forEach(disarm);
  };
  disarm(assay);
  const words = line.replace(/\s+#.*/, '').match(/"[^"]*"|'[^']*'|\S+/g);
  try {
    assay.parse(
      words.slice(1).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
      { from: 'user' },
    );
  } catch (error) {
    return error.exitCode === 0 ? undefined : error;
  }
}

describe('the manual', () => {
  it('links only to files and headings that exist', () => {
    assert.ok(LINKS.length > 50);
    const broken = LINKS.filter(
      ({ target, anchor }) =>
        !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    );
    assert.deepEqual(broken.map(shown), []);
  });

  it('has no page, picture or workflow that nothing links to', () => {
    const linked = new Set(LINKS.map(({ target }) => target));
    assert.deepEqual(
      filesOf('docs').filter((path) => !linked.has(path)),
      [],
    );
  });

  it('has every page that the code and its messages point to', () => {
    const named = [...filesOf('src'), ...filesOf('test/bench')].flatMap(
      (path) => textOf(path).match(/(?<=(See|of|in|\.) )docs\/[\w/-]+\.md/g) ?? [],
    );
    assert.ok(named.length > 10);
    assert.deepEqual(
      named.filter((page) => !PAGES.includes(page)),
      [],
    );
  });

  it('gives examples that assay accepts', () => {
    const examples = EXAMPLES.filter(isCommand);
    assert.ok(examples.length > 30);
    assert.deepEqual(examples.filter(({ text }) => errorOf(text)).map(shown), []);
  });

  it('names only commands, flags and settings that exist', () => {
    // In a sentence, a command may be named without its arguments.
    const incomplete = /^commander\.(help|missingArgument|missingMandatoryOptionValue)$/;
    const names = new Set(surface().flatMap((entry) => entry.split(' ')));
    const wrong = SPANS.filter((span) => {
      if (isCommand(span)) {
        const error = errorOf(span.text);
        return error && !incomplete.test(error.code);
      }
      const [name] = span.text.split(' ');
      return /^(--|assay\.)/.test(name) && !names.has(name) && !OTHER_FLAGS.includes(name);
    });
    assert.deepEqual(wrong.map(shown), []);
  });

  it('lists every command and setting in the reference', () => {
    const listed = new Set(
      SPANS.filter(({ page }) => page === 'docs/reference/commands.md').map(({ text }) => text),
    );
    const all = surface().flatMap(
      (entry) => entry.match(/^assay [a-z][\w-]*$|(?<=^setting )\S+$/g) ?? [],
    );
    assert.ok(all.length > 50);
    assert.deepEqual(
      all.filter((name) => !listed.has(name)),
      [],
    );
  });
});
