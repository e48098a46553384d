import { basename, resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { exportBaseline, type ExportFormat } from '../../formats/export';
import { MAX_BYTES } from '../../formats/import/limits';
import { attachedSize } from '../../formats/packs';
import { updateAsset } from '../../workspace/assets';
import { findEntry } from '../catalogue';
import { withCopy } from '../history/originals';
import type { Library } from '../library';
import { sourcePathOf } from '../links';
import { changeAsset } from '../manage';
import { resolveSource, splitReference } from '../resolve';
import { MB } from '../source';
import { storeSource } from '../store-source';
import { BASELINES } from './baselines';

/** A baseline as the text of a file. With no format, the file's name decides. */
export async function exportCases(
  library: Library,
  reference: string,
  format?: ExportFormat,
  file = '',
): Promise<{ text: string; warnings: string[] }> {
  const { name, description, body } = await resolveSource(library, BASELINES, reference);
  if (attachedSize(body.cases) > MAX_BYTES)
    throw new AssayError(
      'TOO_LARGE',
      t`An export holds each case's own copy of its attached files, and those of "${name}" would be over ${MAX_BYTES / MB} MB.`,
      t`Share the suite's own folder, or export a project that ran on it.`,
    );
  const byName = /\.csv$/i.test(file) ? 'csv' : basename(file) === 'evals.json' ? 'evals' : 'json';
  const { value, problems } = exportBaseline(format ?? byName, { name, description, ...body });
  return { text: value, warnings: problems.map(({ message }) => message) };
}

/** A stored baseline remembers which version was exported and where to, so that the file's edits can be merged. */
export async function noteExport(library: Library, reference: string, file: string): Promise<void> {
  const { name } = splitReference(reference);
  const entry = await findEntry(library, 'baseline', name).catch(() => undefined);
  if (!entry) return;
  const path = sourcePathOf(library, resolve(file));
  if (path === entry.asset?.meta.source_path) return;
  const note = async (): Promise<void> => {
    const source = await resolveSource(library, BASELINES, reference);
    const { asset, version } = await storeSource(library, BASELINES, source);
    await changeAsset(library, { ...entry, asset }, (now) =>
      updateAsset(library.workspace, BASELINES.kind, now, withCopy(now.meta, path, version)),
    );
  };
  // The export is written, and is no less good for a workspace that is read-only.
  await note().catch(() => undefined);
}
