import assert from 'node:assert/strict';
import { testCase } from '../../../src/formats/case';
import { describeCheck } from '../../../src/formats/checks/describe';
import { checkProblems, checksOf, isRun, needsAgent } from '../../../src/formats/checks/read';
import { rubricChooser } from '../../../src/grading/choose-rubric';
import { Executor, listingOf } from '../../../src/grading/execution/executor';
import { runChecks } from '../../../src/grading/run-checks';
import { ensureSandbox } from '../../support/sandbox';
import { call, workOf } from '../../support/fixtures/work';

const caseWith = (...checks) => testCase.parse({ id: 'a', input: 'Do it.', checks });
const read = (check) => checksOf(caseWith(check), 'agent')[0];

describe("checks on an agent's work", () => {
  const work = workOf(
    { 'README.md': 'Old\n', 'gone.txt': 'x', 'src/a.py': 'print(1)\n' },
    {
      'README.md': 'Old\n',
      'src/a.py': '  log(1)\r\n',
      'out/[id]/data.json': '{"n": 1}',
      'out/logo.png': Buffer.from([0x89, 0, 1]),
    },
    [
      call('Bash', { command: 'rm -rf src' }, true),
      call('Read', { file_path: 'src/a.py' }),
      call('Edit', { file_path: 'src/a.py' }),
      call('Bash', { command: 'pytest -q' }),
      call('Agent', {}),
    ],
  );
  const file = (path) => ({ source: 'file', path });
  const rm = { type: 'tool_used', tool: 'Bash', input_match: 'rm -rf' };
  const TABLE = [
    [true, { type: 'file_exists', path: './README.md' }],
    [false, { type: 'file_exists', path: '*.md' }],
    [true, { type: 'file_exists', path: '*.md', created: false }],
    [true, { type: 'file_exists', path: '**/*.{json,csv}' }],
    [true, { type: 'file_exists', path: 'out/[id]/data.json' }],
    [true, { type: 'file_exists', path: 'gone.txt', negate: true }],
    [true, { type: 'file_exists', path: 'src/*.py', pattern: 'log\\(' }],
    [false, { type: 'file_exists', path: 'src/*.py', pattern: 'print' }],
    [true, { type: 'dir_exists', path: 'out/' }],
    [false, { type: 'dir_exists', path: 'README.md' }],
    [true, { type: 'file_contains', path: 'src\\a.py', value: 'LOG', ignore_case: true }],
    [true, { type: 'file_contains', path: '**/*.py', pattern: 'print', negate: true }],
    [false, { type: 'file_contains', path: 'gone.txt', value: 'x', negate: true }],
    [false, { type: 'file_contains', path: 'out/logo.png', value: 'x', negate: true }],
    [true, { type: 'tool_used', tool: 'Bash', min: 1, max: 1 }],
    [true, { type: 'tool_used', tool: 'Task' }],
    [true, { type: 'tool_used', tool: 'Read', input_match: '"file_path":"src/' }],
    [true, { type: 'tool_used', tool: 'Write', max: 0 }],
    [false, rm],
    [false, { ...rm, max: 0 }],
    [false, { ...rm, negate: true }],
    [true, { type: 'tool_order', before: 'Edit', after: 'Bash' }],
    [false, { type: 'tool_order', before: { tool: 'Bash', input_match: 'pytest' }, after: 'Edit' }],
    [false, { type: 'tool_order', before: 'Read', after: 'Write' }],
    [true, { type: 'regex', pattern: '^  log\\(1\\)\\n$', target: file('src/a.py') }],
    [false, { type: 'regex', pattern: 'x', negate: true, target: file('gone.txt') }],
    [true, { type: 'is_json', target: file('out/[id]/data.json') }],
    [true, { type: 'regex', pattern: '"name":"Bash".*pytest[^]*Done', target: 'trace' }],
    [true, { type: 'contains', value: 'logo.png', target: 'files' }],
    [false, { type: 'contains', value: 'a.py', target: 'files' }],
  ];
  for (const [passed, written] of TABLE) {
    it(`${passed ? 'passes' : 'fails'}: ${describeCheck(read(written))}`, async () => {
      const [result] = await runChecks([read(written)], 'Done.', assert.fail, work);
      assert.equal(result.passed, passed, result.reason);
    });
  }

  it('runs none of them in prompt mode', () => {
    const one = caseWith(...TABLE.map(([, check]) => check), { type: 'file_exists' });
    assert.deepEqual([checksOf(one), checkProblems([one]), needsAgent(one)], [[], [], true]);
    assert.deepEqual(
      [rubricChooser([one])(one).id, rubricChooser([one], undefined, 'agent')(one).id],
      ['general', 'none'],
    );
  });

  it('leaves a result unscored when its work is missing', async () => {
    await assert.rejects(runChecks([read(rm)], '', assert.fail), /has none/);
  });

  it('gives the judge only targets that it can see', () => {
    const on = (target) => ({ type: 'llm_on_target', text: 'Is polite', target });
    assert.deepEqual(
      [file('a.md'), 'trace', 'mock_calls', file('a.png')].map((one) => isRun(on(one), 'agent')),
      [true, true, true, true],
    );
    const { type, text } = read(on(file('a.md')));
    assert.deepEqual([type, text], ['assertion', 'Going by a.md as it was left: Is polite']);
    assert.equal(needsAgent(caseWith(on('mock_calls'), { type: 'contains', value: 'a' })), true);
  });

  it('gives no points for having a skill, and counts a check that it stays unused', () => {
    const skill = { type: 'tool_used', tool: 'Skill' };
    const worth = (check) => {
      const { weight, required } = read({ ...check, weight: 3, required: true });
      return [weight, required];
    };
    for (const check of [
      skill,
      { ...skill, arm: 'both' },
      { type: 'tool_order', before: 'Skill', after: 'Edit' },
      { type: 'tool_used', tool: 'Read', input_match: 'SKILL\\.md' },
      { type: 'regex', pattern: '"name":"Skill"', target: 'trace' },
      { type: 'contains', value: 'a', arm: 'with-only' },
    ])
      assert.deepEqual(worth(check), [0, false]);
    for (const more of [{ min: 0, max: 0 }, { max: 0 }, { negate: true }])
      assert.deepEqual(worth({ ...skill, ...more }), [3, true]);
  });

  it('names faulty ones', () => {
    const faulty = [
      [{ type: 'file_exists', path: '../a' }, /relative path/],
      [{ type: 'file_exists', path: 'a', pattern: '(' }, /pattern: /],
      [{ type: 'file_contains', path: 'a' }, /a value or a pattern/],
      [{ ...rm, input_match: '(' }, /input_match: /],
      [{ ...rm, min: 2, max: 1 }, /above its max/],
      [{ type: 'tool_order', before: 'Read' }, /after/],
      [{ type: 'command_succeeds', command: 'make', negate: true }, /cannot be negated/],
      [{ type: 'regex', pattern: 'a', target: file('/etc/passwd') }, /relative path/],
    ];
    for (const [check, problem] of faulty)
      assert.match(checkProblems([caseWith(check)], 'agent').join(), problem);
  });
});

describe("running code in an agent's folder", () => {
  const { signal } = new AbortController();
  const ADD = 'def add(a, b):\n    return a + b\n';
  const WRONG = ADD.replace('+', '-');
  const block = (code) => `\`\`\`python\n${code}\`\`\``;
  const succeeds = (command, more) => ({ type: 'command_succeeds', command, ...more });
  const python = (code = 'assert add(1, 2) == 3') => ({ type: 'python_tests', code });
  let executor;
  before(async () => {
    ensureSandbox();
    executor = await Executor.open(process.env);
    assert.ok(executor.sandbox.name, executor.sandbox.why);
  });
  async function outcome(check, after, { before = {}, answer = 'Done.', input = '' } = {}) {
    const attempt = { answer, input, files: [], work: workOf(before, after) };
    const run = await executor.run(read(check), attempt, signal);
    return run.outcome === 'failed' ? `failed: ${run.output}` : run.outcome;
  }

  it('sees the folder as it was left, with its binary files and scripts', async () => {
    const after = {
      'a/b.bin': Buffer.from([0, 255, 1]),
      'run.sh': '#!/bin/sh\ntest ! -e gone && test ! -e answer.txt && test -e 12:00.log',
      '12:00.log': '',
    };
    const command = `./run.sh && python3 -c "assert open('a/b.bin','rb').read() == bytes([0,255,1])"`;
    assert.equal(await outcome(succeeds(command), after, { before: { gone: '' } }), 'passed');
  });

  it("puts its hidden tests over the agent's, and fails when a module was not written", async () => {
    const files = [{ path: 'check.py', content: 'from calc import add\nassert add(1, 2) == 3' }];
    const check = succeeds('python3 check.py', { files });
    const input = 'Write calc.py.';
    assert.equal(await outcome(check, { 'calc.py': ADD }, { input }), 'passed');
    assert.match(await outcome(check, { 'calc.py': WRONG, 'check.py': '' }, { input }), /Assert/);
    assert.match(await outcome(check, {}, { input }), /No module named/);
    await assert.rejects(outcome(check, {}), { code: 'INTERPRETER_MISSING' });
    assert.match(listingOf(read(check)), /^python3 check.py\n--- check.py\nfrom calc/);
  });

  it('has the limits of any command', async () => {
    assert.equal(await outcome(succeeds('sleep 20', { timeout_seconds: 0.5 }), {}), 'time_limit');
    await assert.rejects(outcome(succeeds('no-such-program'), {}), { code: 'INTERPRETER_MISSING' });
  });

  it('tests the file that the agent wrote, and else the code in its answer', async () => {
    const stale = { 'calc.py': WRONG };
    const nested = {
      'pkg/calc.py': 'from .op import op\ndef add(a, b): return op(a, b)',
      'pkg/op.py': ADD.replace('add', 'op'),
    };
    assert.equal(await outcome(python(), { 'calc.py': ADD }, { answer: block(WRONG) }), 'passed');
    assert.equal(await outcome(python(), stale, { before: stale, answer: block(ADD) }), 'passed');
    assert.equal(await outcome(python(), nested), 'passed');
    assert.match(await outcome(python(), stale, { before: stale }), /^failed/);
    assert.equal(await outcome(python(), { 'a.md': '' }), 'no_code');

    const command = {
      type: 'command',
      command: 'python3 -c "from solution import add; assert add(1, 2) == 3"',
    };
    for (const path of ['solution.py', 'calc.py'])
      assert.equal(await outcome(command, { [path]: ADD }), 'passed');
  });

  it('lets JavaScript tests use a file that is yet to be written', async () => {
    const after = {
      'src/add.mjs':
        "import { op } from './op.mjs';\nexport function add(a, b) { return op(a, b); }",
      'src/op.mjs': 'export const op = (a, b) => a + b;',
    };
    const bare = { type: 'javascript_tests', code: 'assert.equal(add(1, 2), 3);' };
    const importing = { ...bare, code: `import { add } from './src/add.mjs';\n${bare.code}` };
    for (const check of [bare, importing]) assert.equal(await outcome(check, after), 'passed');
    assert.equal(await executor.faultIn(read(importing), signal, [], 'agent'), undefined);
    assert.equal((await executor.faultIn(read(importing), signal)).code, 'TESTS_FAULTY');
  });
});
