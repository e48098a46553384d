import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../../src/system/repository';
import { batchOf, executableOf, findGitBash, patiently, taskkill } from '../../src/system/windows';
import { gitBashPath, withAlias } from '../../src/system/windows-paths';
import { folder } from '../support/files';

describe('what Windows needs', () => {
  it('has a batch file call another, so that its next line runs', () => {
    assert.equal(
      batchOf('npm install\n  tools\\check.cmd\nnpmx\r\npython t.py'),
      '@echo off\r\ncall npm install\r\n  call tools\\check.cmd\r\nnpmx\r\npython t.py\r\n',
    );
  });

  it('repeats a rename while the file is held, and for no other cause', async () => {
    const failing =
      (...codes) =>
      async () => {
        if (codes.length > 0) throw Object.assign(new Error('Refused'), { code: codes.shift() });
      };
    await patiently(failing('EPERM', 'EBUSY'), true);
    await assert.rejects(patiently(failing('ENOSPC'), true), { code: 'ENOSPC' });
    await assert.rejects(patiently(failing('EPERM'), false), { code: 'EPERM' });
  });

  it("starts the CLI behind npm's shim, where it is there", async () => {
    const behind = 'node_modules/@anthropic-ai/claude-code/bin/claude.exe';
    const [npm, other] = [folder({ [behind]: '' }), folder()];
    assert.equal(await executableOf(join(npm, 'claude.cmd'), {}), join(npm, behind));
    assert.equal(await executableOf(join(other, 'claude.cmd'), {}), join(other, 'claude.cmd'));
  });

  it('starts taskkill outside the opened folder, and takes a failure or a hang for no success', () => {
    const [SystemRoot, PATH] = [folder(), folder()];
    const endsWith = (script, timeout = undefined) => {
      const program = `#!${process.execPath}\n${script}`;
      writeFileSync(join(PATH, 'taskkill'), program, { mode: 0o755 });
      writeFileSync(join(PATH, 'taskkill.cmd'), `@"${process.execPath}" "%~dp0taskkill" %*`);
      return taskkill(12, { SystemRoot, PATH }, timeout);
    };
    assert.equal(
      endsWith('require("fs").writeFileSync("args", process.argv.slice(2).join())'),
      true,
    );
    assert.equal(readFileSync(join(SystemRoot, 'args'), 'utf8'), '/pid,12,/t,/f');
    assert.equal(endsWith('process.exit(1)'), false);
    assert.equal(endsWith('setTimeout(() => {}, 5000)', 200), false);
  });

  it('knows a folder in each spelling, and gives the path below it with forward slashes', () => {
    const work = 'C:\\Users\\Ann Lee\\work';
    const spellings = [
      'C:\\Users\\Ann Lee\\work\\my src\\a.js',
      'c:/users/ann lee/work/my src/a.js',
      '/c/Users/Ann Lee/work/my src/a.js',
      'C:\\\\Users\\\\Ann Lee\\\\work\\\\my src\\\\a.js',
    ];
    for (const text of spellings) {
      assert.equal(withAlias(text, work, '<skill>'), '<skill>/my src/a.js');
      assert.equal(withAlias(text, `${work}\\`, ''), 'my src/a.js');
    }
    assert.equal(
      withAlias(`${work}\\a.js has \\d, ${work} too`, work, '.'),
      './a.js has \\d, . too',
    );
    assert.equal(withAlias('/tmp/work/a\\b /tmp/Work', '/tmp/work', '.'), './a\\b /tmp/Work');
  });

  it("writes a path for Git Bash's PATH without a colon", () => {
    assert.deepEqual(['D:\\a b\\bin', '\\\\host\\share', '/tmp/a\\b'].map(gitBashPath), [
      '/d/a b/bin',
      '//host/share',
      '/tmp/a\\b',
    ]);
  });

  it('says to install git, and not to run it, where there is none', async () => {
    await assert.rejects(Repository.at(folder(), { PATH: folder() }), {
      code: 'GIT_FAILED',
      nextStep: /^Install git/,
    });
  });

  it('names only a Git Bash that exists', async () => {
    const ProgramFiles = folder({ 'Git/bin/bash.exe': '' });
    const CLAUDE_CODE_GIT_BASH_PATH = join(folder(), 'gone.exe');
    assert.equal(await findGitBash({ CLAUDE_CODE_GIT_BASH_PATH }), undefined);
    assert.equal(
      await findGitBash({ CLAUDE_CODE_GIT_BASH_PATH, ProgramFiles }),
      join(ProgramFiles, 'Git/bin/bash.exe'),
    );
  });
});
