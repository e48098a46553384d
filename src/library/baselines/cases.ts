import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank } from '../../base/text';
import { isRecord } from '../../base/values';
import { describeIssues } from '../../base/zod';
import { type CaseEdit, surroundings, type TestCase } from '../../formats/case';
import { isCheckType, isOwnType } from '../../formats/import/check-types';
import { readCheck } from '../../formats/import/checks';
import { numberedId } from '../../formats/import/fields';
import { Notes } from '../../formats/import/notes';
import { readScoring, type Scoring, withPlace } from '../../formats/import/rubric';
import { parseJson } from '../../formats/json';
import { isError } from '../../formats/parsed';
import { type BaselineBody, casesFile } from '../../workspace/asset-kinds';
import { RUBRIC_IDS } from '../../grading/rubrics';

/** Past every number in use, so that a new case never takes an id that is there. */
export function nextCaseId(cases: readonly Pick<TestCase, 'id'>[]): string {
  const highest = cases.reduce(
    (most, { id }) => Math.max(most, Number(/^case_(\d{1,9})$/.exec(id)?.[1] ?? 0)),
    cases.length,
  );
  return numberedId(highest);
}

/** Adds cases, with new ids for those whose id is blank or taken. */
export function addCases(
  body: BaselineBody,
  added: readonly TestCase[],
  at = body.cases.length,
): BaselineBody {
  const all = [...body.cases];
  for (const [index, one] of added.entries()) {
    const id = one.id === '' || all.some((other) => other.id === one.id) ? nextCaseId(all) : one.id;
    all.splice(at + index, 0, { ...one, id, name: one.name || id });
  }
  return { ...body, cases: all };
}

export function editCases(body: BaselineBody, edit: CaseEdit): BaselineBody {
  const edited = editUnfinished(body, edit);
  return edit.action === 'add' || edit.action === 'change' ? checked(edited) : edited;
}

/** The same while a case is being typed, when it may have no input yet. */
export function editUnfinished(body: BaselineBody, edit: CaseEdit): BaselineBody {
  if (edit.action === 'add') {
    const { id } = edit.testCase;
    if (body.cases.some((one) => one.id === id))
      throw new AssayError('BAD_USAGE', t`There is already a case with the id "${id}".`);
    return addCases(body, [edit.testCase]);
  }
  const found = body.cases[edit.index];
  if (!found) throw new AssayError('NOT_FOUND', t`There is no case ${edit.index + 1}.`);
  switch (edit.action) {
    case 'change':
      return { ...body, cases: body.cases.with(edit.index, { ...found, ...edit.fields }) };
    case 'duplicate':
      return addCases(
        body,
        [{ ...found, name: found.name === found.id ? '' : t`${found.name} (copy)` }],
        edit.index + 1,
      );
    case 'delete':
      return { ...body, cases: body.cases.toSpliced(edit.index, 1) };
  }
}

export function indexOfCase({ cases }: BaselineBody, id: string): number {
  const index = cases.findIndex((one) => one.id === id);
  if (index < 0) throw new AssayError('NOT_FOUND', t`There is no case with the id "${id}".`);
  return index;
}

function checked(body: BaselineBody): BaselineBody {
  const blank = body.cases.find(({ input }) => isBlank(input));
  if (blank) throw new AssayError('BAD_USAGE', t`Case ${blank.id} has no input.`);
  return body;
}

/** Reads a stored baseline that the user has edited as JSON. Unlike an import, it keeps every field of a case. */
export function readEditedCases(text: string): BaselineBody {
  const { body, scoring } = readUnfinished(text);
  const faults = scoring.problems.filter(isError).map(withPlace);
  if (faults.length === 0) return checked(body);
  const causes = faults.slice(0, 3).map(({ message }) => message);
  throw new AssayError('INVALID_FILE', t`The rubric cannot be used: ${causes.join('; ')}.`);
}

const withoutScoring = casesFile.pick({ source_skill: true, cases: true });

export interface EditedCases {
  body: BaselineBody;
  scoring: Scoring;
  /** The scoring as the text has it, sound or not. */
  written: { rubric?: unknown; rubric_weight?: unknown };
}

/** The same while it is being edited, when a case may lack its input and the rubric its sense. */
export function readUnfinished(text: string): EditedCases {
  const { value, problems } = parseJson(text);
  const top = isRecord(value) ? value : {};
  const { data, error } = withoutScoring.safeParse(
    Array.isArray(top.cases) ? { ...top, cases: top.cases.map(fromHandWritten) } : value,
  );
  const cause = problems[0]?.message ?? (error && describeIssues(error));
  if (cause !== undefined || !data)
    throw new AssayError('INVALID_FILE', t`The cases cannot be read: ${cause ?? ''}.`);
  const named = data.cases.filter(({ id }) => id !== '');
  const withIds = data.cases.map((one) => {
    if (one.id !== '') return one;
    const id = nextCaseId(named);
    named.push({ ...one, id });
    return { ...one, id, name: one.name || id };
  });
  const scoring = readScoring(top, RUBRIC_IDS);
  const { rubric, rubric_weight } = scoring;
  const body = { rubric, rubric_weight, source_skill: data.source_skill, cases: withIds };
  return { body, scoring, written: { rubric: top.rubric, rubric_weight: top.rubric_weight } };
}

/** A check with no type, or with another tool's name for one, is read as on import. */
function inOurWords(check: unknown): unknown[] {
  if (!isRecord(check)) return [check];
  const { type } = check;
  const isForeign =
    typeof type === 'string' ? isCheckType(type) && !isOwnType(type) : type === undefined;
  return isForeign ? readCheck(check, new Notes()) : [check];
}

/** A key that has a field's name and another shape gets a name of its own, so that saving keeps its value. */
function asStored([key, written]: [string, unknown]): [string, unknown] {
  const value = key === 'setup' && isRecord(written) ? (written.command ?? written) : written;
  return surroundings.safeParse({ [key]: value }).success ? [key, value] : [`unused_${key}`, value];
}

/** By hand, a case needs no id, and its assertions and files may be plain strings. */
function fromHandWritten(entry: unknown): unknown {
  if (!isRecord(entry)) return entry;
  const { id = '', assertions = [], checks = [], files = [], ...rest } = entry;
  const expand = (list: unknown[], make: (text: string) => object): unknown[] =>
    list.flat().map((one) => (typeof one === 'string' ? make(one) : one));
  return {
    ...Object.fromEntries(Object.entries(rest).map(asStored)),
    id: typeof id === 'number' ? String(id) : id,
    checks: expand([checks, assertions], (text) => ({ type: 'assertion', text })).flatMap(
      inOurWords,
    ),
    files: expand([files], (path) => ({ path })),
  };
}
