import { devNull } from 'node:os';
import { join } from 'node:path';
import { git } from '../git';
import { withScratch } from '../scratch';
import { layDown, type Snapshot } from '../snapshot';

/** What became of a folder's repository, as git prints it. */
export interface GitRecord {
  /** The last commits when the work began. Empty if there was no repository yet. */
  start: string;
  /** The branch, and what is not committed. */
  status: string;
  /** The commits that were made, with their messages and patches, and those that no branch leads to any more. */
  added: string;
  dropped: string;
  refs: string;
}

const MOST_COMMITS = '--max-count=20';
const MOST_CHARACTERS = 50_000;
/** None of these can name a program. */
const STATE = /^\.git\/(HEAD|index|packed-refs|shallow|refs\/.+|info\/exclude)$/;

/**
 * Undefined when the folder is no repository, or git cannot read it. The folder's own settings could
 * make git start a program, so git is given only its objects and refs. What is `hidden` shows in no commit either.
 */
export async function recordGit(
  work: string,
  before: Snapshot,
  after: Snapshot,
  ignored: readonly string[],
  hidden: readonly string[] = [],
): Promise<GitRecord | undefined> {
  if (!after.has('.git/HEAD')) return undefined;
  const excluded = hidden.map((path) => `:(exclude,literal)${path}`);
  const read = async (): Promise<GitRecord> => {
    const [tips = '', start = ''] = before.has('.git/HEAD')
      ? await withState(work, before, async (run) => [
          await run('rev-list', '--no-walk', '--all'),
          await run('log', '--all', '--max-count=8', '--format=%h%d %s'),
        ])
      : [];
    const known = tips.split('\n').filter(Boolean);
    return withState(work, after, async (run) => ({
      start,
      status: await run(
        ...['status', '--short', '--branch', '--ignore-submodules', '--', '.'],
        ...ignored.map((path) => `:(exclude)${path}`),
        ...excluded,
      ),
      added: await run(
        ...['log', MOST_COMMITS, '--reverse', '--format=commit %h%d%n%B', '--stat', '--patch'],
        ...['--all', '--not', ...known],
        ...(hidden.length > 0 ? ['--full-history', '--sparse', '--', '.', ...excluded] : []),
      ),
      dropped: await run('log', MOST_COMMITS, '--format=%h %s', ...known, '--not', '--all'),
      refs: await run('for-each-ref', '--count=30', '--format=%(refname) %(objectname:short)'),
    }));
  };
  return read().catch(() => undefined);
}

function withState<T>(
  work: string,
  folder: Snapshot,
  use: (run: (...args: string[]) => Promise<string>) => Promise<T>,
): Promise<T> {
  return withScratch(async (dir) => {
    await layDown(dir, [
      ...[...folder].filter(([path]) => STATE.test(path)),
      ['.git/refs/.keep', ''],
      ['.git/config', '[core]\n\tcheckStat = minimal\n\ttrustctime = false\n\tquotePath = false\n'],
    ]);
    const env = {
      GIT_DIR: join(dir, '.git'),
      GIT_WORK_TREE: work,
      GIT_OBJECT_DIRECTORY: join(work, '.git', 'objects'),
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
    };
    return use(async (...args) => {
      const printed = await git(work, args, { env, timeoutMs: 30_000 });
      return printed.toString('utf8', 0, MOST_CHARACTERS).trimEnd();
    });
  });
}
