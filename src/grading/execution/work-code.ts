import { posix } from 'node:path';
import { safePath } from '../folder';
import { isTouched, textIn, type Work } from '../work';
import { type CodeLanguage, functionsIn, namesUsedBy, statementsOf } from './solution/statements';

const SOURCES: Record<CodeLanguage, RegExp> = { python: /\.py$/, javascript: /\.[cm]?js$/ };
const NOT_SOLUTION =
  /(^|\/)(\.|node_modules\/|venv\/|tests?\/|__tests__\/|test_|conftest\.)|[._](test|spec)\.\w+$/;
const RELATIVE_IMPORT = /(\b(?:from|import|require)\s*\(?\s*['"])(\.\.?\/[^'"\n]*)/g;

/**
 * What to load as the solution. A file that the agent wrote beats its answer, which often shows only
 * an excerpt. Empty when the tests have to import what they need; undefined when there is no code.
 */
export function codeInWork(
  work: Work,
  language: CodeLanguage,
  tests: string,
  answered: string | undefined,
): string | undefined {
  const files = [...work.after]
    .filter(([path]) => SOURCES[language].test(path) && !NOT_SOLUTION.test(path))
    .map(([path, bytes]) => ({ path, text: textIn(bytes) ?? '' }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const used = namesUsedBy(tests, language);
  const isWanted = ({ path, text }: (typeof files)[number]): boolean =>
    /^solution\.\w+$/.test(path) ||
    functionsIn(statementsOf(text, language)).some((name) => used.has(name));

  const written = files.filter(({ path }) => isTouched(work, path));
  const file =
    written.find(isWanted) ??
    (answered === undefined ? (files.find(isWanted) ?? written[0]) : undefined);
  if (!file) return answered ?? (files.length > 0 ? '' : undefined);
  return isImported(file.path, tests) ? '' : movedToTop(file.path, file.text, language);
}

/** Loading such a file as the solution too would run it twice. */
function isImported(path: string, tests: string): boolean {
  const { name } = posix.parse(path);
  const sources = tests.matchAll(
    /^\s*(?:from|import) +([\w.]+)|(?:from|import|require)\s*\(?\s*['"](\.[^'"\n]*)/gm,
  );
  return (
    name !== 'solution' &&
    [...sources].some(([, module, file]) => (module ?? file ?? '').split(/[./]/).includes(name))
  );
}

/** Code for a file at the top of the folder that does what this one does where it is. */
function movedToTop(path: string, text: string, language: CodeLanguage): string {
  const { dir, name } = posix.parse(path);
  if (dir === '') return text;
  if (language === 'javascript')
    return text.replace(
      RELATIVE_IMPORT,
      (_, lead: string, to: string) => `${lead}./${posix.join(dir, to)}`,
    );
  const module = JSON.stringify(`${dir.replaceAll('/', '.')}.${name}`);
  return [
    `__import__('sys').path.append(${JSON.stringify(dir)})`,
    `globals().update((k, v) for k, v in vars(__import__('importlib').import_module(${module})).items() if k[:2] != '__')\n`,
  ].join('\n');
}

/** Whether a command's answer file stays as the agent left it. */
export function isLeftAsAnswer(work: Work, written: string, answered: string | undefined): boolean {
  const path = safePath(written) ?? '';
  return work.after.has(path) && (answered === undefined || isTouched(work, path));
}
