import assert from 'node:assert/strict';
import { runProcess } from '../../../src/system/process';
import { FAULTS } from '../../../src/simulator/faults';
import { agentFolder, call, LOAD, scripted } from '../../support/agent';
import { asSubscriber, CLAUDE, closeApis, startApi } from '../../support/api';
import { assay, logIn } from '../../support/assay';
import { cases, folder } from '../../support/files';
import { startCloud } from '../../support/fixtures/clouds';
import { OLDEST_CLAUDE } from '../../support/fixtures/oldest-cli';
import { answerOf, compareOn, messagesOf } from '../../support/one-case';
import { inSeconds } from '../../support/quota';

const project = (count = 1) => folder({ 'a.md': 'Be careful.', 'c.json': cases(count) });
const COMPARE = 'compare a.md -b c.json --no-control --retries 0 --concurrency 1 --yes --json';
const on = (cli, args) => ['--claude', cli, ...args.split(' ')];
const apiError = (status, type, message) => ({
  status,
  body: { type: 'error', error: { type, message } },
});

describe('other set-ups', () => {
  afterEach(closeApis);

  const CLOUDS = [
    [
      'bedrock',
      /^AWS4-HMAC-SHA256 Credential=DUMMYTEAMKEY\/\d+\/us-east-1\/bedrock/,
      /^us\.anthropic\.claude-sonnet-/,
    ],
    ['vertex', /^Bearer dummy-google-token$/, /^claude-sonnet-/],
  ];
  for (const [preset, signature, model] of CLOUDS)
    it(`sign in to ${preset} with the user's own files, name the model, and reach no other host`, async () => {
      const [api, cwd] = [await startApi(), project()];
      const cloud = await startCloud(api);
      delete api.cli.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
      const adding = `profile add cloud --preset ${preset} --account team --url ${cloud.url}`;
      await assay(api, cwd, adding);
      // With the cloud's variables alone, the login's own inspection has no other provider to turn to.
      api.cli.env[`CLAUDE_CODE_USE_${preset.toUpperCase()}`] = '1';
      api.cli.env[`ANTHROPIC_${preset.toUpperCase()}_BASE_URL`] = cloud.url;
      const { code, stderr, json } = await assay(api, cwd, `${COMPARE} --profile cloud`);
      assert.equal(code, 0, stderr);
      assert.ok(json.ranking[0].avg_score > 60);
      const streamed = cloud.calls.filter(({ path }) => /stream/i.test(path));
      assert.equal(streamed.length, 2);
      for (const call of streamed) {
        assert.match(call.authorization, signature);
        assert.match(call.model, model);
        assert.ok(stderr.includes(`cloud::${call.model} answers`), stderr);
      }
      assert.deepEqual(
        cloud.refused.filter((host) => /anthropic|datadog|statsig|sentry/.test(host)),
        [],
      );
    });

  it('say so when a cloud has no credentials', async () => {
    const [api, cwd] = [await startApi(), project()];
    const cloud = await startCloud(api);
    await assay(api, cwd, `profile add cloud --preset bedrock --account nobody --url ${cloud.url}`);
    const { error } = (await assay(api, cwd, `${COMPARE} --profile cloud`)).json;
    assert.equal(error.code, 'NO_CREDENTIALS', error.message);
    assert.match(error.next_step, /sign in to that cloud/);
  });

  it('send a gateway the same opening for every input, so that it can cache', async () => {
    const [api, cwd] = [await startApi(), project(2)];
    api.cli.env.EAST = 'a-secret';
    await assay(api, cwd, `profile add east --preset gateway --url ${api.url} --secret-env EAST`);
    assert.equal((await assay(api, cwd, `${COMPARE} --profile east --no-warm`)).code, 0);
    const [first, second] = api.answers().map(({ raw }) => JSON.parse(raw).system);
    assert.deepEqual(first, second);
  });

  it("go on through a mild warning about a week's quota, and pause at a real one", async () => {
    const week = (used) => ({
      text: 'An answer.',
      headers: Object.fromEntries(
        Object.entries({
          ...{ status: 'allowed_warning', 'representative-claim': 'seven_day' },
          ...{
            reset: inSeconds(5 * 86_400),
            '7d-reset': inSeconds(5 * 86_400),
            '7d-utilization': used,
          },
        }).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
      ),
    });
    const endingAt = async (used) => {
      const api = asSubscriber(
        await startApi({ intercept: ({ schema }) => (schema ? undefined : week(used)) }),
      );
      return (await assay(api, project(2), on(OLDEST_CLAUDE, COMPARE))).json.error?.code;
    };
    assert.deepEqual([await endingAt(0.76), await endingAt(0.95)], [undefined, 'LIMIT_NEAR']);
  });

  const AS_OLDEST_AGENT = `--no-control --mode agent --claude ${OLDEST_CLAUDE}`;

  it("give the oldest CLI's agent the history of its conversation", async () => {
    const history = [
      { role: 'user', content: 'Good morning.' },
      { role: 'assistant', content: 'Hello.' },
    ];
    const api = await startApi();
    await compareOn(api, agentFolder({ history }), 'tidy', AS_OLDEST_AGENT);
    assert.match(
      messagesOf(api.requests[0]).join('\n'),
      /Good morning\.[^]*Hello\.[^]*Tidy app\.conf\./,
    );
  });

  it("count the oldest CLI's refusal of a write to the skill as a denial", async () => {
    const write = ({ skill }) => call('Write', { file_path: `${skill}/new.md`, content: 'x' });
    const [api, cwd] = [await startApi({ intercept: scripted(LOAD, write) }), agentFolder()];
    await compareOn(api, cwd, 'tidy', AS_OLDEST_AGENT);
    const { agent } = await answerOf(api, cwd, 'tidy');
    assert.deepEqual(
      agent.denials.map(({ kind }) => kind),
      ['outside'],
    );
  });

  const FAILURES = [
    [
      CLAUDE,
      apiError(400, 'invalid_request_error', 'You have reached your specified API usage limits.'),
      'OUT_OF_CREDIT',
      /usage limits/,
    ],
    [
      CLAUDE,
      apiError(200, 'authentication_error', 'invalid x-api-key'),
      'ERROR_REPLY',
      /refuse a key/,
    ],
    [OLDEST_CLAUDE, FAULTS.unknownModel, 'MODEL_NOT_AVAILABLE', /or the address is wrong/],
  ];
  for (const [cli, reply, code, words] of FAILURES)
    it(`name an HTTP ${reply.status} as ${code}`, async () => {
      const cwd = project();
      await assay(await startApi({ intercept: () => reply }), cwd, on(cli, COMPARE));
      const { error } = logIn(cwd).find((line) => line.error);
      assert.equal(error.code, code);
      assert.match(error.message, words);
    });

  it('end a call whose child cannot be ended with it', async () => {
    const stop = new AbortController();
    const script = `console.log(require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 200000)'], { detached: true, stdio: 'inherit' }).pid)`;
    let survivor;
    const onLine = (pid) => ((survivor = Number(pid)), stop.abort());
    await runProcess({
      command: process.execPath,
      args: ['-e', script],
      cwd: folder(),
      env: {},
      signal: stop.signal,
      onLine,
    });
    assert.ok(process.kill(survivor));
  });

  it('have the doctor start from the last failure, until a call succeeds', async () => {
    const [api, cwd] = [await startApi({ intercept: () => FAULTS.badKey }), project()];
    await assay(api, cwd, COMPARE);
    const sick = await assay(api, cwd, 'doctor');
    assert.equal(sick.code, 1);
    assert.match(
      sick.stdout,
      /^Credentials\n +failed +The last call failed, at .* was rejected .*\n +→ assay doctor --call\n/,
    );
    api.intercept = undefined;
    for (const args of ['doctor --call', 'doctor']) {
      const { code, stdout } = await assay(api, cwd, args);
      assert.deepEqual([code, stdout.includes('The last call')], [0, false], stdout);
    }
  });

  it('have the doctor notice a CLI that ignores the login in print mode', async () => {
    const api = asSubscriber(await startApi());
    const { stdout } = await assay(api, folder(), 'doctor --claude-arg=--bare');
    assert.match(
      stdout,
      /failed +You are logged in, but Claude Code [\d.]+ does not use that login/,
    );
  });
});
