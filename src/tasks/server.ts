import { connect } from 'node:net';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { type Ending, runCommand } from './shell';
import type { StageContext } from './stage-context';

const DEFAULT_START_SECONDS = 120;
const POLL_MS = 200;

function isListening(url: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, '').replace(/.*\.localhost$/, 'localhost');
  const socket = connect({
    host,
    port: Number(port || (protocol === 'https:' ? 443 : 80)),
    autoSelectFamily: true,
    timeout: 2000,
  });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    for (const event of ['error', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

/** Or the steps would verify whatever is there, most likely the user's own checkout. */
export async function assertPortFree(url: string): Promise<void> {
  if (await isListening(url))
    throw new AssayError(
      'PORT_BUSY',
      t`Something is already listening at ${new URL(url).host}.`,
      t`Stop it, or have the task's server use another port.`,
    );
}

/** Lends the project's server, and always stops it. When it ends before it listens, or the change seems to keep it from listening, its output is given. */
export async function withServer<T>(
  job: StageContext,
  { line, url, log }: { line: string; url: string; log: string },
  use: () => Promise<T>,
): Promise<{ used: T } | { broken: Ending }> {
  const seconds = job.task.record.settings.startTimeoutSeconds ?? DEFAULT_START_SECONDS;
  await assertPortFree(url);
  const stop = new AbortController();
  const running = runCommand(job, { line, log, until: stop.signal });
  const ended = running.then(
    () => true,
    () => true,
  );
  try {
    for (const deadline = Date.now() + seconds * 1000; !(await isListening(url));) {
      if (await Promise.race([ended, sleep(POLL_MS, false)])) return { broken: await running };
      if (Date.now() <= deadline) continue;
      stop.abort();
      // A watcher outlives the crash of what it runs.
      const ending = await running;
      if (job.task.record.changed.some((path) => ending.excerpt.includes(posix.basename(path))))
        return { broken: ending };
      throw new AssayError(
        'SERVER_NOT_STARTED',
        t`"${line}" did not listen at ${url} within ${seconds} s.`,
        t`Check the command and the address. Its output is in ${join(job.task.outputDir, log)}.`,
      );
    }
    return { used: await use() };
  } finally {
    stop.abort();
    await ended;
  }
}
