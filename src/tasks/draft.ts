import { randomUUID } from 'node:crypto';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { estimateTokens, isBlank, oneLine } from '../base/text';
import { describeIssues } from '../base/zod';
import { isInstructions } from '../library/instructions';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { NO_USAGE } from '../runner/task';
import { portablePath } from '../system/files';
import { Repository } from '../system/repository';
import type { SkillBody } from '../workspace/asset-kinds';
import { TaskFolder, type TaskRecord, taskSettings, type TaskSettings } from '../workspace/tasks';
import { assertCanCommit } from './place';
import { branchFor, nameFor, type TaskRequest, usualCommands } from './request';

/** A task as it is about to run. Nothing of it is on disk until `save`. */
export interface TaskDraft {
  record: TaskRecord;
  skill: SkillBody | undefined;
  save: () => Promise<TaskFolder>;
}

const DEFAULT_RETRIES = 3;
const MOST_TOKENS = 50_000;

/** The settings that are given, without those that a flag left undefined. */
export function givenIn(settings: TaskSettings): TaskSettings {
  const { data, error } = taskSettings.safeParse(settings);
  if (error)
    throw new AssayError('BAD_USAGE', t`The task cannot be used: ${describeIssues(error)}.`);
  return Object.fromEntries(
    Object.entries<unknown>(data).filter(([, value]) => value !== undefined),
  );
}

/** Throws where git could not start or end a task, which a front end can learn before it asks anything. */
export async function assertCanStartIn(projectPath: string, env: NodeJS.ProcessEnv): Promise<void> {
  const repository = await Repository.at(projectPath, env);
  await startingCommit(repository);
  await assertCanCommit(repository);
}

async function startingCommit(repository: Repository): Promise<string> {
  const base = await repository.commitOf('HEAD');
  if (!base)
    throw new AssayError('NOT_A_REPOSITORY', t`The repository has no commit to start from.`);
  return base;
}

export async function newTask(
  library: Library,
  request: TaskRequest,
  env: NodeJS.ProcessEnv,
): Promise<TaskDraft> {
  const { prd, projectPath, file } = request;
  const { workspace } = library;
  if (isBlank(prd)) throw new AssayError('BAD_USAGE', t`The requirement is blank.`);
  if (estimateTokens(prd) > MOST_TOKENS)
    throw new AssayError(
      'TOO_LARGE',
      t`The requirement is over the limit of ${MOST_TOKENS} tokens.`,
      t`Split it into several tasks.`,
    );
  const base = await startingCommit(await Repository.at(projectPath, env));
  const source = request.skill ? await resolveSource(library, SKILLS, request.skill) : undefined;
  if (source && isInstructions(source))
    throw new AssayError(
      'BAD_USAGE',
      t`${source.name} holds a project's instructions, and is no skill that could do a task.`,
      t`Name a skill, or none.`,
    );
  const [name, given] = [oneLine(request.name ?? '') || nameFor(prd), givenIn(request)];
  const usual = given.verifyCmd ? {} : await usualCommands(projectPath);
  const record: TaskRecord = {
    ...{ id: randomUUID(), name, created_at: new Date().toISOString(), prd },
    project_path: portablePath(workspace.root, projectPath),
    task_file: file ? portablePath(workspace.root, file) : null,
    skill: source ? { name: source.name, type: source.type } : null,
    settings: { branch: branchFor(name), maxRetries: DEFAULT_RETRIES, ...usual, ...given },
    ...{ base, stage: 'plan', status: 'running', stop_reason: null, worktree: null, attempts: [] },
    tree: null,
    changed: [],
    left_out: [],
    commit: null,
    pushed: false,
    notice_problem: null,
    usage: NO_USAGE,
  };
  return {
    record,
    skill: source?.body,
    save: () => TaskFolder.create(workspace, record, source?.body),
  };
}

/** A task that has work left, with any of its settings changed. */
export async function resumedTask(
  task: TaskFolder,
  changes: TaskSettings = {},
): Promise<TaskDraft> {
  const { name, stage, skill, settings } = task.record;
  if (stage === 'done') throw new AssayError('BAD_USAGE', t`"${name}" is finished.`);
  return {
    record: { ...task.record, settings: { ...settings, ...givenIn(changes) } },
    skill: skill ? await task.readSkill() : undefined,
    save: () => Promise.resolve(task),
  };
}
