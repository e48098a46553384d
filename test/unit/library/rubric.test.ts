import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { casesJsonSchema } from '../../../src/formats/case-schema';
import { CHECK_KINDS, runnableCheck } from '../../../src/formats/checks/kinds';
import { exportBaseline } from '../../../src/formats/export';
import { readOwnRubric } from '../../../src/formats/import/rubric';
import { ownRubric } from '../../../src/formats/rubric';
import { RUBRIC_IDS, RUBRICS } from '../../../src/grading/rubrics';
import { appliedRubric } from '../../../src/library/baselines/applied-rubric';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { readEditedCases, readUnfinished } from '../../../src/library/baselines/cases';
import { acceptDraft } from '../../../src/library/generation/generate';
import { changeScoring, resolveRubric } from '../../../src/library/baselines/rubrics';
import { doChore } from '../../../src/simulator/chores';
import { BASELINE } from '../../../src/workspace/asset-kinds';
import { folder, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const CASES = [{ input: 'Go' }];
const read = (rubric, more = {}) =>
  BASELINES.readText(JSON.stringify({ rubric, ...more, cases: CASES }));
const withLevels = (levels) => ({ dimensions: [{ name: 'Tone', max: 10, levels }] });
const TONE = {
  name: 'Custom',
  dimensions: [
    {
      key: 'tone',
      name: 'Tone',
      max: 10,
      description: '',
      levels: [
        { from: 8, meaning: 'Warm' },
        { from: 0, meaning: 'Cold' },
      ],
    },
  ],
};

describe('a hand-written rubric', () => {
  const FORMS = {
    'levels in any order': withLevels([
      { from: 0, meaning: 'Cold' },
      { from: '8', meaning: ' Warm ' },
    ]),
    'a map of ranges': withLevels({ '8-10': 'Warm', 0: 'Cold' }),
    'ranges as they are typed': withLevels({ '10 – 8': 'Warm', '０～７分': 'Cold' }),
    'levels as lines': withLevels(['8+: Warm', { '0-7': 'Cold' }]),
    'a map of dimensions': {
      Dimensions: { Tone: { 'Max Score': '10', levels: { 8: 'Warm', 0: 'Cold' } } },
    },
    'a bare list': TONE.dimensions,
    'a bare map': { Tone: { max: 10, levels: { 8: 'Warm', 0: 'Cold' } } },
  };
  for (const [form, written] of Object.entries(FORMS)) {
    it(`is read from ${form}`, () => {
      const { body, warnings } = read(written);
      assert.deepEqual([body.rubric, warnings], [TONE, []]);
    });
  }

  it('gets distinct ASCII keys from any names', () => {
    const names = [
      '准确性',
      'Clarté',
      'C++',
      'C#',
      'Total',
      'constructor',
      'x'.repeat(50),
      'x'.repeat(51),
    ];
    const dimensions = [
      ...names.map((name) => ({ name, max: 5 })),
      { name: 'Other', key: 'c', max: 5 },
    ];
    assert.deepEqual(
      read({ dimensions }).body.rubric.dimensions.map(({ key }) => key),
      [
        'dimension_1',
        'clarte',
        'c_2',
        'c_3',
        'total_2',
        'constructor_2',
        'x'.repeat(40),
        `${'x'.repeat(37)}_2`,
        'c',
      ],
    );
  });

  it('reads as itself once it is stored', () => {
    const text = fc.string({ unit: 'grapheme' });
    const dimension = fc.record(
      { key: text, name: text, max: fc.integer({ min: 1, max: 100 }), description: text },
      { requiredKeys: ['name', 'max'] },
    );
    const builtIn = RUBRICS.slice(0, 2).map(({ dimensions }) => [dimensions]);
    fc.assert(
      fc.property(fc.array(dimension, { minLength: 1, maxLength: 12 }), (dimensions) => {
        const { rubric } = readOwnRubric({ dimensions });
        fc.pre(rubric !== undefined);
        assert.equal(
          JSON.stringify(readOwnRubric(ownRubric.parse(rubric)).rubric),
          JSON.stringify(rubric),
        );
      }),
      { seed: 1, numRuns: 300, examples: builtIn },
    );
  });

  it('says what it closes or leaves', () =>
    assert.deepEqual(
      read({ ...withLevels({ '8-10': 'Warm', '0-3': 'Cold' }), owner: 'me' }).warnings,
      [
        'rubric.dimensions[0].levels["0-3"]: 0 to 3 is read as 0 to 7',
        'rubric: these fields are not used: owner',
      ],
    ));

  const one = { name: 'A', max: 5 };
  const REFUSED = [
    [
      { dimensions: [one, ...withLevels([{ from: 12, meaning: 'x' }]).dimensions] },
      'rubric.dimensions[1].levels[0].from: 12 is above the maximum of 10',
    ],
    [withLevels({ '0-11': 'x' }), 'levels["0-11"]: 11 is above the maximum of 10'],
    [withLevels({ '1-10': 'x' }), 'the lowest level must start at 0, not 1'],
    [withLevels({ 0: 'x', '0-4': 'y' }), 'two levels start at 0'],
    [withLevels({ good: 'x' }), 'levels.good: a level must start at a whole number from 0 to 10'],
    [withLevels([{ from: 0 }]), 'levels[0]: the level from 0 needs a meaning'],
    [{ name: 'Mine' }, 'rubric.dimensions: expected 1 to 12 dimensions, and found 0'],
    [{ dimensions: Array(13).fill(one) }, 'and found 13'],
    [
      { dimensions: { Tone: { max: 2.5 } } },
      'rubric.dimensions.Tone.max: the maximum must be a whole',
    ],
    [{ dimensions: { Tone: 101 } }, 'from 1 to 100'],
    [{ dimensions: [{ max: 5 }] }, 'rubric.dimensions[0].name: the dimension needs a name'],
    [{ dimensions: [one, one] }, 'dimensions[1].name: the name "A" is repeated'],
    [
      {
        dimensions: [
          { ...one, key: 'k' },
          { name: 'B', max: 5, key: 'k' },
        ],
      },
      'the key "k" is repeated',
    ],
    [{ dimensions: [{ ...one, key: 'total' }] }, 'the key "total" is reserved'],
    ['Be kind and brief.', 'rubric: this is prose'],
  ];
  for (const [written, cause] of REFUSED) {
    it(`is refused with: ${cause}`, () => {
      const says = ({ code, message }) => code === 'INVALID_FILE' && message.includes(cause);
      assert.throws(() => read(written), says);
      const text = JSON.stringify({ rubric: written, cases: CASES });
      assert.throws(() => readEditedCases(text), says);
      assert.equal(readUnfinished(text).body.cases.length, 1);
    });
  }

  it('needs a weight above 0', () => {
    assert.equal(read('code', { rubric_weight: '0.5' }).body.rubric_weight, 0.5);
    for (const rubric_weight of [0, -1, 'much'])
      assert.throws(
        () => read('code', { rubric_weight }),
        /rubric_weight: expected a number above 0/,
      );
  });
});

describe("a baseline's rubric", () => {
  const scored = { rubric: TONE, rubric_weight: 3 };
  const scoringOf = ({ rubric, rubric_weight }) => ({ rubric, rubric_weight });

  it('survives storing, an extension and export', async () => {
    const libraryKind = await libraryKindWith(
      { 'mine.json': { ...scored, cases: CASES } },
      { libraryKind: BASELINES },
    );
    const { asset } = await libraryKind.use('mine.json');
    write(libraryKind.dir, {
      'x.draft.assay.json': { name: 'x', extends: asset.meta.id, cases: [{ input: 'More' }] },
    });
    await acceptDraft(libraryKind.library, join(libraryKind.dir, 'x.draft.assay.json'));
    const body = await libraryKind.read('mine@v2');
    assert.deepEqual([scoringOf(body), body.cases.length, body.unknown], [scored, 2, undefined]);

    const file = { name: 'mine', description: '', ...body };
    for (const format of ['json', 'evals'])
      assert.deepEqual(
        scoringOf(BASELINES.readText(exportBaseline(format, file).value).body),
        scored,
      );
    assert.match(exportBaseline('csv', file).problems[0].message, /rubric and rubric weight/);
  });

  it('adds nothing to a baseline that has none', () =>
    assert.equal(
      BASELINE.toFiles({ ...read(undefined).body, cases: [] }, { id: '', version: '' })[
        'cases.json'
      ],
      '{\n  "cases": []\n}\n',
    ));

  it('makes a stored baseline unreadable when it is bad', () =>
    assert.rejects(
      BASELINE.read(folder({ 'cases.json': { rubric: withLevels({ 11: 'x' }), cases: [] } })),
      {
        code: 'INVALID_FILE',
        message: /rubric\.dimensions\[0\]\.levels\S+: 11 is above the maximum of 10/,
      },
    ));

  it('is found by an id, a file or a baseline', async () => {
    const libraryKind = await libraryKindWith(
      {
        'own.yaml':
          'dimensions:\n  Tone:\n    max: 10\n    levels:\n      8-10: Warm\n      0: Cold\n',
        'has.json': { ...scored, cases: CASES },
        'lacks.json': { cases: CASES },
        'rows.csv': 'input\nGo',
        'bad.json': { dimensions: [{ name: 'A' }] },
      },
      { libraryKind: BASELINES },
    );
    await libraryKind.add('has.json', 'lacks.json');
    const find = (name) =>
      resolveRubric(libraryKind.library, name.includes('.') ? join(libraryKind.dir, name) : name);
    assert.equal(await find('None'), 'none');
    for (const name of ['own.yaml', 'has.json', 'has', 'has@v1'])
      assert.deepEqual(await find(name), TONE);
    await assert.rejects(find('lacks'), /"lacks" names no rubric/);
    for (const name of ['lacks.json', 'rows.csv'])
      await assert.rejects(find(name), /has no "dimensions"/);
    await assert.rejects(
      find('bad.json'),
      /bad\.json cannot be used as a rubric: rubric.dimensions\[0\].max/,
    );
    await assert.rejects(find('mine'), { code: 'BAD_USAGE', nextStep: /code, general and none/ });

    const before = readFileSync(join(libraryKind.dir, 'has.json'), 'utf8');
    await changeScoring(libraryKind.library, 'has', { rubric: undefined });
    assert.deepEqual(scoringOf(await libraryKind.read('has')), {
      rubric: undefined,
      rubric_weight: 3,
    });
    assert.equal(readFileSync(join(libraryKind.dir, 'has.json'), 'utf8'), before);
  });

  it('is chosen from the cases when none is named', () => {
    const cases = [{ input: 'Say hi' }, { input: 'Add 2 and 2', checks: [{ equals: 4 }] }];
    const applied = (rubric) =>
      appliedRubric(BASELINES.readText(JSON.stringify({ rubric, cases })).body);
    assert.equal(
      applied('auto').summary,
      'General (1 case), Checks only (1 case), chosen from the cases',
    );
    assert.equal(applied(TONE).summary, "Custom, the baseline's own");
    assert.match(applied('none').warnings[0], /1 case cannot be scored/);
  });

  it("has dimensions that the simulator does not take for a chore's", () => {
    const scores = { properties: { tags: {}, criteria: {}, conventions: {}, dimensions: {} } };
    assert.equal(doChore([], { input: '', schema: { properties: { scores } } }), undefined);
  });
});

describe('the schema of rubrics and checks', () => {
  const schema = casesJsonSchema();

  it('describes every field of every check that is run', () => {
    const { properties } = schema.properties.cases.items.properties.checks.items.anyOf[1];
    const shapes = runnableCheck.options
      .flatMap((one) => one.options ?? one)
      .map(({ shape }) => shape);
    for (const field of shapes.flatMap(Object.keys))
      assert.ok(properties[field]?.description, field);
    assert.deepEqual(properties.type.examples, Object.keys(CHECK_KINDS));
  });

  it('accepts the built-in rubrics and written ones', () => {
    const validate = new Ajv({ strict: false }).compile(schema);
    for (const rubric of [
      ...RUBRIC_IDS,
      TONE,
      { dimensions: { Tone: { max: 5, levels: { 0: 'x' } } } },
    ])
      assert.ok(validate({ rubric, rubric_weight: 2, cases: CASES }));
    assert.ok(!validate({ rubric: { dimensions: [{ name: 'A', max: 0 }] }, cases: CASES }));
  });
});
