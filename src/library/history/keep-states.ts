import { join } from 'node:path';
import pMap, { pMapSkip } from 'p-map';
import { statOf } from '../../system/files';
import type { SkillBody } from '../../workspace/asset-kinds';
import { listVersions } from '../../workspace/assets';
import { READ_AT_ONCE, removeFolder } from '../../workspace/storage';
import type { Library } from '../library';
import { isWrittenSince } from '../links';
import { SKILLS } from '../skills';
import { MB, type Source } from '../source';
import { storeSources } from '../store-source';
import { savesIn } from './saved-states';

/** For each skill, besides its first. One with large supporting files gets fewer. */
const STATES = { most: 200, least: 5, bytes: 100 * MB };

/** Adds these states of skills to `Library.saves`, outside the user's folder. True when a file's history has grown. */
export async function keepStates(
  library: Library,
  sources: readonly Source<SkillBody>[],
): Promise<boolean> {
  if (!library.saves || sources.length === 0) return false;
  const savesOf = await savesIn(library);
  const before = sources.map(({ origin }) => savesOf('file' in origin ? origin.file : undefined));
  const stored = await storeSources({ ...library, workspace: library.saves }, SKILLS, sources);
  for (const [index, { asset, change }] of stored.entries()) {
    if (change !== 'updated') continue;
    const files = Object.values(sources[index]?.body.files ?? {});
    const bytes = files.reduce((sum, { length }) => sum + length, 1);
    const room = Math.max(STATES.least, Math.min(STATES.most, Math.floor(STATES.bytes / bytes)));
    for (const { version } of (await listVersions(asset)).slice(room, -1))
      await removeFolder(join(asset.dir, 'history', version));
  }
  return stored.some(
    ({ asset }, index) => asset.meta.version !== (before[index]?.meta.version ?? 'v1'),
  );
}

/** Those of the files that have no saved state, or were written after their last. */
export async function unkept(library: Library, files: readonly string[]): Promise<string[]> {
  const savesOf = await savesIn(library);
  const ifUnkept = async (file: string): Promise<string | typeof pMapSkip> => {
    const meta = savesOf(file)?.meta;
    return !meta || isWrittenSince((await statOf(file))?.mtimeMs ?? 0, meta) ? file : pMapSkip;
  };
  return pMap(files, ifUnkept, READ_AT_ONCE);
}
