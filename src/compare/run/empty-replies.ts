import { t } from '../../base/l10n';
import { isBlank } from '../../base/text';
import { groupBy } from '../../base/values';
import type { Runner } from '../../runner/runner';
import { CONNECTION_CHECK } from '../../runner/task';
import { rivalsIn } from '../../workspace/projects/project-config';
import type { Result } from '../../workspace/projects/results';
import type { Slot } from '../design';
import { codeOf, wasSilent } from '../outages';
import type { ResultStore } from '../result-store';
import { userTurnsOf } from '../submission';

/** An agent can do its work, and then end without a word. */
const hasDelivered = ({ agent, actual_output }: Result): boolean =>
  !wasSilent(agent) && (!isBlank(actual_output) || Boolean(agent?.changes.length));

/**
 * An empty reply is an outage until the model is seen to answer, so it is asked anew: the other
 * variants' answers may be old, or from the cache. Then an empty answer scores 0 where one of `peers`
 * answered the case. Returns the slots whose work stands after all, and is still to be graded.
 */
export async function settleEmptyReplies(
  runner: Runner,
  store: ResultStore,
  tried: readonly Slot[],
  peers: ResultStore,
): Promise<Slot[]> {
  // It is no choice of a skill, right or wrong.
  if (rivalsIn(store.project.config)) return [];
  const empty = tried.flatMap((slot) => {
    const result = store.get(slot);
    return result && codeOf(result) === 'EMPTY_REPLY' ? { slot, result } : [];
  });
  // A short outage meets each variant on other cases, so then it takes a second empty reply.
  const hitAll = peers.design.variants.every((one) => empty.some(({ slot }) => slot.of === one));
  const isOwn = (slot: Slot, { usage, conversation }: Result): boolean =>
    peers.answersTo(slot).some(({ status }) => status === 'completed') &&
    (!hitAll || usage.answer.calls > 1 + (slot.of.native ? 0 : userTurnsOf({ conversation })));
  const open = empty.filter(({ slot, result }) => hasDelivered(result) || isOwn(slot, result));

  const blame = { error: `EMPTY_ANSWER: ${t`The answer was empty.`}`, blamed: true };
  const restore = { status: 'completed', error: null } as const;
  for (const onModel of groupBy(open, ({ slot }) => slot.of.model ?? '')) {
    const reply = await runner.text({ ...CONNECTION_CHECK, model: onModel[0]?.slot.of.model });
    if (!reply.ok || isBlank(reply.value)) continue;
    for (const { slot, result } of onModel)
      await store.save(slot, { ...result, ...(hasDelivered(result) ? restore : blame) });
  }
  return open.flatMap(({ slot }) => (store.get(slot)?.status === 'completed' ? slot : []));
}
