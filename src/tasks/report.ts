import { t } from '../base/l10n';
import { listOf, plural } from '../base/text';
import { round } from '../base/values';
import type { TaskFolder, TaskRecord } from '../workspace/tasks';
import { worktreeDir } from './place';

/** A task as `assay task --json`, the Tasks tree and a webhook have it. */
export interface TaskReport extends Pick<
  TaskRecord,
  | 'id'
  | 'name'
  | 'created_at'
  | 'stage'
  | 'stop_reason'
  | 'base'
  | 'changed'
  | 'left_out'
  | 'commit'
  | 'pushed'
  | 'attempts'
  | 'notice_problem'
  | 'usage'
> {
  status: TaskRecord['status'] | 'interrupted';
  /** How it stands. */
  sentence: string;
  skill: string | null;
  branch: string;
  folder: string;
  worktree: string | null;
}

export function sentenceOf(
  { settings, changed, left_out, attempts, pushed, stop_reason }: TaskRecord,
  status: TaskReport['status'],
): string {
  switch (status) {
    case 'succeeded':
      return [
        t`Verified after ${plural(attempts.length, 'attempt')}: ${plural(changed.length, 'file')} committed to ${settings.branch}.`,
        pushed ? t`Pushed to ${settings.remote ?? ''}.` : [],
        left_out.length > 0
          ? t`It may also need ${listOf(left_out, 5)}, which the agent wrote but a commit cannot hold (ignored, copied or in a submodule). The worktree is kept.`
          : [],
      ]
        .flat()
        .join(' ');
    case 'running':
      return t`It is running.`;
    case 'waiting':
      return t`The plan is ready to be read and edited.`;
    case 'interrupted':
      return t`It was stopped, and can go on from where it was.`;
    case 'stopped':
    case 'failed':
      return stop_reason?.message ?? '';
  }
}

export async function reportOf(task: TaskFolder, env: NodeJS.ProcessEnv): Promise<TaskReport> {
  const { record } = task;
  const status =
    record.status === 'running' && !(await task.isRunning()) ? 'interrupted' : record.status;
  return {
    id: record.id,
    name: record.name,
    created_at: record.created_at,
    status,
    stage: record.stage,
    sentence: sentenceOf(record, status),
    stop_reason: record.stop_reason,
    skill: record.skill?.name ?? null,
    branch: record.settings.branch,
    base: record.base,
    commit: record.commit,
    pushed: record.pushed,
    changed: record.changed,
    left_out: record.left_out,
    attempts: record.attempts,
    notice_problem: record.notice_problem,
    folder: task.dir,
    worktree: record.worktree && worktreeDir(record, env),
    usage: { ...record.usage, cost_usd: round(record.usage.cost_usd, 6) },
  };
}
