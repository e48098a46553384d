import { t } from '../../base/l10n';
import { isRecord } from '../../base/values';
import { type ProjectPlan, type ProjectQuote, ResultStore } from '../../compare';
import { type JobOutcome, type PlanControls, projectJob } from '../../jobs';
import type { RunContext } from '../../runner';
import { openProject, type Project } from '../../workspace';
import { shownName } from '../dashboard/titles';
import { oneOf } from '../dialogs';
import type { Host } from '../host';
import { type JobDialog, performJob } from '../jobs/perform';
import type { CommandTarget } from '../library/pick-entries';
import { notifyAbout } from '../messages';
import { ProjectRow, projectSummary } from '../trees/project-rows';

export const NO_PROJECT = t`There is no project that this applies to.`;

interface ProjectDialog extends Omit<JobDialog, 'buttons'> {
  buttons?: (quote: ProjectQuote) => ReturnType<NonNullable<JobDialog['buttons']>>;
}

/** Quotes and runs a project with its dashboard open. */
export async function runPlan(
  host: Host,
  context: RunContext,
  plan: (controls: PlanControls) => Promise<ProjectPlan>,
  { buttons, ...dialog }: ProjectDialog = {},
): Promise<void> {
  let latest: ProjectPlan;
  const outcome = await performJob(
    host,
    context,
    async (controls) => projectJob((latest = await plan(controls))),
    { ...dialog, buttons: () => buttons?.(latest.quote) ?? {} },
  );
  reportProject(host, outcome);
}

/** Says what it found, if the user could miss that. */
export function reportProject(
  host: Host,
  { value, sentence, stop }: JobOutcome<ResultStore>,
): void {
  const { dir, config } = value.project;
  if (stop || host.dashboards.isVisible(dir)) return;
  const name = config.simulated ? t`${config.name} (simulated)` : config.name;
  notifyAbout(dir, 'info', `${name}: ${sentence}`, [t`Open Dashboard`, 'assay.openDashboard', dir]);
}

export async function openDashboard(host: Host, target: CommandTarget): Promise<void> {
  const none = t`There are no projects yet. Compare some skills, or try the example.`;
  host.dashboards.show(await projectDir(host, target, () => true, none));
}

/** The project that a command is about: the one clicked or shown, the only one that fits, or the user's pick. */
export async function projectDir(
  host: Host,
  { clicked }: CommandTarget,
  fits: (project: Project) => boolean | Promise<boolean>,
  none = NO_PROJECT,
): Promise<string> {
  if (typeof clicked === 'string') return clicked;
  if (clicked instanceof ProjectRow) return clicked.dir;
  const { items } = await host.projects();
  const fitting = await Promise.all(items.map(async (project) => fits(project)));
  const shown = items.findIndex(({ dir }) => isRecord(clicked) && dir === clicked.shownDir);
  if (fitting[shown] && items[shown]) return items[shown].dir;
  const choices = items
    .filter((_, index) => fitting[index])
    .map((project) => ({
      dir: project.dir,
      label: shownName(project.config),
      description: projectSummary(project, host.runs.of(project.dir)),
    }));
  return (await oneOf(choices, t`Which project?`, none)).dir;
}

export async function loadStore(dir: string): Promise<ResultStore> {
  return ResultStore.load(await openProject(dir));
}
