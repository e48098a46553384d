import { AssayError, isAssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { planResume, ResultStore, workLeft } from '../../compare';
import {
  contextToResume,
  type Improvement,
  jobInWords,
  jobsOn,
  listJobs,
  planRest,
} from '../../jobs';
import type { Library } from '../../library';
import type { CommitCases } from '../../own-work';
import { assertGateable, type GateRequest, hasGates, surveyWithCli } from '../../reports';
import { deleteJob, type JobRecord } from '../../workspace';
import { gatedReply, loadStore } from '../compare/project-reply';
import { improvementReply } from '../improve/improve-command';
import { iterationReply } from '../improve/iterate-command';
import { table } from '../layout';
import { skippedTable } from '../own-work/from-commits';
import { contextOf, openLibrary, type RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { standingsReply } from '../overview/commands';
import { task } from '../task/command';
import { execute, executeProject, resumeHint } from './execute';

type Options = RunOptions & GateRequest & { giveUp?: boolean };

/** Goes on with a job or a project. With neither named, it lists the jobs that have work left. */
export async function run(reference: string | undefined, options: Options): Promise<CommandReply> {
  const library = await openLibrary(options);
  const jobs = await listJobs(library.workspace);
  if (reference === undefined) return listReply(jobs);
  const byId = jobs.find(({ id }) => id === reference);
  if (options.giveUp) return giveUp(library, byId);
  if (byId) return resume(library, byId, options);
  const byName = jobs.find(({ name }) => name === reference);
  const found = await loadStore(reference, options).catch((error: unknown) => {
    if (byName && isAssayError(error) && error.code === 'NOT_FOUND') return byName;
    throw error;
  });
  if (!(found instanceof ResultStore)) return resume(library, found, options);
  return runProject(library, found, jobsOn(jobs, found.project.dir), options);
}

async function giveUp({ workspace }: Library, job: JobRecord | undefined): Promise<CommandReply> {
  if (!job || job.status === 'running' || ['project', 'iteration', 'task'].includes(job.scope.kind))
    throw new AssayError(
      'BAD_USAGE',
      'Only a stopped check or other small job can be given up, by its id in "assay run".',
      'A project or a task is deleted with its own command.',
    );
  await deleteJob(workspace, job.id);
  return {
    json: { given_up: job.id },
    text: 'Given up. The results that you have paid for are kept.',
  };
}

function listReply(jobs: JobRecord[]): CommandReply {
  const rows = jobs.map(({ id, name, scope, status, stop_reason, budget_usd, left_usd }) => ({
    ...{ id, name, kind: scope.kind, status, stop_reason },
    ...{ budget_usd: budget_usd ?? null, left_usd: left_usd ?? null },
  }));
  const listing = table<JobRecord>(
    [
      { title: 'Id', cell: ({ id }) => id },
      { title: 'Name', cell: ({ name }) => name },
      { title: 'State', cell: jobInWords },
    ],
    jobs,
  );
  const text = `${listing}\n\nTo go on with one: assay run <id>`;
  return { json: { jobs: rows }, text: jobs.length > 0 ? text : 'Nothing has work left.' };
}

/** All that the project itself lacks, or else its iteration. */
async function runProject(
  library: Library,
  store: ResultStore,
  jobs: JobRecord[],
  options: Options,
): Promise<CommandReply> {
  const { skills, shard, status } = store.project.config;
  assertGateable(options, skills.length, shard !== undefined);
  const [first] = jobs;
  const given = contextOf(options);
  const reply = gatedReply(options);
  if (status === 'completed' && (await workLeft(given, store)).length === 0) {
    if (first && ['iteration', 'improve'].includes(first.scope.kind) && !hasGates(options))
      return resume(library, first, options);
    if (!options.dryRun) return reply(store, { this_run: { calls: 0, cost_usd: 0 } });
  }
  const earlier = jobs.find(({ scope }) => scope.kind === 'project' && !scope.only);
  if (first && first.scope.kind !== 'project')
    say(oneLine(`"${first.name}" has more work left than this. ${resumeHint(first.id, options)}`));
  const context = earlier
    ? await contextToResume(given, library.workspace, earlier, options.budget)
    : given;
  return executeProject(context, options, ({ signal }) => planResume(context, store, signal), {
    reply,
    earlier,
  });
}

async function resume(library: Library, job: JobRecord, options: Options): Promise<CommandReply> {
  const { scope } = job;
  if (scope.kind !== 'project' && hasGates(options))
    throw new AssayError(
      'BAD_USAGE',
      '--fail-under and --fail-on-regression work only for a project, and this job is not one.',
    );
  if (scope.kind === 'task') return task({ ...options, resume: scope.task });
  const context = await contextToResume(contextOf(options), library.workspace, job, options.budget);
  return execute(
    context,
    options,
    (controls) => planRest(context, library, job, controls),
    async ({ value, sentence, file, stop }, more) => {
      if (value instanceof ResultStore)
        return (scope.kind === 'iteration' ? iterationReply : gatedReply(options))(value, more);
      if (scope.kind === 'improve') return improvementReply(value as Improvement, more, options);
      if (scope.kind === 'check') {
        const survey = await surveyWithCli(context, library);
        const { json, text } = await standingsReply(survey, ({ id }) => scope.skills.includes(id));
        return { json: { ...json, ...more }, text };
      }
      const made = scope.kind === 'commits' ? (value as CommitCases) : undefined;
      if (made?.skipped.length) say(`\n${skippedTable(made)}\n`);
      const where =
        'draft' in scope ? `To save them: assay baseline accept ${JSON.stringify(file)}` : file;
      const text = stop ? '' : [sentence, where].filter(Boolean).join('\n');
      return {
        json: { message: sentence, file: file ?? null, skipped: made?.skipped, ...more },
        text,
      };
    },
    job,
  );
}
