import { dedent, readFences } from './fences';
import {
  type CodeLanguage,
  functionsIn,
  namesUsedBy,
  type Statement,
  statementsOf,
  wordsIn,
} from './statements';
import { looksLikeCode, unfencedCode } from './unfenced';

const LABELS: Record<CodeLanguage, RegExp> = {
  python: /^(python|py)3?$/,
  javascript: /^(javascript|[cm]?js|node(js)?)$/,
};
const UNLABELLED = /^(|text|txt|plain(text)?|code)$/;
const TRANSCRIPT = /^(?:\s*(?:#|\/\/).*\n)*\s*(?:>>>|>|\$|In \[\d+\]:) /;
/** Other names that a fence may give to a kind of file. */
const ALIASES: Record<string, string[]> = {
  sh: ['bash', 'shell', 'zsh'],
  ts: ['typescript'],
  rs: ['rust'],
  rb: ['ruby'],
  go: ['golang'],
  cpp: ['c++'],
  cs: ['csharp', 'c#'],
  kt: ['kotlin'],
  yml: ['yaml'],
  yaml: ['yml'],
  md: ['markdown'],
  txt: ['text'],
};

/** The pieces of a text that are code in this language, in order. */
export function piecesOf(text: string, language: CodeLanguage): string[] {
  const { blocks, outside } = readFences(text);
  const pieces = blocks
    .filter(({ label, code }) =>
      UNLABELLED.test(label) ? looksLikeCode(code, language) : LABELS[language].test(label),
    )
    .map(({ code }) => code)
    .filter((code) => !TRANSCRIPT.test(code));
  return pieces.length > 0 ? pieces : unfencedCode(outside, language);
}

/**
 * The code of an answer, or undefined when it has none. The last block that defines something
 * that `tests` use is taken whole. The other blocks add only the definitions that are then missing.
 */
export function extractCode(
  answer: string,
  language: CodeLanguage,
  tests = '',
): string | undefined {
  const all = piecesOf(answer, language).map((code) => statementsOf(dedent(code), language));
  const defined = new Set(functionsIn(all.flat()));
  const used = namesUsedBy(tests, language);
  const wanted = new Set([...defined].filter((name) => used.has(name)));

  // An example or a test that imports the solution from a file is no part of it.
  const isClient = (block: Statement[]): boolean =>
    block.some(
      ({ kind, names }) =>
        kind === 'import' &&
        names.some((name) => defined.has(name) && !functionsIn(block).includes(name)),
    );
  const own = all.filter((block) => !isClient(block));
  // A solution looks the same when it imports a name that another block offers a stand-in for.
  const supplied = new Set(functionsIn(own.flat()));
  const needed = all.filter((block) =>
    functionsIn(block).some((name) => wanted.has(name) && !supplied.has(name)),
  );
  // The later block wins, so these go first.
  const blocks = [...needed, ...own];

  const defining = (test: (name: string) => boolean): Statement[] | undefined =>
    blocks.findLast((block) => functionsIn(block).some(test));
  const main =
    defining((name) => wanted.has(name)) ??
    defining((name) => !/^test/i.test(name)) ??
    blocks.at(-1);
  if (!main) return undefined;

  const taken = completed(main, blocks, wanted);
  const statements = all.flat().filter((statement) => taken.has(statement));
  return `${statements.map(({ text }) => text).join('\n')}\n`;
}

/** A block's statements, with the last definition of each name that they or the tests lack. */
function completed(main: Statement[], blocks: Statement[][], wanted: Set<string>): Set<Statement> {
  const taken = new Set(main);
  const known = new Set(main.flatMap(({ names }) => names));
  const isExample = ({ kind, text }: Statement): boolean =>
    kind === 'variable' &&
    !text.includes('.prototype') &&
    [...wordsIn(text)].some((word) => wanted.has(word));
  const offers = blocks.map((block) => {
    const isUsage =
      functionsIn(block).length === 0 &&
      block.some(({ kind, text }) => kind === 'other' && /^\w/.test(text));
    return block.filter((one) => one.kind === 'import' || !(isUsage || isExample(one)));
  });

  const needed = new Set([...wanted, ...main.flatMap(({ text }) => [...wordsIn(text)])]);
  for (const name of needed) {
    if (known.has(name)) continue;
    const defines = ({ names }: Statement): boolean => names.includes(name);
    for (const statement of offers.findLast((block) => block.some(defines))?.filter(defines) ??
      []) {
      taken.add(statement);
      statement.names.forEach((word) => known.add(word));
      wordsIn(statement.text).forEach((word) => needed.add(word));
    }
  }
  // What `import *` defines cannot be seen.
  const earlier = blocks.slice(0, blocks.indexOf(main)).flat();
  for (const one of earlier) if (one.kind === 'import' && one.names.length === 0) taken.add(one);
  return taken;
}

/** For a file in another language: the first block with its label, else the first, else all the answer. */
export function extractFile(answer: string, extension: string): string {
  const { blocks } = readFences(answer);
  const labels = [extension, ...(ALIASES[extension] ?? [])];
  const block = blocks.find(({ label }) => labels.includes(label)) ?? blocks[0];
  return `${block?.code ?? answer.trimEnd()}\n`;
}

/** The language that an answer's fences name, else the one that it looks like. */
export function languageOf(answer: string): CodeLanguage {
  const { blocks } = readFences(answer);
  for (const { label } of blocks) {
    if (LABELS.python.test(label)) return 'python';
    if (LABELS.javascript.test(label)) return 'javascript';
  }
  return /^\s*(export |function\b.*\(|(const|let|var) \S+ =|console\.)/m.test(answer)
    ? 'javascript'
    : 'python';
}
