import assert from 'node:assert/strict';
import { randomLcg, randomNormal } from 'd3-random';
import { partsOf } from '../../../src/formats/parts/group';
import { covers, outlineOf, without } from '../../../src/formats/parts/outline';
import { findingsOf, wholeOf } from '../../../src/improve/segments/findings';
import { mixesFor } from '../../../src/improve/segments/design';
import { realisticCases } from './realistic';

/** Splitting loses nothing, and every piece of content is in exactly one part. */
export function assertSplitsWhole(content) {
  const units = outlineOf(content);
  assert.equal(without(units, []), content);
  const parts = partsOf(units, { most: 15 });
  assert.ok(parts.length <= 15);
  assert.ok(parts.every((part, index) => part.start >= (parts[index - 1]?.end ?? 0)));
  for (const unit of units.filter(({ role }) => role === 'content'))
    assert.equal(parts.filter((part) => covers(part, unit)).length, 1, unit.text);
}

const UNLIKE = Array.from({ length: 12 }, (_, part) => String.fromCharCode(97 + part).repeat(3));
export const PLANTED_EFFECTS = [0, 8, 0, 0, 4, 0, 0, 0, 0, -5, 0, 0];

/**
 * Seeded measurements of a 12-part skill: 16 mixes on each case, and the whole skill. `worthIn` is
 * called for each case, and returns what a mix is worth there.
 */
export function measureMany({ worthIn, trials, noise = 6, cases = 16, texts = UNLIKE }) {
  const random = randomLcg(0.5);
  const normal = randomNormal.source(random)();
  return Array.from({ length: trials }, () => {
    const measured = Array.from({ length: cases }, (_, position) => {
      const [level, worth] = [60 + 8 * normal(), worthIn(normal, random)];
      const scoreOf = (mix) => level + worth(mix) + noise * normal();
      const runs = mixesFor(texts.length, position).map((mix) => ({ mix, score: scoreOf(mix) }));
      const whole =
        runs.find(({ mix }) => mix.every(Boolean))?.score ?? scoreOf(texts.map(() => true));
      return { runs, whole };
    });
    return { findings: findingsOf(texts, measured, 2, true), whole: wholeOf(measured, 2) };
  });
}

export const adding = (effects) => (mix) =>
  effects.reduce((total, effect, part) => total + effect * mix[part], 0);
export const shareOf = (items, test) => items.filter(test).length / items.length;

export const foundExactly = ({ findings }) =>
  findings.every(
    ({ finding }, part) =>
      finding === ['hurts', 'unclear', 'helps'][1 + Math.sign(PLANTED_EFFECTS[part])],
  );
export const foundAnything = ({ findings }) =>
  findings.some(({ finding }) => finding !== 'unclear');

/** Worlds in which no part matters on average. */
export const NULL_WORLDS = {
  'no effects': () => () => 0,
  'effects that vary by case, SD 3': (normal) => adding(UNLIKE.map(() => 3 * normal())),
  'effects that vary by case, SD 6': (normal) => adding(UNLIKE.map(() => 6 * normal())),
};

/** For `measureMany` with no noise of its own: scores near the ceiling, which only `handicapOf` a mix lowers. */
export const nearCeiling =
  (handicapOf = () => 0) =>
  (_, random) => {
    const { score } = realisticCases(random)();
    return (mix) => score(handicapOf(mix));
  };
