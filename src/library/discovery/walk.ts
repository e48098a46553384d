import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { ignoredBelow } from '../../system/git';
import { READ_AT_ONCE } from '../../workspace/storage';

export const MOST_FOLDERS = 50_000;
/** Other people's packages, and further checkouts of the same files. */
const NOT_ENTERED = /[/\\](\.git|node_modules|site-packages|\.claude[/\\]worktrees)$/;

export interface Walk {
  files: string[];
  links: string[];
  /** False when it stopped at `MOST_FOLDERS`. */
  isWhole: boolean;
}

/** The wanted files below `root` that git does not ignore, the shallowest first. No link is followed. */
export async function walk(
  root: string,
  isWanted: (path: string) => boolean,
  skipped: readonly string[],
): Promise<Walk> {
  const [files, links] = [[] as string[], [] as string[]];
  const hidden = new Set(skipped);
  const visit = async (dir: string): Promise<string[]> => {
    const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
    if (dir === root || entries.some(({ name }) => name === '.git'))
      for (const path of await ignoredBelow(dir)) hidden.add(path);
    return entries.flatMap((entry) => {
      const path = join(dir, entry.name);
      if (hidden.has(path)) return [];
      if (entry.isDirectory()) return NOT_ENTERED.test(path) ? [] : path;
      if (isWanted(path)) (entry.isSymbolicLink() ? links : files).push(path);
      return [];
    });
  };
  let [level, room] = [[root], MOST_FOLDERS];
  while (level.length > 0 && level.length <= room) {
    room -= level.length;
    level = (await pMap(level, visit, READ_AT_ONCE)).flat();
  }
  return { files: files.sort(), links: links.sort(), isWhole: level.length === 0 };
}
