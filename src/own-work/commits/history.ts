import { t } from '../../base/l10n';
import { sum } from '../../base/values';
import type { Repository } from '../../system/repository';
import { roleOf } from './file-roles';

export interface PastCommit {
  id: string;
  parents: string[];
  subject: string;
  message: string;
  files: CommittedFile[];
}

/** A plain file that a commit adds, changes or deletes. */
interface CommittedFile {
  path: string;
  /** Its new content, by git's id. A deleted file has none. */
  blob: string | undefined;
  changedLines: number;
}

/** Why a commit gives no case, as a sentence. */
export interface SkipReason {
  reason: string;
}

/** More than this is several tasks, and too much for one request to describe. */
const MOST_LINES = { code: 600, test: 1500 };

/** A partial clone's settings could name a program to fetch what it lacks. */
export const OFFLINE = { env: { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' } };
/** Nothing that the repository's settings name is run to make a diff. */
export const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

export const shortId = (id: string): string => id.slice(0, 8);

/** The newest first. Merges and commits with no parent have no files. */
export async function recentCommits(
  repository: Repository,
  head: string,
  count: number,
  signal: AbortSignal,
): Promise<PastCommit[]> {
  const flags = [`--max-count=${count}`, '--date-order', '--encoding=UTF-8'];
  const log = await repository.git(['rev-list', ...flags, '--format=%P%x00%B%x00', head, '--'], {
    ...OFFLINE,
    signal,
  });
  const commits = [...log.matchAll(/commit (\w+)\n([\w ]*)\0([^\0]*)\0/g)].map(
    ([, id = '', parents = '', message = '']): PastCommit => ({
      id,
      parents: parents.split(' ').filter(Boolean),
      subject: message.trim().split('\n')[0] ?? '',
      message: message.trim(),
      files: [],
    }),
  );
  const stdin = commits.map(({ id }) => `${id}\n`).join('');
  const changes = await repository.git([...DIFF, '--stdin', '-z', '--raw', '--numstat'], {
    ...OFFLINE,
    signal,
    stdin,
  });
  addFiles(commits, changes.split('\0'));
  return commits;
}

/** git prints a commit's id, then a status and a path for each file, then the lines of each. */
function addFiles(commits: readonly PastCommit[], fields: string[]): void {
  const byId = new Map(commits.map((commit) => [commit.id, commit.files]));
  let files: CommittedFile[] = [];
  let byPath = new Map<string, CommittedFile>();
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    const [, oldMode = '', mode = '', blob, status] =
      /^:(\d+) (\d+) \w+ (\w+) (\w)/.exec(field) ?? [];
    const [, added, removed, counted] = /^([\d-]+)\t([\d-]+)\t([^]+)/.exec(field) ?? [];
    if (status) {
      const isDeleted = status === 'D';
      const file = {
        path: fields[++at] ?? '',
        blob: isDeleted ? undefined : blob,
        changedLines: 0,
      };
      // Links and submodules are passed over.
      if ((isDeleted ? oldMode : mode).startsWith('100')) files.push(file);
      byPath.set(file.path, file);
    } else if (counted) {
      const file = byPath.get(counted);
      if (file) file.changedLines = Number(added) + Number(removed) || 0;
    } else [files, byPath] = [byId.get(field) ?? [], new Map<string, CommittedFile>()];
  }
}

export const linesOf = ({ files }: PastCommit, role: 'code' | 'test'): number =>
  sum(files.filter(({ path }) => roleOf(path) === role).map(({ changedLines }) => changedLines));

/** What rules a commit out before anything is run. */
export function whyNoCandidate(commit: PastCommit): string | undefined {
  const { parents, files } = commit;
  if (parents.length > 1) return t`It is a merge.`;
  if (parents.length === 0)
    return t`It is the first commit here, so there is nothing to start from.`;
  const hasCode = files.some(({ path }) => roleOf(path) === 'code');
  const hasTests = files.some(({ path, blob }) => blob && roleOf(path) === 'test');
  if (!hasCode) return hasTests ? t`It changes tests, and no code.` : t`It changes no code.`;
  if (!hasTests) return t`It adds or changes no test.`;
  if (linesOf(commit, 'code') > MOST_LINES.code)
    return t`It changes more than ${MOST_LINES.code} lines of code, which is too much for one request.`;
  if (linesOf(commit, 'test') > MOST_LINES.test)
    return t`It changes more than ${MOST_LINES.test} lines of tests, which is too much for one request.`;
  return undefined;
}
