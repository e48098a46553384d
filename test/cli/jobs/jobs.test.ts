import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { JobRun } from '../../../src/jobs/run';
import { FAULTS } from '../../../src/simulator/faults';
import { readJobs } from '../../../src/workspace/jobs';
import { Workspace } from '../../../src/workspace/workspace';
import { agentFolder, call, LOAD, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { assay, logIn, resultsIn, startAssay } from '../../support/assay';
import { cases, folder, until, write } from '../../support/files';
import { runnerOn, task } from '../../support/runner';
import { agentsOf, planned, shop, stageOf, taskIn } from '../../support/fixtures/task';
import { assayAtTerminal } from '../../support/terminal';

const skill = (name) => ({
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use for code.\n---\nBe careful, ${name}.`,
  [`skills/${name}/evals/evals.json`]: cases(2),
});
/** A turn that costs $0.10 on Sonnet, nearly all of it thinking that no block shows. */
const DEAR = {
  ...call('Glob', { pattern: '*' }),
  usage: { input_tokens: 0, output_tokens: 10_000 },
};
const near = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

describe('a job', () => {
  let api;
  const run = async (cwd, args) => (await assay(api, cwd, `${args} --json`)).json;
  before(async () => void (api = await startApi()));
  beforeEach(() => void Object.assign(api, { intercept: undefined }).requests.splice(0));
  after(closeApis);

  it("meters an agent at the CLI's own prices, cache and subagents included", async () => {
    const usage = {
      ...{ input_tokens: 1000, output_tokens: 500, cache_read_input_tokens: 40_000 },
      cache_creation_input_tokens: 3000,
      cache_creation: { ephemeral_5m_input_tokens: 2000, ephemeral_1h_input_tokens: 1000 },
    };
    const delegate = call('Agent', { description: 'Look', prompt: 'Subtask.' });
    api.intercept = ({ turn, texts }) => ({
      ...(turn === 0 && !texts.includes('Subtask.') ? delegate : { text: 'Done.' }),
      usage: turn === 0 ? usage : { ...usage, cache_read_input_tokens: 120_000 },
    });
    const spec = {
      skills: [],
      files: new Map(),
      powers: false,
      bash: 'off',
      maxTurns: 5,
      maxCostUsd: 9,
    };
    const costs = async (model) => {
      const { runner } = await runnerOn(api.cli);
      const reserve = runner.budget.reserve.bind(runner.budget);
      let metered;
      runner.budget.reserve = async (...terms) => ({
        ...(await reserve(...terms)),
        meter: (usd) => (metered = usd) > 0,
      });
      const { usage: told } = await runner.agent(task('a', { model }), spec);
      near(metered, told.cost_usd);
    };
    for (const model of ['haiku', 'sonnet', 'opus', 'claude-sonnet-4-5']) await costs(model);
    assert.ok(api.requests.every(({ raw }) => !raw.includes('USD budget')));
  });

  it('stops an agent at what is left of the budget, and leaves it unscored', async () => {
    const cwd = agentFolder();
    api.intercept = scripted(...Array(9).fill(DEAR));
    const args = 'compare tidy -b cases.json --mode agent --no-control --yes --budget 0.25';
    const { error, this_run, ranking } = await run(cwd, args);
    assert.deepEqual([error.code, ranking[0].avg_score], ['BUDGET_REACHED', null]);
    near(this_run.cost_usd, 0.3);
    assert.match(resultsIn(cwd)[0].error, /^BUDGET_REACHED/);

    api.intercept = scripted(LOAD);
    assert.equal((await run(cwd, 'run tidy --yes')).project.status, 'completed');
  });

  it('charges a timed-out agent what it has cost, and so does not try it again', async () => {
    const cwd = agentFolder();
    api.intercept = scripted(DEAR, DEAR, FAULTS.hang);
    const args =
      'compare tidy -b cases.json --mode agent --no-control --yes --timeout 10 --budget 0.21';
    assert.equal((await run(cwd, args)).error.code, 'BUDGET_REACHED');
    assert.deepEqual(
      logIn(cwd).map(({ cost_usd, error }) => [cost_usd, error.code]),
      [[0.2, 'CLI_TIMEOUT']],
    );
  });

  it("stops a task's agent at the budget, and lists the task", async () => {
    const cwd = shop();
    api.intercept = (request) => (stageOf(request) ? DEAR : undefined);
    const { error, task: stopped } = await run(
      cwd,
      'task --prd fix.md --verify-cmd true --yes --allow-exec --budget 0.25',
    );
    assert.equal(error.code, 'BUDGET_REACHED');
    near(stopped.usage.cost_usd, 0.3);
    const [{ kind, status, budget_usd }] = (await run(cwd, 'run')).jobs;
    assert.deepEqual([kind, status, budget_usd], ['task', 'paused', 0.25]);
  });

  it('remembers over a crash what a running agent had cost, and can be given up', async () => {
    const cwd = folder(skill('a'));
    api.intercept = scripted(DEAR, FAULTS.hang);
    const { child, ended } = startAssay(
      api,
      cwd,
      'check --mode agent --concurrency 1 --yes --budget 2',
    );
    // Until the check has named its project, that is listed too, with no budget of its own.
    const check = async () => (await run(cwd, 'run')).jobs.find(({ kind }) => kind === 'check');
    await until(async () => (await check())?.left_usd < 2);
    child.kill('SIGKILL');
    await ended;
    const { id, left_usd } = await check();
    near(left_usd, 1.9);
    await run(cwd, `run ${id} --give-up`);
    assert.deepEqual(
      (await run(cwd, 'run')).jobs.map(({ kind }) => kind),
      ['project'],
    );
  });

  it('finishes whole cases at the budget, and keeps that budget until it is changed', async () => {
    const cwd = folder({ ...skill('a'), ...skill('b'), 'cases.json': cases(12) });
    api.intercept = ({ schema }) =>
      schema ? undefined : { text: 'An answer.', usage: { output_tokens: 3000 } };
    await run(cwd, 'compare a b -b cases.json --name three --yes --budget 0.4');
    const results = resultsIn(cwd);
    const begun = new Set(results.map(({ case_id }) => case_id)).size;
    assert.ok(begun >= 3 && begun < 12, String(begun));
    assert.deepEqual(
      [results.length, results.filter(({ scores }) => scores).length],
      [3 * begun, 3 * begun],
    );
    assert.equal((await run(cwd, 'run three --dry-run')).quote.budget_usd, 0.4);
    assert.equal((await run(cwd, 'run three --dry-run --budget 7')).quote.budget_usd, 7);
  });

  it('is one check at a time, and goes on with all its skills after a crash', async () => {
    const cwd = folder({ ...skill('a'), ...skill('b'), ...skill('c') });
    api.intercept = ({ system }) => (system.includes('careful, b') ? FAULTS.hang : undefined);
    const first = startAssay(api, cwd, 'check --yes --budget 3 --model haiku');
    await until(() => api.requests.some(({ system }) => system.includes('careful, b')));
    assert.equal((await run(cwd, 'check c --yes')).error.code, 'PROJECT_BUSY');
    first.child.kill('SIGKILL');
    await first.ended;

    api.intercept = undefined;
    const { jobs } = await run(cwd, 'run');
    assert.deepEqual(
      jobs.map(({ kind, status, budget_usd }) => [kind, status, budget_usd]),
      [['check', 'interrupted', 3]],
    );
    assert.ok(jobs[0].left_usd < 3);
    const { skills } = await run(cwd, `run ${jobs[0].id} --yes`);
    assert.deepEqual(
      skills.map(({ cases: count, model }) => `${count} ${model.split('-')[1]}`),
      Array(3).fill('2 haiku'),
    );
    assert.equal(readdirSync(join(cwd, 'workspace/projects')).length, 3);
    assert.deepEqual((await run(cwd, 'run')).jobs, []);
  });

  it('goes on with only the one result that was being retried', async () => {
    const cwd = folder({ ...skill('a'), 'cases.json': cases(4) });
    api.intercept = () => FAULTS.badKey;
    await run(cwd, 'compare a -b cases.json --no-control --name p --yes');
    const { error } = await run(cwd, 'retry p a c2 --yes');
    Object.assign(api, { intercept: undefined }).requests.splice(0);
    await run(cwd, `${/assay (run \w+)/.exec(error.next_step)[1]} --yes`);
    assert.equal(api.requests.length, 2);
    assert.deepEqual(
      (await run(cwd, 'run')).jobs.map(({ kind }) => kind),
      ['project'],
    );
  });

  it('has nothing left of a retry whose result was scored as it stopped', async () => {
    const cwd = folder({ ...skill('a'), 'cases.json': cases(2) });
    api.intercept = () => FAULTS.badKey;
    await run(cwd, 'compare a -b cases.json --no-control --name p --yes');
    api.intercept = async ({ schema }) => {
      if (!schema) return;
      terminal.type('\x03');
      await terminal.see('Finishing the calls that have started');
    };
    const terminal = assayAtTerminal(api, cwd, 'retry p a c2 --yes'.split(' '));
    await terminal.ended;
    assert.equal(resultsIn(cwd).filter(({ scores }) => scores).length, 1);
    assert.equal((await run(cwd, 'run')).jobs.length, 1);
  });

  it('takes the place of an unfinished check whose skills it covers', async () => {
    const cwd = folder({ ...skill('a'), ...skill('b') });
    api.intercept = () => FAULTS.badKey;
    await run(cwd, 'check a --yes');
    api.intercept = undefined;
    await run(cwd, 'check a b --yes');
    assert.deepEqual((await run(cwd, 'run')).jobs, []);
  });

  it('does not offer to go on with cases that have been saved', async () => {
    const cwd = folder({});
    const one = { name: 'Sum', purpose: 'Adds', criteria: ['Adds'], category: 'standard' };
    api.intercept = () => ({
      structured: { cases: [{ ...one, input: 'Add two numbers.', expected_output: 'A sum.' }] },
      usage: { output_tokens: 20_000 },
    });
    const { error } = await run(cwd, 'baseline generate Helpers --count 12 --yes --budget 0.25');
    assert.equal(error.code, 'BUDGET_REACHED');
    assert.deepEqual((await run(cwd, 'run')).jobs, []);
    assert.doesNotMatch(error.next_step, /assay run/);
  });

  it('keeps short work when its window closes, and not when the user stops it', async () => {
    const workspace = await Workspace.open(join(folder({}), 'workspace'));
    const job = {
      ...{ workspace, scope: { kind: 'rubric', skill: 'a' }, isBrief: true },
      run: async (_, { signal }) => ({ sentence: '', stop: signal.reason }),
    };
    const keptAfter = async (ending) => {
      const one = new JobRun({ budgetUsd: 1, flags: {} }, 'Short', job, undefined);
      one[ending]();
      await one.start(() => undefined);
      return (await readJobs(workspace)).length;
    };
    assert.deepEqual([await keptAfter('close'), await keptAfter('stop')], [1, 0]);
  });

  it('refuses a gate, or a budget below the proof, for an unfinished iteration', async () => {
    const cwd = folder({ ...skill('a'), 'cases.json': cases(9) });
    await run(cwd, 'compare a -b cases.json --no-control --name p --seed 1 --yes');
    api.intercept = () => FAULTS.badKey;
    await run(cwd, 'iterate p --rounds 1 --yes');
    const [{ id }] = (await run(cwd, 'run')).jobs;
    const refusal = async (flag) => (await run(cwd, `run ${id} --yes ${flag}`)).error.message;
    assert.match(await refusal('--fail-under 50'), /work only for a project/);
    assert.match(await refusal('--budget 0.01'), /would end the search/);
  });

  describe('that is a task', () => {
    const TASK = 'task --prd fix.md --verify-cmd true --allow-exec';

    it('is quoted again when its plan has used up the budget', async () => {
      const cwd = shop();
      api.intercept = (request) =>
        stageOf(request) && { ...planned(), usage: { output_tokens: 30_000 } };
      const terminal = assayAtTerminal(api, cwd, `${TASK} --budget 0.25`.split(' '));
      for (const question of ['Run it?', 'Go on with the plan']) {
        await terminal.see(question);
        terminal.type('y\n');
      }
      await terminal.see('Run it?');
      terminal.type('n\n');
      await terminal.ended;
      assert.equal(agentsOf(api, 'making').length, 0);
    });

    it('goes on under its own flags, and shows its plan first, even after a pause', async () => {
      const cwd = shop();
      const hook = { hooks: [{ type: 'command', command: 'echo mine' }] };
      write(cwd, { '.claude/settings.json': { hooks: { Stop: [hook] } } });
      api.intercept = () => FAULTS.badKey;
      await run(cwd, `${TASK} --yes --no-hooks --max-cost 0.15`);
      const [{ id }] = (await run(cwd, 'run')).jobs;
      assert.deepEqual((await run(cwd, `run ${id} --dry-run`)).quote.commands, [
        "Verify the agent's code: true",
      ]);
      api.intercept = (request) => stageOf(request) && DEAR;
      assert.equal((await run(cwd, `run ${id} --yes --allow-exec`)).error.code, 'COST_LIMIT');

      api.intercept = async () => {
        terminal.type('\x03');
        await terminal.see('Finishing the calls that have started');
        return planned();
      };
      const terminal = assayAtTerminal(api, cwd, ['run', id, '--allow-exec']);
      await terminal.see('Run it?');
      terminal.type('y\n');
      await terminal.see('Go on with the plan');
      terminal.type('n\n');
      await terminal.ended;
      assert.equal(taskIn(cwd).status, 'waiting');
    });
  });
});
