import { lstat, mkdir, symlink } from 'node:fs/promises';
import { dirname, join, posix, relative, sep } from 'node:path';
import { ifPresent, namesIn, realPathInside } from '../files';
import { findProgram } from '../sandbox/programs';
import { WINDOWS } from '../windows';

/** What a copy of a repository borrows from the user's checkout. */
export interface Borrowed {
  /** To be read, and never written. */
  readable: string[];
  /** Folders of programs, which go first on the PATH. */
  programs: string[];
}

const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

/** Links the packages that are installed in `source` into its `copy`. `paths` are the copy's files. */
export async function lendDependencies(
  source: string,
  copy: string,
  paths: Iterable<string>,
  env: NodeJS.ProcessEnv,
): Promise<Borrowed> {
  const borrowed: Borrowed = { readable: [], programs: [] };
  const isLendable = async (path: string): Promise<boolean> =>
    Boolean((await ifPresent(lstat(join(source, path))))?.isDirectory()) &&
    (await realPathInside(source, path)) !== undefined &&
    !(await ifPresent(lstat(join(copy, path))));

  for (const manifest of [...paths].filter((path) => posix.basename(path) === 'package.json')) {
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
  return borrowed;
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
