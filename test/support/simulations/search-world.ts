// The world that the search is measured in. It tests the search, and says nothing about a real model.
import { randomLcg } from 'd3-random';
import { advice } from '../../../src/simulator/proposer';
import { normal, uniform } from '../../../src/simulator/chance';
import { realisticCases } from './realistic';

export const ERROR_RATE = 0.3;
const NOISE = 6;
const CASE_SPREAD = 8;
const BASE = 45;
const DIMENSIONS = ['correctness', 'robustness', 'clarity', 'format'];
/** The judge notices a shortcoming of 4 points this often, and a smaller one less often. */
const NOTICED = 0.6;
const MOST_REMARKS = 3;
/** How often it also asks for something that is worth nothing. */
const NITPICKS = 0.5;

const numbered = (count, name) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}`);
const wording = (topic) => `Take care over ${topic} in every answer.`;
/** Like a real skill, each source is mostly background that changes nothing. */
const BACKGROUND = numbered(5, 'Background')
  .map(
    (title) =>
      `## ${title}\n\n${`${title} sets out one more thing to know about the work. `.repeat(9).trim()}`,
  )
  .join('\n\n');

/** The case goes by one seed, and this answer to it by another. */
function nearCeiling(ofCase, ofAnswer) {
  let random = randomLcg(ofCase);
  const { score } = realisticCases(() => random())();
  // Normal draws come in pairs, and this uses up the case's second.
  score();
  random = randomLcg(ofAnswer);
  return score();
}

/**
 * Three sources share 12 useful rules (+1 to +4) and 4 harmful ones (-1 to -4), and have 4 idle ones
 * each. Three more useful rules are in no source. Each rule acts on 30% to 100% of the cases. A rule
 * that the proposer makes up costs 0 to 2. With `scale` 0, no rule matters, and the judge talks as before.
 * With `isRealistic` too, the scores lie near the ceiling.
 */
export function searchWorld(
  seed,
  { cases = 60, scale = 1, reasons = true, isRealistic = false } = {},
) {
  const rule = (text, low, high) => ({
    text,
    points: low + (high - low) * uniform(seed, text, 'points'),
    share: 0.3 + 0.7 * uniform(seed, text, 'share'),
    dimension: DIMENSIONS[Math.floor(DIMENSIONS.length * uniform(seed, text, 'dimension'))],
  });
  const topics = numbered(31, 'matter')
    .map(wording)
    .sort((a, b) => uniform(seed, a) - uniform(seed, b));
  const take = (count, low, high) => topics.splice(0, count).map((text) => rule(text, low, high));
  const [useful, harmful, hidden, idle] = [
    take(12, 1, 4),
    take(4, -4, -1),
    take(3, 1, 4),
    take(12, 0, 0),
  ];
  const known = new Map([...useful, ...harmful, ...hidden, ...idle].map((one) => [one.text, one]));
  const nitpicks = numbered(20, 'trifle').map(wording);
  for (const text of nitpicks) known.set(text, rule(text, 0, 0));

  const rulesOf = (text) =>
    [...new Set([...text.matchAll(/^- (.+)$/gm)].map(([, line]) => line))].map((line) => {
      if (!known.has(line)) known.set(line, rule(line, -2, 0));
      return known.get(line);
    });
  const sources = [0, 1, 2].map((index) => {
    const own = [...useful, ...harmful, ...idle].filter((_, position) => position % 3 === index);
    const lines = own.map(({ text }) => `- ${text}`).sort();
    return `${BACKGROUND}\n\n## Rules\n\n${lines.join('\n')}\n`;
  });
  const worth = (rules) =>
    scale * rules.reduce((total, { points, share }) => total + points * share, 0);

  return {
    sources,
    cases: numbered(cases, 'Task'),
    /** The true mean, over all the cases that there could be. */
    truth: (text) => BASE + worth(rulesOf(text)),
    best: BASE + worth([...useful, ...hidden]),

    /** One graded answer. `draw` tells apart the answers by one text to one case. */
    answer(text, task, draw = '') {
      const luck = uniform(seed, text, task, draw);
      const acts = ({ text: line, share }) => uniform(seed, line, task) < share;
      const held = rulesOf(text);
      const felt = held.filter(acts);
      const level = BASE + CASE_SPREAD * normal(seed, task);
      const dimensions = DIMENSIONS.map((key) => {
        const effects = felt
          .filter(({ dimension }) => dimension === key)
          .reduce((total, { points }) => total + points, 0);
        const noise = (NOISE / Math.sqrt(DIMENSIONS.length)) * normal(luck, key);
        return { key, max: 25, points: level / DIMENSIONS.length + scale * effects + noise };
      });
      const shortcomings = [
        ...[...useful, ...hidden].filter((one) => !held.includes(one) && acts(one)),
        ...felt.filter(({ points }) => points < 0),
      ];
      const remarks = [
        ...shortcomings
          .filter(
            ({ text: line, points }) => uniform(luck, line) < (NOTICED * Math.abs(points)) / 4,
          )
          .sort((a, b) => uniform(luck, a.text, 'order') - uniform(luck, b.text, 'order'))
          .slice(0, MOST_REMARKS),
        ...(uniform(luck, 'nitpick') < NITPICKS
          ? [known.get(nitpicks[Math.floor(20 * uniform(luck, 'which'))])]
          : []),
      ];
      const reasonFor = (key) =>
        remarks
          .filter(({ dimension }) => reasons && dimension === key)
          .map(({ text: line, points }) => (points < 0 ? advice.remove : advice.add)(line))
          .join(' ');
      const total = dimensions.reduce((all, { points }) => all + points, 0);
      return {
        score: isRealistic
          ? nearCeiling(uniform(seed, task), luck)
          : Math.min(100, Math.max(0, total)),
        dimensions: dimensions.map((one) => ({ ...one, reason: reasonFor(one.key) })),
      };
    },
  };
}
