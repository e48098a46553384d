import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { judge } from '../../../src/grading/judge';
import { CODE_RUBRIC } from '../../../src/grading/rubrics';
import { FAULTS, quotaHeaders, rateLimit } from '../../../src/simulator/faults';
import { asSubscriber, closeApis, codeGrades, inTurn, startApi } from '../../support/api';
import { until } from '../../support/files';
import { runnerOn, task } from '../../support/runner';

async function setUp(intercept, options) {
  const api = await startApi({ intercept });
  return { api, ...(await runnerOn(api.cli, options)) };
}
const many = (runner, count) =>
  Promise.all(Array.from({ length: count }, (_, index) => runner.text(task(String(index)))));
const codes = (outcomes) => outcomes.map((outcome) => outcome.error?.code ?? 'ok');
const serial = { settings: { concurrency: 1 } };

const waitIn = (notice) =>
  /limiting the rate of calls\. Waiting (\d+) s, until \d\d:\d\d/.exec(notice)?.[1];

describe('the task runner', () => {
  afterEach(closeApis);

  it('keeps to its concurrency, and logs one line for each call', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const { api, runner, log } = await setUp(() => held, {
      settings: { concurrency: 2, scenarios: { test_exec: { model: 'haiku' } } },
    });
    const outcomes = many(runner, 4);
    await until(() => api.requests.length === 2);
    await sleep(1500);
    assert.equal(api.requests.length, 2);
    release();
    await outcomes;
    assert.equal(log.length, 4);
    const { duration_ms, input_tokens, output_tokens, cost_usd, cli_version, ...rest } = log.find(
      ({ target }) => target === 'target 0',
    );
    assert.deepEqual(rest, {
      scenario: 'test_exec',
      target: 'target 0',
      model: 'claude-haiku-5-5',
      exit_code: 0,
      error: null,
    });
    assert.ok(
      [duration_ms, input_tokens, output_tokens, cost_usd].every((value) => value > 0) &&
        cli_version,
    );
  });

  it('retries a passing fault', async () => {
    const { runner, log } = await setUp(inTurn(FAULTS.serverError, FAULTS.overloaded));
    assert.equal((await runner.text(task())).ok, true);
    assert.deepEqual(
      log.map(({ error }) => error?.code),
      ['SERVER_ERROR', undefined],
    );
  });

  it('stops in an outage rather than fail every task', async () => {
    const { runner } = await setUp(() => FAULTS.serverError, {
      settings: { concurrency: 1, scenarios: { test_exec: { retries: 0 } } },
    });
    assert.deepEqual(codes(await many(runner, 5)), [
      'SERVER_ERROR',
      'SERVER_ERROR',
      'SERVER_ERROR',
      'CANCELLED',
      'CANCELLED',
    ]);
    assert.equal(runner.stopReason.code, 'SERVER_ERROR');
  });

  it('waits out a rate limit three times, and then pauses', async () => {
    const { api, runner, notices } = await setUp(() => rateLimit(1), serial);
    assert.deepEqual(codes(await many(runner, 2)), ['RATE_LIMITED', 'CANCELLED']);
    assert.deepEqual([api.requests.length, notices.map(waitIn)], [4, ['1', '1', '1']]);
  });

  it('waits 30 s when no delay is given, and can be cancelled meanwhile', async () => {
    const { runner, notices } = await setUp(() => rateLimit());
    const outcome = runner.text(task());
    await until(() => notices.length);
    runner.cancel();
    assert.deepEqual([notices.map(waitIn), (await outcome).error.code], [['30'], 'CANCELLED']);
  });

  it("pauses near a subscription's limit, unless the user has been told", async () => {
    const api = asSubscriber(
      await startApi({ intercept: () => ({ text: 'Hi', headers: quotaHeaders(0.92) }) }),
    );
    const [wary, told] = [
      await runnerOn(api.cli, serial),
      await runnerOn(api.cli, { ...serial, heedQuotaWarning: false }),
    ];
    assert.deepEqual(
      [codes(await many(wary.runner, 2)), wary.runner.stopReason.code],
      [['ok', 'CANCELLED'], 'LIMIT_NEAR'],
    );
    assert.deepEqual(codes(await many(told.runner, 2)), ['ok', 'ok']);
  });

  for (const fault of ['badKey', 'noCredit']) {
    it(`stops at the first ${fault}`, async () => {
      const { runner, log } = await setUp(() => FAULTS[fault], serial);
      await many(runner, 20);
      assert.deepEqual([log.length, runner.stopReason.code], [1, log[0].error.code]);
    });
  }

  it('does not wait for a hanging call once the key is known to be bad', async () => {
    const { runner } = await setUp(({ input }) =>
      input === 'input 0' ? FAULTS.hang : FAULTS.badKey,
    );
    assert.deepEqual(codes(await many(runner, 2)), ['CANCELLED', 'AUTH_REJECTED']);
  });

  it('stops when the CLI disappears', async () => {
    const { api, runner } = await setUp();
    api.cli.command = '/no/such/claude';
    await many(runner, 20);
    assert.equal(runner.stopReason.code, 'CLI_NOT_FOUND');
  });

  it('does not retry a refusal, and retries a timeout once', async () => {
    const { runner, log } = await setUp(
      ({ input }) => (input === 'input 0' ? FAULTS.refusal : FAULTS.hang),
      { settings: { scenarios: { test_exec: { timeout_seconds: 4 } } } },
    );
    assert.deepEqual(codes(await many(runner, 2)), ['MODEL_REFUSED', 'CLI_TIMEOUT']);
    assert.deepEqual([log.length, runner.stopReason], [3, undefined]);
  });

  it('stays within the budget', async () => {
    const { runner } = await setUp(() => ({ text: 'word '.repeat(800) }), { budgetUsd: 0.04 });
    assert.deepEqual(codes(await many(runner, 5)), ['ok', 'ok', 'ok', 'CANCELLED', 'CANCELLED']);
    assert.equal(runner.stopReason.code, 'BUDGET_REACHED');
    assert.ok(runner.usage.cost_usd <= 0.04);
  });
});

describe('the judge', () => {
  afterEach(closeApis);

  async function judged(intercept, assertions = []) {
    const { api, runner } = await setUp(intercept);
    const submission = {
      task: 'The task',
      expected: 'The mark',
      assertions,
      answer: "It is **very**\ngood: $& $'",
    };
    return { api, ...(await judge(runner, task(), CODE_RUBRIC, submission)) };
  }

  it('sees the task, the expected answer and the output, and its total is ignored', async () => {
    const { api, value } = await judged(() => ({ structured: codeGrades({}, { total: 99 }) }));
    assert.equal(value.scores.total, 70);
    assert.match(api.requests[0].input, /The task[^]*The mark[^]*good: \$& \$'\n/);
  });

  it('is read from the text when it does not call the tool', async () => {
    const { value, usage } = await judged(
      inTurn(
        { text: `\`\`\`json\n${JSON.stringify(codeGrades())}\n\`\`\`` },
        { text: 'As above.' },
      ),
    );
    assert.deepEqual([value.scores.total, usage.calls], [70, 1]);
  });

  it('is asked once more, and told what was wrong', async () => {
    const { api, ok } = await judged(inTurn({ text: 'Good.' }, { text: 'Really good.' }));
    assert.equal(ok, true);
    assert.match(api.requests.at(-1).input, /could not be used \(it held no JSON object\)/);
  });

  const UNUSABLE = {
    prose: [{ text: 'I would say 85 out of 100.' }, /85 out of 100/],
    'an out-of-range number': [{ structured: codeGrades({ robustness: 300 }) }, /300/],
    'an out-of-range number in the text': [
      { text: JSON.stringify(codeGrades({ robustness: -5 })) },
      /-5/,
    ],
  };
  for (const [name, [reply, kept]] of Object.entries(UNUSABLE)) {
    it(`gives no score for ${name}, and the raw reply is kept`, async () => {
      const { error, raw, usage } = await judged(() => reply);
      assert.deepEqual([error?.code, usage.calls], ['OUTPUT_PARSE_FAILED', 2]);
      assert.match(raw, kept);
    });
  }

  it('answers the assertions in the same call, and its quotes are checked', async () => {
    const assertions = [
      { number: 2, reason: 'r', quote: 'made up', passed: false },
      { number: 1, reason: 'r', quote: 'is very good', passed: true },
    ];
    const { value, usage } = await judged(
      () => ({ structured: codeGrades({}, { assertions }) }),
      ['First', 'Second'],
    );
    assert.equal(usage.calls, 1);
    assert.deepEqual(value.assertions, [
      { text: 'First', passed: true, reason: 'r', quote: 'is very good' },
      { text: 'Second', passed: false, reason: 'r', quote: '', misquoted: true },
    ]);
  });
});
