// A baseline has diverged when it has been edited in the library since its file was last read.
import { messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import type { AssetKind, AssetMeta } from '../../workspace/asset-kinds';
import { type Asset, reviseAsset, sameBody, updateAsset, versionDir } from '../../workspace/assets';
import type { Workspace } from '../../workspace/workspace';
import type { LibraryKind, Source } from '../source';

/** What a version says of how it came about, which the next must not take over. */
export const FRESH_VERSION = {
  auto_saved: undefined,
  conflicts: undefined,
  unmerged_version: undefined,
} satisfies Partial<AssetMeta>;

/** The library's edits joined with the file's. Undefined when the file is as it was last read. */
async function joined<Body>(
  kind: AssetKind<Body>,
  asset: Asset,
  file: Body,
  from = asset.meta.source_version,
): Promise<{ ours: Body; body: Body; conflicts: string[] } | undefined> {
  const { unmerged_version, conflicts = [] } = asset.meta;
  const base = await kind.read(await versionDir(asset, from));
  if (!kind.merge || sameBody(kind, base, file)) return undefined;
  const ours = await kind.read(await versionDir(asset, unmerged_version));
  const merged = kind.merge(base, ours, file);
  return { ours, body: merged.body, conflicts: unique([...conflicts, ...merged.conflicts]) };
}

/** The latest version, with what has changed in its file since. It writes nothing. */
export async function withFileChanges<Body>(
  { kind, readPath }: LibraryKind<Body>,
  asset: Asset,
  latest: Source<Body>,
  path: string,
): Promise<Source<Body>> {
  const { input_column: inputColumn, expected_column: expectedColumn } = asset.meta;
  try {
    const file = await readPath(path, { inputColumn, expectedColumn });
    const merged = await joined(kind, asset, file.body);
    if (!merged) return latest;
    const warnings = [...merged.conflicts, ...file.warnings];
    return { ...latest, body: merged.body, warnings, unmerged: file };
  } catch (error) {
    const cause = messageOf(error).replace(/[.。]$/, '');
    const warning = t`any changes to its file are left out: ${cause}`;
    return { ...latest, warnings: [...latest.warnings, warning] };
  }
}

/**
 * Stores a changed file as one version, which is what its path means and what the next merge starts
 * from, and then the merge as another. `from` is the version that the file last held.
 */
export async function mergeFile<Body>(
  workspace: Workspace,
  kind: AssetKind<Body>,
  asset: Asset,
  file: Body,
  details: Partial<AssetMeta>,
  from?: string,
): Promise<Asset> {
  const merged = await joined(kind, asset, file, from);
  if (!merged) return asset;
  const { version, source_version, unmerged_version = version } = asset.meta;
  const done = { ...details, ...FRESH_VERSION };
  if (unmerged_version === version && sameBody(kind, merged.ours, file))
    return updateAsset(workspace, kind, asset, { ...done, source_version: version });
  if (sameBody(kind, merged.body, file)) return reviseAsset(workspace, kind, asset, file, done);

  // After a kill between the two writes, the merge is made again from the same two versions.
  const halfway = { auto_saved: undefined, source_version, unmerged_version };
  const withFile = await reviseAsset(workspace, kind, asset, file, halfway);
  const conflicts = merged.conflicts.length > 0 ? merged.conflicts : undefined;
  return reviseAsset(workspace, kind, withFile, merged.body, { ...done, conflicts });
}
