// Each clone of a shared workspace counts versions by itself, so after a git merge one number may
// stand for two contents. What a project recorded is therefore held against the content's hash.
import { groupBy } from '../base/values';
import type { LibraryEntry } from '../library/catalogue';
import { SKILL } from '../workspace/asset-kinds';
import { contentHash, versionDir } from '../workspace/assets';

/** A skill or baseline as a project froze it. */
export interface FrozenItem {
  id: string;
  name: string;
  version: string;
  hash: string;
}

const keyOf = ({ id, version }: FrozenItem): string => `${id} ${version}`;
const marked = ({ version, hash }: FrozenItem): string => `${version} (${hash.slice(0, 6)})`;

/** Names each by its number, and by its hash too where several of `all` go by that number. */
export function versionNamer(all: readonly FrozenItem[]): (item: FrozenItem) => string {
  const shared = new Set(
    groupBy(all, keyOf)
      .filter((same) => same.some(({ hash }) => hash !== same[0]?.hash))
      .flatMap((same) => same.map(keyOf)),
  );
  return (item) => (shared.has(keyOf(item)) ? marked(item) : item.version);
}

/** The same for skills, where a plain number always means the text that the library has under it. */
export function skillVersionNamer(
  all: readonly FrozenItem[],
  skills: readonly LibraryEntry[],
): (item: FrozenItem) => Promise<string> {
  const withoutLibrary = versionNamer(all);
  const hashes = new Map<string, Promise<string | undefined>>();
  return async (item) => {
    const asset = skills.find(({ id }) => id === item.id)?.asset;
    if (!asset) return withoutLibrary(item);
    const hashAt = (version: string): Promise<string | undefined> => {
      const key = keyOf({ ...item, version });
      const hash =
        hashes.get(key) ??
        versionDir(asset, version)
          .then(async (dir) => contentHash(SKILL, await SKILL.read(dir)))
          .catch(() => undefined);
      hashes.set(key, hash);
      return hash;
    };
    if ((await hashAt(asset.meta.version)) === item.hash) return asset.meta.version;
    const stored = /^v\d+$/.test(item.version) ? await hashAt(item.version) : undefined;
    if (stored === undefined) return withoutLibrary(item);
    return stored === item.hash ? item.version : marked(item);
  };
}
