import { sum, unique } from '../../base/values';
import { isInside, portablePath } from '../files';
import { Repository } from '../repository';
import { HISTORY_DEPTH } from './checkout';

/** How much a commit holds. */
export async function sizeOfCommit(
  repository: Repository,
  commit: string,
): Promise<{ files: number; bytes: number }> {
  const listing = await repository.git(['ls-tree', '-r', '-l', '-z', commit]);
  const sizes = [...listing.matchAll(/(?:^|\0)\d+ blob \w+ +(\d+)\t/g)].map(([, size]) =>
    Number(size),
  );
  return { files: sizes.length, bytes: sum(sizes) };
}

/** Every path at which a file has stood up to a commit, and at which its present text has. */
export async function pathsOfFile(
  repository: Repository,
  commit: string,
  file: string,
): Promise<string[]> {
  const log = async (...args: string[]): Promise<string[]> =>
    ((await repository.ask('log', '--format=', '--name-only', '-z', ...args)) ?? '').split('\0');
  const blob = await repository.ask('hash-object', '--no-filters', '--', file);
  const own = isInside(repository.root, file) ? [portablePath(repository.root, file)] : [];
  const found = await Promise.all([
    blob ? log(`--max-count=${HISTORY_DEPTH}`, `--find-object=${blob}`, commit) : [],
    // From HEAD too, since it may have been moved after the commit.
    ...own.flatMap((path) =>
      [commit, 'HEAD'].map((tip) => log('--follow', tip, '--', `:(literal)${path}`)),
    ),
  ]);
  return unique([...own, ...found.flat()].map((path) => path.trim())).filter(Boolean);
}
