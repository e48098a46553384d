import { chmod, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { unique } from '../base/values';
import { ifPresent, realPathInside, statOf } from '../system/files';
import type { AssetKind } from '../workspace/asset-kinds';
import { type Asset, sameBody, updateAsset } from '../workspace/assets';
import { writeText } from '../workspace/storage';
import type { LibraryEntry } from './catalogue';
import { changing, type Library } from './library';
import { revise } from './manage';
import { repairableSource, resolveSource } from './resolve';
import { isSkillFile, textOf } from './skill-files';
import type { LibraryKind } from './source';
import { record } from './store-source';

/** One file that differs between two versions. A side is undefined where the file is absent. */
export interface FileChange {
  path: string;
  before: string | Buffer | undefined;
  after: string | Buffer | undefined;
}

export function changesBetween<Body>(
  kind: AssetKind<Body>,
  before: Body,
  after: Body,
): FileChange[] {
  const filesOf = (body: Body): Map<string, string | Buffer> =>
    new Map(Object.entries(kind.toFiles(body, { id: '', version: '' })));
  const [a, b] = [filesOf(before), filesOf(after)];
  return unique([...a.keys(), ...b.keys()])
    .map((path) => ({ path, before: a.get(path), after: b.get(path) }))
    .filter(isChanged);
}

const isChanged = ({ before, after }: FileChange): boolean =>
  before === undefined || after === undefined || !Buffer.from(before).equals(Buffer.from(after));

export function asText(data: FileChange['before']): string {
  if (typeof data !== 'object') return data ?? '';
  return textOf(data) ?? t`(binary, ${data.length} bytes)\n`;
}

/** A restore that has been worked out. Nothing is written until `apply`. */
export interface Restoration {
  changes: FileChange[];
  /** The user's file, when it will be overwritten. */
  overwrites: string | undefined;
  apply: () => Promise<Asset>;
}

/** Brings an old version back as a new one. A linked skill's files are rewritten, once what they held is stored. */
export async function planRestore<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  entry: LibraryEntry,
  version: string,
): Promise<Restoration> {
  if (!entry.asset) throw new AssayError('NOT_FOUND', t`"${entry.name}" has no versions yet.`);
  const { body: wanted } = await resolveSource(library, libraryKind, `${entry.id}@${version}`);
  const { body: shown } = await repairableSource(libraryKind, entry);
  return planRewrite(library, libraryKind, entry, shown, wanted, version);
}

/** Makes `wanted` an item's next version, provided that it is still as `shown` by then. */
export async function planRewrite<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  entry: LibraryEntry,
  shown: Body,
  wanted: Body,
  restoredFrom?: string,
): Promise<Restoration> {
  const changes = changesBetween(libraryKind.kind, shown, wanted);
  // A baseline's file may be in another tool's format, so it is never written.
  const overwrites = libraryKind.kind.name === 'skill' ? entry.file : undefined;

  const writes = overwrites ? await checkedWrites(overwrites, changes) : [];

  const apply = async (): Promise<Asset> => {
    if (!sameBody(libraryKind.kind, shown, (await repairableSource(libraryKind, entry)).body)) {
      throw new AssayError(
        'BAD_USAGE',
        t`"${entry.name}" has changed since the difference was shown.`,
        t`Try again.`,
      );
    }
    const { dir } = await record(library, libraryKind, entry);
    for (const { target, data } of writes) await write(target, data);
    const asset = await revise(library, libraryKind, dir, () => wanted, restoredFrom);
    if (!overwrites) return asset;
    return changing(library, () =>
      updateAsset(library.workspace, libraryKind.kind, asset, {
        source_version: asset.meta.version,
      }),
    );
  };
  return { changes, overwrites, apply };
}

/** The files to write, or with no data to remove. Refuses any that would destroy what no version holds. */
async function checkedWrites(
  file: string,
  changes: readonly FileChange[],
): Promise<{ target: string; data: FileChange['after'] }[]> {
  const root = dirname(file);
  const writes = [];
  for (const { path, before, after } of changes) {
    const target = path === 'content.txt' ? file : join(root, path.slice('files/'.length));
    if (target !== file) await checkInside(root, target);
    const unstored = before === undefined && (await ifPresent(readFile(target)));
    if (unstored && !unstored.equals(Buffer.from(after ?? ''))) {
      throw new AssayError(
        'BAD_USAGE',
        t`This would overwrite ${target}, which no version holds.`,
        t`Move it away first.`,
      );
    }
    // In a shared folder, a file that is no longer linked still belongs to the user.
    if (after !== undefined || isSkillFile(basename(file))) writes.push({ target, data: after });
  }
  return writes;
}

async function write(target: string, data: FileChange['after']): Promise<void> {
  if (data === undefined) return rm(target, { force: true });
  const isNew = !(await statOf(target));
  await writeText(target, data);
  // Modes are not stored, and a script that comes back must still run.
  if (isNew && Buffer.from(data).toString('latin1', 0, 2) === '#!') await chmod(target, 0o755);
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
