import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../../support/api';
import { assay, resultsIn, startAssay } from '../../support/assay';
import { cases, filesIn, folder } from '../../support/files';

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
    for (const args of [RESUME, COMPARE]) {
      const { code, json } = await readOnly(args);
      assert.deepEqual([code, json.error.code], [3, 'WRITE_FAILED']);
      assert.match(json.error.message, /cannot be written: EROFS/);
    }
    assert.ok((await readOnly('report careful --json')).json.progress.done > 0);
    assert.deepEqual([contentsOf(workspace), api.requests.length], [before, calls]);
  });
});
