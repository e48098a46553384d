import { type AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { statOf } from '../system/files';
import { catalogue, findEntry, isOwnSkill, type LibraryEntry } from './catalogue';
import { skillsBelow } from './discovery/discover';
import type { Library } from './library';
import { readKnownPath, resolveSource } from './resolve';
import { SKILLS } from './skills';
import type { LibraryKind, ReadOptions, Source } from './source';
import { record, storeSource, storeSources } from './store-source';
import type { StoredSource } from './stored-items';

export interface ImportedItems {
  items: StoredSource[];
  warnings: string[];
  /** One bad file does not keep the others out. */
  failures: AssayError[];
}

/** Imports files and folders. A folder of skills gives them all. */
export async function importPaths<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  paths: readonly string[],
  options: ReadOptions & { name?: string | undefined; signal?: AbortSignal } = {},
): Promise<ImportedItems> {
  const sources: Source<Body>[] = [];
  const failures: AssayError[] = [];
  for (const path of paths) {
    const many =
      libraryKind.kind.name === 'skill' && (await statOf(path))?.isDirectory()
        ? await skillsBelow(path)
        : [];
    for (const one of many.length > 0 ? many : [path]) {
      options.signal?.throwIfAborted();
      await readKnownPath(library, libraryKind, one, options).then(
        (source) => sources.push({ ...source, givenName: options.name }),
        (error: unknown) => failures.push(toAssayError(error)),
      );
    }
  }
  return { ...(await importSources(library, libraryKind, sources)), failures };
}

export async function importSources<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  sources: readonly Source<Body>[],
): Promise<ImportedItems> {
  if (sources.length === 0) return { items: [], warnings: [], failures: [] };
  if (libraryKind.kind.name === 'skill') await recordNamesakes(library, libraryKind, sources);
  const items = await storeSources(library, libraryKind, sources, true);
  const warnings = sources.flatMap(({ name, warnings: own }, index) => {
    const { asset, besideFile, version = '' } = items[index] ?? {};
    const aside = besideFile
      ? [t`it is kept as ${version}, and ${besideFile} is unchanged until you restore that version`]
      : [];
    return [...own, ...(asset?.meta.conflicts ?? []), ...aside].map(
      (warning) => `${name}: ${warning}.`,
    );
  });
  return { items, warnings, failures: [] };
}

/** The user's own skill of that name gets its history first, so that it never takes over the import's. */
async function recordNamesakes<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  sources: readonly Source<Body>[],
): Promise<void> {
  const { entries } = await catalogue(library, 'skill');
  const files = new Set(sources.map(({ origin }) => 'file' in origin && origin.file));
  const names = new Set(sources.map(({ name }) => name));
  const namesakes = entries.filter(
    (one) => !one.asset && isOwnSkill(one) && names.has(one.name) && !files.has(one.file ?? ''),
  );
  // One that cannot be read says so when it is used.
  for (const entry of namesakes) await record(library, libraryKind, entry).catch(() => undefined);
}

/** A file that the library has not met yet is recorded, since a standing belongs to an item. */
export async function entryOfSkill(library: Library, reference: string): Promise<LibraryEntry> {
  return findEntry(library, 'skill', reference).catch(async (error: unknown) => {
    if (!(await statOf(reference))) throw error;
    const { asset } = await storeSource(
      library,
      SKILLS,
      await resolveSource(library, SKILLS, reference),
    );
    return findEntry(library, 'skill', asset.meta.id);
  });
}
