import { join } from 'node:path';
import { planHeadToHead } from '../audit/head-to-head';
import { planJudgeTrial } from '../audit/other-judges/plan';
import { planProbes } from '../audit/probes';
import { plural } from '../base/text';
import { isRecord } from '../base/values';
import { findSlot, findVariant } from '../compare/find-slot';
import { batchOf } from '../compare/plan/batch';
import { planResume } from '../compare/plan/plan';
import { ResultStore } from '../compare/result-store';
import { planAnalysis } from '../improve/analysis/analyse';
import { planRecomposition } from '../improve/drafts/recompose';
import { planCases } from '../improve/harder/plan';
import { planResumption } from '../improve/iterate/plan';
import { spentOn } from '../improve/iterate/summary';
import { planRulesCheck } from '../improve/rules/check';
import { catalogue } from '../library/catalogue';
import { planRubricDraft } from '../library/generation/draft-rubric';
import type { Library } from '../library/library';
import { planTagSuggestions, withoutSuggestions } from '../library/tags/suggest-tags';
import { planCommitCases } from '../own-work/commits/plan';
import { planRestOfSessionCases } from '../own-work/sessions/plan';
import { planCheck } from '../reports/check';
import { surveyWithCli } from '../reports/survey';
import type { RunContext } from '../runner/context';
import type { Job } from '../runner/job';
import { resumedTask } from '../tasks/draft';
import { planTask, termsToResume } from '../tasks/prepare';
import { draftsFolder } from '../workspace/drafts';
import type { JobRecord } from '../workspace/jobs';
import { IterationFolder } from '../workspace/projects/iteration';
import { listProjects, openProject, type Project } from '../workspace/projects/project';
import { TaskFolder } from '../workspace/tasks';
import type { Workspace } from '../workspace/workspace';
import { batchJob } from './batch';
import { planImprovement } from './improve/plan';
import type { PlanControls } from './perform';
import { iterationJob, projectJob } from './projects';
import { budgetToResume, folderOfJob } from './run';

/** The context under which a job goes on: with what is left of its budget, and the flags that it began with. */
export async function contextToResume(
  context: RunContext,
  workspace: Workspace,
  job: JobRecord,
  newBudgetUsd?: number,
): Promise<RunContext> {
  const budgetUsd =
    newBudgetUsd ?? budgetToResume(job) ?? (await leftInLog(workspace, job)) ?? context.budgetUsd;
  // A project keeps its own.
  if (job.scope.kind === 'project' || job.scope.kind === 'iteration')
    return { ...context, budgetUsd };
  const flags = overlay(job.settings, context.flags);
  return { ...context, budgetUsd, flags, profile: context.profile ?? job.profile };
}

/** An iteration that has no job's record still has its budget in its log. */
async function leftInLog(workspace: Workspace, job: JobRecord): Promise<number | undefined> {
  if (job.scope.kind !== 'iteration' || job.stop_reason?.code === 'BUDGET_REACHED')
    return undefined;
  const project = await openProject(folderOfJob(workspace, job) ?? '');
  const log = await new IterationFolder(project).read();
  return log && log.budget_usd - (await spentOn(project, log)).cost_usd;
}

function overlay<T>(under: T, over: T): T {
  if (!isRecord(under) || !isRecord(over)) return over ?? under;
  const keys = Object.keys({ ...under, ...over });
  return Object.fromEntries(keys.map((key) => [key, overlay(under[key], over[key])])) as T;
}

/** Plans the rest of an iteration, or with `finish` only its proof. A budget that the user has just set must pay for that. */
export async function planIterationRest(
  context: RunContext,
  store: ResultStore,
  job: JobRecord,
  signal: AbortSignal,
  finish = false,
): Promise<Job<ResultStore>> {
  const { budgetUsd } = await contextToResume(context, store.project.workspace, job);
  const hasNewBudget = context.budgetUsd !== budgetUsd;
  return iterationJob(await planResumption(context, store, { finish, hasNewBudget }, signal));
}

/** Plans what a job of any kind still lacks. */
export async function planRest(
  context: RunContext,
  library: Library,
  job: JobRecord,
  { signal, onProgress, skipExec }: PlanControls,
): Promise<Job<unknown>> {
  const { workspace } = library;
  const { scope } = job;
  const dir = folderOfJob(workspace, job) ?? '';
  const load = async (): Promise<ResultStore> => ResultStore.load(await openProject(dir));
  const projectsIn = async (names: string[]): Promise<Project[]> =>
    (await listProjects(workspace)).items.filter((one) =>
      names.some((name) => one.dir === workspace.path('projects', name)),
    );
  switch (scope.kind) {
    case 'project': {
      const [store, { only }] = [await load(), scope];
      const slot = only && findSlot(store.design, only.variant, only.caseId, only.repeat);
      const some = slot && (store.lacksScore(slot) ? [{ slot, result: store.get(slot) }] : []);
      return projectJob({ ...(await planResume(context, store, signal, some)), only });
    }
    case 'iteration':
      return planIterationRest(context, await load(), job, signal);
    case 'projects': {
      const parts = [];
      for (const project of (await projectsIn(scope.projects)).reverse())
        if (project.config.status !== 'completed')
          parts.push(await planResume(context, await ResultStore.load(project), signal));
      return batchJob(
        batchOf(workspace, parts, { name: job.name, scope: plural(parts.length, 'project') }),
      );
    }
    case 'check': {
      const now = await surveyWithCli(context, library, signal);
      const done = (await projectsIn(job.projects))
        .filter(({ config }) => config.status === 'completed')
        .map(({ config }) => config.skills[0]?.ref_id);
      const skills = now.skills.filter(({ id }) => scope.skills.includes(id) && !done.includes(id));
      const request = { ...scope, skills, onProgress, skipExec: skipExec || scope.skipExec };
      return batchJob(await planCheck(context, now, request, signal));
    }
    case 'improve':
      return planImprovement(
        context,
        library,
        { ...scope, skipExec: skipExec || scope.skipExec },
        signal,
        (await projectsIn(job.projects.slice(-1)))[0],
      );
    case 'task': {
      const draft = await resumedTask(await TaskFolder.open(workspace, dir));
      return planTask(context, library, draft, termsToResume(job, { hooks: !skipExec }), signal);
    }
    case 'cases': {
      const draftPath = join(draftsFolder(workspace), scope.draft);
      return planCases(context, library, { ...scope, draftPath }, signal);
    }
    case 'commits':
      return planCommitCases(context, library, scope, signal);
    case 'sessions':
      return planRestOfSessionCases(context, library, scope, signal);
    case 'rubric':
      return planRubricDraft(context, library, scope.skill, signal);
    case 'tags': {
      const found = await Promise.all([
        catalogue(library, 'skill'),
        catalogue(library, 'baseline'),
      ]);
      const entries = found
        .flatMap((one) => one.entries)
        .filter(({ id }) => scope.entries.includes(id));
      return planTagSuggestions(context, library, await withoutSuggestions(entries), signal);
    }
    case 'analysis':
      return planAnalysis(context, await load(), signal);
    case 'recomposition':
      return planRecomposition(context, await load(), scope, signal);
    case 'rules':
      return planRulesCheck(context, await load(), scope.variant, signal);
    case 'probes':
      return planProbes(context, await load(), scope.count, signal);
    case 'other_judge':
      return planJudgeTrial(context, await load(), scope, signal);
    case 'head_to_head': {
      const [store, [a, b]] = [await load(), scope.variants];
      const [first, second] = [findVariant(store.design, a), findVariant(store.design, b)];
      return planHeadToHead(context, store, [first, second], signal);
    }
  }
}
