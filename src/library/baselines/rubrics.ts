import { basename } from 'node:path';
import { AssayError, isAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { MAX_BYTES } from '../../formats/import/limits';
import { AUTOMATIC } from '../../formats/import/rubric';
import type { OwnRubric, RubricChoice } from '../../formats/rubric';
import { readRubricFile } from '../../formats/rubric-file';
import { readUserFile, statOf } from '../../system/files';
import type { BaselineBody } from '../../workspace/asset-kinds';
import { type Asset, listAssets } from '../../workspace/assets';
import { findEntry } from '../catalogue';
import type { Library } from '../library';
import { revise } from '../manage';
import { resolveSource, storedSource } from '../resolve';
import { type ReadOptions, warningsOrThrow } from '../source';
import { record, storeSource } from '../store-source';
import { BASELINES } from './baselines';
import { RUBRIC_IDS } from '../../grading/rubrics';

/** What the user named: a built-in rubric, a file that is or has a rubric, or a baseline that has one. */
export async function resolveRubric(library: Library, reference: string): Promise<RubricChoice> {
  return (await findRubric(library, reference)).rubric;
}

/** As `resolveRubric`, with what its file's author should know. */
async function findRubric(
  library: Library,
  reference: string,
): Promise<{ rubric: RubricChoice; warnings: string[] }> {
  const id = reference.trim().toLowerCase();
  if (RUBRIC_IDS.includes(id)) return { rubric: id, warnings: [] };
  const nextStep = t`Name a built-in rubric (${listOf(RUBRIC_IDS)}), a rubric's file, or a baseline that has a rubric.`;

  const found = await statOf(reference);
  if (found?.isFile()) {
    const bytes = await readUserFile(reference, MAX_BYTES);
    const { value, problems } = await readRubricFile(bytes, basename(reference), RUBRIC_IDS);
    const warnings = warningsOrThrow(reference, 'rubric', problems);
    if (value) return { rubric: value, warnings };
  }
  const { name, body } = await resolveSource(library, BASELINES, reference).catch(
    (error: unknown) => {
      const isUnknown =
        isAssayError(error) && error.code === 'NOT_FOUND' && !reference.includes('@');
      throw isUnknown
        ? new AssayError('BAD_USAGE', t`There is no rubric "${reference}".`, nextStep)
        : error;
    },
  );
  if (body.rubric) return { rubric: body.rubric, warnings: [] };
  throw new AssayError('BAD_USAGE', t`The baseline "${name}" names no rubric.`, nextStep);
}

/** The rubrics that stored baselines have of their own. */
export async function ownRubrics({
  workspace,
}: Library): Promise<{ baseline: string; rubric: OwnRubric }[]> {
  const found: { baseline: string; rubric: OwnRubric }[] = [];
  for (const asset of (await listAssets(workspace, BASELINES.kind)).items) {
    const { name, version } = asset.meta;
    const source = await storedSource(BASELINES, asset, version).catch(() => undefined);
    const rubric = source?.body.rubric;
    if (typeof rubric === 'object') found.push({ baseline: name, rubric });
  }
  return found;
}

/** A field that is there and undefined goes back to its default. */
export type ScoringChange = Pick<BaselineBody, 'rubric' | 'rubric_weight'>;

/** The change that a rubric's name and a weight ask for. Either may be `auto`, or left out. */
export async function scoringChange(
  library: Library,
  reference: string | undefined,
  weight: number | typeof AUTOMATIC | undefined,
): Promise<{ change: ScoringChange; warnings: string[] }> {
  const change: ScoringChange = {};
  if (weight !== undefined) change.rubric_weight = weight === AUTOMATIC ? undefined : weight;
  if (reference === undefined) return { change, warnings: [] };
  const found =
    reference.toLowerCase() === AUTOMATIC ? undefined : await findRubric(library, reference);
  return { change: { ...change, rubric: found?.rubric }, warnings: found?.warnings ?? [] };
}

/** Throws what `changeScoring` would for this reference, before a draft is paid for. */
export async function checkChangeable(
  library: Library,
  reference: string,
  options?: ReadOptions,
): Promise<void> {
  if (await statOf(reference)) await resolveSource(library, BASELINES, reference, options);
  else await findEntry(library, 'baseline', reference);
}

/** Stores the change as the baseline's next version. A file is imported first, and is not written. */
export async function changeScoring(
  library: Library,
  reference: string,
  change: ScoringChange,
  options?: ReadOptions,
): Promise<Asset> {
  const source =
    (await statOf(reference)) && (await resolveSource(library, BASELINES, reference, options));
  const { dir } = source
    ? (await storeSource(library, BASELINES, source)).asset
    : await record(library, BASELINES, await findEntry(library, 'baseline', reference));
  return revise(library, BASELINES, dir, (body) => ({ ...body, ...change }));
}
