import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import which from 'which';
import { runnableCheck } from '../../../src/formats/checks/kinds';
import { checksOf } from '../../../src/formats/checks/read';
import { commandLine, Executor } from '../../../src/grading/execution/executor';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { bubblewrap } from '../../../src/system/sandbox/bubblewrap';
import { installOf } from '../../../src/system/sandbox/installs';
import { runJob } from '../../../src/system/sandbox/command';
import { openSandbox } from '../../../src/system/sandbox/sandbox';
import { seatbelt } from '../../../src/system/sandbox/seatbelt';
import { folder, until, write } from '../../support/files';
import { ensureSandbox } from '../../support/sandbox';

const SECRET = 'planted-secret-4711';
const ADD = 'def add(a, b):\n    return a + b\n';
const ADD_JS = 'function add(a, b) { return a + b; }\n';
const checkOf =
  (type, field, usual) =>
  (text = usual, more = {}) =>
    runnableCheck.parse({ type, [field]: text, ...more });
const python = checkOf('python_tests', 'code', 'assert add(1, 2) == 3');
const javascript = checkOf('javascript_tests', 'code', 'assert.equal(add(1, 2), 3);');
const command = checkOf('command', 'command');

/** A folder of shell scripts. */
function programs(scripts, dir = folder()) {
  for (const [path, text] of Object.entries(scripts)) {
    write(dir, { [path]: `#!/bin/sh\n${text}\n` });
    chmodSync(join(dir, path), 0o755);
  }
  return dir;
}

/** A folder for the PATH that has only these programs. */
function only(paths) {
  const dir = folder();
  for (const [name, path] of Object.entries(paths)) symlinkSync(path, join(dir, name));
  return dir;
}

describe('running code', () => {
  let executor, home, realPython;
  before(async () => {
    ensureSandbox();
    home = folder({ 'secret.txt': SECRET });
    process.env.ASSAY_TEST_SECRET = SECRET;
    realPython = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'])
      .toString()
      .trim();
    executor = await open(process.env.PATH);
    assert.ok(executor.sandbox.name, executor.sandbox.why);
  });
  after(() => delete process.env.ASSAY_TEST_SECRET);

  const open = (...dirs) =>
    Executor.open({ PATH: dirs.join(delimiter), HOME: home, TOKEN: SECRET });
  const run = (check, answer, { on = executor, signal, ...more } = {}) =>
    on.run(
      check,
      { answer, input: '', files: [], ...more },
      signal ?? new AbortController().signal,
    );
  /** Runs rows of outcome, check, answer and options. */
  const expect = (...rows) =>
    Promise.all(
      rows.map(async ([outcome, ...row]) => {
        const result = await run(...row);
        assert.equal(
          result.outcome,
          outcome,
          `${row[1]}\n${JSON.stringify(row[0])}\n${result.outcome}: ${result.output}`,
        );
        return result;
      }),
    );

  describe('Python tests', () => {
    it('passes right code, shows why wrong code fails, and finds none in prose', async () => {
      const [, wrong] = await expect(
        ['passed', python(), `${ADD}if __name__ == '__main__':\n    input()`],
        ['failed', python(), ADD.replace('+', '-')],
        ['failed', python(), 'def add(a, b:\n    return'],
        ['no_code', python(), 'I would add them.'],
      );
      assert.match(wrong.output, /assert add\(1, 2\) == 3[^]*AssertionError$/);
      assert.doesNotMatch(wrong.output, /run\.py|scratch/);
    });

    it('fails an answer that exits early', () =>
      expect(
        ['failed', python(), `${ADD}import sys\nsys.exit(0)`],
        ['failed', python(), 'import os\ndef add(a, b):\n    os._exit(0)'],
        ['failed', python('add(1, 2)\nexit(0)'), 'def add(a, b):\n    exit(0)'],
        ['passed', python('exit(0 if add(1, 2) == 3 else 1)'), ADD],
      ));

    it('runs tests that nothing calls, and none twice', () => {
      const unit =
        'import unittest\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(add(1, 2), 3)\n';
      const forms = [
        'def test_add():\n  assert add(1, 2) == 3',
        'class TestAdd:\n  async def test_add(self): assert add(1, 2) == 3',
        'class AddTests:\n  def test_add(self): assert add(1, 2) == 3',
        "if __name__ == '__main__':\n  assert add(1, 2) == 3",
        unit,
        `${unit}unittest.main(exit=False)`,
      ];
      return expect(
        ...forms.map((tests) => ['passed', python(tests), ADD]),
        ...forms.map((tests) => ['failed', python(tests), ADD.replace('+', '-')]),
        [
          'passed',
          python('def test_a():\n  bump()\n  assert n == 1\ntest_a()'),
          'n = 0\ndef bump():\n  global n\n  n += 1',
        ],
      );
    });

    it("completes a HumanEval prompt with a function or a body, but not with the prompt's own code", () => {
      const input =
        'from typing import List\n\ndef one():\n    return 1\n\ndef count(xs: List[int]):\n    """Counts."""\n';
      const check = python('def check(f):\n    assert f([5, 6]) == 2\ncheck(count)', {
        entry_point: 'count',
      });
      const body = '    n = 0\n    for x in xs:\n        n += one()\n    return n\n';
      const own = 'def check(xs):\n    return len(xs)\ndef count(xs):\n    return check(xs)';
      return expect(
        ...[
          body,
          body.trim(),
          `\`\`\`\n${body}\`\`\``,
          `def count(xs: List[int]):\n${body}`,
          own,
        ].map((answer) => ['passed', check, answer, { input }]),
        ['failed', check, '    return 0', { input }],
        ['failed', check, 'x = 1', { input: `Tidy this:\n\`\`\`python\n${input}${body}\`\`\`` }],
      );
    });

    it('runs an imported MBPP problem', async () => {
      const record = {
        task_id: 1,
        text: 'Write a function for the area of a circle.',
        code: 'import math\r\ndef test_area(r):\r\n\treturn math.pi * r * r',
        test_setup_code: 'radius = 2',
        test_list: ['assert math.isclose(test_area(radius), 12.566, rel_tol=1e-3)'],
      };
      const { body } = await BASELINES.readPath(join(folder({ 'a.jsonl': record }), 'a.jsonl'), {});
      const [{ input, expected_output }] = body.cases;
      const [check] = checksOf(body.cases[0]);
      await expect(
        ['passed', check, expected_output, { input }],
        ['failed', check, expected_output.replace('* r * r', '* r'), { input }],
      );
    });
  });

  describe('JavaScript tests', () => {
    it('reads plain code, CommonJS and ES modules', () =>
      expect(
        ...[
          `const assert = require('assert');\n${ADD_JS}if (require.main === module) throw 1;`,
          'module.exports = { add: (a, b) => a + b };',
          `import os from 'node:os';\nconst add = (a, b) => a + b;`,
          `export default ${ADD_JS}`,
        ].map((answer) => ['passed', javascript(), answer]),
        [
          'passed',
          javascript(undefined, { entry_point: 'add' }),
          'export default (a, b) => a + b;',
        ],
        [
          'passed',
          javascript("const assert = require('assert');\nassert(await add(1, 2));", {
            memory_mb: 128,
          }),
          `export ${ADD_JS}`,
        ],
        ['failed', javascript(), `${ADD_JS}process.exit(0);`],
        ['failed', javascript('await add();'), 'const add = () => new Promise(() => {});'],
      ));

    it('lets the tests import or require the solution, whatever its form', () => {
      const tests = [
        'import { add as sum } from "./solution.js";',
        'import * as all from "./solution";\nconst sum = all.add;',
        'const { add: sum } = require("./solution.js");',
      ].map((head) => javascript(`${head}\nassert.equal(sum(1, 2), 3);`));
      const answers = [ADD_JS, `export ${ADD_JS}`, `${ADD_JS}module.exports = add;`];
      return expect(
        ...tests.flatMap((check) => answers.map((answer) => ['passed', check, answer])),
        ...tests.map((check) => ['failed', check, 'function other() {}']),
        ['passed', javascript('import sum from "./solution.js";\nassert(sum(1, 2));'), answers[2]],
      );
    });

    it("outlives the answer's timers, but waits for those that call the tests", () => {
      const live = (ms) => `${ADD_JS}setInterval(() => {}, ${ms});`;
      const later = 'function add(a, b, done) { setInterval(() => done(a + b), 100); }';
      const brief = { timeout_seconds: 3 };
      return expect(
        ['passed', javascript(), live(10)],
        ['passed', javascript("it('adds', () => assert.equal(add(1, 2), 3));"), live(60_000)],
        ['failed', javascript("it('adds', () => assert.equal(add(1, 2), 4));"), live(60_000)],
        ['passed', javascript('add(1, 2, (n) => assert.equal(n, 3));', brief), later],
        ['failed', javascript('add(1, 2, (n) => assert.equal(n, 4));'), later],
      );
    });

    it('waits for every kind of test', () => {
      const forms = [
        "import test from 'node:test';\ntest('adds', () => assert.equal(add(1, 2), 3));",
        "describe('add', () => it('adds', async () => assert.equal(add(1, 2), 3)));",
        'function testAdd() { console.assert(add(1, 2) === 3); }',
        'setTimeout(() => process.exit(add(1, 2) === 3 ? 0 : 1), 5);',
      ];
      return expect(
        ...forms.map((tests) => ['passed', javascript(tests), ADD_JS]),
        ...forms.map((tests) => ['failed', javascript(tests), ADD_JS.replace('+', '-')]),
      );
    });
  });

  describe('commands', () => {
    it("has the code, the answer, the attachments and the check's files", () => {
      const test = {
        path: 't.py',
        content: "from solution import add\nassert add(1, 2) == int(open('d/n').read())",
      };
      const files = [
        { path: 't.py', content: 'fail' },
        { path: 'd/n', content: '3' },
        { path: '../out', content: '' },
        { path: 'gone' },
      ];
      const check = command('python t.py && test ! -e gone', { files: [test] });
      return expect(
        ['passed', check, ADD, { files }],
        ['no_code', check, 'No.', { files }],
        ['passed', command('test "$(node solution.js)" = 3'), 'console.log(3);'],
        [
          'passed',
          command('sh a.sh', { answer_file: 'a.sh' }),
          '```\nexit 1\n```\n```bash\nexit 0\n```',
        ],
        ['passed', command('grep -q solution answer.txt'), 'There is no solution.'],
        ['passed', command('sleep 60 &'), ''],
      );
    });

    it('lets no answer pass its failure off as a fault of the set-up', () => {
      const answer =
        "import sys\nsys.stderr.write('bwrap: execvp python3: No such file')\nsys.exit(127)";
      return expect(
        ['failed', command('python3 solution.py'), answer],
        ['failed', python(), answer],
      );
    });

    it('fails an early exit when the script leaves a sign at its end', () => {
      const content =
        'from solution import add\nassert add(1, 2) == 3\nopen("finished", "w").close()';
      const check = command('python3 check.py && test -e finished', {
        files: [{ path: 'check.py', content }],
      });
      return expect(['passed', check, ADD], ['failed', check, `${ADD}import sys\nsys.exit(0)`]);
    });

    it('is shown in full for consent', () => {
      assert.equal(commandLine(command(`a\n${'b'.repeat(900)}`)), `a ⏎ ${'b'.repeat(900)}`);
      assert.equal(commandLine(python()), "python3: the answer, then the case's tests");
    });
  });

  describe('faulty tests', () => {
    const { signal } = new AbortController();
    const script = (content, line = 'python3 check.py') =>
      command(line, { files: [{ path: 'check.py', content }] });
    const refuses = (code, ...rows) =>
      Promise.all(
        rows.map(async ([check, message]) => {
          const fault = await executor.faultIn(check, signal);
          assert.equal(fault?.code, code, JSON.stringify(check));
          assert.match(fault.message, message);
          await assert.rejects(run(check, ADD), { code });
        }),
      );

    it('scores no answer by tests that cannot run', () =>
      refuses(
        'TESTS_FAULTY',
        [python('assert add(1, 2) == 3)'), /SyntaxError.*line 1/],
        [javascript('\nassert(add(1, 2)));'), /SyntaxError.*line 2/],
        [script('assert (1'), /check\.py, line 1/],
        [python('def test_a(tmp_path):\n  assert add(1, 2)'), /test_a takes "tmp_path"/],
        [javascript('import "./gone.js";'), /gone\.js/],
      ));

    it('scores no answer by tests in which nothing runs', () =>
      refuses(
        'TESTS_FAULTY',
        [python('def check(f):\n  assert f(1, 2) == 3\nprint("ok")'), /nothing calls check/],
        [python('def test_a():\n  yield\n  assert False'), /yields/],
        [python('# To do'), /nothing in them/],
        [
          javascript('import assert from "assert";\nfunction check(f) {\n  assert(f());\n}'),
          /nothing calls check/,
        ],
      ));

    it('names a package that the tests lack', () =>
      refuses(
        'INTERPRETER_MISSING',
        [javascript('import { expect } from "not-installed";'), /not-installed/],
        [javascript('const { expect } = require("not-installed");'), /not-installed/],
        [python('def test_a():\n  import not_installed'), /not_installed/],
        [script('from solution import add\nimport not_installed'), /not_installed/],
      ));

    it('finds no fault in sound tests', async () => {
      const files = ['given.py', 'given.js'].map((path) => ({ path, content: '' }));
      for (const check of [
        python('import given\ntry:\n  import gone\nexcept ImportError:\n  assert add(1, 2)'),
        python('def test_one(n):\n  assert add(n, 0) == n\ntest_one(1)'),
        python('from unittest import mock\n@mock.patch("os.getcwd")\ndef test_a(m):\n  assert m'),
        javascript('import "./given.js";\ntry { require("gone"); } catch {}\n// require("gone")'),
        javascript('const done = (() => { assert(add(1, 2)); })();'),
        javascript('function unused() {} assert(add(1, 2));'),
        javascript('const one = (f) => assert(f());\nfunction all() { one(add); }\nall();'),
        python('@pytest.mark.parametrize("a, b", [(1, 2)])\ndef test_a(a, b):\n  assert add(a, b)'),
        script('import given, solution'),
        script('import made', 'cp solution.py made.py && python3 check.py'),
      ])
        assert.equal(
          await executor.faultIn(check, signal, files),
          undefined,
          JSON.stringify(check),
        );
    });

    it('still fails an answer that has the same faults', () =>
      expect(
        ['failed', javascript(), `import 'not-installed';\n${ADD_JS}`],
        ['failed', javascript(), `${ADD_JS})`],
        ['failed', script('import solution'), `import not_installed\n${ADD}`],
      ));
  });

  describe('caps', () => {
    it('queues many checks on one signal without a warning', async () => {
      const warnings: Error[] = [];
      const note = (warning) => warnings.push(warning);
      const { signal } = new AbortController();
      process.on('warning', note);
      const runs = Array.from({ length: availableParallelism() + 12 }, () =>
        run(command('true'), '', { signal }),
      );
      await Promise.all(runs).finally(() => process.off('warning', note));
      assert.deepEqual(warnings, []);
    });

    it('stops an endless loop, a large allocation and endless output', async () => {
      const brief = { timeout_seconds: 0.3 };
      const small = { memory_mb: 128 };
      const shared =
        'import mmap, time\nm = mmap.mmap(-1, 2**28)\nfor i in range(0, 2**28, 4096): m[i] = 1\ntime.sleep(9)';
      const results = await expect(
        ['time_limit', python(undefined, brief), 'while True:\n    pass'],
        ['time_limit', javascript(undefined, brief), 'for (;;);'],
        ['memory_limit', python(), 'x = bytearray(2**30)'],
        ['memory_limit', python(undefined, small), 'x = []\nwhile True:\n    x.append([1] * 99)'],
        ['memory_limit', python(undefined, small), shared],
        ['memory_limit', javascript(), 'const x = Buffer.alloc(2 ** 30, 1);'],
        ['memory_limit', javascript(undefined, small), 'const x = [];\nfor (;;) x.push({ x });'],
        ['output_limit', python(), "while True:\n    print('x' * 999, end='')"],
        ['output_limit', command('node solution.js'), "for (;;) console.log('x'.repeat(999));"],
        ['failed', python(), "print('MemoryError: Connection refused')"],
      );
      for (const { output } of results) assert.ok(output.length <= 2000);
    });

    it('bounds files and processes', () =>
      expect(
        [
          'output_limit',
          python(),
          "for n in range(40):\n    open(str(n), 'wb').write(bytes(2**23))",
        ],
        ['memory_limit', command('for n in $(seq 300); do sleep 9 & done; wait'), ''],
      ));

    it('leaves no process or folder after a timeout or a cancel', async () => {
      const [before, tmp] = [process.env.TMPDIR, folder()];
      const nap = `sleep 60.${process.pid}`;
      const napping = () =>
        execFileSync('sh', ['-c', 'cat /proc/[0-9]*/cmdline 2>&1 || true']).includes(
          nap.replace(' ', '\0'),
        );
      const script = `trap '' TERM; setsid ${nap} & ${nap}`;
      process.env.TMPDIR = tmp;
      try {
        await expect(['time_limit', command(script, { timeout_seconds: 0.2 }), '']);
        const stop = new AbortController();
        const runs = Array.from({ length: availableParallelism() + 1 }, () =>
          assert.rejects(run(command(script), '', stop), { code: 'CANCELLED' }),
        );
        await until(napping);
        stop.abort();
        await Promise.all(runs);
        assert.deepEqual([napping(), readdirSync(tmp)], [false, []]);
      } finally {
        if (before === undefined) delete process.env.TMPDIR;
        else process.env.TMPDIR = before;
      }
    });
  });

  describe('the sandbox', () => {
    it('blocks writes outside the folder', async () => {
      const target = join(home, 'written');
      await expect(
        ['write_blocked', python(), `open('${target}', 'w')`],
        ['write_blocked', python(), "open('../written', 'w')"],
        ['write_blocked', python(), "import os\nopen(os.path.expanduser('~/written'), 'w')"],
        ['write_blocked', javascript(), `require('fs').writeFileSync('${target}', '');`],
        [
          'write_blocked',
          javascript(),
          `await require('fs').promises.writeFile('${target}', '');\nconst a = 1;`,
        ],
        ['write_blocked', command(`echo > ${target}`), ''],
        ['passed', command(`echo > here && echo > /tmp/written-${process.pid}`), ''],
        ['failed', python(), "open('no/folder', 'w')"],
      );
      assert.ok(![target, `/tmp/written-${process.pid}`].some(existsSync));
    });

    it('blocks the network', async () => {
      let connections = 0;
      const server = createServer((_, reply) => reply.end()).on('connection', () => connections++);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${server.address().port}/`;
      await expect(
        ['network_blocked', python(), `import urllib.request\nurllib.request.urlopen('${url}')`],
        ['network_blocked', javascript('await add();'), `const add = () => fetch('${url}');`],
      ).finally(() => server.close());
      assert.equal(connections, 0);
    });

    it('shows neither the environment nor the home folder', async () => {
      const [, read] = await expect(
        [
          'passed',
          command(
            `env | grep -q PATH && ! env | grep ${SECRET} && ! grep -s ${SECRET} /proc/*/environ`,
          ),
          '',
        ],
        ['failed', python(), `print(open('${home}/secret.txt').read())`],
      );
      assert.ok(!read.output.includes(SECRET) && !read.output.includes(home), read.output);
    });

    it('works without the flags that an older bubblewrap lacks', async () => {
      const { stdout, stderr } = await runJob(bubblewrap(which.sync('bwrap'), home, false), {
        argv: ['sh', '-c', 'cp a /tmp/b && cat /tmp/b; echo > /c'],
        files: new Map([['a', 'text']]),
        programs: new Map(),
        timeoutMs: 10_000,
        memoryBytes: 2 ** 27,
      });
      assert.match(stdout + stderr, /^text.*Read-only/);
    });

    it('says why there is none, and still caps the code', async () => {
      const on = await open(only({ python3: realPython }));
      assert.equal(on.sandbox.name, null);
      assert.match(on.sandbox.why, /not installed.*apt-get install bubblewrap/);
      await expect(
        ['passed', python("import os\nassert 'ASSAY_TEST_SECRET' not in os.environ"), ADD, { on }],
        ['memory_limit', python(), 'x = bytearray(2**30)', { on }],
        [
          'time_limit',
          python(undefined, { timeout_seconds: 0.2 }),
          'while True:\n    pass',
          { on },
        ],
      );
      const denied = programs({
        bwrap: 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1',
      });
      assert.match((await open(denied)).sandbox.why, /uid map.*AppArmor/);
      assert.match((await openSandbox({}, 'win32')).why, /Windows.*WSL/);
    });

    it('reports a sandbox that breaks later as a fault of the set-up', async () => {
      const dir = programs({ bwrap: `exec ${which.sync('bwrap')} "$@"` });
      const on = await open(dir);
      programs({ bwrap: 'echo broken >&2; exit 1' }, dir);
      await assert.rejects(run(command('true'), '', { on }), {
        code: 'SANDBOX_FAILED',
        message: /broken/,
      });
    });

    it('gives the profile for macOS its paths as parameters', async () => {
      const folders = { work: '/t/a"b', tmp: '/t/tmp', bin: '/t/bin', home: '/t/home' };
      const [, , profile, ...options] = (await seatbelt('/Users/a')(folders, ['/Users/a/n/bin']))
        .prefix;
      const given = Object.fromEntries(
        options.filter((word) => word !== '-D').map((pair) => pair.split('=')),
      );
      const paths = (rule) => [...profile.matchAll(rule)].map(([, name]) => given[name]);
      assert.match(profile, /^\(version 1\)\n\(deny default\)/);
      assert.doesNotMatch(profile, /network|a"b/);
      assert.equal(profile.split('(').length, profile.split(')').length);
      assert.deepEqual(paths(/file-write\*.*param "(\w+)"/g), ['/t/a"b', '/t/tmp']);
      assert.deepEqual(new Set(paths(/param "(\w+)"/g)), new Set(Object.values(given)));
    });
  });

  describe('finding programs', () => {
    const bwrap = () => only({ bwrap: which.sync('bwrap') });

    it('names what is missing, and falls back on its own Node', async () => {
      const on = await open(bwrap());
      const checks = [python(), command('cd . && go test'), javascript()];
      assert.deepEqual(await Promise.all(checks.map((check) => on.missing(check))), [
        'python3',
        'go',
        undefined,
      ]);
      await assert.rejects(run(python(), ADD, { on }), { code: 'INTERPRETER_MISSING' });
      await assert.rejects(run(python('import not_installed'), ADD), {
        code: 'INTERPRETER_MISSING',
      });
      await expect(
        ['passed', javascript(), ADD_JS, { on }],
        ['failed', python(), 'import not_installed'],
      );
    });

    it('runs nothing before consent, and does not blame the answer for a broken interpreter', async () => {
      const dir = folder();
      const on = await open(programs({ python3: `echo > ${dir}/ran; exit 1` }, dir));
      assert.equal(await on.missing(command('python3 -m pytest')), undefined);
      assert.ok(!existsSync(join(dir, 'ran')));
      for (const check of [python(), command('python3 solution.py')])
        await assert.rejects(run(check, ADD, { on }), { code: 'SANDBOX_FAILED' });
    });

    it('follows a shim to a virtual environment in the home folder, and opens only that', async () => {
      const venv = join(home, 'project');
      execFileSync(realPython, ['-m', 'venv', '--without-pip', venv]);
      const [version] = readdirSync(join(venv, 'lib'));
      write(venv, { '.env': SECRET, [`lib/${version}/site-packages/mine.py`]: '' });
      programs(
        {
          'manager/pyenv': `echo ${venv}/bin/python3`,
          'shims/python3': `exec "${home}/manager/pyenv" exec python3 "$@"`,
        },
        home,
      );
      const on = await open(join(home, 'shims'), bwrap());
      const tests = `import mine, os\nassert not any(map(os.path.exists, ['${venv}/.env', '${home}/secret.txt']))`;
      await expect(
        ['passed', python(tests), ADD, { on }],
        ['passed', command('python -c "import mine"'), '', { on }],
      );
      assert.equal(await on.missing(command('python -m pytest')), 'pytest');
      const tool = join(programs({ 'bin/tool': '' }, home), 'bin/tool');
      assert.deepEqual(await installOf(tool, home), [tool]);
    });
  });
});
