import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractCode, extractFile } from '../../../src/grading/execution/solution/extract';
import { commandsIn } from '../../../src/formats/shell';

const fence = (code, label = 'python') => `\`\`\`${label}\n${code}\n\`\`\`\n`;
const squeeze = (code) => code?.replace(/\n+/g, '\n').trim();
const python = (answer) => squeeze(extractCode(answer, 'python', 'assert add(1, 2) == 3'));
const javascript = (answer) => squeeze(extractCode(answer, 'javascript', 'assert(add(1, 2))'));

describe('taking the code from an answer', () => {
  const ADD = 'def add(a, b):\n    return a + b';
  const WRONG = 'def add(a, b):\n    return a - b';
  const FORMS = {
    'a labelled fence': `Here:\n${fence(ADD)}Enjoy.`,
    'a fence with no label': fence(ADD, ''),
    'tildes and attributes': `~~~~ Python3 title="a.py"\n${ADD}\n~~~~`,
    'a fence in a list': `1. Write it:\n\n${fence(ADD).replace(/^/gm, '   ')}\n2. Run it.`,
    "a fence on a list's marker": `- ${fence(ADD).replaceAll('\n', '\n  ')}`,
    'a fence that follows a sentence': `Here it is: ${fence(ADD)}Enjoy.`,
    'an unclosed fence': `Here:\n\`\`\`py\n${ADD}`,
    'a fence closed on the last line of code': `\`\`\`py\n${ADD}\`\`\`\nDone.`,
    CRLF: fence(ADD).replaceAll('\n', '\r\n'),
    'no fence': ADD,
    'no fence, between sentences': `Sure! Here it is.\n\n${ADD}\n\nThis adds them.\nOutput:\n3`,
    'no fence, but fenced output': `${ADD}\n\n${fence('3', '')}`,
    'an install command first':
      fence('pip install x', 'bash') + fence('pip install x', '') + fence(ADD),
    'a usage example': fence(ADD) + fence('a = int(input())\nprint(add(a, 2))'),
    'an example that imports it':
      fence(ADD) + fence('from calc import add\ndef main():\n    add(1, 2)'),
    'a transcript': fence(ADD) + fence('>>> add(1, 2)\n3'),
    'sample output': fence(ADD) + fence('total = 3', 'text'),
    'a wrong version first': `${fence(`${WRONG}\nassert add(1, 1) == 2`)}Fixed:\n${fence(ADD)}`,
    'a warning about something else': `Don't use a loop. A plus does it:\n${fence(ADD)}With a minus:\n${fence(WRONG)}`,
    'a warning that goes on': `There is a trap. It looks like this:\n${fence(WRONG)}With a plus:\n${fence(ADD)}`,
    'a supposed case': `Add them:\n${fence(ADD)}And if b is negated, this is better:\n${fence(WRONG)}`,
    'its own tests':
      fence(ADD) + fence('import pytest\ndef test_add():\n    assert add(1, 1) == 3'),
    'another language too': fence(ADD) + fence('function add() {}', 'js'),
  };
  for (const [form, answer] of Object.entries(FORMS)) {
    it(`reads ${form}`, () => assert.equal(python(answer), ADD));
  }

  it('finds none in prose, or in another language', () => {
    const prose =
      'I cannot do that.\nIf you like, import the file and call add(a, b).\nreturn to it.';
    for (const answer of ['', prose, fence(''), fence('ls', 'sh'), fence('It is 3', '')]) {
      assert.equal(python(answer), undefined, answer);
      assert.equal(javascript(answer), undefined, answer);
    }
  });

  it('adds the imports, constants and helpers that the solution needs', () => {
    const setup = 'import operator as op\nfrom math import *\nZERO = 0';
    const helper =
      '@cache\ndef plus(a, b):\n    """\nSums.\n    """\n    return op.add(a, b) + ZERO';
    const solution = 'def add(a, b):\n    return plus(a, b)';
    const answer = [setup, `${helper}\n${WRONG}\nprint(1)`, solution].map((code) => fence(code));
    assert.equal(python(answer.join('')), [setup, helper, solution].join('\n'));
    assert.equal(python(fence(solution) + fence(helper)), `${solution}\n${helper}`);
  });

  it('keeps a solution that imports a name for which another block has a stand-in', () => {
    const solution = 'from operator import neg\ndef add(a, b):\n    return a - neg(b)';
    const standIn = fence('def neg(n):\n    return -n');
    assert.equal(python(fence(solution) + standIn), solution);
    assert.equal(
      python(fence(solution.replace('a - ', 'a + ')) + fence(solution) + standIn),
      solution,
    );
  });

  it('keeps the first line of an unfenced body, whatever its form', () => {
    const body = 'if not a: return b  # nothing to add\n    return a + b';
    assert.equal(python(body), body);
  });

  it('keeps a fence that is inside a docstring', () => {
    const code =
      'def add(a, b):\n    """\n    ```\n    add(1, 2)\n    ```\n    """\n    return a + b';
    assert.equal(python(fence(code)), code);
  });

  it('declares no JavaScript name twice', () => {
    const helper = 'const plus = (a, b) => {\n  return a + b;\n};';
    const fixed = 'const add = (a, b) => plus(a, b);';
    const blocks = [`${helper}\nconst add = () => 0;`, fixed, "const { add } = require('./add');"];
    assert.equal(
      javascript(blocks.map((code) => fence(code, 'js')).join('')),
      `${helper}\n${fixed}`,
    );
  });

  it('takes a file in another language by its label, else the first block, else all', () => {
    assert.equal(
      extractFile(fence('cargo run', 'sh') + fence('fn a() {}', 'rust'), 'rs'),
      'fn a() {}\n',
    );
    assert.equal(extractFile(fence('SELECT 1', '') + fence('1', ''), 'sql'), 'SELECT 1\n');
    assert.equal(extractFile('SELECT 1', 'sql'), 'SELECT 1\n');
    const both = `Wrong:\n${fence('SELECT 0', 'sql')}Right:\n${fence('SELECT 1', 'sql')}`;
    assert.equal(extractFile(both, 'sql'), 'SELECT 1\n');
  });

  it('stays quick on an answer that repeats itself', () => {
    const started = Date.now();
    for (const unit of [
      '\n',
      ' ',
      '`',
      'a',
      'a ',
      '/* ',
      '"\\',
      '# a\n',
      '@a\n',
      'const a = (\n',
      '// #',
    ]) {
      const text = unit.repeat(40_000 / unit.length);
      for (const read of [python, javascript]) {
        read(text);
        read(fence(`x = 1\n${text}y`, ''));
      }
    }
    assert.ok(Date.now() - started < 10_000);
  });
});

describe('taking the solution from an answer that explains itself', () => {
  for (const set of ['first', 'second', 'third', 'fourth']) {
    const text = readFileSync(join(__dirname, `../../support/fixtures/chatty/${set}.txt`), 'utf8');
    for (const section of text.split(/^=== /m).slice(1)) {
      const [, name, language, marked] = /^(.*) \((\w+)\)\n([^]*)/.exec(section);
      it(`reads ${name} (${set} set)`, () => {
        const code = extractCode(marked.replace(/ \[[+-]\]$/gm, ''), language, 'solve()');
        const marks = [...marked.matchAll(/^(.*) \[([+-])\]$/gm)];
        assert.ok(marks.length > 0);
        for (const [, line, sign] of marks)
          assert.equal(code.split('\n').includes(line), sign === '+', `${line}\nin\n${code}`);
      });
    }
  }
});

describe("the programs in a check's command", () => {
  const COMMANDS = {
    'cd a && X=1 timeout 5 go test ./... 2>&1 | grep -q "ok; fine"': ['go', 'grep'],
    'test "$(cat answer.txt)" = 3 || exit 1 # or else': [],
    'test $(wc -l < a) -gt $((1 + two)) && ./run': ['wc'],
    'for f in a b; do if jq . $f > out; then :; fi; done': ['jq'],
    "python3 - <<'END'\nimport os\nEND\nnode x": ['python3', 'node'],
    'f() { sort; }; f; case $a in one) ;; esac': ['sort'],
  };
  for (const [command, names] of Object.entries(COMMANDS)) {
    it(`reads ${JSON.stringify(command)}`, () =>
      assert.deepEqual(
        commandsIn(command).map(([name]) => name),
        names,
      ));
  }
});
