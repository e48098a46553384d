export type CodeLanguage = 'python' | 'javascript';

/** A top-level statement, found by its layout: an answer's code need not parse. */
export interface Statement {
  text: string;
  /** A class counts as a function. */
  kind: 'function' | 'import' | 'variable' | 'other';
  names: string[];
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const start = (pattern: string): RegExp => new RegExp(`^${pattern}`, 'u');
const DECLARE = '(?:export )?(?:const|let|var) ';

/** The first that matches decides. Its group holds the names. */
const FORMS: Record<CodeLanguage, [Statement['kind'], RegExp][]> = {
  python: [
    ['function', start(String.raw`(?:@[^]*?\n)?(?:(?:async )?def|class) +(${NAME})`)],
    ['function', start(String.raw`(${NAME}) *= *lambda\b`)],
    ['import', start(String.raw`(?:from \S+ )?import ([^#]+)`)],
    ['variable', start(String.raw`(${NAME}(?:, *${NAME})*) *(?::[^=\n]+)?=(?!=)`)],
  ],
  javascript: [
    [
      'function',
      start(String.raw`(?:export (?:default )?)?(?:async )?(?:function\b[ *]*|class )(${NAME})`),
    ],
    ['import', start(String.raw`import ([^'"]+)\bfrom\b`)],
    ['import', start(String.raw`${DECLARE}([^=]+)= *require\(`)],
    [
      'function',
      start(
        String.raw`(?:${DECLARE}|(?:module\.)?exports\.)(${NAME}) *= *(?:async\b|function\b|class\b|(?:\([^]*?\)|${NAME}) *=>)`,
      ),
    ],
    ['variable', start(String.raw`${DECLARE}([^=;]+)`)],
    ['variable', start(String.raw`(${NAME})\.prototype\b`)],
  ],
};

/** Strings and comments. One that is never closed matches too, or the search would be quadratic. */
const LITERALS: Record<CodeLanguage, RegExp> = {
  python: /"""[^]*?"""|'''[^]*?'''|#.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g,
  javascript:
    /`(?:\\[^]|[^`\\])*`|\/\*[^]*?(?:\*\/|$)|\/\/.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g,
};
const CONTINUES = /^(?:$|[\s)\]{}.]|(?:else|elif|except|finally|catch)\b)/;

export function statementsOf(code: string, language: CodeLanguage): Statement[] {
  // A line that starts inside a string is made to look indented.
  const layout = code
    .replace(LITERALS[language], (text) => text.replaceAll('\n', '\n '))
    .split('\n');
  const texts: string[][] = [];
  let decorated = false;
  for (const [index, line] of code.split('\n').entries()) {
    const starts = !CONTINUES.test(layout[index] ?? '');
    if (texts.length === 0 || (starts && !decorated)) texts.push([]);
    if (starts) decorated = line.startsWith('@');
    texts.at(-1)?.push(line);
  }
  return texts.map((lines) => classify(lines.join('\n'), language));
}

function classify(text: string, language: CodeLanguage): Statement {
  for (const [kind, form] of FORMS[language]) {
    const names = form.exec(text)?.[1]?.replace(/[\w.*]{1,80} as /g, '');
    if (names !== undefined) return { text, kind, names: [...wordsIn(names)] };
  }
  return { text, kind: 'other', names: [] };
}

/** The code with spaces for its strings and comments. */
export function blanked(code: string, language: CodeLanguage): string {
  return code.replace(LITERALS[language], (text) => ' '.repeat(text.length));
}

/** The text of the comments, one a line. */
export function commentsIn(code: string, language: CodeLanguage): string {
  return (code.match(LITERALS[language]) ?? []).filter((text) => /^[#/]/.test(text)).join('\n');
}

/** The names that code reads: not its attributes, nor words in strings outside their placeholders. */
export function namesReadBy(code: string, language: CodeLanguage): Set<string> {
  const bare = code.replace(LITERALS[language], (text) =>
    /^[#/]/.test(text) ? ' ' : ` ${text.match(/\{[^{}]*\}/g)?.join() ?? ''} `,
  );
  return wordsIn(bare.replace(/(?<!\.)\.[\w$]+/g, ' '));
}

/** Parameters, and the targets of assignments and loops. */
const BINDINGS: Record<CodeLanguage, RegExp> = {
  python:
    /\bdef \w+ ?\(([^)]{0,500})|\b(?:for|lambda) ([\w, ()]{1,80}?)(?: in |:)|^ +(\w[\w, ]{0,80})(?::[^=\n]{1,80})?=(?!=)|\bas (\w+)/gm,
  javascript:
    /\bfunction\b[\w$ *]{0,80}\(([^)]{0,500})|\(([^()]{0,500})\) ?=>|\b(\w{1,80}) ?=>|[ (](?:const|let|var) ([\w$]+|[[{][^=\n]{0,200})/g,
};

/** The names that a function has for itself, and so needs from nowhere else. */
export function localsOf({ kind, text }: Statement, language: CodeLanguage): Set<string> {
  if (kind !== 'function') return new Set();
  const code = blanked(text, language);
  const bound = [...code.matchAll(BINDINGS[language])].map((match) => match.slice(1).join(' '));
  const locals = wordsIn(bound.join().replace(/[=:][^,]*/g, ''));
  for (const name of wordsIn(code.match(/\bglobal .*/g)?.join() ?? '')) locals.delete(name);
  return locals;
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(new RegExp(NAME, 'gu')));
}

export function functionsIn(statements: readonly Statement[]): string[] {
  return statements.flatMap(({ kind, names }) => (kind === 'function' ? names : []));
}

/** The names that tests may need an answer to define. */
export function namesUsedBy(tests: string, language: CodeLanguage): Set<string> {
  const used = wordsIn(tests);
  for (const name of ['main', ...functionsIn(statementsOf(tests, language))]) used.delete(name);
  return used;
}
