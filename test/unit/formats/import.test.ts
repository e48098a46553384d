import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { checkProblems } from '../../../src/formats/checks/read';
import { EXPORT_FORMATS, exportBaseline } from '../../../src/formats/export';
import { AmbiguousColumnError, BASELINES } from '../../../src/library/baselines/baselines';
import { readEditedCases } from '../../../src/library/baselines/cases';
import { findSuite } from '../../../src/library/baselines/find-suite';
import { folder } from '../../support/files';
import { workbook } from '../../support/fixtures/workbook';

/** Imports the first of these files. */
async function read(files, options = {}) {
  const { body, warnings } = await BASELINES.readPath(
    join(folder(files), Object.keys(files)[0]),
    options,
  );
  return { ...body, warnings: warnings.join('\n'), inputs: body.cases.map(({ input }) => input) };
}
const pairs = ({ cases }) => cases.map(({ input, expected_output }) => [input, expected_output]);

describe('importing the same cases', () => {
  const CSV = 'input,expected\n"Sort, then\nstop",排序\nAdd,4\n';
  const LINES =
    '{"input": "Sort, then\\nstop", "expected": "排序"}\n\n{"input": "Add", "expected": 4}\n';
  const FORMS = {
    CSV,
    'CSV with a BOM and CRLF': `\uFEFF${CSV.replaceAll('\n', '\r\n')}`,
    'CSV in UTF-16': iconv.encode(CSV, 'utf16le', { addBOM: true }),
    'CSV in GB18030, with Chinese headers': iconv.encode(
      CSV.replace('input,expected', '问题（必填）,参考答案'),
      'gb18030',
    ),
    'semicolons, a title and empty rows':
      'My cases, v2\n;\n Prompt ;EXPECTED OUTPUT\n"Sort, then\nstop";排序\n;\nAdd;4',
    "Excel's sep line": 'sep=|\ninput|expected\n"Sort, then\nstop"|排序\nAdd|4',
    'CSV typed with spaces': 'input, expected\n"Sort, then\nstop", 排序\nAdd, 4',
    TSV: 'question\tanswer\n"Sort, then\nstop"\t排序\nAdd\t4',
    'CSV in a code fence': `Here they are:\n\`\`\`csv\n${CSV}\`\`\`\n`,
    'JSON Lines': LINES,
    'gzipped JSON Lines': gzipSync(LINES),
    YAML: '# Mine\ncases:\n- input: |-\n    Sort, then\n    stop\n  expected: 排序\n- {input: Add, expected: 4}',
    'YAML with CR and a no-break space':
      '- input:\u00a0"Sort, then\\nstop"\r  expected: 排序\r- input: Add\r  expected: 4',
    xlsx: workbook({
      Cover: [['Read me']],
      Cases: [['Cases'], [], ['Input', 'Expected'], ['Sort, then\nstop', '排序'], ['Add', 4]],
    }),
  };
  for (const [form, content] of Object.entries(FORMS)) {
    it(`reads ${form}, with no help from the name`, async () =>
      assert.deepEqual(pairs(await read({ file: content })), [
        ['Sort, then\nstop', '排序'],
        ['Add', '4'],
      ]));
  }
});

describe('importing a table', () => {
  const GOLD = 'input,Gold Reply,owner\nAdd,4,Ann\n';

  it('offers its unused columns as the expected answer, and takes the one that is named', async () => {
    const offered = BASELINES.readText(GOLD);
    assert.deepEqual(offered.spareColumns, ['Gold Reply', 'owner']);
    assert.match(offered.warnings[0], /--expected-column .*: Gold Reply and owner$/);
    const chosen = BASELINES.readText(GOLD, 'n', { expectedColumn: 'gold_reply' });
    assert.deepEqual(pairs(chosen.body), [['Add', '4']]);
    assert.equal(chosen.spareColumns, undefined);
    assert.deepEqual(chosen.warnings, ['these fields are not used: owner']);
    assert.equal(BASELINES.readText('input,expected,owner\nAdd,4,Ann').spareColumns, undefined);
    const promptfoo = { 'a.csv': 'ask,gold,__expected\nAdd,4,contains: 4\n,5,contains: 5' };
    assert.deepEqual(pairs(await read(promptfoo, { expectedColumn: 'gold' })), [['Add', '4']]);
  });

  it('refuses an expected column that it does not have', () =>
    assert.rejects(read({ 'a.csv': GOLD }, { expectedColumn: 'silver' }), (error) => {
      assert.equal(error.code, 'AMBIGUOUS_COLUMN');
      assert.match(error.message, /no column "silver", only input, Gold Reply and owner/);
      // The editor would answer that class by asking for the input.
      return !(error instanceof AmbiguousColumnError);
    }));

  it('skips rows with no input, and gives the most serious note first', async () => {
    const { inputs, warnings } = await read({
      'a.csv': 'owner,input,expected,checks\nAnn,a,b,"[{""type"": ""bleu""}]"\n,,d,\n,e,f,\n,,g,',
    });
    assert.deepEqual(inputs, ['a', 'e']);
    assert.deepEqual(warnings.split('\n'), [
      'these rows have no input, and are skipped: 3 and 5',
      'these types of check are kept, but not understood: bleu',
      'these fields are not used: owner',
    ]);
  });

  it('keeps commas in a single column', async () =>
    assert.deepEqual((await read({ 'a.csv': 'input\nOne, two\nThree' })).inputs, [
      'One, two',
      'Three',
    ]));

  it('reads lists in cells, and says what it leaves', async () => {
    const { cases, warnings } = await read({
      'a.csv':
        'Title\ninput,Assertion 1,Assertion 2,类别,owner\nGo,"- A\n- B",C,边界,me\nStop,,,maths,',
    });
    assert.deepEqual(
      cases[0].checks.map(({ text }) => text),
      ['A', 'B', 'C'],
    );
    assert.equal(cases[0].category, 'boundary');
    assert.match(
      warnings,
      /above the header are not read: 1\n.*expected-column.*: owner\n.*"standard": maths\n.*not used: owner/,
    );
  });

  for (const header of ['topic,body', 'prompt,question']) {
    it(`asks which of ${header} is the input`, async () => {
      const files = { 'a.csv': `id,${header}\n1,A,B` };
      const columns = header.split(',');
      await assert.rejects(read(files), (error) => {
        assert.ok(error instanceof AmbiguousColumnError);
        assert.deepEqual([error.code, error.columns], ['AMBIGUOUS_COLUMN', columns]);
        return error.nextStep.includes('--input-column');
      });
      const inputs = async (inputColumn) => (await read(files, { inputColumn })).inputs;
      assert.deepEqual(await inputs(columns[1].toUpperCase()), ['B']);
      assert.deepEqual(await inputs(`{{${columns[0]}}} and {{${columns[1]}}}`), ['A and B']);
      await assert.rejects(inputs('other'), /has no column "other"/);
    });
  }
});

describe('importing from other tools', () => {
  it('puts the checks of evals.json into one vocabulary', async () => {
    const assertions = [
      { type: 'output_not_contains', phrase: 'TODO' },
      { type: 'contains_pattern', pattern: 'a+', description: 'Has a' },
      { type: 'command_succeeds', command: 'make' },
      { type: 'semantic', description: 'Is kind', criterion: 'Outcome' },
      { type: 'max_file_count', max: 2 },
    ];
    const { cases, warnings } = await read({ 'evals.json': { prompt: 'Go', assertions } });
    assert.deepEqual(cases[0].checks, [
      { type: 'contains', value: 'TODO', negate: true },
      { type: 'regex', pattern: 'a+', text: 'Has a' },
      { type: 'command_succeeds', command: 'make' },
      { type: 'assertion', text: 'Is kind', criterion: 'outcome' },
      { type: 'max_file_count', max: 2 },
    ]);
    assert.match(warnings, /not understood: max_file_count/);
  });

  it('reads a pasted trigger set', () => {
    const {
      body: { cases },
      warnings,
    } = BASELINES.readText('{"queries": [{"query": "Hi", "should_trigger": false}]}', 'Clipboard');
    assert.deepEqual([cases[0].input, cases[0].should_trigger, warnings], ['Hi', false, []]);
  });

  it('reads a promptfoo table', async () => {
    const { cases, inputs } = await read({
      'a.csv':
        'body,__expected1,__expected2,__prefix\nHi,grade: Is kind,"not-icontains-any: a, b",Say \nHo,note: this,similar(0.8):x,\nHa,,,',
    });
    assert.deepEqual(inputs, ['Say Hi', 'Ho', 'Ha']);
    assert.deepEqual(
      cases.flatMap(({ checks }) => checks),
      [
        { type: 'assertion', text: 'Is kind' },
        { type: 'contains_any', values: ['a', 'b'], negate: true, ignore_case: true },
        { type: 'equals', value: 'note: this' },
        { type: 'similar', value: 'x', threshold: 0.8 },
      ],
    );
  });

  it('reads a promptfoo config with its files, and runs nothing', async () => {
    const { cases, inputs, warnings } = await read({
      'promptfooconfig.yaml': `
        prompts: [file://prompts.txt]
        providers: [echo]
        defaultTest:
          vars: {language: French}
          assert: [{type: llm-rubric, value: "Is in {{language}}", weight: 2}]
        tests:
          - vars: {language: [German, Dutch], text: file://text.txt}
            assert: [{type: python, value: file://check.py}]
          - file://more/*.csv
          - file://make.py:tests`,
      'prompts.txt': 'Put {{ text }} into {{language}}\n---\nOther {{text}}',
      'text.txt': 'Yes\n',
      'check.py': 'exit()',
      'more/a.csv': 'text\n007',
    });
    assert.deepEqual(inputs, ['Put Yes into German', 'Put Yes into Dutch', 'Put 007 into French']);
    assert.deepEqual(cases[1].checks, [
      { type: 'assertion', text: 'Is in Dutch', weight: 2 },
      {
        type: 'script',
        language: 'python',
        code: 'file://check.py',
        files: [{ path: 'check.py', content: 'exit()' }],
      },
    ]);
    for (const said of [/not used: providers/, /make\.py/, /first of its 2 prompts/])
      assert.match(warnings, said);
  });

  it('reads plugin eval cases from a skill, their folder, or a file of one', async () => {
    const dir = folder({
      'evals/a/case.yaml':
        'name: first\ntags: [boundary]\nexecution: {prompt: Old, max_turns: 3}\ncontext: {add_dirs: [data]}\ngraders: [{type: regex, pattern: x, match: not_contains}]',
      'evals/a/prompt.md': '\nNew\n',
      'evals/a/graders/kind.md': '---\ntype: llm\n---\nIs kind\n',
      'evals/a/data/n.txt': 'N',
      'evals/group/b/prompt.md': 'Second',
      'evals/results/c/prompt.md': 'No case',
    });
    assert.equal((await findSuite(dir))?.path, join(dir, 'evals'));
    const { body, warnings } = await BASELINES.readPath(dir);
    assert.deepEqual(
      body.cases.map(({ id, input, category }) => [id, input, category]),
      [
        ['first', 'New', 'boundary'],
        ['group/b', 'Second', 'standard'],
      ],
    );
    assert.deepEqual(body.cases[0].files, [{ path: 'a/data/n.txt', content: 'N' }]);
    assert.deepEqual(warnings, ['these fields are not used: max_turns']);
    for (const path of ['evals', 'evals/a', 'evals/a/prompt.md', 'evals/a/case.yaml']) {
      assert.deepEqual((await BASELINES.readPath(join(dir, path))).body.cases[0].checks, [
        { type: 'regex', pattern: 'x', negate: true },
        { type: 'assertion', name: 'kind', text: 'Is kind' },
      ]);
    }
  });

  it('keeps the tests of HumanEval and MBPP as code', async () => {
    const { cases, rubric } = await read({
      'a.json': [
        {
          task_id: 'H/0',
          prompt: 'def f():\n',
          entry_point: 'f',
          canonical_solution: ' pass',
          test: 'def check(c): c()',
        },
        {
          task_id: 2,
          text: 'Add.',
          code: 'def g(): pass',
          test_imports: ['import os'],
          test_list: ['assert g()'],
        },
      ],
    });
    assert.equal(rubric, 'code');
    assert.deepEqual(
      cases.map(({ id, input, checks }) => [id, input, checks[0].code]),
      [
        ['H/0', 'def f():\n', 'def check(c): c()\n\ncheck(f)\n'],
        ['2', 'Add.\n\nYour code should pass this test:\nassert g()', 'import os\nassert g()\n'],
      ],
    );
  });
});

describe('importing checks', () => {
  const OBJECT = { type: 'object' };
  const FORMS = [
    [
      { regex: 'a+', text: 'Has a' },
      { type: 'regex', pattern: 'a+', text: 'Has a' },
    ],
    [{ not_contains: ['a', 'b'] }, { type: 'contains_any', values: ['a', 'b'], negate: true }],
    [
      { contains: 'a', maxLength: '80', weight: 2 },
      { type: 'contains', value: 'a', weight: 2 },
      { type: 'length', max: 80, weight: 2 },
    ],
    [{ is_json: true }, { type: 'is_json' }],
    [
      { text: 'Builds', command: 'make' },
      { type: 'assertion', text: 'Builds', command: 'make' },
    ],
    [
      { type: 'json_schema', schema: OBJECT },
      { type: 'is_json', schema: OBJECT },
    ],
    [
      { type: 'is-json', value: 'type: number\nmaximum: 1.0' },
      { type: 'is_json', schema: { type: 'number', maximum: 1 } },
    ],
    [
      { type: 'min_length', value: 5 },
      { type: 'length', min: 5 },
    ],
    [
      { type: 'max_words', value: '5' },
      { type: 'length', max: 5, unit: 'words' },
    ],
    [
      { type: 'word-count', value: 5 },
      { type: 'length', min: 5, max: 5, unit: 'words' },
    ],
    [
      { type: 'word-count', value: { min: 1, max: 9 } },
      { type: 'length', min: 1, max: 9, unit: 'words' },
    ],
    [
      { type: 'Length', min: '2', max: '', unit: 'Line' },
      { type: 'length', min: 2, unit: 'lines' },
    ],
    [
      { type: 'contains-all', value: 'a, "b, c",' },
      { type: 'contains_all', values: ['a', 'b, c'] },
    ],
    [
      { type: 'equals', value: 'a', case_sensitive: false },
      { type: 'equals', value: 'a', case_sensitive: false, ignore_case: true },
    ],
    [
      { type: 'javascript_tests', code: 'f()', timeout_seconds: '5' },
      { type: 'javascript_tests', code: 'f()', timeout_seconds: 5 },
    ],
    [
      { type: 'command', command: 'sh t', files: { t: 'true' } },
      { type: 'command', command: 'sh t', files: [{ path: 't', content: 'true' }] },
    ],
  ];
  const textWith = (checks) => JSON.stringify({ cases: [{ input: 'Go', checks }] });
  for (const [written, ...checks] of FORMS) {
    it(`reads ${JSON.stringify(written)}, and exports it`, () => {
      const { body, warnings } = BASELINES.readText(textWith([written]));
      assert.deepEqual([body.cases[0].checks, warnings], [checks, []]);
      for (const format of EXPORT_FORMATS) {
        const { value } = exportBaseline(format, { name: '', description: '', ...body });
        assert.deepEqual(BASELINES.readText(value).body.cases, body.cases);
      }
    });
  }

  it('reads the short forms in the editor too', () =>
    assert.deepEqual(
      readEditedCases(textWith([{ regex: 'a' }, { type: 'icontains', value: 'b' }])).cases[0]
        .checks,
      [
        { type: 'regex', pattern: 'a' },
        { type: 'contains', value: 'b', ignore_case: true },
      ],
    ));

  it('reads flags and numbers from cells', async () => {
    const own = await read({
      'a.tsv': 'input\tchecks\nGo\t"Is kind\n{""contains"": ""a"", ""negate"": ""No""}"',
    });
    assert.deepEqual(own.cases[0].checks[1], { type: 'contains', value: 'a', negate: false });
    const { cases } = await read({
      'a.csv':
        'q,__expected,__config:__expected:required,__config:__expected:weight\nA,word-count: 2-5,TRUE,0.5\nB,length: 5 cm,,\nC,command: ls,,',
    });
    assert.deepEqual(
      cases.flatMap(({ checks }) => checks),
      [
        { type: 'length', min: 2, max: 5, unit: 'words', required: true, weight: 0.5 },
        { type: 'equals', value: 'length: 5 cm' },
        { type: 'equals', value: 'command: ls' },
      ],
    );
  });

  it("reads a command's test files, which are no attachments", async () => {
    const command = (...files) => ({ type: 'command', command: 'pytest', files });
    const { cases, warnings } = await read({
      'a.json': [{ input: 'Go', checks: [command('tests'), command('gone.py')] }],
      'tests/test_a.py': 'assert 1',
    });
    assert.deepEqual(
      [cases[0].checks[0].files, cases[0].files],
      [[{ path: 'tests/test_a.py', content: 'assert 1' }], []],
    );
    assert.match(
      warnings,
      /^[^\n]*check 2 \(command\), files\[0\].content: the file could not be read$/,
    );
  });

  it('never compares answers with a reference that it could not read', async () => {
    const { cases, warnings } = await read({
      'a.yaml': `
        - vars: {q: Go}
          assert:
            - {type: assert-set, assert: [{type: is-json, value: file://s.yaml}]}
            - {type: equals, value: file://gone.txt}
            - {type: is-json, value: file://gone.json}
            - {type: llm-rubric, value: file://gone.md}
            - {type: not-contains-any, value: [a, file://make.py]}`,
      's.yaml': 'type: object',
    });
    assert.deepEqual(
      [cases[0].checks[0], cases[0].expected_output],
      [{ type: 'is_json', schema: OBJECT }, ''],
    );
    assert.equal(checkProblems(cases).length, 4);
    assert.match(warnings, /case case_001, check 2 \(equals\), file:\/\/gone.txt was not read/);
    const own = BASELINES.readText(textWith([{ contains: 'file://a.txt' }]));
    assert.match(own.warnings.join(), /compared as they are written.*a\.txt/);
  });

  it('keeps a faulty check, and names its place', () => {
    const faulty = [
      { regex: '(' },
      { type: 'json_schema' },
      { json_schema: { type: 'thing' } },
      { type: 'length', min: 9, max: 2 },
      { type: 'max_words', value: 'few' },
      { contains: 'a', required: 'maybe' },
      { type: 'python_tests', code: 'f()', negate: true },
    ];
    const { body, warnings } = BASELINES.readText(textWith(faulty));
    assert.equal(body.cases[0].checks.length, faulty.length);
    assert.deepEqual(
      warnings.map((one) => Number(/case case_001, check (\d)/.exec(one)[1])),
      [1, 2, 3, 4, 5, 6, 7],
    );
  });
});

describe('an imported file', () => {
  it('reaches its repository, and nothing hidden or outside', async () => {
    const paths = ['../shared.txt', '../../secret.txt', '../.env', 'out.txt', 'env.txt'];
    const dir = folder({
      'secret.txt': 'SECRET',
      'repo/.git/HEAD': '',
      'repo/.env': 'SECRET',
      'repo/shared.txt': 'SHARED',
      'repo/t/a.yaml': paths.map((path) => `- vars: {text: file://${path}}`).join('\n'),
      'repo/t/b.json': [{ input: 'Go', files: paths }],
    });
    symlinkSync(join(dir, 'secret.txt'), join(dir, 'repo/t/out.txt'));
    symlinkSync(join(dir, 'repo/.env'), join(dir, 'repo/t/env.txt'));
    const config = await BASELINES.readPath(join(dir, 'repo/t/a.yaml'));
    assert.equal(config.body.cases[0].input, 'SHARED');
    assert.match(config.warnings.join(), /not read: file:..\.\.\/\.\.\/secret.txt/);
    const attached = await BASELINES.readPath(join(dir, 'repo/t/b.json'));
    assert.doesNotMatch(JSON.stringify([config, attached]), /SECRET/);
  });

  const hundred = `[${Array.from({ length: 100 }, (_, at) => at)}]`;
  const laughs = Array.from(
    { length: 12 },
    (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`,
  );
  const REFUSED = [
    ['a.csv', () => `input\n${'x\n'.repeat(100_001)}`, /over 100,000 cases/],
    ['a.jsonl', () => '{"input": "x"}\n'.repeat(100_001), /over 100,000 cases/],
    [
      'a.yaml',
      () =>
        `prompts: ["{{a}}{{b}}{{c}}"]\ntests: [{vars: {a: ${hundred}, b: ${hundred}, c: ${hundred}}}]`,
      /over 100,000 cases/,
    ],
    ['a.gz', () => gzipSync(Buffer.alloc(101 * 2 ** 20), { level: 1 }), /100 MB once unpacked/],
    ['a.xlsx', () => workbook({ S: ' '.repeat(101 * 2 ** 20) }), /100 MB once unpacked/],
    [
      'a.xlsx',
      () => workbook({ S: '<row r="999999"><c r="XFD999999"><v>1</v></c></row>' }),
      /sheets span over/,
    ],
    ['a.yaml', () => ['a0: &a0 [x]', ...laughs].join('\n'), /aliases/],
    ['a.yaml', () => '&a [*a]', /nested too deeply|aliases/],
    ['a.yaml', () => `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /nested too deeply/],
    ['a.json', () => `[{"input": ${'['.repeat(100)}${']'.repeat(100)}}]`, /nested too deeply/],
    ['a.gz', () => gzipSync('input\nHello there').subarray(0, 15), /damaged gzip/],
    ['a.xlsx', () => workbook({ S: [['input']] }).subarray(0, 99), /damaged|not an Excel/],
    ['a.yaml', () => '- input: a\n  input: b', /"input" is repeated/],
    ['a.jsonl', () => '{"input": "a"}\n\n{"input": }', /at line 3/],
    ['a.csv', () => 'input,expected\n"a,b\nc,d', /quote in row 2 is never closed/],
    ['a.csv', () => 'input,expected\na,b\nc,d,e', /row 3 has more cells/],
    ['a.csv', () => 'input,expected\n,b\n,d', /"input" column is missing or empty/],
    ['a.txt', () => 'Just some prose.\nAnd more.', /not JSON, YAML or a table/],
  ];
  for (const [name, make, cause] of REFUSED) {
    it(`${name} is refused with ${cause}`, () =>
      assert.rejects(read({ [name]: make() }), { name: 'AssayError', message: cause })).timeout(
      60_000,
    );
  }
});
