import assert from 'node:assert/strict';
import { join } from 'node:path';
import { section } from '../../../src/simulator/request';
import { closeApis, startApi } from '../../support/api';
import { startAssay } from '../../support/assay';
import { cases, filesIn, folder, until } from '../../support/files';
import { skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';
import { isHardTask, realisticWorld } from '../../support/simulations/realistic';
import { FAULTS } from '../../../src/simulator/faults';

const SKILL = {
  '.claude/skills/edges/SKILL.md': skillFile(
    'edges',
    `Check the edge cases. ${'SECRET advice. '.repeat(400)}`,
  ),
};
const isAnswer = ({ schema }) => !schema;
const asks =
  (field) =>
  ({ schema }) =>
    schema?.properties[field] !== undefined;
const isWriter = (request) => asks('cases')(request) && !request.input.includes('SECRET');

describe('harder cases', () => {
  afterEach(closeApis);

  it('are the next step after easy ones, and are picked on answers that no comparison uses', async function () {
    this.timeout(180_000);
    const api = await startApi({ world: realisticWorld() });
    const easy = cases(20)
      .cases.filter(({ input }) => !isHardTask(input))
      .slice(0, 5);
    const cwd = folder({
      ...SKILL,
      'cases.json': { cases: easy.map((one) => ({ ...one, assertions: ['Works', 'Is whole'] })) },
    });
    const { stdout } = await assay(api, cwd, 'compare edges -b cases.json --yes');
    assert.match(stdout, /too easy[^]*Next: Write 15 harder cases/);
    const [generate, compare] = stdout.match(/(?<=^ {2}assay ).*/gm);
    assert.match(compare, /--effort medium --judge-effort medium/);

    let unfair;
    api.intercept = (request) => {
      if (!asks('own_result')(request) || unfair) return undefined;
      unfair = section(request.input, 'task');
      return {
        structured: {
          own_result: '',
          reason: 'The sum is MISLABELLED.',
          finding: 'wrong_expectation',
        },
      };
    };
    api.requests.length = 0;
    const { json, stderr } = await assay(
      api,
      cwd,
      `${generate.replace('--count 15', '--count 6')} --yes --json`,
    );
    const [written, tried] = [json.baseline.cases, api.requests.filter(isAnswer)];
    const hard = written.filter(({ screened_from }) => screened_from);
    assert.deepEqual(
      [written.length, json.screened],
      [6, { tried: tried.length, kept: hard.length, dropped: 1 }],
      stderr,
    );
    assert.ok(hard.length > 0 && hard.length <= 4 && tried.length <= 24);
    assert.ok(unfair && written.every(({ input }) => input !== unfair));
    assert.equal(
      written.filter(({ input }) => !tried.some((one) => one.input === input)).length,
      2,
    );
    assert.match(api.requests.findLast(isWriter).input, /too easy:[^]*MISLABELLED/);
    assert.deepEqual(
      api.requests.filter(({ raw }) => raw.includes('SECRET')),
      [api.requests.at(-1)],
    );
    assert.deepEqual(filesIn(join(cwd, 'workspace/cli/temp_session')), ['.gitignore']);

    const { reused, usage, problems, verdict } = (await assay(api, cwd, `${compare} --yes --json`))
      .json;
    assert.deepEqual([reused.answers, usage.calls], [0, 24]);
    assert.match(
      problems.join(),
      new RegExp(`picked for being hard.* among ${tried.length} that were tried`),
    );
    assert.notEqual(verdict.next_step?.kind, 'harder');
  });

  it('are never said to be needless when the failures could not be checked', async () => {
    const api = await startApi({
      world: { ...realisticWorld(), failChance: () => 1 },
      intercept: (request) => (asks('own_result')(request) ? FAULTS.refusal : undefined),
    });
    const { json, stderr } = await assay(
      api,
      folder(SKILL),
      'baseline generate --hard --skill edges --count 2 --yes --json',
    );
    assert.deepEqual(json.screened, { tried: 6, kept: 0, dropped: 6 }, stderr);
    assert.doesNotMatch(stderr, /need no skill/);
    assert.equal(api.requests.filter(isAnswer).length, 6);
  });

  it('buy no answer twice after a kill', async () => {
    const api = await startApi({ world: realisticWorld() });
    const cwd = folder(SKILL);
    api.intercept = (request) =>
      asks('scores')(request) && api.answers().length >= 4 ? 'hang' : undefined;
    const { child, ended } = startAssay(
      api,
      cwd,
      'baseline generate --hard --skill edges --count 3 --yes',
    );
    await until(() => api.requests.filter(asks('scores')).length >= 4);
    child.kill('SIGKILL');
    await ended;
    api.intercept = undefined;
    const [{ id }] = (await assay(api, cwd, 'run --json')).json.jobs;
    const { code, stderr } = await assay(api, cwd, `run ${id} --yes`);
    assert.equal(code, 0, stderr);
    const inputs = api.requests.filter(isAnswer).map(({ input }) => input);
    assert.deepEqual(inputs, [...new Set(inputs)]);
    assert.match((await assay(api, cwd, 'baseline list --json')).json.drafts.join(), /edges/);
  });
});

describe('a check of several skills', () => {
  afterEach(closeApis);
  const own = (name, line) => ({
    [`.claude/skills/${name}/SKILL.md`]: skillFile(name, line),
    [`.claude/skills/${name}/evals/evals.json`]: {
      cases: cases(16).cases.map((one) => ({ ...one, input: `${name}: ${one.input}` })),
    },
  });

  it('gives each a first look, then serves the nearest finding, and stops where it is clear', async function () {
    this.timeout(180_000);
    const api = await startApi();
    const cwd = folder({ ...own('idle', 'Be polite.'), ...own('keen', 'Be careful.') });
    const turns = () =>
      api
        .answers()
        .map(({ input }) => input.slice(0, 4))
        .filter((name, at, all) => name !== all[at - 1]);
    const { skills } = (await assay(api, cwd, 'check --yes --json')).json;
    assert.deepEqual(turns(), ['idle', 'keen', 'idle']);
    assert.deepEqual(
      skills.map(({ name, finding, cases: count }) => [name, finding === 'helps', count]),
      [
        ['keen', true, 8],
        ['idle', false, 16],
      ],
    );
  });

  it('shows the first looks when it is cut short, and goes on from them', async function () {
    this.timeout(180_000);
    const api = await startApi({
      intercept: (_, count) => (count > 32 ? FAULTS.noCredit : undefined),
    });
    const cwd = folder({ ...own('idle', 'Be polite.'), ...own('keen', 'Be careful.') });
    assert.equal((await assay(api, cwd, 'check --yes')).code, 3);
    const { skills } = (await assay(api, cwd, 'check --list --json')).json;
    assert.deepEqual(
      skills.map(({ name, finding, cases: count, next_step }) => [
        name,
        finding,
        count,
        next_step.action,
      ]),
      [
        ['keen', 'unclear', 4, 'check'],
        ['idle', 'unclear', 4, 'check'],
      ],
    );
    assert.deepEqual((await assay(api, cwd, 'leaderboard --json')).json.boards, []);
    Object.assign(api, { intercept: undefined }).requests.length = 0;
    assert.equal((await assay(api, cwd, 'check --yes --json')).json.skills[0].finding, 'helps');
    assert.deepEqual(
      [api.answers()[0].input.slice(0, 4), api.answers().length],
      ['keen', 2 * (4 + 12)],
    );
  });

  it("does not price a skill by another's answers", async () => {
    const api = await startApi();
    const cwd = folder({
      ...own('idle', 'Be polite.'),
      ...own('keen', 'Be careful.'),
      'few.json': cases(5),
    });
    const quote = async (name) =>
      (await assay(api, cwd, `compare ${name} --dry-run --json`)).json.quote;
    const before = await quote('keen');
    await assay(api, cwd, 'compare idle -b few.json --yes');
    const [known, unknown] = [await quote('idle'), await quote('keen')];
    assert.ok(known.cost_usd < before.cost_usd / 2, `${known.cost_usd} of ${before.cost_usd}`);
    assert.ok(unknown.cost_usd > before.cost_usd / 2, `${unknown.cost_usd} of ${before.cost_usd}`);
  });
});
