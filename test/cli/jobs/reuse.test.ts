import assert from 'node:assert/strict';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../../src/simulator/faults';
import { agentFolder, LOAD, scripted, SORT } from '../../support/agent';
import { closeApis, inTurn, startApi } from '../../support/api';
import { cases, filesIn, folder, write } from '../../support/files';
import { assay } from '../../support/quick-assay';

const setUp = (count = 2) =>
  folder({ 'a.md': 'Be careful.', 'b.md': 'Be sloppy.', 'cases.json': cases(count) });
const COMPARE = 'compare a.md b.md -b cases.json --no-control --yes --json';
const scoresOf = ({ ranking }) =>
  ranking.map(({ label, avg_score, interval, cost_usd }) => [label, avg_score, interval, cost_usd]);

/** Runs a command, and adds how many answers and gradings it asked the API for. */
async function counted(api, cwd, args) {
  api.requests.length = 0;
  const { code, json, stderr } = await assay(api, cwd, args);
  return { code, json, stderr, bought: [api.answers().length, api.gradings().length] };
}

describe('paying only for what changed', () => {
  afterEach(closeApis);

  it('buys nothing for the same job, and then only what each change touches', async () => {
    const [api, cwd] = [await startApi(), setUp()];
    const first = await counted(api, cwd, COMPARE);
    assert.deepEqual(first.bought, [4, 4]);
    const again = await counted(api, cwd, COMPARE.replace(' --yes', ''));
    assert.deepEqual([again.code, again.bought, again.json.usage.cost_usd], [0, [0, 0], 0]);
    assert.deepEqual(again.json.reused, {
      answers: 4,
      gradings: 4,
      saved_usd: first.json.usage.cost_usd,
    });
    assert.deepEqual(scoresOf(again.json), scoresOf(first.json));
    assert.match(again.stderr, /Calls +none\nReused +4 answers and 4 gradings/);

    const boughtWith = async (flags = '') =>
      (await counted(api, cwd, `${COMPARE} ${flags}`.trim())).bought;
    write(cwd, { 'b.md': 'Be brief.' });
    assert.deepEqual(await boughtWith(), [2, 2]);
    assert.ok(api.answers().every(({ system }) => system === 'Be brief.'));
    for (const [flags, bought] of [
      ['--repeats 2', [4, 4]],
      ['--rubric general', [0, 4]],
      ['--judge-model haiku', [0, 4]],
      ['--judge-samples 2', [0, 4]],
      ['--effort low', [4, 4]],
      ['--model haiku', [4, 4]],
      ['--fresh', [4, 4]],
    ])
      assert.deepEqual(await boughtWith(flags), bought, flags);

    const {
      cases: [one, two],
    } = cases(2);
    write(cwd, {
      'cases.json': {
        cases: [
          { ...one, id: 'renamed' },
          { ...two, expected_output: 'Other.' },
          { ...one, id: 'twin' },
        ],
      },
    });
    assert.deepEqual(await boughtWith(), [2, 4]);
    api.cli.env.MAX_THINKING_TOKENS = '0';
    assert.deepEqual(await boughtWith(), [6, 6]);
  });

  it('shares nothing between providers, caches no outage, and takes a damaged entry for a miss', async () => {
    const [api, other, cwd] = [
      await startApi({
        intercept: ({ system }) => (system === 'Be sloppy.' ? FAULTS.badRequest : undefined),
      }),
      await startApi(),
      setUp(1),
    ];
    await assay(api, cwd, COMPARE);
    api.intercept = undefined;
    assert.deepEqual((await counted(api, cwd, COMPARE)).bought, [1, 1]);
    assert.deepEqual((await counted(other, cwd, COMPARE)).bought, [2, 2]);
    const answers = join(cwd, 'workspace/cli/cache/answers');
    for (const path of filesIn(answers)) writeFileSync(join(answers, path), '{"text":');
    assert.deepEqual((await counted(api, cwd, COMPARE)).bought, [2, 0]);
  });

  it("keeps a skill's refusal, so that another run cannot wash it out", async () => {
    const intercept = ({ system }) => (system === 'Be sloppy.' ? FAULTS.refusal : undefined);
    const [api, cwd] = [await startApi({ intercept }), setUp(1)];
    await assay(api, cwd, COMPARE);
    api.intercept = undefined;
    const again = await counted(api, cwd, COMPARE);
    assert.deepEqual([again.bought, again.json.ranking[1].avg_score], [[0, 0], 0]);
  });

  it('sees an edit of a file that an extra argument names, and warns of a mix of set-ups', async () => {
    const [api, cwd] = [await startApi(), write(setUp(1), { 'more.txt': 'One.', 'c.md': 'Hi.' })];
    const args = `${COMPARE} --claude-arg=--append-system-prompt-file=${join(cwd, 'more.txt')}`;
    await assay(api, cwd, args);
    write(cwd, { 'more.txt': 'Two.' });
    assert.deepEqual((await counted(api, cwd, `${args} --name mixed`)).bought, [2, 2]);
    const { json } = await assay(api, cwd, 'extend mixed --skill c.md --yes --json');
    assert.match(json.problems.join(), /different endpoints, extra arguments or Claude settings/);
  });

  it('does not score a stalled network as a timeout beside cached answers', async () => {
    const [api, cwd] = [await startApi(), setUp(1)];
    await assay(api, cwd, COMPARE);
    write(cwd, { 'b.md': 'Be quick.' });
    api.intercept = () => FAULTS.hang;
    assert.equal((await assay(api, cwd, `${COMPARE} --timeout 1 --retries 0`)).code, 3);
  });

  it("reuses an agent's run with its files, until a file of the skill changes", async () => {
    const [api, cwd] = [await startApi({ intercept: scripted(LOAD, SORT) }), agentFolder()];
    const args = 'compare tidy -b cases.json --mode agent --no-control --yes --json';
    await assay(api, cwd, args);
    const again = await counted(api, cwd, args);
    assert.deepEqual([again.bought, again.json.ranking[0].avg_score], [[0, 0], 100]);
    write(cwd, { 'tidy/scripts/new.py': '' });
    assert.deepEqual((await counted(api, cwd, args)).bought, [3, 0]);
  });

  it('retries one result alone, and keeps a replaced score on record', async () => {
    const cwd = setUp(1);
    const api = await startApi({
      intercept: ({ schema }) => (schema ? FAULTS.badRequest : undefined),
    });
    assert.equal((await assay(api, cwd, `${COMPARE} --name p`)).code, 3);
    api.intercept = undefined;
    const one = await counted(api, cwd, 'retry p a c1 --yes --json');
    assert.deepEqual([one.bought, one.json.progress.done], [[0, 1], 1]);
    const rest = await counted(api, cwd, 'retry p --yes --json');
    assert.deepEqual([rest.code, rest.bought], [0, [0, 1]]);

    api.intercept = inTurn({ text: 'Another answer.' });
    const redone = await counted(api, cwd, 'retry p a c1 --yes --json');
    assert.deepEqual([redone.code, redone.bought], [0, [1, 1]]);
    assert.match(redone.json.problems.join(), /1 answer had a score and then ran again/);
    const { result } = (await assay(api, cwd, 'result p a c1 --json')).json;
    assert.deepEqual(
      [result.output, result.replaced_scores],
      ['Another answer.', [rest.json.ranking[0].avg_score]],
    );
    const later = await counted(api, cwd, COMPARE);
    assert.equal(
      later.json.ranking[0].avg_score,
      rest.json.ranking[0].avg_score,
      'the cache keeps the first draw',
    );
  });
});

describe('the quote', () => {
  afterEach(closeApis);

  it('is all that a dry run gives, and is learnt from earlier calls', async () => {
    const [api, cwd] = [await startApi(), setUp(3)];
    const guess = (await assay(api, cwd, `${COMPARE} --dry-run`)).json.quote;
    assert.deepEqual([guess.calls, guess.learnt_from_calls, guess.account.warning], [12, 0, null]);
    assert.deepEqual([api.requests.length, existsSync(join(cwd, 'workspace'))], [0, false]);

    const { usage } = (await assay(api, cwd, COMPARE)).json;
    const learnt = (await assay(api, cwd, `${COMPARE} --dry-run --fresh`)).json.quote;
    assert.equal(learnt.learnt_from_calls, 12);
    const [low, high] = learnt.cost_range_usd;
    assert.ok(
      low < usage.cost_usd && usage.cost_usd < high && high < guess.cost_usd,
      `${low}, ${usage.cost_usd}, ${high}`,
    );
    const { stdout } = await assay(api, cwd, 'compare a.md b.md -b cases.json --dry-run');
    assert.match(
      stdout,
      /Calls +6 .*\nReused +6 answers and 6 gradings[^]*going by 12 earlier calls[^]*Time +under a minute/,
    );
  });

  it('warns when a key overrides a subscription, and marks a guessed price', async () => {
    const api = await startApi();
    api.cli.env.CLAUDE_CODE_OAUTH_TOKEN = 'simulated-token';
    const { stdout } = await assay(
      api,
      setUp(),
      'compare a.md -b cases.json --model glm-5 --dry-run',
    );
    assert.match(
      stdout,
      /at a guessed price[^]*Warning +You are logged in with a Claude subscription, but ANTHROPIC_API_KEY overrides/,
    );
  });
});

describe('shards', () => {
  afterEach(closeApis);

  it('merge into the project that one machine would have made', async () => {
    const api = await startApi();
    const args = 'compare a.md b.md -b cases.json --name p --yes --json';
    const whole = await counted(api, setUp(5), args);
    const [lead, bought] = [folder(), []];
    for (const index of [1, 2, 3]) {
      const cwd = setUp(5);
      // A workspace in another place gives the skills other ids.
      const shard = await counted(
        api,
        cwd,
        `${args} --shard ${index}/3 --workspace ${'w/'.repeat(index)}`,
      );
      assert.deepEqual([shard.code, shard.json.verdict.kind], [0, 'incomplete']);
      bought.push(shard.bought[0]);
      cpSync(join(cwd, 'w'), join(lead, 'artifacts', String(index)), { recursive: true });
    }
    assert.deepEqual(bought, [6, 6, 3]);

    const merged = await counted(api, lead, 'merge artifacts --json');
    assert.deepEqual(
      [merged.code, merged.bought, merged.json.project.status],
      [0, [0, 0], 'completed'],
    );
    const essence = ({ verdict, cases: rows, usage, problems, ranking }) => [
      verdict.sentence,
      rows.map(({ id, sealed, cells }) => [id, sealed, Object.values(cells)]),
      usage,
      problems,
      scoresOf({ ranking }),
    ];
    assert.deepEqual(essence(merged.json), essence(whole.json));

    const partial = await assay(api, lead, 'merge artifacts/1 artifacts/3 --name partial --json');
    assert.deepEqual([partial.code, partial.json.progress], [3, { done: 9, total: 15 }]);
    assert.match(partial.json.error.message, /Not among the shards: 2\/3/);
    assert.deepEqual(
      essence((await assay(api, lead, 'run partial --yes --json')).json),
      essence(whole.json),
    );
  });

  it('are refused when they differ, or are not there', async () => {
    const [api, cwd] = [await startApi(), setUp()];
    await assay(api, cwd, `${COMPARE} --shard 1/2`);
    write(cwd, { 'a.md': 'Edited.' });
    await assay(api, cwd, `${COMPARE} --shard 2/2`);
    assert.match(
      (await assay(api, cwd, 'merge workspace --json')).json.error.message,
      /differ in skills\./,
    );
    assert.equal(
      (await assay(api, cwd, ['merge', folder(), '--json'])).json.error.code,
      'NOT_FOUND',
    );
    assert.equal((await assay(api, cwd, `${COMPARE} --shard 3/2`)).code, 2);
  });
});
