import { realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { unique } from '../../base/values';
import type { TestCase } from '../../formats/case';
import { escapeRegExp } from '../../formats/checks/patterns';
import { foldersOf } from '../../grading/folder';
import { namesIn, portablePath } from '../../system/files';

const USUAL = ['files', 'fixtures', 'inputs'];
/** What a suite keeps for its judge. */
const ANSWERS =
  /(^|[/._-])(expected|solutions?|answers?|golden|ground[_-]?truth|rubric|criteria)([/._-]|$)|(^|\/)(evals|cases)\.json$/i;

/** A fixture at the `path` that a prompt gives it. */
interface NamedFixture {
  path: string;
  /** From the suite's first root. */
  from: string;
  /** From the fixture folder. */
  name: string;
}

/** The real folders in which a suite usually keeps its cases' files. `roots` are real paths. */
export async function fixtureFolders(roots: readonly string[]): Promise<string[]> {
  const folders: string[] = [];
  for (const root of roots) {
    // Beside a SKILL.md or an evals folder, a folder of such a name belongs to the skill.
    const isSkill = (await namesIn(root)).some((name) => /^(skill\.md|evals)$/i.test(name));
    const suite = isSkill ? join(root, 'evals') : root;
    for (const dir of USUAL.map((name) => join(suite, name))) {
      if ((await realpath(dir).catch(() => undefined)) === dir) folders.push(dir);
    }
  }
  return unique(folders);
}

/** Lists the fixture folders once, and returns what finds the files that a case's input names and that are not `listed`. */
export async function fixtureFinder(
  root: string,
  folders: readonly string[],
): Promise<(testCase: TestCase, listed: readonly string[]) => NamedFixture[]> {
  // By each way of writing a file or a folder, the files that it stands for.
  const spellings = new Map<string, NamedFixture[]>();
  for (const cwd of folders) {
    const ignore = ['**/.git', '**/node_modules'];
    const names = await glob('**', { cwd, dot: true, followSymbolicLinks: false, ignore });
    const prefixes = unique([`${portablePath(root, cwd)}/`, `${basename(cwd)}/`, '']);
    for (const name of names.filter((one) => !ANSWERS.test(one)).sort()) {
      const from = portablePath(root, join(cwd, name));
      for (const prefix of prefixes) {
        const path = prefix + name;
        // A bare word, or "evals/" alone, is too weak a sign.
        const ways = [path, ...foldersOf(path)].filter(
          (way) => way.length >= prefix.length && /[./]/.test(way),
        );
        for (const way of ways) {
          if (!spellings.has(way)) spellings.set(way, []);
          spellings.get(way)?.push({ path, from, name });
        }
      }
    }
  }

  return ({ input, checks }, listed) => {
    const text = input.replaceAll('\\', '/');
    const toBeWritten = checks.flatMap(({ type, path }) => (type === 'file_exists' ? [path] : []));
    const isListed = ({ name }: NamedFixture): boolean =>
      listed.some((path) => `/${path}`.endsWith(`/${name}`));
    // A case that lists some of a folder's files has left the others out on purpose.
    const named = [...spellings].flatMap(([way, files]) =>
      isNamed(text, way) && !files.some(isListed) ? files : [],
    );
    const byPath = new Map(named.map((file) => [file.path, file]));
    return [...byPath.values()].filter(({ path }) => !toBeWritten.includes(path));
  };
}

/** Whether it stands there as a whole path. A folder within another needs no closing slash. */
function isNamed(text: string, path: string): boolean {
  const whole = path.replace(/(?<=\/.*)\/$/, '');
  if (!text.includes(whole)) return false;
  const slash = whole === path ? '' : '/?';
  const pattern = String.raw`(?<![\w./-])(\./)?${escapeRegExp(whole)}${slash}(?![\w/-]|\.\w)`;
  return new RegExp(pattern).test(text);
}
