import { listOf as listInEnglish } from '../../base/english';
import { t } from '../../base/l10n';
import { isBlank, listOf, oneLine, startOf } from '../../base/text';
import { OF_THE_PROMPT } from '../../runner/retry';
import type { Runner } from '../../runner/runner';
import { faultsOf, newNamesIn } from './giveaways';
import { type PastCommit, shortId, type SkipReason } from './history';
import { issuePrompt, issueSchema } from './issue-prompt';
import type { CommitProgress } from './progress';
import type { CommitReplay } from './replay';

export interface WrittenIssue {
  title: string;
  /** The title and the body. */
  request: string;
}

const MOST_TRIES = 3;
const LONGEST_MESSAGE = 4000;

/** Has the request written until it passes our own checks. Throws when the model cannot be reached. */
export async function writeIssue(
  runner: Runner,
  commit: PastCommit,
  { codeDiff, testsDiff, nothing }: CommitReplay,
  { proof, rejected }: CommitProgress,
  save: () => Promise<void>,
): Promise<WrittenIssue | SkipReason> {
  const solution = { commit: commit.id, codeDiff, testsDiff, before: nothing.before };
  const names = newNamesIn(solution);
  for (;;) {
    const prompt = issuePrompt({
      message: startOf(commit.message, LONGEST_MESSAGE),
      codeDiff,
      testsDiff,
      failure: proof?.failure ?? '',
      names: names.needed,
      rejected: rejected.at(-1),
    });
    const target = `commit ${shortId(commit.id)}`;
    const outcome = await runner.structured(
      { ...prompt, scenario: 'baseline_gen', target, subject: target },
      issueSchema,
    );
    if (!outcome.ok) {
      const { error } = outcome;
      const isOfCommit = OF_THE_PROMPT.has(error.code) || error.code === 'OUTPUT_PARSE_FAILED';
      if (runner.stopReason ?? !isOfCommit) throw runner.stopReason ?? error;
      return { reason: t`The model wrote no request for it. ${error.message}` };
    }
    const { obstacle, body } = outcome.value;
    if (isBlank(body) && !isBlank(obstacle))
      return { reason: t`The model found no fair request for it: ${oneLine(obstacle, 300)}` };

    const title = oneLine(outcome.value.title);
    const request = `${title}\n\n${body.trim()}`.trim();
    const { giveaways, missing } = faultsOf(request, solution, names);
    const faults = [
      ...giveaways,
      ...(missing.length > 0 ? [`It lacks these names: ${listInEnglish(missing, Infinity)}.`] : []),
      ...(isBlank(body) ? ['It has no body.'] : []),
    ];
    if (faults.length === 0) return { title, request };
    if (rejected.push({ request, faults }) >= MOST_TRIES)
      return { reason: whyRejected(giveaways, missing) };
    await save();
  }
}

function whyRejected(giveaways: readonly string[], missing: readonly string[]): string {
  if (giveaways.length > 0)
    return t`After ${MOST_TRIES} tries, its request still gave away the solution or the tests.`;
  if (missing.length > 0)
    return t`After ${MOST_TRIES} tries, its request still lacked names that the tests need: ${listOf(missing)}.`;
  return t`After ${MOST_TRIES} tries, its request was still empty.`;
}
