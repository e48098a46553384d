import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../../support/api';
import { assay, projectDir, resultsIn, startAssay } from '../../support/assay';
import { cases, filesIn, folder, write } from '../../support/files';

const COMPARE = 'compare careful.md -b cases.json --yes --json';
const RESUME = 'run careful --yes --json';
const inputs = () => folder({ 'careful.md': 'Be careful.', 'cases.json': cases(20) });
const scoresOf = ({ json }) => json.ranking.map(({ avg_score }) => avg_score);
const contentsOf = (dir) =>
  filesIn(dir).map((path) => [path, readFileSync(join(dir, path), 'utf8')]);

/** The tests may run as root, whom only a mount can keep from writing. */
const mounting = (...mounts) => ['bwrap', '--dev-bind', '/', '/', ...mounts];
const canMount = () => spawnSync('bwrap', [...mounting().slice(1), 'true']).status === 0;

describe('a workspace that cannot be written', () => {
  afterEach(closeApis);
  if (process.platform !== 'linux') return;
  before(() => assert.ok(canMount(), 'bubblewrap cannot start here'));

  it('stops the run when the disk fills, and what was stored is whole and kept', async () => {
    const [api, cwd] = [await startApi(), inputs()];
    const [workspace, saved] = [join(cwd, 'workspace'), join(cwd, 'small')];
    mkdirSync(saved);
    const small = mounting('--size', String(200 * 1024), '--tmpfs', saved);
    const thenCopy = ['sh', '-c', `"$@"; code=$?; cp -r "$0" "${workspace}"; exit $code`, saved];
    const full = await startAssay(api, cwd, `${COMPARE} --workspace small`, [...small, ...thenCopy])
      .ended;
    assert.deepEqual([full.code, full.json.error.code], [3, 'WRITE_FAILED']);
    assert.match(full.json.error.message, /cannot be written: ENOSPC/);

    const stored = resultsIn(cwd);
    const paid = stored.length + stored.filter(({ scores }) => scores).length;
    assert.ok(paid > 0 && api.requests.length < 80);
    const resumed = await assay(api, cwd, RESUME);
    assert.deepEqual([resumed.code, resumed.json.problems], [0, []]);
    assert.ok(resumed.json.this_run.calls <= 80 - paid);
    assert.deepEqual(scoresOf(resumed), scoresOf(await assay(api, inputs(), COMPARE)));
  });

  it('buys nothing and changes nothing when it is read-only, and can still be read', async () => {
    const [api, cwd] = [await startApi(), inputs()];
    const workspace = join(cwd, 'workspace');
    await assay(api, cwd, `${COMPARE} --budget 0.04`);
    const [before, calls] = [contentsOf(workspace), api.requests.length];
    const readOnly = (args) =>
      startAssay(api, cwd, args, mounting('--ro-bind', workspace, workspace)).ended;
    const others = [
      'project delete careful --yes',
      'project rename careful other',
      'skill delete careful --yes',
      'skill import cases.json',
    ].map((args) => `${args} --json`);
    for (const args of [RESUME, COMPARE, ...others]) {
      const { code, json } = await readOnly(args);
      assert.deepEqual([code, json.error.code], [3, 'WRITE_FAILED']);
      assert.match(json.error.message, /cannot be written: EROFS/);
    }
    assert.ok((await readOnly('report careful --json')).json.progress.done > 0);
    assert.deepEqual([contentsOf(workspace), api.requests.length], [before, calls]);
  });
});

describe('a workspace that goes during a run', () => {
  afterEach(closeApis);
  const SMALL = 'compare careful.md -b cases.json --no-control --concurrency 1 --yes --json';
  const few = () => folder({ 'careful.md': 'Be careful.', 'cases.json': cases(3) });

  it('is not made again, and the run goes on where it was moved to', async () => {
    const [api, cwd] = [await startApi(), few()];
    api.intercept = (_, count) =>
      void (count === 3 && renameSync(join(cwd, 'workspace'), join(cwd, 'moved')));
    const { error } = (await assay(api, cwd, SMALL)).json;
    assert.equal(error.code, 'WRITE_FAILED');
    assert.match(error.message, /workspace was moved or deleted while it was in use/);
    assert.ok(!existsSync(join(cwd, 'workspace')));

    const before = api.requests.length;
    const { json } = await assay(api, cwd, `${RESUME} --workspace moved`);
    assert.equal(json.project.status, 'completed');
    assert.ok(api.requests.length - before < 6, 'What was saved is not bought again.');
  });

  it('is not given back half a project', async () => {
    const [api, cwd] = [await startApi(), few()];
    api.intercept = (_, count) => void (count === 1 && renameSync(projectDir(cwd), join(cwd, 'x')));
    assert.match((await assay(api, cwd, SMALL)).json.error.message, /project_careful.* was moved/);
    assert.deepEqual(filesIn(join(cwd, 'workspace/projects')), []);
  });

  it('can be used again when a run had written into its place, unlike a folder of logs', async () => {
    const [api, cwd] = [await startApi(), few()];
    write(join(cwd, 'workspace'), {
      'logs/2026-01-02.jsonl': '{}',
      'cli/cache/answers/a.json': '{}',
      'projects/project_careful_20260102030405/results/a/c1.json': '{}',
    });
    write(cwd, { 'other/logs/server.log': '' });
    assert.equal((await assay(api, cwd, 'skill import careful.md')).code, 0);
    assert.ok(existsSync(join(cwd, 'workspace/workspace.json')));
    const { json } = await assay(api, cwd, 'skill list --workspace other --json');
    assert.equal(json.error.code, 'WORKSPACE_FOREIGN');
  });
});
