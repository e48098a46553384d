import { basename, join } from 'node:path';
import { t } from '../base/l10n';
import { term } from '../base/terms';
import { dollars } from '../base/text';
import { statOf } from '../system/files';
import { draftsFolder, screeningFolderOf } from '../workspace/drafts';
import { jobIdOf, type JobRecord, type JobScope, readJobs } from '../workspace/jobs';
import { IterationFolder } from '../workspace/projects/iteration';
import { isReadOnly, listProjects, type Project } from '../workspace/projects/project';
import { listTasks, type TaskFolder } from '../workspace/tasks';
import type { Workspace } from '../workspace/workspace';

/**
 * Every job with work left, the latest first. Unfinished work that has no record here, such as an
 * imported project, is listed too, with no budget of its own.
 */
export async function listJobs(workspace: Workspace, known?: Project[]): Promise<JobRecord[]> {
  const projects = (known ?? (await listProjects(workspace)).items).filter(
    ({ config }) => !isReadOnly(config),
  );
  const { items: tasks } = await listTasks(workspace);
  const found = (
    await Promise.all([...projects.map(leftOfProject), ...tasks.map(leftOfTask)])
  ).flat();
  const stored: JobRecord[] = [];
  for (const record of await readJobs(workspace))
    if (await hasWorkLeft(workspace, record, found, projects)) stored.push(record);
  const isCovered = ({ id, scope }: JobRecord): boolean =>
    stored.some(
      (record) =>
        record.id === id ||
        (scope.kind === 'project' && partsOf(record).includes(scope.project)) ||
        (scope.kind === 'iteration' &&
          record.scope.kind === 'improve' &&
          record.projects.includes(scope.project)),
    );
  return [...stored, ...found.filter((one) => !isCovered(one))].sort((a, b) =>
    b.updated_at.localeCompare(a.updated_at),
  );
}

/** The projects that it runs as parts of something larger. */
function partsOf({ scope, projects }: JobRecord): string[] {
  if (scope.kind === 'projects') return scope.projects;
  return ['check', 'iteration', 'improve'].includes(scope.kind) ? projects : [];
}

/** The job of a project's unfinished iteration, also when that is a step of Improve and so is not listed. */
export async function iterationJobOn(project: Project): Promise<JobRecord | undefined> {
  const own = (await leftOfProject(project)).find(({ scope }) => scope.kind === 'iteration');
  return own && ((await readJobs(project.workspace)).find(({ id }) => id === own.id) ?? own);
}

/** The jobs that have work left in this project, the one that covers most of it first. */
export function jobsOn(jobs: readonly JobRecord[], dir: string): JobRecord[] {
  const name = basename(dir);
  const rank = (job: JobRecord): number => {
    const { scope } = job;
    if (scope.kind === 'project' && scope.project === name) return scope.only ? 3 : 2;
    if (scope.kind === 'iteration' && scope.project === name) return 4;
    return partsOf(job).includes(name) ? 1 : 0;
  };
  return jobs.filter(rank).sort((a, b) => rank(a) - rank(b));
}

/** Such as "iteration · paused · $1.20 of $5.00 left". */
export function jobInWords({ scope, status, budget_usd, left_usd = 0 }: JobRecord): string {
  return [
    scope.kind === 'iteration' && t`iteration`,
    scope.kind === 'task' && t`task`,
    scope.kind === 'project' && scope.only && t`one result`,
    term(status),
    budget_usd && t`${dollars(Math.max(0, left_usd))} of ${dollars(budget_usd)} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Its subject may since have been finished by another job, or deleted. */
async function hasWorkLeft(
  workspace: Workspace,
  { scope, status, left_usd, budget_usd, ...record }: JobRecord,
  unfinished: readonly JobRecord[],
  projects: readonly Project[],
): Promise<boolean> {
  const isLeft = (one: JobScope): boolean => unfinished.some(({ id }) => id === jobIdOf(one));
  if (status === 'running') return true;
  switch (scope.kind) {
    case 'project':
      return isLeft({ kind: 'project', project: scope.project });
    case 'iteration':
    case 'task':
      return isLeft(scope);
    case 'projects':
      return scope.projects.some((project) => isLeft({ kind: 'project', project }));
    case 'improve': {
      const last = projects.find(({ dir }) => basename(dir) === record.projects.at(-1));
      const log = last && (await new IterationFolder(last).read().catch(() => undefined));
      return (log?.completed_at ?? '') <= record.updated_at;
    }
    case 'sessions':
    case 'cases': {
      const draft = join(draftsFolder(workspace), scope.draft);
      return (
        left_usd === budget_usd ||
        !!((await statOf(draft)) ?? (await statOf(screeningFolderOf(draft))))
      );
    }
    default:
      return !('project' in scope) || projects.some(({ dir }) => basename(dir) === scope.project);
  }
}

type State = Pick<JobRecord, 'name' | 'stop_reason' | 'updated_at'> & {
  status: JobRecord['status'] | 'completed';
};

function unrecorded(scope: JobScope, state: State): JobRecord[] {
  const { status } = state;
  if (status === 'completed') return [];
  return [{ id: jobIdOf(scope), scope, projects: [], settings: {}, ...state, status }];
}

async function leftOfProject(project: Project): Promise<JobRecord[]> {
  const { name, status, stop_reason, updated_at } = project.config;
  const folder = basename(project.dir);
  const log = await new IterationFolder(project).read().catch(() => undefined);
  const own = { name, status, stop_reason: stop_reason ?? null, updated_at };
  const iteration = log && { ...own, status: log.status, stop_reason: log.halt };
  return [
    ...unrecorded({ kind: 'project', project: folder }, own),
    ...(iteration ? unrecorded({ kind: 'iteration', project: folder }, iteration) : []),
  ];
}

async function leftOfTask(task: TaskFolder): Promise<JobRecord[]> {
  const { name, stage, stop_reason, created_at } = task.record;
  if (stage === 'done') return [];
  const status = (await task.isRunning()) ? 'running' : 'interrupted';
  const state = { name, status, stop_reason, updated_at: created_at } as const;
  return unrecorded({ kind: 'task', task: basename(task.dir) }, state);
}
