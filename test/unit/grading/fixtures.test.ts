import assert from 'node:assert/strict';
import { join } from 'node:path';
import { userMessageOf } from '../../../src/compare/answer-prompt';
import { parseBaseline } from '../../../src/formats/baseline';
import { testCase } from '../../../src/formats/case';
import { EXPORT_FORMATS, exportBaseline } from '../../../src/formats/export';
import { fixturesOf } from '../../../src/grading/fixtures';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { readFixtures } from '../../../src/library/generation/generate-fixtures';
import { folder } from '../../support/files';

const PNG = Buffer.from([0x89, 0x50, 0, 0xff]);
const filesAt = (paths) => paths.map((path) => ({ path, content: 'x' }));
const laidOut = (input, paths, more) => [
  ...fixturesOf(testCase.parse({ id: '1', input, files: filesAt(paths), ...more })).keys(),
];

describe('fixtures', () => {
  it('land where the prompt expects them', () => {
    const kept = ['evals/files/a.csv', 'evals/files/lib/b.py'];
    assert.deepEqual(laidOut('Sum a.csv.', kept), ['a.csv', 'lib/b.py']);
    assert.deepEqual(laidOut('Sum the table.', kept), ['a.csv', 'lib/b.py']);
    assert.deepEqual(laidOut('Sum ./evals/files/a.csv', kept), kept);
    assert.deepEqual(laidOut('Sum files/a.csv', kept), ['files/a.csv', 'files/lib/b.py']);
    assert.deepEqual(laidOut('Fix app.py.', ['src/app.py']), ['src/app.py']);
    assert.deepEqual(laidOut('See res/ (c++)', ['01-case/res/a(1).md']), ['res/a(1).md']);
    const checks = [{ type: 'file_contains', path: 'evals/files/a.csv', value: 'x' }];
    assert.deepEqual(laidOut('Sum a.csv.', kept, { checks }), kept);
  });

  it('never leave the folder, or configure the CLI or git', () => {
    const unsafe = ['../a', '/a', 'C:\\a', '.claude/settings.json', 'x/.GIT./config', '.mcp.json'];
    assert.deepEqual(laidOut('Go.', [...unsafe, '.\\b\\c', '.gitignore']), ['b/c', '.gitignore']);
  });

  it("start at a plugin eval case's folder", async () => {
    const dir = folder({
      'evals/tidy/case.yaml': {
        schema_version: '1.1',
        execution: { prompt: 'Tidy up.' },
        context: { add_dirs: ['res'] },
      },
      'evals/tidy/res/a.md': 'text',
    });
    const [one] = (await BASELINES.readPath(dir)).body.cases;
    assert.deepEqual(one.files, [{ path: 'tidy/res/a.md', content: 'text' }]);
    assert.deepEqual([...fixturesOf(one).keys()], ['res/a.md']);
  });

  it('keep the bytes of binary files, also through an export', async () => {
    const pdf = Buffer.from('%PDF-1.4\n%\xe2\xe3\n', 'latin1');
    const files = ['a.png', 'b.pdf', 'big.bin'].map((name) => `evals/files/${name}`);
    const dir = folder({
      'evals/evals.json': { evals: [{ id: 1, prompt: 'Read a.png.', files }] },
      [files[0]]: PNG,
      [files[1]]: pdf,
      [files[2]]: Buffer.alloc(2 ** 20 + 1),
    });
    const { body, warnings } = await BASELINES.readPath(join(dir, 'evals/evals.json'));
    const wanted = new Map([
      ['a.png', PNG],
      ['b.pdf', pdf],
    ]);
    assert.deepEqual(fixturesOf(body.cases[0]), wanted);
    assert.deepEqual(userMessageOf(body.cases[0]).leftOut, [files[0], files[2]]);
    assert.match(warnings.join(), /big.bin could not be attached.*only agent mode.*a.png/);
    for (const format of EXPORT_FORMATS) {
      const { value } = exportBaseline(format, { name: 'n', description: '', ...body });
      assert.deepEqual(
        fixturesOf(parseBaseline(value.replace(/^\uFEFF/, '')).value.cases[0]),
        wanted,
      );
    }
  });

  it("read a command's hidden tests from their paths", async () => {
    const checks = [{ type: 'command_succeeds', command: 'sh t.sh', files: ['t.sh'] }];
    const dir = folder({ 'cases.json': [{ input: 'Go.', checks }], 't.sh': 'true' });
    const [one] = (await BASELINES.readPath(dir)).body.cases;
    assert.deepEqual(one.checks[0].files, [{ path: 't.sh', content: 'true' }]);
  });
});

describe('generated fixtures', () => {
  it('are refused when any file cannot be used', () => {
    for (const paths of [
      ['../a'],
      ['/a'],
      ['~/a'],
      ['.claude/a'],
      ['a.xlsx'],
      ['a', 'A'],
      ['a', 'a/b'],
    ])
      assert.equal(readFixtures({ input: 'Go.', files: filesAt(paths) }), undefined, paths.join());
  });

  it('keep only checks that an agent can meet by working', () => {
    const file_checks = [
      ['file_exists', 'out.csv', ''],
      ['file_lacks', './in.csv', 'N/A'],
      ['file_exists', 'in.csv', ''],
      ['file_exists', 'unnamed.csv', ''],
      ['file_contains', 'out.csv', ''],
      ['file_absent', '../x', ''],
    ].map(([kind, path, text]) => ({ kind, path, text }));
    const written = { input: 'Write out.csv.', files: filesAt(['in.csv']), file_checks };
    assert.deepEqual(readFixtures(written).checks, [
      { type: 'file_exists', path: 'out.csv', criterion: 'outcome' },
      { type: 'file_contains', path: 'in.csv', value: 'N/A', negate: true, criterion: 'outcome' },
    ]);
  });
});
