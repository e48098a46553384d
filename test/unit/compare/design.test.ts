import assert from 'node:assert/strict';
import { layOutTrials, schedule } from '../../../src/compare/design';
import { labelOf } from '../../../src/compare/plan/variants';
import { testCase } from '../../../src/formats/case';
import { cases } from '../../support/files';

const baseline = (count) => ({ cases: cases(count).cases.map((one) => testCase.parse(one)) });
const sealedOf = (...baselines) =>
  layOutTrials(baselines)
    .filter(({ sealed }) => sealed)
    .map((trial) => trial.testCase.input);

describe('the design of a project', () => {
  it('seals a third of the cases by their input alone', () => {
    const thirty = baseline(30);
    const renamed = {
      cases: thirty.cases.toReversed().map((one, index) => ({ ...one, id: `x${index}` })),
    };
    assert.equal(sealedOf(thirty).length, 10);
    assert.deepEqual(sealedOf(renamed).sort(), sealedOf(thirty).sort());
  });

  it('keeps the cases of two baselines apart, and a repeated input on one side of the seal', () => {
    const trials = layOutTrials([baseline(3), baseline(3)]);
    assert.deepEqual(
      trials.map(({ id }) => id),
      ['c1', 'c2', 'c3', 'c1_2', 'c2_2', 'c3_2'],
    );
    assert.equal(new Set(sealedOf(baseline(3), baseline(3))).size, 1);
  });

  it('runs shuffled cases in blocks of all variants, a whole pass before any repeat', () => {
    const design = {
      variants: ['a', 'b', 'c'].map((key) => ({ key })),
      trials: layOutTrials([baseline(12)]),
      repeats: 2,
    };
    const slots = schedule(design, 'seed');
    const order = (seed) =>
      schedule(design, seed)
        .map(({ caseId }) => caseId)
        .join();
    assert.equal(
      new Set(slots.map(({ variant, caseId, repeat }) => [variant, caseId, repeat].join())).size,
      72,
    );
    for (const [index, { caseId, repeat }] of slots.entries()) {
      assert.deepEqual([caseId, repeat], [slots[index - (index % 3)].caseId, index < 36 ? 1 : 2]);
    }
    assert.equal(order('seed'), order('seed'));
    assert.notEqual(order('seed'), order('other'));
  });

  it('tells namesakes apart', () => {
    const labels = (...origins) =>
      origins.map((_, index) =>
        labelOf(
          origins.map((origin) => ({ name: 's', origin })),
          index,
        ),
      );
    assert.deepEqual(labels({ file: '/old/SKILL.md' }, { file: '/new/SKILL.md' }), [
      's (old)',
      's (new)',
    ]);
    assert.deepEqual(
      labels({ version: 'v1', asset: { meta: { id: 'i' } } }, { file: '/s/SKILL.md' }),
      ['s (v1)', 's (current)'],
    );
    assert.deepEqual(labels({ file: '/a/s.md' }, { file: '/a/s.md' }), ['s (1)', 's (2)']);
  });
});
