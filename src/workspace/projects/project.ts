import { basename, dirname, join, resolve } from 'node:path';
import pMap from 'p-map';
import { glob } from 'tinyglobby';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { z } from '../../base/zod';
import { namesIn, statOf } from '../../system/files';
import { BASELINE, type BaselineBody } from '../asset-kinds';
import { clearUnusedPacks, packsAsFiles, packsOf } from '../attachments';
import { isLocked, type Lock, tryLock } from '../lock';
import { safeName, timestamp } from '../names';
import { readInheritedCases } from '../skillmanager/cases';
import { isInherited, readInheritedConfig } from '../skillmanager/project';
import { readInheritedText } from '../skillmanager/variants';
import {
  type Broken,
  type Files,
  readEach,
  readFolder,
  readJson,
  readText,
  redactedRecord,
  removeFolder,
  toJson,
  under,
  writeJson,
} from '../storage';
import { Workspace } from '../workspace';
import { TRANSCRIPTS_FOLDER } from './agent-run';
import { type ProjectConfig, projectConfig } from './project-config';
import { REVIEWS_FOLDER } from './records';

export type { ProjectConfig, ProjectStatus } from './project-config';

export const CONTROL_ID = 'control';

export interface Project {
  workspace: Workspace;
  dir: string;
  config: ProjectConfig;
}

/** Beside each frozen skill: its system prompt, exactly as it is sent. */
export const PROMPT_FILE = 'prompt.txt';

/** Beside it too, for each mix of its parts. */
export const runPromptFile = (key: string): string => `runs/${key}.txt`;

/** In agent mode, the whole text of the skill for that mix. */
export const runSkillFile = (key: string): string => `runs/${key}.md`;

export const HOOKS_FOLDER = 'hooks';

export async function createProject(
  workspace: Workspace,
  config: ProjectConfig,
  files: Files,
): Promise<Project> {
  const all = { ...files, 'config.json': toJson(projectConfig.parse(config)) };
  return { workspace, config, dir: await place(workspace, config, all) };
}

/** A copy of a project from elsewhere. */
export async function copyProjectIn(workspace: Workspace, project: Project): Promise<Project> {
  return readProject(workspace, await place(workspace, project.config, await readWhole(project)));
}

/** A project's files without secrets, and with the attached files that it shares with the rest of its workspace. */
export async function readWhole(project: Project): Promise<Files> {
  const files = await attachedTo(project);
  for (const [path, data] of Object.entries(await readFolder(project.dir))) {
    const isRecord = path.endsWith('.json') && !/^(skills|baselines|drafts)\//.test(path);
    files[path] = isRecord ? redactedRecord(data) : data;
  }
  return files;
}

async function attachedTo({ dir, config }: Project): Promise<Files> {
  const files: Files = {};
  for (const { local_path } of config.baselines)
    Object.assign(files, under(local_path, packsAsFiles(await packsOf(join(dir, local_path)))));
  return files;
}

async function place(workspace: Workspace, config: ProjectConfig, all: Files): Promise<string> {
  const slug = safeName(config.name.toLowerCase(), 30);
  const time = timestamp(new Date(config.created_at));
  const first = workspace.path('projects', `project_${slug}_${time}`);
  let dir = first;
  // A shard is merged on another machine.
  const isPortable = config.shard !== undefined;
  for (let n = 2; !(await workspace.createFolder(dir, all, isPortable)); n++) dir = `${first}_${n}`;
  return dir;
}

/** A new project with another's frozen skills and baselines, and these further files. */
export async function deriveProject(
  project: Project,
  config: ProjectConfig,
  files: Files,
  withAnswers: boolean,
): Promise<Project> {
  const { workspace, dir } = project;
  const copies = await attachedTo(project);
  const ofAnswers = withAnswers ? [REVIEWS_FOLDER, TRANSCRIPTS_FOLDER] : [];
  for (const folder of ['skills', 'baselines', ...ofAnswers])
    Object.assign(copies, under(folder, await readFolder(join(dir, folder))));
  return createProject(workspace, config, { ...copies, ...files });
}

/** A project whose runner died reads as `interrupted`, whatever its file still says. */
export async function readProject(workspace: Workspace, dir: string): Promise<Project> {
  const path = join(dir, 'config.json');
  const config = isInherited(await readJson(path, z.unknown()))
    ? await readInheritedConfig(dir)
    : await readJson(path, projectConfig);
  if (config.status === 'running' && !(await isLocked(workspace, lockNameOf({ dir })))) {
    config.status = 'interrupted';
  }
  return { workspace, dir, config };
}

/** A project by its folder alone, in whichever workspace holds it. */
export async function openProject(dir: string): Promise<Project> {
  if (!(await statOf(dir)))
    throw new AssayError('NOT_FOUND', t`The project ${dir} is no longer there.`);
  return readProject(await Workspace.open(dirname(dirname(dir))), dir);
}

/** The newest first. */
export async function listProjects(
  workspace: Workspace,
): Promise<{ items: Project[]; broken: Broken[] }> {
  const names = (await namesIn(workspace.path('projects'))).filter((name) =>
    name.startsWith('project_'),
  );
  const dirs = names.map((name) => workspace.path('projects', name));
  const found = await readEach(dirs, (dir) => readProject(workspace, dir));
  found.items.sort((a, b) => b.config.created_at.localeCompare(a.config.created_at));
  return found;
}

/** The projects at or below any folder, as if they were this workspace's. They may only be read. */
export async function projectsBelow(workspace: Workspace, folder: string): Promise<Project[]> {
  if (!(await statOf(folder))?.isDirectory())
    throw new AssayError('NOT_FOUND', t`${folder} is not a folder.`);
  const options = {
    cwd: folder,
    absolute: true,
    deep: 8,
    ignore: ['**/node_modules', '**/{results,transcripts,cache}'],
  };
  const configs = await glob(['config.json', '*/config.json', '**/project_*/config.json'], options);
  const dirs = await pMap(configs.sort(), async (file) =>
    (await statOf(join(dirname(file), 'baselines'))) ? [resolve(dirname(file))] : [],
  );
  return Promise.all(dirs.flat().map((dir) => readProject(workspace, dir)));
}

/** Only the holder of this lock may change the project. */
export function lockProject(project: Project): Promise<Lock | undefined> {
  return tryLock(project.workspace, lockNameOf(project));
}

export const lockNameOf = ({ dir }: Pick<Project, 'dir'>): string => basename(dir);

export async function updateProject(
  project: Project,
  changes: Partial<ProjectConfig>,
): Promise<void> {
  assertRunnable(project);
  project.config = { ...project.config, ...changes, updated_at: new Date().toISOString() };
  await writeJson(join(project.dir, 'config.json'), project.config);
}

/** Adds frozen skills and baselines, then the changes that name them. Until then they are litter, and are replaced. */
export async function addToProject(
  project: Project,
  files: Files,
  changes: Partial<ProjectConfig>,
): Promise<void> {
  const folders = Object.keys(files).map((path) => join(project.dir, ...path.split('/', 2)));
  for (const folder of unique(folders)) await removeFolder(folder);
  await project.workspace.writeFiles(project.dir, files);
  await updateProject(project, changes);
}

export async function deleteProject({ workspace, dir }: Project): Promise<void> {
  await removeFolder(dir);
  await clearUnusedPacks(workspace.root);
}

export function readPrompt(
  { dir, config }: Project,
  skill: ProjectConfig['skills'][number],
  file = PROMPT_FILE,
): Promise<string> {
  if (isReadOnly(config)) return readInheritedText(dir, skill);
  return readText(join(dir, skill.local_path, file));
}

/** The frozen baselines, in the order of `config.baselines`. */
export function readBaselines({ dir, config }: Project): Promise<BaselineBody[]> {
  const read = isReadOnly(config) ? readInheritedCases : BASELINE.read;
  return Promise.all(config.baselines.map(({ local_path }) => read(join(dir, local_path))));
}

/** Made by SkillManager, whose results cannot be compared with ours. */
export function isReadOnly({ made_by }: Pick<ProjectConfig, 'made_by'>): boolean {
  return made_by !== undefined;
}

export function assertRunnable({ config }: Project): void {
  if (!isReadOnly(config)) return;
  const message = t`"${config.name}" was made by SkillManager, which ran and graded cases in another way, so new results cannot be added to it.`;
  const nextStep = t`Start a new comparison of the same skills and baselines.`;
  throw new AssayError('BAD_USAGE', message, nextStep);
}

export function isResumable(config: Pick<ProjectConfig, 'status' | 'made_by'>): boolean {
  return !isReadOnly(config) && config.status !== 'completed' && config.status !== 'running';
}
