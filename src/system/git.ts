import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { AssayError, messageOf, systemCode } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { type FileTree, UNLISTED } from './file-tree';
import { onPath } from './on-path';
import { executableOf, WINDOWS } from './windows';

/** For reading history. Only plumbing is used, which runs none of a repository's hooks or filters. */
async function git(cwd: string, ...args: string[]): Promise<Buffer> {
  const options = { cwd, encoding: 'buffer', maxBuffer: 2 ** 27, windowsHide: true } as const;
  const command = WINDOWS ? await executableOf('git', process.env) : 'git';
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** A folder as it was in a revision, and that revision's short id. */
export async function gitTree(
  dir: string,
  revision: string,
): Promise<FileTree & { commit: string }> {
  const commit = await git(
    dir,
    'rev-parse',
    '--short',
    '--verify',
    '--end-of-options',
    `${revision}^{commit}`,
  ).then(
    (output) => output.toString().trim(),
    (error: unknown) => {
      const cause =
        systemCode(error) === 'ENOENT'
          ? t`git or the folder is missing`
          : messageOf(error).split('\n').slice(1).join(' ');
      throw new AssayError(
        'NOT_FOUND',
        t`There is no git revision "${revision}" in ${dir} (${oneLine(cause)}).`,
      );
    },
  );
  const listing = (await git(dir, 'ls-tree', '-r', '-l', '-z', commit)).toString();
  const blobs = new Map<string, { id: string; size: number }>();
  // Mode 100 is a plain file: links and submodules are passed over.
  for (const [, id = '', size, path = ''] of listing.matchAll(
    /(?:^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)/g,
  )) {
    if (!UNLISTED.test(path)) blobs.set(path, { id, size: Number(size) });
  }
  return {
    commit,
    list: () => Promise.resolve([...blobs.keys()].sort()),
    sizeOf: (path) => Promise.resolve(blobs.get(path)?.size),
    read: (path) => git(dir, 'cat-file', 'blob', blobs.get(path)?.id ?? ''),
  };
}

/** A file as it is in a commit or a tree; empty when it is not there. */
export function gitFile(dir: string, revision: string, path: string): Promise<Buffer> {
  return git(dir, 'cat-file', 'blob', `${revision}:${path}`).catch(() => Buffer.alloc(0));
}

const LISTING_TIMEOUT_MS = 30_000;

/**
 * What git does not ignore below a folder, by relative path. A repository within it is one entry.
 * Undefined when git cannot say. It is safe in a folder that nobody has vouched for.
 */
export async function gitListing(
  dir: string,
): Promise<{ tracked: string[]; untracked: string[] } | undefined> {
  const [command] = await onPath('git', process.env);
  if (!command) return undefined;
  // A repository's config can name a program to watch its files, and one to fetch missing objects.
  const args = '-c core.fsmonitor= ls-files -z -t --cached --others --exclude-standard'.split(' ');
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
  const output = await promisify(execFile)(command, args, {
    cwd: dir,
    env,
    maxBuffer: 2 ** 27,
    timeout: LISTING_TIMEOUT_MS,
    windowsHide: true,
  }).catch(() => undefined);
  if (!output) return undefined;
  const listing = { tracked: [] as string[], untracked: [] as string[] };
  for (const [, tag, path = ''] of output.stdout.matchAll(/(\S) ([^\0]+?)\/?\0/g))
    listing[tag === '?' ? 'untracked' : 'tracked'].push(path);
  return listing;
}
