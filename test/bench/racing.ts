// Prints the figures of docs/reference/figures.md, and fails if a target is missed.
import { EIGHT, equal, fiveTimes, raceRates, SCORES } from '../support/simulations/race-trials';

const TRIALS = 1000;
/** Two equal skills come nearest to the 5%. This many trials find that rate to 0.6 of a point. */
const PAIR_TRIALS = 5000;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const shapes = Object.keys(SCORES);

function demand(holds, target) {
  if (holds) return;
  console.error(`Missed: ${target}`);
  process.exitCode = 1;
}

console.log(`Racing ${EIGHT.join(', ')} on 100 cases, ${TRIALS} seeded trials a row`);
console.table(
  [
    ...shapes.map((scores) => ({ scores })),
    ...[60, 80].map((control) => ({ scores: shapes[0], control })),
  ].map((setting, row) => {
    const terms = { ...setting, means: EIGHT, cases: 100, trials: TRIALS };
    const { calls, bestKept, bestWins, recalled } = raceRates({ ...terms, raced: true });
    if (row === 0) demand(calls <= 0.3 && bestKept >= 0.99, '30% of the calls, the best kept 99%');
    return {
      ...setting,
      calls: percent(calls),
      'best kept': percent(bestKept),
      'best wins': percent(bestWins[0]),
      'unraced, best wins': percent(raceRates(terms).bestWins[0]),
      'a recall': percent(recalled),
    };
  }),
);

console.log('Equal skills get a winner: at the first look, and at any of six');
const byCases = { by: '30 cases', extensions: fiveTimes({ cases: 30 }) };
console.table(
  [
    { skills: 8, cases: 100, raced: true, ...byCases },
    { skills: 2, cases: 100, raced: true, ...byCases },
    { skills: 2, cases: 30, raced: true, ...byCases },
    { skills: 2, cases: 30, raced: true, ...byCases, scores: 'pass/fail' },
    { skills: 2, cases: 30, raced: true, ...byCases, scores: 'realistic' },
    { skills: 2, cases: 30, raced: false, ...byCases },
    { skills: 2, cases: 30, raced: false, ...byCases, scores: 'realistic' },
    { skills: 2, cases: 30, raced: false, by: 'a repeat', extensions: fiveTimes({ repeats: 1 }) },
    { skills: 2, cases: 30, raced: false, by: 'a skill', extensions: fiveTimes({ skill: 70 }) },
  ].map(({ extensions, ...setting }) => {
    const { skills, raced } = setting;
    const trials = skills === 2 ? PAIR_TRIALS : TRIALS;
    const rates = raceRates({ ...setting, extensions, means: equal(skills), trials });
    // Two skills that are not raced have spent their 5% at the first look.
    const most = raced || skills > 2 ? 0.05 : rates.firstWinner + 0.005;
    demand(rates.anyWinner <= most, `false winners, ${JSON.stringify(setting)}`);
    const samplingError = 2 * Math.sqrt((0.05 * 0.95) / trials);
    demand(
      rates.anyWinnerOrEdge <= 0.05 + samplingError,
      `false edges, ${JSON.stringify(setting)}`,
    );
    return {
      ...setting,
      trials,
      first: percent(rates.firstWinner),
      any: percent(rates.anyWinner),
      'any, or an edge': percent(rates.anyWinnerOrEdge),
      'a given one kept': percent(rates.bestKept),
    };
  }),
);

console.log('A true lead is named the winner by each look: 30 cases, and 30 more each time');
console.table(
  [3, 5].map((lead) => {
    const terms = { means: [60 + lead, 60], trials: TRIALS };
    const { bestWins } = raceRates({ ...terms, ...byCases, cases: 30 });
    const atOnce = (cases) => percent(raceRates({ ...terms, cases }).bestWins[0]);
    return {
      lead,
      ...Object.fromEntries(bestWins.map((rate, look) => [`look ${look + 1}`, percent(rate)])),
      '60 at once': atOnce(60),
      '180 at once': atOnce(180),
    };
  }),
);
