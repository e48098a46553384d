import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname, sep } from 'node:path';
import PQueue from 'p-queue';
import { AssayError, isAssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import {
  type CodeOutcome,
  type ExecutableCheck,
  isCommand,
  type ScriptCheck,
} from '../../formats/checks/kinds';
import type { Mode } from '../../formats/mode';
import { filesKey } from '../../formats/packs';
import {
  cancelled,
  type JobFolder,
  type SandboxCommand,
  type SandboxResult,
  setupFailed,
} from '../../system/sandbox/command';
import { MB } from '../../system/sandbox/confinement';
import { homeOf } from '../../system/sandbox/programs';
import { NETWORK_REFUSED } from '../../system/sandbox/refusals';
import { openSandbox, type Sandbox } from '../../system/sandbox/sandbox';
import { textIn } from '../work';
import { excerptOf, excerptOfCode } from './excerpt';
import { readMarks, verdictOf } from './outcome';
import { type CodeAttempt, prepare } from './prepare';
import { agentSetting, type ProbeFinding, probeOf, type ProbeSetting, readFinding } from './probe';
import { restoredFor } from './restore';
import { interpreterOf, scriptJob, verdictOfScript } from './script';
import { asCheck, setUpJob } from './set-up';
import { Toolbox } from './toolbox';

export type { CodeAttempt };

export interface Execution {
  outcome: CodeOutcome;
  /** The part of stdout and stderr that explains it: at most 2,000 characters, with no host paths. */
  output: string;
  /** What was taken as the solution: at most 20,000 characters. */
  code?: string | undefined;
  duration_ms: number;
}

/** One run a core, across all executors, so that load does not turn into time limits. */
const queue = new PQueue({ concurrency: availableParallelism() });

/** Runs the code of answers. It knows nothing of consent, which the caller gets before `run`. */
export class Executor {
  /** When `name` is null, `why` gives the cause and the remedy, and code runs bare. */
  readonly sandbox: { name: string | null; why: string };
  private readonly findings = new Map<string, ProbeFinding>();

  private constructor(
    private readonly box: Sandbox,
    private readonly toolbox: Toolbox,
    private readonly home: string,
  ) {
    this.sandbox = { name: box.name, why: box.why };
  }

  /** Finds the sandbox by starting it. `env` locates programs; none of it reaches the code. */
  static async open(env: NodeJS.ProcessEnv): Promise<Executor> {
    const box = await openSandbox(env);
    return new Executor(box, new Toolbox(env, box), await homeOf(env));
  }

  /** The program that this check needs and this machine lacks. Safe before consent. */
  missing(check: ExecutableCheck): Promise<string | undefined> {
    return this.toolbox.missing(check, false);
  }

  /**
   * What `run` would throw for any answer. It uses the sandbox, so it needs consent. `files` are the
   * case's attachments, without which a module among them counts as missing. Throws CANCELLED.
   */
  async faultIn(
    check: ExecutableCheck,
    signal: AbortSignal,
    files: CodeAttempt['files'] = [],
    mode: Mode = 'prompt',
  ): Promise<AssayError | undefined> {
    const setting = mode === 'agent' ? agentSetting('', files) : { files };
    try {
      await inTurn(signal, () => this.vet(check, setting, signal));
      return undefined;
    } catch (error) {
      if (isAssayError(error) && error.code !== 'CANCELLED') return error;
      throw error;
    }
  }

  /** Throws INTERPRETER_MISSING, TESTS_FAULTY, SANDBOX_FAILED or CANCELLED. An answer can cause none. */
  run(check: ExecutableCheck, attempt: CodeAttempt, signal: AbortSignal): Promise<Execution> {
    const work = attempt.work && restoredFor(check, attempt.work);
    return inTurn(signal, () => this.execute(check, { ...attempt, work }, signal));
  }

  /** Runs a case's set-up in its folder. Throws SETUP_FAILED, SANDBOX_FAILED or CANCELLED. */
  setUp(command: string, folder: JobFolder, signal: AbortSignal): Promise<void> {
    return inTurn(signal, async () => {
      const programs = await this.toolbox.programsFor(asCheck(`git\nbash\n${command}`));
      const job = { ...setUpJob(command, programs), folder, programs, signal };
      const spareBytes = await this.toolbox.spareBytes(programs);
      const result = await this.box.run({ ...job, spareBytes });
      if (result.code === 0 && !result.stopped) return;
      const said = excerptOf('', result, this.aliasesOf(result, programs)).slice(-250);
      const ending = result.stopped
        ? t`it was stopped at the limit on ${result.stopped}`
        : t`it exited with code ${String(result.code)}`;
      throw new AssayError('SETUP_FAILED', [ending, said].filter(Boolean).join(': '));
    });
  }

  /** Gives the check's programs, or throws its fault. */
  private async vet(
    check: ExecutableCheck,
    setting: ProbeSetting,
    signal: AbortSignal,
  ): Promise<SandboxCommand['programs']> {
    const absent = await this.toolbox.missing(check, true);
    if (absent !== undefined) throw notInstalled(absent);
    const programs = await this.toolbox.programsFor(check);
    const key = hashOf(check, filesKey(setting.files), setting.awaited);
    const finding = this.findings.get(key) ?? (await this.probe(check, setting, programs, signal));
    this.findings.set(key, finding);
    if (finding.missing) throw notInstalled(oneLine(finding.missing, 100));
    if (finding.fault) throw faulty(finding.fault);
    return programs;
  }

  private async probe(
    check: ExecutableCheck,
    setting: ProbeSetting,
    programs: SandboxCommand['programs'],
    signal: AbortSignal,
  ): Promise<ProbeFinding> {
    const probe = probeOf(check, setting, programs);
    if (!probe) return {};
    const limits = { timeoutMs: 30_000, memoryBytes: 4096 * MB };
    const result = await this.box.run({ ...probe, ...limits, programs, signal });
    const finding = readFinding(result.stdout);
    if (!finding) throw setupFailed(excerptOf('', result, this.aliasesOf(result, programs)));
    return finding;
  }

  private async execute(
    check: ExecutableCheck,
    attempt: CodeAttempt,
    signal: AbortSignal,
  ): Promise<Execution> {
    const folder = attempt.work?.folder;
    if (check.type === 'script') return this.runScript(check, attempt, signal);
    // A repository brings modules and programs of its own, of which a probe knows nothing.
    const programs = await (folder
      ? this.toolbox.programsFor(check)
      : this.vet(check, settingOf(attempt), signal));
    const prepared = prepare(check, attempt, programs);
    if (!prepared) return { outcome: 'no_code', output: '', duration_ms: 0 };

    const limits = await this.limitsOf(check, programs);
    const result = await this.box.run({ ...prepared, ...limits, folder, programs, signal });
    const marks = prepared.key === undefined ? undefined : readMarks(result.stderr, prepared.key);
    const aliases = this.aliasesOf(result, programs);
    const streams = { stdout: result.stdout, stderr: marks?.rest ?? result.stderr };
    if (marks && !marks.ready && !result.stopped)
      throw setupFailed(excerptOf('', streams, aliases));
    const context = { sandboxed: this.box.name !== null, answer: attempt.answer };
    const { outcome, note } = verdictOf(check, result, marks, context);
    const output = excerptOf(note, streams, aliases);
    return { outcome, output, code: excerptOfCode(prepared.code), duration_ms: result.durationMs };
  }

  /** The script is the baseline's, so whatever stops it is no fault of the answer. */
  private async runScript(
    check: ScriptCheck,
    { answer, input, work }: CodeAttempt,
    signal: AbortSignal,
  ): Promise<Execution> {
    const programs = await this.vet(check, { files: [] }, signal);
    const job = scriptJob(check, programs, { answer: work?.messages?.at(-1) ?? answer, input });
    const result = await this.box.run({
      ...job,
      ...(await this.limitsOf(check, programs)),
      programs,
      signal,
    });
    const finding = result.stopped ? undefined : readFinding(result.stdout);
    if (!finding)
      throw faulty(`the script did not finish (${result.stopped ?? oneLine(result.stderr)})`);
    if (finding.missing) throw notInstalled(oneLine(finding.missing, 100));
    if (finding.error?.includes('fetch failed') || NETWORK_REFUSED.test(finding.error ?? ''))
      throw faulty('the script needs the network');
    const { passed, words } = verdictOfScript(check, finding);
    return {
      outcome: passed ? 'passed' : 'failed',
      output: oneLine(words, 2000),
      duration_ms: result.durationMs,
    };
  }

  private async limitsOf(
    check: ExecutableCheck,
    programs: SandboxCommand['programs'],
  ): Promise<Pick<SandboxCommand, 'timeoutMs' | 'memoryBytes' | 'spareBytes'>> {
    return {
      timeoutMs: check.timeout_seconds * 1000,
      memoryBytes: check.memory_mb * MB,
      spareBytes: await this.toolbox.spareBytes(programs),
    };
  }

  private aliasesOf(
    { folders }: SandboxResult,
    programs: SandboxCommand['programs'],
  ): [string, string][] {
    const installs = [...programs.values()].flatMap(({ readable }) => readable);
    return [
      [folders.work + sep, ''],
      [folders.work, '.'],
      [dirname(folders.work), '..'],
      ...installs.map((path): [string, string] => [path, `…${path.slice(dirname(path).length)}`]),
      [this.home, '~'],
    ];
  }
}

function settingOf({ input, files, work }: CodeAttempt): ProbeSetting {
  if (!work) return { files };
  const given = [...work.before].map(([path, bytes]) => ({ path, content: textIn(bytes) ?? '' }));
  return agentSetting(input, given);
}

async function inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  if (signal.aborted) throw cancelled();
  // Every check of a run listens to the one signal, which Node would take for a leak.
  setMaxListeners(0, signal);
  // The queue would also reject a run under way, before its processes and folder are gone.
  const waiting = new AbortController();
  const leave = (): void => waiting.abort(cancelled());
  signal.addEventListener('abort', leave, { once: true });
  const start = (): Promise<T> => {
    signal.removeEventListener('abort', leave);
    return work();
  };
  return queue.add(start, { signal: waiting.signal });
}

function faulty(reason: string): AssayError {
  const nextStep = 'Mend the check in the baseline, and rescore with the current checks.';
  return new AssayError('TESTS_FAULTY', `The tests are faulty: ${oneLine(reason)}.`, nextStep);
}

function notInstalled(name: string): AssayError {
  const nextStep = 'Install it, or start Skill Assay with a PATH that has it.';
  return new AssayError('INTERPRETER_MISSING', `${name} was not found.`, nextStep);
}

export const onOneLine = (command: string): string =>
  oneLine(command.trim().replace(/\r\n?|\n/g, ' ⏎ '), Infinity);

/** One line for the consent dialog: what will be run. A command is never shortened. */
export function commandLine(check: ExecutableCheck): string {
  if (isCommand(check)) return onOneLine(check.command);
  if (check.type === 'script') return `${interpreterOf(check)}: the case's script, on the answer`;
  return `${check.type === 'python_tests' ? 'python3' : 'node'}: the answer, then the case's tests`;
}

/** All that a check would execute, for consent: its command line, then its tests or files in full. */
export function listingOf(check: ExecutableCheck): string {
  const files = 'files' in check ? check.files : [];
  const texts = files.map(({ path, content }) => `--- ${path}\n${content}`);
  return [commandLine(check), ...('code' in check ? [check.code] : []), ...texts].join('\n');
}
