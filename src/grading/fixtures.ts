import { memoised } from '../base/memo';
import { isRecord } from '../base/values';
import type { Attachment, TestCase } from '../formats/case';
import { escapeRegExp } from '../formats/checks/patterns';
import { bytesOf, foldersOf, layOver, safePath } from './folder';

/** The CLI or git would take these for settings, and run what they name. Windows ignores a closing dot or space. */
const SETTINGS = /(^|\/)(\.claude|\.git|\.mcp\.json)[. ]*(\/|$)/i;
/** Where skill-creator keeps the files of its cases. */
const EVALS_FOLDER = /^evals\/((files|fixtures|inputs)\/)?/;

export const isSettings = (path: string): boolean => SETTINGS.test(path);

/** The path at which a file may be put in an agent's folder, if there is one. */
export function fixturePath(written: string): string | undefined {
  const path = safePath(written);
  return path === undefined || isSettings(path) ? undefined : path;
}

/** The files that an agent starts with, by safe relative path. One with `exact_path` is never moved. */
export function fixturesOf(testCase: TestCase): Map<string, Buffer> {
  const held = (isExact: boolean): (readonly [string, Buffer])[] =>
    testCase.files.filter((file) => Boolean(file.exact_path) === isExact).flatMap(placed);
  const stored = layOver(held(false));
  const { length } = rootOf([...stored.keys()], testCase);
  const moved = [...stored].map(([path, bytes]) => [path.slice(length), bytes] as const);
  return layOver([...moved, ...held(true)]);
}

const placed = memoised((file: Attachment) => {
  const [path, bytes] = [fixturePath(file.path), bytesOf(file)];
  return path !== undefined && bytes ? [[path, bytes] as const] : [];
});

/**
 * The leading folders that only say where the files were kept. An import stores paths from the
 * baseline's folder, while a prompt has them from its case's folder, or gives bare names.
 */
function rootOf(paths: readonly string[], testCase: TestCase): string {
  const roots = ['', ...foldersOf(paths[0] ?? '')].filter((root) =>
    paths.every((path) => path.startsWith(root)),
  );
  const { id, name } = testCase;
  const home =
    roots.find((root) => [id, name].some((own) => `/${root}`.endsWith(`/${own}/`))) ??
    roots.findLast((root) => EVALS_FOLDER.exec(root)?.[0] === root);
  const text = wordingOf(testCase);
  const isMeant = (root: string): boolean =>
    paths
      .flatMap((path) => [path.slice(root.length), ...foldersOf(path.slice(root.length))])
      // In a project of the author's own making, "app.py" may well mean src/app.py.
      .filter((path) => root === '' || home !== undefined || path.includes('/'))
      .some((path) => mentions(text, path));
  return roots.find(isMeant) ?? home ?? '';
}

/** The input, and the paths and commands of the checks. */
function wordingOf({ input, checks }: TestCase): string {
  const named = checks.flatMap(({ path, command, target }) => [
    path,
    command,
    isRecord(target) && target.path,
  ]);
  return [input, ...named.filter((text) => typeof text === 'string')].join('\n');
}

/** Whether it stands there as the start of a path. */
function mentions(text: string, path: string): boolean {
  if (!text.includes(path)) return false;
  const end = path.endsWith('/') ? '' : String.raw`(?!\w)`;
  return new RegExp(String.raw`(?<![\w./-])(\./)?${escapeRegExp(path)}${end}`).test(text);
}
