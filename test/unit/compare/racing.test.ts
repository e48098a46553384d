import assert from 'node:assert/strict';
import { layOutRace } from '../../../src/compare/course';
import { runRounds } from '../../../src/compare/run/race';
import { summarise } from '../../../src/compare/report/summary';
import { riskAt } from '../../../src/stats/looks';
import { roundEnds } from '../../../src/stats/race';
import { updateProject } from '../../../src/workspace/projects/project';
import { storeWith } from '../../support/fixtures/project';
import { EIGHT, equal, fiveTimes, raceRates } from '../../support/simulations/race-trials';

const CASES = 16;
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

/**
 * Races 16 cases, in rounds of 8, 4 and 4. Each variant's outcome is a function of the case's place in
 * the race. It is stopped and started again after every `perRun` results.
 */
async function race(plays, perRun = Infinity) {
  const store = await storeWith(mapValues(plays, () => Array(CASES).fill(null)));
  const { project, design } = store;
  await updateProject(project, { race: layOutRace(design, '') });
  const order = project.config.race.rounds.flat();
  const truth = await storeWith(
    mapValues(plays, (play) => design.trials.map(({ id }) => play(order.indexOf(id)))),
  );
  const resultOf = ({ of, caseId }) =>
    truth.get(truth.slots.find((slot) => slot.of.label === of.label && slot.caseId === caseId));
  const news = [];
  for (;;) {
    let left = perRun;
    const fill = async (slots) => {
      for (const slot of slots) if (left-- > 0) await store.save(slot, resultOf(slot));
      return left > 0;
    };
    const onClosed = (message) => message && news.push(message);
    await runRounds({ store, due: () => store.due(300), fill, onClosed });
    if (left > 0) return { ...summarise(store), news };
  }
}

const around = (level, swing) => (place) => level + (place % 2 ? swing : -swing);
const standings = ({ ranking }) =>
  ranking.map(({ label, scored_cases, dropped }) => [label, scored_cases, dropped?.after_cases]);
const FIELD = { a: around(80, 5), b: around(79, -5), weak: () => 60, control: () => 30 };

describe('a race', () => {
  it('grows its rounds, and has one where there is nothing to save', () => {
    assert.deepEqual(roundEnds(100), [8, 12, 18, 27, 41, 62, 100]);
    assert.deepEqual(roundEnds(9), [9]);
  });

  it('ranks a dropped skill last with when and why, and never drops the control', async () => {
    const report = await race(FIELD);
    assert.deepEqual(standings(report), [
      ['a', 16, undefined],
      ['b', 16, undefined],
      ['No skill', 16, undefined],
      ['weak', 8, 8],
    ]);
    const { dropped, unscored_cases } = report.ranking[3];
    assert.match(
      dropped.reason,
      /^Dropped after 8 cases: it trailed a by 20\.0 points \(likely range .*, 99\.25% sure/,
    );
    assert.deepEqual([unscored_cases, report.progress], [0, { done: 56, total: 56 }]);
    assert.deepEqual([report.verdict.kind, report.verdict.confidence], ['undecided', 0.97]);
  });

  it('comes out the same wherever it is cut', async () => {
    const outcome = (report) => [standings(report), report.verdict.sentence, report.news];
    const whole = outcome(await race(FIELD));
    for (const perRun of [13, 32]) assert.deepEqual(outcome(await race(FIELD, perRun)), whole);
  });

  it('ends early with one skill left, but only once that is clear of the control', async () => {
    const clear = await race({ a: () => 80, b: () => 60, control: () => 50 });
    assert.deepEqual([clear.verdict.kind, clear.progress.done], ['winner', 24]);
    assert.match(
      clear.spared.sentence,
      /settled after 8 of 16 cases, and saved running 24 of 48 results/,
    );
    const close = await race({ a: around(80, 5), b: () => 50, control: around(80, -5) });
    assert.equal(close.progress.done, 40);
    assert.match(close.verdict.sentence, /^a wins.*8 cases that both ran, but a is not clearly/);
  });

  it('calls a skill back when the one that beat it has lost the lead', async () => {
    const report = await race({
      fading: (place) => (place < 8 ? 80 : 40),
      erratic: (place) => (place < 8 ? around(72, 20)(place) : 72),
      steady: () => 70,
    });
    assert.match(
      report.news.join('\n'),
      /Dropped after 8 cases: steady[^]*Back in the race.*steady/,
    );
    assert.ok(report.ranking.every(({ dropped, scored_cases }) => !dropped && scored_cases === 16));
  });

  it('drops nobody on a round with an outage in it', async () => {
    const report = await race({ a: (place) => (place === 3 ? 'NETWORK_ERROR' : 80), b: () => 50 });
    assert.deepEqual(standings(report), [
      ['a', 15, undefined],
      ['b', 16, undefined],
    ]);
  });
});

describe('racing and extending, in seeded trials', () => {
  it('keeps the best of eight for under 30% of the calls', () => {
    const { calls, bestKept } = raceRates({ means: EIGHT, cases: 100, raced: true, trials: 200 });
    assert.ok(calls <= 0.3 && bestKept >= 0.99, `${calls} of the calls, kept ${bestKept}`);
  });

  it('names a winner between equal skills at most 5% of the time, over six looks', () => {
    const extensions = fiveTimes({ cases: 10 });
    const terms = { means: equal(2), cases: 30, raced: true, trials: 600, extensions };
    const { anyWinner } = raceRates(terms);
    assert.ok(anyWinner > 0 && anyWinner <= 0.05, `${anyWinner}`);
  });

  it('risks half a percent on all extensions together', () => {
    const risks = Array.from({ length: 1000 }, (_, index) => riskAt(index + 2));
    assert.ok(risks.reduce((a, b) => a + b) < 0.005);
  });
});

describe('the next step of an undecided verdict', () => {
  const stepFor = async (a, b, count = 12) => {
    const scores = (play) => Array.from({ length: count }, (_, place) => play(place));
    return summarise(await storeWith({ a: scores(a), b: scores(b) })).verdict.next_step;
  };

  it('is more cases, at the price of those so far', async () => {
    const usage = { answer: { calls: 1, cost_usd: 0.02 }, judge: { calls: 1, cost_usd: 0.01 } };
    const paid = (play) => (place) => ({ score: play(place), usage });
    const step = await stepFor(
      paid(around(74, 8)),
      paid(() => 70),
    );
    assert.deepEqual([step.kind, step.results], ['cases', 2 * step.cases]);
    assert.equal(step.cost_usd.toFixed(2), (0.03 * step.results).toFixed(2));
    assert.match(step.sentence, /^Add \d+ cases, for about \$\d/);
  });

  it('is a smaller step when settling the gap is out of reach', async () => {
    const step = await stepFor(around(71, 10), () => 70);
    assert.ok(step.cases >= 12 && step.cases < 100, step.sentence);
    assert.match(step.sentence, /^Add 18 cases.*may not settle it\.$/);
  });

  it('is more repeats when the noise is between answers to one case', async () => {
    const answers = [
      [88, 88],
      [58, 58],
      [88, 58],
      [58, 88],
      [88, 58],
    ];
    const step = await stepFor(
      (place) => answers[place % 5],
      () => [69, 70],
      30,
    );
    assert.equal(step.kind, 'repeats');
    assert.equal(step.results, (step.repeats - 2) * 60);
  });

  it('is to stop when the gap is too small to be worth settling', async () => {
    const step = await stepFor(around(71, 4), () => 70, 16);
    assert.deepEqual([step.kind, step.cost_usd], ['accept', 0]);
  });

  it('is absent from any other verdict', async () => {
    assert.equal(
      await stepFor(
        () => 80,
        () => 60,
      ),
      null,
    );
  });
});
