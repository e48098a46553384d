import { randomUUID } from 'node:crypto';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { Asset } from '../../workspace/assets';
import { activeTags, pendingTags, readTags, type Tags, writeTags } from '../../workspace/tags';
import type { LibraryEntry } from '../catalogue';
import type { Library } from '../library';
import { changeAsset } from '../manage';

export type TagChange =
  | { action: 'add' | 'remove' | 'reject'; value: string }
  /** `as` rewords the suggestion. */
  | { action: 'approve'; value: string; as?: string | undefined };

export const cleanTag = (value: string): string => oneLine(value.replace(/^\s*#/, ''), 40);
export const sameTag = (a: string, b: string): boolean =>
  cleanTag(a).toLowerCase() === cleanTag(b).toLowerCase();

/** All the changes are made, or none. Tags make no version. */
export function changeTags(
  library: Library,
  entry: LibraryEntry,
  changes: readonly TagChange[],
): Promise<Asset> {
  return changeAsset(library, entry, async (asset) => {
    const tags = await readTags(asset);
    for (const change of changes) apply(tags, change, entry.name);
    await writeTags(asset, tags);
    return asset;
  });
}

function apply(tags: Tags, change: TagChange, owner: string): void {
  const now = new Date().toISOString();
  const value = cleanTag((change.action === 'approve' ? change.as : undefined) ?? change.value);
  const isIt = (text: string): boolean => sameTag(text, change.value);
  const suggestions = tags.auto.filter((tag) => isIt(tag.value));
  if (value === '') throw new AssayError('BAD_USAGE', t`A tag cannot be blank.`);
  if (change.action === 'add') {
    if (!activeTags(tags).some(isIt))
      tags.manual.push({ id: randomUUID(), value, created_at: now });
    return;
  }

  const removing = change.action === 'remove';
  if (!(removing ? activeTags(tags) : pendingTags(tags)).some(isIt)) {
    throw new AssayError(
      'NOT_FOUND',
      t`"${owner}" has no ${removing ? t`tag` : t`suggested tag`} "${change.value}".`,
    );
  }
  if (removing) tags.manual = tags.manual.filter((tag) => !isIt(tag.value));
  // A rejected suggestion is kept, so that it is not made again.
  const verdict =
    change.action === 'approve'
      ? { status: 'approved', value, approved_at: now }
      : { status: 'rejected', rejected_at: now };
  for (const tag of suggestions) Object.assign(tag, verdict);
}
