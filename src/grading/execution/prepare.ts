import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { Attachment } from '../../formats/case';
import {
  type CommandCheck,
  type ExecutableCheck,
  isCommand,
  type ScriptCheck,
} from '../../formats/checks/kinds';
import type { SandboxCommand } from '../../system/sandbox/command';
import { batchOf, WINDOWS } from '../../system/windows';
import { folderOf } from '../folder';
import type { Work } from '../work';
import { watched } from './javascript-assertions';
import { JAVASCRIPT_HARNESS } from './javascript-harness';
import { withCalls } from './javascript-tests';
import { PYTHON_HARNESS } from './python-harness';
import { requestedNames } from './requested-names';
import { extractCode, extractFile } from './solution/extract';
import { languageOf, piecesOf } from './solution/passages';
import { type CodeLanguage, wordsIn } from './solution/statements';
import { codeInWork, isLeftAsAnswer } from './work-code';

export interface CodeAttempt {
  answer: string;
  /** The case's input as written. */
  input: string;
  /** The case's attachments. Those without content or with unsafe paths are skipped. */
  files: readonly Attachment[];
  /** In agent mode. The folder as it was left then takes the place of the attachments. */
  work?: Work | undefined;
}

/** What to run. */
export interface PreparedCode extends Pick<SandboxCommand, 'argv' | 'files' | 'stdin'> {
  /** That of the harness's marks, when there is a harness. */
  key?: string;
  /** What was taken as the solution, when the check is known to use it. */
  code?: string | undefined;
}

type TestsCheck = Exclude<ExecutableCheck, CommandCheck | ScriptCheck>;

const SIGNS: [CodeLanguage, RegExp, RegExp][] = [
  ['python', /\b(python[\d.]*|pytest)\b|\.py\b/, /\bsolution\.py\b|\b(import|from) solution\b/],
  ['javascript', /\b(node|np[mx])\b|\.[cm]?js\b/, /\bsolution\.js\b|\.\/solution['"]/],
];

/** Undefined when the check needs code and the answer has none. */
export function prepare(
  check: CommandCheck | TestsCheck,
  attempt: CodeAttempt,
  programs: SandboxCommand['programs'],
): PreparedCode | undefined {
  if (!isCommand(check)) return forTests(check, attempt, programs);
  return check.type === 'command' ? forCommand(check, attempt) : inShell(check, attempt, []);
}

function folderFor(
  { files, work }: CodeAttempt,
  added: readonly Attachment[],
): SandboxCommand['files'] {
  if (!work) return folderOf([...files, ...added]);
  if (work.folder) return folderOf(added);
  // A module beside the harness would be loaded in place of the standard one.
  const left = [...work.after].filter(([path]) => !/^\.assay(\/|$)/i.test(path));
  return folderOf(added, new Map(left));
}

function forTests(
  check: TestsCheck,
  attempt: CodeAttempt,
  programs: SandboxCommand['programs'],
): PreparedCode | undefined {
  const python = check.type === 'python_tests';
  const entry = check.entry_point ?? '';
  const [language, tests] = [python ? 'python' : 'javascript', `${check.code}\n${entry}`] as const;
  const answered = extractCode(attempt.answer, language, tests);
  const code = attempt.work ? codeInWork(attempt.work, language, tests, answered) : answered;
  if (code === undefined) return undefined;

  const key = randomUUID();
  const [interpreter, path, content] = python
    ? ['python3', '.assay/run.py', PYTHON_HARNESS]
    : ['node', '.assay/run.cjs', JAVASCRIPT_HARNESS];
  const details = python
    ? { tests: check.code, prompt: code === answered ? promptOf(attempt.input, entry) : '' }
    : {
        ...watched(withCalls(check.code)),
        names: [...wordsIn(check.code)],
        // A function, a method, or a file that may hold one.
        hasCallbacks: /=>|\)\s*\{|['"]\.\/(?!solution\b)/.test(check.code),
        timeoutMs: check.timeout_seconds * 1000,
      };
  const requested = requestedNames(attempt.input, check.code, entry);
  return {
    argv: [programs.get(interpreter)?.path ?? interpreter, path],
    files: folderFor(attempt, [{ path, content }]),
    stdin: JSON.stringify({ key, code, entry, requested, ...details }),
    key,
    code,
  };
}

/** The code in the input that starts the function, as in HumanEval. */
function promptOf(input: string, entry: string): string {
  return (
    piecesOf(input, 'python').findLast(({ code }) => code.includes(`def ${entry}(`))?.code ?? ''
  );
}

function forCommand(
  check: CommandCheck & { type: 'command' },
  attempt: CodeAttempt,
): PreparedCode | undefined {
  const { answer, work } = attempt;
  const tests = [check.command, ...check.files.map(({ content }) => content)].join('\n');
  const named = SIGNS.find(([, , use]) => use.test(tests))?.[0];
  const hinted = [check.command, ...check.files.map(({ path }) => path)]
    .map((text) => SIGNS.find(([, sign]) => sign.test(text))?.[0])
    .find(Boolean);
  const usual =
    (named ?? hinted ?? languageOf(answer)) === 'python' ? 'solution.py' : 'solution.js';
  const path = check.answer_file ?? usual;

  const extension = posix.extname(path).slice(1).toLowerCase();
  const language = extension === 'py' ? 'python' : /^[cm]?js$/.test(extension) && 'javascript';
  const answered = language ? extractCode(answer, language, tests) : extractFile(answer, extension);
  const whole = { path: 'answer.txt', content: answer };
  if (work && isLeftAsAnswer(work, path, language ? answered : undefined))
    return inShell(check, attempt, path === whole.path ? [] : [whole]);
  const content = work && language ? codeInWork(work, language, tests, answered) : answered;
  const needsCode = (check.answer_file ?? named) !== undefined;
  if (content === undefined && needsCode) return undefined;
  const code = needsCode || hinted ? content : undefined;
  return { ...inShell(check, attempt, [{ path, content }, whole]), code };
}

function inShell(
  check: CommandCheck,
  attempt: CodeAttempt,
  added: readonly Attachment[],
): PreparedCode {
  const all = [...added, ...check.files];
  if (!WINDOWS) return { argv: ['/bin/sh', '-c', check.command], files: folderFor(attempt, all) };
  // In a file, the command is spared a second round of quoting.
  const batch = { path: '.assay/run.cmd', content: batchOf(check.command) };
  return {
    argv: ['cmd', '/d', '/c', '.assay\\run.cmd'],
    files: folderFor(attempt, [...all, batch]),
  };
}
