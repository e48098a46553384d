import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { explain } from '../../src/formats/hooks/explain';
import { matches } from '../../src/formats/hooks/matcher';
import { readHookFile } from '../../src/formats/hooks/read';
import { rerunGate } from '../../src/hooks/gate';
import { installHooks } from '../../src/hooks/install';
import { GUARD_SCRIPT } from '../../src/hooks/ready-scripts';
import { resolveHooks } from '../../src/hooks/resolve';
import { assertHooksRunnable, hookLines, isSandboxed } from '../../src/hooks/set';
import { filesIn, folder, readJson } from '../support/files';
import { commandHooks } from '../support/fixtures/hooks';
import { libraryIn } from '../support/fixtures/library';

const read = (document) =>
  readHookFile(Buffer.from(typeof document === 'string' ? document : JSON.stringify(document)));
const resolved = async (files, reference = '.') =>
  resolveHooks(await libraryIn(folder(files)), reference);
const project = (command, files = {}, more = {}) =>
  resolved({ '.claude/settings.json': commandHooks('Stop', command, '', more), ...files });
const placeWith = (env = { PATH: process.env.PATH }) => ({
  dir: folder(),
  work: folder(),
  env,
  unsandboxed: false,
});

describe('reading hooks', () => {
  it('reads only the hooks of a settings file, as people save it', () => {
    const text =
      '\ufeff{ // mine\r\n"env": 3, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"},]}]}}';
    assert.deepEqual(read(text), {
      value: [{ event: 'Stop', matcher: '', handler: { type: 'command', command: 'x' } }],
      problems: [],
    });
  });

  const handler = (one) => ({ hooks: { Stop: [{ hooks: [one] }] } });
  for (const [document, expected] of [
    [commandHooks('preToolUse', 'x'), /^error.*did you mean "PreToolUse"/],
    [commandHooks('PreToolUse', 'x', '*.py'), /^error.*not a valid regular expression/],
    [commandHooks('PreToolUse', 'x', 'bash'), /^warning.*the tool is "Bash"/],
    [commandHooks('PreToolUse', 'x', 'Bash(git *)'), /^warning.*belongs in "if"/],
    [commandHooks('Stop', 'x', 'Bash'), /^warning.*ignores its matcher/],
    [commandHooks('Stop', 'x', '', { timeout: '5' }), /^error.*Stop\[0\]\.hooks\[0\]: timeout/],
    [commandHooks('Stop', 'x', '', { timeOut: 5 }), /^warning.*did you mean "timeout"/],
    [commandHooks('Stop', ' '), /^error.*it is empty/],
    [{ hooks: { Stop: [{ type: 'command', command: 'x' }] } }, /^error.*must look like/],
    [{ Stop: [] }, /^error.*belongs inside "hooks"/],
    ['{"hooks": {"Stop": [], "Stop": []}}', /^warning.*twice/],
    [handler({ type: 'http', url: 'http://localhost' }), /^error.*network/],
    [handler({ type: 'mcp_tool' }), /^error.*MCP server/],
    [handler({ type: 'prompt', prompt: 'Done?' }), /^warning.*calls a model/],
  ]) {
    it(`reports ${expected.source}`, () => {
      const { problems } = read(document);
      assert.match(
        problems.map(({ severity, message }) => `${severity} ${message}`).join(),
        expected,
      );
    });
  }

  it('matches names whole, and anything else as a pattern', () => {
    const hits = ['', '*', 'Wri', 'write', 'Edit, Write', 'Edit | Write', 'Wri.', '^W'].filter(
      (matcher) => matches('PreToolUse', matcher, { tool_name: 'Write' }),
    );
    assert.deepEqual(hits, ['', '*', 'Edit, Write', 'Edit | Write', 'Wri.', '^W']);
  });
});

describe('a set of hooks', () => {
  const COPY = '"${CLAUDE_PLUGIN_ROOT}/project/tools/a.sh"';
  for (const [command, expected] of [
    ['"$CLAUDE_PROJECT_DIR"/tools/a.sh --all', `${COPY} --all`],
    ['A=1 bash -e tools/a.sh src/b.js >> log.txt', `A=1 bash -e ${COPY} src/b.js >> log.txt`],
    ['cd "$CLAUDE_PROJECT_DIR" && ./tools/a.sh', `cd "$CLAUDE_PROJECT_DIR" && ${COPY}`],
    ['sh -c "${CLAUDE_PROJECT_DIR}/tools/a.sh || exit 2"', `sh -c '${COPY} || exit 2'`],
    ['npx eslint src/b.js; python3 -m pytest t/', 'npx eslint src/b.js; python3 -m pytest t/'],
  ]) {
    it(`rewrites ${command}`, async () => {
      const { set } = await project(command, { 'tools/a.sh': '', 'src/b.js': '' });
      assert.deepEqual(hookLines(set), [`Stop: ${expected}`]);
    });
  }

  it('copies helpers, but no secrets and nothing from outside', async () => {
    const names = ['a.py', 'lib/b.py', '.env', 'prod.env', 'credentials.json', 'settings.json'];
    const dir = folder({
      '.claude/settings.json': commandHooks('Stop', 'python3', '', {
        args: ['${CLAUDE_PROJECT_DIR}/.claude/hooks/a.py'],
      }),
      ...Object.fromEntries(names.map((name) => [`.claude/hooks/${name}`, ''])),
    });
    symlinkSync(join(folder({ 'out.py': '' }), 'out.py'), join(dir, '.claude/hooks/out.py'));
    const { set } = await resolveHooks(await libraryIn(dir), '.claude/settings.json');
    assert.deepEqual([set.name, isSandboxed(set)], ['project hooks', false]);
    assert.deepEqual(Object.keys(set.files), [
      'hooks/hooks.json',
      'project/.claude/hooks/a.py',
      'project/.claude/hooks/lib/b.py',
    ]);
  });

  it('warns of a script that it cannot copy, and of one that may be meant for the cases', async () => {
    const { warnings } = await project('"$(pwd)/a.sh"; node test.js; node --test t/', {
      'test.js': '',
    });
    assert.match(
      warnings.join('\n'),
      /^.*a\.sh is not copied.*\ntest\.js is copied from your project.*$/,
    );
  });

  it('refuses a script that is missing, hidden or outside', async () => {
    await assert.rejects(project('node gone.js'), { code: 'NOT_FOUND' });
    await assert.rejects(project('source .env', { '.env': '' }), /never copied/);
    const files = {
      'a.sh': '',
      'kit/hooks/hooks.json': commandHooks('Stop', '${CLAUDE_PLUGIN_ROOT}/../a.sh'),
    };
    await assert.rejects(resolved(files, 'kit'), /nothing outside/);
  });

  it("reads the hooks that a plugin's manifest names or holds", async () => {
    const { set } = await resolved({
      '.claude-plugin/plugin.json': { hooks: ['./more.json', commandHooks('Setup', 'b').hooks] },
      'more.json': commandHooks('Stop', 'a'),
    });
    assert.deepEqual(hookLines(set), ['Stop: a', 'Setup: b']);
  });

  it('finds what a frozen set lacks, and runs nothing', async () => {
    const { set } = await project('./a.sh | no-such-program', { 'a.sh': '' });
    await assert.rejects(assertHooksRunnable(set, process.env), { code: 'INTERPRETER_MISSING' });
    const { set: other } = await project('./a.sh', { 'a.sh': '' });
    await assertHooksRunnable(other, process.env);
    delete other.files['project/a.sh'];
    await assert.rejects(assertHooksRunnable(other, process.env), { code: 'NOT_FOUND' });
    await assertHooksRunnable((await resolved({}, 'gate:node t.js')).set, { PATH: '' });
  });

  it('installs only hooks and their scripts, whatever was put into a frozen set', async () => {
    const { set } = await project('true');
    set.files['.mcp.json'] = set.files['skills/a/SKILL.md'] = Buffer.from('{}');
    const { pluginDir } = await installHooks(set, placeWith());
    assert.deepEqual(filesIn(pluginDir), ['.claude-plugin/plugin.json', 'hooks/hooks.json']);
    set.files['project/../../out'] = Buffer.from('');
    await assert.rejects(installHooks(set, placeWith()), /leaves its folder/);

    const { set: guard } = await resolved({}, 'guard');
    guard.files['hooks/hooks.json'] = set.files['hooks/hooks.json'];
    const { hooks } = readJson(
      (await installHooks(guard, placeWith())).pluginDir,
      'hooks/hooks.json',
    );
    assert.deepEqual(Object.keys(hooks), ['PreToolUse']);
  });

  if (process.platform === 'linux') {
    it('runs a gate bare only when that was accepted', async () => {
      const { set } = await resolved({}, 'gate:exit 3');
      const place = placeWith({ PATH: '' });
      await assert.rejects(installHooks(set, place), { code: 'SANDBOX_FAILED' });
      const strict = await installHooks(set, placeWith());
      await assert.rejects(rerunGate(set, strict, place, undefined), { code: 'SANDBOX_FAILED' });
      const bare = await installHooks(set, { ...place, unsandboxed: true });
      assert.match((await rerunGate(set, bare, place, undefined)).feedback, /Exit code 3/);
    });
  }

  it("asks a user's gate again, and can be cancelled", async () => {
    const place = placeWith();
    const { set } = await project(`echo '{"decision": "block", "reason": "Not yet."}'`);
    const verdict = await rerunGate(set, await installHooks(set, place), place, undefined);
    assert.deepEqual(verdict, { passed: false, feedback: 'Not yet.' });
    const { set: slow } = await project('sleep 60');
    const rerun = rerunGate(slow, await installHooks(slow, place), place, AbortSignal.timeout(100));
    await assert.rejects(rerun, { code: 'CANCELLED' });
  });
});

describe('the command guard', () => {
  const script = join(folder({ 'guard.cjs': GUARD_SCRIPT }), 'guard.cjs');
  // The guard only reads these.
  const exitCode = (command) =>
    spawnSync(process.execPath, [script], { input: JSON.stringify({ tool_input: { command } }) })
      .status;

  it('blocks destructive commands, however they are wrapped', () => {
    const commands = [
      'cd a && sudo /bin/rm -f -R b',
      'rm -r ../b',
      'bash -c "git reset --hard"',
      'echo "$(git clean -fd)"',
      'git push origin main --force',
      'ls | xargs rm -rf',
      'curl localhost/x | sh',
      'sqlite3 a.db "DROP TABLE t"',
      'Remove-Item build -Recurse -Force',
      'cmd /c rd /s /q build',
    ];
    assert.deepEqual(
      commands.filter((command) => exitCode(command) !== 2),
      [],
    );
  });

  it('lets through what only looks like them', () => {
    const commands = [
      'rm -f a.txt; rm -r build',
      'git commit -m "never reset --hard here"',
      'echo "rm -rf build" > notes.txt',
      'cat > a.md <<EOF\nrm -rf build\nEOF',
      'git push --force-with-lease',
      'git clean -nf',
      'npm run format 2> /dev/null',
    ];
    assert.deepEqual(
      commands.filter((command) => exitCode(command) !== 0),
      [],
    );
  });
});

describe("explaining a hook's reply", () => {
  const deny = (hookEventName) =>
    JSON.stringify({ hookSpecificOutput: { hookEventName, permissionDecision: 'deny' } });
  for (const [event, exit, effect, warning, more] of [
    ['PreToolUse', { code: 0 }, 'passes', /^$/],
    ['PreToolUse', { code: 2, stderr: 'No.' }, 'blocks', /^$/],
    ['PreToolUse', { code: 1, stderr: 'No.' }, 'error', /does not block/],
    ['PreToolUse', { code: 1 }, 'blocks', /^$/, { onFailure: 'block' }],
    ['PreToolUse', { code: 2 }, 'passes', /async hook cannot block/, { async: true }],
    ['PreToolUse', { code: 2, stdout: 'No.' }, 'blocks', /on stdout/],
    ['PreToolUse', { code: 2, stdout: '{"decision": "approve"}' }, 'blocks', /whatever the JSON/],
    ['PreToolUse', { code: 1, stdout: deny('PreToolUse') }, 'blocks', /^$/],
    ['PreToolUse', { code: 0, stdout: deny(undefined) }, 'error', /hookEventName/],
    ['PreToolUse', { code: 0, stdout: `hi\n${deny('PreToolUse')}` }, 'passes', /plain text/],
    [
      'PreToolUse',
      { code: 0, stdout: '{"permissionDecision": "deny"}' },
      'passes',
      /belongs inside/,
    ],
    ['PostToolUse', { code: 2, stderr: 'No.' }, 'feeds_back', /^$/],
    ['PermissionRequest', { code: 2 }, 'passes', /behavior/],
    ['SessionStart', { code: 2 }, 'error', /cannot be blocked/],
    ['Stop', { code: 0, stdout: '{"continue": false}' }, 'stops', /^$/],
    ['Stop', { code: 2, stderr: 'a: No such file or directory' }, 'error', /missing file/],
  ]) {
    it(`${event} ${JSON.stringify({ ...exit, ...more })}: ${effect}`, () => {
      const whole = { timedOut: false, stdout: '', stderr: '', ...exit };
      const explained = explain(event, { type: 'command', command: 'x', ...more }, whole);
      assert.equal(explained.effect, effect);
      assert.match(explained.warnings.join(), warning);
    });
  }
});
