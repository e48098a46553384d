import { basename } from 'node:path';
import { type AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { dollars, oneLine } from '../base/text';
import type { Ledger } from '../compare/ledger';
import type { Plan } from '../compare/plan';
import { jobQuoteOf } from '../compare/quote-text';
import { runProject } from '../compare/run';
import { runIteration } from '../improve/iterate/run';
import { iterationOf } from '../improve/iterate/summary';
import { findingOf } from '../reports/finding';
import type { AcceptedJob, Job, JobControls, JobResult } from '../runner/job';
import type { Lab } from '../runner/lab';
import { resetOf } from '../runner/quota';
import { sendNotice } from '../system/webhook';
import type { Project } from '../workspace/project';
import type { ResultKey } from '../workspace/results';

/** The job that buys a project's results, whatever its kind. */
export function projectJob(plan: Plan): Job<Ledger> {
  return jobOf(plan, (project) => ({
    scope: { kind: 'project', project: basename(project.dir), only: plan.only },
    run: (lab, controls) => runAndAnnounce(lab, project, controls, plan.only),
  }));
}

export function iterationJob(plan: Plan): Job<Ledger> {
  return jobOf(plan, (project) => ({
    scope: { kind: 'iteration', project: basename(project.dir) },
    run: (lab, controls) =>
      announced('iteration', { lab, project, controls }, async () => {
        const { ledger, stop } = await runIteration(lab, project, controls);
        return { value: ledger, stop, sentence: (await iterationOf(ledger))?.sentence ?? '' };
      }),
  }));
}

function jobOf(
  { quote, commands, canSkipCommands, accept }: Plan,
  workOn: (project: Project) => Omit<AcceptedJob<Ledger>, 'workspace'>,
): Job<Ledger> {
  return {
    ...{ quote: jobQuoteOf(quote), commands, canSkipCommands },
    accept: () => accept().then((project) => ({ ...project, ...workOn(project) })),
  };
}

export function runAndAnnounce(
  lab: Lab,
  project: Project,
  controls: JobControls,
  only?: ResultKey,
): Promise<JobResult<Ledger>> {
  return announced('project', { lab, project, controls }, async () => {
    const { ledger, stop } = await runProject(lab, project, controls, only);
    const isDone = (key: ResultKey): boolean => ledger.get(key)?.status === 'completed';
    const hasWorkLeft = stop && !(only && stop.code === 'RESULTS_UNSCORED' && isDone(only));
    return { value: ledger, stop, hasWorkLeft, sentence: await findingOf(ledger) };
  });
}

/** Tells the webhook how a run ended, unless the user ended it or it will go on by itself. */
async function announced<T>(
  event: 'project' | 'iteration',
  { lab, project, controls }: { lab: Lab; project: Project; controls: JobControls },
  run: () => Promise<JobResult<T>>,
): Promise<JobResult<T>> {
  const { id, name, simulated } = project.config;
  const [started, spentBefore] = [Date.now(), controls.budget.spent];
  const tell = async (sentence: string, stop: AssayError | undefined): Promise<void> => {
    const { notify, waitsForReset } = lab;
    if (!notify || Date.now() - started < notify.afterMs) return;
    if (controls.signal.aborted || controls.pause.aborted || (waitsForReset && resetOf(stop)))
      return;
    const cost_usd = controls.budget.spent - spentBefore;
    const text = `${stop ? '❌' : '✅'} ${oneLine(name)} (${simulated ? t`simulated` : dollars(cost_usd)})\n${stop?.message ?? sentence}`;
    const status = stop ? 'stopped' : 'succeeded';
    const data = { event, id, name, status, code: stop?.code ?? null, simulated, cost_usd };
    const message = await sendNotice(notify.webhook, { text, data });
    if (message) controls.onEvent({ type: 'notice', message });
  };
  const result = await run().catch(async (error: unknown) => {
    await tell('', toAssayError(error));
    throw error;
  });
  await tell(result.sentence, result.stop);
  return result;
}
