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
import type { LibraryEntry } from '../catalogue';
import { libraryKindOf } from '../kinds';
import { changing, type Library } from '../library';
import { Links, sourcePathOf } from '../links';
import { changeAsset } from '../manage';
import { storedSource } from '../resolve';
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
    let asset = before;
    const { items } = await listAssets(workspace, kind);
    const other = items.find(({ dir, meta }) => dir !== asset.dir && links.pathOf(meta) === file);
    if (other) {
      for (const { version } of (await listVersions(other)).reverse()) {
        const { body } = await storedSource(libraryKind, other, version);
        if (!sameBody(kind, body, await kind.read(await versionDir(asset))))
          asset = await reviseAsset(workspace, kind, asset, body);
      }
      // Projects refer to it, so it is hidden and not deleted.
      await updateAsset(workspace, kind, other, { ...APART, status: 'archived' });
    }
    const linked = await relink(links, asset, file);
    await updateAsset(workspace, kind, linked, { source_version: linked.meta.version });
  });
  return (await storeSource(library, libraryKind, source)).asset;
}
