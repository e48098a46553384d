import pMap from 'p-map';
import { groupBy } from '../../base/values';
import { READ_AT_ONCE } from '../../workspace/storage';
import { readIfText } from '../source';
import type { SkillLocation } from './discover';

type Listed = SkillLocation & { name: string; file?: string | undefined; archived: boolean };

const IN_DOCS = /^docs?\//;

/** Claude Code's own comes first, and another tool's folder or a translation last. */
function rankOf({ isUnloaded, group = '' }: Listed): number {
  if (!isUnloaded) return 0;
  return IN_DOCS.test(group) ? 3 : group.startsWith('.') ? 2 : 1;
}

/** Repositories keep one skill in a folder for each tool and each language. Checking every one would pay twice. */
export async function setCopiesAside(entries: readonly Listed[]): Promise<void> {
  const own = entries.filter(
    ({ file, place, isInstalled, setAside, archived }) =>
      file && place !== 'personal' && !isInstalled && !setAside && !archived,
  );
  const markAmong = async (namesakes: Listed[]): Promise<void> => {
    const texts = new Set<string | undefined>();
    for (const entry of namesakes.sort((a, b) => rankOf(a) - rankOf(b))) {
      const isTranslation = texts.size > 0 && IN_DOCS.test(entry.group ?? '');
      if (isTranslation || texts.size === texts.add(await readIfText(entry.file ?? '')).size)
        entry.setAside = 'copy';
    }
  };
  const groups = groupBy(own, ({ name }) => name).filter(({ length }) => length > 1);
  await pMap(groups, markAmong, READ_AT_ONCE);
}
