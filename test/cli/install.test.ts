import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
    for (const name of ['.npmignore', 'dist'])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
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
  });

  it('loads a large library only for a command that needs it', async () => {
    const cwd = folder({
      'a.md': 'Be careful.',
      'loaded.cjs': "process.on('exit', () => console.error(Object.keys(require.cache).join()))",
    });
    const librariesOf = async (...args) => {
      const command = ['--require', './loaded.cjs', join(ROOT, 'dist/assay.js'), ...args];
      const options = { cwd, env: { HOME: cwd, USERPROFILE: cwd } };
      const { stderr } = await promisify(execFile)(process.execPath, command, options);
      return stderr.match(/(?<=lazy.)[\w-]+(?=\.js)/g) ?? [];
    };
    assert.deepEqual(await librariesOf('--help'), []);
    const forImport = await librariesOf('skill', 'import', 'a.md');
    assert.ok(forImport.includes('encodings') && !forImport.includes('pdf'), `${forImport}`);
  });
});
