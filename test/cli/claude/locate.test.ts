import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { cliVersion } from '../../../src/claude/inspect';
import { locateCli } from '../../../src/claude/locate';
import { closeApis, startApi } from '../../support/api';
import { cases, folder, ROOT } from '../../support/files';
import { insideExtension, installCli, withoutOtherClis } from '../../support/fixtures/installs';

describe('finding the CLI', () => {
  let api, cwd, env;
  const assay = (args) =>
    json(
      spawn(process.execPath, [join(ROOT, 'dist/assay.js'), '--json', ...args.split(' ')], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'ignore'],
      }).stdout,
    );
  const inExtension = (version, editor = '.vscode') =>
    installCli(api.home, editor, 'extensions', insideExtension(version));
  beforeEach(async () => {
    [api, cwd] = [await startApi(), folder({ 'a.md': 'Be careful.', 'cases.json': cases(1) })];
    env = { ...api.cli.env, ...withoutOtherClis() };
  });
  afterEach(closeApis);

  it("prefers the PATH, then an installer's place, then the newest extension", async () => {
    inExtension('2.1.99');
    for (const install of [
      () => inExtension('2.1.358', '.cursor'),
      () => installCli((env.VSCODE_EXTENSIONS = folder()), insideExtension('2.2.0')),
      () => installCli(env.HOMEBREW_PREFIX, 'bin'),
      () => installCli(api.home, '.claude/local'),
      () => installCli(api.home, '.local/bin'),
      () => installCli(env.PATH),
    ]) {
      const path = install();
      assert.equal(await locateCli(env), path);
    }
  });

  it("looks in WinGet's and npm's folders on Windows", async () => {
    Object.assign(env, { APPDATA: folder(), LOCALAPPDATA: folder() });
    const winget = installCli(env.LOCALAPPDATA, 'Microsoft/WinGet/Links');
    assert.equal(await locateCli(env, 'win32'), winget);
    const npm = installCli(env.APPDATA, 'npm');
    assert.equal(await locateCli(env, 'win32'), npm);
  });

  it("runs, simulates and examines with the extension's copy", async () => {
    const path = inExtension('2.1.358');
    for (const flags of ['', ' --simulate', ' --mode agent']) {
      const { error } = await assay(`compare a.md -b cases.json --yes${flags}`);
      assert.equal(error, undefined, flags);
    }
    assert.ok(api.answers().length >= 4);
    const [cli] = (await assay('doctor')).probes;
    assert.deepEqual([cli.status, cli.message.endsWith(`starts as ${path}.`)], ['ok', true]);
  });

  it('goes on after the extension has updated itself', async () => {
    const [old, cli] = [inExtension('2.1.300'), { command: 'claude', extraArgs: [], env }];
    const version = await cliVersion(cli);
    inExtension('2.1.358');
    rmSync(join(old, '../../..'), { recursive: true });
    assert.equal(await cliVersion(cli), version);
  });

  it('never replaces a path that the user set', async () => {
    installCli(api.home, '.local/bin');
    const { error } = await assay('compare a.md -b cases.json --yes --claude /nowhere/claude');
    assert.equal(error.message, 'The Claude Code CLI was not found (/nowhere/claude).');
  });

  it('takes none from the opened folder, and says where it looked', async () => {
    for (const dir of ['.', 'node_modules/.bin', `.vscode/extensions/${insideExtension('9.0.0')}`])
      installCli(cwd, dir);
    env.PATH = ['.', '', 'node_modules/.bin', env.PATH].join(delimiter);
    env.VSCODE_EXTENSIONS = '.vscode/extensions';
    const { error } = await assay('compare a.md -b cases.json --yes');
    assert.equal(error.code, 'CLI_NOT_FOUND');
    for (const place of ['PATH', join(api.home, '.local/bin'), 'Claude Code extension'])
      assert.ok(error.message.includes(place), error.message);
  });
});
