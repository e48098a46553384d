import * as vscode from 'vscode';
import { type ErrorCode, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { folderOfJob } from '../../jobs';
import type { RunContext } from '../../runner';
import { planTask, resumedTask, type TaskDraft, type TaskTerms, termsToResume } from '../../tasks';
import type { TaskFolder } from '../../workspace';
import type { Host } from '../host';
import { type JobDialog, performJob } from '../jobs/perform';
import { resuming } from '../jobs/resuming';
import { saveEdits } from '../library/pick-entries';
import { inert, notify } from '../messages';
import { answered } from '../progress';
import { contextFromSettings, setting, withHome } from '../settings';
import { savedWebhook } from '../webhook';
import { showTaskDiff } from './diff';
import { changeTask } from './options';

const CHANGE = t`Change...`;

/** What another setting can mend. The requirement that the user typed is not lost to these. */
const MENDABLE: ErrorCode[] = [
  'BAD_USAGE',
  'BRANCH_EXISTS',
  'NOT_FOUND',
  'PORT_BUSY',
  'NO_BROWSER',
];

export async function resumeTask(host: Host, task: TaskFolder): Promise<void> {
  await saveEdits(task.planFile);
  const found = (await host.jobs()).find(
    ({ job }) => folderOfJob(task.workspace, job) === task.dir,
  );
  const draft = await resumedTask(task);
  await carryOut(host, draft, found && (await resuming(host, task.workspace, found.job)));
}

/** Quotes a task, lets the user change it, gets consent to its commands, and runs it. */
export async function carryOut(
  host: Host,
  draft: TaskDraft,
  { context, dialog }: { context: RunContext; dialog: JobDialog } = {
    context: contextFromSettings(),
    dialog: {},
  },
): Promise<void> {
  const library = await host.library();
  const { name, stage, settings } = draft.record;
  const terms: TaskTerms = {
    ...termsToResume(dialog.earlier),
    browser: withHome(setting('tasks.browser', z.string())) || undefined,
    webhook: await savedWebhook(),
  };
  const mending = <T>(prepare: () => Promise<T>): Promise<T> =>
    prepare().catch(async (error: unknown) => {
      const { code, message, nextStep } = toAssayError(error);
      if (!MENDABLE.includes(code)) throw error;
      const options = { modal: true, detail: inert(nextStep) };
      await answered(vscode.window.showWarningMessage(inert(message), options, CHANGE));
      await changeTask(context, settings);
      return mending(prepare);
    });
  const planFirst = (): 'run' => ((terms.planOnly = true), 'run');
  const {
    value: task,
    stop,
    sentence,
    record,
  } = await performJob(
    host,
    context,
    async ({ signal, skipExec }) => {
      if (skipExec) terms.hooks = false;
      const job = await planTask(context, library, draft, terms, signal);
      const accept: typeof job.accept = async () => {
        await vscode.commands.executeCommand('assay.tasks.focus', { preserveFocus: true });
        return job.accept();
      };
      return { ...job, accept };
    },
    {
      question: () => t`Start "${name}"?`,
      ...dialog,
      skip: t`Without Hooks`,
      around: mending,
      buttons: () => ({
        [t`Plan First`]: stage === 'plan' ? planFirst : undefined,
        [CHANGE]: () => changeTask(context, settings),
      }),
    },
  );
  const { status, notice_problem } = task.record;
  if (notice_problem) notify('warning', notice_problem);
  if (stop) return;
  if (status === 'waiting') {
    host.runs.agreed.add(record.id);
    await vscode.window.showTextDocument(vscode.Uri.file(task.planFile));
    notify('info', `${name}: ${sentence}`, [t`Go On`, 'assay.task.resume', task.dir]);
  } else {
    await showTaskDiff(task);
    notify('info', `${name}: ${sentence}`, [t`Save as Case`, 'assay.task.saveAsCase', task.dir]);
  }
}
