import { lstat, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative, sep } from 'node:path';
import { ifPresent, namesIn, realPathInside } from '../files';
import { ignoredBelow } from '../git';
import { findProgram } from '../sandbox/programs';
import type { Snapshot } from '../snapshot';
import { WINDOWS } from '../windows';
import { pythonInstallsOf, VIRTUAL_ENVIRONMENTS } from './python-installs';

/** What a copy of a repository borrows from the user's checkout. */
export interface Borrowed {
  /** To be read, and never written. */
  readable: string[];
  /** Folders of programs, which go first on the PATH. */
  programs: string[];
  /** The copy's own folders that go first on Python's path, in place of those of the checkout. */
  pythonPath?: string[] | undefined;
}

/** Installing a Python package often writes one, without which it cannot be imported. */
const VERSION_FILES = ['_version.py', 'version.py', '__version__.py'];

/** Links the packages that are installed in `source` into its `copy`, and gives the copy's `files` with any that this added. */
export async function lendDependencies(
  source: string,
  copy: string,
  files: Snapshot,
  env: NodeJS.ProcessEnv,
): Promise<Borrowed & { files: Snapshot }> {
  const paths = [...files.keys()];
  const borrowed: Borrowed = { readable: [], programs: [] };
  const isLendable = async (path: string): Promise<boolean> =>
    Boolean((await ifPresent(lstat(join(source, path))))?.isDirectory()) &&
    (await realPathInside(source, path)) !== undefined &&
    !(await ifPresent(lstat(join(copy, path))));

  for (const manifest of paths.filter((path) => posix.basename(path) === 'package.json')) {
    const modules = join(dirname(manifest), 'node_modules');
    if (!(await isLendable(modules))) continue;
    await linkPackages(source, copy, modules);
    borrowed.readable.push(join(source, modules));
  }
  for (const name of VIRTUAL_ENVIRONMENTS) {
    if (!(await isLendable(name))) continue;
    const [venv, bin] = [join(source, name), join(source, name, WINDOWS ? 'Scripts' : 'bin')];
    await symlink(venv, join(copy, name), 'junction');
    const python = await findProgram('python', { ...env, PATH: bin }).catch(() => undefined);
    borrowed.readable.push(venv, ...(python?.readable ?? []));
    borrowed.programs.push(bin);
  }
  if (!paths.some((path) => path.endsWith('.py'))) return { ...borrowed, files };
  return {
    ...borrowed,
    pythonPath: (await pythonInstallsOf(source, env)).editable,
    files: new Map([...files, ...(await copyVersionFiles(source, copy, paths))]),
  };
}

/** Only those that git ignores: any other is code of a later commit. */
async function copyVersionFiles(source: string, copy: string, paths: string[]): Promise<Snapshot> {
  const copied = new Map<string, Buffer>();
  let ignored: string[] | undefined;
  for (const init of paths.filter((path) => posix.basename(path) === '__init__.py')) {
    for (const path of VERSION_FILES.map((name) => posix.join(posix.dirname(init), name))) {
      const [from, to] = [join(source, path), join(copy, path)];
      if (!(await ifPresent(lstat(from)))?.isFile() || (await ifPresent(lstat(to)))) continue;
      if (!(ignored ??= await ignoredBelow(source)).includes(from)) continue;
      const content = await readFile(from);
      await writeFile(to, content);
      copied.set(path, content);
    }
  }
  return copied;
}

/** A real folder with a link for each package, so that tools can write their caches beside them. */
async function linkPackages(source: string, copy: string, folder: string): Promise<void> {
  await mkdir(join(copy, folder), { recursive: true });
  for (const name of await namesIn(join(source, folder))) {
    const path = join(folder, name);
    const real = await realPathInside(source, path);
    if (!real || (name.startsWith('.') && name !== '.bin')) continue;
    if (name.startsWith('@')) await linkPackages(source, copy, path);
    // One of the repository's own packages must be that of the copy, or it would show later code.
    else if (!relative(source, real).split(sep).includes('node_modules'))
      await symlink(relative(join(source, folder), real), join(copy, path), 'junction');
    else await symlink(real, join(copy, path), 'junction');
  }
}
