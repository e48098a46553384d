import { resolve } from 'node:path';
import pMap, { pMapSkip } from 'p-map';
import { AssayError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { term } from '../base/terms';
import { listOf } from '../base/text';
import { unique } from '../base/values';
import { statOf } from '../system/files';
import { type AssetKind, readSkillContent } from '../workspace/asset-kinds';
import { type Asset, listAssets } from '../workspace/assets';
import { type Broken, READ_AT_ONCE } from '../workspace/storage';
import { activeTags, pendingTags, readTags } from '../workspace/tags';
import { setCopiesAside } from './discovery/copies';
import type { SkillLocation } from './discovery/discover';
import { findNamed } from './find-named';
import { movedAlong, type Succession, successions } from './history/succession';
import { isInstructions } from './instructions';
import type { Library } from './library';
import { idFor, isWrittenSince, Links, sourcePathOf } from './links';

export type KindName = AssetKind<unknown>['name'];

/** A skill or baseline that the user can choose: stored, found on disk, or both. */
export interface LibraryEntry extends SkillLocation {
  kind: KindName;
  id: string;
  name: string;
  description: string;
  /** `skill`, `agent`, `instructions` or `baseline`. */
  type: string;
  purpose: string;
  provider: string;
  archived: boolean;
  tags: string[];
  pendingTags: string[];
  /** Missing until a discovered skill is first used. */
  asset?: Asset;
  /** The user's own file that it follows, and whether its text has changed since the latest version. */
  file?: string | undefined;
  changed?: boolean;
  /** In place of `file`, once a baseline has been edited in the library. */
  divergedFrom?: string | undefined;
  /** The file that it followed, which is gone, and the files that might be it. */
  missing?: string | undefined;
  candidates?: string[] | undefined;
}

export interface Catalogue {
  entries: LibraryEntry[];
  /** `dir` is an item's folder, or a discovered file that cannot be read. */
  broken: Broken[];
}

export async function catalogue(library: Library, kind: KindName): Promise<Catalogue> {
  const [{ items, broken }, links] = await Promise.all([
    listAssets(library.workspace, { name: kind }),
    Links.of(library, kind),
  ]);
  const orBroken = (
    dir: string,
    reading: Promise<LibraryEntry>,
  ): Promise<LibraryEntry | typeof pMapSkip> =>
    reading.catch((error: unknown) => {
      broken.push({ dir, problem: messageOf(error) });
      return pMapSkip;
    });
  const moves = await movesOf(links, items);
  const entries = await pMap(
    items,
    (asset) => orBroken(asset.dir, storedEntry(links, asset, moves.get(asset.meta.id))),
    READ_AT_ONCE,
  );
  const recorded = new Set([
    ...items.map(({ meta }) => moves.get(meta.id)?.file ?? links.pathOf(meta)),
    ...entries.map(({ file }) => file),
  ]);
  const ids = new Set(items.map(({ meta }) => meta.id));
  const newcomers = await pMap(
    [...links.discovered.files].filter(([file]) => !recorded.has(file)),
    ([file, where]) => orBroken(file, foundEntry(links, file, where, ids)),
    READ_AT_ONCE,
  );
  entries.push(...newcomers);
  await setCopiesAside(entries);
  const byName = new Intl.Collator();
  return {
    entries: entries.sort((a, b) => byName.compare(a.name, b.name)),
    broken: [...broken, ...links.discovered.cutShort],
  };
}

/** The skills, and then the baselines. */
export async function allEntries(library: Library): Promise<LibraryEntry[]> {
  const found = await Promise.all([catalogue(library, 'skill'), catalogue(library, 'baseline')]);
  return found.flatMap(({ entries }) => entries);
}

/** Where the items' files have gone, by their ids. `undiscovered` are further files that might be a skill's. */
export function movesOf(
  links: Links,
  items: Asset[],
  undiscovered?: readonly string[],
): Promise<Map<string, Succession>> {
  return links.kind === 'skill'
    ? successions(links, items, undiscovered)
    : movedCases(links, items);
}

/** The baselines whose files have moved with a skill's folder. */
async function movedCases(links: Links, items: Asset[]): Promise<Map<string, Succession>> {
  const lost = await pMap(items, ({ meta }) => links.lost(meta), READ_AT_ONCE);
  const found = new Map<string, Succession>();
  if (!lost.some(Boolean)) return found;
  const taken = new Set(items.map(({ meta }) => links.pathOf(meta)));
  for (const { asset, file: to } of (await catalogue(links.library, 'skill')).entries) {
    const from = asset && links.pathOf(asset.meta);
    if (!to || from === to) continue;
    for (const [index, { meta }] of items.entries()) {
      const path = lost[index];
      const file = path && (await movedAlong(path, from, to));
      if (file && !taken.has(file) && (await links.mayFollow(file)))
        found.set(meta.id, { file, candidates: [] });
    }
  }
  return found;
}

async function storedEntry(links: Links, asset: Asset, move?: Succession): Promise<LibraryEntry> {
  const { kind } = links;
  const { id, name, description, type = kind, purpose, provider, status } = asset.meta;
  const meta = move?.file
    ? { ...asset.meta, source_path: sourcePathOf(links.library, move.file) }
    : asset.meta;
  const [tags, file, divergedFrom, missing] = await Promise.all([
    readTags(asset),
    links.fileOf(meta),
    links.divergedFrom(meta),
    links.lost(meta),
  ]);
  const where: SkillLocation = file
    ? (links.discovered.files.get(file) ?? { place: 'folder' })
    : { place: 'library' };
  const state = {
    ...where,
    archived: status === 'archived',
    tags: activeTags(tags),
    pendingTags: pendingTags(tags),
    divergedFrom,
    ...(missing && { missing, candidates: move?.candidates ?? [] }),
  };
  const news = kind === 'skill' && file ? await newsOf(links, asset, file) : {};
  return { kind, id, name, description, type, purpose, provider, ...state, asset, file, ...news };
}

/** What a linked skill's file says now, if its text has changed since it was last recorded. */
async function newsOf(links: Links, asset: Asset, file: string): Promise<Partial<LibraryEntry>> {
  const { meta } = asset;
  const { edited_fields = [] } = meta;
  const isAsRead = meta.source_version === meta.version && links.pathOf(meta) === file;
  if (isAsRead && !isWrittenSince((await statOf(file))?.mtimeMs ?? 0, meta)) return {};
  const now = await links.peek(file).catch(() => undefined);
  if (!now || now.content === (await readSkillContent(asset.dir).catch(() => ''))) return {};
  const told = (['name', 'description'] as const)
    .filter((key) => !edited_fields.includes(key))
    .map((key) => [key, now[key]] as const);
  return { ...Object.fromEntries(told), changed: true };
}

async function foundEntry(
  links: Links,
  file: string,
  where: SkillLocation,
  takenIds: ReadonlySet<string>,
): Promise<LibraryEntry> {
  const { name, description, type = 'skill' } = await links.peek(file);
  return {
    kind: 'skill',
    id: idFor(sourcePathOf(links.library, file), takenIds),
    name,
    description,
    type,
    ...where,
    file,
    purpose: 'general',
    provider: 'local',
    archived: false,
    tags: [],
    pendingTags: [],
  };
}

/** Which of several namesakes a name means: the first of these that any of them is. */
const PRECEDENCE: ((entry: LibraryEntry) => boolean)[] = [
  ({ archived, setAside, isUnloaded, missing }) =>
    !archived && !setAside && !isUnloaded && !missing,
  ({ archived, asset, missing }) => !archived && asset !== undefined && !missing,
  ({ archived, setAside, missing }) => !archived && !setAside && !missing,
  ({ archived }) => !archived,
  () => true,
];

/** The entry with this name or id, or that follows this path. */
export async function findEntry(
  library: Library,
  kind: KindName,
  wanted: string,
): Promise<LibraryEntry> {
  const { entries, broken } = await catalogue(library, kind);
  const paths = [resolve(wanted), resolve(wanted, 'SKILL.md')];
  const sourcePaths = paths.map((path) => sourcePathOf(library, path));
  const followed =
    entries.find(({ file = '' }) => paths.includes(file)) ??
    entries.find(({ asset }) => sourcePaths.includes(asset?.meta.source_path ?? ''));
  if (followed) return followed;
  for (const fits of PRECEDENCE) {
    const found = findNamed(entries.filter(fits), wanted, (entry) => entry, kind);
    if (found) return found;
  }
  const names = entries.map(({ name }) => `"${name}"`);
  const nextStep =
    broken[0]?.problem ?? (names.length > 0 ? t`The library has ${listOf(names, 6)}.` : '');
  throw new AssayError(
    'NOT_FOUND',
    t`${wanted} does not exist, as a file or as a ${term(kind)} in the library.`,
    nextStep,
  );
}

/** The user's own work. */
export const isOwnWork = ({ archived, isInstalled, setAside, missing }: LibraryEntry): boolean =>
  !archived && !isInstalled && !setAside && !missing;

/** What is checked unless the user chooses otherwise. Instructions take agents, which cost far more. */
export const isOwnSkill = (entry: LibraryEntry): boolean =>
  isOwnWork(entry) && !isInstructions(entry);

/** The user's own first, and each plugin or folder together. */
export function byGroup(a: LibraryEntry, b: LibraryEntry): number {
  const rank = ({ setAside, isInstalled }: LibraryEntry): number =>
    setAside ? 2 : isInstalled ? 1 : 0;
  return rank(a) - rank(b) || (a.group ?? '').localeCompare(b.group ?? '');
}

export interface LibraryFilter {
  /** All of them must be there. */
  tags?: readonly string[] | undefined;
  purpose?: string | undefined;
  provider?: string | undefined;
  type?: string | undefined;
}

export function matches(entry: LibraryEntry, { tags = [], ...fields }: LibraryFilter): boolean {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const facets = ['purpose', 'provider', 'type'] as const;
  return (
    facets.every((facet) => same(entry[facet], fields[facet] ?? entry[facet])) &&
    tags.every((tag) => entry.tags.some((own) => same(own, tag)))
  );
}

/** The values in use, to suggest. */
export function valuesOf(entries: readonly LibraryEntry[], facet: keyof LibraryFilter): string[] {
  return unique(entries.flatMap((entry) => entry[facet])).sort();
}
