import { cp, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { isInside, realPathInside, statOf } from '../system/files';
import { writing } from '../workspace/storage';
import type { TaskSettings } from '../workspace/tasks';
import { apart, isCopied, noteWorktree, settle } from './changes';
import type { TaskPlace } from './place';
import { failureOf, runCommand } from './shell';
import type { StageContext } from './stage-context';

function uncopyable(path: string): AssayError {
  const message = t`${path} cannot be copied: only a file or folder within the repository can.`;
  return new AssayError('BAD_USAGE', message);
}

/** The files to copy, from the project's folder in the user's checkout. */
export async function filesToCopy(
  { repository, prefix }: TaskPlace,
  { copyFiles = [] }: TaskSettings,
): Promise<string[]> {
  const project = join(repository.root, prefix);
  for (const path of copyFiles) {
    const full = resolve(project, path);
    if (
      full !== join(project, path).replace(/[/\\]$/, '') ||
      !isInside(repository.root, full) ||
      isInside(full, project) ||
      /(^|[/\\])\.git([/\\]|$)/i.test(path)
    )
      throw uncopyable(path);
    if (!(await statOf(full))) throw new AssayError('NOT_FOUND', t`${full} does not exist.`);
  }
  return copyFiles;
}

/** Makes the worktree and gives it what git does not hold, unless that is done. */
export async function setUp(job: StageContext): Promise<void> {
  const { task, worktree, signal, onProgress } = job;
  const { setupCmd, copyFiles } = task.record.settings;
  if (task.record.worktree && !(await worktree.exists())) {
    onProgress(t`The worktree has gone, so the task goes on from what was last verified.`);
    await task.update({ worktree: null });
  }
  if (!task.record.worktree) {
    onProgress(t`Making a worktree`);
    await worktree.create(signal, task.record.tree);
    await task.update({
      worktree: { set_up: '', leftovers: {}, copied: [], written: [], changed_before: null },
    });
  }
  await settle(job, task.record.worktree?.set_up === '');
  const wanted = hashOf(setupCmd, copyFiles);
  if (task.record.worktree?.set_up === wanted) return;
  await copyIn(job);
  if (setupCmd) {
    onProgress(t`Setting up: ${setupCmd}`);
    const log = 'setup.log';
    const ending = await apart(
      job,
      () => runCommand(job, { line: setupCmd, log, keepsSecrets: true }),
      true,
    );
    if (ending.code !== 0)
      throw new AssayError(
        'SETUP_FAILED',
        `${failureOf(setupCmd, ending)} ${ending.excerpt.slice(-300)}`,
        t`Its output is in ${join(task.outputDir, log)}.`,
      );
  }
  await noteWorktree(task, { set_up: wanted });
}

async function copyIn(job: StageContext): Promise<void> {
  const { repository, worktree, prefix, task } = job;
  for (const path of await filesToCopy(job, task.record.settings)) {
    const copy = resolve(worktree.dir, prefix, path);
    await writing(copy, async () => {
      // Through a link, this would replace a file of the user's.
      if (!(await realPathInside(worktree.dir, dirname(copy)))) throw uncopyable(path);
      await rm(copy, { recursive: true, force: true });
      await cp(join(repository.root, prefix, path), copy, { recursive: true, dereference: true });
    });
  }
  const copied = (await worktree.dirty()).tracked.filter((path) => isCopied(job, path));
  await noteWorktree(task, { copied });
}
