import { ResultStore } from '../../compare/result-store';
import { triggersOf } from '../../triggers/tally';
import { proofNow } from '../drafts/status';
import type { FollowUp } from '../report';
import { creditOf } from '../segments/credit';
import { afterParts } from './after-parts';
import { afterTriggers } from './after-triggers';

/** What to do after a measurement of parts, a trigger test or a draft's test. A comparison's step is in its verdict. */
export async function followUpOf(store: ResultStore): Promise<FollowUp | null> {
  if (store.project.config.study?.kind === 'segments')
    return afterParts(store, await creditOf(store));
  const found = triggersOf(store);
  return found ? afterTriggers(store, found) : ((await proofNow(store))?.next_step ?? null);
}
