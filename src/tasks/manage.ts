import { isUtf8 } from 'node:buffer';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import pMap from 'p-map';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { sum } from '../base/values';
import { fixturePath } from '../grading/fixtures';
import { addCaseTo } from '../library/baselines/add-case';
import type { Library } from '../library/library';
import { MB } from '../library/source';
import { portablePath } from '../system/files';
import { gitTree } from '../system/git';
import type { TaskFolder } from '../workspace/tasks';
import { placeOf, projectOf, worktreeDir } from './place';
import { readPlan } from './stages';
import { stepInWords } from './steps';

const [MOST_FILES, MOST_MB] = [2000, 20];

/** Makes a task an agent's case: the files that it started from, its requirement and its verification. It returns what to tell the user. */
export async function saveTaskAsCase(
  library: Library,
  task: TaskFolder,
  baseline = 'Tasks',
): Promise<string> {
  const { name, prd, base, stage, settings, task_file } = task.record;
  const { setupCmd, verifyCmd } = settings;
  const project = projectOf(task.workspace, task.record);
  const tree = await gitTree(project, base);
  // The task's own file may hold a webhook.
  const own = task_file && portablePath(project, resolve(task.workspace.root, task_file));
  const paths = (await tree.list()).filter((path) => path !== own && fixturePath(path));
  const bytes = sum(await Promise.all(paths.map(async (path) => (await tree.sizeOf(path)) ?? 0)));
  if (paths.length > MOST_FILES || bytes > MOST_MB * MB)
    throw new AssayError(
      'TOO_LARGE',
      t`A case holds its own files, and this project is over the limit of ${MOST_FILES} files or ${MOST_MB} MB.`,
    );
  const read = async (path: string): Promise<{ path: string }> => {
    const data = await tree.read(path);
    const isText = isUtf8(data) && !data.includes(0);
    return {
      path,
      ...(isText ? { content: data.toString() } : { base64: data.toString('base64') }),
    };
  };
  const { changes = [], steps = [] } = stage === 'plan' ? {} : await readPlan(task);
  // A setup that fails for want of a network leaves the verdict to the tests.
  const command = [setupCmd ?? [], verifyCmd ?? []].flat().join('\n');
  // The tests may have passed before the change too.
  const assertions = ['The changed files do all that the request asks.'];
  if (steps.length > 0)
    assertions.push(
      `With the changes, the page behaves as these steps expect, allowing for other names of new elements: ${steps.map(stepInWords).join('; ')}`,
    );
  const { meta } = await addCaseTo(library, baseline, {
    name,
    input: prd,
    expected_output: [
      'One way to meet the requirement:',
      ...changes.map((change) => `- ${change}`),
    ].join('\n'),
    files: await pMap(paths, read, { concurrency: 8 }),
    checks: [
      ...(verifyCmd
        ? [{ type: 'command_succeeds', command, timeout_seconds: 600, memory_mb: 4096 }]
        : []),
      ...assertions.map((text) => ({ type: 'assertion', text })),
    ],
    source_commit: base,
  });
  const saved = t`Saved as a case of "${meta.name}" ${meta.version}.`;
  return setupCmd || settings.copyFiles?.length
    ? `${saved} ${t`Its check runs with no network and none of the copied files, so see that it can pass there.`}`
    : saved;
}

/** Removes the record and the worktree. The branch stays. */
export function deleteTask(task: TaskFolder, env: NodeJS.ProcessEnv): Promise<void> {
  return task.withLock(async () => {
    const place = await placeOf(task.workspace, task.record, env).catch(() => undefined);
    await (place?.worktree.remove() ??
      rm(worktreeDir(task.record, env), { recursive: true, force: true }));
    await task.remove();
  });
}
