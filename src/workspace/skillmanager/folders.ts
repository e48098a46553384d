import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isAssayError } from '../../base/errors';
import { statOf } from '../../system/files';

export type InheritedKind = 'skill' | 'baseline';

/** Purpose and provider became folders unchecked, so one such as `a/b` puts an asset deeper. */
const MAX_DEPTH = 8;

/** The folders in a folder, sorted and without links; none when it cannot be read. */
export async function foldersIn(dir: string): Promise<string[]> {
  const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
}

export async function assetFolders(root: string, kind: InheritedKind): Promise<string[]> {
  const isAsset = new RegExp(`^${kind}_[\\da-f]{8}_v\\d+$`);
  const found: string[] = [];
  const search = async (dir: string, depth: number): Promise<void> => {
    for (const name of await foldersIn(dir)) {
      if (isAsset.test(name)) found.push(join(dir, name));
      else if (depth < MAX_DEPTH) await search(join(dir, name), depth + 1);
    }
  };
  await search(join(root, `${kind}s`), 1);
  return found;
}

export async function projectFolders(root: string): Promise<string[]> {
  return (await foldersIn(join(root, 'projects')))
    .filter((name) => /^project_.*_\d{14}$/.test(name))
    .map((name) => join(root, 'projects', name));
}

/** SkillManager left no marker, so it is known by any one item that is named in its way. */
export async function isSkillManagerWorkspace(root: string): Promise<boolean> {
  const assets = [
    ...(await assetFolders(root, 'skill')),
    ...(await assetFolders(root, 'baseline')),
  ];
  const signs = [
    ...assets.map((dir) => join(dir, 'meta.json')),
    ...(await projectFolders(root)).map((dir) => join(dir, 'config.json')),
  ];
  for (const path of signs) if (await statOf(path).catch(() => undefined)) return true;
  return false;
}

/** What was read, or undefined for a file that is missing, damaged or closed to us. */
export function ifReadable<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (isAssayError(error) || (error instanceof Error && 'errno' in error)) return undefined;
    throw error;
  });
}
