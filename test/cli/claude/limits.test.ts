import assert from 'node:assert/strict';
import { FAULTS, rateLimit } from '../../../src/simulator/faults';
import { THROTTLE } from '../../../src/runner/throttle';
import { asSubscriber, closeApis, startApi } from '../../support/api';
import { assay, projectDir, startAssay } from '../../support/assay';
import { cases, folder, readJson, until } from '../../support/files';
import { workersOf } from '../../support/process-tree';
import { headersUntil, inSeconds, spentUntil } from '../../support/quota';
import { runnerOn, task } from '../../support/runner';

const many = (runner, count) =>
  Promise.all(Array.from({ length: count }, (_, index) => runner.text(task(String(index)))));

/** An API that holds each request until the test answers it. */
async function heldApi() {
  const held = [];
  const api = await startApi({ intercept: () => new Promise((reply) => held.push(reply)) });
  const holding = (count) =>
    until(() => {
      assert.ok(held.length <= count, `${held.length} calls are in flight, not ${count}`);
      return held.length === count;
    });
  const answer = (reply = undefined) => held.splice(0).forEach((send) => send(reply));
  return { api, held, holding, answer };
}

describe('the limit on calls in flight', () => {
  afterEach(closeApis);

  for (const [status, fault] of [
    [429, rateLimit(1)],
    [529, FAULTS.overloaded],
  ]) {
    it(`halves at a ${status}, and climbs back no higher than the user's`, async () => {
      const { api, holding, answer } = await heldApi();
      const { runner, notices } = await runnerOn(api.cli);
      const outcomes = many(runner, 20);
      await holding(4);
      answer(fault);
      // The CLI tries an overloaded API once more by itself.
      if (status === 529) await holding(4).then(() => answer());
      await holding(2);
      assert.equal(THROTTLE.limit, 2);
      for (const count of [3, 4, 4]) {
        answer();
        await holding(count);
      }
      assert.equal(THROTTLE.limit, 4);
      api.intercept = undefined;
      answer();
      assert.ok((await outcomes).every(({ ok }) => ok));
      assert.deepEqual(
        notices.filter((notice) => notice.includes('Slowing')),
        ['The API is busy. Slowing to 2 calls at a time.'],
      );
    });
  }

  it('is shared by two runs, and one that is cancelled does not wait for the other', async () => {
    const { api, holding, answer } = await heldApi();
    const options = { settings: { concurrency: 2 } };
    const [first, second] = [await runnerOn(api.cli, options), await runnerOn(api.cli, options)];
    const outcomes = many(first.runner, 2);
    await holding(2);
    const waiting = many(second.runner, 2);
    await assert.rejects(until(() => workersOf(process.pid).length > 2, 1000));
    second.runner.cancel();
    assert.ok((await waiting).every(({ error }) => error.code === 'CANCELLED'));
    answer();
    await outcomes;
    assert.equal(api.requests.length, 2);
  });
});

describe("a subscription's limit", () => {
  afterEach(closeApis);
  const inputs = (count) => folder({ 'careful.md': 'Be careful.', 'cases.json': cases(count) });
  const COMPARE = 'compare careful.md -b cases.json --no-control --concurrency 1 --yes --json';

  it('pauses the run, which says when it resets, in local time', async () => {
    const reset = inSeconds(3600);
    const api = asSubscriber(await startApi({ intercept: () => spentUntil(reset) }));
    api.cli.env.TZ = 'Asia/Kolkata';
    const cwd = inputs(2);
    const { code, json } = await assay(api, cwd, COMPARE);
    const local = new Date((reset + 5.5 * 3600) * 1000).toISOString().slice(11, 16);
    assert.deepEqual([code, json.error.code, json.project.status], [3, 'RATE_LIMITED', 'paused']);
    assert.match(json.error.message, new RegExp(`It resets at ${local}`));
    assert.deepEqual(
      [json.project, readJson(projectDir(cwd), 'config.json')].map(
        (one) => one.stop_reason.resets_at,
      ),
      Array(2).fill(new Date(reset * 1000).toISOString()),
    );
    assert.equal(api.requests.length, 1);
  });

  it('is waited out on request, as is the warning before it', async () => {
    const replies = {
      2: () => spentUntil(inSeconds(2)),
      3: () => ({ text: 'An answer.', headers: headersUntil(inSeconds(2), 0.92) }),
    };
    const api = asSubscriber(await startApi());
    let answers = 0;
    api.intercept = ({ schema }) => (schema ? undefined : replies[++answers]?.());
    const { code, json, stderr } = await assay(api, inputs(3), `${COMPARE} --wait-for-reset`);
    assert.deepEqual([code, json.project.stop_reason, json.this_run.calls], [0, null, 7]);
    assert.match(
      stderr,
      /has reached its usage limit.*Waiting[^]*is near its usage limit.*Waiting/,
    );
  });

  it('leaves only the rest of the budget for after the wait', async () => {
    const api = asSubscriber(
      await startApi({
        intercept: (_, count) => (count === 7 ? spentUntil(inSeconds(2)) : undefined),
      }),
    );
    const { json } = await assay(api, inputs(20), `${COMPARE} --wait-for-reset --budget 0.05`);
    assert.equal(json.error.code, 'BUDGET_REACHED');
    assert.ok(api.requests.length > 7 && json.usage.cost_usd <= 0.05);
  });

  it('is waited for with no worker, until Ctrl+C', async () => {
    const api = asSubscriber(await startApi({ intercept: () => FAULTS.quotaSpent }));
    const cwd = inputs(2);
    const { child, ended } = startAssay(api, cwd, `${COMPARE} --wait-for-reset`);
    await until(() => api.requests.length === 1);
    await until(() => readJson(projectDir(cwd), 'config.json').status === 'paused');
    assert.deepEqual(workersOf(child.pid), []);
    child.kill('SIGINT');
    const { code, json } = await ended;
    assert.deepEqual([code, json.project.status, api.requests.length], [130, 'paused', 1]);
  });
});
