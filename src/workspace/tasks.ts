import { join } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { namesIn } from '../system/files';
import { SKILL, type SkillBody } from './asset-kinds';
import { isLocked, type Lock, tryLock } from './lock';
import { usage } from './projects/results';
import {
  type Broken,
  readEach,
  readJson,
  removeFolder,
  toJson,
  under,
  writeJson,
  writeText,
} from './storage';
import type { Workspace } from './workspace';

const line = z.string().trim().min(1);
const isLocal = (url: string): boolean =>
  URL.canParse(url) &&
  /^https?:\/\/([\w.-]+\.localhost|localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(
    new URL(url).origin,
  );

/** How a task is built, checked and delivered. A stopped task can go on with any of it changed. */
export const taskSettings = z
  .object({
    branch: line,
    setupCmd: line,
    copyFiles: z.array(line),
    verifyCmd: line,
    startCmd: line,
    devUrl: line.refine(
      isLocal,
      'expected an address on this machine, such as http://localhost:3000',
    ),
    startTimeoutSeconds: z.number().positive().max(3600),
    maxRetries: z.int().min(0).max(20),
    remote: line,
    notifyUser: z.string().regex(/^[\w.@-]{1,100}$/, "expected the service's id of a user"),
  })
  .partial();
export type TaskSettings = z.infer<typeof taskSettings>;

const browserStep = z.object({
  action: z.enum(['open', 'click', 'fill', 'expect']),
  target: z.string().min(1),
  value: z.string().default(''),
});
export type BrowserStep = z.infer<typeof browserStep>;

export const taskPlan = z.object({
  changes: z.array(z.string().min(1)).min(1),
  steps: z.array(browserStep).max(50),
});
export type TaskPlan = z.infer<typeof taskPlan>;

const verification = z.looseObject({
  passed: z.boolean(),
  /** What happened, in a sentence, and the end of the output that shows it. */
  finding: z.string(),
  excerpt: z.string(),
  /** From the task's output folder. */
  files: z.array(z.string()),
});
export type Verification = z.infer<typeof verification>;

const objectId = z.string().regex(/^[\da-f]{40,64}$/);

const task = z.looseObject({
  id: z.uuid(),
  name: z.string(),
  created_at: z.string(),
  prd: z.string(),
  /** The project's folder and the task's file, from the workspace. A webhook is read from that file, and never stored. */
  project_path: z.string(),
  task_file: z.string().nullable(),
  skill: z.looseObject({ name: z.string(), type: z.string().optional() }).nullable(),
  settings: taskSettings.required({ branch: true, maxRetries: true }),
  base: objectId,
  /** The next thing to do. */
  stage: z.enum(['plan', 'code', 'verify', 'commit', 'notify', 'done']),
  status: z.enum(['running', 'waiting', 'stopped', 'failed', 'succeeded']),
  stop_reason: z.looseObject({ code: z.string(), message: z.string() }).nullable(),
  /** Null until the worktree is made. */
  worktree: z
    .looseObject({
      /** A hash of the settings that it was set up by. */
      set_up: z.string(),
      /** What the user's commands left, by path and hash. It is no part of the change. */
      leftovers: z.record(z.string(), z.string()),
      /** The tracked files that a copy from the user's checkout has changed. They are no part of it either. */
      copied: z.array(z.string()),
      /** Every file that an agent has written with its own tools. */
      written: z.array(z.string()),
      /** While the commands run: the paths that had been changed before they began. */
      changed_before: z.array(z.string()).nullable(),
    })
    .nullable(),
  attempts: z.array(
    z.looseObject({
      summary: z.string(),
      commit_message: z.string(),
      verification: verification.nullable(),
    }),
  ),
  /** What was last verified, and the paths in which it differs from the base. */
  tree: objectId.nullable(),
  changed: z.array(z.string()),
  /** What an agent wrote that the commit cannot hold. The worktree is kept for it. */
  left_out: z.array(z.string()),
  commit: objectId.nullable(),
  pushed: z.boolean(),
  notice_problem: z.string().nullable(),
  usage: usage.omit({ cost_guessed: true }),
});
export type TaskRecord = z.infer<typeof task>;

const RECORD = 'task.json';

/** One task's files. */
export class TaskFolder {
  private constructor(
    readonly workspace: Workspace,
    readonly dir: string,
    public record: TaskRecord,
  ) {}

  static async create(
    workspace: Workspace,
    record: TaskRecord,
    skill: SkillBody | undefined,
  ): Promise<TaskFolder> {
    const dir = workspace.path('tasks', record.id.slice(0, 8));
    const frozen = skill && under('skill', SKILL.toFiles(skill, { id: '', version: '' }));
    await workspace.createFolder(dir, { [RECORD]: toJson(record), ...frozen });
    // A command's output may hold anything that the project's .env does.
    await writeText(workspace.path('tasks', '.gitignore'), '*\n');
    return new TaskFolder(workspace, dir, record);
  }

  static async open(workspace: Workspace, dir: string): Promise<TaskFolder> {
    return new TaskFolder(workspace, dir, await readJson(join(dir, RECORD), task));
  }

  get recordFile(): string {
    return join(this.dir, RECORD);
  }

  get planFile(): string {
    return join(this.dir, 'plan.json');
  }

  get outputDir(): string {
    return join(this.dir, 'output');
  }

  async readSkill(): Promise<SkillBody> {
    return SKILL.read(join(this.dir, 'skill'));
  }

  update(changes: Partial<TaskRecord>): Promise<void> {
    this.record = { ...this.record, ...changes };
    return writeJson(this.recordFile, this.record);
  }

  isRunning(): Promise<boolean> {
    return isLocked(this.workspace, `task-${this.record.id}`);
  }

  async assertIdle(): Promise<void> {
    if (await this.isRunning()) throw this.busy();
  }

  private busy(): AssayError {
    return new AssayError(
      'PROJECT_BUSY',
      t`"${this.record.name}" is already running in another window or terminal.`,
      t`Let it finish, or stop it there.`,
    );
  }

  /** Lends the task, read afresh, to the one process that may then change it. */
  async withLock<T>(use: (lost: Lock['lost']) => Promise<T>): Promise<T> {
    const lock = await tryLock(this.workspace, `task-${this.record.id}`);
    if (!lock) throw this.busy();
    try {
      this.record = await readJson(this.recordFile, task);
      return await use(lock.lost);
    } finally {
      await lock.release();
    }
  }

  remove(): Promise<void> {
    return removeFolder(this.dir);
  }
}

/** The newest first. */
export async function listTasks(
  workspace: Workspace,
): Promise<{ items: TaskFolder[]; broken: Broken[] }> {
  const names = (await namesIn(workspace.path('tasks'))).filter((name) => !name.startsWith('.'));
  const dirs = names.map((name) => workspace.path('tasks', name));
  const found = await readEach(dirs, (dir) => TaskFolder.open(workspace, dir));
  found.items.sort((a, b) => b.record.created_at.localeCompare(a.record.created_at));
  return found;
}

/** The newest of this name, or the one whose id begins so. */
export async function findTask(workspace: Workspace, wanted: string): Promise<TaskFolder> {
  const { items, broken } = await listTasks(workspace);
  const found =
    items.find(({ record }) => record.name === wanted) ??
    items.find(({ record }) => wanted.length >= 4 && record.id.startsWith(wanted));
  if (found) return found;
  const damaged = broken.find(({ dir }) => dir.endsWith(wanted.slice(0, 8)));
  throw damaged
    ? new AssayError('INVALID_FILE', damaged.problem)
    : new AssayError('NOT_FOUND', t`There is no task "${wanted}".`);
}
