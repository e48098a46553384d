import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { AssayError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { findGit, git, type GitOptions } from './git';

/** A user's git repository. Nothing here touches its checkout, its index or a branch that it has. */
export class Repository {
  private constructor(
    readonly root: string,
    readonly gitDir: string,
    private readonly userEnv: NodeJS.ProcessEnv,
  ) {}

  /** The repository that holds this folder. */
  static async at(dir: string, userEnv: NodeJS.ProcessEnv): Promise<Repository> {
    await findGit(userEnv);
    try {
      const args = ['rev-parse', '--show-toplevel', '--git-common-dir'];
      const [root = '', gitDir = ''] = String(await git(dir, args, { userEnv })).split('\n');
      return new Repository(await realpath(root), await realpath(resolve(dir, gitDir)), userEnv);
    } catch (error) {
      throw new AssayError(
        'NOT_A_REPOSITORY',
        t`${dir} is not in a git repository (${messageOf(error)}).`,
        t`Run "git init" there, and make a first commit.`,
      );
    }
  }

  /** What the command prints, without its last line break. */
  async git(args: string[], options: GitOptions = {}, cwd = this.root): Promise<string> {
    return String(await git(cwd, args, { ...options, userEnv: this.userEnv })).replace(/\n$/, '');
  }

  /** For a question that git answers with its exit code. */
  ask(...args: string[]): Promise<string | undefined> {
    return this.git(args).catch(() => undefined);
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', `${revision}^{commit}`);
  }

  /** Throws unless a branch of this name can be made: here, and as far as is known on every remote. */
  async assertFree(branch: string): Promise<void> {
    if (
      branch.startsWith('-') ||
      branch === 'HEAD' ||
      (await this.ask('check-ref-format', `refs/heads/${branch}`)) === undefined
    )
      throw new AssayError('BAD_USAGE', t`"${branch}" cannot be the name of a branch.`);
    const refs = await this.git([
      'for-each-ref',
      '--format=%(refname)',
      'refs/heads',
      'refs/remotes',
    ]);
    const clash = refs
      .split('\n')
      .map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ''))
      .find((name) => `${name}/`.startsWith(`${branch}/`) || branch.startsWith(`${name}/`));
    if (clash)
      throw new AssayError(
        'BRANCH_EXISTS',
        t`There is already a branch "${clash}".`,
        t`Give the task another branch.`,
      );
  }

  /** Makes the branch, unless it already is at this commit. */
  async createBranch(branch: string, commit: string): Promise<void> {
    if ((await this.commitOf(`refs/heads/${branch}`)) === commit) return;
    await this.assertFree(branch);
    await this.git(['update-ref', '--stdin'], { stdin: `create refs/heads/${branch} ${commit}\n` });
  }

  async push(remote: string, branch: string, commit: string, signal: AbortSignal): Promise<void> {
    await this.git(['push', '--no-follow-tags', '--', remote, `${commit}:refs/heads/${branch}`], {
      signal,
    });
  }
}
