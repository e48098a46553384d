import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { isBlank } from '../base/text';
import type { Slot } from '../compare/design';
import { kindOf } from '../compare/kinds';
import { summarise, summaryFile } from '../compare/report/summary';
import type { ResultStore } from '../compare/result-store';
import { submissionOf } from '../compare/submission';
import { flattened } from '../grading/conversation';
import { assertRunnable } from '../workspace/projects/project';
import { type AnswerReview, recordName, reviewsOf, userScore } from '../workspace/projects/records';
import { writeSummary } from '../workspace/projects/results';
import { inSampleOrder } from './judged';
import type { BlindAnswer } from './report';

/** It names an answer without giving away its variant. */
function blindId({ project }: ResultStore, slot: Slot): string {
  return hashOf(project.config.seed, recordName(slot)).slice(0, 12);
}

/** The next of a random sample, with each case once before any comes again. */
export function nextBlind(
  store: ResultStore,
  skipped: readonly string[] = [],
): BlindAnswer | undefined {
  const next = inSampleOrder(store, ({ slot }) => slot.caseId, 'blind').find(({ slot }) => {
    const { blind, override } = store.review(slot) ?? {};
    return !blind && !override && !skipped.includes(blindId(store, slot));
  });
  if (!next) return undefined;
  const { slot, result } = next;
  const { task, expected, assertions, answer, work } = flattened(submissionOf(slot.trial, result));
  return {
    id: blindId(store, slot),
    input: task,
    expected,
    assertions: [...assertions],
    rubric: slot.trial.rubric.dimensions.map(({ name, max, description }) => ({
      name,
      max,
      description,
    })),
    output: work ? `${answer}\n\n\`\`\`\`diff\n${work}\n\`\`\`\`` : answer,
  };
}

/** Records the user's grade for the audit. It changes no score. */
export async function gradeBlind(store: ResultStore, id: string, score: number): Promise<void> {
  const slot = store.slots.find((one) => blindId(store, one) === id);
  if (!slot) throw new AssayError('NOT_FOUND', t`No answer in this project has the id "${id}".`);
  await changeReview(store, slot, {
    blind: { score: checked(score), at: new Date().toISOString() },
  });
}

/** Puts the user's score in place of the computed one, which is kept. Null takes it back. */
export async function setOverride(
  store: ResultStore,
  slot: Slot,
  override: { score: number; note: string } | null,
): Promise<void> {
  if (override && kindOf(store.project.config).isFinal) {
    const message = t`A score in the test of a draft cannot be changed, because the test would then prove nothing.`;
    throw new AssayError('BAD_USAGE', message);
  }
  if (override && isBlank(override.note))
    throw new AssayError('BAD_USAGE', t`An override needs a note that says why.`);
  const at = new Date().toISOString();
  await changeReview(store, slot, {
    override: override
      ? { score: checked(override.score), note: override.note.trim(), at }
      : undefined,
  });
  await writeSummary(store.project.dir, summaryFile(summarise(store)));
}

function checked(score: number): number {
  if (userScore.safeParse(score).success) return score;
  throw new AssayError('BAD_USAGE', t`A score must be a number from 0 to 100.`);
}

async function changeReview(
  store: ResultStore,
  slot: Slot,
  change: Partial<AnswerReview>,
): Promise<void> {
  assertRunnable(store.project);
  if (store.standing(slot).state !== 'scored') {
    const message = t`${slot.of.label} has no graded answer to case ${slot.caseId}.`;
    throw new AssayError('BAD_USAGE', message);
  }
  const reviews = reviewsOf(store.project.dir);
  const answer_hash = hashOf(store.get(slot)?.actual_output);
  const earlier = await reviews.read(recordName(slot));
  const kept = earlier?.answer_hash === answer_hash ? earlier : {};
  await reviews.write(recordName(slot), { ...kept, ...change, answer_hash });
  await store.readReviews();
}
