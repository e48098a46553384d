import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { mean, sum } from '../../base/values';
import { type Need, onePerKind, wantsInWords } from '../../formats/needs/need';
import { estimateGap } from '../../stats/interval';
import { rivalsIn } from '../../workspace/projects/project-config';
import { riskOf } from '../course';
import { CONTROL, type Variant } from '../design';
import type { Untestable } from '../report/report';
import type { ScoreTable } from '../report/score-table';
import { needsOfCases } from './needs';
import { type Obstacle, obstaclesOf } from './obstacles';

const PASS_SCORE = 70;
/** As with outages, a test holds while nine cases in ten had their chance. */
const TOLERATED_SHARE = 0.1;

/** How one variant's answers were held back by what the test lacks. */
export interface BlockedAnswers {
  needs: Need[];
  answers: number;
  blocked: number;
  /** Those of them that also failed. */
  failed: number;
  /** One for each compared case, as if every blocked answer had been perfect. */
  bestScores: number[];
}

export function blocksOf(whole: ScoreTable, variant: Variant): BlockedAnswers {
  const table = whole.with(variant);
  const { config } = table.store.project;
  const cases = table.compared.map((trial) => {
    const answersOf = (one: Variant): { score: number; obstacles: Obstacle[] }[] =>
      table.counted(one, trial).map(({ standing: { score }, result }) => ({
        score,
        obstacles: result && !rivalsIn(config) ? obstaclesOf(result, trial) : [],
      }));
    /** Where every variant asks and passes, asking was right. */
    const fellShort = (score: number): boolean =>
      score < PASS_SCORE ||
      table.started
        .flatMap(answersOf)
        .some((other) => other.obstacles.length === 0 && other.score > score + config.margin);
    return answersOf(variant).map(({ score, obstacles }) => ({
      score,
      obstacles: obstacles.filter(({ isCommon }) => score < 100 && (!isCommon || fellShort(score))),
    }));
  });
  const blocked = cases.flat().filter(({ obstacles }) => obstacles.length > 0);
  return {
    needs: onePerKind(blocked.flatMap(({ obstacles }) => obstacles)).map(({ kind, detail }) => ({
      kind,
      detail,
      met: false,
      source: 'answers',
    })),
    answers: sum(cases.map(({ length }) => length)),
    blocked: blocked.length,
    failed: blocked.filter(({ score }) => score < PASS_SCORE).length,
    bestScores: cases
      .filter(({ length }) => length > 0)
      .map((answers) =>
        mean(answers.map(({ score, obstacles }) => (obstacles.length > 0 ? 100 : score))),
      ),
  };
}

/**
 * Why this test can say nothing fair of a skill, if so. Blocked answers are never just dropped:
 * they would be the cases that it is there for, and the rest would be no fair sample.
 */
export function untestableIn(whole: ScoreTable, variant: Variant): Untestable | undefined {
  const table = whole.with(variant);
  const { project, design } = table.store;
  const { margin, left_out: leftOut = [] } = project.config;
  const { needs, answers, blocked, failed, bestScores } = blocksOf(table, variant);
  const scores = table.scores(variant);

  /** 2 when the scores are clearly worse than the rival's, and 1 when they are clearly no better. */
  const blame = (own: number[], rival: Variant): number => {
    if (own.length === 0) return 0;
    const [, high] = estimateGap(
      own,
      table.scores(rival),
      riskOf(project.config, variant.key),
    ).interval;
    return high < 0 ? 2 : high <= margin ? 1 : 0;
  };
  const rivals = table.started.filter((one) => one !== variant);
  const restsOnBlocks =
    blocked > 0 && rivals.some((one) => blame(bestScores, one) < blame(scores, one));
  const cannot = t`${variant.label} cannot be tested fairly here`;
  if (failed > TOLERATED_SHARE * answers || restsOnBlocks) {
    const sentence = t`${cannot}: ${blocked} of its ${plural(answers, 'answer')} needed ${wantsInWords(needs)}, which this test does not provide.`;
    return { variant: variant.key, needs, sentence };
  }

  const all = leftOut.length + design.trials.length;
  const isBlamed = rivals.includes(CONTROL) && blame(scores, CONTROL) > 0;
  if (leftOut.length <= TOLERATED_SHARE * all || (design.trials.length > 0 && !isBlamed))
    return undefined;
  const lacking = needsOfCases([], leftOut, {});
  const sentence = t`${cannot}: ${leftOut.length} of ${plural(all, 'case')} could not be run without ${wantsInWords(lacking)}.`;
  return { variant: variant.key, needs: lacking, sentence };
}

/** The first skill of a comparison that it cannot judge. */
export function firstUntestable(table: ScoreTable): Untestable | undefined {
  return table.store.design.variants
    .filter((variant) => variant !== CONTROL)
    .map((variant) => untestableIn(table, variant))
    .find(Boolean);
}

/** Questions and pleas have a warning of their own. */
export function blockWarnings(table: ScoreTable): string[] {
  return table.store.design.variants.flatMap((variant) => {
    if (variant === CONTROL || !table.store.design.agent) return [];
    const { needs, answers, blocked } = blocksOf(table, variant);
    if (needs.every(({ kind }) => kind === 'conversation')) return [];
    return t`${blocked} of ${plural(answers, 'answer')} of ${variant.label} needed ${wantsInWords(needs)}, which this test does not provide. Those scores may be too low.`;
  });
}
