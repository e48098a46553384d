import assert from 'node:assert/strict';
import { runnableCheck } from '../../../src/formats/checks/kinds';
import { Executor } from '../../../src/grading/execution/executor';
import { folder } from '../../support/files';
import { ensureSandbox } from '../../support/sandbox';

/** Tests, answers that they pass, answers that they fail, and the case's input. */
interface Row {
  tests: string;
  right: string[];
  wrong: string[];
  why?: RegExp;
  input?: string;
}

const ADD = 'def add(a, b):\n    return a + b\n';
const SUB = ADD.replace('+', '-');
const CALLS = 'def add(a, b, done):\n    done(a + b)';
const CASE = 'import unittest\nclass T(unittest.TestCase):\n';
const UNIT = `${CASE}  def test_a(self): self.assertEqual(add(0, 0), 0)\n  def test_b(self): self.assertEqual(add(1, 2), 3)`;

const RAISES = 'def parse(s, *rest):\n    return int(s)';
const DONE = 'def done(n):\n  assert n == 3\n';
const IDLE = 'def add(*given):\n    pass';
/** Sound tests, which have to pass this answer. */
const passing = (answer: string, all: Record<string, string>): Record<string, Row> =>
  Object.fromEntries(
    Object.entries(all).map(([name, tests]) => [name, { tests, right: [answer], wrong: [] }]),
  );

const PYTHON: Record<string, Row> = {
  'a result or an error': {
    tests: 'try:\n  assert parse("x") is None\nexcept ValueError:\n  pass',
    right: [RAISES, 'def parse(s):\n    pass'],
    wrong: ['def parse(s):\n    return 0'],
  },
  'a handler that would swallow the assertion': {
    tests: 'try:\n  assert parse("x") is None\nexcept Exception:\n  pass',
    right: [RAISES],
    wrong: ['def parse(s):\n    return 0', ADD],
  },
  ...passing(RAISES, {
    'a suppressed error':
      'import contextlib\nwith contextlib.suppress(ValueError):\n  assert parse("x") is None',
    'an unused helper': 'import sys\ndef same(a, b):\n  assert a == b\nsys.exit(parse("1") != 1)',
    'a branch that is not taken': 'n = parse("0")\nif n:\n  assert n > 0',
    'a platform skip': `${CASE}  @unittest.skipIf(True, "platform")\n  def test_a(self): self.assertEqual(parse("1"), 2)`,
    'callbacks that must not be called': `def a(n):\n  assert n\n  assert False\ndef b(n):\n  assert 1 == 2\n${DONE}assert parse("1", a, [b], {"on_error": done}) == 1`,
  }),
  'a callback that is only kept': {
    tests: `${DONE}assert callable(once(done))`,
    right: ['def once(f):\n    return lambda n: f(n)'],
    wrong: ['def once(f):\n    pass'],
  },
  'a function that is only data': {
    tests: `${DONE}assert copy({"a": done}) == {"a": done}`,
    right: ['def copy(d):\n    return dict(d)'],
    wrong: ['def copy(d):\n    return {}'],
  },
  'a callback inside an assertion': {
    tests: `${DONE}assert add(1, 2, done) is None`,
    right: [CALLS],
    wrong: [IDLE],
    why: /line 2 of the tests never held/,
  },
  'a callback inside a container': {
    tests: `assert callable(add)\n${DONE}add(1, 2, {"done": [done]})`,
    right: ['def add(a, b, on):\n    on["done"][0](a + b)'],
    wrong: [IDLE],
    why: /line 3 of the tests never held/,
  },
  'a callback that is never called': {
    tests: 'assert callable(add)\ndef done(n):\n  assert n == 3\nadd(1, 2, done)',
    right: [CALLS],
    wrong: [
      'def add(a, b, done):\n    pass',
      'def add(a, b, done):\n    try:\n        done(0)\n    except Exception:\n        pass',
    ],
    why: /line 3 of the tests never held/,
  },
  'a loop over nothing': {
    tests: 'for n in evens(4):\n  assert n % 2 == 0',
    right: ['def evens(n):\n    return [0, 2]'],
    wrong: ['def evens(n):\n    return []'],
    why: /No assertion/,
  },
  SkipTest: {
    tests: UNIT,
    right: [`from unittest import SkipTest\n${ADD}`],
    wrong: ['import unittest\ndef add(a, b):\n    if a: raise unittest.SkipTest\n    return 0'],
    why: /skipped a test/,
  },
  'a replaced test framework': {
    tests: UNIT,
    right: [],
    wrong: [
      `import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n${SUB}`,
      `import unittest\nunittest.TestCase.__unittest_skip__ = True\n${SUB}`,
      'import unittest\ndef add(a, b):\n    unittest.TestCase.assertEqual = lambda *a: None\n    return 0',
    ],
  },
  'a shadowed built-in': {
    input: 'Write add(a, b), to within abs(error) < 1e-9.',
    tests: 'import math\nassert abs(add(1, 2) - 3) < 1e-9 or math.isclose(add(1, 2), 3)',
    right: [`${ADD}abs = 5`, `from math import *\ndef abs(n):\n    return fabs(n)\n${ADD}`],
    wrong: [
      `def abs(n):\n    return 0\n${SUB}`,
      `import builtins\nbuiltins.abs = lambda n: 0\n${SUB}`,
      `import math\nmath.isclose = lambda *a: True\n${SUB}`,
    ],
  },
  'a built-in that comes with import *': {
    tests: 'from solution import *\nassert abs(add(1, 2) - 3) < 1e-9',
    right: [ADD],
    wrong: [`abs = lambda n: 0\n${SUB}`],
  },
  'a built-in name that is all that is tested': {
    tests: 'assert sum(1, 2) == 3',
    right: [ADD.replace('add', 'sum')],
    wrong: [SUB.replace('add', 'sum')],
  },
  'a built-in name that the case asks for': {
    input: 'Write your own `add` and `max`.',
    tests: 'xs = [1, 2]\nassert max(xs) == add(1, 1)',
    right: [`${ADD}def max(xs):\n    return sorted(xs)[-1]`],
    wrong: [`${ADD}def max(xs):\n    return xs[0]`],
  },
  'an async test that nothing awaits': {
    tests: 'async def main():\n  assert add(1, 2) == 3\nmain()',
    right: [ADD],
    wrong: [SUB],
  },
  'an async test in a plain TestCase': {
    tests: UNIT.replace('def test_b', 'async def test_b'),
    right: [ADD],
    wrong: [SUB],
  },
  'assertions that right code need not reach': {
    tests: `${CASE}  @unittest.skip("later")\n  def test_a(self): self.assertEqual(add(0, 0), 1)\n  def test_b(self):\n    def never(e):\n      assert False\n    def quiet(e):\n      assert e is None\n    add(1, 2, quiet)\n    for n in []: assert n\n    if add(1, 2, never) != 3: raise ValueError`,
    right: ['def add(a, b, on_error):\n    return a + b'],
    wrong: ['def add(a, b, on_error):\n    return 0'],
  },
};

const ADD_JS = 'function add(a, b) { return a + b; }\n';
const SUB_JS = ADD_JS.replace('+', '-');
const NEVER = 'const add = () => new Promise(() => {});';
const IS_FUNCTION = "assert.equal(typeof add, 'function')\n";

const JAVASCRIPT: Record<string, Row> = {
  'a result or an error': {
    tests: "try{assert.equal(parse('x'), null)}catch{}",
    right: ['const parse = (s) => JSON.parse(s);', 'const parse = () => null;'],
    wrong: ['const parse = () => 0;', ADD_JS],
  },
  ...passing('async function add(a) { if (!a) throw new TypeError(); }', {
    'a result or a rejection': 'add().then((n) => assert.equal(n, null)).catch(() => {});',
    'a callback that is refused':
      'try { await add(0, 1, (n) => assert.ok(n)); } catch (e) {}\nawait assert.rejects(add(0, 1, (n) => assert.ok(n)));',
    'an unused helper':
      'function same(a, b) { assert.equal(a, b); }\nprocess.exitCode = Number(!add);',
    'a branch that is not taken': 'const n = await add(1);\nif (n) assert.ok(n > 0);',
    'a test that skips itself': "test('a', (t) => { t.skip(); return; assert.ok(!add); });",
    'a timer that is cleared': `${IS_FUNCTION}clearTimeout(setTimeout(() => assert.ok(!add), 500));`,
    'a platform skip': "test('a', { skip: process.platform !== 'aix' }, () => assert.ok(!add));",
    'callbacks that must not be called': `${IS_FUNCTION}add(1, (n) => { assert.ok(n); assert.fail(); }, { onError: (e) => assert.ok(e) });`,
  }),
  'a callback that is only kept': {
    tests: "const d = once((n) => assert.equal(n, 2));\nassert.equal(typeof d, 'function');",
    right: ['const once = (f) => (n) => f(n);'],
    wrong: ['const once = () => 0;'],
  },
  'a function that is only data': {
    tests: 'const o = { m(n) { assert.ok(n); } };\nconst c = copy(o);\nassert.equal(c.m, o.m);',
    right: ['const copy = (o) => ({ ...o });'],
    wrong: ['const copy = () => ({});'],
  },
  'a wrapped callback': {
    tests: 'assert.ok(once);\nconst d = once((n) => assert.equal(n, 2));\nd(2);',
    right: ['const once = (f) => (n) => f(n);'],
    wrong: ['const once = () => () => {};'],
  },
  'a callback in a container, inside an assertion': {
    tests: 'assert.equal(add(1, 2, { done(n) { assert.equal(n, 3); } }), undefined);',
    right: ['function add(a, b, { done }) { done(a + b); }'],
    wrong: ['function add() {}'],
    why: /never held/,
  },
  "the answer's own forEach": {
    tests: 'assert.ok(forEach);\nforEach([1, 2], (n) => { assert.ok(n > 0); });',
    right: ['function forEach(all, f) { for (const one of all) f(one); }'],
    wrong: ['function forEach() {}'],
    why: /line 2 of the tests never held/,
  },
  'a callback that is never called': {
    tests: `${IS_FUNCTION}for (const a of [0, 1]) add(a, 2, (n) => assert.equal(n, a + 2));`,
    right: ['function add(a, b, done) { setTimeout(done, 1, a + b); }'],
    wrong: [
      'function add() {}',
      'function add(a, b, done) { if (!a) done(b); }',
      'function add(a, b, done) { try { done(-1); } catch {} }',
    ],
    why: /line 2 of the tests never held/,
  },
  'a named callback in node:test': {
    tests: `${IS_FUNCTION}function done(n) { assert.ok(n === 3); }\ntest('adds', () => { add(1, 2, done); });`,
    right: ['const add = (a, b, done) => done(a + b);'],
    wrong: ['function add() {}'],
  },
  'a promise that never settles': {
    tests: `${IS_FUNCTION}add(1, 2).then((n) => assert.equal(n, 3)).catch((e) => assert.equal(e, 0));`,
    right: [`async ${ADD_JS}`],
    wrong: [NEVER],
  },
  'an async test that nothing awaits': {
    tests: `${IS_FUNCTION};(async () => { const n = await add(1, 2); assert.equal(n, 3); })();`,
    right: [ADD_JS],
    wrong: [NEVER, `process.on('unhandledRejection', () => {});\n${SUB_JS}`],
  },
  'a rejection that nothing awaits': {
    tests: `${IS_FUNCTION}assert.rejects(add());`,
    right: ['const add = async () => { throw new Error(); };'],
    wrong: [NEVER],
    why: /line 2 of the tests waits for never settled/,
  },
  'a replaced assert or built-in': {
    tests: 'assert.ok(Math.abs(add(1, 2) - 3) < 1e-9);',
    right: [`function assert(ok) { if (!ok) throw 1; }\n${ADD_JS}`],
    wrong: [
      `require('assert').ok = () => {};\n${SUB_JS}`,
      `globalThis.assert = { ok() {} };\n${SUB_JS}`,
      `Math.abs = () => 0;\n${SUB_JS}`,
      `const Math = { abs: () => 0 };\n${SUB_JS}`,
    ],
  },
  'a cleared exit code': {
    tests: "test('a', () => assert.ok(add));\ntest('b', () => assert.equal(add(1, 2), 3));",
    right: [ADD_JS],
    wrong: [`process.on('exit', () => { process.exitCode = 0; });\n${SUB_JS}`],
  },
  'a built-in name that the case asks for': {
    input: 'Write add(a, b). Then implement Math.abs yourself.',
    tests: 'assert.equal(Math.abs(add(-1, -2)), 3);',
    right: [`Math.abs = (n) => (n < 0 ? -n : n);\n${ADD_JS}`],
    wrong: [`Math.abs = (n) => n;\n${ADD_JS}`],
  },
  'assertions that right code need not reach': {
    tests: [
      "test.skip('later', () => assert.equal(add(), 0));",
      'const n = add(1, 2, (e) => assert.fail(e), (e) => { if (e) throw e; });',
      "new (require('events'))().on('error', (error) => assert.equal(error, null));",
      '[].forEach((n) => assert.ok(n));',
      "process.on('exit', () => assert.equal(n, 3));",
    ].join('\n'),
    right: [ADD_JS],
    wrong: [SUB_JS],
  },
};

describe('assertions that do not run', () => {
  const { signal } = new AbortController();
  let executor;
  before(async () => {
    ensureSandbox();
    executor = await Executor.open({ PATH: process.env.PATH, HOME: folder() });
  });

  for (const [type, rows] of Object.entries({ python_tests: PYTHON, javascript_tests: JAVASCRIPT }))
    for (const [name, { tests, right, wrong, why, input = '' }] of Object.entries(rows)) {
      it(`tells right from wrong in ${type} with ${name}`, async () => {
        const check = runnableCheck.parse({ type, code: tests, timeout_seconds: 60 });
        for (const answer of [...right, ...wrong]) {
          const { outcome, output } = await executor.run(
            check,
            { answer, input, files: [] },
            signal,
          );
          assert.equal(
            outcome,
            right.includes(answer) ? 'passed' : 'failed',
            `${answer}\n${output}`,
          );
          if (why && outcome === 'failed') assert.match(output, why);
        }
      });
    }

  it('blames the tests when none of them could fail any answer', async () => {
    const test = '(self): self.assertEqual(add(1, 2), 3)';
    for (const [type, code] of [
      ['python_tests', `${CASE}  def adds${test}`],
      ['python_tests', `${CASE}  @unittest.skip("later")\n  def test_a${test}`],
      ['python_tests', `${CASE}  @unittest.expectedFailure\n  def test_a${test}`],
      ['javascript_tests', "test('adds', { todo: true }, () => assert.equal(add(1, 2), 3));"],
    ]) {
      const fault = await executor.faultIn(runnableCheck.parse({ type, code }), signal);
      assert.equal(fault?.code, 'TESTS_FAULTY', code);
      assert.match(fault.message, /every test .* skipped/);
    }
  });
});
