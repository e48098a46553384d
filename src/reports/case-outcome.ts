import { t } from '../base/l10n';
import { mean } from '../base/values';
import type { AnswerDetail } from '../compare/report/report';

export const DEFAULT_PASS_SCORE = 70;

/** One variant on one case, as a test runner sees it. An outage is an error, never a failure. */
export interface CaseOutcome {
  state: 'passed' | 'failed' | 'errored' | 'skipped';
  summary: string;
  /** Each failed check, and the judge's reason for each dimension. */
  reasons: string[];
  /** Of the worst repeat. */
  output: string;
}

/** A case passes when every check does, and its mean score reaches the mark. An override has the last word. */
export function caseOutcome(answers: readonly AnswerDetail[], passScore: number): CaseOutcome {
  const scored = answers
    .filter(({ score }) => score !== null)
    .sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
  const [worst] = scored;
  if (!worst) {
    const { note = '', output = '' } = answers.find((one) => one.note) ?? {};
    return {
      state: note ? 'errored' : 'skipped',
      summary: note || t`Not run.`,
      reasons: [],
      output,
    };
  }
  const score = mean(scored.map((one) => one.score ?? 0));
  const failed = scored.flatMap(({ checks, override }) =>
    override ? [] : checks.filter(({ passed }) => !passed),
  );
  const shown = Math.floor(score);
  const why = [
    worst.note,
    failed[0] && t`Failed: ${failed[0].text}`,
    worst.override && t`You overrode the score: ${worst.override.note}`,
  ].find(Boolean);
  const standing =
    score < passScore
      ? t`Scored ${shown}, under the pass mark of ${passScore}.`
      : t`Scored ${shown}.`;
  return {
    state: score < passScore || failed.length > 0 ? 'failed' : 'passed',
    summary: why ? `${standing} ${why}` : standing,
    reasons: [
      ...failed.map(({ text, reason }) => `✗ ${text}: ${reason}`),
      ...worst.grades.map(
        ({ name, score: points, max, reason }) => `${name} ${points}/${max}: ${reason}`,
      ),
    ],
    output: worst.output,
  };
}
