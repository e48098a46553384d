import { isRecord } from '../base/values';
import { type BaselineFile, sourceSkill, type TestCase } from './case';
import { isBenchmark, readBenchmark } from './import/benchmarks';
import { type Document, readDocument, readDocumentBytes } from './import/document';
import { fieldOf, fieldsOf, textOf } from './import/fields';
import type { Folder } from './import/folder';
import type { ColumnChoice } from './import/input';
import { checkCaseCount } from './import/limits';
import { Notes, Refusal } from './import/notes';
import { CASE_FILE, isPluginCase, readPluginCase, readPluginFolders } from './import/plugin-eval';
import { isPromptfoo, readPromptfoo } from './import/promptfoo';
import { inlineReferences } from './import/promptfoo-files';
import { readRecords } from './import/records';
import { readScoring, withPlace } from './import/rubric';
import type { Parsed } from './parsed';

export interface ImportOptions extends ColumnChoice {
  /** The file's name. Content decides the format, and the extension only settles doubts. */
  name?: string;
  rubricIds?: readonly string[];
}

export interface Imported extends Parsed<BaselineFile> {
  /** Of a table with no expected answer: the unused columns, one of which may hold it. */
  spareColumns: string[];
}

const LIST_KEYS = [
  'cases',
  'evals',
  'queries',
  'test_cases',
  'testcases',
  'tests',
  'examples',
  'questions',
  'items',
  'data',
  '用例',
  '测试用例',
];
const TOP_KEYS = [
  'name',
  'skill_name',
  'description',
  'rubric',
  'rubric_weight',
  'source_skill',
  '$schema',
  'baseline_id',
  'version',
];

/** Reads cases from text in any format. Files that it refers to are not read. */
export function parseBaseline(text: string, options: ImportOptions = {}): Imported {
  const notes = new Notes();
  try {
    const document = readDocument(text, options.name ?? '', notes);
    return parsed(toBaseline(document, options, notes), notes);
  } catch (thrown) {
    return refused(thrown);
  }
}

/** Reads a file in any format, and the files of `folder` that its cases are made from. */
export async function importBaseline(
  bytes: Buffer,
  folder: Folder,
  options: ImportOptions = {},
): Promise<Imported> {
  const { name = '' } = options;
  const notes = new Notes();
  try {
    const document = await readDocumentBytes(bytes, name, notes);
    if (CASE_FILE.test(name) && isPluginCase(document.data)) {
      return await importPluginCases(folder, ['.']);
    }
    if (isPromptfoo(document.data)) {
      document.data = await inlineReferences(document.data, folder, notes);
    }
    return parsed(toBaseline(document, options, notes), notes);
  } catch (thrown) {
    return refused(thrown);
  }
}

/** Reads `claude plugin eval` cases, one from each of `dirs`. */
export async function importPluginCases(
  folder: Folder,
  dirs: readonly string[],
): Promise<Imported> {
  const notes = new Notes();
  try {
    return parsed(untitled(await readPluginFolders(folder, dirs, notes)), notes);
  } catch (thrown) {
    return refused(thrown);
  }
}

function toBaseline(document: Document, options: ImportOptions, notes: Notes): BaselineFile {
  const { data, rows } = document;
  const { rubricIds = [] } = options;
  if (isPromptfoo(data)) return readPromptfoo(data, { ...options, rows }, notes);
  if (isPluginCase(data)) return untitled([readPluginCase(data, 'case_001', notes)]);

  const { top, list } = unwrap(data, notes);
  checkCaseCount(list.length);
  const { rubric, rubric_weight, problems } = readScoring(top, rubricIds);
  for (const { severity, message } of problems.map(withPlace)) {
    if (severity === 'error') notes.error(message);
    else notes.warn(message);
  }
  const source = sourceSkill.safeParse(fieldsOf(top.source_skill));
  if (top.source_skill && !source.success) notes.unused(['source_skill']);
  const isCode = isBenchmark(list[0]);
  return {
    name: textOf(top.name) || (top.skill_name ? `${textOf(top.skill_name)} evals` : ''),
    description: textOf(top.description),
    rubric: rubric ?? rubricIds.find((id) => isCode && id === 'code'),
    rubric_weight,
    source_skill: source.data,
    cases: readRecords(isCode ? list.map(readBenchmark) : list, { ...options, rows }, notes),
  };
}

/** Finds the list of cases: the file itself, a list within it, or its one bare case. */
function unwrap(data: unknown, notes: Notes): { top: Record<string, unknown>; list: unknown[] } {
  if (Array.isArray(data)) return { top: {}, list: data };
  const top = fieldsOf(data);
  const isCase = isBenchmark(data) || Object.keys(top).some((key) => fieldOf(key) === 'input');
  // A bare case may have "examples" of its own.
  const key = LIST_KEYS.slice(0, isCase ? 2 : undefined).find((one) => Array.isArray(top[one]));
  if (key) {
    notes.unused(Object.keys(top).filter((one) => one !== key && !TOP_KEYS.includes(one)));
    return { top, list: top[key] as unknown[] };
  }
  if (isCase && isRecord(data)) return { top: {}, list: [data] };
  throw new Refusal('it has no "cases" or "evals" list');
}

function untitled(cases: TestCase[]): BaselineFile {
  return { name: '', description: '', cases };
}

function parsed(value: BaselineFile, notes: Notes): Imported {
  if (value.cases.length === 0) notes.error('it has no cases');
  return { value, problems: notes.problems(), spareColumns: notes.spareColumns };
}

function refused(thrown: unknown): Imported {
  if (!(thrown instanceof Refusal)) throw thrown;
  const { message, columns, choice } = thrown;
  return {
    value: untitled([]),
    problems: [{ severity: 'error', message, columns, choice }],
    spareColumns: [],
  };
}
