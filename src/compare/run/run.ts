import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import {
  type Connection,
  modelsOf,
  policyFor,
  type RunContext,
  withConnection,
} from '../../runner/context';
import { endingOf, type JobControls } from '../../runner/job';
import type { Lock } from '../../workspace/lock';
import { keepCachedReport } from '../../workspace/projects/cached-report';
import {
  assertRunnable,
  lockProject,
  type Project,
  readProject,
  updateProject,
} from '../../workspace/projects/project';
import { recordName } from '../../workspace/projects/records';
import {
  removeUnfinishedResults,
  type ResultKey,
  writeSummary,
} from '../../workspace/projects/results';
import type { Slot } from '../design';
import { kindOf } from '../kinds';
import { ScoreTable } from '../report/score-table';
import { summarise, summaryFile } from '../report/summary';
import { leadSoFar } from '../report/verdict';
import { ResultStore } from '../result-store';
import { openRunner, ResultBuyer } from './buyer';
import { runRounds } from './race';

export interface ProjectOutcome {
  store: ResultStore;
  /** Why work is left, if any is. */
  stop?: AssayError | undefined;
}

/** Lends a project, read afresh, to the one process that may then change it. */
export async function whileLocked<T>(
  stale: Project,
  busy: AssayError,
  use: (project: Project, lock: Lock) => Promise<T>,
): Promise<T> {
  const lock = await lockProject(stale);
  if (!lock) throw busy;
  try {
    return await use(await readProject(stale.workspace, stale.dir), lock);
  } finally {
    await lock.release();
  }
}

/** The same for its results. */
export async function withLock<T>(
  stale: Project,
  use: (store: ResultStore, lost: AbortSignal) => Promise<T>,
): Promise<T> {
  assertRunnable(stale);
  const message = t`"${stale.config.name}" is already running in another window or terminal.`;
  const busy = new AssayError('PROJECT_BUSY', message, t`Let it finish, or stop it there.`);
  return whileLocked(stale, busy, async (project, lock) => {
    const store = await ResultStore.load(project);
    store.confirmLock = lock.confirm;
    return use(store, lock.lost);
  });
}

/** The part of a project to work on: one result, or a race's next round. */
export type ProjectPart = ResultKey | 'round';

export const WAITING = new AssayError('PAUSED', t`It has not been run yet.`);

/** Does whatever a project still lacks, or `only` a part of that. */
export function runProject(
  context: RunContext,
  project: Project,
  controls: JobControls,
  only?: ProjectPart,
): Promise<ProjectOutcome> {
  return withLock(project, async (store, lost) => {
    const signal = AbortSignal.any([controls.signal, lost]);
    const { config } = store.project;
    const { simulated, status } = config;
    // Only a run that was killed is still marked as running.
    if (status === 'running') await removeUnfinishedResults(project.dir);
    const models = modelsOf(await policyFor(context, project.workspace, config), config);
    controls.onEvent({ type: 'project', dir: project.dir, isSimulated: simulated });
    const outcome = await withConnection(context, { simulated, signal, models }, (connection) =>
      work(context, connection, store, { ...controls, signal }, only),
    );
    lost.throwIfAborted();
    await finish(outcome);
    return outcome;
  });
}

async function work(
  context: RunContext,
  connection: Connection,
  store: ResultStore,
  controls: JobControls,
  only: ProjectPart | undefined,
): Promise<ProjectOutcome> {
  const { project } = store;
  const { onEvent } = controls;
  const open = await openRunner(context, connection, store, controls);
  const { runner } = open;
  const leader = (): string | undefined =>
    kindOf(project.config).comparesSkills
      ? leadSoFar(new ScoreTable(store).running())?.leader?.label
      : undefined;
  const onSaved = (): void => onEvent({ type: 'progress', count: () => store.progress, leader });
  const buyer = new ResultBuyer(context, open, store, onSaved);
  const due = (): Slot[] =>
    buyer.due.filter((slot) => !only || only === 'round' || recordName(slot) === recordName(only));
  await buyer.assertReady(due());

  await updateProject(project, {
    status: 'running',
    stop_reason: null,
    paid_by: connection.info.model(project.config.cli_config.model).account.kind,
  });
  onSaved();
  // Once answers have been paid for, the other cases are worth finishing.
  const fault = store.held.length > 0 ? undefined : await buyer.faultyTest();
  if (fault) runner.pause(fault);
  const onClosed = (message: string | undefined): void => {
    if (message) onEvent({ type: 'notice', message });
    onSaved();
  };
  const [isOneRound, closed] = [only === 'round', project.config.race?.closed];
  await runRounds({ store, due, fill: (slots) => buyer.buy(slots), onClosed, isOneRound }).catch(
    (error: unknown) => runner.pause(toAssayError(error)),
  );
  await runner.close();

  const { done, total } = store.progress;
  const waits = isOneRound && project.config.race?.closed !== closed;
  return {
    store,
    stop: done < total ? (runner.stopReason ?? (waits ? WAITING : leftOver(store))) : undefined,
  };
}

function leftOver(store: ResultStore): AssayError {
  const causes = store.slots.flatMap((slot) => {
    const standing = store.standing(slot);
    return standing.state === 'unscored' || standing.state === 'broken' ? [standing.why] : [];
  });
  const { done, total } = store.progress;
  const message =
    causes.length === 0
      ? t`${plural(total - done, 'other result')} still to be run.`
      : t`${plural(causes.length, 'result')} could not be scored. ${causes[0] ?? ''}`;
  return new AssayError('RESULTS_UNSCORED', message);
}

/** Records how a project stands. */
export async function finish({ store, stop }: ProjectOutcome): Promise<void> {
  const { status, halt } = endingOf(stop);
  await updateProject(store.project, { status, stop_reason: halt });
  if (!kindOf(store.project.config).isRanked) return;
  await store.readReviews();
  const report = summarise(store);
  await writeSummary(store.project.dir, summaryFile(report));
  await keepCachedReport(store.project, report);
}
