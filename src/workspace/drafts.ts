import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { namesIn, realPathInside, statOf } from '../system/files';
import { safeName } from './names';
import { writeJson, writeText } from './storage';
import type { Workspace } from './workspace';

export const DRAFT_ENDING = '.draft.assay.json';
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
export const draftsFolder = (workspace: Workspace): string => workspace.path('cli', 'temp_session');

const startOfDraft = (name: string): string => `${safeName(name, 30)}-`;

/** Where generated cases, or a drafted rubric, wait for review. */
export function newDraftPath(workspace: Workspace, name: string, ending = DRAFT_ENDING): string {
  return join(draftsFolder(workspace), `${startOfDraft(name)}${Date.now().toString(36)}${ending}`);
}

/** Where the cases that a job generates for a skill, to use unreviewed, lie until they are stored. */
export function jobDraftPath(
  workspace: Workspace,
  job: 'check' | 'improve',
  skillId: string,
): string {
  return join(draftsFolder(workspace), `${job}-${safeName(skillId, 8)}${DRAFT_ENDING}`);
}

/** Where a search for hard cases keeps its candidates and their answers, until it writes the draft. */
export const screeningFolderOf = (draft: string): string => `${draft}.screening`;

export async function writeDraft(workspace: Workspace, path: string, draft: object): Promise<void> {
  await workspace.prepare();
  await writeText(join(draftsFolder(workspace), '.gitignore'), '*\n');
  await writeJson(path, draft);
}

export async function listDrafts(workspace: Workspace): Promise<string[]> {
  const names = await namesIn(draftsFolder(workspace));
  return names
    .filter((name) => name.endsWith(DRAFT_ENDING))
    .map((name) => join(draftsFolder(workspace), name));
}

export async function draftsNamed(workspace: Workspace, name: string): Promise<string[]> {
  const drafts = await listDrafts(workspace);
  return drafts.filter((path) => basename(path).startsWith(startOfDraft(name)));
}

export function discardDraft(path: string): Promise<void> {
  return rm(path, { force: true });
}

/** Removes the drafts and session records that nobody has touched for a week. */
export async function clearExpired(workspace: Workspace): Promise<void> {
  const folder = draftsFolder(workspace);
  // Through a link, a cloned workspace could have us clear any folder.
  if (!(await realPathInside(workspace.root, folder))) return;
  for (const name of await namesIn(folder)) {
    const age = Date.now() - ((await statOf(join(folder, name)))?.mtimeMs ?? Date.now());
    if (name !== '.gitignore' && age > KEPT_MS)
      await rm(join(folder, name), { recursive: true, force: true });
  }
}
