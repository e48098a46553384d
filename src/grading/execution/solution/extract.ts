import { readFences } from './fences';
import { type Claim, type CodePassage, passagesOf } from './passages';
import { outranks, preferred, stanceOfProse } from './stance';
import {
  type CodeLanguage,
  functionsIn,
  localsOf,
  namesReadBy,
  namesUsedBy,
  wordsIn,
} from './statements';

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

/**
 * The code of an answer, or undefined when it has none. Of the blocks that define something that
 * `tests` use, the one that the answer stands by is taken. The others add only what is then missing.
 */
export function extractCode(
  answer: string,
  language: CodeLanguage,
  tests = '',
): string | undefined {
  const all = passagesOf(answer, language);
  const statements = all.flatMap((passage) => passage.statements);
  const used = namesUsedBy(tests, language);
  const wanted = new Set(functionsIn(statements).filter((name) => used.has(name)));
  const passages = withoutClients(all, wanted);

  const defining = (test: (name: string) => boolean): Claim[] | undefined =>
    preferred(
      passages.flatMap((passage) => {
        const best = preferred(passage.statements.filter((one) => functionsIn([one]).some(test)));
        return best ? { ...passage, stance: best.stance } : [];
      }),
    )?.statements;
  const main =
    defining((name) => wanted.has(name)) ??
    defining((name) => !/^test/i.test(name)) ??
    preferred(passages)?.statements;
  if (!main) return undefined;

  const blocks = passages.map((passage) => passage.statements);
  const later = blocks.slice(blocks.indexOf(main) + 1).flat();
  const defined = new Set(functionsIn(statements));
  const own = main
    .filter((one) => !importsShownFile(one, answer, defined))
    .map((one) => revisionOf(one, later) ?? one);
  const others = blocks.filter((block) => block !== main);
  const added = missingFrom(own, others, wanted, language);
  // What `import *` defines cannot be seen.
  const earlier = blocks.slice(0, blocks.indexOf(main)).flat();
  for (const one of earlier) if (one.kind === 'import' && one.names.length === 0) added.add(one);

  const taken = all.flatMap((passage) =>
    passage.statements === main ? own : passage.statements.filter((one) => added.has(one)),
  );
  return `${taken.map(({ text }) => text).join('\n')}\n`;
}

/** An example or a test that imports the solution from a file is no part of it. */
function withoutClients(all: CodePassage[], wanted: Set<string>): CodePassage[] {
  const functionsOf = (passages: CodePassage[]): Set<string> =>
    new Set(functionsIn(passages.flatMap(({ statements }) => statements)));
  const defined = functionsOf(all);
  const isClient = ({ statements }: CodePassage): boolean =>
    statements.some(
      ({ kind, names }) =>
        kind === 'import' &&
        names.some((name) => defined.has(name) && !functionsIn(statements).includes(name)),
    );
  const own = all.filter((passage) => !isClient(passage));
  // A solution looks the same when it imports a name that another block offers a stand-in for.
  const supplied = functionsOf(own.filter(({ stance }) => outranks(stance, 'aside')));
  const needed = all.filter(
    (passage) =>
      isClient(passage) &&
      functionsIn(passage.statements).some((name) => wanted.has(name) && !supplied.has(name)),
  );
  return [...needed, ...own];
}

/** Whether it imports helpers from a file that is only another block of the answer. */
function importsShownFile(
  { kind, names, text }: Claim,
  answer: string,
  defined: Set<string>,
): boolean {
  if (kind !== 'import' || names.length === 0 || !names.every((name) => defined.has(name)))
    return false;
  const module = /^from \.?(\w+) /.exec(text)?.[1];
  return module === undefined ? /['"]\.\//.test(text) : answer.includes(`${module}.py`);
}

/** A later correction of one function, which the answer gives without the rest of its block. */
function revisionOf({ kind, text, stance }: Claim, later: Claim[]): Claim | undefined {
  if (kind !== 'function') return undefined;
  const signature = `${text.split('\n', 1).join()}\n`;
  const versions = later.filter((one) => one.text.startsWith(signature));
  const best = preferred(versions);
  const replaces = best?.stance === 'revised' || (stance === 'excerpt' && best?.stance !== stance);
  return replaces ? best : undefined;
}

/** The preferred definition of each name that these statements or the tests lack. */
function missingFrom(
  own: Claim[],
  blocks: Claim[][],
  wanted: Set<string>,
  language: CodeLanguage,
): Set<Claim> {
  const isExample = ({ kind, text }: Claim): boolean =>
    kind === 'variable' &&
    !text.includes('.prototype') &&
    [...wordsIn(text)].some((word) => wanted.has(word));
  const offers = blocks.map((block) => {
    const isUsage =
      functionsIn(block).length === 0 &&
      block.some(({ kind, text }) => kind === 'other' && /^\w/.test(text));
    return block.filter((one) => one.kind === 'import' || !(isUsage || isExample(one)));
  });

  const [added, known, needed] = [new Set<Claim>(), new Set<string>(), new Set(wanted)];
  const take = (statement: Claim): void => {
    const locals = localsOf(statement, language);
    for (const name of statement.names) known.add(name);
    for (const name of namesReadBy(statement.text, language))
      if (!locals.has(name)) needed.add(name);
  };
  own.forEach(take);
  // A set's loop also visits what is added during it.
  for (const name of needed) {
    if (known.has(name)) continue;
    const versions = offers.flatMap((block) => {
      const statements = block.filter(({ names }) => names.includes(name));
      return statements[0] ? { statements, stance: statements[0].stance } : [];
    });
    for (const statement of preferred(versions)?.statements ?? []) {
      added.add(statement);
      take(statement);
    }
  }
  return added;
}

/**
 * For a file in another language: the first block with its label that the answer does not reject,
 * else the first, else all the answer.
 */
export function extractFile(answer: string, extension: string): string {
  const { blocks } = readFences(answer);
  const labels = [extension, ...(ALIASES[extension] ?? [])];
  const labelled = blocks.filter(({ label }) => labels.includes(label));
  const candidates = labelled.length > 0 ? labelled : blocks.slice(0, 1);
  const block =
    candidates.find((one) => outranks(stanceOfProse(one) ?? 'plain', 'doubted')) ?? candidates[0];
  return `${block?.code ?? answer.trimEnd()}\n`;
}
