import assert from 'node:assert/strict';
import { auditOf } from '../../src/audit/audit';
import { gradeBlind, nextBlind, setOverride } from '../../src/audit/reviews';
import { nearDuplicates } from '../../src/base/likeness';
import { layOutTrials } from '../../src/compare/design';
import { findSlot } from '../../src/compare/find-slot';
import { summarise } from '../../src/compare/report/summary';
import { testCase } from '../../src/formats/case';
import { pooledSpread, rankCorrelation, shareHigher } from '../../src/stats/agreement';
import { passAtK, signTest } from '../../src/stats/counts';
import { cases } from '../support/files';
import { lengthFlagRate } from '../support/simulations/length-trials';
import { storeWith } from '../support/fixtures/project';

const near = (value, wanted) =>
  assert.ok(Math.abs(value - wanted) < 1e-3, `${value} is not ${wanted}`);
const withCheck = (count, check) => ({
  rubric: 'code',
  cases: cases(count).cases.map((one) => ({ ...one, checks: [check] })),
});
const checked = (score, passed) => ({ score, checks: [{ index: 0, passed, reason: '' }] });

describe("the audit's statistics", () => {
  it('agree with figures worked by hand', () => {
    near(passAtK(5, 2, 2), 1 - 3 / 10);
    assert.deepEqual([passAtK(3, 0, 3), passAtK(3, 1, 3)], [0, 1]);
    near(signTest(9, 1), 22 / 1024);
    near(signTest(1050, 950), 0.0268);
    assert.deepEqual([signTest(0, 0), signTest(4, 4)], [1, 1]);
    near(rankCorrelation([1, 2, 2, 9], [10, 30, 20, 40]), 4.5 / Math.sqrt(4.5 * 5));
    assert.equal(rankCorrelation([1, 1], [1, 2]), undefined);
    near(shareHigher([3, 2], [2, 1]), 3.5 / 4);
    near(
      pooledSpread([
        [1, 3],
        [10, 10, 16],
      ]),
      Math.sqrt(26 / 3),
    );
  });

  it('find a length bias, and take neither a wordy good skill nor a hard case for one', () => {
    for (const probed of [0, 20]) {
      assert.ok(lengthFlagRate({ probed }) <= 0.05);
      assert.ok(lengthFlagRate({ probed, bias: 5 }) >= 0.75);
    }
  });
});

describe("the user's reviews", () => {
  const scores = [30, 40, 50, 60, 70, 80];
  const graded = () =>
    storeWith({
      a: scores.map((score) => ({ score, actual_output: `worth ${score}` })),
      b: scores.map((score) => ({ score: score + 5, actual_output: `worth ${score + 5}` })),
    });
  const gradeAll = async (gradeOf) => {
    const store = await graded();
    const inputs = [];
    for (let answer; (answer = nextBlind(store)); inputs.push(answer.input)) {
      assert.doesNotMatch(JSON.stringify(answer), /skill_|score/);
      await gradeBlind(store, answer.id, gradeOf(Number(answer.output.slice(6))));
    }
    assert.equal(new Set(inputs.slice(0, 6)).size, 6);
    assert.deepEqual(
      summarise(store).ranking.map(({ avg_score }) => avg_score),
      [60, 55],
    );
    return (await auditOf(store)).user;
  };

  it('show a judge that ranks alike but is more lenient', async () => {
    const { status, blind, sentence } = await gradeAll((judge) => judge - 20);
    assert.deepEqual(
      [status, blind.count, blind.distance, blind.rank_correlation],
      ['good', 12, 20, 1],
    );
    assert.match(sentence, /more lenient/);
  });

  it('warn of a judge that ranks otherwise', async () => {
    assert.equal((await gradeAll((judge) => 100 - judge)).status, 'warning');
  });

  it('override one answer, and not another that takes its place', async () => {
    const store = await graded();
    const slot = findSlot(store.design, 'a', 'c1', 1);
    await assert.rejects(setOverride(store, slot, { score: 90, note: ' ' }), /needs a note/);
    await assert.rejects(setOverride(store, slot, { score: 101, note: 'x' }), /0 to 100/);
    await setOverride(store, slot, { score: 90, note: 'It is right.' });
    assert.equal(store.standing(slot).score, 90);
    assert.equal(store.get(slot).scores.functional_correctness, 30);
    await store.save(slot, { ...store.get(slot), actual_output: 'another' });
    assert.equal(store.standing(slot).score, 30);
  });
});

describe('running the code, with repeats', () => {
  it('gives pass@k and the flaky cases, and counts a refusal as a miss', async () => {
    const [pass, fail] = [checked(80, true), checked(60, false)];
    const store = await storeWith(
      {
        a: [
          [pass, pass, pass],
          [pass, fail, 'MODEL_REFUSED'],
          [fail, fail, fail],
        ],
      },
      { baseline: withCheck(3, { type: 'python_tests', code: 'pass' }) },
    );
    const report = summarise(store);
    assert.deepEqual(report.ranking[0].execution, {
      passed: 4,
      runs: 9,
      pass_at: [
        { k: 1, percent: 44.4 },
        { k: 2, percent: 55.6 },
        { k: 3, percent: 66.7 },
      ],
      flaky_cases: ['c2'],
    });
    assert.deepEqual(
      report.cases.map(({ cells }) => Object.values(cells)[0].marks),
      [[], ['flaky'], []],
    );
    assert.deepEqual((await auditOf(store)).execution.informed, {
      passed: 4,
      failed: 4,
      percent: 100,
    });
  });
});

describe("a baseline's health", () => {
  const findings = async (...args) =>
    Object.fromEntries(
      summarise(await storeWith(...args)).health.map(({ kind, cases }) => [
        kind,
        cases.map(({ id }) => id).join(),
      ]),
    );

  it('points out what cannot tell skills apart', async () => {
    const baseline = withCheck(4, { type: 'contains', value: 'x' });
    baseline.cases[3].input = `${baseline.cases[2].input}`;
    const outcomes = {
      a: [checked(95, true), checked(20, false), checked(90, true), checked(70, true)],
      control: [checked(90, true), checked(10, false), checked(60, false), checked(50, true)],
    };
    assert.deepEqual(await findings(outcomes, { baseline }), {
      too_small: '',
      all_pass: 'c1',
      all_fail: 'c2',
      control_passes: 'c1,c4',
      near_duplicates: 'c4',
    });
  });

  it('is quiet about enough sound cases, and not when they are too noisy', async () => {
    const swinging = (by) => Array.from({ length: 24 }, (_, index) => 65 + (index % 2 ? by : -by));
    assert.deepEqual(await findings({ a: swinging(4), b: swinging(0) }), {});
    assert.deepEqual(await findings({ a: swinging(15), b: swinging(0) }), { too_small: '' });
  });

  it('finds a reworded copy, and does not take a shared template for one', () => {
    const topics = [
      'Why does my query on the orders table get slow at the end of every month?',
      '请把这段产品说明改写成面向小学生的版本，保留所有安全提示，不要超过两百字。',
      'Draft a polite refusal of a meeting.',
      'why does my query on the order table get slow at the end of every month',
      '请把这段产品说明改写成面向小学生的版本，保留所有安全提示，不要超过两百字吧',
    ];
    const template =
      'You are helping a customer of a large firm. Be brief, cite our policy, and sign off by name. ';
    const copies = [
      [3, 0],
      [4, 1],
    ];
    assert.deepEqual(nearDuplicates(topics), copies);
    assert.equal(nearDuplicates(['', '.', '!', ' ?'].map((mark) => `Say hello${mark}`)).length, 3);
    assert.deepEqual(
      nearDuplicates(['red', 'green', 'blue', 'pink'].map((word) => template + word)),
      [],
    );
  });
});

describe('two rubrics in one project', () => {
  it('keep a dimension of the same key apart', () => {
    const baseline = (max) => ({
      rubric: { name: 'Mine', dimensions: [{ key: 'tone', max }] },
      cases: [testCase.parse({ id: 'a', input: 'Hi' })],
    });
    const trials = layOutTrials([baseline(5), baseline(10), baseline(5)]);
    assert.deepEqual(
      trials.map(({ rubric }) => rubric.dimensions[0].key),
      ['tone', 'tone_2', 'tone'],
    );
  });
});
