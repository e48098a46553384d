import { AssayError } from '../base/errors';
import { plural } from '../base/text';
import type { Ledger } from '../compare/ledger';
import type { IterationRequest } from '../improve/iterate/opening';
import { type IterationPlan, planIteration, planResumption } from '../improve/iterate/plan';
import { iterationOf } from '../improve/iterate/summary';
import type { Lab } from '../runner/lab';
import { jobsOn, listJobs } from '../jobs/list';
import { iterationJob } from '../jobs/projects';
import { labToResume } from '../jobs/resume';
import { agrees, confirm } from './consent';
import { execute } from './execute';
import { iterationText } from './iterate-text';
import { labOf, type RunOptions } from './options';
import { type Reply, say } from './output';
import { loadLedger } from './project-reply';

export interface IterateOptions extends RunOptions, IterationRequest {
  show?: boolean;
  finish?: boolean;
  restart?: boolean;
}

/** Starts an iteration, or goes on with the project's unfinished one. */
export async function iterate(project: string, options: IterateOptions): Promise<Reply> {
  const ledger = await loadLedger(project, options);
  if (options.show) return iterationReply(ledger);
  const { workspace, dir } = ledger.project;
  const earlier = options.restart
    ? undefined
    : jobsOn(await listJobs(workspace), dir).find(({ scope }) => scope.kind === 'iteration');
  const given = labOf(options, 'iterate');
  const lab = earlier ? await labToResume(given, workspace, earlier, options.budget) : given;
  const resumption = { finish: options.finish, hasNewBudget: options.budget !== undefined };
  const plan = (signal: AbortSignal): Promise<IterationPlan> =>
    (earlier ?? options.finish)
      ? planResumption(lab, ledger, resumption, signal)
      : planWithConsent(lab, ledger, options, signal);
  return execute(
    lab,
    options,
    async ({ signal }) => iterationJob(await plan(signal)),
    ({ value }, more) => iterationReply(value, more),
    earlier,
  );
}

async function planWithConsent(
  lab: Lab,
  ledger: Ledger,
  options: IterateOptions,
  signal: AbortSignal,
): Promise<IterationPlan> {
  const plan = await planIteration(lab, ledger, options, signal);
  const { shortage } = plan;
  if (!shortage || options.dryRun) return plan;
  const moreCases = (options.moreCases ?? 0) + shortage.lacking;
  say(
    `${shortage.sentence} --more-cases ${moreCases} has more written first, blind to the candidates.\n`,
  );
  if (
    !options.yes &&
    (await agrees(`Write ${plural(shortage.lacking, 'more sealed case')} first?`, signal))
  )
    return planIteration(lab, ledger, { ...options, moreCases }, signal);
  await confirm('Go on with so few?', options.yes, signal);
  return plan;
}

export async function iterationReply(ledger: Ledger, more: object = {}): Promise<Reply> {
  const report = await iterationOf(ledger);
  if (!report)
    throw new AssayError('NOT_FOUND', `"${ledger.project.config.name}" has no iteration.`);
  return { json: { ...report, ...more }, text: iterationText(report) };
}
