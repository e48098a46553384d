import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine, plural, printable } from '../base/text';
import type { z } from '../base/zod';
import type { AgentSpec } from '../claude/agent/spec';
import { addUsage, type Prompt } from '../runner/task';
import { makeFolder, readJson, writeJson } from '../workspace/storage';
import { type TaskFolder, type TaskPlan, taskPlan, type TaskRecord } from '../workspace/tasks';
import { leftOut, noteWritten } from './changes';
import { keepNotes, type newNotes, readNotes, recall } from './memory';
import { codePrompt, codeSchema, planPrompt, planSchema, type TaskBrief } from './prompts';
import { setUp } from './set-up';
import type { StageContext } from './stage-context';
import { stepRules } from './steps';
import { verify } from './verify';

/** The ways in which a model leaves a field empty. */
const NOTHING = /^[\s\p{P}]*(none|n\/a|无)?[\s\p{P}]*$/iu;

/** As the user has left it. */
export function readPlan({ planFile, record }: TaskFolder): Promise<TaskPlan> {
  return readJson(planFile, taskPlan.superRefine(stepRules(record.settings.devUrl)));
}

/** The CLI compares real paths. */
async function evidenceOf({ outputDir }: TaskFolder): Promise<string> {
  await makeFolder(outputDir);
  return realpath(outputDir);
}

async function briefOf({ task: { record, workspace }, prefix }: StageContext): Promise<TaskBrief> {
  const failure = record.attempts.at(-1)?.verification?.excerpt ?? '';
  return {
    ...record,
    prefix,
    memory: recall(await readNotes(workspace), `${record.prd}\n${failure}`),
  };
}

/** One agent with a fresh context. Only its validated reply goes on; what it did is kept in `log`. */
async function ask<T extends { notes: z.infer<typeof newNotes> }>(
  job: StageContext,
  prompt: Prompt,
  schema: z.ZodType<T>,
  log: string,
): Promise<T> {
  const { task, runner, worktree, repository } = job;
  const { id, stage } = task.record;
  const readOnly = stage === 'plan';
  const spec: AgentSpec = {
    ...job.spec,
    ...(readOnly && { hooks: undefined, powers: false, bash: 'off' }),
    files: new Map(),
    site: {
      work: await realpath(worktree.dir),
      evidence: await evidenceOf(task),
      gitDir: repository.gitDir,
      briefing: prompt.system,
      readOnly,
    },
  };
  const outcome = await runner.structured(
    { ...prompt, scenario: 'task', target: `${id} ${log}`, subject: id },
    schema,
    spec,
  );
  await task.update({ usage: addUsage(task.record.usage, outcome.usage) });
  const steps = outcome.call?.run?.steps;
  if (steps) {
    await writeJson(join(task.outputDir, log), steps);
    await noteWritten(job, steps);
  }
  if (!outcome.ok)
    throw outcome.error.code === 'CANCELLED' ? (runner.stopReason ?? outcome.error) : outcome.error;
  await keepNotes(task.workspace, outcome.value.notes);
  return outcome.value;
}

async function plan(job: StageContext): Promise<void> {
  const { task } = job;
  const { settings } = task.record;
  await setUp(job);
  job.onProgress(t`Planning`);
  const prompt = planPrompt(await briefOf(job));
  const { changes, steps } = await ask(job, prompt, planSchema(settings), 'planning.json');
  await writeJson(task.planFile, { changes, steps: settings.devUrl ? steps : [] });
  await task.update({ stage: 'code' });
}

async function code(job: StageContext): Promise<void> {
  const { task } = job;
  const { attempts, settings } = task.record;
  const wanted = await readPlan(task);
  await setUp(job);
  job.onProgress(
    t`Coding, attempt ${attempts.length + 1} of at most ${Math.max(attempts.length, settings.maxRetries) + 1}`,
  );
  const prompt = codePrompt(await briefOf(job), wanted, await evidenceOf(task));
  const log = `attempt-${attempts.length + 1}/coding.json`;
  const { summary, commit_message, obstacle } = await ask(job, prompt, codeSchema, log);
  if (!NOTHING.test(obstacle))
    throw new AssayError(
      'TASK_BLOCKED',
      t`The agent cannot go on: ${oneLine(obstacle, 800)}`,
      t`Answer it in the plan, or change the task's settings.`,
    );
  await task.update({
    stage: 'verify',
    attempts: [...attempts, { summary, commit_message, verification: null }],
  });
}

async function check(job: StageContext): Promise<void> {
  const { task } = job;
  const { attempts, settings } = task.record;
  const wanted = await readPlan(task);
  await setUp(job);
  const { tree: before } = task.record;
  const verification = await verify(job, wanted);
  const { passed, finding } = verification;
  job.onProgress(finding);
  // An agent that saw the failure and changed nothing would do so again.
  const isStuck =
    attempts.length > 1 &&
    !attempts.at(-1)?.verification &&
    task.record.tree === before &&
    task.record.changed.length > 0;
  const isExhausted = !passed && (isStuck || attempts.length > settings.maxRetries);
  await task.update({
    attempts: attempts.map((one) => (one === attempts.at(-1) ? { ...one, verification } : one)),
    left_out: await leftOut(job),
    // It stays here when exhausted, so that a mend by hand is verified before another agent is paid.
    stage: passed ? 'commit' : isExhausted ? 'verify' : 'code',
  });
  if (isExhausted)
    throw new AssayError(
      'CHECK_FAILED',
      t`Verification still fails after ${plural(attempts.length, 'attempt')}, so nothing was committed. ${finding}`,
      t`The work is in ${job.worktree.dir}. Mend it there, or allow more retries.`,
    );
}

async function commit(job: StageContext): Promise<void> {
  const { task, repository, worktree, signal, onProgress } = job;
  const { base, tree, attempts, settings } = task.record;
  const { branch, remote } = settings;
  const stdin = `${printable(attempts.at(-1)?.commit_message ?? '')}\n`;
  const made =
    task.record.commit ??
    (await repository.git(['commit-tree', '-p', base, tree ?? ''], { stdin }));
  await task.update({ commit: made });
  await repository.createBranch(branch, made);
  if (remote) {
    onProgress(t`Pushing ${branch} to ${remote}`);
    await repository.push(remote, branch, made, signal).catch((error: unknown) => {
      const { code, message } = toAssayError(error);
      throw new AssayError(code, message, t`The work is safe on your local branch ${branch}.`);
    });
  }
  const isKept = task.record.left_out.length > 0;
  // A file that a virus scanner holds open is no reason to fail now.
  if (!isKept) await worktree.remove().catch(() => undefined);
  await task.update({
    stage: 'notify',
    pushed: Boolean(remote),
    ...(!isKept && { worktree: null }),
  });
}

/** Each records its result and the next stage in one write, so that a kill repeats that stage and no other. */
export const STAGES: Partial<Record<TaskRecord['stage'], (job: StageContext) => Promise<void>>> = {
  plan,
  code,
  verify: check,
  commit,
};
