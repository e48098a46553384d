import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { repositoryOf } from '../../library/baselines/baseline-files';
import { isInside, statOf } from '../../system/files';

/** The real root of the repository that holds `path`. Throws unless it lies in an open folder, or holds one. */
export async function allowedRepository(path: string, opened: readonly string[]): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (!real) throw new AssayError('NOT_FOUND', t`There is no folder ${path}.`);
  const root = await repositoryOf(real);
  if (!(await statOf(join(root, '.git'))))
    throw new AssayError('NOT_A_REPOSITORY', t`${path} is not in a git repository.`);
  for (const folder of await Promise.all(opened.map((one) => realpath(one).catch(() => one)))) {
    if (isInside(folder, root) || (await repositoryOf(folder)) === root) return root;
  }
  throw new AssayError(
    'INVALID_FILE',
    t`${root} is outside the open folder and its repository.`,
    t`Open a folder that holds it, or run assay from one.`,
  );
}
