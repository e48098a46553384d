import { basename } from 'node:path';
import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import { round, sum } from '../base/values';
import { about, withMadeImages } from '../compare/submission';
import { judge } from '../grading/judge';
import { judgePrompt, type Submission } from '../grading/judge-prompt';
import type { RunContext } from '../runner/context';
import type { Runner } from '../runner/runner';
import { planShortJob, type ShortJob, type ShortJobRequest } from '../runner/short-job';
import { type Prompt, promptTokens, type Usage } from '../runner/task';
import type { JobScope } from '../workspace/jobs';
import { tryLock } from '../workspace/lock';
import { assertRunnable, type Project } from '../workspace/projects/project';
import type { JudgeProbe } from '../workspace/projects/records';
import type { JudgedAnswer } from './judged';

/** One call to a project's judge. */
export interface JudgeCall {
  prompt: Prompt;
  /** Its reply, if it has been made before. */
  stored: () => Promise<unknown>;
  /** Makes the call and stores its reply, or returns why there is none. */
  buy: (runner: Runner) => Promise<AssayError | undefined>;
}

interface GradingRecord extends Pick<JudgeCall, 'stored'> {
  /** For the log. */
  purpose: string;
  keep: (bought: JudgeProbe) => Promise<void>;
}

/** Grades an answer once more, as `submission` shows it. */
export function gradingCall(
  project: Project,
  { slot, result }: JudgedAnswer,
  submission: Submission,
  { purpose, stored, keep }: GradingRecord,
): JudgeCall {
  const { rubric } = slot.trial;
  const { target, subject } = about(slot);
  const buy: JudgeCall['buy'] = async (runner) => {
    const shown = await withMadeImages(submission, project, slot, result);
    const outcome = await judge(
      runner,
      { subject, target: `audit, ${purpose}: ${target}` },
      rubric,
      shown,
    );
    if (!outcome.ok) return outcome.error;
    await keep({ grade: outcome.value, usage: { ...outcome.usage } });
    return undefined;
  };
  return { prompt: judgePrompt(rubric, submission), stored, buy };
}

/** Prices those of the calls that have not been made. */
export async function planJudgeCalls(
  context: RunContext,
  project: Project,
  { calls, ...purpose }: { name: string; scope: JobScope; calls: readonly JudgeCall[] },
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  assertRunnable(project);
  const { workspace, dir, config } = project;
  const quoted = await lackingIn(calls);
  const work: ShortJobRequest<undefined>['work'] = async (runner, onStep) => {
    const lock = await tryLock(workspace, `${basename(dir)}.audit`);
    if (!lock) {
      const message = t`The judge of "${config.name}" is already at work.`;
      throw new AssayError('PROJECT_BUSY', message, t`Let that finish.`);
    }
    try {
      // Another process may have made some of them since the quote.
      const due = (await lackingIn(calls)).slice(0, quoted.length);
      const stop = await buyAll(runner, due, onStep);
      return { value: undefined, stop, sentence: t`The judge has answered.` };
    } finally {
      await lock.release();
    }
  };
  const prompts = quoted.map(({ prompt }) => promptTokens(prompt));
  const request = { ...purpose, scenario: 'scoring' as const, project: config, prompts, work };
  return planShortJob(context, workspace, request, signal);
}

async function lackingIn(calls: readonly JudgeCall[]): Promise<JudgeCall[]> {
  const lacking: JudgeCall[] = [];
  for (const call of calls) if (!(await call.stored())) lacking.push(call);
  return lacking;
}

/** Makes the calls side by side, and returns why any has no reply. */
export async function buyAll(
  runner: Runner,
  calls: readonly Pick<JudgeCall, 'buy'>[],
  onStep: (message: string) => void,
): Promise<AssayError | undefined> {
  let done = 0;
  const attempt = async ({ buy }: Pick<JudgeCall, 'buy'>): Promise<AssayError | undefined> => {
    const error = await buy(runner).catch((thrown: unknown) => {
      runner.pause(toAssayError(thrown));
      return runner.stopReason;
    });
    if (!error) onStep(t`${++done} of ${plural(calls.length, 'call')}`);
    return error;
  };
  const error = (await Promise.all(calls.map(attempt))).find(Boolean);
  return error && (runner.stopReason ?? error);
}

export function spentOn(records: readonly { usage: Usage }[]): { calls: number; cost_usd: number } {
  return {
    calls: sum(records.map(({ usage }) => usage.calls)),
    cost_usd: round(sum(records.map(({ usage }) => usage.cost_usd)), 6),
  };
}
