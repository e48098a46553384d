import { basename } from 'node:path';
import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import { round, sum } from '../base/values';
import type { RunContext } from '../runner/context';
import type { Runner } from '../runner/runner';
import { planShortJob, type ShortJob } from '../runner/short-job';
import { type Prompt, promptTokens, type Usage } from '../runner/task';
import type { JobScope } from '../workspace/jobs';
import { tryLock } from '../workspace/lock';
import { assertRunnable, type Project } from '../workspace/projects/project';

/** One call to a project's judge. */
export interface JudgeCall {
  prompt: Prompt;
  /** Makes the call and stores its reply, or returns why there is none. */
  buy: (runner: Runner) => Promise<AssayError | undefined>;
}

/** Prices the calls that `lacking` lists. */
export async function planJudgeCalls(
  context: RunContext,
  project: Project,
  purpose: { name: string; scope: JobScope },
  lacking: () => Promise<JudgeCall[]>,
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  assertRunnable(project);
  const quoted = await lacking();
  const work = async (
    runner: Runner,
    onProgress: (message: string) => void,
  ): Promise<AssayError | undefined> => {
    // Another process may have made some of them since the quote.
    const calls = (await lacking()).slice(0, quoted.length);
    let done = 0;
    const attempt = async ({ buy }: JudgeCall): Promise<AssayError | undefined> => {
      const error = await buy(runner).catch((thrown: unknown) => {
        runner.pause(toAssayError(thrown));
        return runner.stopReason;
      });
      if (!error) onProgress(t`${++done} of ${plural(calls.length, 'call')}`);
      return error;
    };
    const error = (await Promise.all(calls.map(attempt))).find(Boolean);
    return error && (runner.stopReason ?? error);
  };
  return planShortJob(
    context,
    project.workspace,
    {
      ...purpose,
      scenario: 'scoring',
      project: project.config,
      prompts: quoted.map(({ prompt }) => promptTokens(prompt)),
      work: async (runner, onProgress) => {
        const lock = await tryLock(project.workspace, `${basename(project.dir)}.audit`);
        if (!lock) {
          const message = t`The judge of "${project.config.name}" is already being asked.`;
          throw new AssayError('PROJECT_BUSY', message, t`Let that finish.`);
        }
        const stop = await work(runner, onProgress).finally(lock.release);
        return { value: undefined, stop, sentence: t`The judge has answered.` };
      },
    },
    signal,
  );
}

export function spentOn(records: readonly { usage: Usage }[]): { calls: number; cost_usd: number } {
  return {
    calls: sum(records.map(({ usage }) => usage.calls)),
    cost_usd: round(sum(records.map(({ usage }) => usage.cost_usd)), 6),
  };
}
