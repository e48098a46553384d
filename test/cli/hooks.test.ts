import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { rerunGate } from '../../src/hooks/gate';
import { installHooks } from '../../src/hooks/install';
import { resolveHooks } from '../../src/hooks/resolve';
import { closeApis, inTurn, startApi } from '../support/api';
import { assay } from '../support/assay';
import { filesIn, folder } from '../support/files';
import { commandHooks, runWithHooks } from '../support/fixtures/hooks';
import { libraryIn } from '../support/fixtures/library';
import { ensureSandbox } from '../support/sandbox';

const DONE = { text: 'Done.' };
const call = (name, input) => ({ tools: [{ name, input }] });
const writing = (work, path, content) => call('Write', { file_path: join(work, path), content });
const exitCodes = (events) =>
  events.filter(({ subtype }) => subtype === 'hook_response').map(({ exit_code }) => exit_code);

/** Installs the hooks, and has the real CLI give these replies with them. */
async function run(reference, work, replies, { project = folder(), flags = [], env = {} } = {}) {
  const api = await startApi({ intercept: () => replies.shift() ?? DONE });
  const { set } = await resolveHooks(await libraryIn(project), reference);
  const place = { dir: folder(), work, env: api.cli.env, unsandboxed: false };
  const installed = await installHooks(set, place);
  const events = await runWithHooks(
    api,
    work,
    { ...installed, env: { ...installed.env, ...env } },
    flags,
  );
  const heard = api.requests.at(-1).raw;
  return { api, events, heard, rerun: () => rerunGate(set, installed, place, undefined) };
}

describe('hooks in the real CLI', () => {
  before(ensureSandbox);
  afterEach(closeApis);

  it('blocks a destructive command, with no node on the PATH', async () => {
    const work = folder({ 'build/kept.txt': 'x' });
    const replies = [
      call('Bash', { command: 'rm -rf build' }),
      call('Bash', { command: 'echo fine' }),
    ];
    const options = { flags: ['--allowedTools', 'Bash'], env: { PATH: folder() } };
    const { events, heard } = await run('guard', work, replies, options);
    assert.deepEqual(exitCodes(events), [2, 0]);
    assert.match(heard, /would delete whole folders/);
    assert.deepEqual(filesIn(work), ['build/kept.txt']);
  });

  it("feeds a check's errors back, and never reads a file's name as code", async () => {
    const work = folder();
    const odd = "-it's $(exit 1) `x`; y.js";
    const replies = [writing(work, 'a.js', 'let = = 1'), writing(work, odd, 'let a = 1;')];
    const { events, heard, rerun } = await run('check:node --check {file}', work, replies);
    assert.deepEqual(exitCodes(events), [2, 0]);
    assert.match(heard, /fails after your edit of a\.js.*SyntaxError/);
    assert.equal(await rerun(), undefined);
  });

  it('forces another turn until the gate passes, also when its command misses a file', async () => {
    const work = folder();
    const replies = [DONE, writing(work, 'out.txt', 'x')];
    const { api, events, heard, rerun } = await run('gate:cat out.txt', work, replies);
    assert.deepEqual(exitCodes(events), [2, 0]);
    assert.equal(api.requests.length, 3);
    assert.match(heard, /Stop hook feedback.*No such file/);
    assert.deepEqual(await rerun(), { passed: true, feedback: '' });
  });

  it("keeps a gate's command from the user's files, the key, the network and the work", async () => {
    const secret = join(folder({ 'secret.txt': 'planted-secret' }), 'secret.txt');
    let connections = 0;
    const server = createServer((socket) => socket.destroy(void connections++)).listen(
      0,
      '127.0.0.1',
    );
    await once(server.unref(), 'listening');
    const work = folder({
      'test.js': `for (const path of [${JSON.stringify(secret)}, 'link.txt'])
          try { console.log(fs.readFileSync(path, 'utf8')); } catch (error) { console.log(error.code); }
        console.log('key', process.env.ANTHROPIC_API_KEY);
        fs.writeFileSync('left.txt', '');
        require('net').connect(${server.address().port}, '127.0.0.1').on('error', () => console.log('offline'));
        process.exitCode = 1;`.replaceAll('fs.', 'require("fs").'),
    });
    symlinkSync(secret, join(work, 'link.txt'));
    const { heard, rerun } = await run('gate:node test.js', work, [], {
      flags: ['--max-turns', '2'],
    });
    const { passed, feedback } = await rerun();
    server.close();
    assert.equal(passed, false);
    assert.match(feedback, /ENOENT\nENOENT\nkey undefined\noffline/);
    assert.match(heard, /key undefined/);
    assert.doesNotMatch(heard, /planted-secret|simulated-key/);
    assert.equal(connections, 0);
    assert.equal(existsSync(join(work, 'left.txt')), false);
  });

  it("runs a plugin's hooks with their helpers, and loads nothing else of it", async () => {
    const project = folder({
      'kit/.claude-plugin/plugin.json': { name: 'kit' },
      'kit/hooks/hooks.json': commandHooks('PreToolUse', '"${CLAUDE_PLUGIN_ROOT}/bin/stop.sh"'),
      'kit/bin/stop.sh':
        '#!/bin/sh\ntail -n 1 "$CLAUDE_PLUGIN_ROOT/skills/tidy/SKILL.md" >&2; exit 2',
      'kit/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies.\n---\nRead by the hook.',
    });
    const work = folder();
    const { events, heard } = await run('kit', work, [writing(work, 'a.txt', 'x')], { project });
    assert.match(heard, /Read by the hook/);
    assert.deepEqual(filesIn(work), []);
    const { skills, slash_commands } = events.find(({ subtype }) => subtype === 'init');
    assert.doesNotMatch(String([skills, slash_commands]), /tidy/);
  });

  it('exports a plugin that works by itself', async () => {
    const [cwd, work] = [folder(), folder()];
    const api = await startApi({ intercept: inTurn(DONE, writing(work, 'ok', ''), DONE) });
    const args = ['hook', 'export', 'gate:cat ok && echo ran > log', 'my gate'];
    assert.equal((await assay(api, cwd, args)).code, 0);
    const events = await runWithHooks(api, work, { pluginDir: join(cwd, 'my gate') });
    assert.deepEqual(exitCodes(events), [2, 0]);
    assert.equal(readFileSync(join(work, 'log'), 'utf8'), 'ran\n');
    assert.match((await assay(api, cwd, args)).stderr, /not an empty folder/);
  });
});

describe('assay hook', () => {
  before(ensureSandbox);
  afterEach(closeApis);

  it('runs nothing without consent, which --yes is not', async () => {
    const [api, cwd] = [await startApi(), folder()];
    const args = ['hook', 'try', '--command', `touch ${join(cwd, 'ran')}`, '--yes', '--json'];
    const { code, json } = await assay(api, cwd, args);
    assert.deepEqual([code, json.error.code, filesIn(cwd)], [2, 'CONFIRMATION_NEEDED', []]);
  });

  it('says which hooks match, and explains each', async () => {
    const group = (matcher, command, more = {}) =>
      commandHooks('PreToolUse', command, matcher, more).hooks.PreToolUse;
    const PreToolUse = [
      ...group('Bash', '"$CLAUDE_PROJECT_DIR"/.claude/hooks/no.sh'),
      ...group('Write', 'exit 2'),
      ...group('', 'no-such-program'),
      ...group('*', 'sleep 60', { timeout: 0.2 }),
    ];
    const cwd = folder({
      '.claude/settings.json': { hooks: { PreToolUse } },
      '.claude/hooks/no.sh': '#!/bin/sh\ngrep -q deploy && exit 1',
    });
    const api = await startApi();
    const { json } = await assay(
      api,
      cwd,
      'hook try . --allow-exec --json --input {"command":"deploy"}',
    );
    assert.deepEqual(
      json.hooks.map(({ effect }) => effect),
      ['error', undefined, 'error', 'error'],
    );
    assert.match(
      json.hooks.map(({ warnings, skipped }) => skipped ?? warnings).join('\n'),
      /Exit code 1 does not block.*\n.*not match.*"Bash".*\n.*not found.*\n.*out of time/,
    );
    assert.deepEqual((await assay(api, cwd, 'hook list --json')).json.files, [
      '.claude/settings.json',
    ]);
    assert.equal(api.requests.length, 0);
  });

  it('tries a ready hook on the file that the input describes', async () => {
    const input = '{"file_path": "src/a.js", "content": "let = = 1"}';
    const args = ['hook', 'try', 'check:node --check {file}', '--allow-exec', '--input', input];
    const { stdout } = await assay(await startApi(), folder(), args);
    assert.match(stdout, /Exit +2\n +Effect +The tool has already run[^]*SyntaxError/);
  });
});
