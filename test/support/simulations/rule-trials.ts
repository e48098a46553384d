import { randomLcg } from 'd3-random';
import { tallyOf } from '../../../src/improve/rules/tally';

const VERDICTS = ['followed', 'broken', 'not_applicable'];

// This world was written down before anything was measured in it. Do not tune it.
const planted = (truth, rules) =>
  rules.map(([applies, own, control]) => ({ truth, applies, own, control }));

/** For each rule: the share of cases that call for it, and how often the skill and the control then follow it. */
const PLANTED_RULES = [
  ...planted('works', [
    [1, 0.98, 0],
    [1, 0.9, 0.3],
    [1, 0.85, 0.1],
    [0.7, 0.95, 0.2],
    [0.7, 0.9, 0.05],
    [0.4, 0.95, 0.05],
  ]),
  ...planted('unneeded', [
    [1, 1, 1],
    [1, 0.98, 0.98],
    [1, 0.92, 0.92],
    [0.7, 0.97, 0.97],
    [0.7, 0.95, 0.95],
    [0.4, 0.98, 0.98],
  ]),
  ...planted('ignored', [
    [1, 0, 0],
    [1, 0.2, 0.2],
    [0.7, 0.1, 0.05],
    [0.4, 0.1, 0.1],
  ]),
  ...planted('unexercised', Array(4).fill([0, 0, 0])),
];

/**
 * Seeded checks of these rules, each with its `truth` and the `finding` that it got. A third of the
 * cases is sealed. A grader that errs gives one of the other two verdicts.
 */
export function checkMany({ rules = PLANTED_RULES, cases = 30, errorRate = 0.05, trials }) {
  const random = randomLcg(0.5);
  const graded = (applies, rate) => {
    const real = applies ? (random() < rate ? 'followed' : 'broken') : 'not_applicable';
    const wrong = VERDICTS.filter((verdict) => verdict !== real);
    return random() < errorRate ? wrong[Number(random() < 0.5)] : real;
  };
  const check = ({ truth, applies, own, control }) => {
    const pairs = Array.from({ length: unsealedOf(cases) }, () => {
      const isCalledFor = random() < applies;
      return { own: graded(isCalledFor, own), control: graded(isCalledFor, control) };
    });
    return { truth, finding: tallyOf(pairs, true).finding };
  };
  return Array.from({ length: trials }, () => rules.map(check)).flat();
}

export const unsealedOf = (cases) => cases - Math.round(cases / 3);
export const isRight = ({ truth, finding }) => truth === finding;
