import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../support/api';
import { assay, startAssay } from '../support/assay';
import { folder, until, write } from '../support/files';
import { descendantsOf, isRunning } from '../support/process-tree';
import {
  agentsOf,
  BUGGY,
  cart,
  coded,
  FIXED,
  fixing,
  freePort,
  git,
  listen,
  planned,
  rewrite,
  shop,
  stageOf,
  taskIn,
  told,
  working,
} from '../support/fixtures/task';

const GO = ['--yes', '--allow-exec', '--json'];
const QUICK = ['task', '--prd', 'fix.md', '--verify-cmd', 'node test.js', ...GO];
const RESUME = ['task', '--resume', 'Fix the total', ...GO];
const BRANCH = 'assay/fix-the-total';
const serving = (line, port) => ['--start-cmd', line, '--dev-url', `http://127.0.0.1:${port}`];

describe('a task that cannot start', () => {
  let api;
  before(async () => (api = await startApi()));
  after(closeApis);

  const refuses = async (cwd, args, code, message) => {
    const { json } = await assay(api, cwd, [...QUICK, ...args]);
    assert.equal(json.error.code, code);
    assert.match(json.error.message, message);
    assert.equal(api.requests.length, 0);
    assert.ok(!existsSync(join(cwd, 'workspace/tasks')));
  };

  it('is not in a git repository', () =>
    refuses(folder({ 'fix.md': 'Fix it.' }), [], 'NOT_A_REPOSITORY', /not in a git repository/));

  it('finds its branch taken', () => {
    const cwd = shop();
    git(cwd, 'branch', BRANCH);
    return refuses(cwd, [], 'BRANCH_EXISTS', /already a branch "assay\/fix-the-total"/);
  });

  it('finds its port busy', async () => {
    const { port } = await listen();
    await refuses(shop(), serving('true', port), 'PORT_BUSY', new RegExp(`:${port}`));
  });

  it('has no browser', async () => {
    const args = [...serving('true', await freePort()), '--browser', 'no-such-browser'];
    await refuses(shop(), args, 'NO_BROWSER', /no-such-browser/);
  });

  it('would copy a file from outside the repository', () =>
    refuses(shop(), ['--copy-file', '../other'], 'BAD_USAGE', /within the repository/));

  it('is in a folder that was never committed', () =>
    refuses(
      write(shop(), { 'new/a.js': '' }),
      ['--project-path', 'new'],
      'NOT_A_REPOSITORY',
      /new is not in the commit/,
    ));

  it('has a misspelt field in its file', () => {
    const cwd = write(shop(), { 'task.json': { prd: 'Fix it.', verifyCommand: 'true' } });
    return refuses(cwd, ['--task', 'task.json'], 'INVALID_FILE', /verifyCommand/);
  });
});

describe('a task that goes wrong', () => {
  afterEach(closeApis);

  it('runs out of retries, says so, and then verifies a mend made by hand', async () => {
    const api = await startApi({
      intercept: working({ codes: [0, 1, 2, 3].map((total) => fixing(cart(total))) }),
    });
    const [cwd, hook] = [shop(), await listen((count) => [count > 1 ? 500 : 200, ''])];
    api.cli.env.ASSAY_WEBHOOK = hook.url;
    const { code, json } = await assay(api, cwd, QUICK);
    assert.deepEqual([code, json.task.status, json.task.attempts.length], [1, 'failed', 4]);
    assert.equal(git(cwd, 'branch', '--list', BRANCH), '');
    assert.equal(JSON.parse(hook.received[0].body).status, 'failed');

    write(json.task.worktree, { 'cart.js': FIXED });
    const again = await assay(api, cwd, RESUME);
    assert.equal(again.code, 0);
    assert.match(again.json.task.notice_problem, /not delivered \(HTTP 500/);
    assert.equal(agentsOf(api, 'making').length, 4);
    assert.equal(git(cwd, 'show', `${BRANCH}:cart.js`), FIXED.trim());
  });

  it('buys no more retries once an agent has changed nothing', async () => {
    const api = await startApi({ intercept: working({ codes: [fixing(cart('0'))] }) });
    const { json } = await assay(api, shop(), QUICK);
    assert.deepEqual([json.task.status, json.task.attempts.length], ['failed', 2]);
  });

  it('commits what the verify command generated, and names what a commit cannot hold', async () => {
    const writing = (path) => [
      (work) => ({ tools: [{ name: 'Read', input: { file_path: join(work, path) } }] }),
      (work) => ({
        tools: [{ name: 'Write', input: { file_path: join(work, path), content: 'new' } }],
      }),
    ];
    const script = ['config/shared', 'config/mine', '.env'].flatMap(writing);
    const api = await startApi({ intercept: working({ codes: [[...script, ...fixing(FIXED)]] }) });
    const cwd = shop(0, {
      'config/shared': 'old',
      'config/mine': 'old',
      generated: 'old',
      'docs/a': '',
    });
    write(cwd, { 'config/mine': 'uncommitted' });
    const { json } = await assay(api, cwd, [
      ...QUICK,
      ...['--copy-file', 'config/', '--copy-file', '.env'],
      ...['--verify-cmd', 'echo new > generated; rm -r docs; touch report; node test.js'],
    ]);
    assert.deepEqual(git(cwd, 'diff', '--name-only', 'main', BRANCH).split('\n'), [
      'cart.js',
      'config/shared',
      'docs/a',
      'generated',
    ]);
    assert.deepEqual(json.task.left_out, ['config/mine', '.env']);
    assert.match(json.task.sentence, /may also need config\/mine/);
    assert.equal(readFileSync(join(json.task.worktree, '.env'), 'utf8'), 'new');
  });

  it('gives the agent a server that its change keeps from listening', async () => {
    const api = await startApi({ intercept: working() });
    const watcher = serving('echo "SyntaxError in cart.js"; sleep 600', await freePort());
    const { json } = await assay(api, shop(), [...QUICK, ...watcher, '--start-timeout=1']);
    assert.equal(json.error.code, 'CHECK_FAILED');
    assert.match(told(agentsOf(api, 'making')[1]), /SyntaxError in cart.js/);
  });

  it('stops a server that never listens, and goes on with another command', async () => {
    const [api, port] = [await startApi({ intercept: working() }), await freePort()];
    const [cwd, pidFile] = [shop(port), join(folder(), 'pid')];
    const idle = [...serving(`sleep 600 & echo $! > ${pidFile}; wait`, port), '--start-timeout=1'];
    const { json } = await assay(api, cwd, [...QUICK, ...idle]);
    assert.deepEqual([json.error.code, json.task.stage], ['SERVER_NOT_STARTED', 'verify']);
    assert.ok(!isRunning(Number(readFileSync(pidFile, 'utf8'))));

    const mended = ['--start-cmd', 'NODE_PATH=vendor node server.js', '--copy-file', '.env'];
    const again = await assay(api, cwd, [...RESUME, ...mended, '--start-timeout=60']);
    assert.equal(again.code, 0, again.stdout);
    assert.equal(agentsOf(api, 'making').length, 1);
  });

  it('buys nothing after a setup that fails, and can be deleted', async () => {
    const [api, cwd, hook] = [await startApi(), shop(), await listen()];
    api.cli.env.ASSAY_WEBHOOK = hook.url;
    const { json } = await assay(api, cwd, [...QUICK, '--setup-cmd', 'echo No registry; exit 7']);
    assert.match(json.error.message, /exit code 7[^]*No registry/);
    assert.doesNotMatch(hook.received[0].body, /No registry/);
    assert.equal(api.requests.length, 0);
    await assay(api, cwd, ['task', '--delete', json.task.id, '--yes']);
    assert.ok(!existsSync(json.task.worktree) && !existsSync(json.task.folder));
    assert.equal(git(cwd, 'worktree', 'list').split('\n').length, 1);
  });

  it('never forces a push', async () => {
    const [api, cwd, remote] = [await startApi({ intercept: working() }), shop(), shop()];
    git(remote, 'commit', '-q', '--allow-empty', '-m', 'Theirs');
    git(remote, 'branch', BRANCH);
    git(cwd, 'remote', 'add', 'origin', remote);
    const { json } = await assay(api, cwd, [...QUICK, '--push']);
    assert.deepEqual([json.error.code, json.task.stage], ['GIT_FAILED', 'commit']);
    assert.equal(git(remote, 'log', '-1', '--format=%s', BRANCH), 'Theirs');
    assert.equal(git(cwd, 'rev-parse', BRANCH), json.task.commit);

    const again = await assay(api, cwd, [...RESUME, '--no-push']);
    assert.deepEqual([again.code, again.json.task.pushed], [0, false]);
  });
});

describe('a task that is killed in each stage', () => {
  after(closeApis);

  it('leaves no process, and repeats only the stage that it was in', async function () {
    this.timeout(300_000);
    const [port, marks, remote] = [await freePort(), folder(), folder()];
    const api = await startApi({
      intercept: working({
        plans: [['hang'], [planned()]],
        codes: [[...rewrite(FIXED), 'hang'], [coded()]],
      }),
    });
    const hook = await listen((count) => (count === 1 ? 'hang' : [200, '']));
    api.cli.env.ASSAY_WEBHOOK = hook.url;
    const hangOnce = (name) => `test -e ${marks}/${name} || { touch ${marks}/${name}; sleep 600; }`;
    const cwd = shop(port);
    git(remote, 'init', '-q', '--bare');
    write(remote, { 'hooks/pre-receive': `#!/bin/sh\n${hangOnce('push')}` });
    chmodSync(join(remote, 'hooks/pre-receive'), 0o755);
    git(cwd, 'remote', 'add', 'origin', remote);

    const kill = async (args, stage, hasArrived) => {
      const { child, ended } = startAssay(api, cwd, args);
      await until(hasArrived);
      const started = descendantsOf(child.pid);
      child.kill('SIGKILL');
      await ended;
      await until(() => !started.some(isRunning), 20_000);
      const { task } = await until(async () => {
        const { json } = await assay(api, cwd, ['task', '--status', 'Fix the total', '--json']);
        return json.task.status !== 'running' && json;
      });
      assert.deepEqual([task.status, task.stage], ['interrupted', stage]);
    };
    const isAt = (stage, turn) => () =>
      api.requests.some((request) => stageOf(request) === stage && request.turn === turn);

    const web = [...serving('NODE_PATH=vendor node server.js', port), '--copy-file', '.env'];
    await kill([...QUICK, ...web, '--push'], 'plan', isAt('planning', 0));
    await kill(RESUME, 'code', isAt('making', 2));
    await kill(RESUME, 'verify', () =>
      existsSync(join(taskIn(cwd).dir, 'output/attempt-1/step-1.png')),
    );
    await kill(RESUME, 'commit', () => existsSync(join(marks, 'push')));
    await kill(RESUME, 'notify', () => hook.received.length === 1);
    const { code, json } = await assay(api, cwd, RESUME);

    assert.deepEqual([code, json.task.status, hook.received.length], [0, 'succeeded', 2]);
    assert.deepEqual([agentsOf(api, 'planning').length, agentsOf(api, 'making').length], [2, 2]);
    assert.equal(git(remote, 'diff', '--name-only', `${BRANCH}~`, BRANCH), 'cart.js');
    assert.equal(git(remote, 'show', `${BRANCH}:cart.js`), FIXED.trim());
    assert.equal(readFileSync(join(cwd, 'cart.js'), 'utf8'), BUGGY);
  });

  it('goes on from what was last verified when its worktree has gone', async () => {
    const [api, cwd] = [await startApi({ intercept: working() }), shop()];
    const { json } = await assay(api, cwd, [...QUICK, '--verify-cmd=false', '--max-retries=0']);
    rmSync(json.task.worktree, { recursive: true });
    const again = await assay(api, cwd, [...RESUME, '--verify-cmd', 'node test.js']);
    assert.equal(again.code, 0, again.stdout);
    assert.equal(git(cwd, 'show', `${BRANCH}:cart.js`), FIXED.trim());
  });
});
