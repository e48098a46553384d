import { dirname, join, resolve } from 'node:path';
import { hashOf } from '../base/hash';
import { isInside, portablePath, realPathInside, statOf } from '../system/files';
import type { AssetKind, AssetMeta } from '../workspace/asset-kinds';
import { discoverSkills, type Discovery } from './discovery/discover';
import { pluginCache } from './discovery/plugins';
import type { Library } from './library';

const HOME_PREFIX = '~/.claude/';
const HIDDEN = /(^|\/)\.(?!claude\/|agents\/|github\/)/;

/** A file keeps one id, before it is first recorded and after. */
export function idFor(sourcePath: string): string {
  return hashOf(sourcePath).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** How a file is named in the workspace: never by a path of this machine. */
export function sourcePathOf({ workspace, claudeHome }: Library, file: string): string {
  return isInside(claudeHome, file)
    ? HOME_PREFIX + portablePath(claudeHome, file)
    : portablePath(workspace.root, file);
}

/** The ties between stored items of one kind and the user's files. */
export class Links {
  private constructor(
    private readonly library: Library,
    private readonly kind: AssetKind<unknown>['name'],
    readonly discovered: Discovery,
  ) {}

  static async of(library: Library, kind: AssetKind<unknown>['name']): Promise<Links> {
    const none = { files: new Map(), cutShort: [] };
    return new Links(library, kind, kind === 'skill' ? await discoverSkills(library) : none);
  }

  /** The file that an item follows. A baseline stops following once it is changed in the library. */
  async fileOf(meta: AssetMeta): Promise<string | undefined> {
    const path = this.pathOf(meta);
    const hasDiverged = this.kind === 'baseline' && meta.source_version !== meta.version;
    return path && !hasDiverged && (await this.mayFollow(path)) ? path : undefined;
  }

  /** The file of a baseline that no longer follows it, and takes in its changes by merging. */
  async divergedFrom(meta: AssetMeta): Promise<string | undefined> {
    if (this.kind !== 'baseline' || meta.source_version === meta.version) return undefined;
    return this.fileOf({ ...meta, source_version: meta.version });
  }

  /** A stored path may come with a cloned workspace, so it is followed only to a skill that was discovered, or within the project. */
  async mayFollow(path: string): Promise<boolean> {
    if (this.discovered.files.has(path)) return true;
    for (const root of this.roots) {
      if (!HIDDEN.test(portablePath(root, path)) && (await realPathInside(root, path))) return true;
    }
    return false;
  }

  isPersonal(file: string): boolean {
    return (
      isInside(this.library.claudeHome, file) || !this.roots.some((root) => isInside(root, file))
    );
  }

  /**
   * Whether a file that is new to the library carries on an item that follows no file: a download
   * that was since installed, a skill whose folder was renamed, or one whose plugin was updated.
   */
  async continues(meta: AssetMeta, name: string, hash: () => Promise<string>): Promise<boolean> {
    const path = this.pathOf(meta);
    if (path && (await this.mayFollow(path))) return false;
    const hasMoved = path && (isInside(pluginCache(this.library), path) || !(await statOf(path)));
    if (this.kind === 'skill' && meta.name === name && hasMoved) return true;
    return meta.source_hash === (await hash());
  }

  private get roots(): string[] {
    const { folder, otherFolders = [], workspace } = this.library;
    return [folder, ...otherFolders, dirname(workspace.root)];
  }

  private pathOf({ source_path: source }: AssetMeta): string | undefined {
    const { claudeHome, workspace } = this.library;
    return source?.startsWith(HOME_PREFIX)
      ? join(claudeHome, source.slice(HOME_PREFIX.length))
      : source && resolve(workspace.root, source);
  }
}
