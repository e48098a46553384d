import { devNull } from 'node:os';
import { resolve } from 'node:path';
import { AssayError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { type FileTree, UNLISTED } from './file-tree';
import { onPath } from './on-path';
import { type ProcessRequest, runProcess } from './process';

export interface GitOptions extends Pick<ProcessRequest, 'stdin' | 'signal' | 'timeoutMs'> {
  userEnv?: NodeJS.ProcessEnv;
  /** What is set on top of the user's environment. */
  env?: NodeJS.ProcessEnv;
}

/** A hook would run unasked, and could be one that an agent has just edited. */
const NO_HOOKS = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor='];
/** Started from a git hook, we would inherit these. */
const NOT_INHERITED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export async function findGit(env: NodeJS.ProcessEnv): Promise<string> {
  const [path] = await onPath('git', env);
  if (path) return path;
  const nextStep = t`Install git, or start Skill Assay with a PATH that has it.`;
  throw new AssayError('GIT_FAILED', t`git is not on the PATH.`, nextStep);
}

/** The one place that starts git. Returns what it prints. */
export async function git(
  cwd: string,
  args: string[],
  { userEnv = process.env, env, ...io }: GitOptions = {},
): Promise<Buffer> {
  const command = await findGit(userEnv);
  const chunks: Buffer[] = [];
  const exit = await runProcess({
    timeoutMs: 600_000,
    ...io,
    cwd,
    command,
    args: [...NO_HOOKS, ...args],
    env: { ...userEnv, ...NOT_INHERITED, GIT_TERMINAL_PROMPT: '0', ...env },
    encoding: 'latin1',
    onText: (stream, text) => {
      if (stream === 'stdout') chunks.push(Buffer.from(text, 'latin1'));
    },
  }).catch(() => undefined);
  io.signal?.throwIfAborted();
  if (!exit) throw new AssayError('GIT_FAILED', t`git or the folder is missing`);
  if (exit.code === 0) return Buffer.concat(chunks);
  // A remote's address may hold a password.
  const cause = oneLine(exit.stderr.replace(/\/\/[^/@\s]+@/g, '//'), 500);
  throw new AssayError('GIT_FAILED', `git ${args[0] ?? ''}: ${cause}`);
}

/** A folder as it was in a revision, and that revision's short id. */
export async function gitTree(
  dir: string,
  revision: string,
  unlisted = UNLISTED,
): Promise<FileTree & { commit: string }> {
  const args = ['rev-parse', '--short', '--verify', '--end-of-options', `${revision}^{commit}`];
  const found = await git(dir, args).catch((error: unknown) => {
    const message = t`There is no git revision "${revision}" in ${dir} (${messageOf(error)}).`;
    throw new AssayError('NOT_FOUND', message);
  });
  const commit = found.toString().trim();
  const listing = (await git(dir, ['ls-tree', '-r', '-l', '-z', commit])).toString();
  const blobs = new Map<string, { id: string; size: number }>();
  // Mode 100 is a plain file: links and submodules are passed over.
  for (const [, id = '', size, path = ''] of listing.matchAll(
    /(?:^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)/g,
  )) {
    if (!unlisted.test(path)) blobs.set(path, { id, size: Number(size) });
  }
  return {
    commit,
    list: () => Promise.resolve([...blobs.keys()].sort()),
    sizeOf: (path) => Promise.resolve(blobs.get(path)?.size),
    read: (path) => git(dir, ['cat-file', 'blob', blobs.get(path)?.id ?? '']),
  };
}

/** A file as it is in a commit or a tree; empty when it is not there. */
export function gitFile(dir: string, revision: string, path: string): Promise<Buffer> {
  return git(dir, ['cat-file', 'blob', `${revision}:${path}`]).catch(() => Buffer.alloc(0));
}

/** Safe in a folder that nobody has vouched for, whose config can name a program to fetch missing objects. */
function listFiles(dir: string, ...flags: string[]): Promise<string | undefined> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard', ...flags];
  const env = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
  return git(dir, args, { env, timeoutMs: 30_000 }).then(String, () => undefined);
}

/**
 * What git does not ignore below a folder, by relative path. A repository within it is one entry.
 * Undefined when git cannot say.
 */
export async function gitListing(
  dir: string,
): Promise<{ tracked: string[]; untracked: string[] } | undefined> {
  const output = await listFiles(dir, '-t', '--cached');
  if (output === undefined) return undefined;
  const listing = { tracked: [] as string[], untracked: [] as string[] };
  for (const [, tag, path = ''] of output.matchAll(/(\S) ([^\0]+?)\/?\0/g))
    listing[tag === '?' ? 'untracked' : 'tracked'].push(path);
  return listing;
}

/** The files and whole folders below `dir` that git ignores. None outside a repository. */
export async function ignoredBelow(dir: string): Promise<string[]> {
  const listing = (await listFiles(dir, '--ignored', '--directory')) ?? '';
  return listing.split('\0').flatMap((path) => (path ? resolve(dir, path) : []));
}
