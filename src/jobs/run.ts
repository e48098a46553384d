import { basename } from 'node:path';
import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { Budget } from '../runner/budget';
import type { RunContext } from '../runner/context';
import {
  type AcceptedJob,
  endingOf,
  type JobControls,
  type JobEvent,
  type JobResult,
  STOPPED,
} from '../runner/job';
import { clockTime, resetOf, waitForReset } from '../runner/quota';
import { addUsage, NO_USAGE, type Usage } from '../runner/task';
import { deleteJob, jobIdOf, jobLockName, type JobRecord, writeJob } from '../workspace/jobs';
import { tryLock } from '../workspace/lock';
import type { Halt } from '../workspace/projects/project-config';
import type { Workspace } from '../workspace/workspace';

export interface JobOutcome<T> extends JobResult<T>, Pick<RunContext, 'consent'> {
  record: JobRecord;
  /** It has work left, and is listed for resuming. */
  isKept: boolean;
  /** By this run alone. */
  spent: Usage;
}

/** What is left of the budget that the user set; once that has run out, the same amount again. */
export function budgetToResume({
  budget_usd,
  left_usd = 0,
  stop_reason,
}: JobRecord): number | undefined {
  return left_usd > 0 && stop_reason?.code !== 'BUDGET_REACHED' ? left_usd : budget_usd;
}

/** Going on would start a new budget, which no earlier quote covers. */
export const needsNewBudget = (job: JobRecord): boolean => budgetToResume(job) !== job.left_usd;

/** The folder of the project or the task that a job is about, or else that it last worked on. */
export function folderOfJob(
  workspace: Workspace,
  { scope, projects }: JobRecord,
): string | undefined {
  if (scope.kind === 'task') return workspace.path('tasks', scope.task);
  const project = 'project' in scope ? scope.project : projects.at(-1);
  return project && workspace.path('projects', project);
}

/** One run of a job: its lock, its budget, its record on disk, and what it is doing now. */
export class JobRun<T = unknown> {
  readonly record: JobRecord;
  readonly workspace: Workspace;
  spent: Usage = NO_USAGE;
  isSimulated = false;
  count: (() => { done: number; total: number }) | undefined;
  leader: (() => string | undefined) | undefined;
  step: string | undefined;
  private wait: { message: string; until: number } | undefined;
  private readonly budget: Budget;
  private readonly pausing = new AbortController();
  private readonly stopping = new AbortController();
  private isClosing = false;
  private saved = Promise.resolve();

  constructor(
    readonly context: RunContext,
    name: string,
    private readonly job: AcceptedJob<T>,
    private readonly earlier: JobRecord | undefined,
  ) {
    const isSameBudget = earlier && context.budgetUsd === budgetToResume(earlier);
    this.workspace = job.workspace;
    this.budget = new Budget(context.budgetUsd, () => void this.save().catch(() => undefined));
    this.record = {
      ...{ id: jobIdOf(job.scope), name, scope: job.scope, projects: [], stop_reason: null },
      ...earlier,
      // These scopes hold flags, which can be changed on the way.
      ...(['task', 'improve'].includes(job.scope.kind) && { scope: job.scope }),
      status: 'running',
      budget_usd: isSameBudget ? earlier.budget_usd : context.budgetUsd,
      settings: context.flags,
      profile: context.profile,
      updated_at: '',
    };
  }

  get dir(): string | undefined {
    return folderOfJob(this.workspace, this.record);
  }

  get isPausing(): boolean {
    return this.pausing.signal.aborted;
  }

  /** Why no call is being made, and until when. */
  get waitingFor(): string | undefined {
    return this.wait && this.wait.until > Date.now() ? this.wait.message : undefined;
  }

  /** Starts no more calls, and lets those in flight finish. */
  pause(): void {
    this.pausing.abort();
  }

  /** Also ends the calls in flight. */
  stop(): void {
    this.stopping.abort(STOPPED);
  }

  /** Stops it because its window is closing, which is no wish to give it up. */
  close(): void {
    this.isClosing = true;
    this.stop();
  }

  async start(onEvent: (event: JobEvent) => void): Promise<JobOutcome<T>> {
    const { record, workspace } = this;
    const lock = await tryLock(workspace, jobLockName(record.id));
    if (!lock) {
      const message = t`"${record.name}" is already running in another window or terminal.`;
      throw new AssayError('PROJECT_BUSY', message, t`Let it finish, or stop it there.`);
    }
    try {
      const controls = {
        signal: AbortSignal.any([this.stopping.signal, lock.lost]),
        pause: this.pausing.signal,
        budget: this.budget,
        isWarned: wasWarned(record.stop_reason),
        onEvent: (event: JobEvent): void => {
          this.follow(event);
          onEvent(event);
        },
      };
      record.stop_reason = null;
      await this.save();
      const result = await this.acrossResets(controls).catch(async (error: unknown) => {
        const stop = toAssayError(error);
        // A new job that found another at its work has none of its own.
        await this.end({ stop, hasWorkLeft: !!this.earlier || stop.code !== 'PROJECT_BUSY' });
        throw error;
      });
      const isKept = await this.end(result);
      return { ...result, record, isKept, spent: this.spent, consent: this.context.consent };
    } finally {
      await lock.release();
    }
  }

  private async acrossResets(controls: JobControls): Promise<JobResult<T>> {
    const result = await this.job.run(this.context, controls);
    const resetsAt = this.context.waitsForReset && resetOf(result.stop);
    if (!resetsAt) return result;
    const message = t`${result.stop?.message ?? ''} Waiting until ${clockTime(resetsAt)} to go on.`;
    controls.onEvent({ type: 'wait', message, until: resetsAt.getTime() });
    if (await waitForReset(resetsAt, AbortSignal.any([controls.signal, controls.pause])))
      return this.acrossResets({ ...controls, isWarned: false });
    return { ...result, stop: new AssayError('CANCELLED', t`The wait was stopped.`) };
  }

  private follow(event: JobEvent): void {
    if (event.type === 'progress') [this.count, this.leader] = [event.count, event.leader];
    if (event.type === 'step') this.step = event.message;
    if (event.type === 'wait') this.wait = event;
    if (event.type === 'call') this.spent = addUsage(this.spent, { ...event.record, calls: 1 });
    if (event.type === 'project') {
      const name = basename(event.dir);
      this.record.projects = [...this.record.projects.filter((one) => one !== name), name];
      [this.isSimulated, this.count, this.leader] = [event.isSimulated, undefined, undefined];
    }
    // So that a crash cannot hand out the same money twice. A failed write shows in the results' own.
    if (event.type === 'call' || event.type === 'project') this.save().catch(() => undefined);
  }

  private save(): Promise<void> {
    const write = (): Promise<void> => {
      // Simulated calls cost nothing, so there is no budget to remember.
      if (this.isSimulated) this.record.budget_usd = this.record.left_usd = undefined;
      else this.record.left_usd = this.budget.limitUsd - this.budget.chargedUsd;
      this.record.updated_at = new Date().toISOString();
      return writeJob(this.workspace, this.record);
    };
    return (this.saved = this.saved.then(write, write));
  }

  /** False when there is nothing to resume. All that was bought lies elsewhere, so a record that cannot be written hides no result. */
  private async end({
    stop,
    hasWorkLeft = stop !== undefined,
  }: Pick<JobResult<T>, 'stop' | 'hasWorkLeft'>): Promise<boolean> {
    const { status, halt } = endingOf(stop);
    this.record.status = status === 'interrupted' ? status : 'paused';
    this.record.stop_reason = halt;
    await this.save().catch(() => undefined);
    const isKept = hasWorkLeft && (!this.job.isBrief || status !== 'interrupted' || this.isClosing);
    if (!isKept) await deleteJob(this.workspace, this.record.id);
    return isKept;
  }
}

/** Resuming after the warning that a limit is near is the user's answer to it, until that limit resets. */
function wasWarned(halt: Halt | null): boolean {
  return (
    halt?.code === 'LIMIT_NEAR' && (!halt.resets_at || Date.parse(halt.resets_at) > Date.now())
  );
}
