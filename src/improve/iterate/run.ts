import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { pinned } from '../../claude/providers/profile';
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
import type { Project } from '../../workspace/projects/project';
import { hasEnded } from '../drafts/proof';
import { unseenTrials } from '../drafts/sealed';
import { type IterationContext, scopeOf } from './context';
import { costsOf, proofReserve } from './costs';
import { liveOracle } from './live-oracle';
import { writeMoreCases } from './more-cases';
import { hasChampion, prove } from './prove';
import { PRESETS } from './search/modes';
import { endSearch, search } from './search/search';
import { iterationOf } from './summary';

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
    const stop = await scopeOf(store, log)
      .then((allowed) => iterate({ context, store, folder, log, allowed }, { ...controls, signal }))
      .then(() => undefined, toAssayError);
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

async function iterate(iteration: IterationContext, controls: JobControls): Promise<void> {
  const { context, store, folder, log } = iteration;
  const { project } = store;
  controls.onEvent({ type: 'project', dir: project.dir, isSimulated: project.config.simulated });
  log.status = 'running';
  await folder.write(log);
  if (!log.stop_reason) {
    const policy = await policyFor(context, project.workspace, project.config);
    const models = [...modelsOf(policy), log.proposer_model];
    const purpose = { ...project.config, models, signal: controls.signal };
    await withConnection(context, purpose, (found) => runSearch(iteration, found, controls));
  }
  if (!hasChampion(log)) return;

  const onEvent = (event: JobEvent): void => {
    if (event.type === 'progress') {
      const { done, total } = event.count();
      const message = t`Final test: ${done} of ${total} answers to held-back cases scored`;
      controls.onEvent({ type: 'step', message });
    } else controls.onEvent(event);
  };
  const proof = await prove(iteration, { ...controls, onEvent });
  if (proof?.stop && !hasEnded(proof.store)) throw proof.stop;
}

async function runSearch(
  iteration: IterationContext,
  connection: Connection,
  controls: JobControls,
): Promise<void> {
  const { store, folder, log } = iteration;
  const sealed = unseenTrials(store.project, store.design).length + log.more_cases;
  const costs = costsOf(store, log, connection.info.model(log.proposer_model).price);
  const { budget } = controls;
  const context = withProposer(iteration.context, log.proposer_model);
  const bought = { answers: 0, usd: 0 };
  const open = await openRunner(context, connection, store, controls, (record) => {
    if (record.scenario === 'test_exec') bought.answers++;
    if (record.scenario === 'test_exec' || record.scenario === 'scoring')
      bought.usd += record.cost_usd;
    return folder.pay({ ...record, round: log.rounds.length + 1 });
  });
  const step = (message: string): void => controls.onEvent({ type: 'step', message });
  const onStep = (message: string): void =>
    step(t`Round ${log.rounds.length + 1} of ${log.params.max_rounds}: ${message}`);
  // Candidates may answer at greater length than their source did, and then the proof will too.
  const answersLeft = (): number => {
    const answer = Math.max(costs.answer, bought.usd / (bought.answers || 1));
    const proposals = PRESETS[log.params.mode].beam * costs.proposal;
    const left = budget.leftUsd + budget.heldBackUsd;
    return (left - proofReserve({ answer }, sealed) - proposals) / answer;
  };
  budget.heldBackUsd = proofReserve(costs, sealed);
  try {
    if ((await folder.moreCases()).length < log.more_cases) {
      step(t`Writing more held-back cases`);
      await writeMoreCases(open.runner, iteration);
    }
    await search(liveOracle({ ...iteration, context }, open, onStep, answersLeft), log);
  } catch (error) {
    if (toAssayError(error).code !== 'BUDGET_REACHED') throw error;
    endSearch(log, 'budget');
    await folder.write(log);
  } finally {
    budget.heldBackUsd = 0;
    await open.runner.close();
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
