import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { pinned } from '../../claude/providers/profile';
import type { Design } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import { openRunner } from '../../compare/run/buyer';
import { type ProjectOutcome, withLock } from '../../compare/run/run';
import {
  type Connection,
  modelsOf,
  policyFor,
  type RunContext,
  withConnection,
} from '../../runner/context';
import { endingOf, type JobControls, type JobEvent } from '../../runner/job';
import { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import type { Project } from '../../workspace/projects/project';
import { unseenTrials } from '../drafts/sealed';
import { costsOf, proofReserve } from './costs';
import { liveOracle } from './live-oracle';
import { writeMoreCases } from './more-cases';
import { hasChampion, hasEnded, prove } from './prove';
import { PRESETS } from './search/modes';
import { endSearch, search } from './search/search';
import { candidateIn } from './search/standings';
import { iterationOf } from './summary';
import { variantFor } from './tester';

/** All that an iteration may execute: the project's own commands, and those of a draft that it starts from. */
export async function scopeOf(store: ResultStore, log: IterationLog): Promise<Design> {
  const { design } = store;
  const start = await variantFor(store, log, candidateIn(log, log.params.start));
  return design.variants.includes(start)
    ? design
    : { ...design, variants: [...design.variants, start] };
}

/** Does whatever a project's iteration still lacks: the search, and then the proof. */
export function runIteration(
  context: RunContext,
  project: Project,
  controls: JobControls,
): Promise<ProjectOutcome> {
  return withLock(project, async (store, lost) => {
    const folder = new IterationFolder(store.project);
    const log = await folder.read();
    if (!log) throw new AssayError('NOT_FOUND', t`"${project.config.name}" has no iteration.`);
    const signal = AbortSignal.any([controls.signal, lost]);
    const run = new IterationRun(context, store, folder, log, { ...controls, signal });
    const stop = await run.perform().then(() => undefined, toAssayError);
    lost.throwIfAborted();
    Object.assign(log, endingOf(stop), { completed_at: stop ? null : new Date().toISOString() });
    await folder.write(log);
    await folder.writeReport({
      ...(await iterationOf(store)),
      generated_at: new Date().toISOString(),
    });
    return { store, stop };
  });
}

class IterationRun {
  constructor(
    private readonly context: RunContext,
    private readonly store: ResultStore,
    private readonly folder: IterationFolder,
    private readonly log: IterationLog,
    private readonly controls: JobControls,
  ) {}

  async perform(): Promise<void> {
    const { context, store, folder, log, controls } = this;
    const { project } = store;
    const allowed = await scopeOf(store, log);
    controls.onEvent({ type: 'project', dir: project.dir, isSimulated: project.config.simulated });
    log.status = 'running';
    await folder.write(log);
    if (!log.stop_reason) {
      const policy = await policyFor(context, project.workspace, project.config);
      const models = [...modelsOf(policy), log.proposer_model];
      await withConnection(
        context,
        { ...project.config, models, signal: controls.signal },
        (connection) => this.search(connection, allowed),
      );
    }
    if (!hasChampion(log)) return;

    const onEvent = (event: JobEvent): void => {
      if (event.type === 'progress') {
        const { done, total } = event.count();
        this.step(t`The proof: ${done} of ${total} sealed answers scored`);
      } else controls.onEvent(event);
    };
    const subject = { project, folder, log, allowed };
    const { store: proof, stop } = await prove(context, subject, { ...controls, onEvent });
    if (stop && !hasEnded(proof)) throw stop;
  }

  private async search(connection: Connection, allowed: Design): Promise<void> {
    const { store, folder, log, controls } = this;
    const { project, design } = store;
    const sealed = unseenTrials(project, design).length + log.more_cases;
    const costs = costsOf(store, log, connection.info.model(log.proposer_model).price);
    const { budget } = controls;
    const context = withProposer(this.context, log.proposer_model);
    const bought = { answers: 0, usd: 0 };
    const open = await openRunner(context, connection, store, controls, (record) => {
      if (record.scenario === 'test_exec') bought.answers++;
      if (record.scenario === 'test_exec' || record.scenario === 'scoring')
        bought.usd += record.cost_usd;
      return folder.pay({ ...record, round: log.rounds.length + 1 });
    });
    const { runner } = open;
    const onStep = (message: string): void =>
      this.step(t`Round ${log.rounds.length + 1} of ${log.params.max_rounds}: ${message}`);
    // Candidates may answer at greater length than their source did, and then the proof will too.
    const answersLeft = (): number => {
      const answer = Math.max(costs.answer, bought.usd / (bought.answers || 1));
      const proposals = PRESETS[log.params.mode].beam * costs.proposal;
      const left = budget.leftUsd + budget.heldBackUsd;
      return (left - proofReserve({ answer }, sealed) - proposals) / answer;
    };
    const searchContext = { ...open, context, store, folder, log, allowed, onStep };
    budget.heldBackUsd = proofReserve(costs, sealed);
    try {
      if ((await folder.moreCases()).length < log.more_cases) {
        this.step(t`Writing more sealed cases`);
        await writeMoreCases(runner, store, folder, log);
      }
      await search(liveOracle(searchContext, answersLeft), log);
    } catch (error) {
      if (toAssayError(error).code !== 'BUDGET_REACHED') throw error;
      endSearch(log, 'budget');
      await folder.write(log);
    } finally {
      budget.heldBackUsd = 0;
      await runner.close();
    }
  }

  private step(message: string): void {
    this.controls.onEvent({ type: 'step', message });
  }
}

/** The proposer's model is frozen with the iteration. */
function withProposer(context: RunContext, model: string): RunContext {
  const { scenarios } = context.flags;
  return {
    ...context,
    flags: {
      ...context.flags,
      scenarios: { ...scenarios, iterate: { ...scenarios?.iterate, model: pinned(model) } },
    },
  };
}
