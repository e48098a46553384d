import assert from 'node:assert/strict';
import { FAULTS } from '../../src/simulator/faults';
import { closeApis, PLANTED, startApi } from '../support/api';
import { assay, projectDir, startAssay } from '../support/assay';
import { cases, folder, readJson, until, write } from '../support/files';

const setUp = (count) =>
  folder({
    'a.md': 'Be careful.',
    'b.md': 'Be careful, please.',
    'sloppy.md': 'Be sloppy.',
    'cases.json': cases(count),
  });
const RACE = 'compare a.md b.md sloppy.md -b cases.json --race --seed 1 --name race --json';

describe('assay compare --race', () => {
  afterEach(closeApis);

  it('quotes the most that it can cost, and cannot be sharded', async () => {
    const [api, cwd] = [await startApi(), setUp(20)];
    const { stdout } = await assay(api, cwd, `${RACE.replace(' --json', '')} --dry-run`);
    assert.match(stdout, /at most 160 [^]*if no skill is dropped[^]*dropped after 8 and 12 cases/);
    const { code, json } = await assay(api, cwd, `${RACE} --shard 1/2 --yes`);
    assert.deepEqual([code, json.error.code, api.requests.length], [2, 'BAD_USAGE', 0]);
    assert.match(json.error.message, /--race and --shard cannot be used together/);
  });

  it('stops paying for a loser, and comes out the same after kill -9', async () => {
    const [api, cwd, unbrokenCwd] = [await startApi(), setUp(10), setUp(10)];
    const unbroken = await assay(api, unbrokenCwd, `${RACE} --yes`);
    const asked = (prompt) => api.answers().filter(({ system }) => system === prompt).length;
    assert.deepEqual([unbroken.code, asked('Be sloppy.'), api.requests.length], [0, 8, 76]);
    assert.match(unbroken.stderr, /Dropped after 8 cases: sloppy\./);
    const last = unbroken.json.ranking.at(-1);
    assert.deepEqual([last.label, last.dropped.after_cases], ['sloppy', 8]);

    api.requests.length = 0;
    api.intercept = (_, count) => (count > 60 ? FAULTS.hang : undefined);
    const { child, ended } = startAssay(api, cwd, `${RACE} --yes`);
    await until(() => api.requests.length > 61);
    child.kill('SIGKILL');
    await ended;
    api.intercept = undefined;
    const resumed = await assay(api, cwd, 'run race --yes --json');
    const outcome = ({ json: { verdict, ranking } }) => [
      verdict.sentence,
      ranking.map(({ label, avg_score, dropped }) => [label, avg_score, dropped?.reason]),
    ];
    assert.deepEqual(outcome(resumed), outcome(unbroken));

    const spared = resumed.json.cases.find(({ cells }) =>
      Object.values(cells).some(({ state }) => state === 'skipped'),
    );
    const retried = await assay(api, cwd, `retry race sloppy ${spared.id} --yes --json`);
    assert.match(retried.json.error.message, /result was skipped when a skill was dropped/);

    api.requests.length = 0;
    write(cwd, { 'cases.json': cases(11) });
    const { stdout } = await assay(api, cwd, 'extend race -b cases.json --yes');
    assert.deepEqual([api.answers().length, asked('Be sloppy.')], [3, 0]);
    assert.match(stdout, /sloppy \(dropped\)[^]*sloppy: Dropped after 8 cases[^]*verdict number 2/);
  });
});

describe('assay extend', () => {
  afterEach(closeApis);
  const COMPARE = 'compare a.md b.md -b cases.json --no-control --name pair --yes';

  it('buys only what is new, and counts each extension as a look', async () => {
    const [api, cwd] = [await startApi({ world: { ...PLANTED, noise: 8 } }), setUp(3)];
    const { stdout } = await assay(api, cwd, COMPARE);
    assert.match(stdout, /Undecided[^]*Next: Add \d+ cases, for about \$[^]*assay extend \w{8} /);
    write(cwd, { 'cases.json': cases(4) });

    const before = readJson(projectDir(cwd), 'config.json');
    const { json: dry } = await assay(api, cwd, 'extend pair --skill sloppy.md --dry-run --json');
    assert.equal(dry.quote.calls, 6);
    assert.match(dry.quote.notes[0], /verdict number 2.*99\.75% sure/);
    assert.deepEqual(readJson(projectDir(cwd), 'config.json'), before);

    const looks = [];
    for (const what of ['--skill sloppy.md', '-b cases.json', '--repeats 2']) {
      const { json } = await assay(api, cwd, `extend pair ${what} --yes --json`);
      const { this_run, verdict, compared_cases, ranking, project } = json;
      looks.push([project.status, this_run.calls, verdict.look, compared_cases, ranking.length]);
    }
    assert.deepEqual(looks, [
      ['completed', 6, 2, 3, 3],
      ['completed', 6, 3, 4, 3],
      ['completed', 24, 4, 4, 3],
    ]);
  });

  it('says what is wrong, and changes nothing', async () => {
    const [api, cwd] = [await startApi(), setUp(1)];
    await assay(api, cwd, COMPARE);
    const before = readJson(projectDir(cwd), 'config.json');
    for (const [args, message] of [
      ['-b cases.json', /nothing to add.*has all those cases/],
      ['--skill a.md', /already has the text of "a"/],
      ['--repeats many', /whole number/],
    ]) {
      const { code, json } = await assay(api, cwd, `extend pair ${args} --yes --json`);
      assert.equal(code, 2);
      assert.match(json.error.message, message);
    }
    assert.deepEqual(readJson(projectDir(cwd), 'config.json'), before);
  });
});
