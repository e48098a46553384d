import assert from 'node:assert/strict';
import { orderAgreement } from '../../../src/stats/same-order';
import { judgeFindings, JUDGES } from '../../support/simulations/judge-trials';

/** Cases in which the project's judge gives a 80 and b 60, and the other judge these scores. */
const casesWith = (...others) =>
  others.map(([a, b]) => [
    { variant: 'a', own: 80, other: a },
    { variant: 'b', own: 60, other: b },
  ]);
const times = (count, scores) => Array(count).fill(scores);

describe('whether another judge ranks answers the same way', () => {
  it('takes six cases, however well they agree', () => {
    assert.equal(orderAgreement(casesWith(...times(5, [90, 70]))).finding, 'unclear');
    assert.equal(orderAgreement(casesWith(...times(6, [90, 70]))).finding, 'same');
  });

  it('counts a tie as half', () => {
    const { finding, share, pairs } = orderAgreement(casesWith(...times(10, [70, 70])));
    assert.deepEqual([finding, share, pairs], ['differs', 0.5, 10]);
  });

  it('names a lead that has all but gone, though every pair is in order', () => {
    const { finding, missed } = orderAgreement(casesWith(...times(10, [71, 70])));
    assert.equal(finding, 'misses_a_lead');
    assert.deepEqual(missed, { ahead: 'a', behind: 'b', own: 20, other: 1 });
  });

  it('warns of a judge whose gaps jump about', () => {
    const cases = casesWith(...times(5, [72, 70]), ...times(5, [90, 40]));
    assert.equal(orderAgreement(cases).finding, 'noisy');
  });

  it('mostly vouches for a judge that is as good, and hardly ever for one that grades at random', () => {
    assert.ok(judgeFindings(JUDGES['as good']).same > 0.8);
    assert.ok(judgeFindings(JUDGES['grading at random']).same < 0.02);
  });
});
