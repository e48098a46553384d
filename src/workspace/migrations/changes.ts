import { join } from 'node:path';
import { z } from '../../base/zod';
import { namesIn } from '../../system/files';
import { ifReadable } from '../skillmanager/folders';
import { readJson } from '../storage';

/** `v3` as 3. */
export const versionNumber = z
  .string()
  .regex(/^v\d+$/)
  .transform((version) => Number(version.slice(1)));

const change = z
  .object({
    from_version: versionNumber,
    to_version: versionNumber,
    timestamp: z.string(),
    changed_fields: z.array(z.string()),
    diff: z.record(z.string(), z.unknown()),
  })
  .refine(({ from_version, to_version }) => to_version === from_version + 1);

/** One of SkillManager's `history/v<a>_to_v<b>_<time>.json` files. */
export type MigrationChange = z.infer<typeof change>;

/** The two ends of a change. */
export type Side = 'before' | 'after';

/** The readable changes that lead up to version `head`, the oldest first. */
export async function readChanges(assetDir: string, head: number): Promise<MigrationChange[]> {
  const dir = join(assetDir, 'history');
  const byVersion = new Map<number, MigrationChange>();
  // In name order, so that a save that was repeated after a crash replaces the failed one.
  for (const name of (await ifReadable(namesIn(dir))) ?? []) {
    if (!/^v\d+_to_v\d+_.*\.json$/.test(name)) continue;
    const found = await ifReadable(readJson(join(dir, name), change));
    if (found && found.to_version <= head) byVersion.set(found.to_version, found);
  }
  return [...byVersion.values()].sort((a, b) => a.to_version - b.to_version);
}

/** The body on one side of a change, given the other if it is known. Undefined when it is lost. */
export type Cross<Body> = (
  change: MigrationChange,
  to: Side,
  other: Body | undefined,
) => Body | undefined;

/** Every version that follows from the known ones, by undoing changes and then by redoing them. */
export function deduce<Body>(
  known: ReadonlyMap<number, Body>,
  changes: readonly MigrationChange[],
  cross: Cross<Body>,
): Map<number, Body> {
  const bodies = new Map(known);
  const fill = (change: MigrationChange, side: Side, wanted: number, other: number): void => {
    const body = bodies.get(wanted) ?? cross(change, side, bodies.get(other));
    if (body !== undefined) bodies.set(wanted, body);
  };
  for (const one of changes.toReversed()) fill(one, 'before', one.from_version, one.to_version);
  for (const one of changes) fill(one, 'after', one.to_version, one.from_version);
  return bodies;
}
