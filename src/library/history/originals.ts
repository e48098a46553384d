import { basename } from 'node:path';
import pMap, { pMapSkip } from 'p-map';
import { likeness } from '../../base/likeness';
import { unique } from '../../base/values';
import { statOf } from '../../system/files';
import type { AssetMeta } from '../../workspace/asset-kinds';
import { type Asset, listVersions, sameBody, versionDir } from '../../workspace/assets';
import type { Links } from '../links';
import { type LibraryKind, RELATED, type Source } from '../source';

const MOST_COPIES = 20;

/** The change by which an item remembers a file as a copy of this version. */
export function withCopy(meta: AssetMeta, sourcePath: string, version: string): Partial<AssetMeta> {
  const copy_paths = unique([sourcePath, ...(meta.copy_paths ?? [])]).slice(0, MOST_COPIES);
  const versions = Object.entries({ ...meta.copy_versions, [sourcePath]: version });
  const copy_versions = Object.fromEntries(versions.filter(([path]) => copy_paths.includes(path)));
  return { copy_paths, copy_versions };
}

/** The version that `body` has most in common with, and of several the newest. */
export async function nearestVersion<Body>(
  { kind, marksOf }: LibraryKind<Body>,
  asset: Asset,
  body: Body,
): Promise<string> {
  let nearest = { version: asset.meta.version, share: 0 };
  for (const { version } of await listVersions(asset)) {
    const stored = await kind.read(await versionDir(asset, version));
    const share = likeness(marksOf(stored), marksOf(body));
    if (share > nearest.share) nearest = { version, share };
  }
  return nearest.version;
}

/** The newest version that has exactly this content. */
export async function versionHolding<Body>(
  { kind }: LibraryKind<Body>,
  asset: Asset,
  body: Body,
): Promise<string | undefined> {
  for (const { version } of await listVersions(asset))
    if (sameBody(kind, await kind.read(await versionDir(asset, version)), body)) return version;
  return undefined;
}

/** Those of the items whose latest version has much in common with `body`. */
export function relatedTo<Body>(
  { kind, marksOf }: LibraryKind<Body>,
  items: readonly Asset[],
  body: Body,
): Promise<Asset[]> {
  return pMap(items, async (asset) => {
    const stored = await kind.read(await versionDir(asset)).catch(() => undefined);
    return stored && likeness(marksOf(stored), marksOf(body)) >= RELATED ? asset : pMapSkip;
  });
}

export function onlyOne<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** The item of which an import, by its name and its content, is a revision. */
export async function originalOf<Body>(
  links: Links,
  libraryKind: LibraryKind<Body>,
  items: readonly Asset[],
  { name: own, givenName: name = own, body, origin }: Source<Body>,
): Promise<Asset | undefined> {
  const file = 'file' in origin ? origin.file : undefined;
  const namesakes = await pMap(
    items.filter(({ meta }) => meta.name === name && meta.status !== 'archived'),
    async (asset) => {
      const path = links.pathOf(asset.meta);
      if (!path) return asset;
      if (links.discovered.files.get(path)?.isInstalled) return pMapSkip;
      // Two files side by side are rivals, unless one is a baseline's export under another name.
      const isExport = links.kind === 'baseline' && basename(path) !== basename(file ?? '');
      return !file || isExport || !(await statOf(path)) ? asset : pMapSkip;
    },
  );
  const related = await relatedTo(libraryKind, namesakes, body);
  // A pasted skill has nothing but its name to go by.
  const isRepasted = links.kind === 'skill' && !file && related.length === 0;
  return onlyOne(isRepasted ? namesakes.filter(({ meta }) => !meta.source_path) : related);
}
