import { type AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { dollars, oneLine } from '../base/text';
import { PAUSED } from '../runner/job';
import { type Notice, sendNotice, type Webhook } from '../system/webhook';
import type { TaskRecord } from '../workspace/tasks';
import { sentenceOf } from './report';
import type { StageContext } from './stage-context';
import { STAGES } from './stages';

export interface AdvanceOptions {
  webhook: Webhook | undefined;
  /** Ends after the plan, for the user to read it. */
  planOnly: boolean;
  pause: AbortSignal;
}

/** Does whatever a task still lacks, and records how it ended. It gives the reason when work is left. */
export async function advance(
  job: StageContext,
  { webhook, planOnly, pause }: AdvanceOptions,
): Promise<AssayError | undefined> {
  const { task, signal } = job;
  let stop: AssayError | undefined;
  await task.update({ status: 'running', stop_reason: null });
  try {
    for (let stage; (stage = STAGES[task.record.stage]);) {
      signal.throwIfAborted();
      if (planOnly && task.record.stage !== 'plan') {
        await task.update({ status: 'waiting' });
        return undefined;
      }
      if (pause.aborted) throw PAUSED;
      await stage(job);
    }
  } catch (error) {
    stop = toAssayError(signal.aborted ? signal.reason : error);
  }
  const ending: Pick<TaskRecord, 'status' | 'stage' | 'stop_reason'> = {
    status: stop ? (stop.code === 'CHECK_FAILED' ? 'failed' : 'stopped') : 'succeeded',
    stage: stop ? task.record.stage : 'done',
    stop_reason: stop ? { code: stop.code, message: stop.message } : null,
  };
  // Whoever has just stopped it needs no telling.
  const problem =
    webhook && !signal.aborted && !pause.aborted
      ? await sendNotice(webhook, noticeOf({ ...task.record, ...ending }))
      : undefined;
  if (problem) job.onProgress(problem);
  await task.update({ ...ending, notice_problem: problem ?? null });
  return stop;
}

/** A command's output may hold whatever the project's .env does. */
const QUOTES_OUTPUT: unknown[] = ['SETUP_FAILED', 'COMMAND_NOT_FOUND'];

function noticeOf(record: TaskRecord): Notice {
  const { id, name, status, stage, commit, pushed, settings, attempts, usage, stop_reason } =
    record;
  const summary = status === 'succeeded' ? attempts.at(-1)?.summary : undefined;
  return {
    text: [
      `${status === 'succeeded' ? '✅' : '❌'} ${oneLine(name)} (${dollars(usage.cost_usd)})`,
      QUOTES_OUTPUT.includes(stop_reason?.code)
        ? t`One of its commands could not run. See the task for its output.`
        : sentenceOf(record, status),
      summary,
    ]
      .filter(Boolean)
      .join('\n'),
    mention: settings.notifyUser,
    data: {
      event: 'task',
      id,
      name,
      status,
      stage,
      branch: settings.branch,
      commit,
      pushed,
      code: stop_reason?.code ?? null,
      cost_usd: usage.cost_usd,
    },
  };
}
