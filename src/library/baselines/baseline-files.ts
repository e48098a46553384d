import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { Folder } from '../../formats/import/folder';
import { MAX_BYTES } from '../../formats/import/limits';
import {
  isInside,
  namesIn,
  portablePath,
  readUserFile,
  realPathInside,
  statOf,
} from '../../system/files';
import { MB } from '../source';

const HIDDEN = /(^|\/)\.(?!\.?(\/|$))/;
/** Each look at the disk counts as this much, so that a loop of links reaches the limit too. */
export const VISIT_BYTES = 256;
const FOLDERS_ABOVE = 3;

/** The files that a baseline in `dir` may draw on: those within `root` that are not hidden. */
export function folderAt(dir: string, root = dir): Folder {
  const spend = allowance(dir);
  const locate = (path: string): Promise<string | undefined> => {
    spend(VISIT_BYTES);
    return visibleWithin(root, dir, path);
  };
  return {
    name: basename(dir),
    above: dirname(dir).split(sep).reverse().slice(0, FOLDERS_ABOVE),
    async read(path) {
      const real = await locate(path);
      if (!real || !(await statOf(real))?.isFile()) return undefined;
      const bytes = await readUserFile(real, MAX_BYTES);
      spend(bytes.length);
      return bytes;
    },
    async list(path) {
      const real = await locate(path);
      return real ? namesAt(real) : [];
    },
    async nearest(name) {
      // Outside git, the plugin that a suite belongs to lies just above it.
      const top = basename(root) === 'evals' ? dirname(root) : root;
      for (let at = dir; isInside(top, at) && at !== dirname(at); at = dirname(at)) {
        const real = await realPathInside(top, join(at, name));
        // A link could stand for any hidden file.
        if (real && basename(real) === basename(name))
          return readUserFile(real, MB).catch(() => undefined);
      }
      return undefined;
    },
  };
}

/** The names in a folder; none when it is a file or cannot be read. */
export function namesAt(dir: string): Promise<string[]> {
  return namesIn(dir).catch(() => []);
}

/** The git repository that holds `dir`, or `dir` itself. A home folder under git is no bound. */
export async function repositoryOf(dir: string): Promise<string> {
  for (let at = dir; at !== dirname(at) && at !== homedir(); at = dirname(at)) {
    if (await statOf(join(at, '.git'))) return at;
  }
  return dir;
}

/** Where `path` really leads from `dir`, unless that is outside `root` or hidden. */
async function visibleWithin(root: string, dir: string, path: string): Promise<string | undefined> {
  if (HIDDEN.test(path)) return undefined;
  const start = await realPathInside(root, dir);
  // Joined, never resolved: an absolute path or a network share is not even looked at.
  const real = start && (await realPathInside(root, join(start, path)));
  return real && !HIDDEN.test(portablePath(start, real)) ? real : undefined;
}

export function allowance(dir: string): (bytes: number) => void {
  let left = MAX_BYTES;
  return (bytes) => {
    left -= bytes;
    if (left >= 0) return;
    throw new AssayError(
      'TOO_LARGE',
      t`The files that the baseline in ${dir} draws on are over the limit of ${MAX_BYTES / MB} MB.`,
    );
  };
}
