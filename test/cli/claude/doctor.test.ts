import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { probeCli } from '../../../src/doctor/cli';
import { FAULTS } from '../../../src/simulator/faults';
import { CLAUDE, closeApis, startApi } from '../../support/api';
import { assay } from '../../support/assay';
import { cases, folder, readJson, write } from '../../support/files';
import { withoutOtherClis } from '../../support/fixtures/installs';

function program(name, text) {
  const dir = folder({ [name]: `#!/bin/sh\n${text}\n` });
  chmodSync(join(dir, name), 0o755);
  return join(dir, name);
}

describe('assay doctor', () => {
  let api, cwd;
  const run = (args) => assay(api, cwd, `${args} --json`);
  const mend = async (args) => {
    const { code, stdout } = await run(args);
    assert.equal(code, 0, stdout);
  };
  /** Each probe that has something to say, with its code. */
  const ills = async (flags = '') => {
    const { json } = await run(`doctor${flags}`);
    const ill = json.probes.filter(({ status }) => ['failed', 'warning'].includes(status));
    return Object.fromEntries(ill.map(({ name, code }) => [name, code]));
  };
  const addProfile = (more = '') =>
    mend(`profile add gate --url ${api.url} --secret-env GATE${more}`);
  beforeEach(async () => {
    [api, cwd] = [await startApi(), folder({ 'a.md': 'Be careful.', 'cases.json': cases(1) })];
    api.cli.env.GATE = 'gate-secret-0001';
  });
  afterEach(closeApis);

  it('passes a sound set-up, and calls the model only when asked', async () => {
    const { code, json } = await run('doctor');
    assert.deepEqual(
      json.probes.map(({ name, status }) => `${name} ${status}`),
      ['cli ok', 'credentials ok', 'provider ok', 'features ok', 'network ok'],
    );
    assert.deepEqual(
      [code, api.requests.length, existsSync(join(cwd, 'workspace'))],
      [0, 0, false],
    );
    assert.deepEqual([await ills(' --call'), api.requests.length], [{}, 1]);
  });

  it('finds a missing, an old and a twice-installed CLI, and takes the one chosen', async () => {
    const missing = await run('doctor --claude /nowhere/claude');
    assert.deepEqual([missing.code, missing.json.probes[0].code], [1, 'CLI_NOT_FOUND']);
    const old = program('claude', 'echo "1.0.0 (Claude Code)"');
    assert.deepEqual(await ills(` --claude ${old}`), { cli: 'CLI_VERSION_TOO_OLD' });
    const dir = folder();
    symlinkSync(CLAUDE, join(dir, 'claude'));
    const PATH = [dir, join(old, '..')].join(delimiter);
    const env = { ...api.cli.env, ...withoutOtherClis(), PATH };
    const probe = (command, platform) =>
      probeCli({ command, extraArgs: [], env }, new AbortController().signal, platform);
    const [, conflict] = await probe('claude');
    assert.equal(conflict.code, 'CLI_INSTALL_CONFLICT');
    await mend(`doctor --use-cli ${conflict.repairs[0].path}`);
    const { cli } = readJson(api.home, '.config/skill-assay/settings.json');
    assert.deepEqual(
      (await probe(cli)).map(({ status }) => status),
      ['ok'],
    );

    assert.equal((await probe(cli, 'win32')).at(-1).code, 'MISSING_GIT_BASH');
    env.CLAUDE_CODE_GIT_BASH_PATH = old;
    assert.equal((await probe(cli, 'win32')).at(-1).status, 'ok');
  });

  it('finds no login, and mends it with a default profile', async () => {
    await addProfile();
    delete api.cli.env.ANTHROPIC_API_KEY;
    const { stdout } = await assay(api, cwd, 'doctor');
    assert.match(stdout, /\[NO_CREDENTIALS\]\n +→ assay profile default gate/);
    await mend('profile default gate');
    assert.deepEqual(await ills(), {});
  });

  it('finds two styles at once, and mends it by importing a profile', async () => {
    api.cli.env.ANTHROPIC_AUTH_TOKEN = 'token-secret-0001';
    assert.deepEqual(await ills(), { credentials: 'AUTH_STYLE_MISMATCH' });
    await mend('profile import');
    assert.deepEqual(await ills(' --call'), {});
    assert.equal(api.requests[0].headers['x-api-key'], undefined);
  });

  it('finds the style that a gateway takes, and keeps the secret out of its report', async () => {
    await addProfile();
    const body = {
      type: 'error',
      error: { type: 'authentication_error', message: 'Bad gate-secret-0001' },
    };
    api.intercept = ({ headers }) => (headers['x-api-key'] ? undefined : { status: 401, body });
    assert.deepEqual(await ills(' --profile gate --call'), { network: 'AUTH_STYLE_MISMATCH' });
    await mend('profile auth gate key');
    assert.deepEqual(await ills(' --profile gate --call'), {});
    api.intercept = () => ({ status: 401, body });
    const { stdout } = await assay(api, cwd, 'doctor --profile gate --call');
    assert.match(stdout, /Bad \[secret\].*AUTH_REJECTED/);
  });

  it('finds a profile that is overruled, a wrong address, and a dead one', async () => {
    await addProfile(' --auth key');
    const wrapper = program('claude', `ANTHROPIC_AUTH_TOKEN=other exec ${CLAUDE} "$@"`);
    assert.deepEqual(await ills(` --profile gate --claude ${wrapper}`), {
      provider: 'PROVIDER_NOT_APPLIED',
    });
    api.cli.env.ANTHROPIC_BASE_URL = `${api.url}/v1`;
    assert.deepEqual(await ills(), { provider: 'ENDPOINT_NOT_FOUND' });
    await api.close();
    assert.deepEqual(await ills(' --profile gate'), { network: 'NETWORK_UNREACHABLE' });
  });

  it('finds a CLI that reads input as commands, or cannot be reset', async () => {
    const through = (edit) => program('claude', `sed -u '${edit}' | ${CLAUDE} "$@"`);
    for (const [edit, status] of [
      ['s/client_composed/unknown_field/', 'failed'],
      ['s/rewind_conversation/unknown/', 'warning'],
    ]) {
      const { json } = await run(`doctor --claude ${through(edit)}`);
      assert.deepEqual(
        [json.probes[3].status, json.probes[3].code],
        [status, 'UNSUPPORTED_FEATURE'],
      );
    }
  });

  it('moves a stopped project to a profile', async () => {
    api.intercept = ({ headers }) => (headers.authorization ? undefined : FAULTS.badKey);
    assert.match((await run('compare a.md -b cases.json --name p --yes')).stderr, /"assay doctor"/);
    await addProfile();
    await mend('profile default gate');
    assert.equal((await run('run p --yes')).code, 3);
    assert.deepEqual(await ills(), {
      credentials: 'AUTH_REJECTED',
      provider: 'PROVIDER_NOT_APPLIED',
    });
    await mend('profile apply gate p');
    await mend('run p --yes');
    assert.deepEqual(await ills(), {});
  });

  it('finds a stale conversation and a damaged one, and clears them', async () => {
    const { id } = (await run('chat a.md -p Hello')).json.conversation;
    assert.deepEqual(await ills(), {});
    rmSync(join(api.home, '.claude/projects'), { recursive: true });
    assert.deepEqual(await ills(), { features: 'RESUME_FAILED' });
    await mend(`doctor --clear-conversation ${id}`);
    write(cwd, { 'workspace/chats/torn.json': '{"id":' });
    assert.deepEqual(await ills(), { features: 'SESSION_STATE_ERROR' });
    await mend('doctor --clear-conversation torn');
    assert.deepEqual(await ills(), {});
    assert.ok(existsSync(join(cwd, 'workspace/chats/torn.json.damaged')));
  });
});
