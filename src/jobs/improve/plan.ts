import { AssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { bashAccess } from '../../compare/agent/terms';
import { commandsOf } from '../../compare/commands';
import { SmallBudgetError } from '../../improve/iterate/costs';
import { findEntry } from '../../library/catalogue';
import { caseCount } from '../../library/generation/generate';
import type { Library } from '../../library/library';
import { currentSource } from '../../library/resolve';
import { SKILLS } from '../../library/skills';
import type { RunContext } from '../../runner/context';
import { type Job, type JobControls, type JobResult, PAUSED } from '../../runner/job';
import type { Project } from '../../workspace/projects/project';
import { announced } from '../projects';
import { endingAt, type Improvement, improvementOf } from './ending';
import {
  hasChangedSince,
  type ImprovePosition,
  type ImproveScope,
  type Improving,
  nameOfImprovement,
  positionOf,
} from './position';
import { emptyQuote, quoteOfSteps } from './quote';
import { type ImproveStep, STEP_TITLES } from './step';
import { stepsLeft } from './steps';

export type ImproveRequest = Omit<ImproveScope, 'kind'>;

/** Fewer would leave the search nothing to learn from. */
export const improveCaseCount = caseCount.min(9);

/**
 * Takes a skill from wherever it stands to a draft that has been tested, under one quote and one
 * budget. `workedOn` is the project at which a job that is being resumed had stopped.
 */
export async function planImprovement(
  context: RunContext,
  library: Library,
  { skill, baselines, cases, rounds, mode, maxTurns, maxCost, skipExec }: ImproveRequest,
  signal: AbortSignal,
  workedOn?: Project,
): Promise<Job<Improvement>> {
  const entry = await findEntry(library, 'skill', skill);
  const source = await currentSource(SKILLS, entry);
  const scope: ImproveScope = {
    ...{ kind: 'improve', skill: entry.id, baselines, cases, rounds },
    ...{ mode, maxTurns, maxCost, skipExec },
  };
  const work: Improving = { context, library, scope, entry, source, signal, done: new Set() };
  const accept: Job<Improvement>['accept'] = () =>
    Promise.resolve({
      workspace: library.workspace,
      scope,
      run: (allowed, controls) => {
        const subject = { id: entry.id, name: nameOfImprovement(entry), simulated: false };
        return announced('improvement', { context: allowed, subject, controls }, () =>
          improve({ ...work, context: allowed, signal: controls.signal }, controls),
        );
      },
    });

  const position = await positionOf(work);
  const ending = await endingAt(work, position);
  if (ending) return { quote: emptyQuote(work, ending), accept };
  const left = await stepsLeft(work, position, context.budgetUsd);
  const { design } = position.comparison;
  if (design.agent) await bashAccess(context, design.agent);
  const commands = left.search.commands ?? (await commandsOf(context, design));
  const hasChanged = workedOn !== undefined && (await hasChangedSince(workedOn, position));
  return {
    quote: quoteOfSteps(work, position, left, hasChanged),
    commands,
    canSkipCommands: !skipExec && !position.store,
    accept,
  };
}

const CHANGED = new AssayError(
  'SOURCE_CHANGED',
  t`The cases or the settings changed during the run, so the quote no longer holds.`,
  t`Going on gives a new quote.`,
);

/** Each step is planned anew from what the last one found and left. */
async function improve(work: Improving, controls: JobControls): Promise<JobResult<Improvement>> {
  const taken = new Set<string>();
  let position: ImprovePosition | undefined;
  for (;;) {
    // A search that has been paid for is reported, whatever has changed meanwhile.
    if (!position || !work.done.has('search')) position = await positionOf(work);
    const ending = await endingAt(work, position);
    if (ending) return { value: ending, sentence: ending.report.text };
    const stop = await takeNextStep(work, position, taken, controls).catch(asStop);
    if (!stop) continue;
    const text = t`Improving ${work.entry.name} has not finished. Nothing that it has bought is lost.`;
    const value = improvementOf(work, position.store, { outcome: 'unfinished', text });
    return { value, sentence: text, stop };
  }
}

async function takeNextStep(
  work: Improving,
  position: ImprovePosition,
  taken: Set<string>,
  controls: JobControls,
): Promise<AssayError | undefined> {
  if (controls.pause.aborted) return PAUSED;
  const { steps, search } = await stepsLeft(work, position, controls.budget.leftUsd);
  const [step = search] = steps;
  if (!step.take) throw new Error(`The step "${step.name}" cannot be taken yet.`);
  // The quote covers a step a second time only when cases have been added.
  const key = `${step.name} ${position.baselines.length}`;
  if (taken.has(key)) return CHANGED;
  taken.add(key);
  const onEvent = reporterFor(step, position.store?.project, controls);
  const stop = await step.take({ ...controls, onEvent });
  if (!stop) work.done.add(step.name);
  return stop;
}

/** What a quote would have refused is, halfway through, a reason to go on with a new budget. */
function asStop(error: unknown): AssayError {
  if (!(error instanceof SmallBudgetError)) return toAssayError(error);
  const message = t`What is left of the budget does not pay for a search and the test of its result.`;
  return new AssayError('BUDGET_REACHED', message, t`If you resume, it gets a new budget.`);
}

/** Announces a step, and puts its title before all that it reports. */
function reporterFor(
  { name }: ImproveStep,
  project: Project | undefined,
  { onEvent }: JobControls,
): JobControls['onEvent'] {
  const tell = (detail: string): void =>
    onEvent({ type: 'step', message: t`${STEP_TITLES[name]}: ${detail}` });
  onEvent({ type: 'step', message: STEP_TITLES[name] });
  return (event) => {
    if (event.type === 'step') tell(event.message);
    else if (event.type === 'progress') {
      const { done, total } = event.count();
      tell(t`${done} of ${total} answers scored`);
    } else onEvent(event);
    // The test of a draft is a project too, and the run is still shown on the one that it came from.
    if (event.type === 'project' && project && event.dir !== project.dir)
      onEvent({ ...event, dir: project.dir });
  };
}
