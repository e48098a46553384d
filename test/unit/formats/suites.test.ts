import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { importBaseline, importCaseFolders, parseBaseline } from '../../../src/formats/baseline';
import { compileRegex } from '../../../src/formats/checks/patterns';
import { checkProblems, checksOf } from '../../../src/formats/checks/read';
import { findCaseFolders } from '../../../src/formats/import/suites/case-folders';
import { folderAt } from '../../../src/library/baselines/baseline-files';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { folder } from '../../support/files';

function outcome({ value: { cases }, problems }) {
  assert.deepEqual(
    problems.filter(({ severity }) => severity === 'error'),
    [],
  );
  // A check's own files are read later, with the attachments.
  const whole = cases.filter(({ checks }) => checks.every(({ files }) => !files));
  assert.deepEqual(checkProblems(whole, 'agent'), []);
  return { cases, notes: problems.map(({ message }) => message).join('\n') };
}
/** Parses the first of these files, and reads no attachment. */
async function file(files) {
  const root = folder(files);
  const path = join(root, Object.keys(files)[0]);
  return outcome(
    await importBaseline(readFileSync(path), folderAt(dirname(path), root), {
      name: basename(path),
    }),
  );
}
async function caseFolders(files) {
  const root = folderAt(folder(files));
  return outcome(await importCaseFolders(root, await findCaseFolders(root)));
}
const counted = (one) => checksOf(one, 'agent').map(({ type, weight }) => [type, weight]);

describe('a suite of scenarios', () => {
  it('keeps its files, commands, assertions and rubric', async () => {
    const { cases, notes } = await file({
      'tests/typo/eval.yaml': `scenarios:
  - name: spot it
    prompt: Find the typo.
    expect_activation: false
    expect_tools: [bash]
    setup:
      copy_test_files: true
      commands: [make all, cd docs]
      files:
        - {path: note.txt, content: teh end}
        - {path: logs/a.txt, source: ../../tests/typo/data/a.txt}
    assertions: [{type: output_contains, value: teh}, {type: output_not_matches, pattern: sorry}, {type: exit_success}]
    rubric: [Gives the right spelling]`,
      'tests/typo/data/a.txt': 'A',
    });
    const [{ checks, files, setup, should_trigger, input }] = cases;
    assert.deepEqual(
      [input, setup, should_trigger],
      ['Find the typo.', 'make all && ( cd docs )', false],
    );
    assert.deepEqual(files, [
      { path: 'data', from: 'data' },
      { path: 'note.txt', content: 'teh end' },
      { path: 'logs/a.txt', from: 'data/a.txt' },
    ]);
    assert.deepEqual(
      checks.filter(({ unrun }) => !unrun),
      [
        { type: 'contains', value: 'teh', ignore_case: true },
        { type: 'regex', pattern: 'sorry', ignore_case: true, negate: true },
        { type: 'tool_used', tool: 'Bash' },
        { type: 'assertion', text: 'Gives the right spelling' },
      ],
    );
    assert.match(notes, /^these checks are kept and not run, .*: exit_success$/);
  });
});

describe('a Vally suite', () => {
  it('reads turns, environments and graders', async () => {
    const { cases, notes } = await file({
      'desk/evals/eval.yaml': `environment: office
tags: {skill: desk}
stimuli:
  - name: two turns
    turns: [Pick a number., Double it.]
    environment:
      files: [{src: ../kit, dest: .}]
      commands: [git clone https://example.com/a.git]
    graders:
      - {type: output-matches, config: {pattern: "[0-9]"}}
      - {type: output-contains, turn: 0, config: {substring: seven}}
  - name: served
    prompt: Look up ticket 7.
    graders:
      - {type: skill-invocation, config: {required: [desk]}}
      - {type: tool-calls, config: {required: [help-get_ticket]}}
  - name: not for it
    prompt: Fix my bike.
    graders:
      - {type: skill-invocation, config: {disallowed: [desk]}}
      - {type: output-contains, config: {substring: chain}}
      - {type: run-command, config: {command: ls, expected_exit_code: 2}}`,
      '.vally.yaml': 'environments: {office: {mcpServers: {help: {command: x}}}}',
    });
    const [talk, served, negative] = cases;
    assert.deepEqual([talk.input, talk.turns], ['Pick a number.', ['Double it.']]);
    assert.deepEqual(talk.files, [{ path: '.', from: '../kit' }]);
    assert.deepEqual(
      [talk.setup, talk.network, talk.mocks],
      ['git clone https://example.com/a.git', ['example.com'], [{ server: 'help' }]],
    );
    assert.deepEqual(counted(talk), [['regex', 1]]);
    assert.deepEqual(served.mocks, [{ server: 'help', tool: 'get_ticket' }]);
    assert.equal(served.checks[1].tool, 'mcp__help__get_ticket');
    assert.deepEqual(counted(served), [
      ['tool_used', 0],
      ['tool_used', 1],
    ]);
    assert.deepEqual(
      cases.map((one) => one.should_trigger),
      [undefined, true, false],
    );
    assert.equal(negative.mocks, undefined);
    assert.deepEqual(counted(negative), [
      ['tool_used', 1],
      ['contains', 1],
    ]);
    assert.match(notes, /one turn of a conversation: output_contains\n.*same meaning: run_command/);
  });

  it('looks for a command in the command, and nowhere else in the call', () => {
    const grader = {
      type: 'tool-calls',
      config: {
        disallowed: [
          { name: '(?i)^(bash|pwsh)$', command: String.raw`(?i)(^|[\s;])dotnet\s+test$` },
        ],
      },
    };
    const [{ checks }] = outcome(
      parseBaseline(JSON.stringify({ stimuli: [{ prompt: 'Go', graders: [grader] }] })),
    ).cases;
    assert.deepEqual([checks[0].tool, checks[0].max], ['Bash', 0]);
    const fits = (input) => compileRegex(checks[0].input_match, '').test(JSON.stringify(input));
    assert.deepEqual(
      [
        { command: 'Dotnet test' },
        { command: 'cd "a"\ndotnet test' },
        { command: 'mydotnet test' },
        { command: 'dotnet tests' },
        { command: 'ls', description: 'Before dotnet test' },
      ].map(fits),
      [true, true, false, false, false],
    );
  });
});

describe('a waza suite', () => {
  const SUITE = {
    'eval.yaml': `skill: typo
graders: [{type: text, name: calm, weight: 4, config: {regex_not_match: ["!!", "[?]{2}"]}}]
tasks: ["tasks/*.yaml", "gone/*.yaml"]`,
    'tasks/one.yaml': `id: one
inputs: {prompt: Find the typo., follow_up_prompts: [Mend it.], files: [{path: note.txt}]}
expected: {output_contains: [teh], should_trigger: true, behavior: {max_tokens: 9}}`,
    'tasks/two.yaml': 'id: two\nenabled: false\ninputs: {prompt: Later.}',
  };

  it('reads its tasks, and says which it could not', async () => {
    const { cases, notes } = await file(SUITE);
    assert.deepEqual(
      cases.map(({ id, input, turns, files, should_trigger }) => [
        id,
        input,
        turns,
        files,
        should_trigger,
      ]),
      [
        [
          'one',
          'Find the typo.',
          ['Mend it.'],
          [{ path: 'note.txt', from: 'fixtures/note.txt' }],
          true,
        ],
      ],
    );
    assert.deepEqual(counted(cases[0]), [
      ['regex', 2],
      ['regex', 2],
      ['contains', 1],
    ]);
    assert.match(
      notes,
      /can be read at: gone\/\*.yaml\n.*skipped: two\n.*same meaning: max_tokens$/,
    );
  });

  it('reads one task alone, and refuses a pasted suite that only names its tasks', async () => {
    const { cases } = await file({ 'tasks/one.yaml': SUITE['tasks/one.yaml'] });
    assert.deepEqual(cases[0].files, [{ path: 'note.txt', from: '../fixtures/note.txt' }]);
    assert.throws(
      () => BASELINES.readText(SUITE['eval.yaml']),
      /no task file can be read at tasks/,
    );
  });
});

describe('a file with one task', () => {
  it('reads its criteria, its simulated user and a case for each row', async () => {
    const { cases } = await file({
      'one.yaml': `task_id: greet
initial_prompt: Write \${row.word} to a.txt.
dataset: {rows: [{id: en, word: hello}, {id: fr, word: salut}]}
simulation: {enabled: true, persona: A clerk., goal: A greeting., max_turns: 3}
pre_run: [{command: mkdir out}]
success_criteria:
  - {type: file_exists, path: a.txt, weight: 3}
  - {type: file_contains, path: a.txt, includes: ["\${row.word}"], excludes: [TODO]}
  - {type: run_command, command: cat a.txt, expected_stdout: hi}`,
    });
    assert.deepEqual(
      cases.map(({ id, input, checks }) => [id, input, checks[1].value]),
      [
        ['greet/en', 'Write hello to a.txt.', 'hello'],
        ['greet/fr', 'Write salut to a.txt.', 'salut'],
      ],
    );
    assert.deepEqual(counted(cases[0]), [
      ['file_exists', 3],
      ['file_contains', 0.5],
      ['file_contains', 0.5],
    ]);
    assert.deepEqual(
      [cases[0].setup, cases[0].user],
      ['mkdir out', { brief: 'A clerk.\n\nA greeting.', max_turns: 3 }],
    );
  });
});

describe('Tessl scenarios', () => {
  it('weighs the checklist, and keeps what is expected out of the prompt', async () => {
    const { cases } = await caseFolders({
      'a/task.md': 'Write a rhyme.\n',
      'a/criteria.json': JSON.stringify({
        context: 'A rhyme.',
        checklist: [
          { name: 'Rhymes', max_score: 70, description: 'The lines rhyme.' },
          { name: 'Short', max_score: 30 },
        ],
      }),
      'b/task.md':
        '# Eval\r\n## User prompt\r\n"Plan it."\r\n## Expected behavior\r\nAsks first.\r\n',
      'b/criteria.json': '{"criteria": [{"id": "asks", "weight": 5, "description": "It asks."}]}',
      'b/answers.md': 'You want ten guests.\n',
      'b/fixture/list.txt': 'Ann',
    });
    assert.deepEqual(
      cases.map(({ input }) => input),
      ['Write a rhyme.', 'Plan it.'],
    );
    assert.deepEqual(
      cases[0].checks.map(({ text, weight }) => [text, weight]),
      [
        ['The lines rhyme.', 70],
        ['Short', 30],
      ],
    );
    assert.equal(cases[0].turns, undefined);
    assert.equal(cases[1].expected_output, '# Eval\n## Expected behavior\nAsks first.');
    assert.deepEqual(
      [cases[1].user, cases[1].files],
      [{ brief: 'You want ten guests.' }, [{ path: '.', from: 'b/fixture' }]],
    );
  });
});

describe('Harbor tasks', () => {
  const TASK = {
    'sum/task.toml': 'version = "1.0"',
    'sum/instruction.md': 'Add the numbers in numbers.txt.\n',
    'sum/environment/numbers.txt': '2\n3\n',
    'sum/environment/skills/add/notes.md': 'SECRET',
    'sum/environment/kit/add/SKILL.md': 'SECRET',
    'sum/environment/.claude/skills/add/SKILL.md': 'SECRET',
    'sum/solution/solve.sh': 'SECRET',
    'sum/tests/test.sh': '#!/bin/sh\ngrep -qx 5 total.txt\n',
  };

  it('gives the agent the environment, and the tests only to the check', async () => {
    const { cases, notes } = await caseFolders(TASK);
    assert.deepEqual(cases[0].files, [
      { path: 'numbers.txt', from: 'sum/environment/numbers.txt' },
    ]);
    const [{ command, files, unrun }] = cases[0].checks;
    assert.deepEqual(
      [command, files, unrun],
      ['bash tests/test.sh', [{ path: 'tests', from: 'sum/tests' }], undefined],
    );
    assert.deepEqual([cases[0].setup, notes], [undefined, '']);
  });

  it('does not run a verifier that needs its container, and says what the task needs', async () => {
    const { cases, notes } = await caseFolders({
      ...TASK,
      'sum/instruction.md': 'Add /app/in/numbers.txt.',
      'sum/environment/Dockerfile':
        'FROM debian\nWORKDIR /app\nRUN apt-get \\\ninstall bc\nCOPY numbers.txt in/\nCOPY skills /root/.claude/skills\nCOPY ../solution /s',
      'sum/tests/test.sh': 'grep -qx 5 total.txt && echo 1 > /logs/verifier/reward.txt\ntrue',
      'steps/task.toml': '',
    });
    assert.deepEqual(cases[0].files, [
      { path: 'in/numbers.txt', from: 'sum/environment/numbers.txt' },
    ]);
    assert.equal(cases[0].setup, 'apt-get  install bc && test -d /app');
    assert.deepEqual([cases[0].checks.length, counted(cases[0])], [1, []]);
    assert.match(
      notes,
      /skipped: steps\n.*container provides.*: sum\n.*only in their task's container/,
    );
  });
});

describe('plugin eval cases', () => {
  const SUITE = {
    'evals/mocks/desk/get_ticket.md': 'Ticket 7 is parked.\n',
    'evals/mocks/desk/close.md': 'Closed.',
    'evals/a/prompt.md': 'What of ticket 7?',
    'evals/a/mocks/desk/close.md': '---\nerror: true\n---\nLocked.',
    'evals/b/case.yaml':
      'name: last\ncontext: {scaffold_script: seed.sh, history_file: h.jsonl, add_dirs: [data]}\nexecution: {prompt: And then?}',
    'evals/b/h.jsonl': [
      { type: 'user', message: { role: 'user', content: 'Hi.' } },
      { type: 'user', isMeta: true, message: { role: 'user', content: 'The text of a skill.' } },
      {
        type: 'assistant',
        message: { role: 'assistant', content: [{ type: 'text', text: 'Hello.' }] },
      },
    ]
      .map((line) => JSON.stringify(line))
      .join('\n'),
  };
  const MOCKS = [
    { server: 'desk', tool: 'close', reply: 'Locked.', error: true },
    { server: 'desk', tool: 'get_ticket', reply: 'Ticket 7 is parked.' },
  ];

  it("keeps the suite's mocks under a case's own, the history and the set-up script", async () => {
    const [a, b] = (await caseFolders(SUITE)).cases;
    assert.deepEqual(a.mocks, MOCKS);
    assert.equal(b.mocks[0].reply, 'Closed.');
    assert.equal(b.setup, 'bash seed.sh');
    assert.deepEqual(b.files, [
      { path: 'data', from: 'evals/b/data' },
      { path: 'seed.sh', from: 'evals/b/seed.sh' },
    ]);
    assert.deepEqual(b.history, [
      { role: 'user', content: 'Hi.' },
      { role: 'assistant', content: 'Hello.' },
    ]);
  });

  it('keeps the mocks of a case that is named alone', async () => {
    const { body } = await BASELINES.readPath(join(folder(SUITE), 'evals/a/prompt.md'));
    assert.deepEqual(body.cases[0].mocks, MOCKS);
  });

  it('gives the judge the criteria of a grader that looks at a file', async () => {
    const { cases } = await caseFolders({
      'a/prompt.md': 'Write a.txt.',
      'a/graders/kind.md': '---\ntype: llm\nfocus: {source: file, path: a.txt}\n---\nIs kind',
    });
    assert.deepEqual(
      checksOf(cases[0], 'agent').map(({ text }) => text),
      ['Going by a.txt as it was left: Is kind'],
    );
  });
});
