import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { isBlank, oneLine } from '../base/text';
import { unique } from '../base/values';
import type { NeedKind } from '../formats/needs/need';
import type { AssetMeta } from '../workspace/asset-kinds';
import {
  type Asset,
  deleteAsset,
  readAsset,
  reviseAsset,
  sameBody,
  updateAsset,
  versionDir,
} from '../workspace/assets';
import { FRESH_VERSION } from './baselines/diverged';
import type { LibraryEntry } from './catalogue';
import { libraryKindOf } from './kinds';
import { changing, type Library } from './library';
import { SKILLS } from './skills';
import type { LibraryKind } from './source';
import { record } from './store-source';

export const DETAILS = ['name', 'description', 'author', 'purpose', 'provider'] as const;
export type Details = Partial<Record<(typeof DETAILS)[number], string>>;

/** Changes an item under the library's lock, starting from what is on disk by then. */
export async function changeAsset<T>(
  library: Library,
  entry: LibraryEntry,
  change: (asset: Asset) => Promise<T>,
): Promise<T> {
  const { dir } = entry.asset ?? (await record(library, libraryKindOf(entry.kind), entry));
  return changing(library, async () => change(await readAsset(dir)));
}

function changeMeta(
  library: Library,
  entry: LibraryEntry,
  changesTo: (meta: AssetMeta) => Partial<AssetMeta>,
): Promise<Asset> {
  return changeAsset(library, entry, (asset) =>
    updateAsset(library.workspace, { name: entry.kind }, asset, changesTo(asset.meta)),
  );
}

/** What the user sets here is kept when the file's own front matter changes. */
export async function editDetails(
  library: Library,
  entry: LibraryEntry,
  details: Details,
): Promise<Asset> {
  const given = DETAILS.flatMap((key) => {
    const value = details[key];
    if (value === undefined) return [];
    if (isBlank(value) && key !== 'description' && key !== 'author')
      throw new AssayError('BAD_USAGE', t`The ${key} cannot be blank.`);
    return [[key, key === 'description' ? value.trim() : oneLine(value, 100)] as const];
  });
  return changeMeta(library, entry, ({ edited_fields = [] }) => ({
    ...Object.fromEntries(given),
    edited_fields: unique([...edited_fields, ...given.map(([key]) => key)]),
  }));
}

/** Makes a text the next version of a skill that follows no file. Its supporting files stay. */
export function editText(library: Library, entry: LibraryEntry, text: string): Promise<Asset> {
  const { name, asset, file = '' } = entry;
  if (file || !asset)
    throw new AssayError('BAD_USAGE', t`"${name}" follows ${file}.`, t`Edit that file instead.`);
  const { content } = SKILLS.readText(text).body;
  return revise(library, SKILLS, asset.dir, (body) => ({ ...body, content }));
}

/** Records the needs that were guessed from a skill's wording and that it does not have, in place of any before. */
export function overruleNeeds(
  library: Library,
  entry: LibraryEntry,
  kinds: NeedKind[],
): Promise<Asset> {
  return changeMeta(library, entry, () => ({ not_needed: kinds }));
}

export function setArchived(
  library: Library,
  entry: LibraryEntry,
  archived: boolean,
): Promise<Asset> {
  return changeMeta(library, entry, () => ({ status: archived ? 'archived' : 'active' }));
}

/** What deleting would do, for the user to confirm. */
export function deletionWarning({ name, asset, file }: LibraryEntry): string {
  if (!asset)
    throw new AssayError(
      'BAD_USAGE',
      t`"${name}" is a file of yours, and nothing of it is stored.`,
      t`Archive it to hide it.`,
    );
  return t`Its versions and tags will be lost. Projects keep their own copies${file ? t`, and your file is left alone` : ''}.`;
}

/** Removes a stored item, sound or damaged. */
export async function deleteStored(
  library: Library,
  item: Pick<Asset, 'dir'> | undefined,
): Promise<void> {
  if (item) await changing(library, () => deleteAsset(library.workspace, item));
}

/** The name and description that an edit changes, except those that the user has set. */
export function changedDetails<Body>(
  { detailsOf }: LibraryKind<Body>,
  { edited_fields = [] }: AssetMeta,
  before: Body,
  after: Body,
): Partial<AssetMeta> {
  const was: Record<string, string | undefined> = detailsOf?.(before) ?? {};
  const told = Object.entries(detailsOf?.(after) ?? {}).filter(
    ([key, value]) => value && value !== was[key] && !edited_fields.includes(key),
  );
  return Object.fromEntries(told);
}

/** Stores an edit as the next version, unless it changes nothing. */
export async function revise<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  dir: string,
  edit: (body: Body, asset: Asset) => Body,
  restored_from?: string,
): Promise<Asset> {
  const { kind } = libraryKind;
  return changing(library, async () => {
    const asset = await readAsset(dir);
    const before = await kind.read(await versionDir(asset));
    const after = edit(before, asset);
    if (sameBody(kind, before, after)) return asset;
    const told = changedDetails(libraryKind, asset.meta, before, after);
    const details = { ...told, ...FRESH_VERSION, restored_from };
    return reviseAsset(library.workspace, kind, asset, after, details);
  });
}
