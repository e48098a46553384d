import {
  adding,
  foundAnything,
  foundExactly,
  measureMany,
  nearCeiling,
  NULL_WORLDS,
  PLANTED_EFFECTS,
  shareOf,
} from '../support/simulations/parts';

const report = (name, worthIn, test) =>
  console.log(
    `${name}: ${(100 * shareOf(measureMany({ worthIn, trials: 2000 }), test)).toFixed(1)}%`,
  );
const planted = () => adding(PLANTED_EFFECTS);

console.log('\nMeasuring 12 parts on 16 cases at noise SD 6, in 2,000 trials');
report('Effects of +8, +4 and -5: exactly those found', planted, foundExactly);
report('The same: warned that the parts do not add up', planted, ({ whole }) => !whole.adds_up);
for (const [name, worthIn] of Object.entries(NULL_WORLDS))
  report(`With ${name}: anything found`, worthIn, foundAnything);
const twins = () => (mix) => 8 * (mix[2] || mix[7]);
report('Two parts, either worth +8: any part ticked for removal', twins, ({ findings }) =>
  findings.some(({ trim }) => trim === 'remove'),
);
report('The same: warned that the parts do not add up', twins, ({ whole }) => !whole.adds_up);
report(
  'Effects of +9 on one case in ten and -1 on the rest: anything found',
  (_, random) => adding(PLANTED_EFFECTS.map(() => (random() < 0.1 ? 9 : -1))),
  foundAnything,
);

const realistic = (name, handicapOf, test) => {
  const trials = measureMany({ worthIn: nearCeiling(handicapOf), noise: 0, trials: 2000 });
  console.log(`Realistic scores, ${name}: ${(100 * shareOf(trials, test)).toFixed(1)}%`);
};
realistic('no effects: anything found', undefined, foundAnything);
realistic(
  'one part worth +4: it is found',
  (mix) => (mix[1] ? 0 : 4),
  ({ findings }) => findings[1].finding === 'helps',
);
