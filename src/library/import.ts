import { type AssayError, toAssayError } from '../base/errors';
import { statOf } from '../system/files';
import { skillsBelow } from './discovery/discover';
import type { Library } from './library';
import { readKnownPath } from './resolve';
import { type Shelved, shelveAll } from './shelve';
import type { ReadOptions, Shelf, Source } from './source';

export interface Imported {
  items: Shelved[];
  warnings: string[];
  /** One bad file does not keep the others out. */
  failures: AssayError[];
}

/** Imports files and folders. A folder of skills gives them all. */
export async function importPaths<Body>(
  library: Library,
  shelf: Shelf<Body>,
  paths: readonly string[],
  options: ReadOptions & { signal?: AbortSignal } = {},
): Promise<Imported> {
  const sources: Source<Body>[] = [];
  const failures: AssayError[] = [];
  for (const path of paths) {
    const many =
      shelf.kind.name === 'skill' && (await statOf(path))?.isDirectory()
        ? await skillsBelow(path)
        : [];
    for (const one of many.length > 0 ? many : [path]) {
      options.signal?.throwIfAborted();
      await readKnownPath(library, shelf, one, options).then(
        (source) => sources.push(source),
        (error: unknown) => failures.push(toAssayError(error)),
      );
    }
  }
  return { ...(await importSources(library, shelf, sources)), failures };
}

export async function importSources<Body>(
  library: Library,
  shelf: Shelf<Body>,
  sources: readonly Source<Body>[],
): Promise<Imported> {
  const copies = sources.map((source) => ({ ...source, isCopy: true }));
  return {
    items: sources.length > 0 ? await shelveAll(library, shelf, copies) : [],
    warnings: sources.flatMap(({ name, warnings }) =>
      warnings.map((warning) => `${name}: ${warning}.`),
    ),
    failures: [],
  };
}
