import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import { planResume, ResultStore } from '../../compare';
import {
  folderOfJob,
  type Improvement,
  jobInWords,
  type JobRun,
  jobsOn,
  planRest,
} from '../../jobs';
import type { CommitCases } from '../../own-work';
import { TaskFolder } from '../../workspace';
import { loadStore, reportProject, runPlan } from '../compare/projects';
import { nothingToDo, oneOf } from '../dialogs';
import type { Host, UnfinishedJob } from '../host';
import { reportIteration } from '../improve/iterate';
import type { CommandTarget } from '../library/pick-entries';
import { notify, notifyAbout } from '../messages';
import { finishCommitCases } from '../own-work/from-commits';
import { contextFromSettings } from '../settings';
import { reportImprovement } from '../skill-page/commands';
import { resumeTask } from '../tasks/carry-out';
import { performJob, resuming } from './perform';

const NOTHING_LEFT = t`There is nothing to resume.`;

/** A row or a notification names a job, a project's folder, or both. */
function subjectOf(clicked: unknown): { id?: string; dir?: string } {
  if (typeof clicked === 'string') return { dir: clicked };
  const { job, dir } = isRecord(clicked) ? clicked : {};
  if (typeof dir === 'string') return { dir };
  return isRecord(job) ? { id: String(job.id) } : {};
}

async function runFor(host: Host, { clicked }: CommandTarget): Promise<JobRun | undefined> {
  const { id, dir } = subjectOf(clicked);
  if (dir) return host.runs.of(dir);
  if (id) return host.runs.withId(id);
  const choices = host.runs.all.map((run) => ({ run, label: oneLine(run.record.name) }));
  return (await oneOf(choices, t`Which one?`, t`Nothing is running in this window.`)).run;
}

export async function pause(host: Host, target: CommandTarget): Promise<void> {
  host.runs.pause(await runFor(host, target));
}

export async function stop(host: Host, target: CommandTarget): Promise<void> {
  (await runFor(host, target))?.stop();
}

/** Goes on with a job of any kind: the one clicked, the only one, or the user's pick. */
export async function resume(host: Host, { clicked }: CommandTarget): Promise<void> {
  const { id, dir } = subjectOf(clicked);
  const meant = host.runs.all.filter(
    (run) => !(id ?? dir) || run.record.id === id || run.dir === dir,
  );
  await Promise.all(meant.map((run) => host.runs.afterPause(run)));
  if (dir && host.runs.of(dir)) {
    host.dashboards.show(dir);
    return;
  }
  const all = (await host.jobs()).filter(({ job }) => !host.runs.withId(job.id));
  const fitting = dir
    ? jobsOn(
        all.map(({ job }) => job),
        dir,
      )
    : [];
  const wanted = id ?? (fitting.find((job) => host.runs.agreed.has(job.id)) ?? fitting[0])?.id;
  const found = (id ?? dir) ? all.find(({ job }) => job.id === wanted) : await pick(all);
  if (found) return goOn(host, found);
  if (!dir) throw nothingToDo(NOTHING_LEFT);
  // A finished project can lack something again, as when a result's file is deleted.
  const [context, store] = [contextFromSettings(), await loadStore(dir)];
  await runPlan(host, context, ({ signal }) => planResume(context, store, signal));
}

async function pick(all: UnfinishedJob[]): Promise<UnfinishedJob> {
  const choices = all
    .filter(({ job }) => job.status !== 'running')
    .map((one) => ({ ...one, label: oneLine(one.job.name), description: jobInWords(one.job) }));
  return oneOf(choices, t`Which one?`, NOTHING_LEFT);
}

async function goOn(host: Host, { workspace, job }: UnfinishedJob): Promise<void> {
  const dir = folderOfJob(workspace, job);
  const { kind } = job.scope;
  if (kind === 'task') return resumeTask(host, await TaskFolder.open(workspace, dir ?? ''));
  const library = { ...(await host.library()), workspace };
  const { context, dialog } = await resuming(host, workspace, job);
  const outcome = await performJob(
    host,
    context,
    (controls) => planRest(context, library, job, controls),
    dialog,
  );
  const { value, sentence, file, stop, isKept } = outcome;
  if (value instanceof ResultStore) {
    if (kind === 'iteration') await reportIteration(host, { ...outcome, value });
    else reportProject(host, { ...outcome, value });
    return;
  }
  if (kind === 'improve')
    return reportImprovement(host, { ...outcome, value: value as Improvement });
  if (kind === 'commits') {
    await finishCommitCases(host, { ...outcome, value: value as CommitCases });
    return;
  }
  if (stop && !isKept) throw stop;
  if (stop || kind === 'check' || kind === 'projects') return;
  const opener = kind === 'recomposition' ? 'assay.draft.open' : 'vscode.open';
  if (file) notify('info', sentence, [t`Open`, opener, vscode.Uri.file(file)]);
  else if (dir) notifyAbout(dir, 'info', sentence, [t`Open Dashboard`, 'assay.openDashboard', dir]);
  else notify('info', sentence);
}
