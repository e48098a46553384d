import { isUtf8 } from 'node:buffer';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { sum } from '../../base/values';
import { type CommandCheck, executableCheck, isCommand } from '../../formats/checks/kinds';
import type { Work } from '../../grading/work';
import { checkOut } from '../../system/checkout/checkout';
import { lendDependencies } from '../../system/checkout/dependencies';
import { git } from '../../system/git';
import type { Repository } from '../../system/repository';
import { MB } from '../../system/sandbox/confinement';
import { withScratch } from '../../system/scratch';
import { copyFolder, layChanges, type Snapshot, takeSnapshot } from '../../system/snapshot';
import { type FileRole, isRunnableTest, PROTECTED, roleOf } from './file-roles';
import { DIFF, OFFLINE, type PastCommit, type SkipReason } from './history';
import { CHANGED_TESTS, scriptsRunBy, withTests } from './test-command';

/** The user's test command, and the repository that it is for. */
export interface TestSetting {
  repository: Repository;
  command: string;
  timeoutSeconds: number;
  env: NodeJS.ProcessEnv;
}

/** A copy of the repository at one commit, as an agent would get it. */
export interface RepositoryCopy {
  files: Snapshot;
  /** The work of an agent that left these files. */
  workOf: (after: Snapshot) => Work;
}

/** A commit as a case: its check, and the two answers that the check must tell apart. */
export interface CommitReplay {
  check: CommandCheck;
  nothing: Work;
  ownChange: Work;
  /** The commit's changes to the code, and to what the check brings. */
  codeDiff: string;
  testsDiff: string;
}

const MEMORY_MB = 4096;
const MOST_HIDDEN_MB = 2;
/** A few changed lines can still be long, as in a bundle. */
const MOST_DIFF_CHARACTERS = 120_000;
const NO_LIMIT = { bytes: Infinity, files: Infinity };

/** The user's checkout is only read. */
export function withCopyAt<T>(
  { repository: { root }, env }: TestSetting,
  commit: string,
  use: (copy: RepositoryCopy) => Promise<T>,
): Promise<T> {
  return withScratch(async (dir) => {
    await checkOut({ root, commit, hidden: [] }, dir);
    const tracked = await takeSnapshot(dir, new Map(), NO_LIMIT);
    const { files, ...borrowed } = await lendDependencies(root, dir, tracked.files, env);
    const workOf = (after: Snapshot): Work => {
      const fill = async (work: string): Promise<void> => {
        await copyFolder(dir, work);
        await layChanges(work, files, after);
      };
      return { before: files, after, calls: [], folder: { ...borrowed, fill } };
    };
    return use({ files, workOf });
  });
}

/** The command as a check that brings nothing. */
export function plainCheck(
  { command, timeoutSeconds }: TestSetting,
  tests: string[] = [],
): CommandCheck {
  return {
    type: 'command_succeeds',
    text: "Passes the commit's tests",
    command: withTests(command, tests),
    weight: 1,
    required: true,
    timeout_seconds: timeoutSeconds,
    memory_mb: MEMORY_MB,
    files: [],
  };
}

/** `parent` is the copy at the commit's parent. */
export async function replayOf(
  setting: TestSetting,
  commit: PastCommit,
  parent: RepositoryCopy,
): Promise<CommitReplay | SkipReason> {
  const { repository, command } = setting;
  const after = new Map(parent.files);
  for (const { path, blob } of commit.files) {
    if (blob) after.set(path, await git(repository.root, ['cat-file', 'blob', blob], OFFLINE));
    else after.delete(path);
  }
  const scripts = scriptsRunBy(command, after);
  const pathsOf = (...roles: FileRole[]): string[] =>
    commit.files.map(({ path }) => path).filter((path) => roles.includes(roleOf(path, scripts)));
  const [code, hidden] = [pathsOf('code'), pathsOf('test', 'setting')];
  if (code.length === 0) return { reason: t`It changes tests, and no code.` };

  const brought = [...after].filter(([path]) => hidden.includes(path));
  const [binary] = brought.find(([, bytes]) => !isUtf8(bytes) || bytes.includes(0)) ?? [];
  if (binary)
    return { reason: t`Its tests bring ${oneLine(binary)}, and a check can hold only text.` };
  if (sum(brought.map(([, { length }]) => length)) > MOST_HIDDEN_MB * MB)
    return { reason: t`Its test files are larger than ${MOST_HIDDEN_MB} MB.` };
  const runnable = brought.map(([path]) => path).filter(isRunnableTest);
  if (command.includes(CHANGED_TESTS) && runnable.length === 0)
    return { reason: t`It changes no file of tests that could stand for ${CHANGED_TESTS}.` };

  const removed = hidden.filter((path) => !after.has(path));
  const { data: check } = executableCheck.safeParse({
    ...plainCheck(setting, runnable),
    files: brought.map(([path, bytes]) => ({ path, content: String(bytes) })),
    restore: [...PROTECTED, ...scripts],
    ...(removed.length > 0 && { remove: removed }),
  });
  if (!check || !isCommand(check))
    return { reason: t`One of its test files has a name that not every system allows.` };

  const diffOf = (paths: string[]): Promise<string> =>
    repository.git(
      [
        '-c',
        'core.quotePath=false',
        ...DIFF,
        '--no-commit-id',
        '--unified=8',
        commit.id,
        '--',
        ...paths.map((path) => `:(literal)${path}`),
      ],
      OFFLINE,
    );
  const [codeDiff, testsDiff] = [await diffOf(code), await diffOf(hidden)];
  if (codeDiff.length + testsDiff.length > MOST_DIFF_CHARACTERS)
    return { reason: t`Its changes are too long for one request.` };
  return {
    check,
    nothing: parent.workOf(parent.files),
    ownChange: parent.workOf(after),
    codeDiff,
    testsDiff,
  };
}
