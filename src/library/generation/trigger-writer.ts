import type { AssayError } from '../../base/errors';
import { isBlank, oneLine } from '../../base/text';
import { type TestCase, testCase } from '../../formats/case';
import type { Runner } from '../../runner/runner';
import { nextCaseId } from '../baselines/cases';
import { FRUITLESS_ROUNDS, noveltyTest, type WritingOrder } from './case-writer';
import { queriesPrompt, queriesSchema, type QueryOrder } from './trigger-prompt';

/** Queries are short, so one reply holds more of them than of cases. */
export const QUERY_BATCH = 20;

/** What to ask for next, so that half of the new queries should load the skill. */
export function nextOrder(
  { brief, count, existing, skillBody = '' }: WritingOrder,
  written: readonly TestCase[],
): QueryOrder {
  const goal = Math.min(count, written.length + QUERY_BATCH);
  const lacking = (share: number, label: boolean): number =>
    Math.max(0, share - written.filter(({ should_trigger }) => should_trigger === label).length);
  return {
    name: brief.skillName,
    description: brief.skillDescription,
    body: skillBody,
    goal: brief.goal,
    existing: [...existing, ...written].map(({ input }) => input),
    wanted: lacking(Math.ceil(goal / 2), true),
    unwanted: lacking(Math.floor(goal / 2), false),
  };
}

/** Like `writeCases`, for a trigger set. */
export async function writeQueries(
  runner: Runner,
  order: WritingOrder,
  onBatch: (written: TestCase[]) => Promise<void>,
): Promise<{ cases: TestCase[]; error?: AssayError }> {
  const cases = [...(order.written ?? [])];
  const isNew = noveltyTest([...order.existing, ...cases].map(({ input }) => input));
  const add = (
    drafts: { angle: string; query: string }[],
    room: number,
    should_trigger: boolean,
  ): void => {
    const full = cases.length + room;
    for (const { angle, query: input } of drafts) {
      if (cases.length >= full || isBlank(input) || !isNew(input)) continue;
      const id = nextCaseId([...order.existing, ...cases]);
      const category = should_trigger ? 'standard' : 'boundary';
      cases.push(testCase.parse({ id, name: oneLine(angle, 60), category, input, should_trigger }));
    }
  };
  const about = { scenario: 'baseline_gen', subject: 'queries' } as const;
  for (let fruitless = 0; cases.length < order.count && fruitless < FRUITLESS_ROUNDS;) {
    const [next, had] = [nextOrder(order, cases), cases.length];
    const outcome = await runner.structured(
      { ...about, target: `queries from ${had + 1}`, ...queriesPrompt(next) },
      queriesSchema,
    );
    if (!outcome.ok) return { cases, error: runner.stopReason ?? outcome.error };
    add(outcome.value.should_load, next.wanted, true);
    add(outcome.value.near_misses, next.unwanted, false);
    fruitless = cases.length > had ? 0 : fruitless + 1;
    await onBatch(cases);
  }
  return { cases };
}
