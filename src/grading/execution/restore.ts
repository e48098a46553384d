import { Minimatch } from '../../base/lazy/minimatch';
import { lazily } from '../../base/memo';
import type { ExecutableCheck } from '../../formats/checks/kinds';
import { changedPaths, layChanges } from '../../system/snapshot';
import type { Work } from '../work';

/** Some systems would take CONFTEST.PY for conftest.py. */
const OPTIONS = {
  dot: true,
  nocase: true,
  nocomment: true,
  nonegate: true,
  platform: 'linux',
} as const;

/** Tells whether a path is one of these, or fits one of them as a glob. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const patterns = lazily(() => globs.map((glob) => new Minimatch(glob, OPTIONS)));
  return (path) => globs.includes(path) || patterns().some((pattern) => pattern.match(path));
}

/** The work as a check wants to find it: with what it restores as it was at the start, and without what it removes. */
export function restoredFor(check: ExecutableCheck, work: Work): Work {
  if (check.type !== 'command_succeeds' || !(check.restore ?? check.remove)) return work;
  const after = new Map(work.after);
  for (const path of changedPaths(work.before, work.after).filter(matcherOf(check.restore ?? []))) {
    const original = work.before.get(path);
    if (original) after.set(path, original);
    else after.delete(path);
  }
  for (const path of check.remove ?? []) after.delete(path);

  const { folder } = work;
  const fill = async (dir: string): Promise<void> => {
    await folder?.fill(dir);
    await layChanges(dir, work.after, after);
  };
  return { ...work, after, folder: folder && { ...folder, fill } };
}
