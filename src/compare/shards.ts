import { orderByHash } from '../base/hash';
import type { Shard } from '../workspace/projects/project-config';
import type { Design, Slot } from './design';

/** The slots of one shard. It gets whole cases, with all their variants, and the same ones on every machine. */
export function inShard(slots: Slot[], { trials }: Design, shard: Shard | undefined): Slot[] {
  if (!shard) return slots;
  const dealt = orderByHash(trials, ({ id }) => id, 'shard');
  const own = new Set(dealt.filter((_, position) => position % shard.count === shard.index - 1));
  return slots.filter(({ trial }) => own.has(trial));
}
