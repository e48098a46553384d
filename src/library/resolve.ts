import { resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { statOf } from '../system/files';
import type { AssetMeta } from '../workspace/asset-kinds';
import { type Asset, listAssets, listVersions, sameBody, versionDir } from '../workspace/assets';
import { withFileChanges } from './baselines/diverged';
import { findEntry, type LibraryEntry } from './catalogue';
import { savedVersion, savesIn } from './history/saved-states';
import type { Library } from './library';
import { sourcePathOf } from './links';
import type { LibraryKind, ReadOptions, Source } from './source';

/**
 * Reads what the user named: a path, a name or an id. After it may come `@v3`, `@prev` (the last
 * version that differs) or `@git:REVISION`, and in the editor `@saved-3`. With none, a linked item
 * is its file as it is now. What has been read already is passed through.
 */
export async function resolveSource<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  reference: string | Source<Body>,
  options?: ReadOptions,
): Promise<Source<Body>> {
  if (typeof reference !== 'string') return reference;
  if (await statOf(reference)) return readKnownPath(library, libraryKind, reference, options);
  const { name, selector } = splitReference(reference);
  if (selector?.startsWith('saved-')) return savedSource(library, libraryKind, name, selector);
  if (selector?.startsWith('git:')) {
    const file = (await statOf(name))
      ? name
      : (await findEntry(library, libraryKind.kind.name, name)).file;
    if (file && libraryKind.readRevision) return libraryKind.readRevision(file, selector.slice(4));
    throw new AssayError(
      'BAD_USAGE',
      t`${reference}: only a skill in a file of yours has git revisions.`,
    );
  }

  const entry = await findEntry(library, libraryKind.kind.name, name);
  if (!selector)
    return options?.lenient
      ? repairableSource(libraryKind, entry)
      : currentSource(libraryKind, entry);
  const version = selector === 'prev' ? await previousVersion(libraryKind, entry) : selector;
  if (entry.asset && version) return storedSource(libraryKind, entry.asset, version);
  const nextStep = t`A version is recorded each time that a changed file is used. Try @git:HEAD.`;
  throw new AssayError('NOT_FOUND', t`"${entry.name}" has no earlier version.`, nextStep);
}

/** What a reference names, and what follows its `@`. */
export function splitReference(reference: string): { name: string; selector: string | undefined } {
  const [, name = reference, selector] =
    /^(.+?)@(v\d+|saved-\d+|prev|git:.+)$/.exec(reference) ?? [];
  return { name, selector };
}

async function savedSource<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  name: string,
  revision: string,
): Promise<Source<Body>> {
  const entry = await findEntry(library, libraryKind.kind.name, name).catch(() => undefined);
  const file = entry?.file ?? entry?.missing ?? resolve(name);
  const saves = (await savesIn(library))(file);
  const dir = saves && (await versionDir(saves, savedVersion(revision)).catch(() => undefined));
  if (!saves || !dir)
    throw new AssayError(
      'NOT_FOUND',
      t`"${entry?.name ?? name}" has no saved state ${revision}.`,
      t`Only the editor keeps saved states, and it drops the oldest.`,
    );
  const { name: known, description, type } = entry ?? saves.meta;
  return {
    name: known,
    description,
    type,
    body: await libraryKind.kind.read(dir),
    notNeeded: entry?.asset?.meta.not_needed,
    warnings: [],
    origin: { file, revision },
  };
}

/** Reads a path as it was read before, and says when the library has moved on from it. */
export async function readKnownPath<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  path: string,
  options: ReadOptions = {},
): Promise<Source<Body>> {
  const { items } = await listAssets(library.workspace, libraryKind.kind);
  const metaOf = (file: string): AssetMeta | undefined =>
    items.find(({ meta }) => meta.source_path === sourcePathOf(library, resolve(file)))?.meta;
  const source = await libraryKind.readPath(path, {
    ...options,
    inputColumn: options.inputColumn ?? metaOf(path)?.input_column,
    expectedColumn: options.expectedColumn ?? metaOf(path)?.expected_column,
  });
  const meta = 'file' in source.origin ? metaOf(source.origin.file) : undefined;
  if (libraryKind.kind.name === 'skill') return { ...source, notNeeded: meta?.not_needed };
  if (meta && meta.source_version !== meta.version) {
    source.warnings.push(
      t`the library's "${meta.name}" has edits that this file lacks, and keeps them; go by that name to use them`,
    );
  }
  return source;
}

/** For work that mends a broken file: a blank skill is read all the same, and an unreadable baseline is its latest version. */
export async function repairableSource<Body>(
  libraryKind: LibraryKind<Body>,
  entry: LibraryEntry,
): Promise<Source<Body>> {
  return currentSource(libraryKind, entry, true).catch((error: unknown) => {
    if (entry.kind === 'skill' || !entry.asset) throw error;
    return storedSource(libraryKind, entry.asset, entry.asset.meta.version);
  });
}

export async function currentSource<Body>(
  libraryKind: LibraryKind<Body>,
  { asset, file, name, divergedFrom, missing }: LibraryEntry,
  lenient = false,
): Promise<Source<Body>> {
  if (!file && asset) {
    const { version } = asset.meta;
    const latest = await storedSource(libraryKind, asset, version);
    if (missing)
      latest.warnings.push(t`its file ${missing} is gone, so this is the stored ${version}`);
    return divergedFrom ? withFileChanges(libraryKind, asset, latest, divergedFrom) : latest;
  }
  const source = await libraryKind.readPath(file ?? '', {
    inputColumn: asset?.meta.input_column,
    expectedColumn: asset?.meta.expected_column,
    lenient,
  });
  const isRenamed = asset?.meta.edited_fields?.includes('name');
  return { ...source, ...(isRenamed && { name }), notNeeded: asset?.meta.not_needed };
}

export async function storedSource<Body>(
  { kind }: LibraryKind<Body>,
  asset: Asset,
  version: string,
): Promise<Source<Body>> {
  const { name, description, type, not_needed: notNeeded } = asset.meta;
  const body = await kind.read(await versionDir(asset, version));
  const warnings = version === asset.meta.version ? [...(asset.meta.conflicts ?? [])] : [];
  return { name, description, type, body, notNeeded, warnings, origin: { asset, version } };
}

/** The newest stored version that differs from the item as it is now. */
async function previousVersion<Body>(
  libraryKind: LibraryKind<Body>,
  entry: LibraryEntry,
): Promise<string | undefined> {
  if (!entry.asset) return undefined;
  const now = await currentSource(libraryKind, entry);
  for (const { version } of await listVersions(entry.asset)) {
    const { body } = await storedSource(libraryKind, entry.asset, version);
    if (!sameBody(libraryKind.kind, body, now.body)) return version;
  }
  return undefined;
}
