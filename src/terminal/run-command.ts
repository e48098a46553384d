import { isAssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { Ledger } from '../compare/ledger';
import { planResume, workLeft } from '../compare/plan';
import { jobInWords, jobsOn, listJobs } from '../jobs/list';
import { labToResume, planRest } from '../jobs/resume';
import type { Library } from '../library/library';
import { assertGateable, type GateRequest, hasGates } from '../reports/gates';
import { surveyWithCli } from '../reports/survey';
import { webhookIn } from '../system/webhook';
import type { JobRecord } from '../workspace/jobs';
import { TaskFolder } from '../workspace/tasks';
import { execute, executeProject, resumeHint } from './execute';
import { gatedReply } from './gate';
import { iterationReply } from './iterate-command';
import { labOf, openLibrary, type RunOptions } from './options';
import { type Reply, say } from './output';
import { standingsReply } from './overview-commands';
import { loadLedger } from './project-reply';
import { table } from './table';
import { taskReply } from './task/command';

type Options = RunOptions & GateRequest;

/** Goes on with a job or a project. With neither named, it lists the jobs that have work left. */
export async function run(reference: string | undefined, options: Options): Promise<Reply> {
  const library = await openLibrary(options);
  const jobs = await listJobs(library.workspace);
  if (reference === undefined) return listReply(jobs);
  const byId = jobs.find(({ id }) => id === reference);
  if (byId) return resume(library, byId, options);
  try {
    const ledger = await loadLedger(reference, options);
    return runProject(library, ledger, jobsOn(jobs, ledger.project.dir), options);
  } catch (error) {
    const byName = jobs.find(({ name }) => name === reference);
    if (!byName || !isAssayError(error) || error.code !== 'NOT_FOUND') throw error;
    return resume(library, byName, options);
  }
}

function listReply(jobs: JobRecord[]): Reply {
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
  ledger: Ledger,
  jobs: JobRecord[],
  options: Options,
): Promise<Reply> {
  const { skills, shard, status } = ledger.project.config;
  assertGateable(options, skills.length, shard !== undefined);
  const [first] = jobs;
  const given = labOf(options);
  const reply = gatedReply(options);
  if (status === 'completed' && (await workLeft(given, ledger)).length === 0) {
    if (first?.scope.kind === 'iteration' && !hasGates(options))
      return resume(library, first, options);
    if (!options.dryRun) return reply(ledger, { this_run: { calls: 0, cost_usd: 0 } });
  }
  const earlier = jobs.find(({ scope }) => scope.kind === 'project' && !scope.only);
  if (first && first.scope.kind !== 'project')
    say(oneLine(`"${first.name}" has more work left than this. ${resumeHint(first.id, options)}`));
  const lab = earlier
    ? await labToResume(given, library.workspace, earlier, options.budget)
    : given;
  return executeProject(lab, options, ({ signal }) => planResume(lab, ledger, signal), {
    reply,
    earlier,
  });
}

async function resume(library: Library, job: JobRecord, options: Options): Promise<Reply> {
  const lab = await labToResume(labOf(options), library.workspace, job, options.budget);
  const terms = { webhook: webhookIn(process.env) };
  const { scope } = job;
  return execute(
    lab,
    options,
    (controls) => planRest(lab, library, job, controls, terms),
    async ({ value, sentence, file, stop }, more) => {
      if (value instanceof Ledger)
        return (scope.kind === 'iteration' ? iterationReply : gatedReply(options))(value, more);
      if (value instanceof TaskFolder) return taskReply(value);
      if (scope.kind === 'check') {
        const survey = await surveyWithCli(lab, library);
        const { json, text } = await standingsReply(survey, ({ id }) => scope.skills.includes(id));
        return { json: { ...json, ...more }, text };
      }
      const text = stop ? '' : [sentence, file].filter(Boolean).join('\n');
      return { json: { message: sentence, file: file ?? null, ...more }, text };
    },
    job,
  );
}
