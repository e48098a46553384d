import assert from 'node:assert/strict';
import { testCase } from '../../../src/formats/case';
import { checkProblems, checksOf } from '../../../src/formats/checks/read';
import { rubricChooser } from '../../../src/grading/choose-rubric';
import { NO_RUBRIC } from '../../../src/grading/rubrics';
import { combine, disagree } from '../../../src/grading/samples';
import { judgedScore, scoreOf } from '../../../src/grading/score';
import { runTextCheck } from '../../../src/grading/text-checks';

const run = (check, answer) => runTextCheck(checksOf({ checks: [check] })[0], answer);
const PERSON = { type: 'object', required: ['age'], properties: { age: { type: 'integer' } } };

describe('a check on the text', () => {
  const TABLE = [
    [{ type: 'equals', value: 'Paris' }, [' Paris\r\n'], ['paris', 'Paris.']],
    [{ type: 'equals', value: 'École', ignore_case: true }, ['E\u0301COLE'], ['ecole']],
    [{ type: 'equals', value: 42 }, ['42'], ['420']],
    [{ type: 'equals', value: { a: 1, b: [2] } }, ['{"b": [2], "a": 1}'], ['{"a": 1}', 'no']],
    [{ type: 'contains', value: 'a.b' }, ['x a.b y'], ['axb', 'A.B']],
    [{ type: 'starts_with', value: 'Yes' }, ['\nYes, so'], ['Oh, Yes']],
    [{ type: 'contains_any', values: ['red', '蓝'] }, ['红和蓝'], ['Red']],
    [{ type: 'contains_all', values: ['a', 'B'], ignore_case: true }, ['b A'], ['a']],
    [{ type: 'regex', pattern: '^fix: ', flags: 'm' }, ['x\nfix: y'], ['a fix: y']],
    [{ type: 'regex', pattern: 'todo', ignore_case: true, count: 2 }, ['TODO todo'], ['todo']],
    [{ type: 'regex', pattern: '(?i)\\A(?P<w>\\w+) (?P=w)\\Z' }, ['Go go'], ['go on', 'x go go']],
    [{ type: 'regex', pattern: '\\p{Script=Han}' }, ['汉'], ['p{Script=Han}']],
    [{ type: 'is_json' }, ['[1]', 'null', '```json\n{"a": 1}\n```'], ['{a: 1}', 'So: {"a": 1}']],
    [{ type: 'is_json', schema: PERSON }, ['{"age": 3}'], ['{"age": "3"}', '[]']],
    [
      { type: 'is_json', schema: '{"type": "string", "format": "date"}' },
      ['"2024-02-29"'],
      ['"soon"'],
    ],
    [
      {
        type: 'is_json',
        schema: {
          $schema: 'https://json-schema.org/draft/2020-12/schema',
          prefixItems: [{ const: 1 }],
        },
      },
      ['[1, 5]'],
      ['[5]'],
    ],
    [
      { type: 'is_json', schema: { 'x-note': 1, pattern: '^\\p{L}+$' } },
      ['"Zoë"', '"Al"'],
      ['"R2"'],
    ],
    [{ type: 'contains_json' }, ['So {x} is {"a": "}\\""}.'], ['See [1], a[0] and {x}.']],
    [{ type: 'contains_json', schema: PERSON }, ['{"a": 1} or {"age": 3}'], ['{"a": {"age": 3}}']],
    [{ type: 'length', max: 2 }, ['😀😀'], ['abc']],
    [
      { type: 'length', min: 3, max: 4, unit: 'words' },
      ["- it's so good", '你好，世界'],
      ['a - b'],
    ],
    [{ type: 'length', min: 2, unit: 'lines' }, ['a\r\nb'], ['a\n\n']],
  ];
  for (const [check, passing, failing] of TABLE) {
    it(JSON.stringify(check).slice(0, 90), () => {
      for (const answer of [...passing, ...failing]) {
        const wanted = passing.includes(answer);
        assert.equal(run(check, answer).passed, wanted, answer);
        assert.equal(run({ ...check, negate: true }, answer).passed, !wanted, `not ${answer}`);
      }
    });
  }

  it('says what it found', () => {
    assert.equal(run({ type: 'contains_all', values: ['a', 'z'] }, 'a').reason, 'Not found: "z".');
    assert.equal(
      run({ type: 'is_json', schema: PERSON }, '{"age": 1.5}').reason,
      '/age must be integer.',
    );
  });

  it('gives up on a pattern that would never end, also inside a schema', () => {
    const [pattern, answer] = ['^(a+)+$', `${'a'.repeat(60)}!`];
    const tooSlow = { code: 'CHECK_TOO_SLOW' };
    assert.throws(() => run({ type: 'regex', pattern }, answer), tooSlow);
    assert.throws(() => run({ type: 'is_json', schema: { pattern } }, `"${answer}"`), tooSlow);
    assert.ok(run({ type: 'regex', pattern }, 'aaa').passed);
  });
});

describe('a faulty check', () => {
  for (const [check, problem] of [
    [{ type: 'regex', pattern: '(a' }, /pattern: .*Unterminated group/],
    [{ type: 'regex', pattern: 'a', flags: 'q' }, /flags/],
    [{ type: 'is_json', schema: { properties: { a: { type: 'int' } } } }, /properties\/a\/type/],
    [{ type: 'is_json', schema: { $ref: 'other.json' } }, /can't resolve reference/],
    [{ type: 'is_json', schema: { requried: ['a'] } }, /"requried" is no keyword/],
    [{ type: 'contains', value: '' }, /value: it is empty/],
    [{ type: 'length', min: 5, max: 1 }, /min is above its max/],
    [{ type: 'equals', value: 'a', weight: -1 }, /weight/],
    [{ type: 'command', command: 'true', answer_file: '../x.py' }, /answer_file/],
  ]) {
    it(`is named with its place: ${JSON.stringify(check).slice(0, 70)}`, () => {
      const [found, other] = checkProblems([{ id: 'c7', checks: [{ type: 'similar' }, check] }]);
      assert.match(found, /^case c7, check 2 \(\w+\), /);
      assert.match(found, problem);
      assert.equal(other, undefined);
    });
  }
});

describe("a case's score", () => {
  const rubric = {
    dimensions: [
      { key: 'a', max: 4 },
      { key: 'b', max: 6 },
    ],
  };
  const scheme = (checks, more = {}) => ({ rubric, checks: checksOf({ checks }), ...more });
  const [text, assertion] = [{ type: 'is_json' }, { type: 'assertion', text: 'A' }];
  const marks = (checks, assertions = []) => ({
    scores: { a: 4, b: 3, total: 99 },
    checks: checks.map((passed, index) => ({ index, passed })),
    assertions: assertions.map((passed) => ({ passed })),
  });

  it('is recomputed, whatever total is stored', () => {
    assert.equal(scoreOf(marks([]), scheme([])), 70);
    assert.equal(scoreOf({ ...marks([]), scores: { a: 5, b: 3 } }, scheme([])), undefined);
  });

  it('weighs the rubric like all the checks together, unless it has a weight', () => {
    const checks = [{ ...text, weight: 3 }, assertion];
    const given = marks([true], [false]);
    assert.equal(scoreOf(given, scheme(checks)), (70 + 75) / 2);
    assert.equal(scoreOf(given, scheme(checks, { rubricWeight: 1 })), (70 + 300) / 5);
    assert.equal(scoreOf(given, scheme(checks, { rubric: NO_RUBRIC })), 75);
    assert.equal(judgedScore(given, scheme(checks)), (4 * 70) / 5);
  });

  it('is 0 when a required check fails, even one with no weight', () => {
    const gated = scheme([{ ...text, required: true, weight: 0 }]);
    assert.deepEqual(
      [true, false].map((passed) => scoreOf(marks([passed]), gated)),
      [70, 0],
    );
  });

  it('waits for every part', () => {
    assert.equal(scoreOf(marks([]), scheme([text])), undefined);
    assert.equal(scoreOf(marks([true]), scheme([text, assertion])), undefined);
  });

  it('needs no rubric when its checks need no judge', () => {
    const cases = [[text], [text, assertion], [{ type: 'similar' }], []].map((checks) =>
      testCase.parse({ id: '', input: 'Hi', checks }),
    );
    const chosen = (choice) =>
      cases
        .map(rubricChooser(cases, choice))
        .map(({ id }) => id)
        .join();
    assert.equal(chosen(undefined), 'none,general,general,general');
    assert.equal(chosen('code'), 'code,code,code,code');
  });

  it('is not carried by one fooled grading among three, which is flagged', () => {
    const grading = (a, passed) => ({
      scores: { a, b: 3 },
      score_reasons: { a: `gave ${a}` },
      assertions: [{ passed, reason: `said ${passed}` }],
    });
    const judged = scheme([assertion]);
    const samples = [grading(4, true), grading(1, false), grading(0, false)];
    assert.deepEqual(combine(samples, judged), {
      scores: { a: 1, b: 3, total: 4 },
      score_reasons: { a: 'gave 1', b: '' },
      assertions: [{ passed: false, reason: 'said false' }],
    });
    assert.deepEqual(
      [samples, samples.slice(1), []].map((some) => disagree(some, judged)),
      [true, false, false],
    );
  });
});
