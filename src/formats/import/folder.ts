import { posix } from 'node:path';

/** The files around an imported one. Whoever provides it decides what is out of bounds. */
export interface Folder {
  name: string;
  /** The names of the folders that it lies in, the nearest first. */
  above: string[];
  /** Undefined when the file is missing or out of bounds. */
  read: (path: string) => Promise<Buffer | undefined>;
  /** The sorted names in a folder; none when it is missing or out of bounds. */
  list: (path: string) => Promise<string[]>;
  /** A tool's hidden file of settings, from this folder or the nearest one above it. */
  nearest: (name: string) => Promise<Buffer | undefined>;
}

/** The same files, with paths that start at `dir`, which is a folder's name or empty. */
export function subfolder(folder: Folder, dir: string): Folder {
  if (dir === '') return folder;
  return {
    ...folder,
    name: dir,
    above: [folder.name, ...folder.above],
    read: (path) => folder.read(posix.join(dir, path)),
    list: (path) => folder.list(posix.join(dir, path)),
  };
}

/** Reads one item at a time, so that notes and limits meet them in their order. */
export async function inTurn<T, R>(
  items: readonly T[],
  read: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await read(item));
  return results;
}
