import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf } from '../base/hash';
import { z } from '../base/zod';
import { MODES } from '../formats/mode';
import { namesIn } from '../system/files';
import { isLocked } from './lock';
import { halt } from './projects/project-config';
import { budgetUsd, EFFORTS, modelName, settingsLayer } from './settings';
import { readEach, readJson, writeJson } from './storage';
import type { Workspace } from './workspace';

/** The name of a project's folder, a task's, or a draft's file. */
const name = z.string().regex(/^(?!\.)[^/\\]+$/);
const text = z.string().optional();
const onProject = { project: name };
const limits = { maxTurns: z.int().optional(), maxCost: z.number().optional() };

/** What a job is for: all that it takes to plan the rest of it again. */
const jobScope = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('project'),
    ...onProject,
    only: z.object({ variant: z.string(), caseId: z.string(), repeat: z.int() }).optional(),
  }),
  z.object({ kind: z.literal('iteration'), ...onProject }),
  z.object({ kind: z.literal('projects'), projects: z.array(name) }),
  z.object({
    kind: z.literal('check'),
    skills: z.array(z.string()),
    cases: z.int().min(1),
    mode: z.enum([...MODES, 'auto']).optional(),
    ...limits,
    fresh: z.boolean().optional(),
    skipExec: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('improve'),
    skill: z.string(),
    /** Empty for the cases that the skill usually runs on. */
    baselines: z.array(z.string()),
    cases: z.int().min(1),
    rounds: z.int().min(1).optional(),
    mode: z.enum([...MODES, 'auto']).optional(),
    ...limits,
    skipExec: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('task'), task: name, hooks: z.boolean().optional(), ...limits }),
  z.object({
    kind: z.literal('cases'),
    draft: name,
    count: z.int().min(1),
    mode: z.enum(MODES),
    triggers: z.boolean(),
    hard: z.boolean().optional(),
    like: text,
    ...{ goal: text, requirements: text, skill: text, extend: text, name: text, inputColumn: text },
  }),
  z.object({
    kind: z.literal('sessions'),
    draft: name,
    name: z.string(),
    skill: text,
    allProjects: z.boolean().optional(),
    /** With a hash of what the user was shown of each. */
    requests: z.array(z.object({ id: z.string(), seen: z.string() })),
  }),
  z.object({
    kind: z.literal('commits'),
    draft: name,
    ...{ repo: z.string(), head: z.string(), test: z.string(), name: z.string() },
    ...{ count: z.int().min(1), last: z.int().min(1), testTimeout: z.number().positive() },
  }),
  z.object({ kind: z.literal('rubric'), skill: z.string() }),
  z.object({ kind: z.literal('tags'), entries: z.array(z.string()) }),
  z.object({ kind: z.literal('analysis'), ...onProject }),
  z.object({
    kind: z.literal('recomposition'),
    ...onProject,
    keep: z.array(z.string()).readonly().optional(),
    rule: z.array(z.string()).readonly().optional(),
    base: text,
  }),
  z.object({ kind: z.literal('rules'), ...onProject, variant: z.string() }),
  z.object({ kind: z.literal('probes'), ...onProject, count: z.int() }),
  z.object({
    kind: z.literal('other_judge'),
    ...onProject,
    model: modelName,
    effort: z.enum(EFFORTS),
    cases: z.int(),
  }),
  z.object({
    kind: z.literal('head_to_head'),
    ...onProject,
    variants: z.tuple([z.string(), z.string()]),
  }),
]);
export type JobScope = z.infer<typeof jobScope>;

/** A job that has work left. It never holds the user's consent, and goes when the job is done. */
const jobRecord = z.object({
  id: name,
  name: z.string(),
  scope: jobScope,
  status: z.enum(['pending', 'running', 'paused', 'interrupted']),
  stop_reason: halt.nullable(),
  /** What the user set, and what is left of it. Both are absent for work that no job here began. */
  budget_usd: budgetUsd.optional(),
  left_usd: z.number().optional(),
  /** The folders of the projects that it has worked on. */
  projects: z.array(name),
  /** The flags and the profile that it was started with. */
  settings: settingsLayer,
  profile: text,
  updated_at: z.string(),
});
export type JobRecord = z.infer<typeof jobRecord>;

/** The same work has the same id, so doing it again takes the place of what was left of it. */
export function jobIdOf(scope: JobScope): string {
  if (scope.kind === 'improve') return improveJobId(scope.skill);
  return hashOf(scope.kind === 'task' ? scope.task : jobScope.parse(scope)).slice(0, 8);
}

/** A skill is improved by one job at a time, whatever its flags. */
export const improveJobId = (skillId: string): string => hashOf('improve', skillId).slice(0, 8);

export const jobLockName = (id: string): string => `job-${id}`;

const fileOf = (workspace: Workspace, id: string): string =>
  join(workspace.localPath('jobs'), `${id}.json`);

export function writeJob(workspace: Workspace, record: JobRecord): Promise<void> {
  return writeJson(fileOf(workspace, record.id), record);
}

export function deleteJob(workspace: Workspace, id: string): Promise<void> {
  return rm(fileOf(workspace, id), { force: true });
}

/** One whose process died reads as `interrupted`. A damaged record is passed over, since all that was bought lies elsewhere. */
export async function readJobs(workspace: Workspace): Promise<JobRecord[]> {
  const ids = (await namesIn(workspace.localPath('jobs'))).flatMap(
    (file) => /^(\w+)\.json$/.exec(file)?.[1] ?? [],
  );
  const { items } = await readEach(ids, async (id): Promise<JobRecord> => {
    const record = await readJson(fileOf(workspace, id), jobRecord);
    const isDead = record.status === 'running' && !(await isLocked(workspace, jobLockName(id)));
    return isDead ? { ...record, status: 'interrupted' } : record;
  });
  return items;
}
