import { dirname, join, resolve } from 'node:path';
import { hashOf } from '../base/hash';
import { isInside, portablePath, realPathInside, statOf } from '../system/files';
import type { AssetKind, AssetMeta } from '../workspace/asset-kinds';
import { discoverSkills, type Discovery } from './discovery/discover';
import type { Library } from './library';
import { peekSkill } from './skills';
import type { Source } from './source';

const HOME_PREFIX = '~/.claude/';
const HIDDEN = /(^|\/)\.(?!claude\/|agents\/|github\/)/;

/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;

/** Whether a file of this time may have been written after an item's latest version. */
export function isWrittenSince(timeMs: number, { updated_at = '' }: AssetMeta): boolean {
  return !(timeMs < Date.parse(updated_at) - CLOCK_SLACK_MS);
}

/** A file keeps one id, before it is first recorded and after. An item that moved away keeps its own. */
export function idFor(sourcePath: string, taken: ReadonlySet<string>): string {
  const id = hashOf(sourcePath).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  return taken.has(id) ? idFor(id, taken) : id;
}

/** How a file is named in the workspace: never by a path of this machine. */
export function sourcePathOf({ workspace, claudeHome }: Library, file: string): string {
  return isInside(claudeHome, file)
    ? HOME_PREFIX + portablePath(claudeHome, file)
    : portablePath(workspace.root, file);
}

/** The ties between stored items of one kind and the user's files. */
export class Links {
  private readonly peeked = new Map<string, ReturnType<typeof peekSkill>>();

  private constructor(
    readonly library: Library,
    readonly kind: AssetKind<unknown>['name'],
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

  /** The file that an item followed, if it is no longer there. A download may go unmissed. */
  async lost(meta: AssetMeta): Promise<string | undefined> {
    const path = this.pathOf(meta);
    const places = [...this.roots, this.library.claudeHome];
    if (!path || !places.some((root) => isInside(root, path))) return undefined;
    return (await statOf(path).catch(() => true)) ? undefined : path;
  }

  /** Reads each skill's file once. */
  peek(file: string): ReturnType<typeof peekSkill> {
    const reading = this.peeked.get(file) ?? peekSkill(file);
    this.peeked.set(file, reading);
    return reading;
  }

  private get roots(): string[] {
    const { folder, otherFolders = [], workspace } = this.library;
    return [folder, ...otherFolders, dirname(workspace.root)];
  }

  pathOf({ source_path: source }: AssetMeta): string | undefined {
    const { claudeHome, workspace } = this.library;
    return source?.startsWith(HOME_PREFIX)
      ? join(claudeHome, source.slice(HOME_PREFIX.length))
      : source && resolve(workspace.root, source);
  }
}

/** The user's file or folder that a source stands for, in whichever version. */
export async function placeOfSource(
  library: Library,
  kind: AssetKind<unknown>['name'],
  { origin }: Pick<Source<unknown>, 'origin'>,
): Promise<string | undefined> {
  if (!('asset' in origin)) return 'file' in origin ? origin.file : undefined;
  if (!origin.asset.meta.source_path) return undefined;
  const links = await Links.of(library, kind);
  const path = links.pathOf(origin.asset.meta);
  return path && (await links.mayFollow(path)) ? path : undefined;
}
