import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import { kindOf } from '../../compare';
import { jobInWords, type JobRun, jobsOn } from '../../jobs';
import type { Headline } from '../../reports';
import { isResumable, type JobRecord, type Project, type ProjectStatus } from '../../workspace';
import { shownName } from '../dashboard/titles';
import type { Host, UnfinishedJob } from '../host';
import type { Headlines } from './headlines';
import { brokenRow, Row, shortDate } from './list-tree';

type State = ProjectStatus | 'pausing';

const ICONS: Record<State, string> = {
  pending: 'circle-large-outline',
  running: 'sync~spin',
  pausing: 'sync~spin',
  paused: 'debug-pause',
  interrupted: 'warning',
  completed: 'pass',
};

export const stateOf = (run: JobRun): State => (run.isPausing ? 'pausing' : 'running');

export function projectSummary(
  { config }: Project,
  run: JobRun | undefined,
  job?: JobRecord,
  headline?: Headline,
): string {
  const state = run ? stateOf(run) : config.status;
  const words = !run && job ? jobInWords(job) : state !== 'completed' && term(state);
  return [config.simulated && t`simulated`, words, headline?.words, shortDate(config.created_at)]
    .filter(Boolean)
    .join(' · ');
}

export class ProjectRow extends Row {
  readonly dir: string;

  /** `job` is its own run or iteration, when that has work left. */
  constructor(
    project: Project,
    run: JobRun | undefined,
    job: JobRecord | undefined,
    known: Headline | undefined,
  ) {
    const { config, dir } = project;
    super(shownName(config));
    const { status, stop_reason } = job ?? config;
    const state = run ? stateOf(run) : status;
    // It is read apart from the project, and may lag behind a run's start or end.
    const headline =
      config.status === (known?.sentence ? 'completed' : 'running') ? known : undefined;
    this.id = this.dir = dir;
    this.description = projectSummary(project, run, job, headline);
    this.tooltip = [
      shownName(config),
      this.description,
      headline?.sentence && oneLine(headline.sentence, 600),
      !run && stop_reason?.message,
    ]
      .filter(Boolean)
      .join('\n');
    this.iconPath = new vscode.ThemeIcon(ICONS[state]);
    // A run in another window or terminal can be watched here, but not steered.
    const standing = run ? state : isResumable({ ...config, status }) ? 'resumable' : 'idle';
    this.contextValue = `project${kindOf(config).comparesSkills ? '' : ':study'}:${standing}`;
    this.command = { title: t`Open Dashboard`, command: 'assay.openDashboard', arguments: [dir] };
  }
}

/** A job that is no single project's, such as a check. */
export class JobRow extends Row {
  readonly job: JobRecord;
  readonly workspace: UnfinishedJob['workspace'];

  constructor({ job, workspace }: UnfinishedJob, run: JobRun | undefined) {
    super(oneLine(job.name));
    const state = run ? stateOf(run) : job.status;
    [this.id, this.job, this.workspace] = [job.id, job, workspace];
    this.description = run ? term(state) : jobInWords(job);
    this.tooltip = [oneLine(job.name), this.description, !run && job.stop_reason?.message]
      .filter(Boolean)
      .join('\n');
    this.iconPath = new vscode.ThemeIcon(ICONS[state]);
    this.contextValue = `job:${run ? state : state === 'running' ? 'elsewhere' : 'resumable'}`;
  }
}

const HAVE_OWN_ROWS = ['project', 'iteration', 'task'];

export async function projectRows(host: Host, headlines: Headlines): Promise<Row[]> {
  const { items, broken } = await host.projects();
  // A job that has just begun may have no record on disk yet.
  const running = host.runs.all.map(({ workspace, record }) => ({ workspace, job: record }));
  const listed = await host.jobs(items);
  const jobs = [
    ...running.filter(({ job }) => !listed.some((one) => one.job.id === job.id)),
    ...listed,
  ];
  const hasOwnRow = ({ job }: UnfinishedJob): boolean => HAVE_OWN_ROWS.includes(job.scope.kind);
  const own = jobs.filter(hasOwnRow).map(({ job }) => job);
  const rowsOf = (areSpotChecks: boolean): Row[] =>
    items
      .filter(({ config }) => Boolean(config.spot_check) === areSpotChecks)
      .map(
        (one) =>
          new ProjectRow(
            one,
            host.runs.of(one.dir),
            jobsOn(own, one.dir)[0],
            headlines.of(one.dir),
          ),
      );
  const children = rowsOf(true);
  const tests = Object.assign(new Row(t`Test runs`, vscode.TreeItemCollapsibleState.Collapsed), {
    id: 'test runs',
    description: String(children.length),
    children,
  });
  return [
    ...jobs
      .filter((one) => !hasOwnRow(one))
      .map((one) => new JobRow(one, host.runs.withId(one.job.id))),
    ...rowsOf(false),
    ...(children.length > 0 ? [tests] : []),
    ...broken.map((item) => brokenRow(item, 'config.json')),
  ];
}
