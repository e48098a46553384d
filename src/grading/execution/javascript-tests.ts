import { skipsEveryAssertion } from './javascript-assertions';
import { blanked, statementsOf, wordsIn } from './solution/statements';

/** The outline of a statement that only defines something. */
const DEFINITION =
  /^(?:export (?:default )?)?(?:(?:async )?function \w+ ?\(\) ?\{\}|class \w+ ?\{\}|(?:const|let|var) \w+ ?= ?(?:async ?)?(?:function ?\w* ?\(\) ?\{\}|(?:\(\)|\w+) ?=> ?(?:\{\}|[\w.()]+)));?$/;
const ASSERTS = /assert|\b(expect|throw|exit|exitCode)\b/i;

/** Adds a call of each test function that nothing mentions. */
export function withCalls(tests: string): string {
  const declared = tests.matchAll(
    /^(?:export )?(?:(?:async )?function (test\w*) ?\(|const (test\w*) = (?:async )?(?:function ?)?\(\))/gm,
  );
  const names = [...declared].map(([, name, other]) => name ?? other ?? '');
  const bare = tests.replace(/^\s*\/\/.*/gm, '');
  const uncalled = names.filter((name) => bare.split(new RegExp(`\\b${name}\\b`)).length === 2);
  return [tests, ...uncalled.map((name) => `;await ${name}();`)].join('\n');
}

/** What the tests load by a call, except where they may be able to do without it. */
export function requiredBy(tests: string): string[] {
  return statementsOf(tests, 'javascript').flatMap(({ text }) => {
    const code = blanked(text, 'javascript');
    if (/\b(try|catch|if|throws|rejects)\b/.test(code)) return [];
    return [...text.matchAll(/(?<![.\w$])(?:require|import)\(\s*['"]([^'"\n]+)['"]\s*\)/g)]
      .filter(({ index }) => code[index] !== ' ')
      .map(([, name = '']) => name);
  });
}

/** Why these tests would pass any answer, if their text shows that. */
export function whyIdle(tests: string): string | undefined {
  if (blanked(tests, 'javascript').trim() === '') return 'nothing in them runs';
  if (skipsEveryAssertion(tests)) return 'every test in them is skipped';
  const statements = statementsOf(withCalls(tests), 'javascript');
  const idle = new Set(
    statements.filter(({ kind, text }) => kind === 'function' && DEFINITION.test(outlineOf(text))),
  );
  // A set's loop also visits what is added during it.
  const live = new Set(statements.filter((one) => !idle.has(one)));
  for (const { text } of live) {
    const words = wordsIn(text.replace(/^\s*\/\/.*/gm, ''));
    for (const one of idle)
      if (one.names.some((name) => words.has(name)) && idle.delete(one)) live.add(one);
  }
  const asserts = (text: string): boolean =>
    ASSERTS.test(text.replace(/^(\/\/.*|import [^;\n]*|\w+ [^=;\n]*= *require\([^;\n]*)/gm, ''));
  const unused = [...idle].find(({ text }) => asserts(text));
  if (!unused || [...live].some(({ text }) => asserts(text))) return undefined;
  return `nothing calls ${unused.names.join()}, so no assertion runs`;
}

/** A statement on one line, with nothing inside its brackets. */
function outlineOf(text: string): string {
  let depth = 0;
  return blanked(text, 'javascript')
    .replace(/[^]/g, (mark) => {
      if (')]}'.includes(mark)) depth--;
      const shown = depth <= 0 ? mark : '';
      if ('([{'.includes(mark)) depth++;
      return shown;
    })
    .replace(/\s+/g, ' ')
    .trim();
}
