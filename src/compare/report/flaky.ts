import { unique } from '../../base/values';
import { outcomeOf } from '../../grading/score';
import type { Result } from '../../workspace/projects/results';
import type { Trial } from '../design';

const PASS_SCORE = 70;
/** A judge's own noise can carry a score over the mark by less than this. */
const LEAST_SWING = 10;

/** Whether a case passed in some repeats and failed in others: by one of its checks, or by its score. */
export function isFlaky(
  repeats: readonly { standing: { score: number }; result: Result | undefined }[],
  trial: Trial,
): boolean {
  const scores = repeats.map(({ standing }) => standing.score);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  if (low < PASS_SCORE && high >= PASS_SCORE && high - low >= LEAST_SWING) return true;
  return trial.checks.some(
    (check) =>
      unique(repeats.map(({ result }) => outcomeOf(result, trial, check)?.passed ?? false)).length >
      1,
  );
}
