import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine, plural, startOf } from '../../base/text';
import { CONTROL, type Slot } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import { type ProjectRunner, ResultBuyer } from '../../compare/run/buyer';
import type { RunContext } from '../../runner/context';
import { answerWithWork, failuresOf, reasonsFor } from '../analysis/evidence';
import type { Candidates } from './candidates';
import { fairnessPrompt, fairnessSchema } from './fairness-prompt';

type Outcome = Candidates['outcomes'][string];

const PASS_SCORE = 70;
const MOST_CHARACTERS = 30_000;

/** Tries the store's cases with no skill, and has each failure checked. `onOutcome` is told of each case as soon as it is settled. */
export async function screen(
  context: RunContext,
  open: ProjectRunner,
  store: ResultStore,
  onOutcome: (caseId: string, outcome: Outcome) => Promise<void>,
): Promise<void> {
  const { runner } = open;
  const isControl = ({ of }: Slot): boolean => of === CONTROL;
  const buyer = new ResultBuyer(context, open, store, () => undefined);
  await buyer.buy(buyer.due.filter(isControl));
  const slots = store.slots.filter(isControl);
  const scored = slots.filter((slot) => !store.lacksScore(slot));
  await Promise.all(
    scored.map(async (slot) => {
      const outcome = await outcomeOf(open, store, slot);
      if (outcome) await onOutcome(slot.trial.testCase.id, outcome);
    }),
  );
  if (runner.stopReason) throw runner.stopReason;
  const lost = slots.filter((slot) => store.lacksScore(slot));
  // A stray fault costs one candidate. With many, it is an outage, and they are tried again on resume.
  if (lost.length > Math.max(1, slots.length / 4))
    throw new AssayError(
      'RESULTS_UNSCORED',
      t`${plural(lost.length, 'result')} could not be scored.`,
    );
  for (const { trial } of lost)
    await onOutcome(trial.testCase.id, { kind: 'dropped', why: 'It could not be run.' });
}

/** Undefined when the run was stopped first. */
async function outcomeOf(
  { runner }: ProjectRunner,
  store: ResultStore,
  slot: Slot,
): Promise<Outcome | undefined> {
  const entry = { slot, standing: store.standing(slot), result: store.get(slot) };
  const isLow = 'score' in entry.standing && entry.standing.score < PASS_SCORE;
  const failures = isLow ? [reasonsFor(entry)] : failuresOf(entry);
  if (failures.length === 0) return { kind: 'passed', why: '' };

  const { id, input, expected_output: expected, files, user, repo, mocks } = slot.trial.testCase;
  const given = JSON.stringify(
    { files: files.length > 0 ? files : undefined, user, repo, mocks },
    null,
    1,
  );
  const task = given === '{}' ? input : `${input}\n\nThe case also has:\n${given}`;
  const answer = startOf(answerWithWork(entry.result), MOST_CHARACTERS);
  const checked = await runner.structured(
    {
      ...fairnessPrompt({ task, expected, answer, failures }),
      scenario: 'baseline_gen',
      subject: id,
      target: `fairness of ${id}`,
    },
    fairnessSchema,
  );
  if (!checked.ok)
    return runner.stopReason ? undefined : { kind: 'dropped', why: 'It could not be checked.' };
  const { finding, reason } = checked.value;
  return {
    kind: finding === 'fair' ? 'hard' : finding === 'misjudged' ? 'passed' : 'dropped',
    why: oneLine(reason, 400),
  };
}
