import { t } from '../base/l10n';
import type { TaskPlan, Verification } from '../workspace/tasks';
import { apart, changesIn } from './changes';
import { withServer } from './server';
import { failureOf, runCommand } from './shell';
import type { StageContext } from './stage-context';
import { takeSteps } from './steps';

const MANIFEST =
  /(^|\/)(package\.json|requirements[\w-]*\.txt|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|composer\.json)$/;

async function record(job: StageContext): Promise<void> {
  const changed = await changesIn(job);
  await job.task.update({ changed, tree: await job.worktree.treeWith(changed) });
}

/** Checks the worktree as it stands, and records exactly what was checked. No model has a say. */
export async function verify(job: StageContext, plan: TaskPlan): Promise<Verification> {
  const { task } = job;
  const { setupCmd, verifyCmd, startCmd, devUrl } = task.record.settings;
  const folder = `attempt-${task.record.attempts.length}`;
  const run = async (line: string, name: string): Promise<Verification> => {
    job.onProgress(t`Running ${line}`);
    const log = `${folder}/${name}.log`;
    const ending = await apart(job, () => runCommand(job, { line, log }));
    return ending.code === 0
      ? { passed: true, finding: t`"${line}" passed.`, excerpt: '', files: [log] }
      : { passed: false, finding: failureOf(line, ending), excerpt: ending.excerpt, files: [log] };
  };
  const browse = async (line: string, url: string): Promise<Verification> => {
    job.onProgress(t`Running ${line}`);
    const log = `${folder}/server.log`;
    const outcome = await apart(job, () =>
      withServer(job, { line, url, log }, () => takeSteps(job, plan.steps, url, folder)),
    );
    if ('used' in outcome) return { ...outcome.used, files: [log, ...outcome.used.files] };
    return {
      passed: false,
      finding: t`"${line}" never listened at ${url}.`,
      excerpt: outcome.broken.excerpt,
      files: [log],
    };
  };

  const done: Verification[] = [];
  const isClear = (): boolean => done.every(({ passed }) => passed);
  // An agent has no network, so it can only name a new dependency.
  if (setupCmd && (await changesIn(job)).some((path) => MANIFEST.test(path)))
    done.push(await run(setupCmd, 'setup'));
  await record(job);
  if (task.record.changed.length === 0)
    return { passed: false, finding: t`No file was changed.`, excerpt: '', files: [] };
  if (verifyCmd && isClear()) done.push(await run(verifyCmd, 'verify'));
  if (startCmd && devUrl && isClear()) done.push(await browse(startCmd, devUrl));
  // The commands may have formatted or generated a part of it.
  await record(job);
  return {
    passed: isClear(),
    finding: done.map(({ finding }) => finding).join(' '),
    excerpt: done.at(-1)?.excerpt ?? '',
    files: done.flatMap(({ files }) => files),
  };
}
