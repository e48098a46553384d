import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { RunContext } from '../../runner/context';
import { ConversationFile } from '../../workspace/projects/conversation';
import { type Result, resultFile } from '../../workspace/projects/results';
import { isSpared } from '../course';
import type { Slot } from '../design';
import { findSlot } from '../find-slot';
import { kindOf } from '../kinds';
import type { ResultStore } from '../result-store';
import { withLock } from '../run/run';
import { planResume, type ProjectPlan } from './plan';

/**
 * Plans one result again. One that lacks something gets that.
 * One that has a score gets a new answer, and keeps the old one on record.
 */
export async function planRetry(
  context: RunContext,
  store: ResultStore,
  slot: Slot,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const { project } = store;
  const only = { variant: slot.variant, caseId: slot.caseId, repeat: slot.repeat };
  const standing = store.standing(slot);
  if (standing.state === 'broken') throw new AssayError('INVALID_FILE', standing.why);
  const isSame = ({ of, trial, repeat }: Slot): boolean =>
    of === slot.of && trial === slot.trial && repeat === slot.repeat;
  if (!store.slots.some(isSame))
    throw new AssayError('NOT_FOUND', t`"${project.config.name}" has no such result to run.`);
  if (isSpared(project.config, slot))
    throw new AssayError(
      'BAD_USAGE',
      t`This result was skipped when a skill was dropped early or the winner was clear, so it would not count.`,
    );
  const isScored = 'score' in standing;
  if (isScored && kindOf(project.config).isFinal) {
    const message = t`A score in the test of a draft cannot be changed, because the test would then prove nothing.`;
    throw new AssayError('BAD_USAGE', message, t`Test the draft again.`);
  }
  const due = { slot, result: isScored ? setAside(store, slot) : store.get(slot) };
  const plan = { ...(await planResume(context, store, signal, [due])), only };
  if (!isScored) return plan;
  const note = t`It has a score already. The new one takes its place whether it is better or worse, and the report will say so.`;
  return {
    ...plan,
    quote: { ...plan.quote, notes: [note, ...plan.quote.notes] },
    accept: () =>
      withLock(project, async (current) => {
        const same = findSlot(current.design, slot.variant, slot.caseId, slot.repeat);
        const result = setAside(current, same);
        await new ConversationFile(current.dir, resultFile(same)).remove();
        if (result) await current.save(same, result);
        return current.project;
      }),
  };
}

function setAside(store: ResultStore, slot: Slot): Result | undefined {
  const [result, standing] = [store.get(slot), store.standing(slot)];
  if (!result || !('score' in standing)) return undefined;
  const { actual_output, executed_at, replaced = [] } = result;
  return {
    ...result,
    status: 'failed',
    error: 'RETRY: It is to be answered again.',
    missed_timeout: undefined,
    judge_samples: undefined,
    scores: null,
    replaced: [...replaced, { actual_output, executed_at, score: standing.score }],
  };
}
