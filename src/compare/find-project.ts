import { basename, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { findNamed } from '../library/find-named';
import { listProjects, type Project } from '../workspace/projects/project';
import type { Workspace } from '../workspace/workspace';

/** The project with this folder, id or name. */
export async function findProject(workspace: Workspace, reference: string): Promise<Project> {
  const { items, broken } = await listProjects(workspace);
  const isFolder = ({ dir }: { dir: string }): boolean =>
    basename(dir) === reference || dir === resolve(reference);
  const damaged = broken.find(isFolder);
  if (damaged) throw new AssayError('INVALID_FILE', damaged.problem);
  const found =
    items.find(isFolder) ?? findNamed(items, reference, ({ config }) => config, 'project');
  if (found) return found;
  const nextStep = broken[0]?.problem ?? t`Run "assay project list" to see them.`;
  throw new AssayError(
    'NOT_FOUND',
    t`There is no project "${reference}" in ${workspace.root}.`,
    nextStep,
  );
}
