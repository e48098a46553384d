import { basename, join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { term } from '../base/terms';
import { isBlank, oneLine } from '../base/text';
import { namesIn } from '../system/files';
import { forgetCachedReport } from '../workspace/projects/cached-report';
import {
  assertRunnable,
  copyProjectIn,
  deleteProject,
  deriveProject,
  listProjects,
  type Project,
  projectsBelow,
  readWhole,
  updateProject,
} from '../workspace/projects/project';
import { writeText } from '../workspace/storage';
import type { Workspace } from '../workspace/workspace';
import { layOutRace } from './course';
import { readDesign } from './design';
import { kindOf } from './kinds';
import { startedAnew } from './plan/freeze';
import { ResultStore } from './result-store';
import { whileLocked } from './run/run';

function busy({ config }: Project): AssayError {
  const message = t`"${config.name}" is running.`;
  return new AssayError('PROJECT_BUSY', message, t`Let it finish, or stop it.`);
}

function whileIdle<T>(stale: Project, change: (project: Project) => Promise<T>): Promise<T> {
  return whileLocked(stale, busy(stale), change);
}

/** Like the other assertions here, it lets a front end refuse before it asks anything. */
export function assertIdle(project: Project): void {
  if (project.config.status === 'running') throw busy(project);
}

function nameFrom(given: string): string {
  if (isBlank(given)) throw new AssayError('BAD_USAGE', t`A name cannot be blank.`);
  return oneLine(given, 100);
}

/** Its folder and id stay, so links to it hold. */
export function renameProject(project: Project, name: string): Promise<Project> {
  return whileIdle(project, async (fresh) => {
    await updateProject(fresh, { name: nameFrom(name) });
    return fresh;
  });
}

/** `along` are the projects that go with it. */
export async function assertRemovable(project: Project, along: Project[] = []): Promise<void> {
  assertIdle(project);
  const { study } = project.config;
  const { items } = await listProjects(project.workspace);
  const parent =
    study?.kind === 'proof' && items.find(({ config }) => config.id === study.project_id);
  if (parent && !along.some(({ dir }) => dir === parent.dir)) {
    const message = t`This test of a draft is kept, because it counts how often the held-back cases of "${parent.config.name}" have been used.`;
    throw new AssayError('BAD_USAGE', message, t`You can delete it after you delete that project.`);
  }
}

export async function removeProject(project: Project): Promise<void> {
  await assertRemovable(project);
  await whileIdle(project, deleteProject);
  await forgetCachedReport(project);
}

export function assertClonable(project: Project): void {
  assertRunnable(project);
  if (kindOf(project.config).isFinal) {
    const message = t`The test of a draft cannot be cloned, because every use of the held-back cases has to be counted.`;
    throw new AssayError('BAD_USAGE', message, t`Test the draft again.`);
  }
}

/** The same skills, cases and settings with no results, for an independent repetition. */
export async function cloneProject(project: Project, name?: string): Promise<Project> {
  assertClonable(project);
  const { config } = project;
  const clone = {
    ...startedAnew(config, nameFrom(name ?? t`${config.name} (copy)`)),
    race: config.race && layOutRace(await readDesign(project), config.seed),
    extensions: undefined,
    rescored_from: undefined,
    paid_by: undefined,
    // The cache would hand it the very answers that it is to repeat.
    fresh: true,
  };
  return deriveProject(project, clone, {}, false);
}

/** Copies it whole into a new folder in `parent`, and gives that folder. */
export async function exportProject(project: Project, parent: string): Promise<string> {
  const target = resolve(parent, basename(project.dir));
  if ((await namesIn(target)).length > 0)
    throw new AssayError('BAD_USAGE', t`${target} is already there.`, t`Choose another folder.`);
  const { 'config.json': config = '', ...rest } = await readWhole(project);
  // Last, so that a copy that was cut short is no project.
  for (const [path, data] of Object.entries({ ...rest, 'config.json': config }))
    await writeText(join(target, path), data);
  return target;
}

/** Copies in the projects at or below a folder. Those that the workspace has are left as they are. */
export async function importProjects(
  workspace: Workspace,
  folder: string,
): Promise<{ added: Project[]; known: Project[] }> {
  const found = await projectsBelow(workspace, folder);
  if (found.length === 0) throw new AssayError('NOT_FOUND', t`There is no project in ${folder}.`);
  for (const project of found) await ResultStore.load(project);

  const { items } = await listProjects(workspace);
  const [added, known]: [Project[], Project[]] = [[], []];
  for (const project of found) {
    const twin = [...items, ...added].find(({ config }) => config.id === project.config.id);
    if (twin) known.push(twin);
    else added.push(await copyProjectIn(workspace, project));
  }
  return { added, known };
}

/** The words by which a project can be found. */
export function keywordsOf({ config }: Project): string[] {
  const { skills, baselines, cli_config } = config;
  return [
    ...skills.map(({ label }) => label),
    ...baselines.map(({ name }) => name),
    cli_config.model,
  ];
}

export function hasWords(project: Project, words: readonly string[]): boolean {
  const { name, status } = project.config;
  const text = [name, status, term(status), ...keywordsOf(project)].join('\n').toLowerCase();
  return words.every((word) => text.includes(word.toLowerCase()));
}
