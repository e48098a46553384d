import { judgeFindings, JUDGES } from '../support/simulations/judge-trials';
import { lengthFlagRate } from '../support/simulations/length-trials';

const SETTINGS = {
  'no bias': {},
  'a bias of 5 points a doubling': { bias: 5 },
  'no bias, and detail that earns 8': { earned: 8 },
  'no bias, and realistic scores': { isRealistic: true },
};
console.log('\nLength bias flagged, in 2,000 trials of 3 variants on 30 cases');
for (const [name, setting] of Object.entries(SETTINGS)) {
  const [free, probed] = [0, 20].map((count) =>
    (100 * lengthFlagRate({ ...setting, probed: count, trials: 2000 })).toFixed(1),
  );
  console.log(`${name}: ${free}% from the answers alone, ${probed}% with 20 probed`);
}

console.log('\nA cheaper judge, in 2,000 trials of 3 variants on 30 cases');
for (const [name, judge] of Object.entries(JUDGES)) {
  const [plain, realistic] = [false, true].map((isRealistic) => {
    const { same, warned } = judgeFindings(judge, { trials: 2000, isRealistic });
    return `${(100 * same).toFixed(1)}% the same, ${(100 * warned).toFixed(1)}% warned of`;
  });
  console.log(`${name}: ${plain}; on realistic scores ${realistic}`);
}
