import { runsCode } from '../../grading/score';
import { consult, policyFor, type RunContext } from '../../runner/context';
import type { Commands } from '../../runner/job';
import { assertRunnable, type Project } from '../../workspace/projects/project';
import type { ResultKey } from '../../workspace/projects/results';
import { bashAccess } from '../agent/terms';
import { commandsOf, needsGrants } from '../commands';
import { stakesOf } from '../course';
import type { Slot } from '../design';
import { kindOf } from '../kinds';
import { measuredSpread } from '../report/health';
import { ScoreTable } from '../report/score-table';
import type { ResultStore } from '../result-store';
import type { DueSlot } from './due-calls';
import { makeQuote, type ProjectQuote, type QuoteBasis } from './quote';

/** A run that is checked and priced. Nothing has been written or bought until `accept`. */
export interface ProjectPlan {
  quote: ProjectQuote;
  /** What it would execute. The run needs the user's consent to that, in `RunContext.consent`. */
  commands: Commands | undefined;
  /** It is a new project, which can be planned again with `skipExec`. */
  canSkipCommands?: boolean;
  accept: () => Promise<Project>;
  /** The one result to work on, when the others are to be left. */
  only?: ResultKey | undefined;
}

export async function workLeft(context: RunContext, store: ResultStore): Promise<Slot[]> {
  const { scenarios } = await policyFor(context, store.project.workspace, store.project.config);
  return store.due(scenarios.test_exec.timeoutSeconds);
}

/** Prices what a project still lacks, or only `some` of that. */
export async function planResume(
  context: RunContext,
  store: ResultStore,
  signal: AbortSignal,
  some?: DueSlot[],
): Promise<ProjectPlan> {
  const { project, design } = store;
  assertRunnable(project);
  const { name } = project.config;
  const due =
    some ?? (await workLeft(context, store)).map((slot) => ({ slot, result: store.get(slot) }));
  const { policy, info } = await consult(context, project, signal);
  const work = await planWork(context, {
    name,
    workspace: project.workspace,
    design,
    due,
    policy,
    info,
    notes: [],
    ...stakesOf(project.config),
    spread: kindOf(project.config).isRanked
      ? measuredSpread(new ScoreTable(store).running())
      : undefined,
    ...(some && { isRace: false }),
  });
  return { ...work, accept: () => Promise.resolve(project) };
}

/** What the due slots would cost, and what they would execute. */
export async function planWork(
  context: RunContext,
  basis: QuoteBasis,
): Promise<Pick<ProjectPlan, 'quote' | 'commands'>> {
  const { design, due } = basis;
  const buysAnswers = due.some(({ result }) => result?.status !== 'completed');
  if (design.agent && buysAnswers) await bashAccess(context, design.agent);
  const runsChecks = due.some(({ slot, result }) => runsCode(slot.trial) && !result?.checks);
  const commands =
    (buysAnswers && (design.agent ?? needsGrants(design))) || runsChecks
      ? await commandsOf(context, design)
      : undefined;
  const notes = [...(commands?.notes ?? []), ...basis.notes];
  return { quote: await makeQuote({ ...basis, notes }, context.budgetUsd), commands };
}
