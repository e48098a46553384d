import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from '../../base/zod';
import { realPathInside } from '../../system/files';
import { assetFolders, foldersIn, ifReadable, projectFolders } from '../skillmanager/folders';
import { readJson, toJson } from '../storage';
import { BASELINE_HISTORY, SKILL_HISTORY, type VersionHistory } from './bodies';
import { deduce, type MigrationChange, readChanges, versionNumber } from './changes';
import type { MigrationSite } from './migration';

const metaFile = z.looseObject({ id: z.string(), version: versionNumber });
type Meta = z.infer<typeof metaFile>;

const metaEdits = z.record(z.string(), z.object({ before: z.string().catch('') }));

/** A library item, or a project's copy of one. */
interface Folder {
  dir: string;
  meta: Meta;
}

/**
 * Format 0 to 1. SkillManager kept only the changes between versions; format 1 keeps each version
 * whole, in `history/v<n>/`. Projects need nothing added: `skillmanager/` reads them as they are.
 */
export async function fromSkillManager(site: MigrationSite): Promise<void> {
  await addVersions(site, SKILL_HISTORY);
  await addVersions(site, BASELINE_HISTORY);
}

async function addVersions<Body>(
  site: MigrationSite,
  history: VersionHistory<Body>,
): Promise<void> {
  const copyDirs: string[] = [];
  for (const project of await projectFolders(site.root)) {
    const dir = join(project, `${history.kind}s`);
    copyDirs.push(...(await foldersIn(dir)).map((name) => join(dir, name)));
  }
  const copies = await readFolders(copyDirs);
  for (const asset of await readFolders(await assetFolders(site.root, history.kind))) {
    const { id, version } = asset.meta;
    const older = copies.filter(({ meta }) => meta.id === id && meta.version < version);
    if (version > 1) await addSnapshots(site, history, asset, older);
  }
}

/** The library lists a damaged item as broken by itself, so here it is only passed over. */
async function readFolders(dirs: readonly string[]): Promise<Folder[]> {
  const folders: Folder[] = [];
  for (const dir of dirs) {
    const meta = await ifReadable(readJson(join(dir, 'meta.json'), metaFile));
    if (meta) folders.push({ dir, meta });
  }
  return folders;
}

async function addSnapshots<Body>(
  site: MigrationSite,
  history: VersionHistory<Body>,
  asset: Folder,
  copies: readonly Folder[],
): Promise<void> {
  // A link in a workspace from elsewhere must not lead a write out of it.
  const existing = await ifReadable(lstat(join(asset.dir, 'history')));
  if (existing?.isDirectory() === false || !(await realPathInside(site.root, asset.dir))) return;

  const known = new Map<number, Body>();
  for (const { dir, meta } of [...copies, asset]) {
    const body = await ifReadable(history.read(dir));
    if (body !== undefined) known.set(meta.version, body);
  }
  const changes = await readChanges(asset.dir, asset.meta.version);
  for (const [number, body] of deduce(known, changes, history.cross)) {
    if (number === asset.meta.version) continue;
    const version = `v${number}`;
    const copy = copies.find(({ meta }) => meta.version === number);
    const meta = {
      ...(copy?.meta ?? metaAt(number, asset.meta, changes)),
      ...history.metaOf(body),
      version,
      version_count: number,
    };
    await site.createFolder(join(asset.dir, 'history', version), {
      ...history.toFiles(body, asset.meta.id, version),
      'meta.json': toJson(meta),
    });
  }
}

function metaAt(number: number, head: Meta, changes: readonly MigrationChange[]): object {
  const undone = changes
    .filter(({ to_version }) => to_version > number)
    .toReversed()
    .flatMap(({ diff }) => Object.entries(metaEdits.safeParse(diff.meta).data ?? {}))
    .map(([key, { before }]) => [key, before] as const);
  const madeBy = changes.find(({ to_version }) => to_version === number);
  const updated_at = number === 1 ? head.created_at : madeBy?.timestamp;
  return { ...head, ...Object.fromEntries(undone), id: head.id, updated_at };
}
