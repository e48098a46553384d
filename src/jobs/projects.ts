import { basename } from 'node:path';
import { type AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { dollars, oneLine } from '../base/text';
import { findSlot } from '../compare/find-slot';
import type { ProjectPlan } from '../compare/plan/plan';
import { jobQuoteOf } from '../compare/plan/quote-text';
import type { ResultStore } from '../compare/result-store';
import { type ProjectPart, runProject, WAITING } from '../compare/run/run';
import { runIteration } from '../improve/iterate/run';
import { iterationOf } from '../improve/iterate/summary';
import { findingOf } from '../reports/finding';
import type { RunContext } from '../runner/context';
import type { AcceptedJob, Job, JobControls, JobResult } from '../runner/job';
import { resetOf } from '../runner/quota';
import { sendNotice } from '../system/webhook';
import type { Project } from '../workspace/projects/project';
import type { ProjectConfig } from '../workspace/projects/project-config';

/** The job that buys a project's results, whatever its kind. */
export function projectJob(plan: ProjectPlan): Job<ResultStore> {
  return jobOf(plan, (project) => ({
    scope: { kind: 'project', project: basename(project.dir), only: plan.only },
    run: (context, controls) => runAndAnnounce(context, project, controls, plan.only),
  }));
}

export function iterationJob(plan: ProjectPlan): Job<ResultStore> {
  return jobOf(plan, (project) => ({
    scope: { kind: 'iteration', project: basename(project.dir) },
    run: (context, controls) =>
      announced('iteration', { context, subject: project.config, controls }, async () => {
        const { store, stop } = await runIteration(context, project, controls);
        return { value: store, stop, sentence: (await iterationOf(store))?.sentence ?? '' };
      }),
  }));
}

function jobOf(
  { quote, commands, canSkipCommands, accept }: ProjectPlan,
  workOn: (project: Project) => Omit<AcceptedJob<ResultStore>, 'workspace'>,
): Job<ResultStore> {
  return {
    ...{ quote: jobQuoteOf(quote), commands, canSkipCommands },
    accept: () => accept().then((project) => ({ ...project, ...workOn(project) })),
  };
}

export function runAndAnnounce(
  context: RunContext,
  project: Project,
  controls: JobControls,
  only?: ProjectPart,
): Promise<JobResult<ResultStore>> {
  return announced('project', { context, subject: project.config, controls }, async () => {
    const { store, stop } = await runProject(context, project, controls, only);
    const slot =
      typeof only === 'object'
        ? findSlot(store.design, only.variant, only.caseId, only.repeat)
        : undefined;
    const hasWorkLeft = slot && store.lacksScore(slot);
    return { value: store, stop, hasWorkLeft, sentence: await findingOf(store) };
  });
}

interface Announcement {
  context: RunContext;
  subject: Pick<ProjectConfig, 'id' | 'name' | 'simulated'>;
  controls: JobControls;
}

/** Tells the webhook how a run ended, unless the user ended it or it will go on by itself. */
export async function announced<T>(
  event: 'project' | 'iteration' | 'improvement',
  { context, subject, controls }: Announcement,
  run: () => Promise<JobResult<T>>,
): Promise<JobResult<T>> {
  const { id, name, simulated } = subject;
  const [started, spentBefore] = [Date.now(), controls.budget.spent];
  const tell = async (sentence: string, stop: AssayError | undefined): Promise<void> => {
    const { notify, waitsForReset } = context;
    if (!notify || stop === WAITING || Date.now() - started < notify.afterMs) return;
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
