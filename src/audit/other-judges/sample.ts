import { hashOf } from '../../base/hash';
import { groupBy } from '../../base/values';
import type { ResultStore } from '../../compare/result-store';
import { CLEAR_GAP } from '../../stats/same-order';
import { recordName } from '../../workspace/projects/records';
import type { JudgeChoice } from '../../workspace/settings';
import { inSampleOrder, type JudgedAnswer } from '../judged';

/**
 * The first answers to each case in which the project's judge puts two clearly apart, in a fixed
 * shuffle. The other cases could show nothing of another judge's order.
 */
export function tellingCases(store: ResultStore): JudgedAnswer[][] {
  const first = inSampleOrder(store, () => 0, 'other judge').filter(
    ({ slot }) => slot.repeat === 1,
  );
  return groupBy(first, ({ slot }) => slot.caseId).filter((answers) => {
    const scores = answers.map(({ score }) => score);
    return Math.max(...scores) - Math.min(...scores) >= CLEAR_GAP;
  });
}

/** An answer that is bought again gets a new name, and so loses the old one's gradings. */
export function gradingName(
  { slot, result }: JudgedAnswer,
  { model, effort }: JudgeChoice,
): string {
  return `${recordName(slot)}.${hashOf(model, effort, result.actual_output).slice(0, 12)}`;
}
