import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, call, scripted } from '../support/agent';
import { closeApis, startApi } from '../support/api';
import { assay, resultsIn } from '../support/assay';
import { cases, filesIn, folder, readJson, write } from '../support/files';
import { commandHooks } from '../support/fixtures/hooks';
import {
  agentsOf,
  coded,
  FIXED,
  fixing,
  freePort,
  git,
  HALF_FIXED,
  listen,
  planned,
  rewrite,
  shop,
  STEPS,
  taskIn,
  told,
  working,
} from '../support/fixtures/task';
import { assayAtTerminal } from '../support/terminal';

const GO = ['--yes', '--allow-exec', '--json'];
const QUICK = ['task', '--prd', 'fix.md', '--verify-cmd', 'node test.js'];
const BRANCH = 'assay/fix-the-total';
const NOTE = {
  name: 'Prices are numbers',
  description: 'The cart total must start from the number 0',
  type: 'feedback',
  body: 'Starting the sum from a string joins the prices.',
};

const contentsOf = (dir) =>
  filesIn(dir)
    .filter((path) => !/^(\.git|workspace)\//.test(path) || /^\.git\/(index|HEAD)$/.test(path))
    .map((path) => [path, readFileSync(join(dir, path), 'base64')]);

describe('a task, from a requirement to a branch', () => {
  let api, cwd, remote, feishu, checkout, run, port;
  before(async () => {
    api = await startApi({
      intercept: working({ codes: [fixing(HALF_FIXED), fixing(FIXED, { notes: [NOTE] })] }),
    });
    [port, feishu, remote] = [await freePort(), await listen(), folder()];
    cwd = shop(port);
    git(remote, 'init', '-q', '--bare');
    git(cwd, 'remote', 'add', 'origin', remote);
    write(cwd, { 'server.js': '// Staged.', 'idea.txt': 'Untracked.' });
    git(cwd, 'add', 'server.js');
    write(cwd, {
      'cart.js': '// Half done.',
      'task.json': {
        ...{ name: 'Fix the total', prd: 'fix.md', skill: 'fixer', remote: 'origin' },
        ...{ setupCmd: 'npm install --offline --no-audit', copyFiles: ['.env'] },
        ...{ verifyCmd: 'node test.js', startCmd: 'node server.js' },
        devUrl: `http://127.0.0.1:${port}`,
        ...{ feishuWebhook: `${feishu.url}/hook/0123456789ab`, webhookSecret: 'signing-key' },
        notifyUser: 'ou_123',
      },
    });
    checkout = contentsOf(cwd);
    run = await assay(api, cwd, ['task', '--task', 'task.json', ...GO]);
  });
  after(closeApis);

  it('fails the first fix in the browser, and sends the evidence back', () => {
    assert.equal(run.code, 0, run.stdout + run.stderr);
    const { attempts, folder: dir, status } = run.json.task;
    assert.equal(status, 'succeeded');
    assert.deepEqual(
      attempts.map(({ verification }) => verification.passed),
      [false, true],
    );
    assert.match(attempts[0].verification.finding, /Step 4 failed in the browser/);
    const [first, second] = agentsOf(api, 'making').map(told);
    assert.match(first, /Change as little as you can/);
    assert.doesNotMatch(first, /Total: \$510/);
    assert.match(second, /Total: \$510[^]*The old cart is deprecated/);
    const picture = join(dir, 'output/attempt-1/step-4.png');
    assert.ok(second.includes(picture));
    assert.equal(readFileSync(picture).toString('latin1', 1, 4), 'PNG');
  });

  it('commits exactly that change, and pushes it', () => {
    assert.equal(git(cwd, 'diff', '--name-only', 'main', BRANCH), 'cart.js');
    assert.equal(git(cwd, 'show', `${BRANCH}:cart.js`), FIXED.trim());
    assert.equal(git(cwd, 'log', '--format=%s', BRANCH), 'Add up every price\nStart');
    assert.equal(git(remote, 'rev-parse', BRANCH), run.json.task.commit);
  });

  it('leaves the dirty checkout as it was, and no worktree or server', async () => {
    assert.deepEqual(contentsOf(cwd), checkout);
    assert.equal(git(cwd, 'worktree', 'list').split('\n').length, 1);
    await listen(undefined, port);
  });

  it('sends Feishu a signed message, and keeps its address nowhere', () => {
    assert.equal(feishu.received.length, 1);
    const { timestamp, sign, content } = JSON.parse(feishu.received[0].body);
    assert.ok(Math.abs(Number(timestamp) - Date.now() / 1000) < 600);
    assert.equal(sign, createHmac('sha256', `${timestamp}\nsigning-key`).digest('base64'));
    assert.match(content.text, /^<at user_id="ou_123">.*Fix the total[^]*2 attempts/);
    const stored = filesIn(join(cwd, 'workspace')).map((path) =>
      readFileSync(join(cwd, 'workspace', path), 'utf8'),
    );
    assert.doesNotMatch([run.stdout, run.stderr, ...stored].join(), /0123456789ab|signing-key/);
  });

  it('is listed, and shown by its name', async () => {
    assert.match((await assay(api, cwd, 'task --list')).stdout, /Fix the total +succeeded/);
    const { stdout } = await assay(api, cwd, ['task', '--status', 'Fix the total']);
    assert.match(stdout, /Verified after 2 attempts: 1 file committed to assay\/fix-the-total/);
  });

  it('gives its note to the next task', async () => {
    assert.match(readFileSync(join(cwd, 'workspace/memory/MEMORY.md'), 'utf8'), /from the number/);
    api.intercept = working();
    const next = await assay(api, cwd, [...QUICK, '--name', 'Again', ...GO]);
    assert.equal(next.code, 0, next.stdout);
    const planner = agentsOf(api, 'planning').at(-1);
    assert.ok(planner.system.includes(NOTE.description));
    assert.ok(planner.texts.join().includes(NOTE.body));
    assert.equal(git(remote, 'branch', '--list', 'assay/again'), '');
  });

  it('becomes a case on which skills are compared', async () => {
    const saved = await assay(api, cwd, ['task', '--save-case', 'Fix the total']);
    assert.equal(saved.code, 0, saved.stderr);
    const fix = scripted(...rewrite(FIXED).map((reply) => (places) => reply(places.work)));
    api.intercept = (request) =>
      /Be careful|lab:fixer/.test(told(request)) ? fix(request) : scripted()(request);
    const compared = await assay(api, cwd, ['compare', 'fixer', '-bTasks', '--mode=agent', ...GO]);
    assert.equal(compared.code, 0, compared.stdout);
    const tests = resultsIn(cwd).map(({ path, checks }) => [
      !path.includes('/control/'),
      checks[0].passed,
    ]);
    assert.deepEqual(new Set(tests.map(String)), new Set(['true,true', 'false,false']));
  });
});

describe('a task, under the user’s control', () => {
  afterEach(closeApis);

  it('shows a file’s commands and webhook, and does nothing without consent', async () => {
    const [api, hook] = [await startApi(), await listen()];
    const cwd = write(shop(), {
      'task.json': { prd: 'Fix it.', verifyCmd: 'touch ran', webhook: `${hook.url}/secret-path` },
    });
    const { code, stdout, stderr } = await assay(api, cwd, 'task --task task.json --yes');
    assert.equal(code, 2);
    assert.match(stdout + stderr, /touch ran[^]*webhook at 127\.0\.0\.1[^]*--allow-exec/);
    assert.doesNotMatch(stdout + stderr, /secret-path/);
    assert.deepEqual([api.requests.length, hook.received.length], [0, 0]);
    assert.ok(!existsSync(join(cwd, 'workspace/tasks')));
  });

  it('asks at a terminal, and follows the plan as the user has edited it', async () => {
    const [api, cwd] = [await startApi({ intercept: working() }), shop()];
    const terminal = assayAtTerminal(api, cwd, ['task']);
    const answer = async (question, text) => {
      await terminal.see(question);
      terminal.type(`${text}\n`);
    };
    await answer('What is wanted?', 'fix.md');
    await answer('Its name', '');
    await answer('The skill', 'fixer');
    await answer('The command that verifies it', 'node test.js');
    await answer('installs its dependencies', '');
    await answer('For a web project', '');
    await answer('[y/N]', 'y');
    await answer('Run it?', 'y');
    await terminal.see('Go on with the plan');
    write(taskIn(cwd).dir, { 'plan.json': { changes: ['Keep it on one line.'], steps: [] } });
    terminal.type('y\n');
    assert.equal(await terminal.ended, 0);
    assert.match(told(agentsOf(api, 'making')[0]), /Keep it on one line/);
  });

  it('passes the user’s hooks on, unless told not to', async () => {
    const [api, cwd] = [await startApi({ intercept: working() }), shop()];
    const hook = 'echo "Prices are in cents."';
    write(api.home, { '.claude/settings.json': commandHooks('UserPromptSubmit', hook) });
    const { json } = await assay(api, cwd, [...QUICK, '--dry-run', '--json']);
    assert.match(json.quote.commands.join(), /UserPromptSubmit.*in cents/);
    await assay(api, cwd, [...QUICK, ...GO]);
    await assay(api, cwd, [...QUICK, '--name', 'Bare', '--no-hooks', ...GO]);
    assert.deepEqual(
      agentsOf(api, 'making').map((request) => /in cents/.test(told(request))),
      [true, false],
    );
  });

  it('keeps the agents out of the checkout, its git folder and the evidence', async () => {
    const cwd = shop();
    const targets = () => [cwd, join(cwd, '.git'), join(taskIn(cwd).dir, 'output')];
    const writes = () => ({
      tools: targets().flatMap((dir) => [
        { name: 'Write', input: { file_path: join(dir, 'stray'), content: 'x' } },
        { name: 'Bash', input: { command: `node -e "fs.writeFileSync('${dir}/stray', 'x')"` } },
      ]),
    });
    const early = (work) => call('Write', { file_path: join(work, 'early'), content: 'x' });
    const api = await startApi({
      intercept: working({
        plans: [[early, planned()]],
        codes: [[writes, bash('git log --format=%s > log.txt'), ...fixing(FIXED)]],
      }),
    });
    const { json } = await assay(api, cwd, [...QUICK, ...GO]);
    assert.deepEqual(json.task.changed, ['cart.js', 'log.txt']);
    assert.equal(git(cwd, 'show', `${BRANCH}:log.txt`), 'Start');
    for (const dir of targets()) assert.ok(!existsSync(join(dir, 'stray')), dir);
  });

  it('keeps the browser to the project’s own origin', async () => {
    const [port, other] = [await freePort(), await listen()];
    const page = `<img src="${other.url}/picture"><a href="${other.url}/page">Leave</a>`;
    const cwd = shop(port, {
      'server.js': `require('http').createServer((_, out) => out.writeHead(200, { 'content-type': 'text/html' }).end('${page}')).listen(${port}, '127.0.0.1')`,
    });
    const leaving = (action, target) =>
      planned({ steps: [{ action, target, value: '' }, STEPS[3]] });
    const api = await startApi({
      intercept: working({ plans: [[leaving('open', other.url)], [leaving('click', 'a')]] }),
    });
    const web = ['--start-cmd', 'node server.js', '--dev-url', `http://127.0.0.1:${port}`];
    const { json } = await assay(api, cwd, [...QUICK, ...web, '--max-retries', '0', ...GO]);
    assert.match(told(agentsOf(api, 'planning')[1]), /only a page of/);
    assert.equal(json.task.attempts[0].verification.passed, false);
    assert.deepEqual(other.received, []);
  });

  it('leaves what its commands write out of the change, and gives a long output by its path', async () => {
    const noisy = `require('fs').writeFileSync('coverage.txt', String(Math.random()));
      console.log('noise\\n'.repeat(50000), process.env.ANTHROPIC_API_KEY ?? 'no key');
      process.exitCode = require('./cart').total([5, 10]) === 15 ? 0 : 1;`;
    const cwd = shop(0, { 'test.js': noisy });
    const api = await startApi({
      intercept: working({ codes: [fixing(HALF_FIXED), fixing(FIXED)] }),
    });
    const { task } = (await assay(api, cwd, [...QUICK, ...GO])).json;
    assert.deepEqual(task.changed, ['cart.js']);
    const log = join(task.folder, 'output/attempt-1/verify.log');
    assert.match(readFileSync(log, 'utf8'), /^(noise\n){50000} no key/);
    const retry = agentsOf(api, 'making')[1].texts.join();
    assert.ok(retry.includes(log) && retry.length < 30_000);
  });

  it('has a comparison report to the webhook too', async () => {
    const [api, hook] = [await startApi(), await listen()];
    api.cli.env.ASSAY_WEBHOOK = hook.url;
    const cwd = shop(0, { 'cases.json': cases(1) });
    await assay(api, cwd, 'compare fixer -b cases.json --mode prompt --notify --yes');
    const { event, status } = JSON.parse(hook.received[0].body);
    assert.deepEqual([event, status], ['project', 'succeeded']);
  });

  it('stops where the agent needs the user', async () => {
    const codes = [[coded({ obstacle: 'Which currency?' })]];
    const [api, cwd] = [await startApi({ intercept: working({ codes }) }), shop()];
    const { json } = await assay(api, cwd, [...QUICK, ...GO]);
    assert.deepEqual([json.error.code, json.task.stage], ['TASK_BLOCKED', 'code']);
    assert.match(json.error.message, /Which currency\?/);
    assert.equal(readJson(json.task.folder, 'plan.json').changes.length, 1);
  });
});
