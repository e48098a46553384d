import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { z } from '../../../src/base/zod';
import { CATEGORIES, CRITERIA, testCase } from '../../../src/formats/case';
import { casesJsonSchema } from '../../../src/formats/case-schema';
import { EXPORT_FORMATS, exportBaseline } from '../../../src/formats/export';
import { BASELINES, faultyChecks } from '../../../src/library/baselines/baselines';

const AWKWARD = [
  '"',
  "'",
  ',',
  ';',
  '\t',
  '\n',
  '\r\n',
  '\r',
  ' ',
  '=',
  '- ',
  '@',
  '[',
  '{{a}}',
  '\n```\n',
  '中文',
  '😀',
  '1. ',
  'input',
];
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ maxLength: 3 })),
  maxLength: 6,
});
const filled = text.filter((one) => one.trim() !== '');
const trimmed = filled.map((one) => one.trim());
const record = (model, requiredKeys = Object.keys(model)) =>
  fc.record(model, { requiredKeys, noNullPrototype: true });

const check = fc.oneof(
  record(
    { type: fc.constant('assertion'), text: trimmed, criterion: fc.constantFrom(...CRITERIA) },
    ['type', 'text'],
  ),
  record(
    {
      type: fc.constantFrom('equals', 'contains'),
      value: text,
      negate: fc.boolean(),
      weight: fc.nat(5),
    },
    ['type', 'value'],
  ),
  record({ type: fc.constant('script'), language: fc.constant('python'), code: text }),
);
const fields = {
  id: fc.oneof(trimmed, fc.nat().map(String)),
  name: filled,
  category: fc.constantFrom(...CATEGORIES),
  input: filled,
  expected_output: text,
  description: fc.oneof(fc.constant(''), filled),
  checks: fc.array(check, { maxLength: 3 }),
  files: fc.array(record({ path: filled, content: text }, ['path']), { maxLength: 2 }),
};
const cases = fc.array(record({ ...fields, should_trigger: fc.boolean() }, Object.keys(fields)), {
  minLength: 1,
  maxLength: 4,
});

describe('exporting a baseline', () => {
  const about = {
    name: 'Mine',
    description: 'D',
    rubric: 'code',
    source_skill: { id: 'a', name: 'b' },
  };
  const one = (fields) => ({
    ...about,
    cases: [testCase.parse({ id: '1', input: 'Go', ...fields })],
  });

  for (const format of EXPORT_FORMATS) {
    it(`to ${format} and importing it keeps the cases`, () =>
      fc.assert(
        fc.property(cases, (cases) => {
          const { body, warnings } = BASELINES.readText(
            exportBaseline(format, { ...about, cases }).value,
          );
          const back = { ...body, warnings };
          assert.deepEqual(back.cases, cases);
          assert.deepEqual(back.warnings, faultyChecks({ cases }));
          if (format === 'csv') return;
          assert.deepEqual([back.rubric, back.source_skill], [about.rubric, about.source_skill]);
        }),
        { seed: 1, numRuns: 200 },
      ));
  }

  it('writes CSV that Excel reads as UTF-8 and never as formulas', () => {
    const { value, problems } = exportBaseline(
      'csv',
      one({ input: '=1+1', expected_output: ' @x' }),
    );
    const [row] = parse(value, { bom: true, columns: true });
    assert.deepEqual([value[0], row.input, row.expected_output], ['\uFEFF', "'=1+1", "' @x"]);
    assert.match(
      problems[0].message,
      /no place for the baseline's description, rubric and source skill/,
    );
  });

  it('gives skill-creator plain expectations, and says what it will not see', () => {
    const checks = [{ type: 'assertion', text: 'Kind', criterion: 'outcome' }, { type: 'is_json' }];
    const { value, problems } = exportBaseline('evals', one({ checks }));
    const [{ id, prompt, expectations }] = JSON.parse(value).evals;
    assert.deepEqual([id, prompt, expectations], [1, 'Go', ['Kind']]);
    assert.match(problems[0].message, /1 machine check/);
  });
});

describe('the schema of cases.json', () => {
  it('asks only for an input, and describes every field', () => {
    const schema = casesJsonSchema();
    const { required, properties } = schema.properties.cases.items;
    assert.match(schema.$schema, /draft-07/);
    assert.deepEqual(required, ['input']);
    for (const [name, { description }] of Object.entries(properties)) assert.ok(description, name);

    const accepts = (one) => z.fromJSONSchema(schema).safeParse({ cases: [one] }).success;
    assert.ok(accepts({ id: 1, input: 'Go', assertions: ['Kind'], files: ['a.txt'] }));
    assert.ok(!accepts({ input: 'Go', category: 'other' }));
  });
});
