import assert from 'node:assert/strict';
import fc from 'fast-check';
import { casesToSettle, decide } from '../../../src/stats/decision';
import { estimateGap, estimateMean } from '../../../src/stats/interval';
import { casesToDetect, detectableGap } from '../../../src/stats/power';
import {
  equivalence,
  errorRates,
  MARGIN,
  power,
  SETTINGS,
  TRIALS,
} from '../../support/simulations/trials';

/** Two standard errors of a rate measured on this many trials. */
const samplingError = (rate) => 2 * Math.sqrt((rate * (1 - rate)) / TRIALS);
const entrants = (...lists) =>
  lists.map((scores, index) => ({ scores, fingerprint: String(index) }));

describe(`statistics, in ${TRIALS} seeded trials`, () => {
  for (const { shape, cases, variants } of SETTINGS) {
    it(`keeps its error rates on ${shape} scores, ${cases} cases, ${variants} variants`, () => {
      const rates = errorRates(shape, cases, variants);
      const message = JSON.stringify(rates);
      assert.ok(Math.abs(rates.trueGap - 2 * MARGIN) < 0.1, message);
      assert.ok(rates.falseWinner <= 0.05 + samplingError(0.05), message);
      assert.ok(rates.falseEquivalent <= 0.05, message);
      assert.ok(rates.falseWinnerOrEdge <= 0.05 + samplingError(0.05), message);
      assert.ok(rates.meanCoverage >= 0.93, message);
      assert.ok(rates.gapCoverage >= 0.93, message);
    });
  }

  it('does call equal skills equivalent when the noise allows', () => {
    assert.ok(equivalence(30) >= 0.8);
  });

  it('finds a 5-point gap at noise SD 6 on 30 cases at least 80% of the time', () => {
    assert.ok(power(30, 2) >= 0.8);
  });
});

describe('intervals', () => {
  it('are never of zero width, hold their mean and stay on the scale', () => {
    const scores = fc.array(
      fc.oneof(fc.constantFrom(0, 100, 80), fc.integer({ min: 0, max: 100 })),
      { minLength: 1, maxLength: 40 },
    );
    fc.assert(
      fc.property(scores, (values) => {
        const {
          mean,
          interval: [low, high],
        } = estimateMean(values);
        const [gapLow, gapHigh] = estimateGap(values, values).interval;
        return (
          low >= 0 &&
          low <= mean &&
          mean <= high &&
          high <= 100 &&
          low < high &&
          gapLow < 0 &&
          gapHigh > 0
        );
      }),
      { seed: 1 },
    );
  });

  it('pair by case, so that difficulty cancels out', () => {
    const hard = [20, 35, 50, 65, 80, 90, 25, 45];
    assert.ok(
      estimateGap(
        hard.map((score) => score + 5),
        hard,
      ).interval[0] > 0,
    );
  });

  it('agree with the textbook paired t interval when the spread is ample', () => {
    // Gaps of 30 and -10 in turn: mean 10, SD 21.08, t(9) = 2.262.
    const [low, high] = estimateGap(
      Array.from({ length: 10 }, (_, i) => (i % 2 ? 80 : 40)),
      Array(10).fill(50),
    ).interval;
    assert.ok(Math.abs(low + 5.08) < 0.2 && Math.abs(high - 25.08) < 0.2, `${low} ${high}`);
  });
});

describe('a decision', () => {
  const flat = (score, count = 30) => Array(count).fill(score);

  it('needs the leader to beat every rival', () => {
    const noisy = flat(79).map((score, index) => score + (index % 2 ? 9 : -9));
    assert.equal(decide(entrants(flat(80), flat(50)), 2).kind, 'winner');
    assert.equal(decide(entrants(flat(80), flat(50), noisy), 2).kind, 'undecided');
  });

  it('calls a gap within the margin equivalent, given enough cases', () => {
    assert.equal(decide(entrants(flat(80), flat(79)), 2).kind, 'equivalent');
    assert.equal(decide(entrants(flat(80, 4), flat(80, 4)), 2).kind, 'undecided');
  });

  it('does not take thirty passes each for equivalence', () => {
    assert.equal(decide(entrants(flat(100), flat(100)), 2).kind, 'undecided');
  });

  it('never lets a text beat itself', () => {
    const twins = [flat(90), flat(50)].map((scores) => ({ scores, fingerprint: 'same' }));
    assert.equal(decide(twins, 2).duels[0].outcome, 'identical');
  });

  it('plans sample sizes as the power tables do', () => {
    // An effect of half a standard deviation takes 34 pairs.
    assert.equal(casesToDetect(5, 10), 34);
    assert.ok(detectableGap(10, 34) <= 5 && detectableGap(10, 33) > 5);
    assert.equal(casesToSettle({ mean: 0, spread: 4 }, 2), 34);
  });
});
