import assert from 'node:assert/strict';
import { listingOf } from '../../../src/improve/rules/list';
import { offersFor } from '../../../src/improve/rules/offers';
import { tallyOf } from '../../../src/improve/rules/tally';
import { shareOf } from '../../support/simulations/parts';
import { checkMany, isRight } from '../../support/simulations/rule-trials';

const VERDICTS = { f: 'followed', b: 'broken', n: 'not_applicable', c: 'cannot_tell' };
/** `{ fb: 3 }` is three cases in which the skill followed the rule and the control broke it. */
const findingOf = (counts, hasControl = true) => {
  const pairs = Object.entries(counts).flatMap(([[own, control], count]) =>
    Array(count).fill({ own: VERDICTS[own], control: VERDICTS[control] }),
  );
  const { finding, doubt } = tallyOf(pairs, hasControl);
  return doubt ?? finding;
};

describe("a rule's finding", () => {
  for (const [finding, counts, hasControl] of [
    ['works', { fb: 5, nn: 15 }],
    ['small_gap', { fb: 4, nn: 16 }],
    ['unneeded', { ff: 18, fb: 1, bf: 1 }],
    ['small_gap', { ff: 16, fb: 4 }],
    ['few_cases', { ff: 4, nn: 16 }],
    ['ignored', { bb: 14, fb: 6 }],
    ['sometimes', { bb: 10, fb: 10 }],
    ['unexercised', { nn: 17, fn: 2, nb: 1 }],
    ['not_comparable', { nn: 10, fn: 10 }],
    ['not_comparable', { cc: 20 }],
    ['no_control', { f: 20 }, false],
    ['ignored', { b: 20 }, false],
  ])
    it(`is ${finding} for ${JSON.stringify(counts)}`, () => {
      assert.equal(findingOf(counts, hasControl), finding);
    });

  it('is right for 85% of planted rules, on 30 cases with a grader that errs', () => {
    assert.ok(shareOf(checkMany({ trials: 200 }), isRight) >= 0.85);
  });
});

describe("a skill's rules", () => {
  const SKILL = '---\nname: a\n---\n# Style\n\n- Be **brief** and sign off.\n- Use English.\n';
  const claim = (pieces, quote, text = quote) => ({ pieces, quote, when: '', text });

  it('are kept only where the skill says them', () => {
    const { rules, problems } = listingOf(SKILL, false).read({
      rules: [
        claim([3], 'Use English'),
        claim([2, 99], 'Be brief'),
        claim([3], 'sign off'),
        claim([2], '...', 'Rhyme'),
      ],
    });
    assert.deepEqual(
      rules.map(({ passages }) => passages.map(({ start, end }) => SKILL.slice(start, end))),
      [['- Be **brief** and sign off.'], ['- Use English.']],
    );
    assert.match(
      problems.join('\n'),
      /^The model.*left out: "sign off"\nThe model.*left out: "Rhyme"$/,
    );
  });

  it('are not offered for trimming from a passage that holds a rule that works', () => {
    const { rules } = listingOf(SKILL, false).read({
      rules: [claim([2], 'Be brief'), claim([2], 'sign off'), claim([3], 'Use English')],
    });
    const trimmed = (...findings) =>
      offersFor(
        SKILL,
        rules.map((rule, index) => ({ ...rule, number: index + 1, finding: findings[index] })),
      ).map((offer) => offer.rules);
    assert.deepEqual(trimmed('unneeded', 'works', 'unneeded'), [[3]]);
    assert.deepEqual(trimmed('unneeded', 'unneeded', 'unneeded'), []);
  });
});
