import * as vscode from 'vscode';
import { type ErrorCode, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { folderOfJob } from '../../jobs';
import type { RunContext } from '../../runner';
import { planTask, resumedTask, type TaskDraft, type TaskTerms, termsToResume } from '../../tasks';
import { type TaskFolder, taskSettings, type TaskSettings } from '../../workspace';
import {
  budgetOption,
  changeOne,
  field,
  modelOption,
  numberField,
  type QuoteOption,
} from '../compare/compare-options';
import { askToConfirm } from '../dialogs';
import type { Host } from '../host';
import { type JobDialog, performJob, resuming } from '../jobs/perform';
import { saveEdits } from '../library/pick-entries';
import { inert, notify, notifyAbout } from '../messages';
import { contextFromSettings, setting } from '../settings';
import { withHome } from '../start/places';
import { savedWebhook } from '../webhook';
import { showTaskDiff } from './diff';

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
      await askToConfirm(inert(message), inert(nextStep), CHANGE);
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
    notifyAbout(task.dir, 'info', `${name}: ${sentence}`, [
      t`Go On`,
      'assay.task.resume',
      task.dir,
    ]);
  } else {
    await showTaskDiff(task);
    notifyAbout(task.dir, 'info', `${name}: ${sentence}`, [
      t`Save as Case`,
      'assay.task.saveAsCase',
      task.dir,
    ]);
  }
}

type TextSetting = 'setupCmd' | 'verifyCmd' | 'startCmd' | 'devUrl' | 'remote' | 'notifyUser';

/** Lets the user change one thing, in place. A blank clears a setting. */
async function changeTask(context: RunContext, settings: TaskSettings): Promise<void> {
  const { shape } = taskSettings;
  const text = (label: string, key: TextSetting): QuoteOption =>
    field(
      label,
      settings[key] ?? '',
      z.preprocess((typed: string) => typed.trim() || undefined, shape[key]),
      (value) => (settings[key] = value),
    );
  const options = [
    text(t`Verify command`, 'verifyCmd'),
    text(t`Setup command`, 'setupCmd'),
    field(
      t`Files to copy, with commas between them`,
      settings.copyFiles?.join(', ') ?? '',
      z.string(),
      (typed) => (settings.copyFiles = typed.split(',').flatMap((path) => path.trim() || [])),
    ),
    text(t`Command that serves a web project`, 'startCmd'),
    text(t`Address of that server`, 'devUrl'),
    field(t`Branch`, settings.branch ?? '', shape.branch, (branch) => (settings.branch = branch)),
    text(t`Remote to push to`, 'remote'),
    numberField(
      t`Limit on retries`,
      settings.maxRetries,
      shape.maxRetries.unwrap(),
      (count) => (settings.maxRetries = count),
    ),
    text(t`User to mention in the notice`, 'notifyUser'),
    modelOption(
      context,
      t`Model`,
      'task',
      context.flags.scenarios?.task?.model ?? context.preferences.scenarios?.task?.model ?? '',
    ),
    budgetOption(context),
  ];
  await changeOne(t`Change this task`, options);
}
