import { appendFile, mkdir } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { git } from '../git';
import { withScratch } from '../scratch';
import { layChanges, layDown, type Snapshot } from '../snapshot';

/** A repository of the user's as it was at one commit. */
export interface CheckoutOrder {
  root: string;
  commit: string;
  /** Globs of what neither the folder nor its history may hold. */
  hidden: readonly string[];
}

/** A history that somebody made up, the oldest commit first. */
export interface WrittenCommit {
  message: string;
  branch?: string | undefined;
  files: Snapshot;
}

/** How many commits of the history come along. */
export const HISTORY_DEPTH = 200;

/** The user's own settings could run a filter, or sign. */
const PLAIN = {
  env: { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', GIT_NO_LAZY_FETCH: '1' },
};
const inCopy = (dir: string, ...args: string[]): Promise<Buffer> => git(dir, args, PLAIN);

async function init(dir: string): Promise<void> {
  await inCopy(dir, 'init', '--quiet', '--template=', '--initial-branch=main');
  await layDown(join(dir, '.git'), [['info/exclude', '/.venv\n/venv\nnode_modules\n']]);
  await mkdir(join(dir, '.git', 'hooks'));
  // A copy has other inodes, and git would read every file again to see that nothing changed.
  await appendFile(join(dir, '.git', 'config'), '\tcheckStat = minimal\n\ttrustctime = false\n');
}

/** Only what the commit can reach is transferred, so no later commit can be read by its hash either. */
async function fetchInto(dir: string, from: string, commit: string): Promise<void> {
  await init(dir);
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--keep'];
  await inCopy(dir, 'fetch', ...flags, `--depth=${HISTORY_DEPTH}`, '--', from, commit);
}

/** Fills an empty folder. The user's repository is only read. */
export async function checkOut(
  { root, commit, hidden }: CheckoutOrder,
  dir: string,
): Promise<void> {
  const fetch = async (from: string, tip: string): Promise<void> => {
    await fetchInto(dir, from, tip);
    await inCopy(dir, 'reset', '--quiet', '--hard', tip);
  };
  if (hidden.length === 0) return fetch(root, commit);
  await withScratch(async (between) => {
    await fetchInto(between, root, commit);
    const tip = await rewriteWithout(between, commit, hidden);
    await (tip ? fetch(between, tip) : init(dir));
  });
}

/** The same history without those paths, and without the commits that touched nothing else. Empty when nothing is left. */
async function rewriteWithout(
  dir: string,
  commit: string,
  hidden: readonly string[],
): Promise<string> {
  await inCopy(dir, 'update-ref', 'refs/heads/whole', commit);
  const kept = ['.', ...hidden.map((glob) => `:(exclude,glob)${glob}`)];
  const flags = ['--no-data', '--reencode=no', '--refspec=refs/heads/whole:refs/heads/kept'];
  const stdin = await inCopy(dir, 'fast-export', ...flags, 'refs/heads/whole', '--', ...kept);
  await git(dir, ['fast-import', '--quiet'], { ...PLAIN, stdin });
  return String(
    await inCopy(dir, 'for-each-ref', '--format=%(objectname)', 'refs/heads/kept'),
  ).trim();
}

const AUTHOR = ['-c', 'user.name=User', '-c', 'user.email=user@example.com'];

/** Fills an empty folder. The dates are fixed, so that the same commits always have the same hashes. */
export async function commitAll(commits: readonly WrittenCommit[], dir: string): Promise<void> {
  await init(dir);
  const first = commits[0]?.branch ?? 'main';
  await inCopy(dir, 'symbolic-ref', 'HEAD', `refs/heads/${first}`);
  const branches = new Set([first]);
  for (const [index, { message, branch, files }] of commits.entries()) {
    if (branch && index > 0) {
      await inCopy(dir, 'switch', '--quiet', ...(branches.has(branch) ? [] : ['--create']), branch);
      branches.add(branch);
    }
    await layChanges(dir, new Map(), files);
    await inCopy(dir, 'add', '--all');
    const date = new Date(Date.UTC(2025, 0, 6 + index, 10)).toISOString();
    const env = { ...PLAIN.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const flags = ['--quiet', '--allow-empty', '--allow-empty-message', '--file=-'];
    await git(dir, [...AUTHOR, 'commit', ...flags], { env, stdin: message });
  }
}
