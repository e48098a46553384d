import assert from 'node:assert/strict';
import { executableCheck } from '../../../src/formats/checks/kinds';
import { restoredFor } from '../../../src/grading/execution/restore';
import { PROTECTED, roleOf } from '../../../src/own-work/commits/file-roles';
import { faultsOf, newNamesIn } from '../../../src/own-work/commits/giveaways';
import {
  scriptsRunBy,
  suggestTestCommand,
  withTests,
} from '../../../src/own-work/commits/test-command';
import { verifyCommit } from '../../../src/own-work/commits/verify';
import { pythonInstallsOf } from '../../../src/system/checkout/python-installs';
import { folder, write } from '../../support/files';

const snapshot = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));

describe("a commit's files", () => {
  it('are told apart by their paths', () => {
    const roles = {
      test: [
        'tests/data/a.json',
        'src/a.spec.ts',
        'a_test.go',
        'test_a.py',
        'test.js',
        'x/conftest.py',
      ],
      setting: [
        'package.json',
        'web/vitest.config.mts',
        '.mocharc.yml',
        'pyproject.toml',
        'pytest.ini',
      ],
      code: [
        'src/latest.js',
        'src/test-runner.ts',
        'contest.py',
        'src/testing.py',
        'locale/de.po',
        'src/history.ts',
      ],
      other: ['README.md', 'docs/conf.py', '.github/workflows/ci.yml', 'uv.lock', '.eslintrc'],
    };
    for (const [role, paths] of Object.entries(roles))
      for (const path of paths) assert.equal(roleOf(path), role, path);
  });

  it('are put back where an agent could weaken the tests, and nowhere else', () => {
    const kept = { 'tests/a.py': 'assert', 'tests/b.py': 'assert', 'setup.cfg': '' };
    const before = snapshot({ ...kept, 'app.py': 'old', 'tests/gone.py': 'old' });
    const planted = [
      'conftest.py',
      'pytest.py',
      'src/sitecustomize.py',
      'x.dist-info/entry_points.txt',
      'Pytest.ini',
      '.npmrc',
    ];
    const after = snapshot({
      ...Object.fromEntries(planted.map((path) => [path, 'exit'])),
      ...{
        'app.py': 'new',
        'more.py': 'new',
        'tests/a.py': 'pass',
        'tests/gone.py': 'old',
        'setup.cfg': '--co',
      },
    });
    const check = executableCheck.parse({
      type: 'command_succeeds',
      command: 'pytest',
      restore: PROTECTED,
      remove: ['tests/gone.py'],
    });
    assert.deepEqual(
      restoredFor(check, { before, after, calls: [] }).after,
      snapshot({ ...kept, 'app.py': 'new', 'more.py': 'new' }),
    );
  });
});

describe('a test command', () => {
  it('is suggested from what the repository has', async () => {
    const expected = [
      [{ 'package.json': { scripts: { test: 'jest' } } }, 'npm test'],
      [{ 'package.json': { scripts: { test: 'echo "Error: no test specified"' } } }, undefined],
      [{ 'package.json': '{', 'pyproject.toml': '[tool.pytest.ini_options]' }, 'python3 -m pytest'],
      [{ Makefile: 'all:\ntest: all\n' }, 'make test'],
      [{ 'tests/test_a.py': '' }, 'python3 -m unittest discover -s tests'],
      [{ 'test_a.py': '' }, 'python3 -m unittest'],
    ];
    for (const [files, command] of expected)
      assert.equal(await suggestTestCommand(folder(files)), command);
  });

  it('keeps the names of test files as text', () => {
    assert.equal(
      withTests('jest {tests}', ['-a.js', "$&; it's.js"]),
      String.raw`jest ./-a.js '$&; it'\''s.js'`,
    );
  });

  it('runs some files as scripts, and only looks at others', () => {
    const scripts = {
      pretest: 'eslint index.js',
      test: 'npm run unit && ./ci/after.sh',
      unit: 'node --no-warnings ci/run.js --require ./ci/hooks.js',
      start: 'node index.js',
    };
    const files = snapshot({
      'package.json': JSON.stringify({ scripts }),
      ...{ 'index.js': '', 'ci/run.js': '', 'ci/hooks.js': '', 'ci/after.sh': '' },
    });
    assert.deepEqual(scriptsRunBy('npm test', files).sort(), [
      'ci/after.sh',
      'ci/hooks.js',
      'ci/run.js',
    ]);
  });
});

describe("the runs of a commit's tests", () => {
  /** Each side passes or fails by its letters in turn, and then as the last one. */
  async function verdict(withIt, without, duration_ms = 100) {
    const runs = [];
    const replay = { check: { timeout_seconds: 5 }, ownChange: [...withIt], nothing: [...without] };
    const { reason } = await verifyCommit(replay, async (_, left) => {
      runs.push(left.length > 1 ? left.shift() : left[0]);
      return {
        outcome: { P: 'passed', F: 'failed', T: 'time_limit' }[runs.at(-1)],
        output: 'Oh.',
        duration_ms,
      };
    });
    return [reason, runs.join('')];
  }

  it('are five a side when they are quick, and two when they are slow', async () => {
    assert.deepEqual(await verdict('P', 'F'), [undefined, 'PFPFPFPFPF']);
    assert.deepEqual(await verdict('P', 'F', 20_000), [undefined, 'PFPF']);
    assert.deepEqual(await verdict('F', 'F', 20_000), [
      'Its tests fail even with its change. Their output: Oh.',
      'F',
    ]);
  });

  it('show a flaky test on either side, whichever way it first went', async () => {
    for (const sides of [
      ['PPPPF', 'F'],
      ['P', 'FFP'],
      ['FP', 'F'],
      ['P', 'PF'],
    ])
      assert.match((await verdict(...sides))[0], /flaky/, sides.join());
  });

  it('never take a time-out for the failure that is wanted', async () => {
    assert.deepEqual(await verdict('P', 'T'), ['Its tests timed out after 5 seconds.', 'PT']);
  });
});

describe("a commit's request", () => {
  const solution = {
    commit: 'abc1234def',
    before: snapshot({ 'cart.js': 'export function total(prices) { return sum(prices); }' }),
    codeDiff: `--- a/cart.js
+++ b/cart.js
@@ -1 +1,9 @@
 export function total(prices) { return sum(prices); }
+// Rounds half up, as the law asks.
+export function withTax(price, options = {}) {
+  if (price < 0) throw new RangeError("The price (net) is negative");
+  const inCents = Math.round(price * 100 * (1 + options.rate));
+  return inCents / 100 + sum(prices);
+}`,
    testsDiff: `+++ b/cart.test.js
+import { total, withTax } from './cart.js';
+assert.equal(withTax(19.99, { rate: 0.2 }), 23.99);
+assert.throws(() => withTax(-1), { message: 'The price (net) is negative' });`,
  };
  const names = newNamesIn(solution);
  const FAIR =
    'Add `withTax(price, options = {})`, like `sum(prices)`. `withTax(10, { rate: 0.1 })` is 11. Below 0 it throws "The price (net) is negative".';

  it('needs the new names that the tests use', () => {
    assert.deepEqual(names, { needed: ['withTax', 'rate'], internal: ['inCents'] });
    assert.deepEqual(faultsOf('Add withTaxes, by a rate.', solution, names).missing, ['withTax']);
  });

  it('may give a signature, an example, a message and code that is there already', () => {
    assert.deepEqual(faultsOf(FAIR, solution, names), { giveaways: [], missing: [] });
  });

  it('may not give a line however it is spaced, a private name, a test, a patch or the commit', () => {
    const leaks = [
      ['Use Math.round(price*100*(1+r)).', /line of the change: const inCents/],
      ['Keep it inCents.', /only the change has: inCents/],
      ['assert.equal(withTax(19.99, {rate: 0.2}), 23.99)', /line of the tests/],
      ['\n```diff\n+ x\n```', /patch/],
      ['See abc1234.', /names the commit/],
    ];
    for (const [text, fault] of leaks)
      assert.match(faultsOf(`${FAIR} ${text}`, solution, names).giveaways.join('\n'), fault);
  });
});

describe("a repository's own Python packages", () => {
  it('are found however they were made editable, and only within it', async () => {
    const root = folder({ 'a/x': '', 'b/pkg/x': '', 'c/mod/__init__.py': '', 'd/x': '' });
    write(`${root}/.venv/lib/python3.12/site-packages`, {
      'a.pth': `import site\n${root}/a\n${folder()}\n${root}/.venv/lib\n`,
      '__editable___b_finder.py': `MAPPING: dict[str, str] = {'pkg': '${root}/b/pkg'}`,
      '_editable_impl_c.py': `F.map_module('mod', '${root}/c/mod/__init__.py')`,
      'd.egg-link': `${root}/d\n.`,
      'a-1.dist-info/direct_url.json': { url: `file://${root}/a`, dir_info: { editable: true } },
    });
    const { editable, copied } = await pythonInstallsOf(root, process.env);
    assert.deepEqual([editable.sort(), copied], [['a', 'b', 'c', 'd'], []]);
  });
});
