import type { RunContext } from '../runner/context';
import type { Job } from '../runner/job';
import type { JobRecord } from '../workspace/jobs';
import { type JobOutcome, JobRun } from './run';

export interface PlanControls {
  signal: AbortSignal;
  onProgress: (message: string) => void;
  /** The user would do without the commands. */
  skipExec: boolean;
}

export type Planner<T> = (controls: PlanControls) => Promise<Job<T>>;

/** All that a front end supplies for paid work. */
export interface JobUi<T> {
  /** Shows that the quote is being made, and lets the user cancel that. */
  prepare: (plan: (controls: Omit<PlanControls, 'skipExec'>) => Promise<Job<T>>) => Promise<Job<T>>;
  /** Shows the quote and the commands. It throws when the user backs out. */
  confirm: (job: Job<T>) => Promise<Pick<RunContext, 'consent'> | 'changed' | 'without commands'>;
  /** Starts the run, shows its progress, and lets the user pause and stop it. */
  progress: (run: JobRun<T>) => Promise<JobOutcome<T>>;
}

/** The one way to spend money: quote, consent, and then a run. `earlier` is the job that it goes on with. */
export async function perform<T>(
  context: RunContext,
  plan: Planner<T>,
  ui: JobUi<T>,
  earlier?: JobRecord,
): Promise<JobOutcome<T>> {
  for (let skipExec = false; ;) {
    const job = await ui.prepare((controls) => plan({ ...controls, skipExec }));
    const answer = await ui.confirm(job);
    if (typeof answer === 'object') {
      const accepted = await job.accept();
      return ui.progress(new JobRun({ ...context, ...answer }, job.quote.name, accepted, earlier));
    }
    skipExec ||= answer === 'without commands';
  }
}
