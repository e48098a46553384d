import type { AssetMeta } from '../workspace/asset-kinds';
import { type Asset, listAssets, updateAsset } from '../workspace/assets';
import { relink } from './history/succession';
import type { Library } from './library';
import { Links } from './links';
import type { LibraryKind } from './source';

export interface StoredSource {
  asset: Asset;
  /** The version that holds the source, which need not be the latest. */
  version: string;
  change: 'added' | 'updated' | 'unchanged';
  /** The user's file, which the skill still follows though this version came from elsewhere. */
  besideFile?: string | undefined;
}

/** Where a source came from, as an item records it. */
export type SourceLink = Pick<
  AssetMeta,
  'source_path' | 'input_column' | 'expected_column' | 'source_hash'
>;

/** The items of one kind, kept up to date while sources are stored under the library's lock. */
export class StoredItems<Body> {
  private constructor(
    readonly libraryKind: LibraryKind<Body>,
    readonly links: Links,
    private readonly byDir: Map<string, Asset>,
  ) {}

  static async of<Body>(
    library: Library,
    libraryKind: LibraryKind<Body>,
  ): Promise<StoredItems<Body>> {
    const { items } = await listAssets(library.workspace, libraryKind.kind);
    const links = await Links.of(library, libraryKind.kind.name);
    return new StoredItems(libraryKind, links, new Map(items.map((asset) => [asset.dir, asset])));
  }

  get all(): Asset[] {
    return [...this.byDir.values()];
  }

  /** The item that remembers this file as a copy of itself. */
  copiedAs({ source_path: path }: SourceLink): Asset | undefined {
    return this.all.find(({ meta }) => path && meta.copy_paths?.includes(path));
  }

  remember(asset: Asset): Asset {
    this.byDir.set(asset.dir, asset);
    return asset;
  }

  async relink(asset: Asset, file: string): Promise<Asset> {
    return this.remember(await relink(this.links, asset, file));
  }

  async update(asset: Asset, changes: Partial<AssetMeta>): Promise<Asset> {
    const { workspace } = this.links.library;
    return this.remember(await updateAsset(workspace, this.libraryKind.kind, asset, changes));
  }
}
