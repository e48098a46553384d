import { readFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { glob } from 'tinyglobby';
import { isRecord, tryJson, unique } from '../../base/values';
import { isInside, portablePath, realPathInside, statOf } from '../files';
import { findProgram } from '../sandbox/programs';

export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

/** How a repository's own Python packages are installed on this machine. */
export interface PythonInstalls {
  /** The folders of the repository, from its root, that editable installs put on Python's path. */
  editable: string[];
  /** The names of the packages that were installed by copying their code. */
  copied: string[];
}

const POINTERS = ['*.pth', '*.egg-link', '__editable__*finder.py', '_editable_impl_*.py'];
const ORIGINS = '*.dist-info/direct_url.json';
/** A module and its place, as setuptools and Hatch write them. */
const MAPPED = /['"]([\w.]+)['"] *[:,] *['"]([^'"\n]+)['"]/g;

/** Looks in the repository's virtual environments, or else at the Python on the PATH. It runs none. */
export async function pythonInstallsOf(
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<PythonInstalls> {
  const installs: PythonInstalls = { editable: [], copied: [] };
  for (const prefix of await prefixesFor(root, env)) {
    const ownFolder = async (path: string): Promise<string | undefined> => {
      const real = isAbsolute(path) ? await realPathInside(root, path) : undefined;
      const isPackages = real && isInside(root, prefix) && isInside(prefix, real);
      return real && !isPackages ? portablePath(root, real) || '.' : undefined;
    };
    const patterns = [...POINTERS, ORIGINS].map(
      (name) => `{lib/python*,Lib}/{site,dist}-packages/${name}`,
    );
    for (const file of (await glob(patterns, { cwd: prefix, absolute: true })).sort()) {
      const text = await readFile(file, 'utf8').catch(() => '');
      if (file.endsWith('.json')) {
        if (await ownFolder(copiedFrom(text)))
          installs.copied.push(basename(dirname(file)).split('-')[0] ?? '');
        continue;
      }
      const folders = await Promise.all(foldersIn(file, text).map(ownFolder));
      installs.editable.push(...folders.filter((folder) => folder !== undefined));
    }
  }
  return { editable: unique(installs.editable), copied: unique(installs.copied) };
}

async function prefixesFor(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const own: string[] = [];
  for (const name of VIRTUAL_ENVIRONMENTS)
    if (await statOf(join(root, name))) own.push(join(root, name));
  if (own.length > 0) return own;
  const python = await findProgram('python3', env).catch(() => undefined);
  return python ? [dirname(dirname(python.path))] : [];
}

/** The folders from which a file among the installed packages has Python import. */
function foldersIn(file: string, text: string): string[] {
  if (!file.endsWith('.py')) return text.split(/\r?\n/);
  return [...text.matchAll(MAPPED)].map(([, module = '', place = '']) =>
    join(place.replace(/__init__\.py$/, ''), ...module.split('.').map(() => '..')),
  );
}

/** The folder that a package was copied from. Empty when it is editable, or came from elsewhere. */
function copiedFrom(text: string): string {
  const origin = tryJson(text);
  if (!isRecord(origin) || !isRecord(origin.dir_info) || origin.dir_info.editable) return '';
  const url = String(origin.url);
  return url.startsWith('file:///') ? fileURLToPath(url) : '';
}
