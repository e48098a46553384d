import { AssayError } from '../../base/errors';
import { oneLine, plural } from '../../base/text';
import type { ResultStore } from '../../compare';
import {
  iterationOf,
  type IterationPlan,
  type IterationRequest,
  planIteration,
  planResumption,
} from '../../improve';
import { contextToResume, iterationJob, iterationJobOn } from '../../jobs';
import type { RunContext } from '../../runner';
import { loadStore } from '../compare/project-reply';
import { agrees, confirm } from '../consent';
import { execute } from '../jobs/execute';
import { contextOf, type RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { commandsFor } from './follow-up-text';
import { iterationText } from './text';

export interface IterateOptions extends RunOptions, IterationRequest {
  show?: boolean;
  finish?: boolean;
  restart?: boolean;
}

/** Starts an iteration, or goes on with the project's unfinished one. */
export async function iterate(project: string, options: IterateOptions): Promise<CommandReply> {
  const store = await loadStore(project, options);
  if (options.show) return iterationReply(store);
  const { workspace } = store.project;
  const earlier = options.restart ? undefined : await iterationJobOn(store.project);
  const given = contextOf(options, 'iterate');
  const context = earlier
    ? await contextToResume(given, workspace, earlier, options.budget)
    : given;
  const resumption = { finish: options.finish, hasNewBudget: options.budget !== undefined };
  const plan = (signal: AbortSignal): Promise<IterationPlan> =>
    (earlier ?? options.finish)
      ? planResumption(context, store, resumption, signal)
      : planWithConsent(context, store, options, signal);
  return execute(
    context,
    options,
    async ({ signal }) => iterationJob(await plan(signal)),
    ({ value }, more) => iterationReply(value, more),
    earlier,
  );
}

async function planWithConsent(
  context: RunContext,
  store: ResultStore,
  options: IterateOptions,
  signal: AbortSignal,
): Promise<IterationPlan> {
  const plan = withOffer(store, await planIteration(context, store, options, signal));
  const { shortage, tooEasy } = plan;
  if (!shortage || options.dryRun) return plan;

  // The questions about sealed cases come before the quote, and matter less.
  if (tooEasy) say(`${oneLine(plan.quote.notes[0] ?? '', 2000)}\n`);
  const moreCases = (options.moreCases ?? 0) + shortage.lacking;
  say(
    `${shortage.sentence} Add --more-cases ${moreCases} to have more written first, by a model that sees none of the edits.\n`,
  );
  if (
    !options.yes &&
    (await agrees(`Write ${plural(shortage.lacking, 'more held-back case')} first?`, signal))
  )
    return withOffer(store, await planIteration(context, store, { ...options, moreCases }, signal));
  await confirm('Go on with so few?', options.yes, signal);
  return plan;
}

/** Adds the commands for harder cases to the quote's warning about easy ones. */
function withOffer({ project }: ResultStore, plan: IterationPlan): IterationPlan {
  const { tooEasy, quote } = plan;
  const offer = `To do so: ${commandsFor(project, { kind: 'harder' }).join(', and then ')}`;
  const notes = quote.notes.map((note) => (note === tooEasy ? `${note} ${offer}` : note));
  return { ...plan, quote: { ...quote, notes } };
}

export async function iterationReply(store: ResultStore, more: object = {}): Promise<CommandReply> {
  const report = await iterationOf(store);
  if (!report)
    throw new AssayError('NOT_FOUND', `"${store.project.config.name}" has no iteration.`);
  return { json: { ...report, ...more }, text: iterationText(report) };
}
