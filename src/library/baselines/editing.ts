// What the case editor reads and saves. A save always keeps all that was typed: what is finished
// goes into a version, and the rest lies beside it until it is finished too.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf } from '../../base/hash';
import { isBlank } from '../../base/text';
import { z } from '../../base/zod';
import type { TestCase } from '../../formats/case';
import { isError } from '../../formats/parsed';
import { BASELINE, type BaselineBody, casesFile } from '../../workspace/asset-kinds';
import { type Asset, readAsset, reviseAsset, sameBody, versionDir } from '../../workspace/assets';
import { unpackCases } from '../../workspace/attachments';
import { readJsonIfPresent, writeJson } from '../../workspace/storage';
import { changing, type Library } from '../library';
import { addCases, type EditedCases } from './cases';
import { FRESH_VERSION } from './diverged';

const unfinishedFile = z.object({
  /** A rubric and its weight as they were written, when either has a problem. */
  scoring: z
    .object({ rubric: z.unknown().optional(), rubric_weight: z.unknown().optional() })
    .optional(),
  /** The hash of the stored rubric and weight that `scoring` was written over. */
  over: z.string().optional(),
  /** The cases with no input, and their places. One that is not new has its files in the version. */
  cases: z.array(
    z.object({
      at: z.int(),
      isNew: z.boolean(),
      over: z.string().optional(),
      case: casesFile.shape.cases.element,
    }),
  ),
});

const unfinishedPath = ({ dir }: Asset): string => join(dir, 'unfinished.json');

const scoringHash = ({ rubric, rubric_weight }: BaselineBody): string =>
  hashOf([rubric ?? null, rubric_weight ?? null]);
const caseHash = (one: TestCase): string => hashOf({ ...one, files: [] });

type Editable = Omit<BaselineBody, keyof EditedCases['written']> & EditedCases['written'];

/** The latest version, with what was left unfinished in its place. That hides nothing that a Restore or a merge has changed since. */
export async function readForEditing(asset: Asset): Promise<Editable> {
  let body = await BASELINE.read(await versionDir(asset));
  const {
    scoring,
    over,
    cases = [],
  } = (await readJsonIfPresent(unfinishedPath(asset), unfinishedFile)) ?? {};
  const isStale = over !== undefined && over !== scoringHash(body);
  for (const { at, isNew, over: was, case: blank } of cases) {
    const index = isNew ? -1 : body.cases.findIndex(({ id }) => id === blank.id);
    const stored = body.cases[index];
    body =
      stored && (was === undefined || was === caseHash(stored))
        ? { ...body, cases: body.cases.with(index, { ...blank, files: stored.files }) }
        : addCases(body, await unpackCases([blank], asset.dir), at);
  }
  const { rubric, rubric_weight } = scoring && !isStale ? scoring : body;
  return { ...body, rubric, rubric_weight };
}

interface SaveOptions {
  /** Auto Save made it, so a later save may add to its version. */
  isAutomatic?: boolean;
  /** The baseline as the last save of this sitting left it. */
  last?: Asset | undefined;
}

/**
 * Stores an edit as the next version. It goes into the present one if Auto Save made that in this
 * sitting, and nothing has used it since.
 */
export function saveEdited(
  library: Library,
  dir: string,
  { body, scoring, written }: EditedCases,
  { isAutomatic = false, last }: SaveOptions = {},
): Promise<{ asset: Asset; isNewer: boolean; isFinished: boolean }> {
  return changing(library, async () => {
    const asset = await readAsset(dir);
    const before = await BASELINE.read(await versionDir(asset));
    const stored = new Map(before.cases.map((one) => [one.id, one]));
    const isFaulty = scoring.problems.some(isError);
    const { rubric, rubric_weight } = isFaulty ? before : body;
    const cases = body.cases.flatMap((one) =>
      isBlank(one.input) ? (stored.get(one.id) ?? []) : one,
    );
    const blanks = body.cases.flatMap((one, at) => {
      if (!isBlank(one.input)) return [];
      const was = stored.get(one.id);
      return {
        at,
        isNew: !was,
        over: was && caseHash(was),
        case: was ? { ...one, files: [] } : one,
      };
    });

    const isFinished = !isFaulty && blanks.length === 0;
    const unfinished = {
      scoring: isFaulty ? written : undefined,
      over: scoringHash(before),
      cases: blanks,
    };
    if (!isFinished) await writeJson(unfinishedPath(asset), unfinished);
    const after = { ...body, rubric, rubric_weight, cases: await unpackCases(cases, dir) };
    const isNewer = !sameBody(BASELINE, before, after);
    const details = { ...FRESH_VERSION, auto_saved: isAutomatic || undefined };
    const saved = isNewer
      ? await reviseAsset(
          library.workspace,
          BASELINE,
          asset,
          after,
          details,
          await isOpen(asset, last),
        )
      : asset;
    if (isFinished) await rm(unfinishedPath(asset), { force: true });
    return { asset: saved, isNewer, isFinished };
  });
}

async function isOpen(asset: Asset, last: Asset | undefined): Promise<boolean> {
  const { auto_saved = false, version, updated_at } = asset.meta;
  const isLast = version === last?.meta.version && updated_at === last.meta.updated_at;
  // A snapshot that a crash left would hide what is written in place.
  return auto_saved && isLast && (await versionDir(asset)) === asset.dir;
}
