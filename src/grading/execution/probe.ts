import { posix } from 'node:path';
import { memoised } from '../../base/memo';
import { tryJson, unique } from '../../base/values';
import type { Attachment } from '../../formats/case';
import { type ExecutableCheck, isCommand } from '../../formats/checks/kinds';
import type { SandboxCommand } from '../../system/sandbox/command';
import { folderOf } from '../folder';
import { JAVASCRIPT_PROBE } from './javascript-probe';
import { requiredBy, whyIdle } from './javascript-tests';
import type { PreparedCode } from './prepare';
import { PYTHON_PROBE } from './python-probe';
import { scriptJob } from './script';
import { wordsIn } from './solution/statements';

/** What a probe prints, as JSON on its last line. */
export interface ProbeFinding {
  /** A module or package that the tests import and that is not installed. */
  missing?: string;
  /** What else keeps the tests from deciding anything. */
  fault?: string | null;
  /** What a script returned, or threw. */
  value?: unknown;
  error?: string;
}

/** What is known of a case before there is any answer to it. */
export interface ProbeSetting {
  files: readonly Attachment[];
  /** Only in agent mode, where the tests may import what is yet to be written: the names that it could have. */
  awaited?: string[];
}

/** The modules that a case speaks of. Any other that the tests import has to be installed. */
export function agentSetting(input: string, files: readonly Attachment[]): ProbeSetting {
  return { files, awaited: unique([...wordsIn(input), ...files.flatMap(modulesIn)]) };
}

const modulesIn = memoised(({ path, content = '' }: Attachment) => [
  ...wordsIn(path),
  ...(content.match(/\b\w+(?=\.py\b)/g) ?? []),
]);

/** Anything before the script could make its modules, and anything after `||` could make up for them. */
const STARTS_WITH_SCRIPT = /^\s*python3? +([\w./-]+\.py)(?![^\s;&|])(?![^]*\|\|)/;

/** A job that looks for faults in a check. No answer is in it, so none can sway it. */
export function probeOf(
  check: ExecutableCheck,
  { files, awaited }: ProbeSetting,
  programs: SandboxCommand['programs'],
): PreparedCode | undefined {
  if (check.type === 'script') return scriptJob(check, programs);
  const job = (argv: string[], content: string, input: object): PreparedCode => {
    const [name = '', ...flags] = argv;
    const path = `.assay/probe.${name === 'node' ? 'cjs' : 'py'}`;
    const own = isCommand(check) ? check.files : [];
    return {
      argv: [programs.get(name)?.path ?? name, ...flags, path],
      files: folderOf([...files, ...own, { path, content }]),
      stdin: JSON.stringify(input),
    };
  };
  if (isCommand(check)) {
    const script = posix.normalize(STARTS_WITH_SCRIPT.exec(check.command)?.[1] ?? '');
    const tests = folderOf(check.files).get(script);
    if (tests === undefined) return undefined;
    const answerFile = (check.type === 'command' ? check.answer_file : undefined) ?? 'solution.py';
    const own = [...answerFile.split(/[./\\]/), ...(awaited ?? [])];
    return job(['python3'], PYTHON_PROBE, { tests, script, own });
  }
  const { code: tests, entry_point: entry = '' } = check;
  if (check.type === 'python_tests') {
    const own = ['solution', ...(awaited ?? [])];
    return job(['python3'], PYTHON_PROBE, { tests, script: '', own, entry });
  }
  const input = { tests, required: requiredBy(tests), idle: whyIdle(tests), isForAgent: !!awaited };
  return job(['node', '--experimental-vm-modules', '--no-warnings'], JAVASCRIPT_PROBE, input);
}

export function readFinding(stdout: string): ProbeFinding | undefined {
  return tryJson(stdout.trimEnd().split('\n').at(-1) ?? '') as ProbeFinding | undefined;
}
