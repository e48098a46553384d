import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { statOf } from './files';
import type { GitOptions } from './git';
import type { Repository } from './repository';
import { withScratch } from './scratch';

const DIFFERING = ['diff', '--name-only', '-z', '--no-renames', '--ignore-submodules'];
const pathsIn = (listing: string): string[] => listing.split('\0').filter(Boolean);

/** A second checkout of one commit, on no branch. */
export class Worktree {
  private readonly gitDir: string;

  constructor(
    private readonly repository: Repository,
    readonly dir: string,
    private readonly base: string,
  ) {
    this.gitDir = join(repository.gitDir, 'worktrees', basename(dir));
  }

  async exists(): Promise<boolean> {
    return Boolean((await statOf(this.dir)) && (await statOf(this.gitDir)));
  }

  /** In place of whatever an earlier try left. With a tree, it starts with that tree's changes. */
  async create(signal: AbortSignal, tree: string | null): Promise<void> {
    await this.remove();
    await this.repository.git(['worktree', 'add', '--detach', this.dir, this.base], { signal });
    if (tree) await this.git(['read-tree', '--reset', '-u', tree]);
  }

  /** Not by `git worktree prune`, which would also forget those of the user's that are on an unplugged disk. */
  async remove(): Promise<void> {
    for (const dir of [this.dir, this.gitDir])
      await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The files that differ from the base, and the new ones that are not ignored. */
  async dirty(): Promise<{ tracked: string[]; untracked: string[] }> {
    return {
      tracked: pathsIn(await this.git([...DIFFERING, this.base])),
      untracked: pathsIn(await this.git(['ls-files', '-z', '--others', '--exclude-standard'])),
    };
  }

  async tracked(): Promise<string[]> {
    return pathsIn(await this.git(['ls-files', '-z']));
  }

  /** Stores the base with these paths as they now are, and gives that tree's id. */
  treeWith(paths: readonly string[]): Promise<string> {
    return withScratch(async (scratch) => {
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      await this.git(['read-tree', this.base], { env });
      const update = (some: readonly string[], ...flags: string[]): Promise<string> =>
        this.git(['update-index', ...flags, '-z', '--stdin'], { env, stdin: some.join('\0') });
      // Git refuses to look for a file whose folder has become a link.
      const gone = pathsIn(await this.git([...DIFFERING, '--diff-filter=D', this.base]));
      const deleted = gone.filter((path) => paths.includes(path));
      const others = paths.filter((path) => !gone.includes(path));
      await update(deleted, '--force-remove');
      await update(others, '--add', '--remove', '--replace');
      return this.git(['write-tree'], { env });
    });
  }

  /** The folder's own `.git` file is not believed: whatever ran there could have pointed it elsewhere. */
  private git(args: string[], options: GitOptions = {}): Promise<string> {
    const env = { ...options.env, GIT_DIR: this.gitDir, GIT_WORK_TREE: this.dir };
    return this.repository.git(args, { ...options, env }, this.dir);
  }
}
