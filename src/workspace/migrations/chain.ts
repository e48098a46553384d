import { join } from 'node:path';
import { AssayError } from '../../base/errors';
import { z } from '../../base/zod';
import { type LockHome, tryLock } from '../lock';
import { MARKER, readJsonIfPresent, writeJson } from '../storage';
import { fromSkillManager } from './from-skillmanager';
import type { Migration, MigrationSite } from './migration';

/** The step at index n leads from format n to n + 1. Format 0 is SkillManager's, and has no marker. */
const CHAIN: readonly Migration[] = [fromSkillManager];

export const FORMAT = CHAIN.length;
/** Format 1 with packs of attached files. A workspace takes it with its first pack, so until then older releases can share it. */
export const PACKED_FORMAT = 2;
export const marker = z.looseObject({ format_version: z.int().positive() });

const WAIT_MS = 60_000;

/** Runs the steps that are due. The marker moves after each, so a killed one is run again. */
export async function migrate(site: MigrationSite & LockHome, chain = CHAIN): Promise<void> {
  const lock = await tryLock(site, 'migration', WAIT_MS);
  if (!lock) {
    const message = `${site.root} is being upgraded in another window or terminal.`;
    throw new AssayError('PROJECT_BUSY', message, 'Try again when that has finished.');
  }
  try {
    const path = join(site.root, MARKER);
    // Read under the lock: whoever held it before may have done the work.
    const found = await readJsonIfPresent(path, marker);
    for (const [from, step] of chain.entries()) {
      if (from < (found?.format_version ?? 0)) continue;
      await step(site);
      lock.lost.throwIfAborted();
      await writeJson(path, { ...found, format_version: from + 1 });
    }
  } finally {
    await lock.release();
  }
}
