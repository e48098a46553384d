import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { AssayError } from '../base/errors';
import { SCRIPT_NAME } from '../formats/hooks/words';
import { MB } from '../library/source';
import { diskTree } from '../system/file-tree';
import { portablePath, realPathInside, statOf } from '../system/files';
import type { HookSet } from '../workspace/hook-set';
import type { Origin } from './layout';
import type { NamedScript } from './rewrite';

const MAX_FILES = 2000;
const MAX_MB = 20;
/** Hidden files and folders, but for those in which people keep scripts, and installed packages. */
const HIDDEN = /(^|\/)(\.(?!(claude|github|githooks|husky)(\/|$))|node_modules\/)/;
const SECRET =
  /(^|\/)(settings(\.\w+)?\.json|id_(rsa|ed25519|ecdsa)|[^/]*\.(env|pem|key|p12|pfx)|(credentials?|secrets?|tokens?)(\.(json|ya?ml|toml|txt|ini))?)$/i;

const isPrivate = (path: string): boolean => HIDDEN.test(path) || SECRET.test(path);

/** Copies of the files that hooks name, and of their helpers, by their paths in a set. */
export async function gatherScripts(
  roots: Record<Origin, string>,
  named: readonly NamedScript[],
): Promise<HookSet['files']> {
  const files = new Map<string, Buffer>();
  let bytes = 0;
  const copy = async (origin: Origin, path: string): Promise<void> => {
    const real = await publicPath(roots[origin], path);
    const found = real === undefined ? undefined : await stat(real);
    if (real === undefined || !found?.isFile() || files.has(`${origin}/${path}`)) return;
    if ((bytes += found.size) > MAX_MB * MB || files.size >= MAX_FILES) {
      throw new AssayError(
        'TOO_LARGE',
        `The hooks' scripts and their helpers in ${roots[origin]} are over the limit of ${MAX_FILES} files or ${MAX_MB} MB.`,
        'Give the scripts a folder of their own.',
      );
    }
    files.set(`${origin}/${path}`, await readFile(real));
  };

  for (const { origin, path, required } of named) {
    const root = roots[origin];
    const real = await publicPath(root, path);
    if (real === undefined) {
      if (required) throw await unusable(root, path);
      continue;
    }
    await copy(origin, path);
    const isFolder = (await stat(real)).isDirectory();
    const folders = [
      isFolder ? path : posix.dirname(path),
      ...(origin === 'plugin' ? await mentioned(root, files.get(`${origin}/${path}`)) : []),
    ];
    for (const folder of folders)
      for (const helper of await helpersIn(root, folder)) await copy(origin, helper);
  }
  return Object.fromEntries(files);
}

/** Undefined when the path is missing, leaves the root, or is private by its own name or a link's. */
async function publicPath(root: string, path: string): Promise<string | undefined> {
  const real = await realPathInside(root, path);
  if (real === undefined || isPrivate(path)) return undefined;
  return isPrivate(portablePath(await realpath(root), real)) ? undefined : real;
}

async function helpersIn(root: string, folder: string): Promise<string[]> {
  const dir = join(root, folder);
  // These hold far more than a script's helpers.
  const names = /^\.(claude)?\/?$/.test(folder)
    ? (await readdir(dir)).filter((name) => SCRIPT_NAME.test(name))
    : await (await diskTree(dir)).list();
  // Node reads from it whether a script is a module.
  return ['package.json', ...names.map((name) => posix.join(folder, name))];
}

/** A plugin's scripts often import from its other folders, or read them. */
async function mentioned(root: string, script: Buffer | undefined): Promise<string[]> {
  const words = new Set(script?.toString('utf8', 0, MB).match(/[\w-]+(?=[/.'"]| import\b)/g));
  const entries = await readdir(root, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory() && words.has(entry.name) && !isPrivate(`${entry.name}/`))
    .map(({ name }) => name);
}

async function unusable(root: string, path: string): Promise<AssayError> {
  if (!(await statOf(join(root, path)))) {
    return new AssayError(
      'NOT_FOUND',
      `A hook runs ${path}, which is not in ${root}. Claude Code would go on without that hook.`,
      'Mend the path. To run a file of the cases, use check:<command> or gate:<command>.',
    );
  }
  const why = (await realPathInside(root, path))
    ? 'hidden files, secrets and installed packages are never copied'
    : `nothing outside ${root} is copied`;
  return new AssayError(
    'INVALID_FILE',
    `A hook runs ${path}, and ${why} into a test.`,
    'Keep the script with the hooks, or call a program on the PATH.',
  );
}
