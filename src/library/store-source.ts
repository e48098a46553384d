import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { isAssayError } from '../base/errors';
import type { AssetKind } from '../workspace/asset-kinds';
import {
  type Asset,
  contentHash,
  createAsset,
  readAsset,
  reviseAsset,
  sameBody,
  versionDir,
  versionNumber,
} from '../workspace/assets';
import { mergeFile } from './baselines/diverged';
import { pinVersion } from './baselines/pin-version';
import { type LibraryEntry, movesOf } from './catalogue';
import { onlyOne, relatedTo } from './history/originals';
import { asRevision, asTwin } from './history/revisions';
import type { Succession } from './history/succession';
import { changing, type Library } from './library';
import { idFor, type Links, sourcePathOf } from './links';
import { repairableSource } from './resolve';
import type { LibraryKind, Source } from './source';
import { type SourceLink, StoredItems, type StoredSource } from './stored-items';

/**
 * Records a source in the library. It becomes a new item, the next version of its file's item, or
 * nothing new. `isLocated` means that the user has just said whose file it is.
 */
export function storeSource<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  source: Source<Body>,
  isLocated = false,
): Promise<StoredSource> {
  return changing(library, async () =>
    (await SourceRecorder.of(library, libraryKind, [source], isLocated)).place(source),
  );
}

/** The same for several. An import joins the item of which it is a copy or a revision. */
export function storeSources<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  sources: readonly Source<Body>[],
  isImport = false,
): Promise<StoredSource[]> {
  return changing(library, async () => {
    const recorder = await SourceRecorder.of(library, libraryKind, sources);
    return pMap(sources, (source) => recorder.place(source, isImport), { concurrency: 1 });
  });
}

/** An entry's stored item, brought up to date with its file. */
export async function record<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  entry: LibraryEntry,
): Promise<Asset> {
  const source = await repairableSource(libraryKind, entry);
  return readAsset((await storeSource(library, libraryKind, source)).asset.dir);
}

/** Decides which item each source belongs to, and stores it there. */
class SourceRecorder<Body> {
  private readonly library: Library;
  private readonly libraryKind: LibraryKind<Body>;
  private readonly kind: AssetKind<Body>;
  private readonly links: Links;
  private moves: Promise<Map<string, Succession>> | undefined;

  private constructor(
    private readonly items: StoredItems<Body>,
    /** Those of the sources' files that an item may follow. */
    private readonly files: readonly string[],
    private readonly isLocated: boolean,
  ) {
    this.libraryKind = items.libraryKind;
    this.kind = items.libraryKind.kind;
    this.links = items.links;
    this.library = items.links.library;
  }

  static async of<Body>(
    library: Library,
    libraryKind: LibraryKind<Body>,
    sources: readonly Source<Body>[],
    isLocated = false,
  ): Promise<SourceRecorder<Body>> {
    const items = await StoredItems.of(library, libraryKind);
    const files: string[] = [];
    for (const { origin } of sources.map((source) => source.unmerged ?? source))
      if ('file' in origin && (await items.links.mayFollow(origin.file))) files.push(origin.file);
    return new SourceRecorder(items, files, isLocated);
  }

  async place(source: Source<Body>, isImport = false): Promise<StoredSource> {
    const { origin } = source;
    if (source.unmerged) await this.place(source.unmerged);
    if ('asset' in origin) {
      const pinned = await pinVersion(this.library.workspace, this.kind, source, origin);
      return { ...pinned, change: 'unchanged' };
    }
    const file = 'file' in origin ? origin.file : undefined;
    const link: SourceLink = {
      source_path: file && sourcePathOf(this.library, file),
      input_column: 'inputColumn' in origin ? origin.inputColumn : undefined,
      expected_column: 'expectedColumn' in origin ? origin.expectedColumn : undefined,
      source_hash: contentHash(this.kind, source.body),
    };

    const own = file ? await this.itemOf(file, source, link) : undefined;
    const followed = own && (await this.follow(own, source, link));
    // The item is left as it is, and gives up its file to a new one.
    if (own && !followed)
      await this.items.update(own, { source_path: undefined, source_hash: undefined });
    const recordFile = async (path: string): Promise<Asset> =>
      (await this.place(await this.libraryKind.readPath(path, { lenient: true }))).asset;
    const stored =
      followed ??
      (isImport ? await asTwin(this.items, source, link) : undefined) ??
      (own ? undefined : await asRevision(this.items, source, link, isImport, recordFile)) ??
      (await this.create(source, link, file));
    this.items.remember(stored.asset);
    return stored;
  }

  /** The item that follows a file, or that the file carries on. */
  private async itemOf(
    file: string,
    source: Source<Body>,
    link: SourceLink,
  ): Promise<Asset | undefined> {
    const { all } = this.items;
    const own = all.findLast(({ meta }) => meta.source_path === link.source_path);
    if (own && (this.isLocated || own.meta.source_hash === link.source_hash)) return own;
    if (!this.files.includes(file)) return own;
    const moves = await (this.moves ??= movesOf(this.links, all, this.files));
    if (own) {
      // The skill may have moved away, and left its place to this one.
      const elsewhere = moves.get(own.meta.id)?.file;
      if (!elsewhere || elsewhere === file) return own;
      await this.items.relink(own, elsewhere);
    }
    const earlier =
      all.find(({ meta }) => moves.get(meta.id)?.file === file) ??
      (this.kind.name === 'baseline' ? await this.baselineBefore(source, link) : undefined);
    return earlier && this.items.relink(earlier, file);
  }

  /** One whose file was renamed, or a download that has been put in the folder. */
  private async baselineBefore(
    { name, body }: Source<Body>,
    link: SourceLink,
  ): Promise<Asset | undefined> {
    if (this.items.copiedAs(link)) return undefined;
    const lost: Asset[] = [];
    for (const asset of this.items.all.filter(({ meta }) => !meta.kept_apart)) {
      const { meta } = asset;
      const path = this.links.pathOf(meta);
      if (path && (await this.links.mayFollow(path))) continue;
      const isLost = (await this.links.lost(meta)) !== undefined;
      if (meta.source_hash === link.source_hash && (isLost || meta.name === name)) return asset;
      if (isLost) lost.push(asset);
    }
    return onlyOne(await relatedTo(this.libraryKind, lost, body));
  }

  /** Undefined when the stored copy is damaged. */
  private async follow(
    asset: Asset,
    source: Source<Body>,
    link: SourceLink,
  ): Promise<StoredSource | undefined> {
    const { kind } = this;
    const { version: latest, source_version = latest, edited_fields = [] } = asset.meta;
    const holds = async (version: string): Promise<boolean> =>
      sameBody(kind, await kind.read(await versionDir(asset, version)), source.body);
    try {
      // The file has caught up with the library, as when it was exported over. A half-stored merge only looks so.
      if (source_version !== latest && !asset.meta.unmerged_version && (await holds(latest))) {
        const caughtUp = {
          source_hash: link.source_hash,
          source_version: latest,
          auto_saved: undefined,
        };
        return {
          asset: await this.items.update(asset, caughtUp),
          version: latest,
          change: 'unchanged',
        };
      }
      // A linked skill is its file, whatever the library has stored meanwhile.
      const isBehind =
        kind.name === 'skill' && source_version !== latest && (await this.links.fileOf(asset.meta));
      if (!isBehind && (await holds(source_version))) {
        const known = await this.withColumns(asset, link);
        return { asset: known, version: source_version, change: 'unchanged' };
      }
      const { name, description, type } = source;
      const fromFile = Object.entries({ name, description, type }).filter(
        ([key]) => !edited_fields.includes(key),
      );
      const version = `v${versionNumber(latest) + 1}`;
      const details = { ...Object.fromEntries(fromFile), ...link, source_version: version };
      if (kind.merge && source_version !== latest) {
        const merged = await mergeFile(this.library.workspace, kind, asset, source.body, details);
        return { asset: merged, version: merged.meta.source_version ?? version, change: 'updated' };
      }
      return {
        asset: await reviseAsset(this.library.workspace, kind, asset, source.body, details),
        version,
        change: 'updated',
      };
    } catch (error) {
      if (isAssayError(error) && ['INVALID_FILE', 'NOT_FOUND'].includes(error.code))
        return undefined;
      throw error;
    }
  }

  /** A choice of columns is remembered even when it changes no case. */
  private async withColumns(asset: Asset, link: SourceLink): Promise<Asset> {
    const { meta } = asset;
    const { input_column = meta.input_column, expected_column = meta.expected_column } = link;
    const isKnown = input_column === meta.input_column && expected_column === meta.expected_column;
    return isKnown ? asset : this.items.update(asset, { input_column, expected_column });
  }

  private async create(
    { name, description, type, body }: Source<Body>,
    link: SourceLink,
    file?: string,
  ): Promise<StoredSource> {
    const { kind } = this;
    const all = this.items.all.map(({ meta }) => meta);
    // A skill's name is its own. A baseline's is only ours, so it can be made unique.
    let distinct = name;
    for (let n = 2; kind.name === 'baseline' && all.some((meta) => meta.name === distinct); n++)
      distinct = `${name} (${n})`;
    const personal =
      kind.name === 'skill' && file && this.links.isPersonal(file) ? true : undefined;
    const edited_fields = distinct === name ? undefined : ['name'];
    const details = {
      name: distinct,
      description,
      type,
      ...link,
      source_version: 'v1',
      personal,
      edited_fields,
    };

    const taken = new Set(all.map(({ id }) => id));
    const first = link.source_path ? idFor(link.source_path, taken) : randomUUID();
    for (let id = first; ; id = randomUUID()) {
      const asset = await createAsset(this.library.workspace, kind, { id, ...details }, body);
      if (asset) return { asset, version: 'v1', change: 'added' };
    }
  }
}
