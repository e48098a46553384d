import { hashOf, orderByHash } from '../base/hash';
import { groupBy } from '../base/values';
import type { Slot } from '../compare/design';
import type { ResultStore } from '../compare/result-store';
import { codePassed, judgedScore, testsItsCode } from '../grading/score';
import { recordName } from '../workspace/projects/records';
import type { Result } from '../workspace/projects/results';

/** An answer that the judge has graded. */
export interface JudgedAnswer {
  slot: Slot;
  result: Result;
  /** From the judge's parts alone. */
  score: number;
  /** Undefined when its case runs no code. */
  codePassed: boolean | undefined;
}

/** A judged answer with all that the judge has said of it, in points. */
export interface ExaminedAnswer extends JudgedAnswer {
  /** Each grading of the answer as it is: the project's, then the audit's. */
  gradings: number[];
  padded: number | undefined;
  unaided: number | undefined;
}

export function judgedAnswers(store: ResultStore): JudgedAnswer[] {
  return store.slots.flatMap((slot) => {
    const result = store.get(slot);
    if (!result || store.standing(slot).state !== 'scored') return [];
    const score = judgedScore(result, slot.trial);
    const passed = testsItsCode(slot.trial) ? codePassed(result, slot.trial) : undefined;
    return score === undefined ? [] : { slot, result, score, codePassed: passed };
  });
}

/**
 * A fixed shuffle in which the groups take turns, so that a sample from its start covers them all,
 * and a larger sample holds the smaller one.
 */
export function inSampleOrder(
  store: ResultStore,
  groupOf: (answer: JudgedAnswer) => unknown,
  purpose: string,
): JudgedAnswer[] {
  const seed = hashOf(store.project.config.seed, purpose);
  const shuffled = orderByHash(judgedAnswers(store), ({ slot }) => recordName(slot), seed);
  return groupBy(shuffled, groupOf)
    .flatMap((group) => group.map((answer, turn) => ({ answer, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ answer }) => answer);
}
