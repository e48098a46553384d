import assert from 'node:assert/strict';
import { closeApis, codeGrades, startApi } from '../../support/api';
import { cases, folder, readJson, write } from '../../support/files';
import { assay } from '../../support/quick-assay';

const effortOf = ({ raw }) => JSON.parse(raw).output_config.effort;
const effortsOf = (requests) => [...new Set(requests.map(effortOf))];
const setUp = (count) => folder({ 'a.md': 'Be careful.', 'cases.json': cases(count) });
const COMPARE = 'compare a.md -b cases.json --yes --json';

describe("the judge's effort", () => {
  afterEach(closeApis);

  it('is its own, is kept by the project, and shares no grading or board with another', async () => {
    const [api, cwd] = [await startApi(), setUp(2)];
    await assay(api, cwd, `${COMPARE} --name low --effort high --judge-effort low`);
    assert.deepEqual([effortsOf(api.answers()), effortsOf(api.gradings())], [['high'], ['low']]);
    const like = await assay(api, cwd, 'compare a.md --like-last --dry-run --json');
    assert.deepEqual([like.json.quote.judge_effort, like.json.quote.calls], ['low', 0]);

    api.requests.length = 0;
    await assay(api, cwd, `${COMPARE} --name high --effort high`);
    assert.deepEqual([api.answers().length, api.gradings().length], [0, 4]);
    assert.deepEqual(effortsOf(api.gradings()), ['high']);
    const { boards } = (await assay(api, cwd, 'leaderboard --json')).json;
    assert.deepEqual(
      boards.map((board) => board.judge_effort),
      ['high', 'low'],
    );

    api.requests.length = 0;
    const rescored = await assay(api, cwd, 'rescore low --judge-effort medium --yes --json');
    assert.equal(rescored.json.project.name, 'low (the judge at medium effort)');
    assert.deepEqual([api.requests.length, effortsOf(api.requests)], [4, ['medium']]);
  });

  it('stays with each skill when what is stale is run again', async () => {
    const [api, cwd] = [await startApi(), setUp(2)];
    write(cwd, { 'b.md': 'Be sloppy.' });
    await assay(api, cwd, `${COMPARE} --judge-effort low`);
    await assay(api, cwd, 'compare b.md -b cases.json --yes --judge-effort high');
    write(cwd, { 'cases.json': cases(3) });
    api.requests.length = 0;
    await assay(api, cwd, 'leaderboard --rerun-stale --yes');
    const effortsFor = (mark) => effortsOf(api.gradings().filter(({ raw }) => raw.includes(mark)));
    assert.deepEqual(['careful work', 'sloppy work'].map(effortsFor), [['low'], ['high']]);
  });

  it('is not quoted dearer for being lowered', async () => {
    const [api, cwd] = [await startApi(), setUp(3)];
    await assay(api, cwd, COMPARE);
    const quoteAt = async (level) =>
      (await assay(api, cwd, `${COMPARE} --fresh --dry-run --judge-effort ${level}`)).json.quote;
    const [medium, low] = [await quoteAt('medium'), await quoteAt('low')];
    assert.equal(low.judge_cost_usd, medium.judge_cost_usd);
    assert.ok(low.cost_range_usd[0] < medium.cost_range_usd[0]);
  });

  it('stands in the quote, with its share of the cost', async () => {
    const [api, cwd] = [await startApi(), setUp(2)];
    const { quote } = (await assay(api, cwd, `${COMPARE} --dry-run`)).json;
    const twice = (await assay(api, cwd, `${COMPARE} --dry-run --judge-samples 2`)).json.quote;
    assert.ok(Math.abs(twice.cost_usd - quote.cost_usd - quote.judge_cost_usd) < 0.0003);
    const { stdout } = await assay(api, cwd, 'compare a.md -b cases.json --dry-run');
    const percent = Math.round((100 * quote.judge_cost_usd) / quote.cost_usd);
    assert.match(stdout, new RegExp(`Judging +about ${percent}% of that cost, at medium effort`));
  });
});

describe('a cheaper judge', () => {
  let api, cwd;
  const audit = (flags = '') => assay(api, cwd, `audit p --yes --json ${flags}`.trim());
  before(async () => {
    [api, cwd] = [await startApi(), setUp(8)];
    await assay(api, cwd, `${COMPARE} --name p`);
  });
  beforeEach(() => Object.assign(api, { requests: [], intercept: undefined }));
  after(closeApis);

  it('is warned of, and cannot be adopted, when it gives every answer the same', async () => {
    api.intercept = () => ({ structured: codeGrades() });
    const { json, code } = await audit('--judge-effort low --adopt');
    assert.deepEqual(effortsOf(api.requests), ['low']);
    const [trial] = json.audit.other_judges;
    assert.deepEqual(
      [trial.finding, trial.percent_agreed, trial.recommended],
      ['differs', 50, false],
    );
    assert.deepEqual([code, json.error.code], [2, 'BAD_USAGE']);
  });

  it('grades a sample once, changes no score, and judges new comparisons once it is adopted', async () => {
    const ranking = async () => (await assay(api, cwd, 'report p --json')).json.ranking;
    const before = await ranking();
    const [trial] = (await audit('--cheaper-judge --cases 6')).json.audit.other_judges;
    assert.equal(api.requests.length, 12);
    assert.ok(api.requests.every(({ model }) => model === trial.model && model.includes('haiku')));
    assert.deepEqual([trial.finding, trial.cases, trial.recommended], ['same', 6, true]);
    assert.ok(trial.cost_share < 0.1, `${trial.cost_share}`);
    await audit('--cheaper-judge');
    assert.equal(api.requests.length, 12 + 2 * trial.cases_left);
    assert.deepEqual(await ranking(), before);

    const own = { note: 'Mine', scenarios: { scoring: { retries: 5 }, chat: { model: 'opus' } } };
    write(cwd, { 'workspace/cli/config.json': own });
    assert.equal((await audit('--adopt')).json.adopted.model, trial.model);
    assert.deepEqual(readJson(cwd, 'workspace/cli/config.json'), {
      note: 'Mine',
      judge_effort: 'medium',
      scenarios: { scoring: { retries: 5, model: trial.model }, chat: { model: 'opus' } },
    });
    const { quote } = (await assay(api, cwd, `${COMPARE} --dry-run`)).json;
    assert.equal(quote.judge_model, trial.model);
  });

  it('is adopted as it was named, and else where it saves most', async () => {
    write(cwd, { 'workspace/cli/config.json': {} });
    await assay(api, cwd, `${COMPARE} --name dear --judge-model opus`);
    const adopt = async (flags) =>
      (await assay(api, cwd, `audit dear --yes --json --adopt ${flags}`.trim())).json;
    assert.match((await adopt('--cheaper-judge haiku')).adopted.model, /haiku/);
    assert.match((await adopt('--cheaper-judge sonnet')).adopted.model, /sonnet/);
    assert.match((await adopt('')).adopted.model, /haiku/);
    assert.equal((await adopt('--cheaper-judge fable')).error.code, 'BAD_USAGE');
    write(cwd, { 'workspace/cli/config.json': {} });
  });

  it('is not called cheaper than gradings whose cost a rescore has left behind', async () => {
    const costShareOf = async (from, samples) => {
      const rescore = `rescore ${from} --judge-samples ${samples} --yes --json`;
      const { id } = (await assay(api, cwd, rescore)).json.project;
      const trying = `audit ${id} --cheaper-judge opus --yes --json`;
      const [trial] = (await assay(api, cwd, trying)).json.audit.other_judges;
      assert.deepEqual([trial.finding, trial.recommended], ['same', false]);
      return { id, share: trial.cost_share };
    };
    const twice = await costShareOf('p', 2);
    assert.equal(Math.round(twice.share), 2);
    assert.equal((await costShareOf(twice.id, 1)).share, null);
  });

  it("is refused before any call when it is the project's own, or the answers cannot show an order", async () => {
    assert.match((await audit('--cheaper-judge sonnet')).json.error.message, /own judge/);
    assert.equal(api.requests.length, 0);
    await assay(api, cwd, `${COMPARE} --name alone --no-control`);
    api.requests.length = 0;
    const { json } = await assay(api, cwd, 'audit alone --cheaper-judge --yes --json');
    assert.match(json.error.message, /needs 6 cases .* 5 points apart\. It has 0/);
    assert.equal(api.requests.length, 0);
  });
});
