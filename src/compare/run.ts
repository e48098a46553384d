import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import { keepGlimpse } from '../workspace/glimpse';
import {
  assertRunnable,
  lockProject,
  type Project,
  readProject,
  updateProject,
} from '../workspace/project';
import { recordName } from '../workspace/records';
import { removeUnfinishedResults, type ResultKey, writeSummary } from '../workspace/results';
import { endingOf, type JobControls } from '../runner/job';
import { modelsOf, policyFor, withConnection, type Connection, type Lab } from '../runner/lab';
import { openRunner, ResultBuyer } from './buyer';
import type { Slot } from './design';
import { kindOf } from './kinds';
import { Ledger } from './ledger';
import { runRounds } from './race';
import { summarise, summaryFile } from './summary';

export interface RunOutcome {
  ledger: Ledger;
  /** Why work is left, if any is. */
  stop?: AssayError | undefined;
}

/** Lends a project's results, read afresh, to the one process that may then change them. */
export async function withLock<T>(
  stale: Project,
  use: (ledger: Ledger, lost: AbortSignal) => Promise<T>,
): Promise<T> {
  assertRunnable(stale);
  const lock = await lockProject(stale);
  if (!lock) {
    const message = t`"${stale.config.name}" is already running in another window or terminal.`;
    throw new AssayError('PROJECT_BUSY', message, t`Let it finish, or stop it there.`);
  }
  try {
    const ledger = await Ledger.load(await readProject(stale.workspace, stale.dir));
    ledger.confirmLock = lock.confirm;
    return await use(ledger, lock.lost);
  } finally {
    await lock.release();
  }
}

/** Does whatever a project still lacks, or `only` one result. */
export function runProject(
  lab: Lab,
  project: Project,
  controls: JobControls,
  only?: ResultKey,
): Promise<RunOutcome> {
  return withLock(project, async (ledger, lost) => {
    const signal = AbortSignal.any([controls.signal, lost]);
    const { simulated, status } = ledger.project.config;
    // Only a run that was killed is still marked as running.
    if (status === 'running') await removeUnfinishedResults(project.dir);
    const { config } = ledger.project;
    const models = modelsOf(await policyFor(lab, project.workspace, config), config);
    controls.onEvent({ type: 'project', dir: project.dir, isSimulated: simulated });
    const outcome = await withConnection(lab, { simulated, signal, models }, (connection) =>
      work(lab, connection, ledger, { ...controls, signal }, only),
    );
    lost.throwIfAborted();
    await finish(outcome);
    return outcome;
  });
}

async function work(
  lab: Lab,
  connection: Connection,
  ledger: Ledger,
  controls: JobControls,
  only: ResultKey | undefined,
): Promise<RunOutcome> {
  const { project } = ledger;
  const { onEvent } = controls;
  const open = await openRunner(lab, connection, ledger, controls);
  const { runner } = open;
  const onSaved = (): void => onEvent({ type: 'progress', count: () => ledger.progress });
  const buyer = new ResultBuyer(lab, open, ledger, onSaved);
  const due = (): Slot[] =>
    buyer.due.filter((slot) => !only || recordName(slot) === recordName(only));
  await buyer.assertReady(due());

  await updateProject(project, {
    status: 'running',
    stop_reason: null,
    paid_by: connection.info.model(project.config.cli_config.model).account.kind,
  });
  onSaved();
  // Once answers have been paid for, the other cases are worth finishing.
  const hasBegun = ledger.slots.some((slot) => ledger.get(slot));
  const fault = hasBegun ? undefined : await buyer.faultyTest();
  if (fault) runner.pause(fault);
  const onClosed = (message: string | undefined): void => {
    if (message) onEvent({ type: 'notice', message });
    onSaved();
  };
  await runRounds({ ledger, due, fill: (slots) => buyer.buy(slots), onClosed }).catch(
    (error: unknown) => runner.pause(toAssayError(error)),
  );
  await runner.close();

  const { done, total } = ledger.progress;
  return { ledger, stop: done < total ? (runner.stopReason ?? leftOver(ledger)) : undefined };
}

function leftOver(ledger: Ledger): AssayError {
  const causes = ledger.slots.flatMap((slot) => {
    const standing = ledger.standing(slot);
    return standing.state === 'unscored' || standing.state === 'broken' ? [standing.why] : [];
  });
  const { done, total } = ledger.progress;
  const message =
    causes.length === 0
      ? t`${plural(total - done, 'other result')} still to be run.`
      : t`${plural(causes.length, 'result')} could not be scored. ${causes[0] ?? ''}`;
  return new AssayError('RESULTS_UNSCORED', message);
}

/** Records how a project stands. */
export async function finish({ ledger, stop }: RunOutcome): Promise<void> {
  const { status, halt } = endingOf(stop);
  await updateProject(ledger.project, { status, stop_reason: halt });
  if (!kindOf(ledger.project.config).isRanked) return;
  await ledger.readReviews();
  const report = summarise(ledger);
  await writeSummary(ledger.project.dir, summaryFile(report));
  await keepGlimpse(ledger.project, report);
}
