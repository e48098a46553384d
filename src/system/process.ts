import { type ChildProcessWithoutNullStreams, spawn as spawnPlainly } from 'node:child_process';
import { once } from 'node:events';
import { sep } from 'node:path';
import type { Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { guard } from './watchdog';
import { executableOf, taskkill, WINDOWS } from './windows';

export interface ProcessRequest {
  command: string;
  args: readonly string[];
  /** `command` is a line for the system's shell. Only for what the user has allowed. */
  shell?: boolean;
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin?: string | Buffer;
  /** In place of `stdin`, for a caller that writes as it reads, and closes it itself. */
  converse?: (stdin: Writable) => void;
  /** Absent for a process that its caller ends. */
  timeoutMs?: number;
  /** Ends the process and all that it started. */
  signal?: AbortSignal | undefined;
  /** For code that is not trusted: it gets no time to wind up, and its children end with it. */
  strict?: boolean;
  /** Its children end with it, though it gets time to wind up. */
  sweep?: boolean;
  /** `latin1` keeps each byte of `stdout` as it is. */
  encoding?: 'latin1';
  onStart?: (pid: number) => void;
  onLine?: (line: string) => void;
  /** Output as it arrives, for a caller that cannot let a line grow without bound. */
  onText?: (stream: 'stdout' | 'stderr', text: string) => void;
}

export interface ProcessExit {
  /** Null when a signal ended it. */
  code: number | null;
  timedOut: boolean;
  /** The last few kilobytes. */
  stderr: string;
}

const GRACE_MS = 2000;
const STDERR_KEPT = 4000;

/** Runs a program to its end. Rejects only when it cannot be started. */
export async function runProcess(request: ProcessRequest): Promise<ProcessExit> {
  const { args, shell, cwd, env, signal, timeoutMs } = request;
  const command = WINDOWS && !shell ? await executableOf(request.command, env) : request.command;
  // In a group of its own, it is spared the terminal's Ctrl+C and can be ended with its children.
  const options = { cwd, env, shell, detached: !WINDOWS, windowsHide: true };
  // With a shell, cross-spawn takes an exit code of 1 on Windows for a missing program.
  const child = (shell ? spawnPlainly : spawn)(
    command,
    args,
    options,
  ) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const release = guard(pid);

  const exit: ProcessExit = { code: null, timedOut: false, stderr: '' };
  let forceTimer: NodeJS.Timeout | undefined;
  // A child of its own that could not be ended would hold them open for ever.
  const closePipesSoon = (): void =>
    void setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), GRACE_MS).unref();
  const end = (): void => {
    killTree(pid, request.strict ? 'SIGKILL' : 'SIGTERM');
    forceTimer ??= setTimeout(() => {
      killTree(pid, 'SIGKILL');
      closePipesSoon();
    }, GRACE_MS);
  };
  const timeOut = (): void => {
    exit.timedOut = true;
    end();
  };
  const deadline = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();

  child.stdout.setEncoding(request.encoding ?? 'utf8');
  child.stdout.on('data', (text: string) => request.onText?.('stdout', text));
  if (request.onLine) {
    const lines = splitLines(request.onLine);
    child.stdout.on('data', lines).on('end', () => lines('\n'));
  }
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    request.onText?.('stderr', text);
    exit.stderr = (exit.stderr + text).slice(-STDERR_KEPT);
  });
  // A child that exits without reading breaks the pipe; its exit code tells the story.
  child.stdin.on('error', () => undefined);
  if (request.converse) request.converse(child.stdin);
  else child.stdin.end(request.stdin);
  if (request.strict ?? request.sweep) {
    child.on('exit', () => {
      clearTimeout(deadline);
      if (!WINDOWS) killTree(pid, 'SIGKILL');
      closePipesSoon();
    });
  }
  request.onStart?.(pid);

  try {
    [exit.code] = (await once(child, 'close')) as [number | null];
    return exit;
  } finally {
    clearTimeout(deadline);
    clearTimeout(forceTimer);
    signal?.removeEventListener('abort', end);
    release();
  }
}

/** What a quick, trusted program prints; undefined when it fails or cannot be started. */
export async function outputOf(
  command: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<string[] | undefined> {
  const lines: string[] = [];
  const onLine = (line: string): void => void lines.push(line);
  // No project's settings can be found from the root folder.
  const request = { command, args, env, onLine, cwd: sep, timeoutMs: 20_000 };
  const exit = await runProcess(request).catch(() => undefined);
  return exit?.code === 0 ? lines : undefined;
}

// Not readline, which in newer Nodes also breaks at U+2028, a legal character inside JSON.
function splitLines(onLine: (line: string) => void): (chunk: string) => void {
  let rest = '';
  return (chunk) => {
    const [first = '', ...others] = chunk.split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    lines.filter(Boolean).forEach(onLine);
  };
}

function killTree(pid: number, signal: NodeJS.Signals): void {
  if (WINDOWS && taskkill(pid, process.env)) return;
  try {
    // Windows has no groups, so there this ends the one process.
    process.kill(WINDOWS ? pid : -pid, signal);
  } catch {
    // It has already gone.
  }
}
