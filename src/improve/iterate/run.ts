import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { Design } from '../../compare/design';
import type { Ledger } from '../../compare/ledger';
import { openRunner } from '../../compare/buyer';
import { type RunOutcome, withLock } from '../../compare/run';
import { endingOf, type JobControls, type JobEvent } from '../../runner/job';
import { modelsOf, policyFor, withConnection, type Connection, type Lab } from '../../runner/lab';
import { IterationFolder } from '../../workspace/iteration';
import type { IterationLog } from '../../workspace/iteration-log';
import type { Project } from '../../workspace/project';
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
import { pinned } from '../../claude/providers/profile';

/** All that an iteration may execute: the project's own commands, and those of a draft that it starts from. */
export async function scopeOf(ledger: Ledger, log: IterationLog): Promise<Design> {
  const { design } = ledger;
  const start = await variantFor(ledger, log, candidateIn(log, log.params.start));
  return design.variants.includes(start)
    ? design
    : { ...design, variants: [...design.variants, start] };
}

/** Does whatever a project's iteration still lacks: the search, and then the proof. */
export function runIteration(
  lab: Lab,
  project: Project,
  controls: JobControls,
): Promise<RunOutcome> {
  return withLock(project, async (ledger, lost) => {
    const folder = new IterationFolder(ledger.project);
    const log = await folder.read();
    if (!log) throw new AssayError('NOT_FOUND', t`"${project.config.name}" has no iteration.`);
    const signal = AbortSignal.any([controls.signal, lost]);
    const run = new IterationRun(lab, ledger, folder, log, { ...controls, signal });
    const stop = await run.perform().then(() => undefined, toAssayError);
    lost.throwIfAborted();
    Object.assign(log, endingOf(stop), { completed_at: stop ? null : new Date().toISOString() });
    await folder.write(log);
    await folder.writeReport({
      ...(await iterationOf(ledger)),
      generated_at: new Date().toISOString(),
    });
    return { ledger, stop };
  });
}

class IterationRun {
  constructor(
    private readonly lab: Lab,
    private readonly ledger: Ledger,
    private readonly folder: IterationFolder,
    private readonly log: IterationLog,
    private readonly controls: JobControls,
  ) {}

  async perform(): Promise<void> {
    const { lab, ledger, folder, log, controls } = this;
    const { project } = ledger;
    const allowed = await scopeOf(ledger, log);
    controls.onEvent({ type: 'project', dir: project.dir, isSimulated: project.config.simulated });
    log.status = 'running';
    await folder.write(log);
    if (!log.stop_reason) {
      const policy = await policyFor(lab, project.workspace, project.config);
      const models = [...modelsOf(policy), log.proposer_model];
      await withConnection(
        lab,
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
    const { ledger: proof, stop } = await prove(lab, subject, { ...controls, onEvent });
    if (stop && !hasEnded(proof)) throw stop;
  }

  private async search(connection: Connection, allowed: Design): Promise<void> {
    const { ledger, folder, log, controls } = this;
    const { project, design } = ledger;
    const sealed = unseenTrials(project, design).length + log.more_cases;
    const costs = costsOf(ledger, log, connection.info.model(log.proposer_model).price);
    const { budget } = controls;
    const lab = withProposer(this.lab, log.proposer_model);
    const bought = { answers: 0, usd: 0 };
    const open = await openRunner(lab, connection, ledger, controls, (record) => {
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
    const rig = { ...open, lab, ledger, folder, log, allowed, onStep };
    budget.heldBackUsd = proofReserve(costs, sealed);
    try {
      if ((await folder.moreCases()).length < log.more_cases) {
        this.step(t`Writing more sealed cases`);
        await writeMoreCases(runner, ledger, folder, log);
      }
      await search(liveOracle(rig, answersLeft), log);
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
function withProposer(lab: Lab, model: string): Lab {
  const { scenarios } = lab.flags;
  return {
    ...lab,
    flags: {
      ...lab.flags,
      scenarios: { ...scenarios, iterate: { ...scenarios?.iterate, model: pinned(model) } },
    },
  };
}
