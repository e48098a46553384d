import { isAssayError } from '../../base/errors';
import { unique } from '../../base/values';
import { type Mock, type Surroundings, testCase, type TestCase } from '../../formats/case';
import { nameOfStandIn } from '../../formats/surroundings/stand-ins';
import type { Asset } from '../../workspace/assets';
import { findEntry, type LibraryEntry } from '../catalogue';
import type { Library } from '../library';
import { revise } from '../manage';
import { pasted } from '../source';
import { record, storeSource } from '../store-source';
import { BASELINES } from './baselines';
import { addCases, editUnfinished, indexOfCase } from './cases';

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

/** Gives a stored case one more stand-in, or more hosts, unless it has them. */
export async function addToCase(
  library: Library,
  entry: LibraryEntry,
  caseId: string,
  { mocks = [], network = [] }: Pick<Surroundings, 'mocks' | 'network'>,
): Promise<Asset> {
  return revise(library, BASELINES, (await record(library, BASELINES, entry)).dir, (body) => {
    const index = indexOfCase(body, caseId);
    const { mocks: had = [], network: hosts = [] } = body.cases[index] ?? {};
    const isNew = (mock: Mock): boolean =>
      !had.some((one) => nameOfStandIn(one) === nameOfStandIn(mock) && one.when === mock.when);
    const fields = {
      ...(mocks.length > 0 && { mocks: [...had, ...mocks.filter(isNew)] }),
      ...(network.length > 0 && { network: unique([...hosts, ...network]) }),
    };
    return editUnfinished(body, { action: 'change', index, fields });
  });
}
