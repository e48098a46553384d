// Scores as a model's answers and grades were seen to be: a median of 98, gaps with an SD of 1, and now and then a failed assertion.
import { randomNormal } from 'd3-random';
import { uniform } from '../../../src/simulator/chance';
import { PromptCache } from '../../../src/simulator/prompt-cache';

const HARD_SHARE = 0.2;
const FAILURE_COSTS = 25;

/** The chance of failing an assertion. */
const chanceOf = (isHard, isHelped) => (isHard ? (isHelped ? 0.2 : 0.7) : 0.05);

/** Each call draws a case. Its `score` is for a skill that is `handicap` points worse, and that helps on hard cases or not. */
export function realisticCases(random, hardShare = HARD_SHARE) {
  const normal = randomNormal.source(random)();
  return () => {
    const [isHard, level] = [random() < hardShare, 98 + 0.7 * normal()];
    const score = (handicap = 0, isHelped = true) =>
      Math.min(100, Math.round(level + 0.65 * normal() - handicap)) -
      (random() < chanceOf(isHard, isHelped) ? FAILURE_COSTS : 0);
    return { isHard, score };
  };
}

export const isHardTask = (task) => uniform('hard', task) < HARD_SHARE;

/** The same for the simulator, where a rubric makes half of the score and two assertions the rest. */
export const realisticWorld = () => ({
  seed: 'realistic',
  base: 96,
  caseSpread: 1.4,
  noise: 1,
  habits: [
    {
      cue: /Check the edge cases/,
      mark: 'I checked the edge cases',
      points: {},
      remark: 'It is thorough.',
    },
    {
      cue: /Be clear/,
      mark: 'In plain words',
      points: { readability: 2 },
      remark: 'It reads well.',
    },
  ],
  failChance: (task, habits) =>
    chanceOf(
      isHardTask(task),
      habits.some(({ mark }) => mark.includes('edge cases')),
    ),
  think: (task) => `The user wants this: ${task}\nLet me work out what could go wrong first.`,
  cache: new PromptCache(),
  write: (task, habits) =>
    [
      `Good question! Here is how I would go about it, and why.`,
      `## The approach\n\n${'It helps to take this one step at a time. '.repeat(3 + Math.floor(20 * uniform(task)))}`,
      '```python\ndef solve(items):\n    return sorted(items)\n```',
      ...habits.map(({ mark }) => `${mark}.`),
      'Let me know if you would like tests for it too!',
    ].join('\n\n'),
});
