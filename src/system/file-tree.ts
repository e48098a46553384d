import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { portablePath, realPathInside } from './files';

/** A folder's files, on disk or in a git revision. Paths are relative, with forward slashes. */
export interface FileTree {
  /** Links, hidden files and installed packages are left out. */
  list: () => Promise<string[]>;
  /** Undefined when the file is missing, hidden, or outside the folder. */
  sizeOf: (path: string) => Promise<number | undefined>;
  read: (path: string) => Promise<Buffer>;
}

/** Hidden files hold secrets, and the others are nobody's own work. */
export const UNLISTED = /(^|\/)(\.|node_modules\/|__pycache__\/)/;

export async function diskTree(dir: string, unlisted = UNLISTED): Promise<FileTree> {
  const root = await realpath(dir);
  return {
    list: async () => {
      const ignore = ['**/node_modules', '**/__pycache__'];
      const found = await glob('**', {
        cwd: root,
        ignore,
        onlyFiles: true,
        followSymbolicLinks: false,
      });
      return found.sort();
    },
    sizeOf: async (path) => {
      const real = await realPathInside(root, path);
      if (!real || unlisted.test(portablePath(root, real))) return undefined;
      const found = await stat(real);
      return found.isFile() ? found.size : undefined;
    },
    read: (path) => readFile(join(root, path)),
  };
}
