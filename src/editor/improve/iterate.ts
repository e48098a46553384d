import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { z } from '../../base/zod';
import { ResultStore } from '../../compare';
import {
  candidateIn,
  canIterate,
  isUnfinished,
  iterationOf,
  type IterationPlan,
  type IterationRequest,
  planIteration,
  planResumption,
} from '../../improve';
import { iterationJob, type JobOutcome, jobsOn, listJobs } from '../../jobs';
import { IterationFolder, openProject, type Project, readDraft } from '../../workspace';
import { projectDir } from '../compare/projects';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { performJob } from '../jobs/perform';
import { resuming } from '../jobs/resuming';
import type { CommandTarget } from '../library/pick-entries';
import { type NotificationButton, notify } from '../messages';
import { answered, nothingToDo } from '../progress';
import { contextFromSettings } from '../settings';
import { showDiff } from '../show-text';
import { changeSearch } from './iterate-options';

async function storeFor(host: Host, { clicked }: CommandTarget): Promise<ResultStore> {
  const fits = ({ config }: Project): boolean =>
    canIterate(config) && config.status === 'completed';
  const none = t`There is no finished comparison yet. Compare some skills first.`;
  return ResultStore.load(await openProject(await projectDir(host, clicked, fits, none)));
}

async function isSearching(project: Project): Promise<boolean> {
  return isUnfinished(await new IterationFolder(project).read());
}

/** Starts an iteration, or goes on with the project's unfinished one. */
export async function iterate(host: Host, target: CommandTarget): Promise<void> {
  const store = await storeFor(host, target);
  host.dashboards.show(store.project.dir, 'iterate');
  if (host.runs.of(store.project.dir)?.isPausing === false) return;
  if (await isSearching(store.project)) return goOn(host, store, false);

  const context = contextFromSettings();
  const request: IterationRequest = {};
  let latest: IterationPlan;
  let hasOffered = false;
  const outcome = await performJob(
    host,
    context,
    async ({ signal }) =>
      iterationJob((latest = await planIteration(context, store, request, signal))),
    {
      asks: 'always',
      question: ({ name }) => t`Iterate on "${name}"?`,
      buttons: () => ({ [t`Change...`]: () => changeSearch(context, store, request, latest) }),
      around: async (prepare) => {
        const job = await prepare();
        const { shortage } = latest;
        if (hasOffered || !shortage) return job;
        hasOffered = true;
        if (!(await wantsMoreCases(shortage))) return job;
        request.moreCases = shortage.lacking;
        return prepare();
      },
    },
  );
  await reportIteration(host, outcome);
}

async function wantsMoreCases({
  sentence,
  lacking,
}: NonNullable<IterationPlan['shortage']>): Promise<boolean> {
  const write = t`Write ${plural(lacking, 'More Case')}`;
  const detail = t`${sentence}\n\nMore can be written first, blind to the candidates, and used for the proof alone.`;
  const question = t`There are few sealed cases.`;
  const pressed = vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    write,
    t`Go On`,
  );
  return (await answered(pressed)) === write;
}

/** Ends the search at the last finished round, and proves its champion. */
export async function finishIteration(host: Host, { clicked }: CommandTarget): Promise<void> {
  const dir = await projectDir(host, clicked, isSearching, t`No iteration is unfinished.`);
  host.runs.pause(host.runs.of(dir));
  await goOn(host, await ResultStore.load(await openProject(dir)), true);
}

async function goOn(host: Host, store: ResultStore, finish: boolean): Promise<void> {
  const { workspace, dir } = store.project;
  await host.runs.afterPause(host.runs.of(dir));
  const job = jobsOn(await listJobs(workspace), dir).find(
    ({ scope }) => scope.kind === 'iteration',
  );
  if (!job) throw nothingToDo(t`No iteration is unfinished.`);
  const { context, dialog } = await resuming(host, workspace, job);
  const ending = { question: () => t`End the search, and prove its champion?`, run: t`Prove` };
  const outcome = await performJob(
    host,
    context,
    async ({ signal }) => iterationJob(await planResumption(context, store, { finish }, signal)),
    { ...dialog, ...(finish && ending) },
  );
  await reportIteration(host, outcome);
}

/** Opens a proven draft for review, or says what was found if the user could miss it. */
export async function reportIteration(
  host: Host,
  { value, sentence, stop }: JobOutcome<ResultStore>,
): Promise<void> {
  if (stop) return;
  const [{ project }, report] = [value, await iterationOf(value)];
  const { dir, config } = project;
  const text = `${config.name}${config.simulated ? t` (simulated)` : ''}: ${sentence}`;
  const isWatched = host.dashboards.isVisible(dir);
  const draft = report?.best.draft && (await readDraft(project, report.best.draft));
  if (isWatched && draft && report.sealed.improved) {
    notify('info', text);
    await showReview(draft);
  } else if (!isWatched) {
    const review: NotificationButton[] = draft
      ? [[t`Review`, 'assay.draft.open', vscode.Uri.file(draft.file)]]
      : [];
    notify('info', text, ...review, [t`Open Dashboard`, 'assay.openDashboard', dir]);
  }
}

export async function showCandidate(_: Host, { clicked }: CommandTarget): Promise<void> {
  const { dir, id } = z.object({ dir: z.string(), id: z.string() }).parse(clicked);
  const log = await new IterationFolder(await openProject(dir)).read();
  if (!log) return;
  const candidate = candidateIn(log, id);
  const parent = candidateIn(log, candidate.parent ?? id);
  await showDiff(
    `${oneLine(parent.label, 30)} ↔ ${candidate.label}`,
    `${parent.text}\n`,
    `${candidate.text}\n`,
  );
}
