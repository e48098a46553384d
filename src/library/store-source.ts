import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { isAssayError } from '../base/errors';
import type { AssetKind, AssetMeta } from '../workspace/asset-kinds';
import { type Asset, contentHash, createAsset, listAssets, readAsset, reviseAsset, sameBody, updateAsset, versionDir, versionNumber } from '../workspace/assets';
import { mergeFile } from './baselines/diverged';
import { pinVersion } from './baselines/pin-version';
import type { LibraryEntry } from './catalogue';
import { changing, type Library } from './library';
import { idFor, Links, sourcePathOf } from './links';
import { repairableSource } from './resolve';
import type { LibraryKind, Source } from './source';

export interface StoredSource {
  asset: Asset;
  /** The version that holds the source, which need not be the latest. */
  version: string;
  change: 'added' | 'updated' | 'unchanged';
}

/** Where a source came from, as an item records it. */
type Link = Pick<AssetMeta, 'source_path' | 'input_column' | 'expected_column' | 'source_hash'>;

/** Records a source in the library. It becomes a new item, the next version of its file's item, or nothing new. */
export function storeSource<Body>(
  library: Library,
  { kind }: LibraryKind<Body>,
  source: Source<Body>,
): Promise<StoredSource> {
  return changing(library, async () => (await Shelver.of(library, kind)).place(source));
}

/** The same for sources that are being imported, where an item with the same content will do. */
export function storeCopies<Body>(
  library: Library,
  { kind }: LibraryKind<Body>,
  sources: readonly Source<Body>[],
): Promise<StoredSource[]> {
  return changing(library, async () => {
    const shelver = await Shelver.of(library, kind);
    return pMap(sources, (source) => shelver.place(source, true), { concurrency: 1 });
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

class Shelver<Body> {
  private constructor(
    private readonly library: Library,
    private readonly kind: AssetKind<Body>,
    private readonly links: Links,
    private readonly known: Map<string, Asset>,
  ) {}

  static async of<Body>(library: Library, kind: AssetKind<Body>): Promise<Shelver<Body>> {
    const { items } = await listAssets(library.workspace, kind);
    const known = new Map(items.map((asset) => [asset.dir, asset]));
    return new Shelver(library, kind, await Links.of(library, kind.name), known);
  }

  async place(source: Source<Body>, isCopy = false): Promise<StoredSource> {
    const { origin } = source;
    if (source.unmerged) await this.place(source.unmerged);
    if ('asset' in origin) {
      const pinned = await pinVersion(this.library.workspace, this.kind, source, origin);
      return { ...pinned, change: 'unchanged' };
    }
    const file = 'file' in origin ? origin.file : undefined;
    const link: Link = {
      source_path: file && sourcePathOf(this.library, file),
      input_column: 'inputColumn' in origin ? origin.inputColumn : undefined,
      expected_column: 'expectedColumn' in origin ? origin.expectedColumn : undefined,
      source_hash: contentHash(this.kind, source.body),
    };

    const own = file ? await this.itemOf(file, source.name, link) : undefined;
    const followed = own && (await this.follow(own, source, link));
    // The item is left as it is, and gives up its file to a new one.
    if (own && !followed)
      await this.update(own, { source_path: undefined, source_hash: undefined });
    const twin = isCopy ? this.twinOf(link) : undefined;
    const shelved = followed ?? twin ?? (await this.create(source, link, file));
    this.known.set(shelved.asset.dir, shelved.asset);
    return shelved;
  }

  private async itemOf(file: string, name: string, link: Link): Promise<Asset | undefined> {
    const all = [...this.known.values()];
    const own = all.findLast(({ meta }) => meta.source_path === link.source_path);
    if (own || !(await this.links.mayFollow(file))) return own;
    const hash = (): Promise<string> => Promise.resolve(link.source_hash ?? '');
    for (const asset of all.filter(({ meta }) => meta.name === name)) {
      if (await this.links.continues(asset.meta, name, hash))
        return this.update(asset, { source_path: link.source_path });
    }
    return undefined;
  }

  /** Importing a copy makes no twin. A copy that is merely used may go its own way later. */
  private twinOf({ source_hash }: Link): StoredSource | undefined {
    const asset = [...this.known.values()].find(({ meta }) => meta.source_hash === source_hash);
    return asset && { asset, version: asset.meta.source_version ?? 'v1', change: 'unchanged' };
  }

  /** Undefined when the stored copy is damaged. */
  private async follow(
    asset: Asset,
    source: Source<Body>,
    link: Link,
  ): Promise<StoredSource | undefined> {
    const { kind } = this;
    const { version: latest, source_version = latest, edited_fields = [] } = asset.meta;
    try {
      if (sameBody(kind, await kind.read(await versionDir(asset, source_version)), source.body)) {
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
  private async withColumns(asset: Asset, link: Link): Promise<Asset> {
    const { meta } = asset;
    const { input_column = meta.input_column, expected_column = meta.expected_column } = link;
    const isKnown = input_column === meta.input_column && expected_column === meta.expected_column;
    return isKnown ? asset : this.update(asset, { input_column, expected_column });
  }

  private async create(
    { name, description, type, body }: Source<Body>,
    link: Link,
    file?: string,
  ): Promise<StoredSource> {
    const { kind } = this;
    const all = [...this.known.values()].map(({ meta }) => meta);
    // A skill's name is its own. A baseline's is only ours, so it can be made unique.
    let unique = name;
    for (let n = 2; kind.name === 'baseline' && all.some((meta) => meta.name === unique); n++)
      unique = `${name} (${n})`;
    const personal =
      kind.name === 'skill' && file && this.links.isPersonal(file) ? true : undefined;
    const edited_fields = unique === name ? undefined : ['name'];
    const details = {
      name: unique,
      description,
      type,
      ...link,
      source_version: 'v1',
      personal,
      edited_fields,
    };

    const usual = link.source_path && idFor(link.source_path);
    const first = usual && !all.some((meta) => meta.id === usual) ? usual : randomUUID();
    for (let id = first; ; id = randomUUID()) {
      const asset = await createAsset(this.library.workspace, kind, { id, ...details }, body);
      if (asset) return { asset, version: 'v1', change: 'added' };
    }
  }

  private async update(asset: Asset, changes: Partial<AssetMeta>): Promise<Asset> {
    const updated = await updateAsset(this.library.workspace, this.kind, asset, changes);
    this.known.set(updated.dir, updated);
    return updated;
  }
}
