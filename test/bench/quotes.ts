// How often a comparison costs what its quote said. The quotes are the real ones; the calls are drawn, and never sent.
import { join } from 'node:path';
import { randomLcg, randomLogNormal } from 'd3-random';
import { estimateTokens } from '../../src/base/text';
import { median, sum } from '../../src/base/values';
import { priceOf } from '../../src/claude/prices';
import { planComparison } from '../../src/compare';
import { judgePrompt } from '../../src/grading/judge-prompt';
import { RUBRICS } from '../../src/grading/rubrics';
import { libraryOf } from '../../src/library';
import { Workspace } from '../../src/workspace';
import { closeApis, startApi } from '../support/api';
import { cases, folder } from '../support/files';

const [SKILLS, CASES] = [300, 20];
const random = randomLcg(0.37);
const around = (middle, spread) => middle * randomLogNormal.source(random)(0, spread)();
/** How widely sizes vary, as standard deviations of their logarithms. They are assumed, not measured. */
const SPREAD = { author: 0.35, skill: 0.4, baseline: 0.15, case: 0.5, answer: 0.25, judge: 0.2 };
const TOKENS = { skill: 1500, answer: 1000, grading: 800, addedByCli: 450 };
const JUDGE_PROMPT = estimateTokens(
  Object.values(
    judgePrompt(RUBRICS[0], { input: '', expected: '', answer: '', assertions: [] }),
  ).join(),
);

const api = await startApi();
const context = { cli: api.cli, budgetUsd: 1000, flags: {}, preferences: {} };
const drawCases = () => {
  const level = around(1, SPREAD.baseline);
  return Array.from({ length: CASES }, () => around(level, SPREAD.case));
};

/** A line of the log. As in the API, a long opening is written to the cache once and then read from it. */
function callOf({ model }, scenario, target, { opening, rest, output, isFirst }) {
  const price = priceOf(model);
  const cached = isFirst ? 1.25 * price.input : price.cacheRead;
  const inputUsd = opening * (opening < 1024 ? price.input : cached) + rest * price.input;
  return {
    ...{ scenario, target, model, effort: 'medium', simulated: false, error: null, duration_ms: 1 },
    input_tokens: opening + rest,
    output_tokens: output,
    cost_usd: (inputUsd + output * price.output) / 1e6,
  };
}

function callsOf(quote, { variants, gradingTokens }, sizes) {
  return variants.flatMap(({ label, opening, answerTokens }) =>
    sizes.flatMap((size, index) => {
      const [target, isFirst] = [`${label} / c${index + 1}`, index === 0];
      const output = around(answerTokens * size, SPREAD.answer);
      const rest = TOKENS.addedByCli + 100;
      return [
        callOf(quote, 'test_exec', target, { opening, rest, output, isFirst }),
        callOf(quote, 'scoring', target, {
          opening: JUDGE_PROMPT,
          rest: rest + output,
          output: around(gradingTokens, SPREAD.answer),
          isFirst,
        }),
      ];
    }),
  );
}

const KINDS = ['A first guess', 'Learnt, on the same cases', 'Learnt, on other cases'];
const outcomes = KINDS.map(() => []);
for (let trial = 0; trial < SKILLS; trial++) {
  const [opening, usual] = [around(TOKENS.skill, 0.8), around(TOKENS.answer, SPREAD.author)];
  const truth = {
    gradingTokens: around(TOKENS.grading, SPREAD.judge),
    variants: [
      { label: 'a', opening, answerTokens: around(usual, SPREAD.skill) },
      { label: 'No skill', opening: 0, answerTokens: usual },
    ],
  };
  const dir = folder({
    'a.md': 'Be careful. '.repeat(1 + opening / 3),
    'cases.json': cases(CASES),
  });
  const workspace = await Workspace.open(join(dir, 'workspace'));
  const request = { skills: [join(dir, 'a.md')], baselines: [join(dir, 'cases.json')] };
  const plan = () =>
    planComparison(
      context,
      libraryOf(workspace, dir, api.cli.env),
      { ...request, control: true, repeats: 1, mode: 'prompt' },
      new AbortController().signal,
    );
  const note = (
    kind,
    {
      estimate: {
        rangeUsd: [low, high],
      },
    },
    calls,
  ) => {
    const usd = sum(calls.map(({ cost_usd }) => cost_usd));
    outcomes[kind].push({ isWithin: low <= usd && usd <= high, span: high / low });
  };

  const [{ quote: guess }, sizes] = [await plan(), drawCases()];
  const first = callsOf(guess, truth, sizes);
  note(0, guess, first);
  for (const call of first) await workspace.log({ ...call, project_id: 'first' });
  const { quote: learnt } = await plan();
  note(1, learnt, callsOf(learnt, truth, sizes));
  note(2, learnt, callsOf(learnt, truth, drawCases()));
}
await closeApis();

console.log(`\nThe quote's range, for ${SKILLS} skills on ${CASES} cases with the control`);
for (const [kind, all] of outcomes.entries()) {
  const within = all.filter(({ isWithin }) => isWithin).length / all.length;
  const spans = all.map(({ span }) => span);
  const isMet = within >= 0.9 && (kind === 0 || Math.max(...spans) <= 2);
  console.log(
    `${KINDS[kind]}: ${(100 * within).toFixed(1)}% within (target 90); it spans a factor of ${median(spans).toFixed(2)}, at most ${Math.max(...spans).toFixed(2)}${kind > 0 ? `, and at most 2 in ${((100 * spans.filter((span) => span <= 2).length) / SKILLS).toFixed(0)}% (target all)` : ''}${isMet ? '' : '  MISSED'}`,
  );
  if (!isMet) process.exitCode = 1;
}
