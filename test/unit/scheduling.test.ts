import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { PromptQueue } from '../../src/runner/prompt-queue';
import { clockTime, waitForReset } from '../../src/runner/quota';
import { Scheduler } from '../../src/runner/scheduler';
import { Throttle } from '../../src/runner/throttle';
import { until } from '../support/files';

/** The order in which one worker with no room beside it serves these keys. */
function served(keys, lead, { hasRoom = false } = {}) {
  const [line, order] = [new PromptQueue(), []];
  for (const key of keys) line.add({ key });
  const workers = { hasRoom, hasIdle: (key) => key === order.at(-1), hasBusy: () => false };
  while (line.length > 0) order.push(line.take(workers, lead).key);
  return order.join('');
}

describe('the line of tasks', () => {
  it('keeps a worker with its prompt, up to the lead', () => {
    assert.equal(served('abc'.repeat(6), 2), 'aaabbbcccccaaabbbc');
  });

  it('keeps the order with no lead, or while every prompt can have a worker', () => {
    assert.equal(served('abcabc', 0), 'abcabc');
    assert.equal(served('abcabc', 8, { hasRoom: true }), 'abcabc');
  });

  it('never lets a prompt get further ahead of another than the lead and one', () => {
    const counts = Object.fromEntries([...'abcdefgh'].map((key) => [key, 0]));
    for (const key of served('abcdefgh'.repeat(50), 4)) {
      counts[key]++;
      assert.ok(Math.max(...Object.values(counts)) - Math.min(...Object.values(counts)) <= 5);
    }
  });
});

describe('the scheduler', () => {
  it('starts no third judge for four places until the first two are up', async () => {
    const start = { ms: 20 };
    const pool = {
      isWarm: true,
      hasRoom: true,
      hasIdle: () => false,
      hasBusy: (key) => key === 'judge',
      startingMs: () => start.ms,
      lease: () => ({ leave: () => undefined }),
      prepare: () => undefined,
    };
    const [scheduler, ends] = [new Scheduler(pool, 4, () => Infinity), { skill: [], judge: [] }];
    const add = (key) =>
      void scheduler.run(
        { kind: { key }, isGrading: key === 'judge' },
        () => new Promise((end) => ends[key].push(end)),
      );
    for (const key of ['skill', 'judge']) for (let task = 0; task < 10; task++) add(key);
    await until(() => ends.skill.length === 4);
    for (const end of ends.skill) end();
    await until(() => ends.judge.length >= 2);
    await sleep(3 * start.ms);
    assert.equal(ends.judge.length, 2);
    start.ms = 0;
    await until(() => ends.judge.length === 4);
  });
});

describe('the throttle', () => {
  const { signal } = new AbortController();

  it('halves once for the calls that were in flight together, and climbs a round at a time', async () => {
    const throttle = new Throttle();
    await throttle.during(8, async () => {
      const passes = await Promise.all([1, 2, 3].map(() => throttle.enter(signal)));
      for (const pass of passes) pass.leave('pushed back');
      const limits = [];
      for (let call = 0; call < 40; call++) {
        limits.push(throttle.limit);
        (await throttle.enter(signal)).leave('served');
      }
      assert.equal(limits.join(''), '4444555556666667777777'.padEnd(40, '8'));
    });
  });

  it('never goes below one', async () => {
    const throttle = new Throttle();
    await throttle.during(2, async () => {
      for (let call = 0; call < 4; call++) (await throttle.enter(signal)).leave('pushed back');
      assert.equal(throttle.limit, 1);
    });
  });
});

describe("a limit's reset", () => {
  it('is given with its day unless that is today', () => {
    const now = new Date(2026, 11, 25, 23, 0);
    assert.equal(clockTime(new Date(2026, 11, 25, 23, 5), now), '23:05');
    assert.match(clockTime(new Date(2026, 11, 28, 0, 5), now), /^00:05 on Mon,? 28 Dec$/);
  });

  it('is not waited for once that is cancelled', async () => {
    const cancel = new AbortController();
    const wait = waitForReset(new Date(Date.now() + 3_600_000), cancel.signal);
    cancel.abort();
    assert.equal(await wait, false);
  });
});
