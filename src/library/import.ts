import { type AssayError, toAssayError } from '../base/errors';
import { statOf } from '../system/files';
import { skillsBelow } from './discovery/discover';
import type { Library } from './library';
import { readKnownPath } from './resolve';
import type { LibraryKind, ReadOptions, Source } from './source';
import { storeCopies, type StoredSource } from './store-source';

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
  options: ReadOptions & { signal?: AbortSignal } = {},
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
        (source) => sources.push(source),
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
  const items = sources.length > 0 ? await storeCopies(library, libraryKind, sources) : [];
  return {
    items,
    warnings: sources.flatMap(({ name, warnings }, index) =>
      [...warnings, ...(items[index]?.asset.meta.conflicts ?? [])].map(
        (warning) => `${name}: ${warning}.`,
      ),
    ),
    failures: [],
  };
}
