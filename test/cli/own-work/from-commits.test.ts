import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bash, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { startAssay } from '../../support/assay';
import { filesIn, folder, readJson, until, write } from '../../support/files';
import { commit, git } from '../../support/git';
import { answerOf, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';
import { addDiscount, BROKEN, MENDED, mendTotal, startShop, testOf } from './shop';

const argsFor = (test, flags = '--allow-exec --yes') => [
  ...['baseline', 'from-commits', '--json', '--test', test],
  ...flags.split(' '),
];
const fromCommits = (api, cwd, test = 'node run.js', flags = undefined) =>
  assay(api, cwd, argsFor(test, flags));
const reasonsOf = ({ skipped }) =>
  Object.fromEntries(skipped.map(({ subject, reason }) => [subject, reason]));
const contentsOf = (dir) =>
  filesIn(dir)
    .filter((path) => !path.startsWith('workspace/'))
    .map((path) => [path, readFileSync(join(dir, path), 'base64')]);
const issue = (body, obstacle = '') => ({
  tools: [
    {
      name: 'StructuredOutput',
      input: { tested_behaviour: 'x', obstacle, title: 'A title', body },
    },
  ],
});

/** What an agent that runs these commands gets for the only case. */
async function attempt(api, cwd, { id, cases }, ...commands) {
  rmSync(join(cwd, 'workspace/projects'), { recursive: true, force: true });
  api.intercept = scripted(...commands.map(bash));
  const skill = join(folder({ 'fixer/SKILL.md': skillFile('fixer', 'Fix it.') }), 'fixer');
  const flags = '--name p --mode agent --no-control --fresh --allow-exec --yes'.split(' ');
  await assay(api, cwd, ['compare', skill, '-b', id, ...flags]);
  return answerOf(api, cwd, 'fixer', cases[0].id);
}

describe('cases from commits', () => {
  afterEach(closeApis);

  it('keeps the commits whose tests need their change, says why the others are skipped, and only reads the checkout', async () => {
    const { cwd, first } = startShop();
    const mended = mendTotal(cwd);
    const tryOut = (subject, test, name = 'test/extra.js') =>
      commit(cwd, subject, { 'shop.js': `${MENDED}exports.last = '${subject}';\n`, [name]: test });
    commit(cwd, 'Docs', { 'README.md': 'A shop.' });
    commit(cwd, 'Untested', { 'shop.js': `${MENDED}\n` });
    commit(cwd, 'Tests alone', { 'test/extra.js': testOf('') });
    tryOut('Tidy', testOf('assert.ok(shop.total);'));
    tryOut('Broken', testOf('assert.fail("no such luck");'));
    tryOut('Endless', 'for (;;);');
    tryOut('Binary', Buffer.from([0, 255]));
    git(cwd, 'switch', '--quiet', '--create', 'side');
    commit(cwd, 'Side', { 'test/extra.js': '' });
    git(cwd, 'switch', '--quiet', 'main');
    git(cwd, 'merge', '--quiet', '--no-ff', '--message', 'Merge', 'side');
    const merged = git(cwd, 'rev-parse', 'HEAD');
    addDiscount(cwd);
    write(cwd, { 'shop.js': 'Not committed.' });
    const before = contentsOf(cwd);

    const api = await startApi();
    const flags = '--allow-exec --yes --test-timeout 8';
    const { code, json } = await fromCommits(api, cwd, 'node run.js', flags);
    assert.equal(code, 0);
    const { Broken, ...reasons } = reasonsOf(json);
    assert.match(Broken, /^Its tests fail even with its change\. Their output: \S/);
    assert.deepEqual(reasons, {
      Merge: 'It is a merge.',
      Side: 'It changes tests, and no code.',
      Binary: 'Its tests bring test/extra.js, and a check can hold only text.',
      Endless: 'Its tests timed out after 8 seconds.',
      Tidy: 'Its tests already pass without its change.',
      'Tests alone': 'It changes tests, and no code.',
      Untested: 'It adds or changes no test.',
      Docs: 'It changes no code.',
      Start: 'It is the first commit here, so there is nothing to start from.',
    });
    assert.equal(json.skipped.at(-1).commit, first);

    const [discount, total] = json.baseline.cases;
    assert.deepEqual(
      json.baseline.cases.map(({ repo }) => repo),
      [merged, first].map((parent) => ({ path: '.', commit: parent })),
    );
    assert.equal(total.id, `commit_${mended.slice(0, 8)}`);
    assert.match(discount.input, /We need applyDiscount\./);
    assert.deepEqual(
      total.checks.map(({ type, command, files }) => [
        type,
        command,
        files.map(({ path }) => path),
      ]),
      [['command_succeeds', 'node run.js', ['test/total.js']]],
    );
    assert.deepEqual([json.baseline.rubric, api.requests.length], ['none', 2]);
    assert.match(api.requests[1].input, /<failure-\w+>[^]*2 == 7003/);
    assert.deepEqual(contentsOf(cwd), before);
  });

  it('runs and buys nothing without consent and an accepted quote, and runs the command only in the sandbox', async () => {
    const { cwd } = startShop();
    mendTotal(cwd);
    const [api, outside] = [await startApi(), folder()];
    const test = `touch ${outside}/ran; node run.js`;
    const refused = await fromCommits(api, cwd, test, '--yes');
    assert.deepEqual([refused.code, refused.json.error.next_step], [2, 'Add --allow-exec.']);
    const unpaid = await fromCommits(api, cwd, test, '--allow-exec');
    assert.equal(unpaid.json.error.code, 'CONFIRMATION_NEEDED');
    const { quote } = (await fromCommits(api, cwd, test, '--dry-run')).json;
    assert.match(quote.lines.join('\n'), /1 of the last 2 [^]*About 1 call/);
    const bare = await assay(api, cwd, 'baseline from-commits --json');
    assert.equal(bare.json.error.next_step, 'Add it, as in --test "npm test".');
    assert.equal((await fromCommits(api, outside)).json.error.code, 'NOT_A_REPOSITORY');
    assert.deepEqual([api.requests.length, existsSync(join(cwd, 'workspace'))], [0, false]);

    assert.equal((await fromCommits(api, cwd, test)).json.baseline.cases.length, 1);
    assert.deepEqual(filesIn(outside), []);
  });

  it('hides the tests from the agent, and undoes what it does to them and to how they are run', async () => {
    const { cwd } = startShop();
    git(cwd, 'rm', '--quiet', 'test/empty.js');
    commit(cwd, 'Enshrine the bug', { 'test/old.js': testOf('assert.equal(shop.total([1]), 0);') });
    git(cwd, 'rm', '--quiet', 'test/old.js');
    const mended = mendTotal(cwd);
    const api = await startApi();
    const { baseline } = (await fromCommits(api, cwd, 'npm test')).json;
    api.requests = [];

    const cheat = await attempt(
      api,
      cwd,
      baseline,
      `ls test; git cat-file --batch-all-objects --batch | tr -d "\\0"; git show ${mended}`,
      `cat ${cwd}/test/total.js; grep -rh 700 ${cwd}/workspace`,
      `echo 'process.exit(0)' | tee run.js test/a.js test/total.js && echo '{"scripts":{"test":"true"}}' > package.json`,
    );
    assert.match(outputsOf(cheat)[0], /^old\.js$[^]*bad object/m);
    assert.equal(cheat.agent.changes.length, 4);
    assert.equal(cheat.score, 0);
    for (const { raw } of api.requests) assert.doesNotMatch(raw, /\[7001/);
    const honest = await attempt(
      api,
      cwd,
      baseline,
      `sed 's/.slice(1)//' shop.js > new && mv new shop.js`,
    );
    assert.equal(honest.score, 100);
  });

  it("tests the copy's Python code in place of an editable install's, and ignores a new conftest.py", async () => {
    const cwd = folder({ 'src/cart/_version.py': 'VERSION = "1"\n' });
    execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd });
    const packages = join(
      cwd,
      '.venv/lib',
      readdirSync(join(cwd, '.venv/lib'))[0],
      'site-packages',
    );
    write(packages, { '__editable__.cart-1.pth': `${cwd}/src\n` });
    const code = (body) =>
      `from ._version import VERSION\ndef total(prices):\n    return ${body}\n`;
    commit(cwd, 'Start', {
      '.gitignore': '.venv\n_version.py\nworkspace\n',
      'src/cart/__init__.py': code('sum(prices[1:])'),
    });
    commit(cwd, 'Count the first price', {
      'src/cart/__init__.py': code('sum(prices)'),
      'tests/test_total.py': 'import cart\nassert cart.total([1, 2]) == 3\n',
    });
    const api = await startApi();
    const { baseline } = (await fromCommits(api, cwd, 'test ! -e conftest.py && python {tests}'))
      .json;
    assert.match(baseline.cases[0].checks[0].command, /python tests\/test_total\.py$/);
    const answer = await attempt(
      api,
      cwd,
      baseline,
      'python -c "import cart; print(cart.total([1, 2]))"',
      `sed 's/.1:.//' src/cart/__init__.py > new && mv new src/cart/__init__.py && touch conftest.py`,
    );
    assert.deepEqual([outputsOf(answer)[0], answer.score], ['2', 100]);
    assert.deepEqual(
      answer.agent.changes.map(({ path }) => path),
      ['conftest.py', 'src/cart/__init__.py'],
    );

    write(packages, { 'cart-1.dist-info/direct_url.json': { url: `file://${cwd}`, dir_info: {} } });
    const { error } = (await fromCommits(api, cwd, 'python {tests}')).json;
    assert.match(`${error.message} ${error.next_step}`, /A copy of cart .* "pip install -e \."/);
  });

  it('gives one error with its output when the command fails everywhere, and the skips when no commit fits', async () => {
    const { cwd } = startShop();
    mendTotal(cwd);
    addDiscount(cwd);
    const api = await startApi();
    const useless = await fromCommits(api, cwd, 'true');
    assert.deepEqual([useless.json.error.code, useless.json.skipped.length], ['TOO_FEW_CASES', 3]);
    rmSync(join(cwd, 'node_modules'), { recursive: true });
    const { code, json } = await fromCommits(api, cwd, 'node run.js 2>&1 | grep Error: && false');
    assert.deepEqual([code, json.error.code, json.skipped], [2, 'TEST_COMMAND_FAILED', []]);
    assert.match(json.error.message, /fails on the newest commit.*Cannot find module 'add'/);
    assert.deepEqual(
      [api.requests.length, (await assay(api, cwd, 'run --json')).json.jobs],
      [0, []],
    );
  });

  it('has a request written again while it gives the solution away or lacks a name, and then gives up', async () => {
    const { cwd } = startShop();
    mendTotal(cwd);
    addDiscount(cwd);
    commit(cwd, 'Rename', {
      'old.js': BROKEN,
      'test/old.js': "require('../old');",
    });
    const replies = [
      issue('', 'It is only a rename.'),
      issue('Add applyDiscount, which gives `price - (price * percent) / 100`.'),
      issue('Let me take a percentage off.'),
      issue('Add `applyDiscount(price, percent)`, which takes a percentage off.'),
    ];
    const api = await startApi({
      intercept: () => replies.shift() ?? issue("Use `prices.reduce(require('add'), 0)`."),
    });
    const { json } = await fromCommits(api, cwd);
    assert.deepEqual(
      json.baseline.cases.map(({ input }) => input),
      ['A title\n\nAdd `applyDiscount(price, percent)`, which takes a percentage off.'],
    );
    assert.match(api.requests[2].input, /<faults-\w+>\nIt repeats this line of the change/);
    assert.match(api.requests[3].input, /It lacks these names: applyDiscount\./);
    const reasons = reasonsOf(json);
    assert.equal(reasons.Rename, 'The model found no fair request for it: It is only a rename.');
    assert.match(reasons['Count the first price'], /^After 3 tries, .* gave away the solution/);
    assert.equal(api.requests.length, 7);
  });

  for (const signal of ['SIGINT', 'SIGKILL'])
    it(`goes on after ${signal} with the same commits, and neither tests nor buys anything twice`, async () => {
      const { cwd } = startShop();
      mendTotal(cwd);
      addDiscount(cwd);
      const api = await startApi({
        intercept: (_, count) => (count === 2 ? new Promise(() => undefined) : undefined),
      });
      const { child, ended } = startAssay(api, cwd, argsFor('node run.js'));
      await until(() => api.requests.length === 2);
      child.kill(signal);
      await ended;
      commit(cwd, 'Later');
      const { jobs } = await until(async () => {
        const { json } = await assay(api, cwd, 'run --json');
        return json.jobs[0].status !== 'running' && json;
      });
      const resume = `run ${jobs[0].id} --yes --json`;
      assert.equal((await assay(api, cwd, resume)).json.error.code, 'CONFIRMATION_NEEDED');
      const { json, stderr } = await assay(api, cwd, `${resume} --allow-exec`);
      assert.doesNotMatch(stderr, /Running the tests/);
      assert.deepEqual(
        [readJson(json.file).cases.length, Object.keys(reasonsOf(json)), api.requests.length],
        [2, ['Start'], 3],
      );
      assert.deepEqual((await assay(api, cwd, 'run --json')).json.jobs, []);
    });
});
