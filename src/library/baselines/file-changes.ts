import pMap from 'p-map';
import type { LibraryEntry } from '../catalogue';
import type { Library } from '../library';
import { repairableSource } from '../resolve';
import { storeSource } from '../store-source';
import { BASELINES } from './baselines';

/** Marks the edited baselines whose files have changed too. That takes reading each file, so the catalogue does not. */
export function markChanged(entries: readonly LibraryEntry[]): Promise<LibraryEntry[]> {
  const mark = async (entry: LibraryEntry): Promise<LibraryEntry> => {
    if (!entry.divergedFrom) return entry;
    const source = await repairableSource(BASELINES, entry).catch(() => undefined);
    return source?.unmerged ? { ...entry, changed: true } : entry;
  };
  return pMap(entries, mark, { concurrency: 4 });
}

/**
 * Stores what has changed in a baseline's file, which unlike `record` is no use of its version.
 * Gives what the user should know of a baseline that has been edited on both sides.
 */
export async function takeInFile(library: Library, entry: LibraryEntry): Promise<string[]> {
  const source = await repairableSource(BASELINES, entry);
  if (source.unmerged || 'file' in source.origin) await storeSource(library, BASELINES, source);
  return 'asset' in source.origin ? source.warnings : [];
}
