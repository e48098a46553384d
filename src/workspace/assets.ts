import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { glob } from 'tinyglobby';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { namesIn, realPathInside, statOf } from '../system/files';
import { type AssetKind, type AssetMeta, assetMeta } from './asset-kinds';
import { clearUnusedPacks } from './attachments';
import { safeName, timestamp } from './names';
import {
  type Broken,
  type Files,
  move,
  readEach,
  readJson,
  removeFolder,
  toJson,
  writeJson,
  writing,
} from './storage';
import type { Workspace } from './workspace';

/** A skill or baseline in the library. */
export interface Asset {
  dir: string;
  meta: AssetMeta;
}

type Kind = Pick<AssetKind<unknown>, 'name'>;

export async function readAsset(dir: string): Promise<Asset> {
  return { dir, meta: await readJson(join(dir, 'meta.json'), assetMeta) };
}

/** A project's copy may be of a git revision, which is no numbered version. */
export function readFrozenMeta(dir: string): Promise<AssetMeta> {
  return readJson(join(dir, 'meta.json'), assetMeta.extend({ version: z.string() }));
}

/** By name. SkillManager made a folder of every `/` in a purpose, so items lie at any depth. */
export async function listAssets(
  workspace: Workspace,
  { name }: Kind,
): Promise<{ items: Asset[]; broken: Broken[] }> {
  const folder = `${name}_????????_v[0-9]*`;
  const dirs = await glob(`**/${folder}`, {
    cwd: workspace.path(`${name}s`),
    ignore: [`**/${folder}/*/**`],
    onlyDirectories: true,
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  const paths = dirs.sort().map((dir) => workspace.path(`${name}s`, dir, '.'));
  const found = await readEach(paths, readAsset);
  // Of two folders with one id, SkillManager reads the one with the higher suffix.
  const suffix = ({ dir }: Asset): number => Number(/\d+$/.exec(dir)?.[0]);
  const byId = new Map(
    found.items.sort((a, b) => suffix(a) - suffix(b)).map((asset) => [asset.meta.id, asset]),
  );
  const byName = new Intl.Collator();
  return {
    ...found,
    items: [...byId.values()].sort((a, b) => byName.compare(a.meta.name, b.meta.name)),
  };
}

/** The folder that holds a version whole. A snapshot wins over the head, which a crash may have left half new. */
export async function versionDir({ dir, meta }: Asset, version = meta.version): Promise<string> {
  const snapshot = join(dir, 'history', version);
  if (await statOf(snapshot)) return snapshot;
  if (version === meta.version) return dir;
  throw new AssayError(
    'NOT_FOUND',
    t`"${meta.name}" has no version ${version}.`,
    t`The latest is ${meta.version}.`,
  );
}

export const versionNumber = (version: string): number => Number(version.slice(1));

/** The details of each version that is kept whole, the newest first. */
export async function listVersions({ dir, meta }: Asset): Promise<AssetMeta[]> {
  const names = await namesIn(join(dir, 'history'));
  const older = names.filter((name) => /^v\d+$/.test(name) && name !== meta.version);
  const { items } = await readEach(older, (name) => readAsset(join(dir, 'history', name)));
  return [meta, ...items.map((item) => item.meta)].sort(
    (a, b) => versionNumber(b.version) - versionNumber(a.version),
  );
}

/** A version's files. Those of a personal skill keep themselves out of git. */
export function assetFiles<Body>(kind: AssetKind<Body>, meta: AssetMeta, body: Body): Files {
  return {
    ...kind.toFiles(body, meta),
    'meta.json': toJson(meta),
    ...(meta.personal && { '.gitignore': '*\n' }),
  };
}

export function sameBody<Body>(kind: AssetKind<Body>, a: Body, b: Body): boolean {
  const meta = { id: '', version: '' };
  return isDeepStrictEqual(kind.toFiles(a, meta), kind.toFiles(b, meta));
}

/** The same for texts that differ only in their line ends. */
export function contentHash<Body>(kind: AssetKind<Body>, body: Body): string {
  const files = Object.entries(kind.toFiles(body, { id: '', version: '' })).sort(([a], [b]) =>
    a.localeCompare(b, 'en'),
  );
  return hashOf(
    files.map(([path, data]) => [
      path,
      typeof data === 'string' ? data.replace(/\r\n/g, '\n') : data.toString('base64'),
    ]),
  );
}

function homeOf(workspace: Workspace, { name }: Kind, meta: AssetMeta, folder: string): string {
  return workspace.path(`${name}s`, safeName(meta.purpose), safeName(meta.provider), folder);
}

/** Undefined when its folder is taken, as by a damaged item with the same id. */
export async function createAsset<Body>(
  workspace: Workspace,
  kind: AssetKind<Body>,
  details: Pick<AssetMeta, 'id' | 'name'> & Partial<AssetMeta>,
  body: Body,
): Promise<Asset | undefined> {
  const now = new Date().toISOString();
  const fresh = { source: '', version: 'v1', version_count: 1, created_at: now, updated_at: now };
  const meta = assetMeta.parse({ ...fresh, ...details, ...kind.metaOf(body) });
  const dir = homeOf(workspace, kind, meta, `${kind.name}_${meta.id.slice(0, 8)}_v1`);
  const files = { ...assetFiles(kind, meta, body), 'tags.json': toJson({ manual: [], auto: [] }) };
  return (await workspace.createFolder(dir, files)) ? { dir, meta } : undefined;
}

/** Makes `body` the next version, and keeps the present one whole. `inPlace`, it replaces that one. */
export async function reviseAsset<Body>(
  workspace: Workspace,
  kind: AssetKind<Body>,
  asset: Asset,
  body: Body,
  details: Partial<AssetMeta> = {},
  inPlace = false,
): Promise<Asset> {
  const { dir, meta: old } = asset;
  const oldBody = await kind.read(await versionDir(asset));
  const now = new Date();
  const number = versionNumber(old.version) + (inPlace ? 0 : 1);
  const next = { version: `v${number}`, version_count: number, updated_at: now.toISOString() };
  const meta = { ...old, restored_from: undefined, ...details, ...kind.metaOf(body), ...next };

  if (!inPlace)
    await workspace.createFolder(join(dir, 'history', old.version), assetFiles(kind, old, oldBody));
  await rm(join(dir, 'files'), { recursive: true, force: true });
  await workspace.writeFiles(dir, kind.toFiles(kind.inherit?.(oldBody, body) ?? body, meta));
  await writeJson(join(dir, 'meta.json'), meta);
  if (inPlace) return { dir, meta };
  const change = `${old.version}_to_${meta.version}_${timestamp(now)}.json`;
  await writeJson(join(dir, 'history', change), {
    from_version: old.version,
    to_version: meta.version,
    timestamp: meta.updated_at,
    changed_fields: [kind.name === 'skill' ? 'content' : 'cases'],
    diff: {},
  });
  return { dir, meta };
}

/** Changes an item's details, which makes no version. A new purpose or provider moves its folder. */
export async function updateAsset(
  workspace: Workspace,
  kind: Kind,
  asset: Asset,
  changes: Partial<AssetMeta>,
): Promise<Asset> {
  const meta = { ...asset.meta, ...changes };
  await writeJson(join(asset.dir, 'meta.json'), meta);
  const moved = meta.purpose !== asset.meta.purpose || meta.provider !== asset.meta.provider;
  const dir = moved ? homeOf(workspace, kind, meta, basename(asset.dir)) : asset.dir;
  if (dir !== asset.dir) await writing(dir, () => move(asset.dir, dir));
  return { dir, meta };
}

/** Removes an item with all its versions. Projects keep their own copies. */
export async function deleteAsset(
  workspace: Workspace,
  { dir }: Pick<Asset, 'dir'>,
): Promise<void> {
  if (!(await realPathInside(workspace.root, dirname(dir)))) return;
  await removeFolder(dir);
  await clearUnusedPacks(workspace.root);
}
