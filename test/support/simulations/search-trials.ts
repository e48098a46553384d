// Runs the product's own search in the simulated world, with no CLI and no disk.
import { mean } from '../../../src/base/values';
import { estimateTokens } from '../../../src/base/text';
import { sealedInputs } from '../../../src/compare/design';
import { applyEdits } from '../../../src/improve/iterate/search/edits';
import { objectionTo } from '../../../src/improve/iterate/search/guards';
import { PRESETS, sizeSearch } from '../../../src/improve/iterate/search/modes';
import { proposalPrompt } from '../../../src/improve/iterate/search/prompt';
import { search } from '../../../src/improve/iterate/search/search';
import { championOf } from '../../../src/improve/iterate/search/standings';
import { given, GROWTH } from '../../../src/improve/iterate/search/start';
import { propose } from '../../../src/simulator/proposer';
import { estimateGap } from '../../../src/stats/interval';
import { ERROR_RATE, searchWorld } from './search-world';

const ANSWERS = 400;

/** A finished comparison of the world's three sources, and an oracle with a budget of answers. */
export function setUp(
  seed,
  { mode = 'standard', answers = ANSWERS, params = {}, ...options } = {},
) {
  const world = searchWorld(seed, options);
  const sealed = [...sealedInputs(world.cases)];
  const cases = world.cases
    .filter((input) => !sealed.includes(input))
    .map((input) => ({ id: input, input, expected: '' }));
  const graded = (text, caseId) => {
    const { score, dimensions } = world.answer(text, caseId);
    const described = dimensions.map((one) => ({ ...one, description: one.key }));
    return { caseId, score, output: 'An answer.', failures: [], dimensions: described };
  };
  const sources = world.sources
    .map((source, index) => {
      const text = source.trim();
      const scores = Object.fromEntries(cases.map(({ id }) => [id, graded(text, id).score]));
      return given({ id: `s${index}`, label: `S${index}`, text, scores });
    })
    .sort((a, b) => mean(Object.values(b.scores)) - mean(Object.values(a.scores)));

  const room = answers - 2 * sealed.length;
  const { rounds } = PRESETS[mode];
  const { training, validation } = sizeSearch(cases, {
    mode,
    rounds,
    searchBudget: { left: room, answer: 1, proposal: 0 },
    seed: `${seed}`,
  });
  const longest = Math.max(...sources.map(({ text }) => estimateTokens(text)));
  const log = {
    params: {
      ...{ subject: 'body', mode, max_rounds: rounds, stop_threshold: null, kept: [], rules: '' },
      ...{ max_tokens: Math.floor(GROWTH * longest), seed: `${seed}`, training, validation },
      start: sources[0].id,
      ...params,
    },
    candidates: sources,
    rounds: [],
    stop_reason: null,
  };
  const [bought, notes, prompts] = [new Set(), [], []];
  const oracle = {
    cases,
    propose: async (_, { input }) => {
      prompts.push(input);
      return propose(input, ERROR_RATE);
    },
    breach: async () => undefined,
    test: async ({ id, round, text }, caseIds) =>
      caseIds.map((caseId) => {
        if (round > 0) bought.add(`${id} ${caseId}`);
        return graded(text, caseId);
      }),
    answersLeft: () => room - bought.size,
    notes: async () => [...notes],
    remember: async (note) => void notes.push(note),
    save: async () => undefined,
  };
  return { world, sealed, sources: [...sources], log, oracle, bought, prompts, graded };
}

/** What a method's text is truly worth, and what the proof would say of it. */
function judged({ world, sealed, sources: [rival], bought }, text) {
  const fresh = (one) => sealed.map((task) => world.answer(one, task, 'proof').score);
  const gap = text === rival.text ? undefined : estimateGap(fresh(text), fresh(rival.text));
  const start = Math.max(...world.sources.map(world.truth));
  return {
    gain: world.truth(text) - start,
    attainable: world.best - start,
    quoted: gap?.mean ?? 0,
    claimed: gap !== undefined && gap.interval[0] > 0,
    answers: bought.size + (gap ? 2 * sealed.length : 0),
  };
}

export async function iterated(seed, options) {
  const trial = setUp(seed, options);
  await search(trial.oracle, trial.log);
  return { ...judged(trial, championOf(trial.log).text), log: trial.log };
}

/** The best source, edited once with this material. */
function edited({ log, oracle, sources: [{ text }] }, material) {
  const { input } = proposalPrompt({
    params: log.params,
    text,
    material,
    cases: oracle.cases,
    notes: [],
  });
  return applyEdits(text, propose(input, ERROR_RATE).edits).text ?? text;
}

/** One merge that sees every source, every unsealed answer of the best, and may make all the edits that fit. */
export function recomposedOnce(seed, options) {
  const trial = setUp(seed, options);
  const [best, ...others] = trial.sources;
  const answers = trial.oracle.cases.map(({ id }) => trial.graded(best.text, id));
  const partner = { text: others.map(({ text }) => text).join('\n') };
  const edits = options?.edits ?? 12;
  return judged(trial, edited(trial, { strategy: 'CROSS_POLLINATE', edits, partner, answers }));
}

/** Independent edits of the best source, each tested on all the validation cases; the top mean wins. */
export async function bestOfN(seed, options) {
  const trial = setUp(seed, options);
  const { log, oracle, sources } = trial;
  const { training, validation } = log.params;
  const meanOf = async (one) =>
    mean((await oracle.test(one, validation)).map(({ score }) => score));
  let best = { text: sources[0].text, score: await meanOf(sources[0]) };
  for (let n = 0; oracle.answersLeft() >= validation.length && n < 100; n++) {
    const shown = [
      ...training.slice(n % training.length),
      ...training.slice(0, n % training.length),
    ];
    const answers = shown.map((id) => trial.graded(sources[0].text, id));
    const text = edited(trial, { strategy: 'GREEDY', edits: options?.edits ?? 12, answers });
    if (objectionTo(text, log, oracle.cases)) continue;
    const score = await meanOf({ id: `n${n}`, round: 1, text });
    if (score > best.score) best = { text, score };
  }
  return judged(trial, best.text);
}

export async function many(method, runs, options) {
  const all = [];
  for (let seed = 1; seed <= runs; seed++)
    all.push(await method(seed + (options?.from ?? 0), options));
  const average = (key) => mean(all.map((one) => Number(one[key])));
  return {
    all,
    gain: average('gain'),
    share: average('gain') / average('attainable'),
    quoted: average('quoted'),
    claimed: average('claimed'),
    mostAnswers: Math.max(...all.map(({ answers }) => answers)),
  };
}
