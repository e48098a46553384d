import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { portablePath } from '../system/files';
import { Repository } from '../system/repository';
import { Worktree } from '../system/worktree';
import type { TaskRecord } from '../workspace/tasks';
import type { Workspace } from '../workspace/workspace';

/** Where a task's work is done. */
export interface TaskPlace {
  repository: Repository;
  worktree: Worktree;
  /** The project's folder within the repository; empty at its root. */
  prefix: string;
}

export const projectOf = (workspace: Workspace, record: TaskRecord): string =>
  resolve(workspace.root, record.project_path);

/** Outside the checkout, whose tools would pick it up, and outside the temporary folder, which a restart empties. */
export function worktreeDir({ id }: TaskRecord, env: NodeJS.ProcessEnv): string {
  const state = [env.XDG_STATE_HOME, env.LOCALAPPDATA].find(Boolean);
  return join(
    state ?? join(env.HOME ?? homedir(), '.local', 'state'),
    'skill-assay',
    'worktrees',
    `task-${id.slice(0, 13)}`,
  );
}

export async function placeOf(
  workspace: Workspace,
  record: TaskRecord,
  env: NodeJS.ProcessEnv,
): Promise<TaskPlace> {
  const project = projectOf(workspace, record);
  const repository = await Repository.at(project, env);
  return {
    repository,
    worktree: new Worktree(repository, worktreeDir(record, env), record.base),
    prefix: portablePath(repository.root, await realpath(project)),
  };
}

export async function assertCanCommit(repository: Repository): Promise<void> {
  if (!(await repository.ask('var', 'GIT_COMMITTER_IDENT')))
    throw new AssayError(
      'GIT_FAILED',
      t`git does not know who you are, so it could not commit.`,
      t`Set user.name and user.email with "git config".`,
    );
}
