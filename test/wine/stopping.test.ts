import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { closeApis } from '../support/api';
import { logIn, resultsIn } from '../support/assay';
import { cases, until, write } from '../support/files';
import { assay, assayAtConsole, assayJson, startAssay } from './support/assay';
import { windowsUser } from './support/user';
import { countRunning } from './support/wine';

const FILES = { 'careful.md': 'Be careful.', 'cases.json': cases(3) };
const COMPARE = 'compare careful.md -b cases.json --no-control --name p --concurrency 1 --yes';
const keyOf = ({ system, input }) => system + input;
const statusOf = async (user) => (await assayJson(user, 'project list')).projects[0].status;

/** Resumes the project, and holds that no call in `bought` is made again. */
async function assertResumes(user, bought) {
  const before = user.api.requests.length;
  user.api.intercept = undefined;
  const { project, progress } = await assayJson(user, 'run p --concurrency 1 --yes');
  const all = [...bought, ...user.api.requests.slice(before)].map(keyOf);
  assert.deepEqual([project.status, progress.done], ['completed', 3]);
  assert.deepEqual([all.length, new Set(all).size], [6, 6]);
}

/** The time limit leaves the CLI enough to start, so that it is ended in the middle of its request. */
async function assertTimesOut(user) {
  const { code } = await assay(user, `${COMPARE} --case c1 --timeout 30 --retries 0`);
  assert.deepEqual([code, logIn(user.cwd).at(-1).error.code], [3, 'CLI_TIMEOUT']);
  assert.ok(user.api.requests.length > 0 && user.taskkills().length > 0);
}

describe('stopping a run under Wine', () => {
  afterEach(closeApis);

  it('pauses at Ctrl+C, keeps the call in flight, and buys nothing twice on resuming', async () => {
    const user = await windowsUser(FILES);
    const terminal = assayAtConsole(user, COMPARE);
    let isNoticed = false;
    user.api.intercept = async (_, count) => {
      if (count === 3) await until(() => isNoticed);
    };
    await until(() => user.api.requests.length === 3, 120_000);
    terminal.type('\x03');
    await terminal.see('Finishing');
    isNoticed = true;
    assert.equal(await terminal.ended, 130);
    assert.deepEqual([await statusOf(user), user.api.requests.length], ['paused', 3]);
    await assertResumes(user, [...user.api.requests]);
  });

  it('leaves no CLI when it is killed, and buys nothing twice on resuming', async () => {
    const intercept = (_, count) => (count === 3 ? FAULTS.hang : undefined);
    const user = await windowsUser(FILES, { intercept });
    const run = startAssay(user, COMPARE);
    await until(() => user.api.requests.length === 3, 120_000);
    const callsOf = ({ usage }) => usage.answer.calls + usage.judge.calls;
    await until(() => resultsIn(user.cwd).reduce((sum, one) => sum + callsOf(one), 0) === 2);
    assert.ok(countRunning('claude.exe') > 0);
    await run.kill();
    await until(() => countRunning('claude.exe') === 0);
    assert.equal(await statusOf(user), 'interrupted');
    await assertResumes(user, user.api.requests.slice(0, 2));
  });

  it('ends a call that hangs, and its CLI, when taskkill fails', async () => {
    const user = await windowsUser(FILES, { taskkill: 'failing', intercept: () => FAULTS.hang });
    await assertTimesOut(user);
    assert.equal(countRunning('claude.exe'), 0);
  });

  it('ends when taskkill fails and the CLI, behind a batch file, holds the pipes open', async () => {
    let isOver = false;
    const user = await windowsUser(FILES, {
      install: 'wrapper',
      taskkill: 'failing',
      intercept: async () => void (await until(() => isOver, 200_000)),
    });
    await assertTimesOut(user);
    assert.ok(countRunning('claude.exe') > 0);
    isOver = true;
    await until(() => countRunning('claude.exe') === 0);
  });

  it('does not run a taskkill that lies in the opened folder', async () => {
    const user = await windowsUser(FILES);
    write(user.cwd, { 'taskkill.cmd': '@echo ran>"%~dp0ran.txt"\r\n' });
    await assayJson(user, `${COMPARE} --case c1`);
    assert.equal(existsSync(join(user.cwd, 'ran.txt')), false);
    assert.ok(user.taskkills().length > 0);
  });
});
