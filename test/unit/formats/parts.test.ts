import assert from 'node:assert/strict';
import fc from 'fast-check';
import { outlineOf, trimmed, without } from '../../../src/formats/parts/outline';
import { linesAt, locate } from '../../../src/formats/parts/places';
import { findingsOf } from '../../../src/improve/segments/findings';
import { choosableParts } from '../../../src/improve/segments/parts';
import { balancedMixes } from '../../../src/stats/factorial';
import {
  adding,
  assertSplitsWhole,
  foundAnything,
  foundExactly,
  measureMany,
  NULL_WORLDS,
  PLANTED_EFFECTS,
  shareOf,
} from '../../support/simulations/parts';

const SKILL = `---
name: tidy
---

# Tidy

You tidy code. Keep its meaning,
as Martin would.

## Rules

Never do this:

- Rename exports.
  - Not even for style.
- Drop comments.

## Example

\`\`\`md
# Not a heading

- not an item
\`\`\`
`;
const texts = (content, request = {}) =>
  choosableParts(content, request).map(({ start, end }) => content.slice(start, end));
const lacking = (content, ...words) =>
  without(
    outlineOf(content),
    words.map((one) => locate(content, one)),
  );

describe('trimming a skill', () => {
  const cut = (content, words) => trimmed(outlineOf(content), [locate(content, words)]);

  it('closes the gap in a numbered list, and in no other list', () => {
    assert.equal(
      cut('1. A\n2. B\n3. C\n   1. x\n   2. y\n4. D\n\nThen\n\n1. E\n2. F\n3. G\n', '2. B'),
      '1. A\n2. C\n   1. x\n   2. y\n3. D\n\nThen\n\n1. E\n2. F\n3. G\n',
    );
    assert.equal(cut('1) A\n2) B\n', '1) A'), '1) B\n');
    assert.equal(cut('1. A\n1. B\n1. C\n', '1. B'), '1. A\n1. C\n');
    assert.equal(cut('一、甲\n二、乙\n三、丙\n', '二、乙'), '一、甲\n二、丙\n');
  });

  it('closes it in numbered headings', () => {
    assert.equal(
      cut('## Step 1: A\n\nRead.\n\n## Step 2: B\n\nGuess.\n\n## Step 3: C\n\nWrite.\n', 'Guess.'),
      '## Step 1: A\n\nRead.\n\n## Step 2: C\n\nWrite.\n',
    );
  });

  it('keeps the numbers when the text mentions one that would change', () => {
    assert.equal(cut('1. See step 3.\n2. B\n3. C\n', '2. B'), '1. See step 3.\n3. C\n');
    assert.equal(cut('1. A\n2. B\n3. Repeat step 1.\n', '2. B'), '1. A\n2. Repeat step 1.\n');
  });
});

describe('splitting a skill', () => {
  it('follows its Markdown, with a fence or a nested list whole', () => {
    assert.deepEqual(texts(SKILL), [
      'You tidy code. Keep its meaning,\nas Martin would.',
      '- Rename exports.\n  - Not even for style.',
      '- Drop comments.',
      '## Example\n\n```md\n# Not a heading\n\n- not an item\n```',
    ]);
  });

  it('groups by section when it may have few parts, and opens a part up', () => {
    assert.equal(
      texts(SKILL, { parts: 3 })[1],
      '## Rules\n\nNever do this:\n\n- Rename exports.\n  - Not even for style.\n- Drop comments.',
    );
    assert.deepEqual(texts(SKILL, { within: '7-8' }), [
      'You tidy code.',
      'Keep its meaning,\nas Martin would.',
    ]);
  });

  it('leaves pinned places out, and names one that is not there', () => {
    assert.ok(
      texts(SKILL, { pin: ['Drop comments', '14'] }).every((text) => !/Drop|Rename/.test(text)),
    );
    assert.throws(() => texts(SKILL, { pin: ['99'] }), /no line 99/);
    assert.throws(() => texts(SKILL, { pin: ['1-99'] }), /No part/);
  });

  it('keeps a pinned lead-in when all that it leads is gone', () => {
    const content = 'Never tell a secret, and:\n- Be sloppy.';
    const [parts, pinned] = [
      choosableParts(content, { pin: ['secret'] }),
      [locate(content, 'secret')],
    ];
    assert.equal(without(outlineOf(content, pinned), parts).trim(), 'Never tell a secret, and:');
  });

  it('divides plain text and Chinese', () => {
    assert.equal(texts('Be kind\r\nUse lists\r\nCite sources\r\nNo jokes').length, 4);
    assert.deepEqual(texts('你是翻译。保持原意！不要解释。'), [
      '你是翻译。',
      '保持原意！',
      '不要解释。',
    ]);
    assert.deepEqual(texts('【规则】\n一、简洁\n二、准确\n（三）礼貌\n4、完整'), [
      '一、简洁',
      '二、准确',
      '（三）礼貌',
      '4、完整',
    ]);
    assert.deepEqual(texts('<rules>\nUse `a. B` here. Then stop.\n</rules>'), [
      'Use `a. B` here.',
      'Then stop.',
    ]);
  });

  const OTHERS = '- Be kind.\n- Be brief.\n- Cite.\n- Sign off.';
  for (const [form, rule] of Object.entries({
    'a fence': 'Use ISO dates.\n\n```\n2024-01-31\n```\n\n```\n2024-02-01\n```',
    'a fence that its last sentence leads': 'Use ISO dates. Like this:\n\n```\n2024-01-31\n```',
    'a label': 'Use ISO dates.\n\n**Example:**\n\n```\n2024-01-31\n```',
    'a list': 'Use ISO dates.\n\nExamples:\n\n1. 2024-01-31\n2. 2024-02-01',
    'a quotation': 'Use ISO dates.\n\n> Due on 2024-01-31.',
    'a paragraph': 'Use ISO dates.\n\nFor example, write 2024-01-31. Not 31/1.',
    'good and bad': 'Use ISO dates.\n❌ Bad: 31/1.\n✅ Good: 2024-01-31.',
    'input and output': 'Use ISO dates.\n\n**Example 1:**\nInput: 31/1.\nOutput: 2024-01-31.',
    'a subheading': '## Dates\n\nUse ISO dates.\n\n### Example\n\nIt is due.\n\nOn 2024-01-31.',
    'a tag': 'Use ISO dates.\n\n<example>\nIt is due.\n\nOn 2024-01-31.',
    Chinese: '日期用 ISO 格式。\n例如：2024-01-31。',
  })) {
    it(`never cuts an example from its rule: ${form}`, () => {
      assert.deepEqual(texts(`${OTHERS}\n\n${rule}\n`), [...OTHERS.split('\n'), rule]);
    });
  }

  it('pins and opens up a rule and its example as one, and still divides the rules around them', () => {
    const content =
      'Be kind.\n\nUse ISO dates.\n\n```\n2024\n```\n\nBe brief.\n\nOutput: JSON.\n\nSign like this:\n\n> Ann';
    const [kind, dates, ...rest] = texts(content);
    assert.deepEqual(rest, ['Be brief.', 'Output: JSON.', 'Sign like this:\n\n> Ann']);
    assert.deepEqual(texts(content, { pin: ['ISO'] }), [kind, ...rest]);
    assert.deepEqual(texts(content, { within: '3' }), [dates]);
  });

  it('keeps a heading or a lead-in for as long as it leads anything', () => {
    assert.match(
      lacking(SKILL, '- Drop comments.'),
      /Never do this:\n\n- Rename exports.\n {2}- Not even for style.\n\n## Example/,
    );
    assert.match(
      lacking(SKILL, '- Drop comments.', '- Rename exports. - Not even for style.'),
      /would.\n\n## Example/,
    );
  });

  it('gives any text back byte for byte', () => {
    const piece = fc.constantFrom(
      '# H',
      '## 标题',
      '- a',
      '  - b',
      '1. c',
      '```',
      '~~~',
      '---',
      '===',
      '<t>',
      '| x |',
      '> q',
      'So: ',
      'A b. C',
      '句。',
      '😀',
      ' ',
      '\t',
      '\n',
      '\n',
      '\n\n',
      '\r\n',
      '\r',
      'k: v',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) =>
        assertSplitsWhole(pieces.join('')),
      ),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('finds words in the body alone, whatever the space between them', () => {
    const content = SKILL.replaceAll('\n', '\r\n');
    assert.deepEqual(linesAt(content, locate(content, ' meaning, as  Martin ')), [7, 8]);
    assert.deepEqual(
      ['name: tidy', 'Keep the meaning', ' '].map((words) => locate(content, words)),
      [undefined, undefined, undefined],
    );
  });
});

describe('measuring parts, in 200 seeded trials', () => {
  it('uses designs in which every pair of parts is balanced', () => {
    for (let parts = 2; parts <= 15; parts++) {
      const mixes = balancedMixes(parts, false);
      assert.ok(mixes[0].every(Boolean));
      assert.equal(new Set(mixes.map(String)).size, mixes.length);
      for (let a = 0; a < parts; a++)
        for (let b = 0; b < a; b++)
          assert.equal(mixes.filter((mix) => mix[a] && mix[b]).length, mixes.length / 4);
    }
  });

  it('finds exactly the planted +8, +4 and -5 at least 85% of the time', () => {
    const trials = measureMany({ worthIn: () => adding(PLANTED_EFFECTS), trials: 200 });
    assert.ok(shareOf(trials, foundExactly) >= 0.85);
    assert.ok(shareOf(trials, ({ whole }) => !whole.adds_up) <= 0.05);
  });

  for (const [name, worthIn] of Object.entries(NULL_WORLDS)) {
    it(`finds anything at most 5% of the time with ${name}`, () => {
      assert.ok(shareOf(measureMany({ worthIn, trials: 200 }), foundAnything) <= 0.05);
    });
  }

  it('offers nothing for removal on cases that always pass', () => {
    const mixes = balancedMixes(2, false);
    const passing = Array(16).fill({ runs: mixes.map((mix) => ({ mix, score: 100 })), whole: 100 });
    assert.deepEqual(
      findingsOf(['a', 'b'], passing, 2, true).map(({ trim }) => trim),
      ['keep', 'keep'],
    );
  });

  it('never trims both of two parts that say the same, nor a third for their sake', () => {
    const texts = [
      'Cite a source.',
      'Keep every answer short.',
      'Use no jokes.',
      'Keep each answer short!',
      'Sign off.',
    ];
    for (const [worth, noise] of [
      [8, 6],
      [16, 2],
      [1, 1],
    ]) {
      const trials = measureMany({
        worthIn: () => (mix) => worth * (mix[1] || mix[3]),
        trials: 200,
        noise,
        texts,
      });
      assert.equal(
        shareOf(
          trials,
          ({ findings }) => findings[1].trim !== 'keep' && findings[3].trim !== 'keep',
        ),
        0,
      );
      assert.ok(
        shareOf(trials, ({ findings }) => findings.some(({ trim }) => trim === 'remove')) <= 0.05,
      );
      if (worth === 16) {
        const costly = measureMany({
          worthIn: () => (mix) => [0, 8, -12][mix[1] + mix[3]],
          trials: 20,
          texts,
        });
        assert.equal(
          shareOf(
            costly,
            ({ findings }) => findings[1].trim === 'keep' && findings[3].trim === 'remove',
          ) > 0.8,
          true,
        );
      }
      if (worth === 16) assert.ok(shareOf(trials, ({ whole }) => !whole.adds_up) >= 0.8);
      if (worth === 1)
        assert.ok(shareOf(trials, ({ findings }) => findings[3].trim === 'optional') >= 0.8);
    }
  });
});
