import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FAULTS } from '../../../src/simulator/faults';
import { closeApis, startApi } from '../../support/api';
import { assay, projectDir, resultsIn, startAssay } from '../../support/assay';
import { cases, folder, readJson, until, write } from '../../support/files';

const COMPARE = 'compare careful.md --baseline cases.json --yes --json';
const inputs = (count) => folder({ 'careful.md': 'Be careful.', 'cases.json': cases(count) });
const keyOf = ({ system, input }) => system + input;

/** The ids of the processes that are not zombies, with their parents'. */
function processes() {
  const [command, args] =
    process.platform === 'win32'
      ? [
          'powershell',
          ['-c', 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) R" }'],
        ]
      : ['ps', ['-A', '-o', 'pid=,ppid=,stat=']];
  return execFileSync(command, args, { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** Starts a comparison, and returns once `served` calls are done and four more hang. */
async function stalledRun(cwd, served) {
  const api = await startApi({
    intercept: (_, count) => (count > served ? FAULTS.hang : undefined),
  });
  const run = startAssay(api, cwd, COMPARE);
  await until(() => api.requests.length === served + 4);
  const children = processes()
    .filter(({ parent }) => parent === run.child.pid)
    .map(({ pid }) => pid);
  assert.ok(children.length >= 4);
  return {
    api,
    ...run,
    childrenGone: () => until(() => !processes().some(({ pid }) => children.includes(pid)), 20_000),
  };
}

describe('a run that is cut short', () => {
  afterEach(closeApis);

  it('leaves no child after kill -9, and `assay run` repeats no finished call', async () => {
    const cwd = inputs(6);
    const { api, child, childrenGone } = await stalledRun(cwd, 9);
    // The last answer to arrive is on its way to disk.
    await until(
      () =>
        resultsIn(cwd).reduce(
          (calls, { usage }) => calls + usage.answer.calls + usage.judge.calls,
          0,
        ) === 9,
    );
    child.kill('SIGKILL');
    await childrenGone();
    assert.equal(
      (await assay(api, cwd, 'project list --json')).json.projects[0].status,
      'interrupted',
    );

    const draft = `${resultsIn(cwd)[0].path}.0123abcd.draft`;
    writeFileSync(draft, '{"half');
    const finished = new Set(api.requests.splice(0).slice(0, 9).map(keyOf));
    api.intercept = undefined;
    const resumed = await assay(api, cwd, 'run careful --yes --json');
    assert.deepEqual(
      [
        resumed.code,
        api.requests.length,
        api.requests.filter((request) => finished.has(keyOf(request))),
      ],
      [0, 24 - 9, []],
    );
    assert.equal(existsSync(draft), false);

    const unbroken = await assay(api, inputs(6), COMPARE);
    const scores = ({ json }) =>
      json.ranking.map(({ avg_score, interval }) => [avg_score, interval]);
    assert.deepEqual(scores(resumed), scores(unbroken));
  });

  it('refuses a second runner, and exits 130 on Ctrl+C with what it has', async () => {
    const cwd = inputs(6);
    const { api, child, ended, childrenGone } = await stalledRun(cwd, 4);
    assert.equal(
      (await assay(api, cwd, 'run careful --yes --json')).json.error.code,
      'PROJECT_BUSY',
    );
    child.kill('SIGINT');
    const { code, json } = await ended;
    await childrenGone();
    assert.deepEqual(
      [code, json.error.code, json.project.status, json.usage.calls >= 4],
      [130, 'CANCELLED', 'interrupted', true],
    );
  });

  it('shows a damaged file as one broken item, never overwrites it, and keeps unknown fields', async () => {
    const [api, cwd] = [await startApi(), inputs(2)];
    await assay(api, cwd, COMPARE);
    const dir = projectDir(cwd);
    const [torn, { path, ...unjudged }] = resultsIn(cwd);
    writeFileSync(torn.path, '{"case');
    writeFileSync(path, JSON.stringify({ ...unjudged, scores: null, mine: 1 }));
    write(dir, { 'config.json': { ...readJson(dir, 'config.json'), mine: 2 } });
    write(cwd, { 'workspace/projects/project_torn/config.json': '{' });
    // The cache would supply the missing grading.
    rmSync(join(cwd, 'workspace/cli/cache'), { recursive: true });

    const { json } = await assay(api, cwd, 'run careful --yes --json');
    assert.deepEqual([json.this_run.calls, json.progress.done, json.problems.length], [1, 3, 1]);
    assert.deepEqual(
      [readFileSync(torn.path, 'utf8'), readJson(path).mine, readJson(dir, 'config.json').mine],
      ['{"case', 1, 2],
    );
    const list = (await assay(api, cwd, 'project list --json')).json;
    assert.deepEqual([list.projects.length, list.problems.length], [1, 1]);
  });

  it('takes a stalled network for an outage, not for slow skills', async () => {
    const api = await startApi({ intercept: (_, count) => (count > 1 ? FAULTS.hang : undefined) });
    const { json } = await assay(api, inputs(6), `${COMPARE} --timeout 4 --judge-timeout 4`);
    assert.deepEqual([json.error.code, json.progress.done], ['CLI_TIMEOUT', 0]);
  });

  it('stops buying when results cannot be saved', async () => {
    const cwd = inputs(20);
    const api = await startApi({
      intercept: async (_, count) => {
        if (count === 1) write(projectDir(cwd), { results: 'in the way' });
        // Replies that take no time would race the failing write on a busy machine.
        await sleep(1000);
      },
    });
    const { code, json } = await assay(api, cwd, COMPARE);
    assert.deepEqual([code, json.error.code], [3, 'WRITE_FAILED']);
    assert.ok(api.requests.length <= 8);
  });
});
