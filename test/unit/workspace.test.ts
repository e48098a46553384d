import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { policyFor } from '../../src/runner/context';
import { isLocked, tryLock } from '../../src/workspace/lock';
import { nameDispenser, safeName } from '../../src/workspace/names';
import { Workspace } from '../../src/workspace/workspace';
import { filesIn, folder } from '../support/files';

describe('a workspace', () => {
  it('is not created by opening it', async () => {
    const dir = folder();
    await Workspace.open(join(dir, 'workspace'));
    assert.deepEqual(filesIn(dir), []);
  });

  it('refuses a folder of something else, and a newer format', async () => {
    for (const files of [
      { 'notes.txt': '' },
      { 'cli/config.json': {}, 'main.go': '' },
      { 'workspace.json': { version: 2, projects: {} } },
    ]) {
      await assert.rejects(Workspace.open(folder(files)), {
        code: 'WORKSPACE_FOREIGN',
        nextStep: /assay\.workspace/,
      });
    }
    await assert.rejects(Workspace.open(folder({ 'workspace.json': { format_version: 3 } })), {
      code: 'WORKSPACE_TOO_NEW',
    });
  });

  it('stays out of git, and its logs and locks do so even when it is shared', async () => {
    const dir = folder();
    const git = (...args) => execFileSync('git', args, { cwd: dir, encoding: 'utf8' });
    git('init', '--quiet');
    const workspace = await Workspace.open(join(dir, 'workspace'));
    await (await tryLock(workspace, 'x')).release();
    await workspace.log({});
    assert.equal(git('ls-files', '--others', '--exclude-standard'), '');
    rmSync(workspace.path('.gitignore'));
    await (await Workspace.open(workspace.root)).prepare();
    assert.equal(git('ls-files', '--others', '--exclude-standard'), 'workspace/workspace.json\n');
  });

  it('gives a lock to one holder at a time', async () => {
    const workspace = await Workspace.open(folder());
    const lock = await tryLock(workspace, 'x');
    assert.deepEqual(
      [await tryLock(workspace, 'x'), await isLocked(workspace, 'x')],
      [undefined, true],
    );
    await lock.release();
    assert.equal(await isLocked(workspace, 'x'), false);
  });

  it('leaves nothing of a folder that it could not finish', async () => {
    const workspace = await Workspace.open(folder());
    await assert.rejects(workspace.createFolder(workspace.path('p'), { a: '', 'a/b': '' }), {
      code: 'WRITE_FAILED',
    });
    assert.deepEqual(
      filesIn(workspace.root).filter((path) => !path.endsWith('.gitignore')),
      ['workspace.json'],
    );
  });
});

describe('names', () => {
  it('become distinct, harmless path segments', () => {
    const name = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 300 }),
      fc.constantFrom('..', 'a/b', 'CON', 'a', 'A', 'a_2', 'x.r2', '𠀀'.repeat(99)),
    );
    fc.assert(
      fc.property(fc.array(name), (names) => {
        const next = nameDispenser();
        const safe = names.map((one) => next(safeName(one)));
        for (const one of safe) {
          assert.doesNotMatch(one, /[./\\:*?"<>|\s]|^(con)?$/i);
          assert.ok(Buffer.byteLength(one) < 220);
        }
        assert.equal(new Set(safe.map((one) => one.toLowerCase())).size, names.length);
      }),
      { seed: 1 },
    );
  });
});

describe('settings', () => {
  const timeout = (seconds) => ({ scenarios: { test_exec: { timeout_seconds: seconds } } });
  const project = (settings) => ({
    cli_config: { model: 'frozen', judge_model: 'frozen-judge', effort: 'low', settings },
  });

  async function resolved({ flags = {}, inProject = {}, config = {}, preferences = {} }) {
    const workspace = await Workspace.open(folder({ 'cli/config.json': config }));
    return (
      await policyFor({ flags, preferences, profile: 'login' }, workspace, project(inProject))
    ).scenarios.test_exec;
  }

  it('go flag, project, cli/config.json, editor, default', async () => {
    const layers = Object.entries({
      flags: timeout(1),
      inProject: timeout(2),
      config: timeout(3),
      preferences: timeout(4),
    });
    const winners = await Promise.all(
      [0, 1, 2, 3, 4].map((skip) => resolved(Object.fromEntries(layers.slice(skip)))),
    );
    assert.deepEqual(
      winners.map(({ timeoutSeconds }) => timeoutSeconds),
      [1, 2, 3, 4, 300],
    );
  });

  it("ignore SkillManager's stored 60 s, and never change a project's model", async () => {
    const config = { default_timeout_seconds: 60, default_model: 'opus', default_retry_count: 5 };
    assert.deepEqual(await resolved({ config }), {
      model: 'frozen',
      timeoutSeconds: 300,
      retries: 5,
    });
  });

  it('refuse a model name that could pass for a flag', async () => {
    await assert.rejects(
      resolved({ config: { default_model: '--settings=x' } }),
      /config\.json is damaged: default_model/,
    );
  });
});
