import pMap from 'p-map';
import { type AssetMeta, SKILL, type SkillBody } from '../../workspace/asset-kinds';
import {
  type Asset,
  contentHash,
  listAssets,
  listVersions,
  versionDir,
} from '../../workspace/assets';
import type { LibraryEntry } from '../catalogue';
import type { Library } from '../library';
import { sourcePathOf } from '../links';

/** A saved state is a version in `Library.saves`, under a name that no version of the library has. */
const savedName = (version: string): string => version.replace(/^v/, 'saved-');
export const savedVersion = (name: string): string => name.replace(/^saved-/, 'v');

/** Finds the item that holds a file's saved states. */
export async function savesIn(library: Library): Promise<(file?: string) => Asset | undefined> {
  const { saves: workspace } = library;
  if (!workspace) return () => undefined;
  const { items } = await listAssets(workspace, SKILL);
  const byPath = new Map(items.map((asset) => [asset.meta.source_path, asset]));
  return (file) => (file ? byPath.get(sourcePathOf({ ...library, workspace }, file)) : undefined);
}

interface PastState {
  /** `version` is what follows the `@` in a reference. */
  meta: AssetMeta;
  read: () => Promise<SkillBody>;
}

export async function pastStates(asset: Asset | undefined): Promise<PastState[]> {
  if (!asset) return [];
  return (await listVersions(asset)).map((meta) => ({
    meta,
    read: async () => SKILL.read(await versionDir(asset, meta.version)),
  }));
}

/** The states in which the editor has seen a file, the newest first. */
export async function savedStates(library: Library, file?: string): Promise<PastState[]> {
  const states = await pastStates((await savesIn(library))(file));
  return states.map(({ meta, read }) => ({
    meta: { ...meta, version: savedName(meta.version) },
    read,
  }));
}

/** An item's versions, and among them the saved states that no version holds. The newest first. */
export async function historyOf(
  library: Library,
  { kind, asset, file, missing }: LibraryEntry,
): Promise<AssetMeta[]> {
  const versions = await pastStates(asset);
  const history = versions.map(({ meta }) => meta);
  const saved = kind === 'skill' ? await savedStates(library, file ?? missing) : [];
  if (saved.length === 0) return history;
  const hashOf = ({ read }: PastState): Promise<string> =>
    read().then(
      (body) => contentHash(SKILL, body),
      () => '',
    );
  const held = new Set<string | undefined>(await pMap(versions, hashOf, { concurrency: 4 }));
  for (const { meta } of saved) {
    if (held.size === held.add(meta.source_hash).size) continue;
    const older = history.findIndex(({ updated_at = '' }) => updated_at < (meta.updated_at ?? ''));
    history.splice(older < 0 ? history.length : older, 0, meta);
  }
  return history;
}
