import { oneLine, startOf } from '../../base/text';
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

/**
 * Tries the store's cases with no skill, and has each failure checked. `onOutcome` is told of each
 * case as soon as it is settled. It gives the ids of those that a fault left unsettled.
 */
export async function screen(
  context: RunContext,
  open: ProjectRunner,
  store: ResultStore,
  onOutcome: (caseId: string, outcome: Outcome) => Promise<void>,
): Promise<string[]> {
  const { runner } = open;
  const isControl = ({ of }: Slot): boolean => of === CONTROL;
  const buyer = new ResultBuyer(context, open, store, () => undefined);
  await buyer.buy(buyer.due.filter(isControl));
  const lost = await Promise.all(
    store.slots.filter(isControl).map(async (slot) => {
      const { id } = slot.trial.testCase;
      const outcome = store.lacksScore(slot) ? undefined : await outcomeOf(open, store, slot);
      if (!outcome) return id;
      await onOutcome(id, outcome);
      return [];
    }),
  );
  if (runner.stopReason) throw runner.stopReason;
  return lost.flat();
}

/** Undefined when a failure could not be checked. */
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
  if (!checked.ok) return undefined;
  const { finding, reason } = checked.value;
  return {
    kind: finding === 'fair' ? 'hard' : finding === 'misjudged' ? 'passed' : 'dropped',
    why: oneLine(reason, 400),
  };
}
