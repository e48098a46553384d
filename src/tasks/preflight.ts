import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { findBrowser } from '../system/browser';
import type { TaskRecord } from '../workspace/tasks';
import type { TaskPlace } from './place';
import { assertPortFree } from './server';
import { filesToCopy } from './set-up';

/** Throws for whatever would stop the task later, while nothing has been paid. It gives a web project's browser. */
export async function preflight(
  place: TaskPlace,
  { settings, stage, base, commit }: TaskRecord,
  named: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const { repository, prefix } = place;
  const { branch, remote, verifyCmd, startCmd, devUrl } = settings;
  if (stage === 'notify') return undefined;
  if (!commit) await repository.assertFree(branch);
  if (remote && !(await repository.git(['remote'])).split('\n').includes(remote))
    throw new AssayError('NOT_FOUND', t`The repository has no remote "${remote}".`);
  if (!(await repository.ask('var', 'GIT_COMMITTER_IDENT')))
    throw new AssayError(
      'GIT_FAILED',
      t`git does not know who you are, so it could not commit.`,
      t`Set user.name and user.email with "git config".`,
    );
  if (stage === 'commit') return undefined;
  if (prefix && (await repository.ask('cat-file', '-e', `${base}:${prefix}`)) === undefined)
    throw new AssayError(
      'NOT_A_REPOSITORY',
      t`${prefix} is not in the commit that the task starts from.`,
      t`Commit it first.`,
    );
  if (!startCmd !== !devUrl)
    throw new AssayError('BAD_USAGE', t`A web project needs both a start command and its address.`);
  if (!verifyCmd && !startCmd)
    throw new AssayError(
      'BAD_USAGE',
      t`Nothing would verify this task.`,
      t`Give it a verify command, or a start command and its address.`,
    );
  await filesToCopy(place, settings);
  if (!devUrl) return undefined;
  await assertPortFree(devUrl);
  return findBrowser(named, env);
}
