import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { unique } from '../../base/values';
import { catalogue } from '../../library';
import { deleteTask, reportOf, saveTaskAsCase, type TaskReport } from '../../tasks';
import { listTasks, TaskFolder } from '../../workspace';
import { askToDelete, askWithSuggestions, oneOf, withProgress } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { notify, withdrawToasts } from '../messages';
import { resumeTask } from './carry-out';
import { showTaskDiff } from './diff';
import { TaskRow, taskSummary } from './rows';

/** The task that a command is about: the one clicked, the only one that fits, or the user's pick. */
async function taskFor(
  host: Host,
  { clicked }: CommandTarget,
  fits: (report: TaskReport) => boolean,
): Promise<TaskFolder> {
  const { workspace } = await host.library();
  const dir = clicked instanceof TaskRow ? clicked.dir : clicked;
  if (typeof dir === 'string') return TaskFolder.open(workspace, dir);
  const reports = await Promise.all(
    (await listTasks(workspace)).items.map((task) => reportOf(task, process.env)),
  );
  const choices = reports.filter(fits).map((report) => ({
    dir: report.folder,
    label: oneLine(report.name),
    description: taskSummary(report),
  }));
  return TaskFolder.open(
    workspace,
    (await oneOf(choices, t`Which task?`, t`There is no task that this applies to.`)).dir,
  );
}

export async function resume(host: Host, target: CommandTarget): Promise<void> {
  const task = await taskFor(
    host,
    target,
    ({ stage, status }) => stage !== 'done' && status !== 'running',
  );
  await resumeTask(host, task);
}

export async function stop(host: Host, target: CommandTarget): Promise<void> {
  const { dir } = await taskFor(host, target, ({ folder }) => !!host.runs.of(folder));
  host.runs.of(dir)?.stop();
}

export async function openDiff(host: Host, target: CommandTarget): Promise<void> {
  await showTaskDiff(await taskFor(host, target, ({ changed }) => changed.length > 0));
}

export async function saveAsCase(host: Host, target: CommandTarget): Promise<void> {
  const [task, library] = [await taskFor(host, target, () => true), await host.library()];
  const { entries } = await catalogue(library, 'baseline');
  const stored = entries.filter(({ asset, archived }) => asset && !archived);
  const names = unique(['Tasks', ...stored.map(({ name }) => name)]);
  const baseline = await askWithSuggestions(t`The baseline to add it to`, names);
  notify(
    'info',
    await withProgress(t`Saving the case…`, () => saveTaskAsCase(library, task, baseline)),
  );
}

export async function remove(host: Host, target: CommandTarget): Promise<void> {
  const task = await taskFor(host, target, ({ status }) => status !== 'running');
  await task.assertIdle();
  const detail = t`Its branch stays. Work that is not on a branch is deleted for good.`;
  await askToDelete([task.record], detail);
  await deleteTask(task, process.env);
  await withdrawToasts(task.dir);
}
