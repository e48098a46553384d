import { t } from '../base/l10n';
import { dollars, plural } from '../base/text';
import { sum } from '../base/values';
import type { Account } from '../claude/account';
import type { JobScope } from '../workspace/jobs';
import type { ProjectConfig } from '../workspace/projects/project';
import type { Scenario } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { policyFor, type RunContext, withConnection } from './context';
import type { AcceptedJob, Job, JobControls, JobResult } from './job';
import { Runner } from './runner';
import { estimateCost } from './task';

/** A job of a few calls, outside any project's run. */
export interface ShortJob<T> extends Job<T> {
  estimate: { calls: number; model: string; usd: number };
}

export interface ShortJobRequest<T> {
  name: string;
  scope: JobScope;
  scenario: Scenario;
  /** The project that it is about, whose frozen models it uses. */
  project?: ProjectConfig;
  /** The size of each prompt that it expects to send, in tokens. */
  prompts: readonly number[];
  /** It does slow work between its calls, so it is kept for resuming whatever stops it. */
  isLong?: boolean;
  work: (
    runner: Runner,
    onStep: (message: string) => void,
    run: Pick<RunContext, 'consent'> & { controls: JobControls },
  ) => Promise<JobResult<T>>;
}

export function costInWords(account: Account, usd: number): string {
  return t`roughly ${dollars(usd)}${account.kind === 'subscription' ? t` at list prices, taken from your quota or your usage credits` : ''}`;
}

export async function planShortJob<T>(
  context: RunContext,
  workspace: Workspace,
  { name, scope, scenario, project, prompts, isLong, work }: ShortJobRequest<T>,
  signal: AbortSignal,
): Promise<ShortJob<T>> {
  const policy = await policyFor(context, workspace, project);
  const simulated = project?.simulated ?? false;
  const models = [policy.scenarios[scenario].model];
  const quoted = await withConnection(context, { simulated, signal, models }, (found) => found);
  const { id: model, account, price } = quoted.info.model(policy.scenarios[scenario].model);
  const usd = sum(prompts.map((tokens) => estimateCost(scenario, tokens, price)));
  const cost = t`${costInWords(account, usd)}; it stops at the budget of ${dollars(context.budgetUsd)}`;

  const run: AcceptedJob<T>['run'] = ({ consent }, controls) => {
    const buy = (connection: typeof quoted): Promise<JobResult<T>> => {
      const log = { workspace, fields: { project_id: project?.id, simulated } };
      // A few calls will not use up a quota.
      const runner = new Runner({ ...connection, policy, log }, { ...controls, isWarned: true });
      const onStep = (message: string): void => controls.onEvent({ type: 'step', message });
      return work(runner, onStep, { consent, controls }).finally(() => runner.close());
    };
    // The simulator that was quoted has been shut down.
    return simulated
      ? withConnection(context, { simulated, models, ...controls }, buy)
      : buy(quoted);
  };
  return {
    estimate: { calls: prompts.length, model, usd },
    quote: {
      name,
      isPaid: !simulated && prompts.length > 0,
      rows: [
        [t`Calls`, t`About ${plural(prompts.length, 'call')} to ${model}`],
        [t`Cost`, simulated ? t`simulated, and free` : cost],
        [t`Paid by`, account.label],
      ],
      notes: account.warning ? [account.warning] : [],
    },
    accept: () => Promise.resolve({ workspace, scope, isBrief: !isLong, run }),
  };
}
