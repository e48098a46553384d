import { sum } from '../base/values';
import type { Rubric } from '../formats/rubric';
import type { Runner } from '../runner/runner';
import type { CallOutcome, CallTask } from '../runner/task';
import type { Grade } from '../workspace/projects/results';
import { judgePrompt, type Submission } from './judge-prompt';
import { isQuoted, type JudgeReply, judgeSchema } from './judge-reply';

/** Grades an answer on the rubric and on the case's assertions, in one call. */
export async function judge(
  runner: Runner,
  about: Pick<CallTask, 'target' | 'subject'>,
  rubric: Rubric,
  submission: Submission,
): Promise<CallOutcome<Grade>> {
  const seen = runner.canSee('scoring') ? submission : { ...submission, images: undefined };
  const task: CallTask = { ...about, ...judgePrompt(rubric, seen), scenario: 'scoring' };
  const outcome = await runner.structured(task, judgeSchema(rubric, submission));
  return outcome.ok ? { ...outcome, value: toGrade(outcome.value, submission) } : outcome;
}

export function withTotal(points: readonly (readonly [string, number])[]): Grade['scores'] {
  return { ...Object.fromEntries(points), total: sum(points.map(([, score]) => score)) };
}

function toGrade(reply: JudgeReply, submission: Submission): Grade {
  const { assertions } = submission;
  const given = Object.entries(reply.scores ?? {});
  const verdicts = reply.assertions.toSorted((a, b) => a.number - b.number);
  return {
    scores: withTotal(given.map(([key, { score }]) => [key, score])),
    score_reasons: Object.fromEntries(given.map(([key, { reason }]) => [key, reason])),
    assertions: verdicts.slice(0, assertions.length).map(({ passed, reason, quote }, index) => ({
      text: assertions[index] ?? '',
      passed,
      reason,
      ...(isQuoted(submission, quote) ? { quote } : { quote: '', misquoted: true }),
    })),
  };
}
