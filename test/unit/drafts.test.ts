import assert from 'node:assert/strict';
import fc from 'fast-check';
import { estimateTokens } from '../../src/base/text';
import { linesOf, withFields } from '../../src/formats/skill';
import { leadsOf, unsealedTable } from '../../src/improve/analysis/leads';
import { proofOf } from '../../src/improve/drafts/proof';
import { skillIn } from '../../src/improve/drafts/recompose-prompt';
import { acceptedAmong, hunksBetween, originsOf, withHunks } from '../../src/improve/drafts/review';
import { fitInto } from '../../src/improve/fit';
import { storeWith } from '../support/fixtures/project';

const around = (centre, by = 1, count = 12) =>
  Array.from({ length: count }, (_, index) => centre + (index % 2 ? by : -by));

describe('the leaders of an analysis', () => {
  it('come from the unsealed cases, with leads within noise marked', async () => {
    const { trials } = (await storeWith({ a: around(0, 0) })).design;
    const store = await storeWith({
      a: trials.map(({ sealed }) => (sealed ? 0 : 48)),
      b: trials.map(({ sealed }) => (sealed ? 100 : 35)),
    });
    const leads = Object.fromEntries(
      leadsOf(unsealedTable(store)).map((one) => [
        one.dimension,
        [one.skill_name, one.lead, one.within_noise],
      ]),
    );
    assert.deepEqual(
      [leads.total, leads.robustness],
      [
        ['a', 13, false],
        ['a', 13, false],
      ],
    );
    assert.deepEqual(leads.functional_correctness.slice(1), [0, true]);
  });
});

describe('fitting texts into a budget', () => {
  it('keeps the short ones whole, and cuts the middle of the rest by weight', () => {
    const long = `start ${'长'.repeat(3000)} end`;
    const { parts, cut } = fitInto(1100, [
      { name: 'skill', text: long, weight: 4 },
      { name: 'answer', text: long, weight: 1 },
      { name: 'short', text: 'x'.repeat(200), weight: 1 },
      { name: 'table', text: 'y'.repeat(200), weight: Infinity },
    ]);
    assert.deepEqual(cut, ['skill', 'answer']);
    assert.match(parts.answer, /^start 长+\n\[\d+ characters are left out here\]\n长+ end$/);
    assert.deepEqual(
      Object.values(parts).map((text) => Math.round(estimateTokens(text) / 50) * 50),
      [800, 200, 50, 50],
    );
  });
});

describe('a recomposed skill', () => {
  const skill = '# Title\n\n```py\nx = 1\n```\n\nBe brief.';
  for (const [form, reply] of Object.entries({
    bare: skill,
    fenced: `\`\`\`markdown\n${skill}\n\`\`\``,
    'fenced with no label': `\`\`\`\n${skill}\n\`\`\`\n`,
    'after a preamble': `Here is the merged skill:\n\n${skill}`,
    'between remarks': `I have merged the two skills as follows:\n\`\`\`markdown\n${skill}\n\`\`\`\nKey changes:\n- One\n- Two`,
    'after a label': `**Merged skill:**\n\n${skill}`,
    'in all of it': `Sure! Here's the merged version.\r\n\`\`\`\`md\n---\nname: x\n---\n${skill}\n\`\`\`\`\n\nI hope this helps!`,
  })) {
    it(`is taken out of its reply: ${form}`, () => assert.equal(skillIn(reply), skill));
  }

  it('keeps an opening that only looks like wrapping', () => {
    for (const own of [
      'Here is the format that this skill must use:\n```markdown\nTitle\n```',
      'Here is how you review code:\n- Read it.',
      '```\nA\n```\nor\n```\nB\n```',
    ])
      assert.equal(skillIn(own), own);
  });

  it('can be renamed without touching the rest of its front matter', () => {
    const content =
      '---\r\n# mine\r\nname: >\r\n  old\r\ndescription: Use when: x\r\n---\r\n\r\nBody';
    assert.equal(
      withFields(content, { name: 'a: $&' }),
      content.replace('>\r\n  old', () => '"a: $&"'),
    );
    assert.equal(withFields('Body', { name: 'a' }), '---\nname: a\n---\n\nBody');
  });
});

describe('reviewing a draft', () => {
  it('ends with equal sides, whichever changes are accepted or rejected', () => {
    const text = fc
      .tuple(fc.array(fc.constantFrom('a', 'b', 'c', '')), fc.boolean())
      .map(([lines, ends]) => lines.join('\n') + (ends ? '\n' : ''));
    const put = (into, { from, to }, { text: lines }) =>
      linesOf(into)
        .toSpliced(from, to - from, lines)
        .join('');
    fc.assert(
      fc.property(text, text, fc.infiniteStream(fc.boolean()), (left, right, accepts) => {
        for (let steps = 0, hunk; (hunk = hunksBetween(left, right).at(-1)); steps++) {
          assert.ok(steps < 30);
          if (accepts.next().value) left = put(left, hunk.source, hunk.draft);
          else right = put(right, hunk.draft, hunk.source);
        }
        assert.equal(left, right);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('knows which changes were accepted, and can take one back', () => {
    const [source, draft] = ['a\nb\nc\nd\ne\n', 'A\nb\nd\ne\nf\n'];
    const changes = hunksBetween(source, draft);
    const [edit, removal, addition] = changes;
    for (const accepted of [[], [removal], [edit, addition], changes]) {
      const open = hunksBetween(withHunks(source, accepted), draft);
      assert.deepEqual(acceptedAmong(changes, open), accepted);
    }
    assert.equal(withHunks(source, [removal, addition]), 'a\nb\nd\ne\nf\n');
  });

  it('says where each changed line came from', () => {
    const sources = [
      { variant: 'a', label: 'A', content: 'Be brief.\n1. Check every argument first.' },
      { variant: 'b', label: 'B', content: 'Be brief.\n- Add type hints.\n- Cite.' },
    ];
    const draft =
      'Be brief.\n\n- Add type hints.\n2. Cite.\n- Check every argument at first.\nSmile.';
    assert.deepEqual(
      originsOf(draft, sources, [{ variant: 'b', text: 'Add type hints.', title: 'format' }]),
      ['', '', 'B · format', 'B', 'reworded from A', 'new'],
    );
    const steps = [{ variant: 'a', label: 'A', content: '1. Read.\n2. Guess.\n3. Write.\n' }];
    assert.deepEqual(originsOf('1. Read.\n2. Write.\n', steps, []), ['', '']);
  });
});

describe('a test of a draft', () => {
  const outcome = async (draft, ...sources) => {
    const store = await storeWith({
      draft,
      ...Object.fromEntries(sources.map((one, index) => [`s${index}`, one])),
    });
    store.project.config.study = { kind: 'proof', looks: 1 };
    return proofOf(store).outcome;
  };

  it('is better only than every source, and no worse only when a loss of the margin is ruled out', async () => {
    const source = around(70, 0);
    assert.equal(await outcome(around(76), source), 'better');
    assert.equal(await outcome(around(76), source, around(76, 0)), 'no_worse');
    assert.equal(await outcome(around(69), source), 'not_shown');
    assert.equal(await outcome(around(72, 12), source), 'not_shown');
    assert.equal(await outcome(around(64), around(50), source), 'worse');
    assert.equal(await outcome([null, null, ...around(76, 1, 10)], source), 'incomplete');
  });
});
