import { AssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { round } from '../../base/values';
import {
  type Batch,
  ENOUGH_CASES,
  FEW_CASES,
  type ProjectPlan,
  type ResultStore,
} from '../../compare';
import {
  batchJob,
  type JobOutcome,
  perform,
  type PlanControls,
  type Planner,
  projectJob,
} from '../../jobs';
import { type Job, resetOf, type RunContext } from '../../runner';
import type { JobRecord, Scenario } from '../../workspace';
import { replyWith } from '../compare/project-reply';
import { type CommonOptions, contextOf, type RunOptions } from '../options';
import type { CommandReply } from '../output';
import { dryRunReply } from './quote-text';
import { TerminalSession } from './session';

/** Quotes a job, asks, runs it with a progress bar, and reports. */
export async function execute<T>(
  context: RunContext,
  options: RunOptions,
  plan: Planner<T>,
  reply: (outcome: JobOutcome<T>, thisRun: object) => Promise<CommandReply>,
  earlier?: JobRecord,
): Promise<CommandReply> {
  const session = new TerminalSession(options);
  const ui = session.ui<T>();
  if (options.dryRun)
    return dryRunReply(await ui.prepare((controls) => plan({ ...controls, skipExec: false })));
  const outcome = await perform(session.asking(context), plan, ui, earlier);
  const { calls, cost_usd } = outcome.spent;
  const replied = await reply(outcome, { this_run: { calls, cost_usd: round(cost_usd, 6) } });
  const { stop, record, isKept } = outcome;
  if (!stop) return replied;
  return { ...replied, error: isKept ? withResumeHint(stop, record.id, options) : stop };
}

interface ProjectOptions {
  reply?: (store: ResultStore, more: object) => Promise<CommandReply>;
  /** The baseline that could be given more cases. */
  extendable?: string | undefined;
  earlier?: JobRecord | undefined;
}

export async function executeProject(
  context: RunContext,
  options: RunOptions,
  plan: (controls: PlanControls) => Promise<ProjectPlan>,
  { reply = replyWith, extendable, earlier }: ProjectOptions = {},
): Promise<CommandReply> {
  const planner: Planner<ResultStore> = async (controls) => {
    const planned = await plan(controls);
    const [job, { cases }] = [projectJob(planned), planned.quote];
    if (cases === 0 || cases >= FEW_CASES || !extendable || options.dryRun) return job;
    const hint = `To extend it: assay baseline generate --extend ${oneLine(JSON.stringify(extendable))} --count ${ENOUGH_CASES - cases}`;
    return { ...job, quote: { ...job.quote, notes: [...job.quote.notes, hint] } };
  };
  return execute(context, options, planner, ({ value }, more) => reply(value, more), earlier);
}

/** `reply` is told why anything was left out. */
export async function executeBatch(
  context: RunContext,
  options: RunOptions,
  plan: (controls: PlanControls) => Promise<Batch>,
  reply: (problems: string[]) => Promise<CommandReply>,
): Promise<CommandReply> {
  const first = await plan({
    signal: new TerminalSession().signal,
    skipExec: false,
    onProgress: () => undefined,
  });
  const replyAfter = async (thisRun: object): Promise<CommandReply> => {
    const { json, text } = await reply(first.problems);
    return { json: { ...json, ...thisRun }, text };
  };
  if (first.parts.length === 0) return replyAfter({ this_run: { calls: 0, cost_usd: 0 } });
  const planner: Planner<undefined> = async (controls) =>
    batchJob(controls.skipExec ? await plan(controls) : first);
  return execute(context, options, planner, (_, thisRun) => replyAfter(thisRun));
}

/** A few calls, whose result the command goes on with. `cause` is its `stop` with no hint on resuming. */
export async function runShortJob<T>(
  options: RunOptions,
  scenario: Scenario,
  plan: (context: RunContext, signal: AbortSignal) => Promise<Job<T>>,
): Promise<JobOutcome<T> & { cause: AssayError | undefined }> {
  const context = contextOf(options, scenario);
  const ui = new TerminalSession(options).ui<T>();
  const outcome = await perform(context, ({ signal }) => plan(context, signal), ui);
  const { stop, record, isKept } = outcome;
  return {
    ...outcome,
    cause: stop,
    stop: stop && isKept ? withResumeHint(stop, record.id, options) : stop,
  };
}

/** For a command that the user is told to type. */
export function workspaceFlag({ workspace }: CommonOptions): string {
  return workspace === 'workspace' ? '' : ` --workspace ${JSON.stringify(workspace)}`;
}

export function resumeHint(id: string, options: CommonOptions): string {
  return `To go on from here: assay run ${id.slice(0, 8)}${workspaceFlag(options)}`;
}

/** `id` is a job's or a project's. */
export function withResumeHint(stop: AssayError, id: string, options: CommonOptions): AssayError {
  const wait = resetOf(stop) ? ' (add --wait-for-reset to have it wait)' : '';
  const nextStep = `${stop.nextStep} ${resumeHint(id, options)}${wait}`.trim();
  return new AssayError(stop.code, stop.message, nextStep);
}
