import assert from 'node:assert/strict';
import { locateQuote } from '../../../src/formats/parts/quotes';
import { unsealedTable } from '../../../src/improve/analysis/leads';
import { withNames } from '../../../src/improve/analysis/names';
import { verified } from '../../../src/improve/analysis/verify';
import { weaknessesIn } from '../../../src/improve/analysis/weaknesses';
import { sourcesOf } from '../../../src/improve/sources';
import { storeWith } from '../../support/fixtures/project';

const SKILL = `---
description: Never guess a column's type.
---
## Rules

- **Never guess** a column's type: read \`schema.sql\`.
- See [the style guide](docs/style_1.md) first.

1. _Plan_ the query.
2. Run it — once.

| Ask | Give |
| --- | ---- |
| SQL | a plan |

**必须**先阅读\`表结构\`再回答。
`;

describe('a passage that is quoted without its Markdown', () => {
  const found = (quote) => {
    const span = locateQuote(SKILL, quote);
    return span && SKILL.slice(span.start, span.end);
  };

  for (const [quote, passage] of Object.entries({
    'Never guess a column’s type: read schema.sql.':
      "**Never guess** a column's type: read `schema.sql`.",
    'See the style guide first.': 'See [the style guide](docs/style_1.md) first.',
    'the style guide.': '[the style guide](docs/style_1.md)',
    'Plan the query. Run it - once.': '_Plan_ the query.\n2. Run it — once.',
    '1. Plan the query. 2. Run it': '1. _Plan_ the query.\n2. Run it',
    'Ask Give SQL a plan': 'Ask | Give |\n| --- | ---- |\n| SQL | a plan',
    '必须先阅读表结构再回答。': '**必须**先阅读`表结构`再回答。',
  })) {
    it(`is found as the skill has it: ${quote}`, () => assert.equal(found(quote), passage));
  }

  it('is not found when reworded, cut in mid-word or only marks', () => {
    for (const quote of ["Always guess a column's type", 'ever guess a column', '*** ###'])
      assert.equal(found(quote), undefined, quote);
  });
});

describe("the names in an analysis's sentences", () => {
  const names = {
    skills: new Map([
      ['S1', 'careful'],
      ['S2', 'S1 $& case_1'],
      ['S3', 'third'],
      ['NONE', 'Claude with no skill'],
    ]),
    cases: ['Dates', 'Joins'],
    dimensions: new Map([['functional_correctness', 'Correctness']]),
    material: 'Upload it to S3.',
  };

  for (const [written, shown] of Object.entries({
    "In case_1, S1's answer beat NONE.": 'In "Dates", careful\'s answer beat Claude with no skill.',
    'Cases 1 and 2 show it, as does case 2.': '"Dates" and "Joins" show it, as does "Joins".',
    'See case_2_answer_S1.': 'See the answer of careful to "Joins".',
    'skill_S3 never mentions S3.': 'third never mentions S3.',
    'skill_S2 lost functional_correctness.': 'S1 $& case_1 lost Correctness.',
    '在case_2中，S1更好。': '在"Joins"中，careful更好。',
    'case_7, case 12, S9, AS1 and snake_case': 'case_7, case 12, S9, AS1 and snake_case',
  })) {
    it(`are the user's own: ${written}`, () => assert.equal(withNames(written, names), shown));
  }
});

describe("an analysis's weaknesses", () => {
  it('keep their passage and lines, and the words that another model is shown', async () => {
    const outcomes = { a: Array(6).fill(80), control: Array(6).fill(60) };
    const store = await storeWith(outcomes, { texts: { a: SKILL } });
    const weakness = { skill: 'S1', dimension: 'total', description: 'S1 trails NONE.' };
    const reply = { segments: [], weaknesses: [{ ...weakness, text: 'Plan the query' }, weakness] };
    const { issues } = verified(reply, unsealedTable(store), await sourcesOf(store.project), '');
    assert.deepEqual(
      issues.map(({ description, as_written, content, lines }) => [
        description,
        as_written,
        content,
        lines,
      ]),
      [
        ['a trails Claude with no skill.', 'S1 trails NONE.', '_Plan_ the query.', [9, 9]],
        ['a trails Claude with no skill.', 'S1 trails NONE.', undefined, undefined],
      ],
    );
  });

  it('are found by a quote in the description, when they name no passage', () => {
    const issues = [
      { description: 'Its rule "See the style guide first" wastes a turn.' },
      { description: 'It says "SQL" too often, and "nothing of indexes".' },
    ];
    assert.deepEqual(
      weaknessesIn(SKILL, { issues }).map(({ start, end }) => SKILL.slice(start, end)),
      ['See [the style guide](docs/style_1.md) first.'],
    );
  });
});
