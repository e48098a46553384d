import { dirname } from 'node:path';
import { AssayError, isAssayError, messageOf } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Borrowed } from '../checkout/dependencies';
import { runProcess } from '../process';
import { withScratch } from '../scratch';
import { WINDOWS } from '../windows';
import { CAPS, type Confinement, type Folders } from './confinement';
import { environmentOf, layOut } from './layout';
import type { Program } from './programs';
import { type Excess, watchUsage } from './usage';

export interface SandboxCommand {
  argv: readonly string[];
  /** By relative path. The caller has made sure that none leaves the folder. */
  files: ReadonlyMap<string, string | Buffer>;
  folder?: JobFolder | undefined;
  /** By the name that the job calls them. */
  programs: ReadonlyMap<string, Program>;
  stdin?: string;
  timeoutMs: number;
  memoryBytes: number;
  /** How much more than that a process may reserve, so long as it does not use it. */
  spareBytes?: number;
  signal?: AbortSignal | undefined;
}

/** A job's folder that is more than a list of files. */
export interface JobFolder extends Borrowed {
  /** Fills it before `files` are added. */
  fill: (work: string) => Promise<void>;
  /** Is given the folder as the job left it. */
  keep?: (work: string) => Promise<void>;
}

export interface SandboxResult {
  /** Null when a signal ended it. */
  code: number | null;
  /** The cap that it was stopped at. */
  stopped?: Excess | 'time' | 'output';
  stdout: string;
  stderr: string;
  durationMs: number;
  /** The job's folders, by the paths that its output has. */
  folders: Folders;
}

const SETUP_MS = 30_000;
/** Printed before the code starts, so nothing that the code does can pass for a fault of ours. */
const STARTED = 'started\n';

export const cancelled = (): AssayError => new AssayError('CANCELLED', 'The check was cancelled.');

export function setupFailed(reason: string): AssayError {
  const nextStep = 'See docs/reference/sandbox.md for what the sandbox needs.';
  const cause = oneLine(reason, 300).replace(/\.$/, '') || 'it gave no reason';
  return new AssayError('SANDBOX_FAILED', `The code could not be started: ${cause}.`, nextStep, {
    cause,
  });
}

/** Runs a job in a folder of its own, and leaves nothing behind. */
export async function runJob(confine: Confinement, job: SandboxCommand): Promise<SandboxResult> {
  try {
    return await withScratch((dir) => supervise(confine, job, dir));
  } catch (error) {
    throw isAssayError(error) ? error : setupFailed(messageOf(error));
  }
}

async function supervise(
  confine: Confinement,
  job: SandboxCommand,
  dir: string,
): Promise<SandboxResult> {
  const { folder } = job;
  const folders = await layOut(dir, job.files, job.programs, folder?.fill);
  const { memoryBytes } = job;
  const programs = [...job.programs.values()];
  const installs = programs.flatMap(({ readable }) => readable);
  const { prefix, inside, setup } = await confine(
    folders,
    [...installs, ...(folder?.readable ?? [])],
    folder !== undefined,
  );
  const dataKb = Math.ceil((memoryBytes + (job.spareBytes ?? 0)) / 1024);
  const limits = `ulimit -c 0; ulimit -d ${dataKb}; ulimit -f ${CAPS.diskBytes / 512}`;
  const script = [...setup, `{ ${limits}; } 2>/dev/null`, `printf '${STARTED}'`, 'exec "$@"'];
  const shell = WINDOWS ? [] : ['/bin/sh', '-c', script.join('\n'), 'sh'];
  const [command = '', ...args] = [...prefix, ...shell, ...job.argv];

  const result: SandboxResult = {
    code: null,
    stdout: '',
    stderr: '',
    durationMs: 0,
    folders: inside,
  };
  const over = new AbortController();
  const stop = (cap?: SandboxResult['stopped']): void => {
    if (!over.signal.aborted) result.stopped = cap;
    over.abort();
  };
  const cancel = (): void => stop();
  const clock: { since?: number; timer?: NodeJS.Timeout } = {};
  const startClock = (): void => {
    clock.since = performance.now();
    clock.timer = setTimeout(() => stop('time'), job.timeoutMs);
  };
  let bytes = 0;

  if (job.signal?.aborted) throw cancelled();
  job.signal?.addEventListener('abort', cancel);
  try {
    const exit = await runProcess({
      command,
      args,
      cwd: folders.work,
      env: environmentOf(inside, programs, memoryBytes, folder),
      stdin: job.stdin,
      timeoutMs: job.timeoutMs + SETUP_MS,
      signal: over.signal,
      strict: true,
      onStart: (pid) => {
        if (WINDOWS) startClock();
        void watchUsage({ pid, dir: dirname(folders.work), memoryBytes }, over.signal).then(stop);
      },
      onText: (stream, text) => {
        if (bytes > CAPS.outputBytes) return;
        result[stream] += text;
        bytes += Buffer.byteLength(text);
        if (clock.since === undefined && result.stdout.startsWith(STARTED)) {
          result.stdout = result.stdout.slice(STARTED.length);
          bytes -= STARTED.length;
          startClock();
        }
        if (bytes > CAPS.outputBytes) stop('output');
      },
    });
    if (job.signal?.aborted) throw cancelled();
    if (clock.since === undefined) throw setupFailed(result.stderr);
    if (exit.timedOut) stop('time');
    const durationMs = Math.round(performance.now() - clock.since);
    await folder?.keep?.(folders.work);
    return { ...result, code: exit.code, durationMs };
  } finally {
    stop();
    clearTimeout(clock.timer);
    job.signal?.removeEventListener('abort', cancel);
  }
}
