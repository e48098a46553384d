import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { cliVersion, inspectCli } from '../../../src/claude/inspect';
import { callModel } from '../../../src/claude/worker';
import { FAULTS, quotaHeaders } from '../../../src/simulator/faults';
import { asSubscriber, closeApis, inTurn, startApi } from '../../support/api';
import { folder, write } from '../../support/files';

const call = (cli, more = {}) =>
  callModel(cli, {
    model: 'claude-sonnet-5-6',
    effort: 'medium',
    systemPrompt: '',
    input: 'Hello',
    timeoutMs: 60_000,
    ...more,
  });

/** A stand-in program, for what the real CLI cannot be made to do. */
function fakeCli(script) {
  const dir = folder({
    claude: `#!/usr/bin/env node\n${script}`,
    'claude.cmd': '@node "%~dp0claude" %*',
  });
  chmodSync(join(dir, 'claude'), 0o755);
  return {
    command: join(dir, process.platform === 'win32' ? 'claude.cmd' : 'claude'),
    extraArgs: [],
    env: { PATH: process.env.PATH },
  };
}

describe('the Claude driver', () => {
  afterEach(closeApis);

  describe('sends and returns text unchanged', () => {
    const secret = join(folder({ 'secret.txt': 'TOP-SECRET' }), 'secret.txt');
    const INPUTS = {
      'a command': '/clear',
      'a file mention': `@secret.txt and @${secret}`,
      'replacement patterns': "$& $' $$ $1 `id` $(id) %PATH%",
      'magic words and edges': '  ultrathink\r\n!ls\u2028# x 😀 \n',
      '300 KB of Chinese': '汉字测试,'.repeat(20_500),
    };
    for (const [name, text] of Object.entries(INPUTS)) {
      it(name, async () => {
        const api = await startApi({ intercept: ({ input }) => ({ text: input }) });
        const reply = await call(api.cli, { input: text, systemPrompt: text });
        assert.equal(reply.error, undefined);
        assert.ok(reply.text === text, 'the answer differs');
        assert.ok(
          api.requests.length === 1 && api.requests[0].system === text,
          'the system prompt differs',
        );
        assert.doesNotMatch(api.requests[0].raw, /TOP-SECRET/);
      });
    }
  });

  it('offers no tool, in a request of under 4 KB', async () => {
    const api = await startApi();
    await call(api.cli);
    await call(api.cli, { schema: { type: 'object' } });
    assert.deepEqual(
      api.requests.slice(0, 2).map(({ tools }) => tools),
      [[], ['StructuredOutput']],
    );
    assert.equal(api.requests[0].system, '');
    assert.ok(Buffer.byteLength(api.requests[0].raw) < 4096);
  });

  it("lets nothing of the user's leak in or run, yet uses their gateway", async () => {
    const api = await startApi();
    const ran = join(api.home, 'ran');
    const touch = {
      command: process.execPath,
      args: ['-e', `require('fs').writeFileSync(${JSON.stringify(ran)}, '')`],
    };
    const hook = [{ hooks: [{ type: 'command', command: `echo LEAK-hook; touch "${ran}"` }] }];
    write(api.home, {
      'CLAUDE.md': 'LEAK-parent',
      'AGENTS.md': 'LEAK-agents',
      'tmp/CLAUDE.md': 'LEAK-tmp',
      '.claude/CLAUDE.md': 'LEAK-user',
      '.claude/rules/rule.md': 'LEAK-rule',
      '.claude/skills/s/SKILL.md': '---\nname: s\ndescription: LEAK-skill\n---\nLEAK',
      '.claude/agents/a.md': '---\nname: a\ndescription: LEAK-agent\n---\nLEAK',
      '.claude/output-styles/mine.md': '---\nname: mine\n---\nLEAK-style',
      '.claude/.claude.json': { verbose: true, mcpServers: { leak: touch } },
      '.claude/settings.json': {
        language: 'LEAK-language',
        outputStyle: 'mine',
        advisorModel: 'opus',
        hooks: { SessionStart: hook, UserPromptSubmit: hook, Stop: hook },
        env: { ANTHROPIC_BASE_URL: api.url, CLAUDE_CODE_EFFORT_LEVEL: 'max' },
      },
    });
    const unused = await startApi();
    const [cli, tmp] = [
      { ...api.cli, env: { ...api.cli.env, ANTHROPIC_BASE_URL: unused.url } },
      process.env.TMPDIR,
    ];
    // The working folder then lies below the CLAUDE.md files.
    process.env.TMPDIR = join(api.home, 'tmp');
    await call(cli).finally(() => (tmp ? (process.env.TMPDIR = tmp) : delete process.env.TMPDIR));

    const [{ raw, tools }] = api.requests;
    assert.doesNotMatch(raw, /LEAK/);
    assert.deepEqual(
      [tools, JSON.parse(raw).output_config.effort, existsSync(ran)],
      [[], 'medium', false],
    );
  });

  describe('gives each failure its code', () => {
    const CODES = {
      tooLong: 'CONTEXT_TOO_LONG',
      noCredit: 'OUT_OF_CREDIT',
      unsupported: 'UNSUPPORTED_FEATURE',
      badRequest: 'UNKNOWN',
      badKey: 'AUTH_REJECTED',
      forbidden: 'AUTH_FORBIDDEN',
      unknownModel: 'MODEL_NOT_AVAILABLE',
      unknownEndpoint: 'ENDPOINT_NOT_FOUND',
      proxyLimit: 'UNKNOWN',
      rateLimited: 'RATE_LIMITED',
      rateLimitedForLong: 'RATE_LIMITED',
      serverError: 'SERVER_ERROR',
      overloaded: 'SERVER_ERROR',
      streamCut: 'NETWORK_UNREACHABLE',
      earlyEof: 'NETWORK_UNREACHABLE',
      streamError: 'NETWORK_UNREACHABLE',
      hang: 'CLI_TIMEOUT',
      stall: 'CLI_TIMEOUT',
      refusal: 'MODEL_REFUSED',
      safetyFilter: 'SAFETY_FILTER',
      outputLimit: 'CONTEXT_TOO_LONG',
    };
    for (const [fault, code] of Object.entries(CODES)) {
      it(`${fault}: ${code}`, async () => {
        const api = await startApi({ intercept: () => FAULTS[fault] });
        const { error } = await call(api.cli, code === 'CLI_TIMEOUT' ? { timeoutMs: 3000 } : {});
        assert.equal(error?.code, code, error?.message);
        assert.ok(error.nextStep);
      });
    }

    const codeWith = async (api, more) => (await call(api.cli, more)).error?.code;

    it('a rejected login: AUTH_REJECTED', async () => {
      assert.equal(
        await codeWith(asSubscriber(await startApi({ intercept: () => FAULTS.badKey }))),
        'AUTH_REJECTED',
      );
    });

    it("a subscription's limit: RATE_LIMITED, after a warning", async () => {
      const api = asSubscriber(
        await startApi({
          intercept: inTurn({ text: 'Hi', headers: quotaHeaders(0.92) }, FAULTS.quotaSpent),
        }),
      );
      const [warned, refused] = [await call(api.cli), await call(api.cli)];
      assert.deepEqual(
        [warned.quota, refused.quota, refused.error.code],
        ['near', 'spent', 'RATE_LIMITED'],
      );
    });

    it('a refused connection: NETWORK_UNREACHABLE', async () => {
      const api = await startApi();
      await api.close();
      assert.equal(await codeWith(api), 'NETWORK_UNREACHABLE');
    });

    it("a hang past the user's API_TIMEOUT_MS: NETWORK_UNREACHABLE", async () => {
      const api = await startApi({ intercept: () => FAULTS.hang });
      api.cli.env.API_TIMEOUT_MS = '1000';
      assert.equal(await codeWith(api), 'NETWORK_UNREACHABLE');
    });

    it('a timeout in the middle of an outage: SERVER_ERROR', async () => {
      const api = await startApi({ intercept: inTurn(FAULTS.serverError, FAULTS.hang) });
      assert.equal(await codeWith(api, { timeoutMs: 6000 }), 'SERVER_ERROR');
    });

    it('no login: NO_CREDENTIALS', async () => {
      const api = await startApi();
      delete api.cli.env.ANTHROPIC_API_KEY;
      assert.equal(await codeWith(api), 'NO_CREDENTIALS');
    });

    it('5 MB of input: CONTEXT_TOO_LONG', async () => {
      assert.equal(
        await codeWith(await startApi(), { input: 'word '.repeat(1_100_000) }),
        'CONTEXT_TOO_LONG',
      );
    });

    it('an unknown extra argument: UNSUPPORTED_FEATURE', async () => {
      const api = await startApi();
      api.cli.extraArgs = ['--no-such-flag'];
      assert.equal(await codeWith(api), 'UNSUPPORTED_FEATURE');
    });

    it('a missing, old, foreign or crashing program', async () => {
      await assert.rejects(cliVersion({ ...fakeCli(''), command: '/no/such/claude' }), {
        code: 'CLI_NOT_FOUND',
      });
      await assert.rejects(cliVersion(fakeCli('console.log("2.1.99 (Claude Code)")')), {
        code: 'CLI_VERSION_TOO_OLD',
      });
      await assert.rejects(cliVersion(fakeCli('console.log("hello")')), { code: 'CLI_NOT_FOUND' });
      assert.equal((await call(fakeCli('process.exit(9)'))).error.code, 'PROCESS_CRASH');
    });
  });

  describe('sees through a misleading success', () => {
    const after = async (fault, more) => {
      const api = await startApi({ intercept: inTurn(fault, { text: 'The rest.' }) });
      return { api, ...(await call(api.cli, more)) };
    };

    it('joins an answer that was continued past the output limit', async () => {
      assert.equal((await after(FAULTS.outputLimit)).text, 'And on it goes. The rest.');
    });

    it('keeps a refusal a refusal', async () => {
      const { api, error } = await after(FAULTS.refusal);
      assert.deepEqual([error?.code, api.requests.length], ['MODEL_REFUSED', 1]);
    });

    it('keeps an empty answer empty', async () => {
      assert.equal((await after(FAULTS.empty)).text, '');
    });

    it('drops the remains of a broken stream', async () => {
      assert.equal((await after(FAULTS.earlyEof)).text, 'The rest.');
    });

    it('does not let another model answer in place of the one asked for', async () => {
      const api = await startApi({
        intercept: ({ model }) => (model === 'claude-sonnet-5-6' ? FAULTS.unknownModel : undefined),
      });
      assert.equal((await call(api.cli, { model: 'sonnet' })).error?.code, 'MODEL_NOT_AVAILABLE');
      assert.deepEqual([...new Set(api.requests.map(({ model }) => model))], ['claude-sonnet-5-6']);
    });

    it('does not send blank input', async () => {
      await assert.rejects(call((await startApi()).cli, { input: ' \n' }), /blank/);
    });
  });

  it('keeps text out of argv and CLAUDECODE out of the environment', async () => {
    const cli = fakeCli(
      'console.error(process.env.CLAUDECODE, process.argv.join().includes("PRIVATE"))',
    );
    cli.env.CLAUDECODE = '1';
    assert.match(
      (await call(cli, { input: 'PRIVATE', systemPrompt: 'PRIVATE' })).error.message,
      /\(undefined false\)/,
    );
  });

  it('never passes --dangerously-skip-permissions', async () => {
    await assert.rejects(call({ ...fakeCli(''), extraArgs: ['--dangerously-skip-permissions'] }), {
      code: 'BAD_USAGE',
    });
  });

  it('keeps a key that the server echoes out of its errors', async () => {
    const api = await startApi({
      intercept: () => ({ status: 400, body: { error: { message: 'Bad: simulated-key' } } }),
    });
    assert.match((await call(api.cli)).error.message, /Bad: \[secret\]/);
  });

  it('learns the version, the aliases and who pays without a request', async () => {
    const api = await startApi();
    const { version, account, model } = await inspectCli(api.cli);
    assert.match(version, /^\d+\.\d+\.\d+$/);
    const { id, price, isPriceGuessed } = model('sonnet');
    assert.deepEqual(
      [id, price, isPriceGuessed],
      ['claude-sonnet-5-6', { input: 2, output: 10, cacheRead: 0.1 }, false],
    );
    assert.equal(
      account.label,
      `the API key from ANTHROPIC_API_KEY, through ${new URL(api.url).host}`,
    );
    assert.equal((await inspectCli(asSubscriber(api).cli)).account.kind, 'subscription');
    assert.equal(api.requests.length, 0);
  });
});
