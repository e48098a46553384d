import { bestOfN, iterated, many, recomposedOnce } from '../support/simulations/search-trials';

const RUNS = 200;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const report = async (name, method, options) => {
  const { gain, share, claimed, mostAnswers } = await many(method, RUNS, options);
  console.log(
    `${name}: ${gain.toFixed(1)} points, ${percent(share)} of the attainable; a gain proved in ${percent(claimed)}; at most ${mostAnswers} answers`,
  );
};

for (const cases of [60, 30]) {
  console.log(
    `\nThe search on ${cases} cases, in ${RUNS} runs of a simulated world (not a real model)`,
  );
  for (const mode of ['standard', 'explore', 'adaptive'])
    await report(mode, iterated, { cases, mode });
  await report("standard, without the judge's reasons", iterated, { cases, reasons: false });
  // The others get several sizes of edit, so that the search is held against the best of each.
  for (const edits of [3, 6, 12, 24]) {
    await report(`one recomposition, of ${edits} edits`, recomposedOnce, { cases, edits });
    await report(`best of N, of ${edits} edits each`, bestOfN, { cases, edits });
  }
  for (const isRealistic of [false, true]) {
    const { claimed, quoted } = await many(iterated, RUNS, { cases, scale: 0, isRealistic });
    console.log(
      `Where no edit matters${isRealistic ? ', with realistic scores' : ''}: a gain claimed in ${percent(claimed)}, ${quoted.toFixed(2)} points quoted on average`,
    );
  }
}
