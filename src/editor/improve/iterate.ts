import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine, plural } from '../../base/text';
import { z } from '../../base/zod';
import type { ResultStore } from '../../compare';
import {
  candidateIn,
  canIterate,
  draftsOf,
  isSearching,
  iterationOf,
  type IterationPlan,
  type IterationRequest,
  planIteration,
} from '../../improve';
import { iterationJob, iterationJobOn, type JobOutcome, planIterationRest } from '../../jobs';
import type { RunContext } from '../../runner';
import {
  IterationFolder,
  openProject,
  type Project,
  readDraft,
  roundCount,
  SEARCH_MODES,
  targetScore,
} from '../../workspace';
import {
  budgetOption,
  changeOne,
  field,
  modelOption,
  numberField,
  type QuoteOption,
} from '../compare/compare-options';
import { loadStore, projectDir } from '../compare/projects';
import { askToConfirm, dismissed, nothingToDo } from '../dialogs';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { performJob, resuming } from '../jobs/perform';
import type { CommandTarget } from '../library/pick-entries';
import { type NotificationButton, notifyAbout } from '../messages';
import { contextFromSettings } from '../settings';
import { showDiff } from '../show-text';

const MODE_DETAILS = {
  standard: t`tries one edit in each round`,
  explore: t`tries three edits in each round, each made in a different way`,
  adaptive: t`tries two edits in each round, and changes its approach when the score stops rising`,
};

async function storeFor(host: Host, target: CommandTarget): Promise<ResultStore> {
  const fits = ({ config }: Project): boolean =>
    canIterate(config) && config.status === 'completed';
  const none = t`There is no finished comparison yet. Compare some skills first.`;
  return loadStore(await projectDir(host, target, fits, none));
}

/** Starts an iteration, or goes on with the project's unfinished one. */
export async function iterate(host: Host, target: CommandTarget): Promise<void> {
  await iterateOn(host, await storeFor(host, target), {});
}

/** `request` is what a new iteration begins with, and the user may change it in the quote. */
export async function iterateOn(
  host: Host,
  store: ResultStore,
  request: IterationRequest,
): Promise<void> {
  host.dashboards.show(store.project.dir, 'iterate');
  if (host.runs.of(store.project.dir)?.isPausing === false) return;
  if (await isSearching(store.project)) return goOn(host, store, false);

  const context = contextFromSettings();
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
        const { shortage, tooEasy } = latest;
        if (hasOffered) return job;
        hasOffered = true;
        if (tooEasy) await offerHarderCases(store, tooEasy);
        if (!shortage || !(await wantsMoreCases(shortage))) return job;
        request.moreCases = shortage.lacking;
        return prepare();
      },
    },
  );
  await reportIteration(host, outcome);
}

/** Lets the user change one thing, in place. */
async function changeSearch(
  context: RunContext,
  store: ResultStore,
  request: IterationRequest,
  { log }: IterationPlan,
): Promise<void> {
  const { params } = log;
  const choice = (
    label: string,
    description: string,
    choices: () => Promise<QuoteOption[]> | QuoteOption[],
  ): QuoteOption => ({ label, description, change: () => changeOne(label, choices()) });
  const startAt = (
    label: string,
    start: Pick<IterationRequest, 'base' | 'draft'>,
  ): QuoteOption => ({
    label: oneLine(label),
    change: () => void Object.assign(request, { base: undefined, draft: undefined }, start),
  });
  const options = [
    choice(t`Start from`, oneLine(candidateIn(log, params.start).label), async () => [
      ...store.design.variants
        .filter(({ key }) => log.candidates.some(({ id }) => id === key))
        .map(({ key, label }) => startAt(label, { base: key })),
      ...(await draftsOf(store.project)).map(({ number: draft, method }) =>
        startAt(t`Draft ${draft} (${term(method)})`, { draft }),
      ),
    ]),
    choice(t`How to search`, term(params.mode), () =>
      SEARCH_MODES.map((mode) => ({
        label: term(mode),
        description: MODE_DETAILS[mode],
        change: () => void (request.mode = mode),
      })),
    ),
    numberField(
      t`Limit on rounds`,
      params.max_rounds,
      roundCount,
      (rounds) => (request.rounds = rounds),
    ),
    numberField(
      t`Stop at this score`,
      params.stop_threshold,
      targetScore,
      (score) => (request.target = score),
    ),
    numberField(
      t`Limit on the skill's length, in tokens`,
      params.max_tokens,
      z.int().positive(),
      (tokens) => (request.maxTokens = tokens),
    ),
    field(t`What to keep or avoid`, params.rules, z.string(), (rules) => (request.rule = [rules])),
    modelOption(context, t`Model that edits`, 'iterate', log.proposer_model),
    budgetOption(context),
  ];
  await changeOne(t`Change this iteration`, options);
}

/** Ends the command unless the user wants to iterate all the same. */
async function offerHarderCases({ project }: ResultStore, why: string): Promise<void> {
  const write = t`Write Harder Cases...`;
  if (
    (await askToConfirm(t`There is little to improve on.`, why, write, t`Iterate Anyway`)) !== write
  )
    return;
  void vscode.commands.executeCommand('assay.writeHarderCases', project.dir);
  throw dismissed();
}

async function wantsMoreCases({
  sentence,
  lacking,
}: NonNullable<IterationPlan['shortage']>): Promise<boolean> {
  const write = t`Write ${plural(lacking, 'More Case')}`;
  const detail = t`${sentence}\n\nMore cases can be written first. The model that writes them sees none of the edits, and they are used only in the final test.`;
  return (
    (await askToConfirm(
      t`There are few held-back cases, so a small gain could not be shown to be real.`,
      detail,
      write,
      t`Go On`,
    )) === write
  );
}

/** Ends the search at the last finished round, and proves its champion. */
export async function finishIteration(host: Host, target: CommandTarget): Promise<void> {
  const dir = await projectDir(host, target, isSearching, t`There is no unfinished iteration.`);
  host.runs.pause(host.runs.of(dir));
  await goOn(host, await loadStore(dir), true);
}

async function goOn(host: Host, store: ResultStore, finish: boolean): Promise<void> {
  const { workspace, dir } = store.project;
  await host.runs.afterPause(host.runs.of(dir));
  const job = await iterationJobOn(store.project);
  if (!job) throw nothingToDo(t`There is no unfinished iteration.`);
  const { context, dialog } = await resuming(host, workspace, job);
  const ending = {
    question: () => t`End the search, and test the best version so far on the held-back cases?`,
    run: t`Test It`,
  };
  const outcome = await performJob(
    host,
    context,
    ({ signal }) => planIterationRest(context, store, job, signal, finish),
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
    notifyAbout(dir, 'info', text);
    await showReview(draft);
  } else if (!isWatched) {
    const review: NotificationButton[] = draft
      ? [[t`Review`, 'assay.draft.open', vscode.Uri.file(draft.file)]]
      : [];
    notifyAbout(dir, 'info', text, ...review, [t`Open Dashboard`, 'assay.openDashboard', dir]);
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
