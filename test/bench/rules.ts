import { MOST_PARTS } from '../../src/stats/factorial';
import { AMPLE_CASES, mixesFor } from '../../src/improve/segments/design';
import { shareOf } from '../support/simulations/parts';
import { checkMany, isRight, unsealedOf } from '../support/simulations/rule-trials';

const TRIALS = 2000;
const percent = (items, test) => `${(100 * shareOf(items, test)).toFixed(1)}%`;
const isUnclear = ({ finding }) => finding === 'unclear';
const line = (name, found) =>
  console.log(
    `${name}: ${percent(found, isRight)} right, ${percent(found, isUnclear)} unclear, ${percent(found, (one) => !isRight(one) && !isUnclear(one))} wrong`,
  );

console.log('\nChecking 20 planted rules, in 2,000 trials');
const found = checkMany({ trials: TRIALS });
line('30 cases, and a grader that errs 1 time in 20', found);
for (const truth of ['works', 'unneeded', 'ignored', 'unexercised'])
  line(
    `  ${truth}`,
    found.filter((one) => one.truth === truth),
  );
line('15 cases', checkMany({ cases: 15, trials: TRIALS }));
line('60 cases', checkMany({ cases: 60, trials: TRIALS }));
line(
  '30 cases, and a grader that errs 1 time in 10',
  checkMany({ errorRate: 0.1, trials: TRIALS }),
);

const working = found.filter(({ truth }) => truth === 'works');
console.log(
  `A rule that works is called unneeded: ${percent(working, ({ finding }) => finding === 'unneeded')}`,
);
for (const rate of [0.5, 0.7, 0.9]) {
  const idle = checkMany({
    rules: [{ applies: 1, own: rate, control: rate }],
    trials: 10 * TRIALS,
  });
  console.log(
    `A rule that is followed ${100 * rate}% of the time either way is said to work: ${percent(idle, ({ finding }) => finding === 'works')}`,
  );
}

// Measuring buys an answer and a grading for each mix, and for the whole skill where no mix is that.
const answersAt = (position) => {
  const mixes = mixesFor(MOST_PARTS, position);
  return mixes.length + Number(!mixes.some((mix) => mix.every(Boolean)));
};
const calls = 1 + 2 * unsealedOf(30);
for (const cases of [AMPLE_CASES, unsealedOf(30)]) {
  const measuring = Array.from({ length: cases }, (_, position) => 2 * answersAt(position)).reduce(
    (a, b) => a + b,
  );
  console.log(
    `${calls} calls, or ${((100 * calls) / measuring).toFixed(1)}% of the ${measuring} that measuring ${MOST_PARTS} parts on ${cases} cases takes`,
  );
}
