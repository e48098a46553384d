import { realpath } from 'node:fs/promises';
import { allowedRepository } from '../../compare/folder/allowed';
import type { Library } from '../../library/library';
import { portablePath } from '../../system/files';
import { Repository } from '../../system/repository';
import { openFoldersOf } from '../transcripts/files';
import type { PastSession } from '../transcripts/session';

/** A session's repository as it was at one request. */
export interface RepositoryThen {
  repository: Repository;
  /** From the open folder, as a case names it. */
  path: string;
  commit: string;
}

/** Undefined when the repository is gone or is not open, or when its commit at that time cannot be known. */
export async function repositoryThen(
  library: Library,
  { cwd, commits, turns }: PastSession,
  position: number,
): Promise<RepositoryThen | undefined> {
  const root = await allowedRepository(cwd, await openFoldersOf(library)).catch(() => undefined);
  const repository = root && (await Repository.at(root, process.env).catch(() => undefined));
  if (!repository) return undefined;

  const askedAt = Date.parse(turns[position]?.at ?? '');
  const noted = commits.map(({ hash, at }) => ({ hash, time: Date.parse(at) }));
  // The user may have committed or switched branch by hand, which only git's own log of that shows.
  const log =
    (await repository.ask('log', '--walk-reflogs', '--date=unix', '--format=%H %gd')) ?? '';
  const moved = [...log.matchAll(/^(\w+) \S+@\{(\d+)\}$/gm)]
    // Its times are whole seconds, so a move is certain only a second later.
    .map(([, hash = '', seconds]) => ({ hash, time: Number(seconds) * 1000 + 999 }));
  const [latest] = [...noted.toReversed(), ...moved]
    .filter(({ time }) => time <= askedAt)
    .sort((a, b) => b.time - a.time);
  const commit = latest && (await repository.commitOf(latest.hash));
  if (!commit) return undefined;
  return { repository, commit, path: portablePath(await realpath(library.folder), root) || '.' };
}
