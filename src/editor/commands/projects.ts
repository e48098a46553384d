import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { Ledger } from '../../compare/ledger';
import type { Plan } from '../../compare/plan';
import type { Quote } from '../../compare/quote';
import type { PlanControls } from '../../jobs/perform';
import { projectJob } from '../../jobs/projects';
import type { JobOutcome } from '../../jobs/run';
import type { Lab } from '../../runner/lab';
import type { Project } from '../../workspace/project';
import type { Host } from '../host';
import { type JobDialog, performJob } from '../jobs/perform';
import { notify } from '../messages';
import { ProjectRow, projectSummary } from '../trees/project-rows';
import { oneOf, type Target } from './pick-entries';

interface ProjectDialog extends Omit<JobDialog, 'buttons'> {
  buttons?: (quote: Quote) => ReturnType<NonNullable<JobDialog['buttons']>>;
}

/** Quotes and runs a project with its dashboard open. */
export async function runPlan(
  host: Host,
  lab: Lab,
  plan: (controls: PlanControls) => Promise<Plan>,
  { buttons, ...dialog }: ProjectDialog = {},
): Promise<void> {
  let latest: Plan;
  const outcome = await performJob(
    host,
    lab,
    async (controls) => projectJob((latest = await plan(controls))),
    { ...dialog, buttons: () => buttons?.(latest.quote) ?? {} },
  );
  reportProject(host, outcome);
}

/** Says what it found, if the user could miss that. */
export function reportProject(host: Host, { value, sentence, stop }: JobOutcome<Ledger>): void {
  const { dir, config } = value.project;
  if (stop || host.dashboards.isVisible(dir)) return;
  const name = config.simulated ? t`${config.name} (simulated)` : config.name;
  notify('info', `${name}: ${sentence}`, [t`Open Dashboard`, 'assay.openDashboard', dir]);
}

export async function openDashboard(host: Host, { clicked: target }: Target): Promise<void> {
  const none = t`There are no projects yet. Compare some skills, or try the example.`;
  host.dashboards.show(await projectDir(host, target, () => true, none));
}

/** The project that a command is about: the one clicked, the only one that fits, or the user's pick. */
export async function projectDir(
  host: Host,
  target: unknown,
  fits: (project: Project) => boolean | Promise<boolean>,
  none: string,
): Promise<string> {
  if (typeof target === 'string') return target;
  if (target instanceof ProjectRow) return target.dir;
  const { items } = await host.projects();
  const fitting = await Promise.all(items.map(async (project) => fits(project)));
  const choices = items
    .filter((_, index) => fitting[index])
    .map((project) => ({
      dir: project.dir,
      label: oneLine(project.config.name),
      description: projectSummary(project, host.runs.of(project.dir)),
    }));
  return (await oneOf(choices, t`Which project?`, none)).dir;
}
