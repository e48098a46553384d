import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { auditOf } from '../../../src/audit/audit';
import { planHeadToHead } from '../../../src/audit/head-to-head';
import { planJudgeTrial } from '../../../src/audit/other-judges/plan';
import { planProbes } from '../../../src/audit/probes';
import { headToHeadsOf } from '../../../src/audit/tally';
import { hashOf } from '../../../src/base/hash';
import { estimateTokens } from '../../../src/base/text';
import { batchOf } from '../../../src/compare/plan/batch';
import { ResultStore } from '../../../src/compare/result-store';
import { planComparison } from '../../../src/compare/plan/comparison';
import { summarise } from '../../../src/compare/report/summary';
import { planAnalysis } from '../../../src/improve/analysis/analyse';
import { planRulesCheck } from '../../../src/improve/rules/check';
import { planRecomposition } from '../../../src/improve/drafts/recompose';
import { planIteration } from '../../../src/improve/iterate/plan';
import { iterationOf } from '../../../src/improve/iterate/summary';
import { batchJob } from '../../../src/jobs/batch';
import { listJobs } from '../../../src/jobs/list';
import { perform } from '../../../src/jobs/perform';
import { iterationJob, projectJob } from '../../../src/jobs/projects';
import { contextToResume, planRest } from '../../../src/jobs/resume';
import { catalogue } from '../../../src/library/catalogue';
import { planRubricDraft } from '../../../src/library/generation/draft-rubric';
import { planGeneration } from '../../../src/library/generation/generate';
import { libraryOf } from '../../../src/library/library';
import { planTagSuggestions } from '../../../src/library/tags/suggest-tags';
import { planCheck } from '../../../src/reports/check';
import { surveyWithCli } from '../../../src/reports/survey';
import { newTask } from '../../../src/tasks/draft';
import { planTask } from '../../../src/tasks/prepare';
import { listProjects } from '../../../src/workspace/projects/project';
import { Workspace } from '../../../src/workspace/workspace';
import { closeApis, startApi } from '../../support/api';
import { cases, folder, readJson } from '../../support/files';
import { LINES, skillWith } from '../../support/lines-world';
import { FIXED, fixing, git, planned, shop, stageOf, told } from '../../support/fixtures/task';

/** More seeds find more; each costs about a minute. */
const SEEDS = Number(process.env.JOB_SEEDS ?? 1);
const [CONCURRENCY, AMPLE_USD, MOST_DISTURBANCES] = [2, 10, 2];
const SONNET_USD_A_TOKEN = 2e-6;
const { signal } = new AbortController();

const comparing = (more) => (context, library) =>
  planComparison(
    context,
    library,
    {
      skills: ['a'],
      baselines: [join(library.folder, 'few.json')],
      repeats: 1,
      control: true,
      simulated: false,
      fresh: true,
      ...more,
    },
    signal,
  );
const projectsIn = async ({ workspace }) => (await listProjects(workspace)).items.reverse();
const firstIn = async (library) => ResultStore.load((await projectsIn(library))[0]);
/** Its answers are far enough apart to try another judge on. */
const secondIn = async (library) => ResultStore.load((await projectsIn(library))[1]);
const scoresIn = async (library) => {
  const stores = await Promise.all((await projectsIn(library)).map((one) => ResultStore.load(one)));
  const ranks = (store) =>
    summarise(store).ranking.map(({ label, avg_score }) => `${label} ${avg_score}`);
  return stores.map((store) => `${store.project.config.status}: ${ranks(store)}`).sort();
};
const fileOf = (_, { file }) => readFileSync(file, 'utf8');

/** How each kind of job is planned, and what it must end with. */
const KINDS = {
  project: [async (...on) => projectJob(await comparing()(...on)), scoresIn],
  'project of agents': [
    async (...on) =>
      projectJob(await comparing({ mode: 'agent', only: ['c1', 'c2'], control: false })(...on)),
    scoresIn,
  ],
  projects: [
    async (context, library) => {
      const parts = [
        await comparing({ control: false })(context, library),
        await comparing({ control: false, skills: ['b'] })(context, library),
      ];
      return batchJob(batchOf(library.workspace, parts, { name: 'Both', scope: 'both' }));
    },
    scoresIn,
  ],
  check: [
    async (context, library) => {
      const survey = await surveyWithCli(context, library);
      const skills = survey.skills.filter(({ name }) => ['c', 'd'].includes(name));
      return batchJob(await planCheck(context, survey, { skills, cases: 2, fresh: true }, signal));
    },
    scoresIn,
  ],
  iteration: [
    async (context, library) =>
      iterationJob(
        await planIteration(context, await firstIn(library), { rounds: 1, seed: '1' }, signal),
      ),
    async (library) => {
      const { status, candidates, sealed } = await iterationOf(await firstIn(library));
      return [
        status,
        candidates.map(({ label, summary }) => `${label} ${summary}`),
        sealed.sentence,
      ];
    },
  ],
  task: [
    async (context, library) => {
      const request = {
        prd: 'Fix the total.',
        projectPath: library.folder,
        verifyCmd: 'node test.js',
        branch: 'fixed',
      };
      return planTask(
        context,
        library,
        await newTask(library, request, context.cli.env),
        {},
        signal,
      );
    },
    ({ folder: dir }) => git(dir, 'diff', 'main', 'fixed'),
  ],
  cases: [
    (context, library) => planGeneration(context, library, { skill: 'c', count: 12 }, signal),
    (_, { file }) => readJson(file).cases,
  ],
  rubric: [(context, library) => planRubricDraft(context, library, 'a', signal), fileOf],
  tags: [
    async (context, library) =>
      planTagSuggestions(context, library, (await catalogue(library, 'skill')).entries, signal),
    async (library) =>
      (await catalogue(library, 'skill')).entries.map(({ pendingTags }) => pendingTags),
  ],
  analysis: [
    async (context, library) => planAnalysis(context, await firstIn(library), signal),
    (_, { value }) => value.advantage_segments,
  ],
  rules: [
    async (context, library) => planRulesCheck(context, await firstIn(library), undefined, signal),
    (_, { value }) => value.rules,
  ],
  recomposition: [
    async (context, library) => planRecomposition(context, await firstIn(library), {}, signal),
    fileOf,
  ],
  probes: [
    async (context, library) => planProbes(context, await firstIn(library), 2, signal),
    async (library) => auditOf(await firstIn(library)),
  ],
  other_judge: [
    async (context, library) =>
      planJudgeTrial(
        context,
        await secondIn(library),
        { model: 'sonnet', effort: 'low', cases: 6 },
        signal,
      ),
    async (library) =>
      (await auditOf(await secondIn(library))).other_judges.map(({ sentence }) => sentence),
  ],
  head_to_head: [
    async (context, library) => {
      const store = await firstIn(library);
      return planHeadToHead(context, store, store.design.variants, signal);
    },
    async (library) => headToHeadsOf(await firstIn(library)),
  ],
};

describe('every kind of job, under random pauses, stalls and budgets', () => {
  let api, start, running;
  const contextWith = (budgetUsd) => ({
    cli: api.cli,
    budgetUsd,
    flags: { concurrency: CONCURRENCY },
    preferences: {},
  });
  const open = async (dir) =>
    libraryOf(await Workspace.open(join(dir, 'workspace')), dir, api.cli.env);
  const copy = () => {
    const dir = folder();
    cpSync(start, dir, { recursive: true });
    return open(dir);
  };
  const ui = {
    prepare: (plan) => plan({ signal, onProgress: () => undefined }),
    confirm: async ({ commands }) => ({
      consent: commands && { digest: commands.digest, unsandboxed: false },
    }),
    progress: (run) => (running = run).start(() => undefined),
  };
  const asTaskAgent = (request) => {
    const script = { planning: [planned()], making: fixing(FIXED) }[stageOf(request)];
    const reply = script?.[request.turn];
    return typeof reply === 'function'
      ? reply(/Primary working directory: (.*)/.exec(told(request))[1])
      : reply;
  };

  before(async () => {
    api = await startApi({ world: LINES });
    const lines = {
      a: ['Be careful', 'Be sloppy'],
      b: ['Be kind'],
      c: ['Be careful'],
      d: ['Be kind', 'Show your work'],
    };
    const skills = Object.entries(lines).map(([name, own]) => [
      `.claude/skills/${name}/SKILL.md`,
      skillWith(name, ...own),
    ]);
    start = shop(0, {
      ...Object.fromEntries(skills),
      'e.md': skillWith('e', 'Be careful', 'Show your work'),
      'few.json': cases(3),
      'cases.json': cases(9),
      'evals/d.json': cases(2),
    });
    const first = comparing({
      skills: ['a', 'b'],
      baselines: [join(start, 'cases.json')],
      control: false,
      seed: '1',
    });
    const [context, library] = [contextWith(AMPLE_USD), await open(start)];
    const second = comparing({
      skills: [join(start, 'e.md')],
      baselines: [join(start, 'cases.json')],
      seed: '1',
    });
    for (const plan of [first, second])
      await perform(context, async () => projectJob(await plan(context, library)), ui);
  });
  after(closeApis);

  for (const [kind, [plan, endOf]] of Object.entries(KINDS)) {
    it(`${kind}: keeps to each budget, and resumes to the same end`, async () => {
      api.intercept = asTaskAgent;
      api.requests.length = 0;
      const calm = await copy();
      const whole = await perform(
        contextWith(AMPLE_USD),
        () => plan(contextWith(AMPLE_USD), calm),
        ui,
      );
      assert.equal(whole.stop, undefined);
      const [expected, requests] = [await endOf(calm, whole), api.requests.length];

      for (let seed = 1; seed <= SEEDS; seed++) {
        const library = await copy();
        let job, outcome;
        for (let turn = 0; turn === 0 || job; turn++) {
          assert.ok(
            turn <= MOST_DISTURBANCES,
            `seed ${seed} does not end: ${job?.stop_reason?.message}`,
          );
          const chance = (what) =>
            parseInt(hashOf(kind, seed, turn, what).slice(0, 8), 16) / 2 ** 32;
          // An iteration fits its search to its budget, so a smaller one would rightly end elsewhere.
          const troubles = kind === 'iteration' ? ['pause', 'stall'] : ['pause', 'stall', 'budget'];
          const trouble =
            turn < MOST_DISTURBANCES && troubles[Math.floor(chance('trouble') * troubles.length)];
          const budgetUsd =
            trouble === 'budget' ? whole.spent.cost_usd * (0.3 + chance('usd') / 2) : AMPLE_USD;
          const at = 1 + Math.floor((chance('at') * requests) / 2);
          api.requests.length = 0;
          api.intercept = (request, count) => {
            if (count === at && trouble === 'pause') running.pause();
            if (count !== at || trouble !== 'stall') return asTaskAgent(request);
            // The user pauses, finds that a call hangs, and then drops it.
            running.pause();
            running.stop();
            return 'hang';
          };

          const context = job
            ? await contextToResume(contextWith(AMPLE_USD), library.workspace, job, budgetUsd)
            : contextWith(budgetUsd);
          const planner = (controls) =>
            job ? planRest(context, library, job, controls) : plan(context, library);
          outcome = await perform(context, planner, ui, job).catch((error) => {
            assert.match(error.code, /^(PAUSED|BUDGET_REACHED)$/, error.message);
          });
          // The API's own count of the input, beside ours of everything.
          const inputs = api.requests.map(({ raw }) => estimateTokens(raw) * SONNET_USD_A_TOKEN);
          const spent = Math.max(
            running.spent.cost_usd,
            kind === 'tags' ? 0 : inputs.reduce((a, b) => a + b, 0),
          );
          assert.ok(
            spent <= budgetUsd + CONCURRENCY * Math.max(0, ...inputs),
            `${spent} of ${budgetUsd}`,
          );
          const jobs = await listJobs(library.workspace);
          assert.ok(jobs.length <= 1, JSON.stringify(jobs));
          [job] = jobs;
        }
        assert.deepEqual(await endOf(library, outcome), expected, `seed ${seed}`);
      }
    });
  }
});
