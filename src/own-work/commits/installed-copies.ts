import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf, oneLine } from '../../base/text';
import { isRecord, tryJson } from '../../base/values';
import { pythonInstallsOf } from '../../system/checkout/python-installs';

/** Such a copy is today's code: the tests would run it, and the agent could read the solution in it. */
export async function assertNoPythonCopy(root: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { copied } = await pythonInstallsOf(root, env);
  if (copied.length > 0)
    throw new AssayError(
      'BAD_USAGE',
      t`A copy of ${listOf(copied)} is installed among your Python packages, where an agent could read every solution.`,
      t`Install it as editable, with "pip install -e .", and try again.`,
    );
}

/** Another package may depend on a release of this one, so the user cannot always remove it. */
export async function notesOnNpmCopy(root: string): Promise<string[]> {
  const manifest = tryJson(await readFile(join(root, 'package.json'), 'utf8').catch(() => ''));
  const name = isRecord(manifest) && typeof manifest.name === 'string' ? manifest.name : '';
  const copy = name
    ? await lstat(join(root, 'node_modules', name)).catch(() => undefined)
    : undefined;
  return copy?.isDirectory()
    ? [
        t`node_modules holds a release of ${oneLine(name, 60)} itself, where an agent could read the solutions of the commits before that release.`,
      ]
    : [];
}
