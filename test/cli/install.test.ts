import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import spawn from 'cross-spawn';
import { CLAUDE, closeApis, startApi } from '../support/api';
import { cases, filesIn, folder, readJson, ROOT } from '../support/files';

describe('assay, installed from its tarball', () => {
  after(closeApis);

  it('compares, writes a report and runs a ready hook, outside the checkout', async () => {
    const api = await startApi();
    const cwd = folder({ 'package.json': {}, 'a.md': 'Be careful.', 'cases.json': cases(2) });
    // A copy without scripts: packing would rebuild what other tests are using.
    const copy = folder({ 'package.json': { ...readJson(ROOT, 'package.json'), scripts: {} } });
    for (const name of ['.npmignore', 'dist', '.claude-plugin', 'plugin'])
      cpSync(join(ROOT, name), join(copy, name), {
        recursive: true,
        filter: (path) => !path.endsWith('compiled'),
      });
    const npm = (...args) => {
      const { status, stdout, stderr } = spawn.sync('npm', args, { cwd });
      assert.equal(status, 0, String(stderr));
      return String(stdout).trim().split('\n').at(-1);
    };
    npm('install', '--offline', '--no-audit', npm('pack', copy));

    const entry = join(cwd, 'node_modules/skill-assay/dist/assay.js');
    const run = (args) =>
      promisify(execFile)(process.execPath, [entry, '--claude', CLAUDE, ...args.split(' ')], {
        cwd,
        env: api.cli.env,
      });
    const { stdout } = await run('compare a.md -b cases.json --name p --yes --json');
    assert.equal(JSON.parse(stdout).ranking[0].skill_name, 'a');
    await run('report p -o report.html');
    assert.match(readFileSync(join(cwd, 'report.html'), 'utf8'), /<script/);
    await run('hook try gate:true --allow-exec');
    assert.deepEqual(filesIn(join(dirname(entry), 'lazy')), filesIn(join(ROOT, 'dist/lazy')));
    for (const name of ['.claude-plugin', 'plugin'])
      assert.deepEqual(filesIn(join(dirname(entry), '..', name)), filesIn(join(ROOT, name)));
  });

  it('compiles only the bundles that a command needs, once, and runs where it cannot keep them', async () => {
    const [cwd, dist] = [folder({ 'a.md': 'Be careful.' }), folder()];
    const filter = (path) => !/compiled|playwright|webview|vsix/.test(relative(ROOT, path));
    cpSync(join(ROOT, 'dist'), dist, { recursive: true, filter });
    const compiled = join(dist, 'compiled');
    const run = async (...args) => {
      const options = { cwd, env: { HOME: cwd, USERPROFILE: cwd } };
      return (
        await promisify(execFile)(process.execPath, [join(dist, 'assay.js'), ...args], options)
      ).stdout;
    };
    const help = await run('--help');
    const [only, ...others] = filesIn(compiled).map((name) => join(compiled, name));
    assert.deepEqual(others, []);
    const { ino } = statSync(only);
    assert.deepEqual([await run('--help'), statSync(only).ino], [help, ino]);

    truncateSync(only, 1000);
    assert.equal(await run('--help'), help);
    assert.ok(statSync(only).size > 1000);
    await run('skill', 'import', 'a.md');
    assert.ok(filesIn(compiled).length > 1);

    rmSync(compiled, { recursive: true });
    writeFileSync(compiled, 'Not a folder');
    assert.equal(await run('--help'), help);
  });
});
