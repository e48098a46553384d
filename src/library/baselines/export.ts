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

/** A stored baseline remembers where it was exported to, so that the file comes back as its next version. */
export async function noteExport(library: Library, reference: string, file: string): Promise<void> {
  const { name } = splitReference(reference);
  const entry = await findEntry(library, 'baseline', name).catch(() => undefined);
  if (!entry) return;
  const path = sourcePathOf(library, resolve(file));
  await changeAsset(
    library,
    entry,
    (asset) => updateAsset(library.workspace, BASELINES.kind, asset, withCopy(asset.meta, path)),
    // The export is written, and is no less good for a workspace that is read-only.
  ).catch(() => undefined);
}
