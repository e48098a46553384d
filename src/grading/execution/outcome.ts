import type { CodeOutcome, ExecutableCheck } from '../../formats/checks/kinds';
import type { SandboxResult } from '../../system/sandbox/command';
import { CAPS, MB } from '../../system/sandbox/confinement';
import { NETWORK_REFUSED, WRITE_REFUSED } from '../../system/sandbox/refusals';

/** What a harness reported. It is ready before the answer loads, so the answer cannot undo that. */
interface Marks {
  ready: boolean;
  passed: boolean;
  /** The error that ended the tests. */
  failure: string | undefined;
  /** Stderr without the marks. */
  rest: string;
}

/** A mark is `key:name` and a line break. The key is new for each run, and in no file. */
export function readMarks(stderr: string, key: string): Marks {
  const after = (name: string): string | undefined => stderr.split(`${key}:${name}\n`)[1];
  return {
    ready: after('ready') !== undefined,
    passed: after('passed') !== undefined && after('failed') === undefined,
    failure: after('failed'),
    rest: stderr.replace(new RegExp(`${key}:\\w+\n`, 'g'), ''),
  };
}

type Cause = NonNullable<SandboxResult['stopped']> | 'write' | 'network';

// The kernel refuses a call and tells only the code, so the cause is read from the error that follows.
const CAP_ERRORS: [Cause, RegExp][] = [
  [
    'memory',
    /^(E +)?[\w.]*MemoryError\b|(Cannot|Failed to) allocate memory|out of memory|[Aa]llocation failed|std::bad_alloc|Fatal .*\bOOM\b|memory exhausted|can't start new thread/m,
  ],
  [
    'processes',
    /[Cc]an(no|')t fork|fork: .*unavailable|spawn.* EAGAIN|os\.fork\(\)[^]{0,200}BlockingIOError/,
  ],
  ['disk', /No space left on device|File too large|File size limit exceeded|\b(ENOSPC|EFBIG)\b/],
];
/** A folder outside is not there at all under bubblewrap, and is denied on macOS. */
const REFUSED =
  /No such file or directory|Directory nonexistent|Operation not permitted|Permission denied/i;
const OUTSIDE = /(?:^|['"‘\s])((?:\/|\.\.\/)[^'"’\s:]+)/g;
const WRITING =
  /open\(.*['"][wax][bt+]*['"]|O_WRONLY|O_CREAT|write_(text|bytes)|(write|append|copy)File|WriteStream|mkdir|makedirs|\btouch\b|cannot create/;

interface Context {
  sandboxed: boolean;
  answer: string;
}

export interface ExecutionVerdict {
  outcome: CodeOutcome;
  /** What the output does not say by itself. */
  note: string;
}

export function verdictOf(
  check: ExecutableCheck,
  result: SandboxResult,
  marks: Marks | undefined,
  context: Context,
): ExecutionVerdict {
  const { code, stopped } = result;
  if (!stopped && code === 0 && (marks?.passed ?? true)) return { outcome: 'passed', note: '' };
  // What the code printed on its way is not why it failed.
  const error =
    marks?.failure ?? [result.stdout, result.stderr].map((text) => text.slice(-6000)).join('\n');
  const cause = stopped ?? (code === 0 ? undefined : causeIn(error, result, context));
  if (cause) return verdictFor(cause, check);
  if (marks?.failure !== undefined) return { outcome: 'failed', note: '' };
  const ending = code === null ? 'It was ended by a signal.' : `It exited with code ${code}.`;
  const early = marks && !marks.passed ? 'The tests did not finish. ' : '';
  return { outcome: 'failed', note: early + ending };
}

function causeIn(
  error: string,
  { folders }: SandboxResult,
  { sandboxed, answer }: Context,
): Cause | undefined {
  const cap = CAP_ERRORS.find(([, sign]) => sign.test(error))?.[0];
  if (cap !== undefined || !sandboxed) return cap;
  if (WRITE_REFUSED.test(error)) return 'write';
  if (NETWORK_REFUSED.test(error)) return 'network';
  const refused = error.split('\n').filter((line) => REFUSED.test(line));
  const paths = refused.flatMap((line) => [...line.matchAll(OUTSIDE)].map(([, path = '']) => path));
  const outside = paths.some((path) => path !== '/bin/sh' && !path.startsWith(`${folders.work}/`));
  // Node's asynchronous errors have no stack to say what the file was opened for.
  const call = /\[Error: E[A-Z]+: .*, open /.test(error) ? answer : error;
  return outside && WRITING.test(call) ? 'write' : undefined;
}

function verdictFor(cause: Cause, check: ExecutableCheck): ExecutionVerdict {
  const verdicts: Record<Cause, [CodeOutcome, string]> = {
    time: ['time_limit', `It was stopped after ${check.timeout_seconds} s.`],
    memory: ['memory_limit', `It needed more than ${check.memory_mb} MB of memory.`],
    processes: ['memory_limit', `It started more than ${CAPS.processes} processes.`],
    output: ['output_limit', `It printed more than ${CAPS.outputBytes / MB} MB.`],
    disk: ['output_limit', `It filled its folder, which holds ${CAPS.diskBytes / MB} MB.`],
    write: ['write_blocked', 'It tried to write outside its folder.'],
    network: ['network_blocked', 'It tried to use the network.'],
  };
  const [outcome, note] = verdicts[cause];
  return { outcome, note };
}
