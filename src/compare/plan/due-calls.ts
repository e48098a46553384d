import pMap from 'p-map';
import { sum } from '../../base/values';
import { samplesOf } from '../../grading/samples';
import { testsItsCode } from '../../grading/score';
import type { Result } from '../../workspace/projects/results';
import { READ_AT_ONCE } from '../../workspace/storage';
import type { Design, Slot } from '../design';
import { gradingsLeft } from '../run/grade-slot';
import type { ResultCache } from '../run/result-cache';

/** A slot that lacks something, with what it has so far. */
export interface DueSlot {
  slot: Slot;
  result: Result | undefined;
}

/** The calls that some slots need: a slot for each. */
export interface DueCalls {
  answers: Slot[];
  gradings: Slot[];
  /** What the cache has, and so is not among them. */
  cached: { answers: number; gradings: number };
}

export async function dueCalls(
  design: Design,
  due: readonly DueSlot[],
  reuse: ResultCache,
): Promise<DueCalls> {
  const items = await pMap(due, (one) => itemOf(design, one, reuse), READ_AT_ONCE);
  return {
    answers: items.flatMap(({ slot, answer }) => (answer === 'buy' ? slot : [])),
    gradings: items.flatMap(({ slot, buy }) => Array<Slot>(buy).fill(slot)),
    cached: {
      answers: items.filter(({ answer }) => answer === 'cached').length,
      gradings: sum(items.map(({ cached }) => cached)),
    },
  };
}

/** The same with an empty cache and nothing done. */
export function allCalls({ judgeSamples }: Design, slots: Slot[]): DueCalls {
  const gradings = slots.flatMap((slot) =>
    Array<Slot>(gradingsLeft(slot.trial, undefined, judgeSamples)).fill(slot),
  );
  return { answers: slots, gradings, cached: { answers: 0, gradings: 0 } };
}

async function itemOf(
  { judgeSamples }: Design,
  { slot, result }: DueSlot,
  reuse: ResultCache,
): Promise<{ slot: Slot; answer: 'held' | 'cached' | 'buy'; buy: number; cached: number }> {
  const held = result?.status === 'completed' ? result : undefined;
  const found = (held ?? result?.replaced) ? undefined : await reuse.answerTo(slot);
  const agent = found?.run?.summary;
  const answered =
    held ?? (found && { ...found, actual_output: found.text, agent, checks: undefined });
  const left = gradingsLeft(slot.trial, held, judgeSamples);
  const had = held ? samplesOf(held).length : 0;
  // The judge is told how the code ran, so until it has run, its grading cannot be looked up.
  const isKnown = answered && (answered.checks ?? !testsItsCode(slot.trial));
  const lookups = Array.from(
    { length: isKnown ? left : 0 },
    async (_, index) => answered && reuse.gradingOf(slot, answered, had + index),
  );
  const cached = (await Promise.all(lookups)).filter(Boolean).length;
  return { slot, answer: held ? 'held' : found ? 'cached' : 'buy', buy: left - cached, cached };
}
