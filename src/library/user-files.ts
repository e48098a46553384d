import { chmod, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { isInstructionFile, isProjectFile } from '../formats/instructions/places';
import { ifPresent, realPathInside, statOf } from '../system/files';
import { PLACE_FILE } from '../workspace/asset-kinds';
import { move, writing } from '../workspace/storage';
import { rootOfFiles } from './instructions';
import { isSkillFile } from './skill-files';

/** One file that differs between two versions. A side is undefined where the file is absent. */
export interface FileChange {
  path: string;
  before: string | Buffer | undefined;
  after: string | Buffer | undefined;
}

/** What becomes of one of the user's own files. */
export interface FileWrite {
  action: 'add' | 'replace' | 'delete';
  /** From the skill's folder. */
  name: string;
  target: string;
  data: FileChange['after'];
}

export function writeInWords({ action, name }: FileWrite): string {
  return { add: t`Adds ${name}`, replace: t`Replaces ${name}`, delete: t`Deletes ${name}` }[action];
}

/** Of the changes to a project's instructions, those that may be made. To restore them must not take package.json back too. */
export function ownChanges(file: string, changes: FileChange[]): FileChange[] {
  if (!isInstructionFile(file)) return changes;
  return changes.filter(({ path }) => path !== PLACE_FILE && !isProjectFile(path));
}

/**
 * The writes that make these changes to the skill in `file`: deletions first, and its own text last,
 * so that a skill with the new text has its new files. Refuses any that would destroy what no version holds.
 */
export async function checkedWrites(
  file: string,
  changes: readonly FileChange[],
): Promise<FileWrite[]> {
  const root = await rootOfFiles(file);
  const writes: FileWrite[] = [];
  for (const { path, before, after } of changes) {
    const name = path === 'content.txt' ? basename(file) : path.slice('files/'.length);
    const target = path === 'content.txt' ? file : join(root, name);
    if (target !== file) await checkInside(root, target);
    const unstored = before === undefined && (await ifPresent(readFile(target)));
    if (unstored && !unstored.equals(Buffer.from(after ?? ''))) {
      throw new AssayError(
        'BAD_USAGE',
        t`This would overwrite ${target}, of which the skill's history has no copy.`,
        t`Move it away first.`,
      );
    }
    const action = after === undefined ? 'delete' : before === undefined ? 'add' : 'replace';
    // In a shared folder, a file that is no longer linked still belongs to the user.
    if (action !== 'delete' || isSkillFile(basename(file)))
      writes.push({ action, name, target, data: after });
  }
  const turn = ({ action, target }: FileWrite): number =>
    Number(action !== 'delete') + Number(target === file);
  return writes.sort((a, b) => turn(a) - turn(b));
}

async function checkInside(root: string, target: string): Promise<void> {
  let existing = target;
  while (!(await statOf(existing))) existing = dirname(existing);
  if (await realPathInside(root, existing)) return;
  throw new AssayError(
    'INVALID_FILE',
    t`${target} leads outside the skill's folder, so nothing was written.`,
  );
}

/**
 * Writes every new file aside, runs `whenReady`, and only then moves them in, so a full disk changes nothing.
 * What a kill leaves aside is hidden, and so no part of the skill. The next attempt takes the same names.
 */
export async function writeTogether<T>(
  root: string,
  writes: readonly FileWrite[],
  whenReady: () => Promise<T>,
): Promise<T> {
  const steps: { target: string; aside?: string }[] = [];
  try {
    for (const { target, name, data } of writes) {
      if (data === undefined) {
        steps.push({ target });
        continue;
      }
      const old = await statOf(target);
      const real = old ? await realpath(target) : target;
      const aside = join(old ? dirname(real) : root, `.assay-${hashOf(name).slice(0, 12)}`);
      steps.push({ target: real, aside });
      // Modes are not stored, and a script that comes back must still run.
      const isScript = Buffer.from(data).toString('latin1', 0, 2) === '#!';
      const mode = old?.mode ?? (isScript ? 0o755 : undefined);
      await writing(old ? real : aside, async () => {
        await rm(aside, { force: true });
        await writeFile(aside, data, { flag: 'wx', flush: true, mode });
        if (mode !== undefined) await chmod(aside, mode);
      });
    }
    const result = await whenReady();
    for (const { target, aside } of steps)
      await writing(target, () => (aside ? move(aside, target) : rm(target, { force: true })));
    return result;
  } finally {
    for (const { aside } of steps) if (aside) await rm(aside).catch(() => undefined);
  }
}
