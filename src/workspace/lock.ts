import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { AssayError, systemCode } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { readJsonIfPresent, vanished, writeJson, writing } from './storage';

/** A lock lapses when its holder has not touched it for this long. */
const STALE_MS = 20_000;
/** The shortest time that the library allows; used when the holder is known to be dead. */
const DEAD_STALE_MS = 2000;
const RETRY_MS = 250;

const holder = z.object({ host: z.string(), pid: z.int().positive(), id: z.string().optional() });

/** Our locks that left with a moved workspace. Their holder lives on, so they would seem held where they turn up. */
const carriedOff = new Set<string | undefined>();

/** What a lock needs of a workspace. */
export interface LockHome {
  root: string;
  prepare: () => Promise<void>;
  localPath: (name: string) => string;
}

export interface Lock {
  /** Fires if another process took the lock for lapsed, as after a long suspension. */
  lost: AbortSignal;
  /** Rejects once it is lost. The signal may fire too late for the first write after a suspension. */
  confirm: () => Promise<void>;
  release: () => Promise<void>;
}

/** Takes the named lock, or returns undefined when a live process still has it after `waitMs`. */
export async function tryLock(
  workspace: LockHome,
  name: string,
  waitMs = 0,
): Promise<Lock | undefined> {
  await workspace.prepare();
  const path = workspace.localPath(name);
  await releaseIfCarriedOff(path);
  const dead = await holderIsDead(path);
  const lost = new AbortController();
  const onCompromised = (): void =>
    lost.abort(
      existsSync(dirname(path))
        ? new AssayError('PROJECT_BUSY', t`Another process has taken over this work.`)
        : vanished(workspace.root),
    );
  const options = {
    realpath: false,
    stale: dead ? DEAD_STALE_MS : STALE_MS,
    update: DEAD_STALE_MS / 2,
    onCompromised,
  };
  const patienceMs = Math.max(waitMs, dead ? 2 * DEAD_STALE_MS : 0);
  const release = await writing(path, () => acquire(path, options, patienceMs));
  if (!release) return undefined;
  const id = randomUUID();
  try {
    await writeJson(`${path}.holder`, { host: hostname(), pid: process.pid, id });
  } catch (error) {
    await release();
    throw error;
  }
  let confirmedAt = Date.now();
  return {
    lost: lost.signal,
    confirm: async () => {
      if (Date.now() - confirmedAt > STALE_MS / 2) {
        const found = await readJsonIfPresent(`${path}.holder`, holder);
        if (found && (found.pid !== process.pid || found.host !== hostname())) onCompromised();
        confirmedAt = Date.now();
      }
      lost.signal.throwIfAborted();
    },
    release: async () => {
      if (!existsSync(dirname(path))) carriedOff.add(id);
      if (!lost.signal.aborted) await release();
    },
  };
}

/** The library's own retries would also wait for a disk that is full or read-only. */
async function acquire(
  path: string,
  options: lockfile.LockOptions,
  waitMs: number,
): Promise<Lock['release'] | undefined> {
  for (let left = waitMs; ; left -= RETRY_MS) {
    try {
      return await lockfile.lock(path, options);
    } catch (error) {
      if (systemCode(error) !== 'ELOCKED') throw error;
    }
    if (left <= 0) return undefined;
    await sleep(RETRY_MS);
  }
}

export async function isLocked(workspace: LockHome, name: string): Promise<boolean> {
  const path = workspace.localPath(name);
  await releaseIfCarriedOff(path);
  const fresh = await lockfile.check(path, { realpath: false, stale: STALE_MS });
  return fresh && !(await holderIsDead(path));
}

async function releaseIfCarriedOff(path: string): Promise<void> {
  if (carriedOff.size === 0) return;
  const found = await readJsonIfPresent(`${path}.holder`, holder).catch(() => undefined);
  if (carriedOff.delete(found?.id)) await rm(`${path}.lock`, { recursive: true, force: true });
}

async function holderIsDead(path: string): Promise<boolean> {
  try {
    const found = await readJsonIfPresent(`${path}.holder`, holder);
    if (found?.host === hostname()) process.kill(found.pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === 'ESRCH';
  }
}
