import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../../src/simulator/faults';
import { closeApis, startApi } from '../../support/api';
import { cases, folder, write } from '../../support/files';
import { LINES, skillWith } from '../../support/lines-world';
import { assay } from '../../support/quick-assay';

const FILE = '.claude/skills/a/SKILL.md';
const SLOPPY = skillWith('a', 'Be careful', 'Be sloppy');
const asks =
  (field) =>
  ({ schema }) =>
    schema?.properties[field] !== undefined;
const mending = (request) =>
  asks('edits')(request)
    ? {
        structured: {
          diagnosis: 'Scripted.',
          summary: 'Scripted.',
          edits: [{ old: '- Be sloppy', new: '- Show your work' }],
        },
      }
    : undefined;
const stepsIn = ({ json }) => json.quote.steps.map(({ step }) => step);

describe('assay improve', function () {
  this.timeout(240_000);
  afterEach(closeApis);

  async function start(files, world = LINES) {
    const api = await startApi({ world, intercept: mending });
    const dir = folder({ [FILE]: SLOPPY, ...files });
    return { api, dir, run: (args) => assay(api, dir, `${args} --json`) };
  }

  it('takes a skill with too few cases to a proven draft under one quote, and offers that draft again for nothing', async () => {
    // Assertions that pass by chance could hide the gain from a search of one round.
    const failChance = (_, habits) => Number(!habits.some(({ line }) => line === 'Show your work'));
    const world = { ...LINES, failChance };
    const { api, dir, run } = await start({ '.claude/skills/a/evals/evals.json': cases(3) }, world);
    const improve = 'improve a --cases 12 --rounds 1';
    const quoted = await run(`${improve} --dry-run`);
    assert.deepEqual(stepsIn(quoted), ['cases', 'compare', 'rules', 'search']);
    const { steps, cost_usd } = quoted.json.quote;
    assert.ok(Math.abs(steps.reduce((sum, step) => sum + step.cost_usd, 0) - cost_usd) < 0.001);
    assert.equal((await run(improve)).json.error.code, 'CONFIRMATION_NEEDED');
    const poor = await run(`${improve} --yes --budget 0.05`);
    assert.match(poor.json.error.message, /does not pay for scoring a, one round/);
    assert.deepEqual([api.requests, existsSync(join(dir, 'workspace/projects'))], [[], false]);

    const { code, json, stderr } = await run(`${improve} --yes`);
    const { outcome, project_id, draft, gain } = json.improvement;
    assert.deepEqual([code, outcome, draft], [0, 'improved', 1], stderr);
    assert.ok(gain.interval[0] > 0 && json.this_run.calls === api.requests.length);
    assert.equal(stderr.match(/^Step 1 /gm).length, 1);
    assert.equal(readFileSync(join(dir, FILE), 'utf8'), SLOPPY);
    const report = (await run(`report ${project_id}`)).json;
    assert.equal(report.cases.length, 12);
    assert.ok((await run(`rules ${project_id} --show`)).json.rules.length > 0);
    const heldBack = report.cases.filter(({ sealed }) => sealed).map(({ input }) => input);
    const seen = api.requests.filter(asks('edits')).map(({ input }) => input);
    assert.ok(seen.length === 1 && heldBack.every((input) => !seen[0].includes(input)));

    api.requests.length = 0;
    const { stdout } = await assay(api, dir, improve);
    assert.match(stdout, /^-- Be sloppy\n\+- Show your work$/m);
    assert.deepEqual([api.requests, (await run('run')).json.jobs], [[], []]);
    await run(`${/assay (draft apply .*)/.exec(stdout)[1]} --yes`);
    assert.match(readFileSync(join(dir, FILE), 'utf8'), /Show your work/);
    assert.deepEqual(stepsIn(await run(`${improve} --dry-run`)), ['compare', 'rules', 'search']);
  });

  it('makes easy cases harder once, and then stops before the search when nothing is left to gain', async () => {
    const world = { ...LINES, base: 99, caseSpread: 0, noise: 0, habits: [] };
    const { api, run } = await start({ 'cases.json': cases(6) }, world);
    const improve = 'improve a -b cases.json --cases 9';
    assert.deepEqual(stepsIn(await run(`${improve} --dry-run`)), ['compare', 'rules', 'search']);
    const { code, json, stderr } = await run(`${improve} --yes`);
    assert.deepEqual([code, json.improvement.outcome], [0, 'nothing_to_gain'], stderr);
    assert.match(json.improvement.text, /already scores 9\d\.\d out of 100/);
    assert.equal((await run(`report ${json.improvement.project_id}`)).json.cases.length, 12);
    assert.deepEqual(
      api.requests.filter((one) => asks('edits')(one) || asks('rules')(one)),
      [],
    );

    api.requests.length = 0;
    const again = await run(improve);
    assert.deepEqual([again.json.improvement, api.requests], [json.improvement, []]);
  });

  it('goes on as one job after outages, buys no answer twice, and says when a search found nothing', async () => {
    const other = { cases: [{ input: 'Write a parser.', expected_output: 'It parses.' }] };
    const own = '.claude/skills/a/evals/evals.json';
    const { api, dir, run } = await start({ [own]: cases(9), 'other.json': other });
    async function whileTheSearchWaits(job) {
      const poor = await run(`run ${job} --yes --budget 0.01`);
      assert.match(poor.json.error.message, /would end the search/);
      write(dir, { [FILE]: `${SLOPPY}- Be brief\n` });
      const { quote } = (await run(`run ${job} --dry-run`)).json;
      assert.match(quote.notes[0], /have changed since this stopped/);
      write(dir, { [FILE]: SLOPPY });
      for (const baseline of [own, 'other.json']) await run(`compare a -b ${baseline} --yes`);
      for (const again of [`run ${job}`, `improve a -b ${own} --cases 9`])
        assert.match((await run(`${again} --dry-run`)).json.quote.notes[1], /goes on with/);
    }
    const useless = { diagnosis: '', summary: '', edits: [{ old: '- Be careful', new: '' }] };
    const outages = [(_, count) => count > 10, asks('edits')];
    let reply;
    for (const [turn, isOut] of [...outages, () => false].entries()) {
      api.intercept = (request, count) => {
        if (isOut(request, count)) return FAULTS.badKey;
        return asks('edits')(request) ? { structured: useless } : undefined;
      };
      const { jobs } = (await run('run')).json;
      assert.deepEqual(
        jobs.map(({ kind }) => kind),
        turn === 0 ? [] : ['improve'],
      );
      if (turn === 2) await whileTheSearchWaits(jobs[0].id);
      const first = 'improve a --cases 9 --rounds 1 --concurrency 1';
      reply = await run(`${turn === 0 ? first : `run ${jobs[0].id}`} --yes`);
      assert.equal(reply.json.improvement.outcome, turn < 2 ? 'unfinished' : 'no_gain');
    }
    assert.match(reply.json.improvement.text, /Keep a as it is\.$/);
    assert.deepEqual((await run('run')).json.jobs, []);
    assert.equal((await run('project list')).json.projects.length, 1 + 2);
    // The one that met the first outage is asked again.
    const asked = api.answers().filter(({ input }) => input.includes('for task'));
    assert.ok(asked.filter(({ system }) => !/Be \w+/.test(system)).length <= 9 + 2);
  });

  it('does not count cases that repeat or cannot run, and stops when its cases are edited during the run', async () => {
    const same = { cases: cases(9).cases.map((one) => ({ ...one, input: 'Write a parser.' })) };
    const { api, dir, run } = await start({
      'same.json': same,
      'cases.json': cases(6),
      '.claude/skills/a/evals/evals.json': {
        evals: [{ id: 1, prompt: 'Mend it.', expected_output: 'It works.', files: ['gone.py'] }],
      },
    });
    const { notes } = (await run('improve a --cases 9 --rounds 1 --dry-run')).json.quote;
    assert.match(notes.join('\n'), /^None of the cases in .* can be run here/m);
    assert.doesNotMatch(notes.join('\n'), /1 of 10 cases/);
    assert.equal(stepsIn(await run('improve a -b same.json --cases 9 --dry-run'))[0], 'cases');

    api.intercept = () => void write(dir, { 'cases.json': cases(7) });
    const { json } = await run('improve a -b cases.json --cases 9 --rounds 1 --yes');
    assert.deepEqual([json.error.code, api.answers().length], ['SOURCE_CHANGED', 2 * 6]);
  });
});
