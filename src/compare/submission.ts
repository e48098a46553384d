import { memoised } from '../base/memo';
import { asImage } from '../formats/documents/images';
import { isConversation } from '../formats/surroundings/fields';
import { scriptOf } from '../grading/conversation';
import { cutFilesIn, masked } from '../grading/describe-work';
import type { Submission } from '../grading/judge-prompt';
import { evidenceOf } from '../grading/run-checks';
import { assertionsIn, needsJudge } from '../grading/score';
import { unnamed } from '../grading/without-instructions';
import type { CallTask } from '../runner/task';
import type { Project } from '../workspace/projects/project';
import type { Result } from '../workspace/projects/results';
import { readRun } from './agent/record';
import { imagesOf } from './answer-prompt';
import type { Slot, Trial } from './design';

const MOST_GIVEN_IMAGES = 6;

/** What the judge is shown of a case, and of an answer to it once there is one. */
export function submissionOf(
  trial: Trial,
  result?: Pick<Result, 'actual_output' | 'checks' | 'agent' | 'conversation'>,
): Submission {
  const { testCase } = trial;
  const blind = (text: string): string =>
    result?.agent ? unnamed(masked(text), result.agent.instruction_files) : text;
  const given = trial.edition ? imagesOf(testCase).slice(0, MOST_GIVEN_IMAGES) : [];
  return {
    task: trial.message,
    expected: testCase.expected_output,
    assertions: assertionsIn(trial).map(({ text = '' }) => text),
    answer: blind(result?.actual_output ?? ''),
    work: result?.agent?.work,
    evidence: evidenceOf(trial.checks, result?.checks ?? []),
    ...(isConversation(testCase) && {
      conversation: {
        history: scriptOf(testCase.history ?? []),
        brief: testCase.user?.brief ?? '',
        between: blind(scriptOf(result?.conversation ?? [])),
      },
    }),
    ...(given.length > 0 && { images: { given, made: [] } }),
  };
}

/** The same with the images that the agent made, which lie in its transcript. */
export async function withMadeImages(
  submission: Submission,
  project: Pick<Project, 'dir'>,
  slot: Slot,
  { agent }: Pick<Result, 'agent'>,
): Promise<Submission> {
  if (!agent?.images?.length) return submission;
  const { after } = await readRun(project, slot);
  const made = agent.images.flatMap(
    (path) => asImage(path, after.get(path) ?? Buffer.alloc(0)) ?? [],
  );
  return { ...submission, images: { given: submission.images?.given ?? [], made } };
}

/** How often the user had to speak after the input. */
export const userTurnsOf = ({ conversation = [] }: Pick<Result, 'conversation'>): number =>
  conversation.filter(({ role }) => role === 'user').length;

/** The agent's files that the judge was shown only in part, or by name. */
export function cutForJudge(result: Result | undefined, trial: Trial): string[] {
  return result?.agent && needsJudge(trial) ? cutFilesIn(result.agent.work) : [];
}

/** A case's question, with all that says what a good answer holds. */
export const askedIn = memoised(({ message, testCase, checks }: Trial): string =>
  [
    message,
    ...(testCase.turns ?? []),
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
