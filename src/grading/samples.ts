import { mean, median, unique } from '../base/values';
import { z } from '../base/zod';
import type { Grade, Result } from '../workspace/projects/results';
import { withTotal } from './judge';
import { judgedScore, type ScoringScheme } from './score';

export const judgeSamples = z.int().min(1).max(9);
/** Gradings of one answer that lie further apart than this, in points, disagree. */
const DISAGREEMENT = 15;

/** Each grading of an answer so far. A single one is stored only as the result's own grade. */
export function samplesOf({ judge_samples, scores, score_reasons, assertions }: Result): Grade[] {
  return judge_samples ?? (scores ? [{ scores, score_reasons, assertions }] : []);
}

/**
 * Each dimension's median and each assertion's majority, so that one fooled grading cannot carry the
 * rest. A tied assertion fails. The reasons are those of a grading that agrees.
 */
export function combine(samples: readonly Grade[], { rubric }: ScoringScheme): Grade {
  const dimensions = rubric.dimensions.map(({ key }) => {
    const score = median(samples.map(({ scores }) => scores[key] ?? NaN));
    const miss = ({ scores }: Grade): number => Math.abs((scores[key] ?? NaN) - score);
    const [nearest] = samples.toSorted((a, b) => miss(a) - miss(b));
    return { key, score, reason: nearest?.score_reasons[key] ?? '' };
  });
  return {
    scores: withTotal(dimensions.map(({ key, score }) => [key, score])),
    score_reasons: Object.fromEntries(dimensions.map(({ key, reason }) => [key, reason])),
    assertions: votesOf(samples).flatMap((votes) => {
      const passed = mean(votes.map((vote) => Number(vote.passed))) > 0.5;
      return votes.find((vote) => vote.passed === passed) ?? [];
    }),
  };
}

export function disagree(samples: readonly Grade[], scheme: ScoringScheme): boolean {
  const scores = samples.flatMap((sample) => judgedScore(sample, scheme) ?? []);
  return (
    Math.max(...scores) - Math.min(...scores) > DISAGREEMENT ||
    votesOf(samples).some((votes) => unique(votes.map(({ passed }) => passed)).length > 1)
  );
}

function votesOf(samples: readonly Grade[]): Grade['assertions'][] {
  return (samples[0]?.assertions ?? []).map((_, index) =>
    samples.flatMap(({ assertions }) => assertions[index] ?? []),
  );
}
