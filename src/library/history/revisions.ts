// A source that is no item's own file may still be a copy of an item, or a revision of one.
import { unique } from '../../base/values';
import {
  type Asset,
  reviseAsset,
  sameBody,
  versionDir,
  versionNumber,
} from '../../workspace/assets';
import { FRESH_VERSION, mergeFile } from '../baselines/diverged';
import type { Source } from '../source';
import type { SourceLink, StoredItems, StoredSource } from '../stored-items';
import { nearestVersion, originalOf, versionHolding, withCopy } from './originals';

/** Importing a copy makes no twin. The item remembers the file, so that an edit of it makes none either. */
export async function asTwin<Body>(
  items: StoredItems<Body>,
  { name, body, origin }: Source<Body>,
  link: SourceLink,
): Promise<StoredSource | undefined> {
  let asset = items.all.find(({ meta }) => meta.source_hash === link.source_hash);
  if (!asset) return undefined;
  const { meta } = asset;
  const held = await versionHolding(items.libraryKind, asset, body).catch(() => undefined);
  const version = held ?? meta.source_version ?? 'v1';
  if ('file' in origin && (await mayAdopt(items, asset, origin.file))) {
    const edited_fields = unique([...(meta.edited_fields ?? []), 'name']);
    if (meta.name !== name) asset = await items.update(asset, { edited_fields });
    asset = await items.relink(asset, origin.file);
  } else if (link.source_path)
    asset = await items.update(asset, withCopy(meta, link.source_path, version));
  return { asset, version, change: 'unchanged' };
}

/** A skill with no file takes its copy for one, but never crosses between the project and ~/.claude unasked. */
async function mayAdopt<Body>(
  { links }: StoredItems<Body>,
  { meta }: Asset,
  file: string,
): Promise<boolean> {
  if (links.kind !== 'skill' || meta.kept_apart || (await links.fileOf(meta))) return false;
  const lost = await links.lost(meta);
  return (!lost || links.isPersonal(lost) === links.isPersonal(file)) && links.mayFollow(file);
}

/**
 * An edited copy, an edited export or a text pasted anew is the next version of its original.
 * `recordFile` stores what a skill's own file holds.
 */
export async function asRevision<Body>(
  items: StoredItems<Body>,
  source: Source<Body>,
  link: SourceLink,
  isImport: boolean,
  recordFile: (file: string) => Promise<Asset>,
): Promise<StoredSource | undefined> {
  const { libraryKind, links } = items;
  const { kind } = libraryKind;
  // A skill that Claude Code would find by itself is listed by itself.
  if ('file' in source.origin && links.discovered.files.has(source.origin.file)) return undefined;
  const copied = items.copiedAs(link);
  const isNamedApart = source.givenName !== undefined && source.givenName !== copied?.meta.name;
  const original =
    (isNamedApart ? undefined : copied) ??
    (isImport ? await originalOf(links, libraryKind, items.all, source) : undefined);
  const start = original && (await startOf(items, original, source, link).catch(() => undefined));
  if (!original || !start) return undefined;
  // A run must be of exactly the version that it names.
  const body = libraryKind.completed(source, start.body);
  if (!isImport && !sameBody(kind, body, source.body)) return undefined;
  const held = await versionHolding(libraryKind, original, body);
  // After a kill between the two versions of a merge, the file is held and the merge is still due.
  const isHalfMerged = held === original.meta.version && original.meta.unmerged_version;
  if (held && (held === start.version || !isHalfMerged))
    return { asset: original, version: held, change: 'unchanged' };
  const own = await links.fileOf(original.meta);
  if (own && !isImport) return undefined;

  // A linked skill's latest version is its file, before this and after.
  const besideFile = kind.name === 'skill' ? own : undefined;
  const asset = besideFile ? await recordFile(besideFile) : original;
  const { meta } = asset;
  const version = `v${versionNumber(meta.version) + 1}`;
  const details = {
    ...FRESH_VERSION,
    ...(source.description &&
      !meta.edited_fields?.includes('description') && { description: source.description }),
    ...(!meta.source_path && { source_hash: link.source_hash, source_version: version }),
    ...(link.source_path && withCopy(meta, link.source_path, version)),
  };
  const { workspace } = links.library;
  const revised = items.remember(
    kind.merge && start.version !== meta.version
      ? await mergeFile(workspace, kind, asset, body, details, start.version)
      : await reviseAsset(workspace, kind, asset, body, details),
  );
  const latest = besideFile ? await recordFile(besideFile) : revised;
  return { asset: latest, version, change: 'updated', besideFile };
}

/** The version that a revision was made from. A baseline may have moved on since it was exported. */
async function startOf<Body>(
  { libraryKind }: StoredItems<Body>,
  asset: Asset,
  { body }: Source<Body>,
  { source_path: path }: SourceLink,
): Promise<{ version: string; body: Body }> {
  const { kind } = libraryKind;
  const version =
    kind.merge && path
      ? (asset.meta.copy_versions?.[path] ?? (await nearestVersion(libraryKind, asset, body)))
      : asset.meta.version;
  return { version, body: await kind.read(await versionDir(asset, version)) };
}
