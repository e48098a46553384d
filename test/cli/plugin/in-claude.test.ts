import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { bash, call, scripted } from '../../support/agent';
import { CLAUDE, closeApis, startApi } from '../../support/api';
import { folder, ROOT } from '../../support/files';

const QUOTE = 'assay check --dry-run --json notes';
const ACCEPT = 'assay check --yes --json notes';

/** Has the model run these commands, for a user who approves all. It gives what they were asked, and what ran. */
async function converse(api, flags, commands) {
  const cwd = folder({ 'bin/assay': '#!/bin/sh\necho "assay $*" >> ran.txt\n', 'ran.txt': '' });
  chmodSync(join(cwd, 'bin/assay'), 0o755);
  api.intercept = scripted(call('Skill', { skill: 'skill-assay:assay' }), ...commands.map(bash));
  const args = `-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio ${flags}`;
  const child = spawn(CLAUDE, args.split(' '), {
    cwd,
    env: { ...api.cli.env, PATH: join(cwd, 'bin') + delimiter + process.env.PATH },
  });
  const send = (line) => child.stdin.write(`${JSON.stringify(line)}\n`);
  send({ type: 'user', message: { role: 'user', content: 'Is my skill any good?' } });
  const asked = [];
  for await (const line of createInterface(child.stdout)) {
    const { type, request, request_id } = JSON.parse(line);
    if (type === 'result') child.stdin.end();
    if (type !== 'control_request') continue;
    if (request.tool_name === 'Bash') asked.push(request);
    const response = { behavior: 'allow', updatedInput: request.input };
    send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }
  return {
    asked: asked.map(({ input }) => input.command),
    reason: asked[0]?.decision_reason,
    ran: readFileSync(join(cwd, 'ran.txt'), 'utf8').split('\n').filter(Boolean),
  };
}

describe('the plugin, installed in Claude Code from a clone', () => {
  let api;
  const plugin = (...args) =>
    promisify(execFile)(CLAUDE, ['plugin', ...args], { cwd: api.home, env: api.cli.env });

  before(async () => {
    api = await startApi();
    await plugin('marketplace', 'add', ROOT);
    await plugin('install', 'skill-assay@skill-assay');
  });
  after(closeApis);

  it('passes strict validation, as does its marketplace', async () => {
    for (const dir of [join(ROOT, 'plugin'), ROOT])
      assert.match((await plugin('validate', '--strict', dir)).stdout, /Validation passed/);
  });

  it('gets a quote unasked, and asks before accepting one', async () => {
    const slippedIn = `${QUOTE} --yes`;
    const { asked, ran } = await converse(api, '--permission-mode default', [
      QUOTE,
      ACCEPT,
      slippedIn,
    ]);
    assert.deepEqual(asked, [ACCEPT, slippedIn]);
    assert.deepEqual(ran, [QUOTE, ACCEPT, slippedIn]);
  });

  it('asks, and consents to nothing, even for a user who has allowed every command', async () => {
    const { asked, reason, ran } = await converse(
      api,
      '--permission-mode acceptEdits --allowedTools Bash',
      [`${ACCEPT} --allow-exec`, ACCEPT],
    );
    assert.deepEqual([asked, ran], [[ACCEPT], [ACCEPT]]);
    assert.match(reason, /accepts a quote/);
  });

  it('has Claude hand over the command where nobody is asked', async () => {
    const flags = '--permission-mode dontAsk --allowedTools Bash,Skill';
    const { asked, ran } = await converse(api, flags, [QUOTE, ACCEPT]);
    assert.deepEqual([asked, ran], [[], [QUOTE]]);
    assert.match(api.requests.at(-1).raw, /Give the user the command/);
  });
});
