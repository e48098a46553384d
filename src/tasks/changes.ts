import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pMap from 'p-map';
import { unique } from '../base/values';
import { PLACEHOLDERS } from '../claude/agent/bounds';
import { ifPresent, portablePath } from '../system/files';
import type { Step } from '../workspace/projects/agent-run';
import { READ_AT_ONCE } from '../workspace/storage';
import type { TaskFolder, TaskRecord } from '../workspace/tasks';
import type { StageContext } from './stage-context';

const INSTALLED = /(^|\/)(node_modules|__pycache__|\.venv)\/|\/$/;
const EMPTY = createHash('sha256').digest('hex');

async function stateOf(file: string): Promise<string> {
  const found = await ifPresent(lstat(file));
  if (!found?.isFile()) return found ? `other ${found.mtimeMs}` : 'gone';
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** Changes what the task's record says of its worktree, if it has one. */
export function noteWorktree(
  task: TaskFolder,
  changes: Partial<NonNullable<TaskRecord['worktree']>>,
): Promise<void> {
  const { worktree } = task.record;
  return task.update({ worktree: worktree && { ...worktree, ...changes } });
}

/** Whether a path is, or is in, one of those that are copied from the user's checkout. */
export function isCopied({ task, prefix }: StageContext, path: string): boolean {
  return (task.record.settings.copyFiles ?? []).some((root) =>
    `${path}/`.startsWith(posix.join(prefix, root.replaceAll('\\', '/'), '/')),
  );
}

/** Each path that differs from the base, with its state. Nothing that only the user's checkout holds is among them. */
async function dirtyIn(job: StageContext): Promise<[path: string, state: string][]> {
  const { worktree, task } = job;
  const { tracked, untracked } = await worktree.dirty();
  const paths = unique([
    ...tracked.filter((path) => !task.record.worktree?.copied.includes(path)),
    ...untracked.filter((path) => !INSTALLED.test(path) && !isCopied(job, path)),
  ]);
  const states = await pMap(
    paths,
    async (path): Promise<[string, string]> => [path, await stateOf(join(worktree.dir, path))],
    READ_AT_ONCE,
  );
  const isPlaceholder = (path: string, state: string): boolean =>
    state === EMPTY &&
    !tracked.includes(path) &&
    path.split('/').some((name) => PLACEHOLDERS.includes(name));
  return states.filter(([path, state]) => !isPlaceholder(path, state));
}

/** The paths that an agent or the user has changed: whatever the task's commands did not leave. */
export async function changesIn(job: StageContext): Promise<string[]> {
  const leftovers = new Map(Object.entries(job.task.record.worktree?.leftovers ?? {}));
  return (await dirtyIn(job))
    .flatMap(([path, state]) => (leftovers.get(path) === state ? [] : path))
    .sort();
}

/**
 * Sets aside the new files that the last commands left. After a kill, the next run does it.
 * What a formatter or a generator does to a tracked file is part of the change, but not what the first install does.
 */
export async function settle(job: StageContext, isInstall: boolean): Promise<void> {
  const { worktree } = job.task.record;
  if (!worktree?.changed_before) return;
  const kept = new Set(worktree.changed_before);
  const tracked = new Set(isInstall ? [] : (await job.worktree.dirty()).tracked);
  const left = (await dirtyIn(job)).filter(
    ([path, state]) =>
      !kept.has(path) && (!tracked.has(path) || worktree.leftovers[path] === state),
  );
  await noteWorktree(job.task, { leftovers: Object.fromEntries(left), changed_before: null });
}

/** Runs commands whose output files, such as a build or a coverage report, are kept out of the change. */
export async function apart<T>(
  job: StageContext,
  commands: () => Promise<T>,
  isInstall = false,
): Promise<T> {
  const { task } = job;
  if (task.record.worktree) await noteWorktree(task, { changed_before: await changesIn(job) });
  return commands().finally(() => settle(job, isInstall));
}

export async function noteWritten({ task, worktree }: StageContext, steps: Step[]): Promise<void> {
  const { written = [] } = task.record.worktree ?? {};
  const paths = steps.flatMap((step) =>
    step.kind === 'tool' && step.status === 'done' && /^(Write|Edit)$/.test(step.tool)
      ? portablePath(worktree.dir, resolve(worktree.dir, String(step.input.file_path)))
      : [],
  );
  await noteWorktree(task, { written: unique([...written, ...paths]) });
}

/** What an agent wrote that no commit can hold: git ignores it, it was copied, or it is in a submodule. */
export async function leftOut({ task, worktree }: StageContext): Promise<string[]> {
  const { written = [], copied = [] } = task.record.worktree ?? {};
  const tracked = new Set(await worktree.tracked());
  const paths = written.filter(
    (path) => !task.record.changed.includes(path) && (!tracked.has(path) || copied.includes(path)),
  );
  const states = await pMap(paths, (path) => stateOf(join(worktree.dir, path)), READ_AT_ONCE);
  return paths.filter((_, index) => states[index] !== 'gone');
}
