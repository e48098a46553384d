import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { isAssayError } from '../base/errors';
import { unique } from '../base/values';
import type { AssetKind, AssetMeta } from '../workspace/asset-kinds';
import {
  type Asset,
  contentHash,
  createAsset,
  listAssets,
  readAsset,
  reviseAsset,
  sameBody,
  updateAsset,
  versionDir,
  versionNumber,
} from '../workspace/assets';
import { FRESH_VERSION, mergeFile } from './baselines/diverged';
import { pinVersion } from './baselines/pin-version';
import type { LibraryEntry } from './catalogue';
import { onlyOne, originalOf, relatedTo, versionHolding, withCopy } from './history/originals';
import { relink, type Succession, successions } from './history/succession';
import { changing, type Library } from './library';
import { idFor, Links, sourcePathOf } from './links';
import { repairableSource } from './resolve';
import type { LibraryKind, Source } from './source';

export interface StoredSource {
  asset: Asset;
  /** The version that holds the source, which need not be the latest. */
  version: string;
  change: 'added' | 'updated' | 'unchanged';
  /** The user's file, which the skill still follows though this version came from elsewhere. */
  besideFile?: string | undefined;
}

/** Where a source came from, as an item records it. */
type Link = Pick<AssetMeta, 'source_path' | 'input_column' | 'expected_column' | 'source_hash'>;

/** Records a source in the library. It becomes a new item, the next version of its file's item, or nothing new. */
export function storeSource<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  source: Source<Body>,
): Promise<StoredSource> {
  return changing(library, async () =>
    (await Shelver.of(library, libraryKind, [source])).place(source),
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
    const shelver = await Shelver.of(library, libraryKind, sources);
    return pMap(sources, (source) => shelver.place(source, isImport), { concurrency: 1 });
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
  private readonly kind: AssetKind<Body>;
  private moves: Promise<Map<string, Succession>> | undefined;

  private constructor(
    private readonly library: Library,
    private readonly libraryKind: LibraryKind<Body>,
    private readonly links: Links,
    private readonly known: Map<string, Asset>,
    private readonly files: readonly string[],
  ) {
    this.kind = libraryKind.kind;
  }

  static async of<Body>(
    library: Library,
    libraryKind: LibraryKind<Body>,
    sources: readonly Source<Body>[],
  ): Promise<Shelver<Body>> {
    const { items } = await listAssets(library.workspace, libraryKind.kind);
    const known = new Map(items.map((asset) => [asset.dir, asset]));
    const links = await Links.of(library, libraryKind.kind.name);
    const files: string[] = [];
    for (const { origin } of sources)
      if ('file' in origin && (await links.mayFollow(origin.file))) files.push(origin.file);
    return new Shelver(library, libraryKind, links, known, files);
  }

  async place(source: Source<Body>, isImport = false): Promise<StoredSource> {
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

    const own = file ? await this.itemOf(file, source, link) : undefined;
    const followed = own && (await this.follow(own, source, link));
    // The item is left as it is, and gives up its file to a new one.
    if (own && !followed)
      await this.update(own, { source_path: undefined, source_hash: undefined });
    const shelved =
      followed ??
      (isImport ? await this.asTwin(source, link, file) : undefined) ??
      (own ? undefined : await this.asRevision(source, link, isImport, file)) ??
      (await this.create(source, link, file));
    this.known.set(shelved.asset.dir, shelved.asset);
    return shelved;
  }

  private get all(): Asset[] {
    return [...this.known.values()];
  }

  /** The item that follows a file, or that the file carries on. */
  private async itemOf(file: string, source: Source<Body>, link: Link): Promise<Asset | undefined> {
    const own = this.all.findLast(({ meta }) => meta.source_path === link.source_path);
    if (own || !this.files.includes(file)) return own;
    const earlier = await (this.kind.name === 'skill'
      ? this.skillBefore(file)
      : this.baselineBefore(source, link));
    return earlier && this.relink(earlier, file);
  }

  private async skillBefore(file: string): Promise<Asset | undefined> {
    const moves = await (this.moves ??= successions(this.links, this.all, this.files));
    return this.all.find(({ meta }) => moves.get(meta.id)?.file === file);
  }

  /** One whose file was renamed, or a download that has been put in the folder. */
  private async baselineBefore(
    { name, body }: Source<Body>,
    link: Link,
  ): Promise<Asset | undefined> {
    if (this.copiedAs(link)) return undefined;
    const lost: Asset[] = [];
    for (const asset of this.all.filter(({ meta }) => !meta.kept_apart)) {
      const { meta } = asset;
      const path = this.links.pathOf(meta);
      if (path && (await this.links.mayFollow(path))) continue;
      const isLost = (await this.links.lost(meta)) !== undefined;
      if (meta.source_hash === link.source_hash && (isLost || meta.name === name)) return asset;
      if (isLost) lost.push(asset);
    }
    return onlyOne(await relatedTo(this.libraryKind, lost, body));
  }

  private copiedAs({ source_path: path }: Link): Asset | undefined {
    return this.all.find(({ meta }) => path && meta.copy_paths?.includes(path));
  }

  /** Importing a copy makes no twin. The item remembers the file, so that an edit of it makes none either. */
  private async asTwin(
    { name, body }: Source<Body>,
    link: Link,
    file?: string,
  ): Promise<StoredSource | undefined> {
    let asset = this.all.find(({ meta }) => meta.source_hash === link.source_hash);
    if (!asset) return undefined;
    const { meta } = asset;
    const isItsFile = file && this.kind.name === 'skill' && this.files.includes(file);
    if (isItsFile && !meta.kept_apart && !(await this.links.fileOf(meta))) {
      const edited_fields = unique([...(meta.edited_fields ?? []), 'name']);
      if (meta.name !== name) asset = await this.update(asset, { edited_fields });
      asset = await this.relink(asset, file);
    } else if (link.source_path) asset = await this.update(asset, withCopy(meta, link.source_path));
    const held = await versionHolding(this.libraryKind, asset, body).catch(() => undefined);
    return { asset, version: held ?? meta.source_version ?? 'v1', change: 'unchanged' };
  }

  /** An edited copy, an edited export or a text pasted anew is the next version of its original. */
  private async asRevision(
    source: Source<Body>,
    link: Link,
    isImport: boolean,
    file = '',
  ): Promise<StoredSource | undefined> {
    const { kind, libraryKind, links } = this;
    // A skill that Claude Code would find by itself is listed by itself.
    if (links.discovered.files.has(file)) return undefined;
    const copied = this.copiedAs(link);
    const isNamedApart = source.givenName !== undefined && source.givenName !== copied?.meta.name;
    const original =
      (isNamedApart ? undefined : copied) ??
      (isImport ? await originalOf(links, libraryKind, this.all, source) : undefined);
    const before = original && (await kind.read(await versionDir(original)).catch(() => undefined));
    if (!original || !before) return undefined;
    // A run must be of exactly the version that it names.
    const body = libraryKind.completed(source, before);
    if (!isImport && !sameBody(kind, body, source.body)) return undefined;
    const held = await versionHolding(libraryKind, original, body);
    if (held) return { asset: original, version: held, change: 'unchanged' };
    const own = await links.fileOf(original.meta);
    if (own && !isImport) return undefined;

    // A linked skill's latest version is its file, before this and after.
    const besideFile = kind.name === 'skill' ? own : undefined;
    const upToDate = async (asset: Asset): Promise<Asset> =>
      besideFile
        ? (await this.place(await libraryKind.readPath(besideFile, { lenient: true }))).asset
        : asset;
    const asset = await upToDate(original);
    const { meta } = asset;
    const version = `v${versionNumber(meta.version) + 1}`;
    const revised = await reviseAsset(this.library.workspace, kind, asset, body, {
      ...FRESH_VERSION,
      ...(source.description &&
        !meta.edited_fields?.includes('description') && { description: source.description }),
      ...(!meta.source_path && { source_hash: link.source_hash, source_version: version }),
      ...(link.source_path && withCopy(meta, link.source_path)),
    });
    this.known.set(revised.dir, revised);
    return { asset: await upToDate(revised), version, change: 'updated', besideFile };
  }

  /** Undefined when the stored copy is damaged. */
  private async follow(
    asset: Asset,
    source: Source<Body>,
    link: Link,
  ): Promise<StoredSource | undefined> {
    const { kind } = this;
    const { version: latest, source_version = latest, edited_fields = [] } = asset.meta;
    const holds = async (version: string): Promise<boolean> =>
      sameBody(kind, await kind.read(await versionDir(asset, version)), source.body);
    try {
      // The file has caught up with the library, as when it was exported over.
      if (source_version !== latest && (await holds(latest))) {
        const caughtUp = {
          source_hash: link.source_hash,
          source_version: latest,
          auto_saved: undefined,
        };
        return { asset: await this.update(asset, caughtUp), version: latest, change: 'unchanged' };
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

  private async relink(asset: Asset, file: string): Promise<Asset> {
    const linked = await relink(this.links, asset, file);
    this.known.set(linked.dir, linked);
    return linked;
  }

  private async update(asset: Asset, changes: Partial<AssetMeta>): Promise<Asset> {
    const updated = await updateAsset(this.library.workspace, this.kind, asset, changes);
    this.known.set(updated.dir, updated);
    return updated;
  }
}
