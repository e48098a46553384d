import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { kindOf, WorkerPool } from '../../../src/claude/pool';
import { callModel } from '../../../src/claude/worker';
import { FAULTS } from '../../../src/simulator/faults';
import { CLAUDE, closeApis, closeLater, inTurn, startApi } from '../../support/api';
import { assay, logIn, resultsIn } from '../../support/assay';
import { cases, folder, until } from '../../support/files';
import { isRunning, workersOf } from '../../support/process-tree';
import { runnerOn, task } from '../../support/runner';

const SESSION = { model: 'claude-sonnet-5-6', effort: 'medium', systemPrompt: 'Be careful.' };
const SCHEMA = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };
const serial = { settings: { concurrency: 1 } };

/** Each process has a session id of its own, which is in the metadata. */
const processOf = ({ raw }) => JSON.parse(raw).metadata.user_id;
const processesIn = ({ requests }) => new Set(requests.map(processOf)).size;
/** All that the model gets: the billing header and the metadata are for the API alone. */
function contentOf({ raw }) {
  const body = JSON.parse(raw);
  const system = body.system.filter(({ text }) => !text.startsWith('x-anthropic-billing-header'));
  return { ...body, system, metadata: undefined };
}

function poolOn(cli, options = {}) {
  const pool = closeLater(
    new WorkerPool(cli, { size: 2, warm: true, onFallback() {}, ...options }),
  );
  const call = async (input, { session = SESSION, signal = undefined } = {}) => {
    const kind = kindOf(session);
    const lease = pool.lease(kind.key, () => true);
    return lease.call(kind, { input, timeoutMs: 60_000, signal }).finally(lease.leave);
  };
  return { pool, call };
}

/** The real CLI, behind a script that rewrites what it is sent. */
function tampered(cli, pattern, replacement) {
  const script = `#!/bin/sh\nsed -u 's/${pattern}/${replacement}/' | exec "${CLAUDE}" "$@"\n`;
  const command = join(folder({ claude: script }), 'claude');
  chmodSync(command, 0o755);
  return { ...cli, command };
}

async function inARow(runner, count) {
  const outcomes = [];
  for (let index = 0; index < count; index++) outcomes.push(await runner.text(task(`${index}`)));
  return outcomes;
}

describe('a warm worker', () => {
  afterEach(closeApis);

  describe("sends a cold one's request", () => {
    const BEFORE = {
      'an answer': [[], 1],
      'an error that the CLI got over': [[FAULTS.serverError], 1],
      'a broken stream': [[FAULTS.earlyEof], 1],
      'an empty reply': [[FAULTS.empty], 1],
      'an output limit': [[FAULTS.outputLimit], 1],
      'an error': [[FAULTS.serverError, FAULTS.serverError], 2],
      'a refusal': [[FAULTS.refusal], 2],
      'a cancel': [[FAULTS.hang], 2],
    };
    for (const [name, [replies, processes]] of Object.entries(BEFORE)) {
      it(`after ${name}`, async () => {
        const [api, cancel] = [await startApi(), new AbortController()];
        const { call } = poolOn(api.cli);
        await call('The first');
        const next = inTurn(...replies);
        api.intercept = () => {
          const reply = next();
          if (reply === FAULTS.hang) cancel.abort();
          return reply;
        };
        await call('The second', { signal: cancel.signal });
        const warm = await call('The third');
        assert.equal(processesIn(api), processes);
        const cold = await callModel(api.cli, {
          ...SESSION,
          input: 'The third',
          timeoutMs: 60_000,
        });
        assert.deepEqual(...api.requests.slice(-2).map(contentOf));
        assert.deepEqual({ ...warm, durationMs: 0 }, { ...cold, durationMs: 0 });
      });
    }

    it('with a schema, after a reply that did not fit it', async () => {
      const replies = [{ structured: { n: 'x' } }];
      const api = await startApi({ intercept: () => replies.shift() ?? { structured: { n: 1 } } });
      const session = { ...SESSION, schema: SCHEMA };
      const { call } = poolOn(api.cli);
      for (const input of ['The first', 'The second']) await call(input, { session });
      assert.equal(processesIn(api), 1);
      await callModel(api.cli, { ...session, input: 'The second', timeoutMs: 60_000 });
      assert.doesNotMatch(api.requests[0].raw, /working directory/);
      assert.deepEqual(...api.requests.slice(-2).map(contentOf));
    });
  });

  it("reports each call's own cost", async () => {
    const costs = async (settings) => {
      const api = await startApi({ intercept: (_, n) => ({ text: 'word '.repeat(1000 / n) }) });
      const { runner, log } = await runnerOn(api.cli, { settings });
      await inARow(runner, 4);
      return [
        processesIn(api),
        log.map(({ cost_usd, output_tokens }) => [cost_usd, output_tokens]),
      ];
    };
    const [warm, cold] = [await costs({}), await costs({ warm_workers: false })];
    assert.deepEqual([warm[0], cold[0]], [1, 4]);
    assert.deepEqual(warm[1], cold[1]);
  });

  const UNCONFIRMED = {
    missing: ['rewind_conversation', 'no_such_request'],
    refused: ['"target_message_uuid":"........', '"target_message_uuid":"00000000'],
  };
  for (const [name, edit] of Object.entries(UNCONFIRMED)) {
    it(`gives way to a process for each call when the rewind is ${name}`, async () => {
      const api = await startApi();
      const { runner, notices } = await runnerOn(api.cli, serial);
      api.cli.command = tampered(api.cli, ...edit).command;
      await inARow(runner, 3);
      assert.deepEqual([processesIn(api), runner.usage.calls, notices.length], [3, 3, 1]);
      assert.ok(api.requests.every(({ followUp }) => !followUp));
    });
  }

  it('is started ahead of its call when it may serve only one', async () => {
    const api = await startApi({ intercept: () => FAULTS.hang });
    const { runner } = await runnerOn(api.cli, {
      settings: { concurrency: 1, warm_workers: false },
    });
    const outcomes = Promise.all(['a', 'b'].map((subject) => runner.text(task(subject))));
    await until(() => api.requests.length === 1 && workersOf(process.pid).length === 2);
    runner.cancel();
    await outcomes;
    await until(() => workersOf(process.pid).length === 0);
  });

  it('costs no retry when it dies idle', async () => {
    const api = await startApi();
    const { runner, log } = await runnerOn(api.cli, {
      settings: { scenarios: { test_exec: { retries: 0 } } },
    });
    for (const isNoticed of [true, false]) {
      await runner.text(task());
      const [pid] = workersOf(process.pid);
      process.kill(pid, 'SIGKILL');
      if (isNoticed) await until(() => !isRunning(pid));
    }
    await runner.text(task());
    assert.deepEqual(
      log.map(({ error }) => error),
      [null, null, null],
    );
    assert.deepEqual([api.requests.length, processesIn(api)], [3, 3]);
  });

  it('retires when it is idle, or its place is needed', async () => {
    const api = await startApi();
    const { pool, call } = poolOn(api.cli);
    const sessions = ['a', 'b', 'c'].map((systemPrompt) => ({ ...SESSION, systemPrompt }));
    for (const session of sessions) await call('Hi', { session });
    assert.deepEqual(
      sessions.map((one) => pool.hasIdle(kindOf(one).key)),
      [false, true, true],
    );
    await pool.close();
    assert.deepEqual(workersOf(process.pid), []);

    await poolOn(api.cli, { idleMs: 1 }).call('Hi');
    await until(() => workersOf(process.pid).length === 0);
  });

  it('is replaced once it is worn', async () => {
    const api = await startApi({ intercept: () => ({ text: 'word '.repeat(400_000) }) });
    const { call } = poolOn(api.cli);
    for (let index = 0; index < 6; index++) await call('Hi');
    assert.equal(processesIn(api), 2);
  });
});

describe('assay with warm workers', () => {
  afterEach(closeApis);
  const inputs = (count) => folder({ 'careful.md': 'Be careful.', 'cases.json': cases(count) });
  const COMPARE = 'compare careful.md -b cases.json --yes --concurrency 1';

  it('gives the same report with --no-warm', async () => {
    const run = async (flags) => {
      const api = await startApi();
      const { ranking, usage } = (await assay(api, inputs(2), `${COMPARE} ${flags}`)).json;
      return [processesIn(api), ranking.map(({ avg_score }) => avg_score), usage];
    };
    const [warm, cold] = [await run('--json'), await run('--json --no-warm')];
    assert.deepEqual([warm.shift(), cold.shift()], [3, 8]);
    assert.deepEqual(warm, cold);
    assert.equal(warm[1].cost_guessed, undefined);
  });

  it('marks a cost that the CLI only guessed', async () => {
    const [api, cwd] = [await startApi(), inputs(1)];
    const { stdout } = await assay(api, cwd, `${COMPARE} --no-control --model claude-novel-1`);
    assert.match(stdout, /2 calls, .* \(guessed by the CLI\)\./);
    const [{ usage }] = resultsIn(cwd);
    assert.deepEqual([usage.answer.cost_guessed, usage.judge.cost_guessed], [true, undefined]);
    assert.deepEqual(
      logIn(cwd).map(({ cost_guessed }) => cost_guessed),
      [true, undefined],
    );
    assert.equal((await assay(api, cwd, 'report careful --json')).json.usage.cost_guessed, true);
  });

  it('has compared many skills on the same cases when the budget stops it', async () => {
    const skills = Array.from({ length: 6 }, (_, index) => [`s${index}.md`, `Skill ${index}.`]);
    const cwd = folder({ ...Object.fromEntries(skills), 'cases.json': cases(30) });
    const names = skills.map(([name]) => name).join(' ');
    const flags = '-b cases.json --no-control --concurrency 2 --budget 0.25 --yes --json';
    const { json } = await assay(await startApi(), cwd, `compare ${names} ${flags}`);
    const scored = json.ranking.map(({ scored_cases }) => scored_cases);
    assert.equal(json.error.code, 'BUDGET_REACHED');
    assert.ok(
      Math.min(...scored) >= 3 && Math.max(...scored) - Math.min(...scored) <= 2,
      `${scored}`,
    );
    assert.ok(resultsIn(cwd).filter(({ scores }) => !scores).length <= 5);
  });
});
