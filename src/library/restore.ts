import { dirname } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { unique } from '../base/values';
import type { AssetKind } from '../workspace/asset-kinds';
import {
  type Asset,
  contentHash,
  readAsset,
  reviseAsset,
  sameBody,
  versionDir,
  versionNumber,
} from '../workspace/assets';
import type { LibraryEntry } from './catalogue';
import { changing, type Library } from './library';
import { changedDetails, revise } from './manage';
import { repairableSource, resolveSource } from './resolve';
import { textOf } from './skill-files';
import type { LibraryKind } from './source';
import { record } from './store-source';
import {
  checkedWrites,
  type FileChange,
  type FileWrite,
  ownChanges,
  writeTogether,
} from './user-files';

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
  /** What becomes of it, and of the files beside it. */
  writes: FileWrite[];
  /** `onStored` is called once the history holds both states, and before the first of the files changes. */
  apply: (onStored?: (asset: Asset, previous: string) => unknown) => Promise<Asset>;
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
  // A baseline's file may be in another tool's format, so it is never written.
  const overwrites = libraryKind.kind.name === 'skill' ? entry.file : undefined;
  const all = changesBetween(libraryKind.kind, shown, wanted);
  const changes = overwrites ? ownChanges(overwrites, all) : all;
  const writes = overwrites ? await checkedWrites(overwrites, changes) : [];

  const apply: Restoration['apply'] = async (onStored) => {
    if (!sameBody(libraryKind.kind, shown, (await repairableSource(libraryKind, entry)).body)) {
      throw new AssayError(
        'BAD_USAGE',
        t`"${entry.name}" has changed since the difference was shown.`,
        t`Try again.`,
      );
    }
    const { dir } = await record(library, libraryKind, entry);
    if (!overwrites) return revise(library, libraryKind, dir, () => wanted, restoredFrom);
    // Under the lock throughout, so that nobody records the files while only some are new.
    return changing(library, () =>
      writeTogether(dirname(overwrites), writes, async () => {
        const before = await readAsset(dir);
        const asset = await storeAhead(library, libraryKind, before, wanted, restoredFrom);
        await onStored?.(asset, before.meta.source_version ?? before.meta.version);
        return asset;
      }),
    );
  };
  return { changes, overwrites, writes, apply };
}

/** Stores what an item's files are about to hold. If they never do, their next use records them as they are. */
async function storeAhead<Body>(
  { workspace }: Library,
  libraryKind: LibraryKind<Body>,
  asset: Asset,
  body: Body,
  restored_from: string | undefined,
): Promise<Asset> {
  const { version, source_version = version } = asset.meta;
  const { kind } = libraryKind;
  const before = await kind.read(await versionDir(asset));
  if (source_version === version && sameBody(kind, before, body)) return asset;
  return reviseAsset(workspace, kind, asset, body, {
    ...changedDetails(libraryKind, asset.meta, before, body),
    restored_from,
    source_version: `v${versionNumber(version) + 1}`,
    source_hash: contentHash(kind, body),
  });
}
