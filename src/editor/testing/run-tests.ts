import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { sum } from '../../base/values';
import { batchOf, planComparison, ResultStore } from '../../compare';
import { batchJob, type Planner } from '../../jobs';
import { openProject } from '../../workspace';
import type { Host } from '../host';
import { type JobDialog, performJob } from '../jobs/perform';
import { contextFromSettings, modeFromSettings } from '../settings';
import type { Outcomes } from './outcomes';
import type { Suite } from './outline';

/** The cases of one suite that are to run, by their ids. */
export interface Selection {
  suite: Suite;
  cases: Map<string, vscode.TestItem>;
}

/** Runs each suite as a project of its own, with no control, under one quote. */
export async function runTests(
  host: Host,
  outcomes: Outcomes,
  selections: Selection[],
  {
    fresh,
    token,
    start,
  }: { fresh: boolean; token: vscode.CancellationToken; start: () => vscode.TestRun },
): Promise<void> {
  const [library, context] = [await host.library(), contextFromSettings()];
  await vscode.workspace.saveAll(false);
  const plan: Planner<undefined> = async ({ skipExec, signal }) => {
    const terms = {
      ...modeFromSettings(),
      repeats: 1,
      control: false,
      simulated: false,
      fresh,
      skipExec,
    };
    const parts = [];
    for (const {
      suite: { skill, label, reference },
      cases,
    } of selections) {
      const request = {
        name: t`${skill.name} on ${label}`,
        skills: [skill.id],
        baselines: [reference],
        only: [...cases.keys()],
      };
      parts.push(await planComparison(context, library, { ...terms, ...request }, signal));
    }
    const count = plural(sum(selections.map(({ cases }) => cases.size)), 'case');
    const head = { name: count, scope: t`${count}, each against its expected output` };
    return batchJob({ ...batchOf(library.workspace, parts, head), isBrief: true });
  };

  let finish = (): Promise<void> => Promise.resolve();
  const watch: JobDialog['watch'] = (job) => {
    const run = start();
    for (const each of [token, run.token]) each.onCancellationRequested(() => job.stop());
    for (const { cases } of selections) cases.forEach((item) => run.enqueued(item));
    const suites = [...selections];
    let reports = Promise.resolve();
    let follow: ((isOver: boolean) => void) | undefined;
    finish = () => (follow?.(true), reports.finally(() => run.end()));
    return (event) => {
      if (event.type === 'step') run.appendOutput(`${oneLine(event.message)}\r\n`);
      if (event.type === 'progress') follow?.(false);
      if (event.type !== 'project') return;
      follow?.(true);
      const waiting = new Map(suites.shift()?.cases);
      waiting.forEach((item) => run.started(item));
      const loaded = openProject(event.dir).then((project) => ResultStore.load(project));
      follow = (isOver) => {
        reports = reports.then(async () => report(outcomes, run, await loaded, waiting, isOver));
      };
    };
  };
  const { stop, isKept } = await performJob(host, context, plan, { watch }).finally(() => finish());
  if (stop && !isKept && stop.code !== 'RESULTS_UNSCORED') throw stop;
}

/** Reports the cases that have a score, and once the run is over the rest too. */
async function report(
  outcomes: Outcomes,
  run: vscode.TestRun,
  store: ResultStore,
  waiting: Selection['cases'],
  isOver: boolean,
): Promise<void> {
  await store.catchUp();
  const ready = store.slots.flatMap((slot) => {
    const { id } = slot.trial.testCase;
    const item = waiting.get(id);
    if (!item || (!isOver && store.lacksScore(slot))) return [];
    waiting.delete(id);
    return item;
  });
  await outcomes.show(run, store, ready);
}
