import { readdirSync, readFileSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../base/values';
import { outputOf } from '../process';
import { CAPS } from './confinement';

export type Excess = 'memory' | 'processes' | 'disk';

interface Usage {
  processes: number;
  bytes: number;
}

const INTERVAL_MS = process.platform === 'linux' ? 50 : 250;

/**
 * Samples a job until it is over a cap or `done`. The kernel's limits hold for one process or one
 * file at a time, miss shared memory, and do not count root's processes.
 */
export async function watchUsage(
  job: { pid: number; dir: string; memoryBytes: number },
  done: AbortSignal,
): Promise<Excess | undefined> {
  while (await sleep(INTERVAL_MS, true, { signal: done }).catch(() => false)) {
    const usage = process.platform === 'linux' ? fromProc(job.pid) : await fromPs(job.pid);
    if (usage.processes > CAPS.processes) return 'processes';
    if (usage.bytes > job.memoryBytes) return 'memory';
    if (await isOverfull(job.dir)) return 'disk';
  }
  return undefined;
}

/** Synchronous, since /proc is in memory and a fork bomb does not wait. */
function fromProc(root: number): Usage {
  const pids = new Set([String(root)]);
  for (const pid of pids) {
    if (pids.size > CAPS.processes) return { processes: pids.size, bytes: 0 };
    for (const task of whileAlive(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
      for (const child of procFile(pid, `task/${task}/children`).match(/\d+/g) ?? [])
        pids.add(child);
    }
  }
  let kilobytes = 0;
  for (const pid of pids) {
    // Pss counts a page that forked processes share only once.
    const sizes =
      procFile(pid, 'smaps_rollup').match(/(?<=^Pss_(Anon|Shmem):\s+)\d+/gm) ??
      procFile(pid, 'status').match(/(?<=^Rss(Anon|Shmem):\s+)\d+/gm);
    for (const size of sizes ?? []) kilobytes += Number(size);
  }
  return { processes: pids.size, bytes: kilobytes * 1024 };
}

function procFile(pid: string, name: string): string {
  return whileAlive(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
}

function whileAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

async function fromPs(group: number): Promise<Usage> {
  const args = ['-A', '-o', 'pgid=', '-o', 'rss='];
  const lines = process.platform === 'win32' ? [] : await outputOf('/bin/ps', args, {});
  const rows = (lines ?? []).map((line) => line.trim().split(/\s+/).map(Number));
  const sizes = rows.filter(([pgid]) => pgid === group).map(([, size = 0]) => size * 1024);
  return { processes: sizes.length, bytes: sum(sizes) };
}

async function isOverfull(root: string): Promise<boolean> {
  const paths = [root];
  let bytes = 0;
  for (const path of paths) {
    const found = await lstat(path).catch(() => undefined);
    bytes += found?.size ?? 0;
    const names = found?.isDirectory() ? await readdir(path).catch(() => []) : [];
    if (bytes > CAPS.diskBytes || paths.length + names.length > CAPS.files) return true;
    paths.push(...names.map((name) => join(path, name)));
  }
  return false;
}
