import { type AssayError, toAssayError } from '../../base/errors';
import { groupBy, sum } from '../../base/values';
import { Budget } from '../../runner/budget';
import type { CallRecord } from '../../runner/call-log';
import { type Connection, policyFor, type RunContext } from '../../runner/context';
import { CallHistory } from '../../runner/history';
import type { JobControls } from '../../runner/job';
import type { Policy } from '../../runner/policy';
import { Runner } from '../../runner/runner';
import { executorFor } from '../commands';
import type { Slot } from '../design';
import { CaseFolders } from '../folder/case-folders';
import { estimatorFor } from '../plan/estimate';
import type { ResultStore } from '../result-store';
import { solverOf } from '../solvers/choose';
import type { FolderTools, Solve } from '../solvers/solver';
import { settleEmptyReplies } from './empty-replies';
import { fillSlot, type SlotFiller } from './fill-slot';
import { gradingsLeft } from './grade-slot';
import { ResultCache } from './result-cache';

/** A runner under a project's frozen models, with what it was set up from. The caller must close it. */
export interface ProjectRunner extends Connection {
  runner: Runner;
  policy: Policy;
  history: CallHistory;
  folders: CaseFolders;
  signal: AbortSignal;
}

export async function openRunner(
  context: RunContext,
  connection: Connection,
  { project: { workspace, config }, design }: ResultStore,
  controls: JobControls,
  onCall?: (record: CallRecord) => Promise<void>,
): Promise<ProjectRunner> {
  const [policy, history] = [
    await policyFor(context, workspace, config),
    await CallHistory.read(workspace),
  ];
  const fields = {
    project_id: config.id,
    simulated: config.simulated,
    effort: policy.effort,
    judge_effort: config.cli_config.judge_effort,
    answered_by: design.agent && solverOf(design).kind,
  };
  const options = { ...connection, policy, onCall, approver: context.approver };
  const runner = new Runner({ ...options, log: { workspace, fields } }, controls);
  const folders = new CaseFolders(context, workspace);
  runner.alsoClose(() => folders.close());
  return { ...connection, runner, policy, history, folders, signal: controls.signal };
}

/** Buys what results lack. It is the one loop of a comparison, a race and an iteration. */
export class ResultBuyer {
  private readonly filler: SlotFiller;
  private readonly tools: FolderTools;
  private opened: Promise<Solve> | undefined;
  /** The first test that no answer could pass. */
  readonly faultyTest: () => Promise<AssayError | undefined>;

  constructor(
    private readonly context: RunContext,
    private readonly open: ProjectRunner,
    readonly store: ResultStore,
    onSaved: () => void,
  ) {
    const { design, project } = store;
    const { execute, setUp, faultyTest } = executorFor(context, design, open.signal);
    const reuse = new ResultCache(project.workspace, design, open.policy, open.info);
    const solve: Solve = async (...asked) => (await this.solve())(...asked);
    this.filler = { ...open, store, solver: solverOf(design), solve, reuse, execute, onSaved };
    this.faultyTest = faultyTest;
    this.tools = { folders: open.folders, setUp };
  }

  get due(): Slot[] {
    return this.store.due(this.timeoutSeconds);
  }

  /** Throws when these need answers that could not be had. */
  async assertReady(slots: readonly Slot[]): Promise<void> {
    if (slots.some((slot) => this.store.get(slot)?.status !== 'completed')) await this.solve();
  }

  /** False once the run has been stopped. A timeout or an empty reply counts against its skill where one of `peers` finished the case. */
  async buy(slots: readonly Slot[], peers = this.store): Promise<boolean> {
    const { runner } = this.open;
    // What cannot be saved is not worth buying.
    const giveUp = (error: unknown): void => runner.pause(toAssayError(error));
    await this.assertReady(slots);
    const fill = (slot: Slot): Promise<void> => fillSlot(this.filler, slot).catch(giveUp);
    await this.caseByCase(slots, fill);
    const restored = await settleEmptyReplies(runner, this.store, slots, peers).catch(giveUp);
    await Promise.all((restored ?? []).map(fill));
    if (runner.isHealthy)
      await this.store.settleTimeouts(slots, this.timeoutSeconds, peers).catch(giveUp);
    return !runner.stopReason;
  }

  /** Starts a case only when all its answers and gradings are likely to fit, since half a case compares nothing. */
  private async caseByCase(
    slots: readonly Slot[],
    fill: (slot: Slot) => Promise<void>,
  ): Promise<void> {
    const { store, open } = this;
    const { design } = store;
    const { answerUsd, gradingUsd } = estimatorFor(design, open);
    const likelyUsd = (slot: Slot): number => {
      const result = store.get(slot);
      const gradings = gradingsLeft(slot.trial, result, design.judgeSamples) * gradingUsd(slot);
      return gradings + (result?.status === 'completed' ? 0 : answerUsd(slot));
    };
    const paidUsd = (slot: Slot): number => {
      const { answer, judge, user } = store.get(slot)?.usage ?? {};
      return sum([answer, judge, user].map((usage) => usage?.cost_usd ?? 0));
    };

    const budget = new Budget(open.runner.budget.leftUsd);
    const started: Promise<void>[] = [];
    let fits = true;
    for (const whole of groupBy(slots, ({ caseId, repeat }) => `${caseId} ${repeat}`)) {
      const reservation = await budget.reserve('case', sum(whole.map(likelyUsd)));
      // A budget too small for one case still buys what it can, so that going on gets somewhere.
      fits = reservation !== undefined || budget.spent === 0;
      if (!fits || open.runner.stopReason) break;
      const before = sum(whole.map(paidUsd));
      const filled = Promise.all(whole.map(fill)).then(() => {
        const usd = sum(whole.map(paidUsd)) - before;
        if (reservation) reservation.settle(usd);
        else budget.spent += usd;
      });
      if (reservation) started.push(filled);
      else await filled;
    }
    await Promise.all(started);
    if (!fits) open.runner.pauseAtBudget();
  }

  private get timeoutSeconds(): number {
    return this.open.policy.scenarios.test_exec.timeoutSeconds;
  }

  private solve(): Promise<Solve> {
    return (this.opened ??= this.filler.solver.open(this.context, this.store.design, this.tools));
  }
}
