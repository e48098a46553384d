import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { round } from '../base/values';
import type { Batch } from '../compare/batch';
import type { Ledger } from '../compare/ledger';
import { ENOUGH_CASES, FEW_CASES } from '../compare/notes';
import type { Plan } from '../compare/plan';
import { batchJob } from '../jobs/batch';
import { perform, type PlanControls, type Planner } from '../jobs/perform';
import { projectJob } from '../jobs/projects';
import type { JobOutcome } from '../jobs/run';
import type { Job } from '../runner/job';
import type { Lab } from '../runner/lab';
import { resetOf } from '../runner/quota';
import type { JobRecord } from '../workspace/jobs';
import type { CommonOptions, RunOptions } from './options';
import type { Reply } from './output';
import { replyWith } from './project-reply';
import { dryRunReply } from './quote-text';
import { Session } from './session';

/** Quotes a job, asks, runs it with a progress bar, and reports. */
export async function execute<T>(
  lab: Lab,
  options: RunOptions,
  plan: Planner<T>,
  reply: (outcome: JobOutcome<T>, thisRun: object) => Promise<Reply>,
  earlier?: JobRecord,
): Promise<Reply> {
  const session = new Session(options);
  const ui = session.ui<T>();
  if (options.dryRun)
    return dryRunReply(await ui.prepare((controls) => plan({ ...controls, skipExec: false })));
  const outcome = await perform(session.asking(lab), plan, ui, earlier);
  const { calls, cost_usd } = outcome.spent;
  const replied = await reply(outcome, { this_run: { calls, cost_usd: round(cost_usd, 6) } });
  const { stop, record, isKept } = outcome;
  if (!stop) return replied;
  return { ...replied, error: isKept ? withResumeHint(stop, record.id, options) : stop };
}

interface ProjectOptions {
  reply?: (ledger: Ledger, more: object) => Promise<Reply>;
  /** The baseline that could be given more cases. */
  extendable?: string | undefined;
  earlier?: JobRecord | undefined;
}

export async function executeProject(
  lab: Lab,
  options: RunOptions,
  plan: (controls: PlanControls) => Promise<Plan>,
  { reply = replyWith, extendable, earlier }: ProjectOptions = {},
): Promise<Reply> {
  const planner: Planner<Ledger> = async (controls) => {
    const planned = await plan(controls);
    const [job, { cases }] = [projectJob(planned), planned.quote];
    if (cases === 0 || cases >= FEW_CASES || !extendable || options.dryRun) return job;
    const hint = `To extend it: assay baseline generate --extend ${oneLine(JSON.stringify(extendable))} --count ${ENOUGH_CASES - cases}`;
    return { ...job, quote: { ...job.quote, notes: [...job.quote.notes, hint] } };
  };
  return execute(lab, options, planner, ({ value }, more) => reply(value, more), earlier);
}

/** `reply` is told why anything was left out. */
export async function executeBatch(
  lab: Lab,
  options: RunOptions,
  plan: (controls: PlanControls) => Promise<Batch>,
  reply: (problems: string[]) => Promise<Reply>,
): Promise<Reply> {
  const first = await plan({
    signal: new Session().signal,
    skipExec: false,
    onProgress: () => undefined,
  });
  const replyAfter = async (thisRun: object): Promise<Reply> => {
    const { json, text } = await reply(first.problems);
    return { json: { ...json, ...thisRun }, text };
  };
  if (first.parts.length === 0) return replyAfter({ this_run: { calls: 0, cost_usd: 0 } });
  const planner: Planner<undefined> = async (controls) =>
    batchJob(controls.skipExec ? await plan(controls) : first);
  return execute(lab, options, planner, (_, thisRun) => replyAfter(thisRun));
}

/** A few calls, whose result the command goes on with. */
export async function runErrand<T>(
  lab: Lab,
  options: RunOptions,
  plan: (lab: Lab, signal: AbortSignal) => Promise<Job<T>>,
): Promise<JobOutcome<T>> {
  const outcome = await perform(
    lab,
    ({ signal }) => plan(lab, signal),
    new Session(options).ui<T>(),
  );
  const { stop, record, isKept } = outcome;
  return stop && isKept ? { ...outcome, stop: withResumeHint(stop, record.id, options) } : outcome;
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
