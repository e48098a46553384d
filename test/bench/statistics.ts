// Prints the figures of docs/statistics.md.
import {
  equivalence,
  errorRates,
  missedRareFailure,
  power,
  SETTINGS,
  TRIALS,
} from '../support/simulations/trials';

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
