import { isDeepStrictEqual } from 'node:util';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { groupBy, isRecord, unique } from '../base/values';
import { type BaselineFile, type TestCase, testCase } from './case';

type Cases = Omit<BaselineFile, 'name' | 'description'>;

/** `conflicts` says what was done wherever both sides changed one thing. */
export interface MergedBody<Body> {
  body: Body;
  conflicts: string[];
}

/**
 * Joins what the library and a file have each made of `base`. Where the two cannot be joined, the
 * result has both cases, since a case too many is seen and one too few is not.
 */
export function mergeCases(base: Cases, library: Cases, file: Cases): MergedBody<Cases> {
  const conflicts: string[] = [];
  const setting = <Key extends keyof Cases>(key: Key): Cases[Key] => {
    if (clashes(base[key], library[key], file[key]))
      conflicts.push(
        t`the library and the file both changed "${key}", and the library's is in use`,
      );
    return newer(base[key], library[key], file[key]);
  };
  const body = {
    rubric: setting('rubric'),
    rubric_weight: setting('rubric_weight'),
    source_skill: setting('source_skill'),
    cases: mergeLists(base.cases, library.cases, file.cases, conflicts),
  };
  return { body, conflicts };
}

function mergeLists(
  base: TestCase[],
  library: TestCase[],
  file: TestCase[],
  conflicts: string[],
): TestCase[] {
  const [wasOurs, wasTheirs] = [pair(library, base), pair(file, base)];
  const inFile = new Map([...wasTheirs].map(([now, was]) => [was, now]));
  const addedTwice = pair(
    library.filter((one) => !wasOurs.has(one)),
    file.filter((one) => !wasTheirs.has(one)),
    [byInput],
  );
  // A case of the file keeps the file's id, by which the next merge may have to know it.
  const taken = new Set(file.map(({ id }) => id));
  const apart = (one: TestCase): TestCase => {
    let { id } = one;
    for (let n = 2; taken.has(id); n++) id = `${one.id}_${n}`;
    taken.add(id);
    return withId(one, id);
  };

  const met = new Set<TestCase>();
  const kept = library.flatMap((ours): TestCase[] => {
    const was = wasOurs.get(ours);
    const theirs = was ? inFile.get(was) : addedTwice.get(ours);
    if (!theirs) {
      if (!was) return [apart(ours)];
      if (isUnedited(was, ours)) return [];
      conflicts.push(
        t`"${titleOf(ours)}" was edited in the library and deleted from the file, and is kept`,
      );
      return [apart(ours)];
    }
    met.add(theirs);
    const joined = mergeCase(was ?? testCase.parse({ id: '', input: ours.input }), ours, theirs);
    if (joined) return [joined];
    conflicts.push(
      t`"${titleOf(ours)}" was edited differently in the library and in the file, and both are kept; delete one`,
    );
    return [apart(ours), { ...theirs, name: t`${titleOf(theirs)} (from the file)` }];
  });
  const added = file.filter((theirs) => {
    const was = wasTheirs.get(theirs);
    if (met.has(theirs) || (was && isUnedited(was, theirs))) return false;
    if (was)
      conflicts.push(
        t`"${titleOf(theirs)}" was deleted from the library and edited in the file, and is back`,
      );
    return true;
  });
  return [...kept, ...added];
}

type CaseKey = (one: TestCase) => string;
const byInput: CaseKey = ({ input }) => input;

/** Each case's counterpart. The input comes before the id, which in many files is only a position. */
function pair(
  cases: readonly TestCase[],
  others: readonly TestCase[],
  keys: CaseKey[] = [({ id, input }) => `${id}\n${input}`, byInput, ({ id }) => id],
): Map<TestCase, TestCase> {
  const [pairs, free] = [new Map<TestCase, TestCase>(), new Set(others)];
  for (const keyOf of keys) {
    const waiting = new Map(
      groupBy([...free], keyOf).map((group) => [group[0] && keyOf(group[0]), group]),
    );
    for (const one of cases) {
      const other = pairs.has(one) ? undefined : waiting.get(keyOf(one))?.shift();
      if (!other) continue;
      pairs.set(one, other);
      free.delete(other);
    }
  }
  return pairs;
}

/** Field by field, and check by check. Undefined when both sides changed one field. */
function mergeCase(was: TestCase, ours: TestCase, theirs: TestCase): TestCase | undefined {
  const [a, b, c] = [withId(was, theirs.id), withId(ours, theirs.id), theirs];
  const fields = unique([...Object.keys(c), ...Object.keys(b)]).filter((key) => key !== 'checks');
  if (fields.some((key) => clashes(a[key], b[key], c[key]))) return undefined;
  const has = ({ checks }: TestCase, check: unknown): boolean =>
    checks.some((one) => same(one, check));
  const isRewrittenTwice = a.checks.some((one) => !has(b, one) && !has(c, one));
  const mustJoin = clashes(a.checks, b.checks, c.checks);
  if (mustJoin && isRewrittenTwice) return undefined;
  return {
    ...theirs,
    ...Object.fromEntries(fields.map((key) => [key, newer(a[key], b[key], c[key])])),
    checks: mustJoin
      ? [
          ...b.checks.filter((one) => has(c, one) || !has(a, one)),
          ...c.checks.filter((one) => !has(a, one) && !has(b, one)),
        ]
      : newer(a.checks, b.checks, c.checks),
  };
}

/** A name that only repeats the id goes with it. */
const withId = (one: TestCase, id: string): TestCase => ({
  ...one,
  id,
  name: one.name === one.id ? id : one.name,
});

const titleOf = ({ id, name, input }: TestCase): string =>
  oneLine(name && name !== id ? name : input, 40);

const isUnedited = (was: TestCase, now: TestCase): boolean => same(was, withId(now, was.id));

const clashes = (was: unknown, ours: unknown, theirs: unknown): boolean =>
  !same(was, ours) && !same(was, theirs) && !same(ours, theirs);

const newer = <T>(was: T, ours: T, theirs: T): T => (same(was, ours) ? theirs : ours);

/** What was just read may have undefined fields, which a stored case lacks. */
function same(a: unknown, b: unknown): boolean {
  if (isDeepStrictEqual(a, b)) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((one, index) => same(one, b[index]));
  if (!isRecord(a) || !isRecord(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}
