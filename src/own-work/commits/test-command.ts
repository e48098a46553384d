import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isRecord, tryJson, unique } from '../../base/values';
import { quotedForShell } from '../../formats/shell';
import { namesIn } from '../../system/files';
import type { Snapshot } from '../../system/snapshot';

/** In a test command, it stands for the test files that a commit changes. */
export const CHANGED_TESTS = '{tests}';

export function withTests(command: string, paths: readonly string[]): string {
  const words = paths.map((path) => quotedForShell(path.replace(/^-/, './-')));
  return command.replaceAll(CHANGED_TESTS, () => words.join(' '));
}

function npmScriptsIn(manifest: string): Record<string, unknown> {
  const parsed = tryJson(manifest);
  return isRecord(parsed) && isRecord(parsed.scripts) ? parsed.scripts : {};
}

/** The command that probably runs a repository's tests. Nothing of it is taken from the repository's own text. */
export async function suggestTestCommand(root: string): Promise<string | undefined> {
  const names = await namesIn(root);
  const read = (name: string): Promise<string> =>
    readFile(join(root, name), 'utf8').catch(() => '');
  const { test } = npmScriptsIn(await read('package.json'));
  if (typeof test === 'string' && !test.includes('no test specified')) return 'npm test';

  const python = names.filter((name) =>
    /^(pyproject\.toml|setup\.(cfg|py)|(tox|\.?pytest)\.(ini|toml)|conftest\.py|.*requirements.*\.txt)$/.test(
      name,
    ),
  );
  const settings = [...python, ...(await Promise.all(python.map(read)))].join('\n');
  if (/pytest|conftest/.test(settings)) return 'python3 -m pytest';
  if (names.includes('manage.py')) return 'python3 manage.py test';
  if (/^test:/m.test(await read('Makefile'))) return 'make test';
  const tests = [...names, ...(await namesIn(join(root, 'tests')))];
  if (tests.some((name) => /^test.*\.py$/.test(name))) {
    const isBareFolder = names.includes('tests') && !tests.includes('__init__.py');
    return isBareFolder ? 'python3 -m unittest discover -s tests' : 'python3 -m unittest';
  }
  return undefined;
}

const NPM_SCRIPT = /\b(?:npm|pnpm|yarn|bun) +(?:(?:run(?:-script)?|-\S+) +)*([\w:.-]+)/g;
/** A file that is run as a program, given to an interpreter, or loaded by a flag. */
const RUN_FILE =
  /(?<=(?:^|[;&|(\n]|\b(?:node|tsx|ts-node|(?:ba)?sh|python[\d.]*)(?: +-\S+)* | (?:--(?:require|import|config)|-[rc])[ =]) *['"]?)[\w./-]+(?![\w./=-])/g;

/** The files of a repository that the command runs, itself or through the scripts of package.json. */
export function scriptsRunBy(command: string, files: Snapshot): string[] {
  const scripts = npmScriptsIn(String(files.get('package.json') ?? ''));
  const lines = new Set([command]);
  for (const line of lines) {
    for (const [, name = ''] of line.matchAll(NPM_SCRIPT))
      for (const script of [scripts[`pre${name}`], scripts[name], scripts[`post${name}`]])
        if (typeof script === 'string') lines.add(script);
  }
  const named = [...lines].flatMap((line) =>
    [...line.matchAll(RUN_FILE)].map(([path]) => posix.normalize(path)),
  );
  return unique(named).filter((path) => files.has(path));
}
