import assert from 'node:assert/strict';
import { FAULTS } from '../../src/simulator/faults';
import { bash, call, LOAD, scripted, TIDY } from '../support/agent';
import { closeApis, startApi } from '../support/api';
import { assay } from '../support/assay';
import { folder, write } from '../support/files';

// The simulated agent loads the skill whose description shares most words with the query.
const QUERIES = [
  { query: 'Tidy my settings', should_trigger: true },
  { query: 'Please sort these lines', should_trigger: true },
  { query: 'This configuration is a mess', should_trigger: true },
  { query: 'Alphabetise the keys', should_trigger: true },
  { query: 'Sort the spreadsheet rows by column', should_trigger: true },
  { query: 'Sort out my travel plans', should_trigger: false },
  { query: 'Tell me a joke', should_trigger: false },
  { query: 'Chart this spreadsheet', should_trigger: false },
];
const SHEETS =
  '---\nname: sheets\ndescription: Works on a spreadsheet, its rows and columns.\n---\nSHEETS-BODY';
const setUp = () =>
  folder({
    'tidy/SKILL.md': TIDY,
    'queries.json': QUERIES,
    '.claude/skills/sheets/SKILL.md': SHEETS,
  });

async function triggers(api, more = '') {
  const { code, json, stderr } = await assay(
    api,
    setUp(),
    `triggers tidy -b queries.json --yes --json ${more}`.trim(),
  );
  assert.equal(code, 0, stderr);
  const { variant, ...found } = json.triggers[0];
  assert.ok(variant);
  return found;
}

describe('assay triggers', () => {
  afterEach(closeApis);

  it('gives the same results at any concurrency, beside an installed copy, and after another tool', async () => {
    const api = await startApi();
    const alone = await triggers(api, '--concurrency 1');
    assert.deepEqual(alone.recall, { percent: 80, interval: [37, 97] });
    assert.deepEqual([alone.precision.percent, alone.false_alarms.percent], [80, 33.3]);
    assert.deepEqual(
      alone.misses.map(({ query }) => query),
      ['Alphabetise the keys', 'Sort out my travel plans'],
    );
    assert.equal(api.requests.length, QUERIES.length, 'each run ends with its first reply');
    assert.ok(api.requests.every(({ raw }) => !raw.includes('Be careful')));

    write(api.home, { '.claude/skills/tidy/SKILL.md': TIDY.replace('Tidies', 'INSTALLED') });
    assert.deepEqual(await triggers(api, '--concurrency 8'), alone);
    assert.ok(api.requests.every(({ raw }) => !raw.includes('INSTALLED')));

    const wanted = /tidy|sort|configuration/i;
    api.intercept = scripted(call('Glob', { pattern: '*' }), bash('ls'), (_, { input }) =>
      wanted.test(input) ? LOAD : { text: 'No.' },
    );
    assert.deepEqual(await triggers(api, '--concurrency 8'), alone);
  });

  it("shows which of the library's other skills takes whose queries", async () => {
    const api = await startApi();
    write(api.home, { '.claude/skills/tidy/SKILL.md': TIDY });
    const { recall, misses, rivals } = await triggers(api, '--with-library');
    assert.equal(recall.percent, 60);
    assert.deepEqual(rivals, [{ name: 'sheets', own_queries: 1, other_queries: 1 }]);
    assert.deepEqual(misses[1].taken_by, ['sheets']);
    assert.equal(api.requests.length, QUERIES.length);
  });

  it('tests whether Claude hands a query to an agent', async () => {
    const api = await startApi();
    const cwd = folder({ 'agents/tidy.md': TIDY, 'queries.json': QUERIES.slice(2, 4) });
    const { json } = await assay(api, cwd, 'triggers agents/tidy.md -b queries.json --yes --json');
    assert.deepEqual(
      [json.triggers[0].recall.percent, json.triggers[0].precision, api.requests.length],
      [50, null, 2],
    );
  });

  it('counts a run that never chooses as a miss, and an outage as nothing', async () => {
    const cwd = folder({ 'tidy/SKILL.md': TIDY, 'queries.json': QUERIES.slice(0, 1) });
    const api = await startApi({ intercept: () => FAULTS.noCredit });
    const stopped = await assay(
      api,
      cwd,
      'triggers tidy -b queries.json --max-turns 2 --name p --yes --json',
    );
    assert.deepEqual([stopped.code, stopped.json.triggers[0].recall], [3, null]);
    api.intercept = () => call('Glob', { pattern: '*' });
    const { code, stdout } = await assay(api, cwd, 'run p --yes');
    assert.equal(code, 0);
    assert.match(stdout, /loaded for 0% of the queries[^]*1 run reached the limit/);
    assert.match(
      stdout,
      /Next: These queries are too few.*\n.*--triggers .*--count 20\n {2}assay triggers /,
    );
  });

  it('generates a set with near misses, and refuses a skill that cannot be chosen', async () => {
    const api = await startApi();
    const cwd = folder({ 'tidy/SKILL.md': TIDY, 'plain.md': 'Be plain.', 'queries.json': QUERIES });
    const { json } = await assay(
      api,
      cwd,
      'baseline generate --skill tidy --triggers --count 5 --yes --json',
    );
    assert.equal(json.baseline.name, 'tidy triggers');
    assert.deepEqual(
      json.baseline.cases.map(({ should_trigger }) => should_trigger),
      [true, true, true, false, false],
    );
    const refused = await assay(api, cwd, 'triggers plain.md -b queries.json --yes --json');
    assert.deepEqual([refused.code, refused.json.error.code], [2, 'BAD_USAGE']);
  });
});
