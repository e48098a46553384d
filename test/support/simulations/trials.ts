import { randomExponential, randomLcg, randomNormal } from 'd3-random';
import { clamp, mean } from '../../../src/base/values';
import { decide } from '../../../src/stats/decision';
import { estimateGap, estimateMean } from '../../../src/stats/interval';
import { edgeAmong } from '../../../src/stats/edge';
import { riskAt } from '../../../src/stats/looks';
import { adviseOn, isSaturated } from '../../../src/stats/next-step';
import { realisticCases } from './realistic';
import {
  candidatesThat,
  chosenFrom,
  ordinaryCountOf,
  TRIES_EACH,
} from '../../../src/improve/harder/candidates';

export const TRIALS = 2000;
export const MARGIN = 2;

/** Each shape draws a case, then scores on it for a skill that is `handicap` points worse. */
export const SHAPES = {
  continuous: (random) => {
    const normal = randomNormal.source(random)();
    return () => {
      const difficulty = 8 * normal();
      return (handicap) => clamp(65 + difficulty + 6 * normal() - handicap, 0, 100);
    };
  },
  // About a third of the scores are exactly 100. The handicap scales what is lost.
  'near ceiling': (random) => {
    const normal = randomNormal.source(random)();
    return () => {
      const difficulty = 4 * normal();
      return (handicap) => {
        const lost = Math.max(0, Math.round(3 + difficulty + 6 * normal()));
        return Math.max(0, 100 - lost * (1 + handicap / 4.62));
      };
    };
  },
  // Never quite 100, with a long tail downwards.
  'long tail': (random) => {
    const exponential = randomExponential.source(random)(1);
    return () => (handicap) => Math.max(0, 100 - (6 + handicap) * exponential());
  },
  // Quiet enough for equivalence to be within reach.
  'low noise': (random) => {
    const normal = randomNormal.source(random)();
    return () => {
      const difficulty = 4 * normal();
      return (handicap) => 80 + difficulty + 2 * normal() - handicap;
    };
  },
  realistic: (random) => {
    const drawCase = realisticCases(random);
    return () => drawCase().score;
  },
  'realistic, none hard': (random) => {
    const drawCase = realisticCases(random, 0);
    return () => drawCase().score;
  },
  // Most cases are easy for everyone, so variants often agree on every one.
  'pass/fail': (random) => () => {
    const chance = random() < 0.7 ? 0.97 : 0.45;
    return (handicap) => (random() < chance - handicap / 100 ? 100 : 0);
  },
};

/** The share of seeded trials in which `holds` is true of the variants' scores. */
function rate({ shape, cases, handicaps }, holds) {
  const drawCase = SHAPES[shape](randomLcg(0.2026));
  let hits = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const drawn = Array.from({ length: cases }, drawCase);
    const entrants = handicaps.map((handicap, index) => ({
      scores: drawn.map((score) => score(handicap)),
      fingerprint: String(index),
    }));
    if (holds(entrants)) hits++;
  }
  return hits / TRIALS;
}

const truths = new Map();

function trueMean(shape, handicap) {
  const key = `${shape} ${handicap}`;
  if (!truths.has(key)) {
    const drawCase = SHAPES[shape](randomLcg(0.5));
    truths.set(key, mean(Array.from({ length: 400_000 }, () => drawCase()(handicap))));
  }
  return truths.get(key);
}

const covers = ({ interval: [low, high] }, truth) => low <= truth && truth <= high;
const oneAhead = (variants, gap) => [0, ...Array(variants - 1).fill(gap)];

export function errorRates(shape, cases, variants) {
  const equal = { shape, cases, handicaps: oneAhead(variants, 0) };
  const apart = { shape, cases, handicaps: oneAhead(variants, 2 * MARGIN) };
  const best = trueMean(shape, 0);
  const gap = best - trueMean(shape, 2 * MARGIN);
  return {
    trueGap: gap,
    falseWinner: rate(equal, (all) => decide(all, MARGIN).kind === 'winner'),
    falseWinnerOrEdge: rate(
      equal,
      (all) => decide(all, MARGIN).kind === 'winner' || edgeAmong(all),
    ),
    falseEquivalent: rate(apart, (all) => decide(all, MARGIN).kind === 'equivalent'),
    meanCoverage: rate(equal, ([a]) => covers(estimateMean(a.scores), best)),
    gapCoverage: rate(apart, ([a, b]) => covers(estimateGap(a.scores, b.scores), gap)),
  };
}

/** How often the one skill that is 5 points better is named the winner, at noise SD 6. */
export function power(cases, variants) {
  return rate({ shape: 'continuous', cases, handicaps: oneAhead(variants, 5) }, (all) => {
    const { kind, leader } = decide(all, MARGIN);
    return kind === 'winner' && leader === all[0];
  });
}

/** How often a steady lead of 1 point is named, as a win or as an edge, and as a win alone. */
export function steadyLead(shape, cases) {
  const setting = { shape, cases, handicaps: [0, 1] };
  const wins = (all) => {
    const { kind, leader } = decide(all, MARGIN);
    return kind === 'winner' && leader === all[0];
  };
  return {
    named: rate(setting, (all) => wins(all) || edgeAmong(all)?.holder === all[0]),
    wins: rate(setting, wins),
  };
}

/** How runs on 30 cases end, by the true gap between two skills. */
export function endings(shape, gap) {
  const found = { decided: 0, harder: 0, 'take one': 0, 'buy more': 0, 'buy too much': 0 };
  rate({ shape, cases: 30, handicaps: [0, gap] }, (all) => {
    const { kind, duels } = decide(all, MARGIN);
    const advice = adviseOn(duels, {
      cases: 30,
      repeats: 1,
      mostRepeats: 100,
      margin: MARGIN,
      risk: riskAt(2),
    });
    const purchase = advice.cases <= 90 ? 'buy more' : 'buy too much';
    const open = advice.kind === 'accept' ? 'take one' : purchase;
    const isEasy = kind !== 'winner' && isSaturated(all.map(({ scores }) => scores));
    found[isEasy ? 'harder' : kind === 'undecided' ? open : 'decided'] += 1 / TRIALS;
  });
  return found;
}

export function equivalence(cases) {
  const setting = { shape: 'low noise', cases, handicaps: [0, 0] };
  return rate(setting, (all) => decide(all, MARGIN).kind === 'equivalent');
}

/** The method's blind spot: a skill that is as good as another, except that it fails 4% of cases outright. */
export function missedRareFailure(cases) {
  const random = randomLcg(0.7);
  const failing = (scores) => scores.map((score) => (random() < 0.04 ? 0 : score));
  return rate(
    { shape: 'low noise', cases, handicaps: [0, 0] },
    ([a, b]) => decide([a, { ...b, scores: failing(b.scores) }], MARGIN).kind === 'equivalent',
  );
}

export const SETTINGS = Object.keys(SHAPES).flatMap((shape) =>
  [4, 10, 30].flatMap((cases) => [2, 5].map((variants) => ({ shape, cases, variants }))),
);

/** How often a skill is found to help on 30 generated cases. Screening is as in `generate --hard`, with a fairness check that never errs. */
export function gainShown({ isScreened, isUseful }) {
  const drawCase = realisticCases(randomLcg(0.2026));
  const draw = () => ({ id: String(++drawn), ...drawCase() });
  let [helps, edges, drawn] = [0, 0, 0];
  for (let trial = 0; trial < TRIALS; trial++) {
    const found = {
      ordinary: Array.from({ length: isScreened ? ordinaryCountOf(30) : 30 }, draw),
      written: [],
      outcomes: {},
    };
    const wanted = 30 - found.ordinary.length;
    while (
      candidatesThat(found, 'hard').length < wanted &&
      found.written.length < TRIES_EACH * wanted
    ) {
      const one = draw();
      found.written.push(one);
      found.outcomes[one.id] = { kind: one.score(0, false) < 85 ? 'hard' : 'passed' };
    }
    const all = [isUseful, false].map((isHelped, index) => ({
      scores: chosenFrom(found, 30).map(({ score }) => score(0, isHelped)),
      fingerprint: String(index),
    }));
    const { kind, leader } = decide(all, MARGIN);
    if (kind === 'winner' && leader === all[0]) helps++;
    else if (edgeAmong(all)?.holder === all[0]) edges++;
  }
  return { helps: helps / TRIALS, shown: (helps + edges) / TRIALS };
}
