import { mean } from '../../base/values';
import { slotOf, type Trial, type Variant } from '../../compare/design';
import { hasScore } from '../../compare/report/score-table';
import type { ResultStore } from '../../compare/result-store';
import { scriptOf } from '../../grading/conversation';
import { answerWithWork, failuresOf, typicalOf } from '../analysis/evidence';
import { unsealedTrials } from '../drafts/sealed';
import type { Graded, SearchCase } from './search/oracle';

/** All that a search may know of a project's cases. This is where the sealed ones are left behind. */
export function searchCases({ design }: ResultStore): SearchCase[] {
  return unsealedTrials(design).map(({ id, message, testCase }) => ({
    id,
    input: testCase.history?.length
      ? scriptOf([...testCase.history, { role: 'user', content: message }])
      : message,
    expected: testCase.expected_output,
  }));
}

/** A variant's score on a case, if it has one. Of several repeats: their mean, and the answer nearest to it. */
export function gradedIn(store: ResultStore, variant: Variant, trial: Trial): Graded | undefined {
  const entries = Array.from({ length: store.design.repeats }, (_, index) =>
    slotOf(variant, trial, index + 1),
  )
    .map((slot) => ({ slot, standing: store.standing(slot), result: store.get(slot) }))
    .filter((entry) => hasScore(entry));
  const typical = typicalOf(entries);
  if (!typical) return undefined;
  const { result } = typical;
  return {
    caseId: trial.id,
    score: mean(entries.map(({ standing }) => standing.score)),
    output: answerWithWork(result),
    failures: failuresOf(typical),
    dimensions: (result?.scores ? trial.rubric.dimensions : []).map(
      ({ key, description, max }) => ({
        key,
        description,
        max,
        points: result?.scores?.[key] ?? 0,
        reason: result?.score_reasons[key] ?? '',
      }),
    ),
  };
}
