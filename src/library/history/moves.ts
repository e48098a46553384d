import { resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import {
  type Asset,
  listAssets,
  listVersions,
  reviseAsset,
  sameBody,
  updateAsset,
  versionDir,
} from '../../workspace/assets';
import type { Workspace } from '../../workspace/workspace';
import { FRESH_VERSION } from '../baselines/diverged';
import type { LibraryEntry } from '../catalogue';
import { libraryKindOf } from '../kinds';
import { changing, type Library } from '../library';
import { Links, sourcePathOf } from '../links';
import { changeAsset, changedDetails } from '../manage';
import type { LibraryKind } from '../source';
import { storeSource } from '../store-source';
import { relink } from './succession';

const APART = { source_path: undefined, source_hash: undefined, kept_apart: true };

/** Writes down the moves that the catalogue has worked out, before further edits blur the trail. */
export async function settleMoves(
  library: Library,
  skills: readonly LibraryEntry[],
): Promise<void> {
  const moved = skills.flatMap(({ asset, file }) =>
    asset && file && asset.meta.source_path !== sourcePathOf(library, file)
      ? { ...asset, file }
      : [],
  );
  if (moved.length === 0) return;
  await changing(library, async () => {
    const links = await Links.of(library, 'skill');
    const { items } = await listAssets(library.workspace, { name: 'skill' });
    for (const { dir, file } of moved) {
      const asset = items.find((one) => one.dir === dir);
      const isTaken = items.some(({ meta }) => links.pathOf(meta) === file);
      if (asset && !isTaken) await relink(links, asset, file);
    }
  });
}

/** The user says that an item has no file. It stays in the library, and takes no other file by itself. */
export function unlinkFile(library: Library, entry: LibraryEntry): Promise<Asset> {
  return changeAsset(library, entry, (asset) =>
    updateAsset(library.workspace, { name: entry.kind }, asset, APART),
  );
}

/** The user says which file an item is. Versions that the file has gathered meanwhile join the item's. */
export async function linkFile(
  library: Library,
  entry: LibraryEntry,
  path: string,
): Promise<Asset> {
  const { workspace } = library;
  const libraryKind = libraryKindOf(entry.kind);
  const { kind } = libraryKind;
  const { input_column: inputColumn, expected_column: expectedColumn } = entry.asset?.meta ?? {};
  const source = await libraryKind.readPath(path, { inputColumn, expectedColumn });
  const file = 'file' in source.origin ? source.origin.file : resolve(path);
  const links = await Links.of(library, entry.kind);
  if (!(await links.mayFollow(file)))
    throw new AssayError(
      'BAD_USAGE',
      t`${file} cannot be followed: it is hidden, or neither in the open folder nor in ~/.claude.`,
      t`Move it there, or import it as a copy.`,
    );

  await changeAsset(library, entry, async (before) => {
    const { items } = await listAssets(workspace, kind);
    const other = items.find(({ dir, meta }) => dir !== before.dir && links.pathOf(meta) === file);
    const asset = other ? await joinVersions(workspace, libraryKind, before, other) : before;
    const { id, version, source_version = version } = asset.meta;
    // Projects refer to it, so it is hidden and not deleted.
    if (other)
      await updateAsset(workspace, kind, other, { ...APART, status: 'archived', joined_to: id });
    // A baseline's file is merged from the version that it last held, which keeps the library's edits.
    await updateAsset(workspace, kind, await relink(links, asset, file), {
      source_version: kind.merge ? source_version : version,
    });
  });
  return (await storeSource(library, libraryKind, source, true)).asset;
}

/** Adds another item's versions to an item's. A baseline ends with the library's edits to both. */
async function joinVersions<Body>(
  workspace: Workspace,
  libraryKind: LibraryKind<Body>,
  own: Asset,
  other: Asset,
): Promise<Asset> {
  const { kind } = libraryKind;
  const read = async (asset: Asset, version?: string): Promise<Body> =>
    kind.read(await versionDir(asset, version));
  const [base, edited] = [await read(own, own.meta.source_version), await read(own)];
  let asset = own;
  const add = async (body: Body, conflicts: string[] = []): Promise<void> => {
    const before = await read(asset);
    if (sameBody(kind, body, before)) return;
    const details = {
      ...changedDetails(libraryKind, asset.meta, before, body),
      ...FRESH_VERSION,
      ...(conflicts.length > 0 && { conflicts }),
    };
    asset = await reviseAsset(workspace, kind, asset, body, details);
  };
  let source_version: string | undefined;
  for (const { version } of (await listVersions(other)).reverse()) {
    await add(await read(other, version));
    if (version === other.meta.source_version) source_version = asset.meta.version;
  }
  if (kind.merge && !sameBody(kind, base, edited)) {
    const { body, conflicts } = kind.merge(base, edited, await read(other));
    await add(body, conflicts);
  }
  return updateAsset(workspace, kind, asset, { source_version });
}
