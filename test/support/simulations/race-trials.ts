import { randomLcg, randomNormal } from 'd3-random';
import { clamp, mean, sum } from '../../../src/base/values';
import { riskAt } from '../../../src/stats/looks';
import { closeRound, decideField, roundEnds } from '../../../src/stats/race';
import { MARGIN } from './trials';
import { edgeAmong } from '../../../src/stats/edge';
import { realisticCases } from './realistic';

export const EIGHT = [80, 76, 74, 72, 70, 68, 66, 60];
export const equal = (skills) => Array(skills).fill(70);

const graded = (caseSpread) => (random) => {
  const normal = randomNormal.source(random)();
  return () => {
    const difficulty = caseSpread * normal();
    return (level) => clamp(level + difficulty + 6 * normal(), 0, 100);
  };
};

/** Each draws a case, then scores on it for a skill whose true mean is about `level`. */
export const SCORES = {
  'noise SD 6': graded(0),
  'cases differ, SD 25': graded(25),
  // Its median is 98 for a `level` of 80.
  realistic: (random) => {
    const drawCase = realisticCases(random);
    return () => {
      const { score } = drawCase();
      return (level) => score(80 - level);
    };
  },
  'pass/fail': (random) => () => (level) => (random() < level / 100 ? 100 : 0),
};

/** One project on made-up scores, decided by the product's own code. A score is drawn when it is bought. */
function project(drawCase, { means, cases, raced = false, control = undefined, extensions = [] }) {
  const drawn = [];
  const entrant = (level, fingerprint) => ({ level, fingerprint, answers: [], scores: [] });
  const skills = means.map((level, index) => entrant(level, String(index)));
  const field = { running: [...skills], dropped: [] };
  if (control !== undefined) field.control = entrant(control, 'control');
  let repeats = 1;
  const buy = (count) => {
    while (drawn.length < count) drawn.push(drawCase());
    for (const one of [...field.running, ...(field.control ? [field.control] : [])]) {
      for (let index = 0; index < count; index++) {
        const answers = (one.answers[index] ??= []);
        if (answers.length === repeats) continue;
        while (answers.length < repeats) answers.push(drawn[index](one.level));
        one.scores[index] = mean(answers);
      }
    }
  };

  const ends = raced ? roundEnds(cases) : [cases];
  let [lostBest, recalled, hadEdge] = [false, false, false];
  const runFrom = (first) => {
    for (let round = first, over = false; !over;) {
      buy(ends[round - 1]);
      const outcome = closeRound(field, { round, rounds: ends.length, margin: MARGIN });
      const out = [...field.dropped, ...outcome.drops.map(({ rival }) => rival)];
      field.dropped = out.filter((one) => !outcome.recalls.includes(one));
      field.running = skills.filter((one) => !field.dropped.includes(one));
      lostBest ||= field.dropped.includes(skills[0]);
      recalled ||= outcome.recalls.length > 0;
      if (outcome.recalls.length === 0) round++;
      ({ over } = outcome);
    }
  };
  const winnerAt = (look, changed = skills) => {
    for (const one of changed) one.risk = riskAt(look, raced);
    const { kind, leader } = decideField(field, MARGIN);
    hadEdge ||=
      kind !== 'winner' && field.running.length > 1 && edgeAmong(field.running) !== undefined;
    return kind === 'winner' ? skills.indexOf(leader) : undefined;
  };

  runFrom(1);
  const all = [...skills, ...(field.control ? [field.control] : [])];
  const share = sum(all.map(({ scores }) => scores.length)) / (all.length * cases);
  const winners = [winnerAt(1)];
  for (const more of extensions) {
    const added = more.skill ? [entrant(more.skill, String(skills.length))] : [];
    for (const list of [skills, field.running]) list.push(...added);
    ends[ends.length - 1] += more.cases ?? 0;
    repeats += more.repeats ?? 0;
    runFrom(ends.length);
    winners.push(winnerAt(winners.length + 1, more.skill && !raced ? added : skills));
  }
  return { share, lostBest, recalled, hadEdge, winners };
}

/** Shares of seeded trials. The first of `means` is the best, or as good as any. */
export function raceRates({ scores = 'noise SD 6', trials, ...setting }) {
  const drawCase = SCORES[scores](randomLcg(0.2026));
  const all = Array.from({ length: trials }, () => project(drawCase, setting));
  const rate = (holds) => mean(all.map((one) => Number(holds(one))));
  return {
    calls: rate(({ share }) => share),
    bestKept: rate(({ lostBest }) => !lostBest),
    recalled: rate(({ recalled }) => recalled),
    firstWinner: rate(({ winners }) => winners[0] !== undefined),
    anyWinner: rate(({ winners }) => winners.some((one) => one !== undefined)),
    anyWinnerOrEdge: rate(
      ({ winners, hadEdge }) => hadEdge || winners.some((one) => one !== undefined),
    ),
    /** By each look, for a user who stops at the first winner. */
    bestWins: all[0].winners.map((_, look) =>
      rate(({ winners }) => winners.slice(0, look + 1).find((one) => one !== undefined) === 0),
    ),
  };
}

export const fiveTimes = (more) => Array(5).fill(more);
