import { memoised } from '../base/memo';
import { cutFilesIn, masked } from '../grading/describe-work';
import type { Submission } from '../grading/judge-prompt';
import { evidenceOf } from '../grading/run-checks';
import { assertionsIn, needsJudge } from '../grading/score';
import type { CallTask } from '../runner/task';
import type { Result } from '../workspace/projects/results';
import type { Slot, Trial } from './design';

/** What the judge is shown of a case, and of an answer to it once there is one. */
export function submissionOf(
  trial: Trial,
  result?: Pick<Result, 'actual_output' | 'checks' | 'agent'>,
): Submission {
  return {
    task: trial.message,
    expected: trial.testCase.expected_output,
    assertions: assertionsIn(trial).map(({ text = '' }) => text),
    answer: result?.agent ? masked(result.actual_output) : (result?.actual_output ?? ''),
    work: result?.agent?.work,
    evidence: evidenceOf(trial.checks, result?.checks ?? []),
  };
}

/** The agent's files that the judge was shown only in part, or by name. */
export function cutForJudge(result: Result | undefined, trial: Trial): string[] {
  return result?.agent && needsJudge(trial) ? cutFilesIn(result.agent.work) : [];
}

/** A case's question, with all that says what a good answer holds. */
export const askedIn = memoised(({ message, testCase, checks }: Trial): string =>
  [
    message,
    testCase.expected_output,
    ...checks
      .flatMap((check) => Object.values(check).flat())
      .filter((one) => typeof one === 'string'),
  ].join('\n'),
);

/** How a call for this slot is named in the log. */
export function about({ of, caseId, repeat }: Slot): Pick<CallTask, 'target' | 'subject'> {
  return { target: `${of.label} / ${caseId}${repeat > 1 ? ` #${repeat}` : ''}`, subject: caseId };
}
