import { isAssayError } from '../../base/errors';
import { testCase, type TestCase } from '../../formats/case';
import type { Asset } from '../../workspace/assets';
import { findEntry } from '../catalogue';
import type { Library } from '../library';
import { revise } from '../manage';
import { pasted } from '../source';
import { record, storeSource } from '../store-source';
import { BASELINES } from './baselines';
import { addCases } from './cases';

/** Adds a case to the baseline of this name, which is created if there is none. */
export async function addCaseTo(
  library: Library,
  name: string,
  fields: Partial<TestCase> & Pick<TestCase, 'input'>,
): Promise<Asset> {
  const added = [testCase.parse({ id: '', ...fields })];
  const entry = await findEntry(library, 'baseline', name).catch((error: unknown) => {
    if (!isAssayError(error) || error.code !== 'NOT_FOUND') throw error;
  });
  if (entry)
    return revise(library, BASELINES, (await record(library, BASELINES, entry)).dir, (body) =>
      addCases(body, added),
    );
  const source = pasted(name, '', addCases({ cases: [] }, added));
  return (await storeSource(library, BASELINES, source)).asset;
}
