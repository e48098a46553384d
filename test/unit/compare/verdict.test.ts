import assert from 'node:assert/strict';
import { summarise } from '../../../src/compare/report/summary';
import { exportReport, headlineOf } from '../../../src/reports';
import { ProgressBar } from '../../../src/terminal/jobs/progress';
import { storeWith } from '../../support/fixtures/project';

const all = (score, count = 10) => Array(count).fill(score);
const report = async (...args) => summarise(await storeWith(...args));
const verdict = async (...args) => (await report(...args)).verdict;
const means = ({ ranking }) =>
  Object.fromEntries(ranking.map(({ label, avg_score }) => [label, avg_score]));

describe('the verdict', () => {
  it('names a winner, with its lead', async () => {
    const { verdict, ranking } = await report({ b: all(70), a: all(80), control: all(60) });
    assert.equal(
      verdict.sentence,
      'a wins: it beats b by 10.0 points (likely range 8.3 to 11.7, 95% sure).',
    );
    assert.equal(verdict.winner_skill_id, ranking[0].skill_id);
    assert.deepEqual(
      ranking.map(({ lift }) => lift?.mean),
      [20, 10, undefined],
    );
  });

  it('says in the same sentence when the winner is not clear of the control', async () => {
    assert.match(
      (await verdict({ a: all(80), b: all(70), control: all(80) })).sentence,
      /^a wins.*, but a is not clearly better than using no skill/,
    );
    assert.match(
      (await verdict({ a: all(80), b: all(70), control: all(90) })).sentence,
      /^a wins.*, but a does worse than using no skill/,
    );
  });

  it('judges a lone skill against the control', async () => {
    const kinds = await Promise.all(
      [70, 90, 80].map(
        async (control) => (await verdict({ a: all(80), control: all(control) })).kind,
      ),
    );
    assert.deepEqual(kinds, ['helps', 'hurts', 'equivalent']);
    assert.match((await verdict({ a: all(80) })).sentence, /nothing to compare/);
  });

  it('reports identical texts as identical, whatever they scored', async () => {
    const found = await verdict({ a: all(90), b: all(70) }, { texts: { a: 'same', b: 'same \n' } });
    assert.deepEqual(
      [found.kind, found.identical, found.winner_skill_id],
      ['equivalent', true, null],
    );
  });

  it('when undecided, gives the cases it would take and those that differ most', async () => {
    const found = await verdict({ a: [80, 70, 72, 66, 75], b: [66, 74, 70, 68, 75] });
    assert.equal(found.kind, 'undecided');
    assert.ok(found.cases_needed > 5);
    assert.doesNotMatch(found.sentence, /\d cases/);
    assert.deepEqual(found.differences[0], {
      case_id: 'c1',
      name: 'c1',
      title: 'c1: Write a function for task 1.',
      gap: 14,
      why: 'b lost most on conciseness: Too long.',
    });
  });

  it('is incomplete under 90% of the cases', async () => {
    assert.equal((await verdict({ a: [null, ...all(90, 9)], b: all(50) })).kind, 'winner');
    assert.equal(
      (await verdict({ a: [null, ...all(90, 9)], b: [...all(50, 9), null] })).kind,
      'incomplete',
    );
    assert.equal((await verdict({ a: all(90), b: all(50), c: all(null) })).kind, 'incomplete');
  });
});

describe('a verdict with no winner', () => {
  // Better by a point on 12 cases, worse by one on another, level on one, and with one failed assertion.
  const steady = { a: all(97, 15), b: [...all(98, 12), 96, 97, 72] };

  it('names a steady edge, the case where it is much worse, and harder cases as the next step', async () => {
    const found = await report(steady);
    const { kind, sentence, edge, much_worse, saturated, next_step } = found.verdict;
    assert.deepEqual(
      [kind, saturated, next_step.kind, next_step.cases],
      ['undecided', true, 'harder', 15],
    );
    assert.deepEqual(edge, { variant: found.ranking[1].variant, better: 12, worse: 2, tied: 1 });
    assert.match(
      sentence,
      /^b is better than a on 12 of 15 cases, by about 1 point; either will do\. .* too easy/,
    );
    assert.deepEqual(
      much_worse.map(({ case_id, gap }) => [case_id, gap]),
      [['c15', -25]],
    );
    assert.equal(headlineOf(found).words, 'b is ahead more often');
  });

  it('names no edge on an even split, between copies, or over only one of two rivals', async () => {
    const split = { a: all(97, 15), b: [...all(98, 9), ...all(96, 6)] };
    assert.equal((await verdict(split)).edge, null);
    assert.equal((await verdict(steady, { texts: { a: 'same', b: 'same' } })).edge, null);
    assert.equal((await verdict({ ...steady, c: steady.b })).edge, null);
  });

  it('gives no range that would span the whole scale', async () => {
    const { verdict } = await report({ a: [87], b: [72] });
    assert.match(
      verdict.sentence,
      /^Undecided: a leads b by 15\.0 points \(too few cases for a likely range\)/,
    );
  });

  it('never advises the holder of an edge that is far lower on average, and keeps a large lead in sight', async () => {
    const found = await report({ a: all(97, 15), b: [...all(98, 13), 57, 57] });
    assert.match(
      found.verdict.sentence,
      /^Undecided: a leads b by 4\.5 .* b is better .* lower on average\./,
    );
    assert.match(found.verdict.choice.sentence, /^Use a: it is ahead/);
  });

  it('still warns that equivalent skills trail no skill when one has an edge', async () => {
    const { sentence } = await verdict({ a: all(70, 30), b: all(71, 30), control: all(90, 30) });
    assert.match(sentence, /does worse than using no skill.* b is better than a on 30 of 30/);
  });

  it('shows where a winner is much worse too', async () => {
    const { kind, much_worse } = await verdict({ a: [40, ...all(90, 19)], b: all(60, 20) });
    assert.deepEqual([kind, much_worse.map(({ gap }) => gap)], ['winner', [-20]]);
  });

  it('chooses between level skills by cost, then by length, and says what could be hiding', async () => {
    const paid = (cost_usd) =>
      all({ score: 80, usage: { answer: { calls: 1, cost_usd }, judge: {} } }, 12);
    const cheaper = await verdict({ a: paid(0.02), b: paid(0.01) });
    assert.equal(
      cheaper.choice.sentence,
      'Use b: its answers cost 50% less. It could still be worse by up to 2 points.',
    );
    const texts = { a: 'Short.', b: 'Rather longer than the other one is.' };
    const { by, sentence } = (await verdict({ a: paid(0.01), b: paid(0.01) }, { texts })).choice;
    assert.deepEqual([by, sentence.slice(0, 6)], ['tokens', 'Use a:']);
  });

  it('says in words that four scores near 100 give no interval', async () => {
    const store = await storeWith({ a: [100, 100, 100, 99], control: [100, 99, 100, 100] });
    assert.match(
      await exportReport(store, 'md'),
      /\| a \| 99\.8 \| too few cases to say \| 4 \| \S+ \(too few cases to say\)/,
    );
  });
});

describe('a running project', () => {
  const running = async (...args) => {
    const store = await storeWith(...args);
    store.project.config.status = 'running';
    return store;
  };
  const nearlyDone = { a: [...all(90, 9), null], b: all(50), control: all(40) };

  it('says who leads, and names no winner in any form', async () => {
    const store = await running(nearlyDone);
    const found = summarise(store);
    const { kind, leader, winner_variant, sentence } = found.verdict;
    assert.deepEqual([kind, leader.label, winner_variant], ['incomplete', 'a', null]);
    assert.equal(
      sentence,
      'No verdict yet: 9 of 10 cases are scored for every skill. So far a leads b by 40.0 points, which may still change.',
    );
    assert.equal(headlineOf(found).words, 'a leads');
    for (const format of ['md', 'json']) {
      const text = await exportReport(store, format);
      assert.match(text, /So far a leads b/);
      assert.doesNotMatch(text, /a wins/);
    }
  });

  it("has its leader on the terminal's progress line, until the last result is in", () => {
    const lineAt = (done) => {
      const { write } = process.stderr;
      let line = '';
      process.stderr.write = (text) => ((line += text), true);
      try {
        const bar = new ProgressBar();
        bar.show({ count: () => ({ done, total: 4 }), leader: () => 'a', spent: { cost_usd: 1 } });
        bar.end();
      } finally {
        process.stderr.write = write;
      }
      return line.trim();
    };
    assert.match(lineAt(2), /2\/4 scored, \$1\.00, a leads$/);
    assert.match(lineAt(4), /4\/4 scored, \$1\.00$/);
  });

  it('names the winner once the run has ended', async () => {
    const found = await report(nearlyDone);
    assert.deepEqual([found.verdict.leader, headlineOf(found).words], [null, 'a wins']);
    assert.equal(
      headlineOf(await report({ a: all(80), b: all(70), control: all(90) })).words,
      'a wins, with no clear gain over no skill',
    );
  });

  it('holds a lone skill against the control, and has no leader in a tie or among copies', async () => {
    const leader = async (...args) => summarise(await running(...args)).verdict.leader?.variant;
    assert.equal(await leader({ a: [50, null], control: [60, null] }), 'control');
    assert.equal(await leader({ a: [50, null], b: [50, null] }), undefined);
    assert.equal(await leader({ a: [50, null], b: [null, null] }), undefined);
    const texts = { a: 'same', b: 'same' };
    assert.equal(await leader({ a: [90, null], b: [50, null] }, { texts }), undefined);
  });
});

describe('the ranking', () => {
  it('gives nobody an advantage from an outage on the hardest case', async () => {
    const found = await report({ a: [90, 90, 'SERVER_ERROR'], b: [90, 90, 20] });
    assert.deepEqual(means(found), { a: 90, b: 90 });
    assert.deepEqual(
      found.ranking.map((row) => [row.scored_cases, row.unscored_cases]),
      [
        [2, 1],
        [3, 0],
      ],
    );
  });

  it('has no mean for a variant with no score', async () => {
    assert.deepEqual(means(await report({ a: all('RATE_LIMITED', 2), b: [50, 60] })), {
      a: null,
      b: 55,
    });
  });

  for (const code of ['MODEL_REFUSED', 'EMPTY_ANSWER', 'CONTEXT_TOO_LONG']) {
    it(`scores ${code} as 0, and does not buy it again`, async () => {
      const store = await storeWith({ a: [80, code], b: [80, 80] });
      assert.deepEqual([means(summarise(store)), store.due(300)], [{ a: 40, b: 80 }, []]);
    });
  }

  it('scores a timeout 0 once it is settled, until the limit is raised', async () => {
    const store = await storeWith({ a: [80, 'CLI_TIMEOUT'], b: [80, 80] });
    assert.deepEqual(means(summarise(store)), { a: 80, b: 80 });
    await store.settleTimeouts(store.slots, 300);
    assert.deepEqual(means(summarise(store)), { a: 40, b: 80 });
    assert.deepEqual([store.due(300).length, store.due(600).length], [0, 1]);
  });

  it('does not let an outage leave one variant with only its failed repeats', async () => {
    const found = await report({
      a: all(['MODEL_REFUSED', 80]),
      b: all(['MODEL_REFUSED', 'SERVER_ERROR']),
    });
    assert.deepEqual([means(found), found.verdict.kind], [{ a: 0, b: 0 }, 'incomplete']);
    assert.deepEqual(
      Object.values(found.cases[0].cells).map(({ state }) => state),
      ['scored', 'unscored'],
    );
  });

  it('leaves a case unscored when every variant timed out on it', async () => {
    const store = await storeWith({ a: [80, 'CLI_TIMEOUT'], b: [80, 'CLI_TIMEOUT'] });
    await store.settleTimeouts(store.slots, 300);
    assert.deepEqual([means(summarise(store)), store.due(300).length], [{ a: 80, b: 80 }, 2]);
  });

  it('averages repeats within a case, and never counts them as cases', async () => {
    const [once] = (await report({ a: [70, 50, 60] })).ranking;
    const [thrice] = (
      await report({
        a: [
          [60, 80, 70],
          [50, 50, 50],
          [60, null, 'SERVER_ERROR'],
        ],
      })
    ).ranking;
    assert.deepEqual(
      [thrice.avg_score, thrice.interval, thrice.scored_cases],
      [60, once.interval, 3],
    );
  });
});
