import { basename } from 'node:path';
import { exportBaseline, type ExportFormat } from '../../formats/export';
import type { Library } from '../library';
import { resolveSource } from '../resolve';
import { BASELINES } from './baselines';

/** A baseline as the text of a file. With no format, the file's name decides. */
export async function exportCases(
  library: Library,
  reference: string,
  format?: ExportFormat,
  file = '',
): Promise<{ text: string; warnings: string[] }> {
  const { name, description, body } = await resolveSource(library, BASELINES, reference);
  const byName = /\.csv$/i.test(file) ? 'csv' : basename(file) === 'evals.json' ? 'evals' : 'json';
  const { value, problems } = exportBaseline(format ?? byName, { name, description, ...body });
  return { text: value, warnings: problems.map(({ message }) => message) };
}
