// Prints the figures of docs/reference/figures.md.
import {
  endings,
  equivalence,
  errorRates,
  gainShown,
  missedRareFailure,
  power,
  SETTINGS,
  SHAPES,
  steadyLead,
  TRIALS,
} from '../support/simulations/trials';
import { mean } from '../../src/base/values';

const percent = (share) => `${(100 * share).toFixed(1)}%`;

console.log(`Error rates, ${TRIALS} seeded trials a row`);
console.table(
  SETTINGS.map(({ shape, cases, variants }) => {
    const { trueGap, ...rates } = errorRates(shape, cases, variants);
    const shown = Object.entries(rates).map(([name, share]) => [name, percent(share)]);
    return { shape, cases, variants, trueGap: trueGap.toFixed(2), ...Object.fromEntries(shown) };
  }),
);

console.log('A true 5-point lead at noise SD 6 is named the winner');
console.table(
  [4, 10, 30, 50].map((cases) => ({
    cases,
    'of 2 skills': percent(power(cases, 2)),
    'of 5 skills': percent(power(cases, 5)),
  })),
);

console.log('Called equivalent, at noise SD 2');
console.table(
  [10, 30, 100].map((cases) => ({
    cases,
    'equal skills': percent(equivalence(cases)),
    'one fails 4% of cases': percent(missedRareFailure(cases)),
  })),
);

console.log('A steady 1-point lead');
console.table(
  ['realistic', 'realistic, none hard'].flatMap((shape) =>
    Object.entries({ 15: 0.7, 30: 0.95 }).map(([cases, target]) => {
      const { named, wins } = steadyLead(shape, Number(cases));
      if (named < target) {
        console.error(
          `Missed: a steady lead named ${percent(target)} of the time on ${cases} cases, ${shape}.`,
        );
        process.exitCode = 1;
      }
      return { shape, cases, 'a win or an edge': percent(named), 'a win': percent(wins) };
    }),
  ),
);

console.log('How a run on 30 cases ends, as the mean over true gaps of 0, 1, 3 and 5 points');
console.table(
  Object.keys(SHAPES).map((shape) => {
    const all = [0, 1, 3, 5].map((gap) => endings(shape, gap));
    const shares = Object.keys(all[0]).map((end) => [
      end,
      percent(mean(all.map((one) => one[end]))),
    ]);
    return { shape, ...Object.fromEntries(shares) };
  }),
);

console.log('A skill is found to help on 30 generated cases, one in five of them hard');
console.table(
  [true, false].map((isScreened) => {
    const [useful, useless] = [true, false].map((isUseful) => gainShown({ isScreened, isUseful }));
    if (isScreened && (useful.shown < 0.75 || useless.shown > 0.05)) {
      console.error(
        'Missed: a gain shown 75% of the time on screened cases, and a false one at most 5%.',
      );
      process.exitCode = 1;
    }
    return {
      isScreened,
      'useful: helps': percent(useful.helps),
      'or an edge': percent(useful.shown),
      'useless: helps': percent(useless.helps),
      'or has an edge': percent(useless.shown),
    };
  }),
);
