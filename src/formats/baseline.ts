import { posix } from 'node:path';
import { oneLine } from '../base/text';
import { isRecord } from '../base/values';
import { type Attachment, type BaselineFile, isHeld, sourceSkill, type TestCase } from './case';
import { type Document, readDocument, readDocumentBytes } from './import/document';
import { fieldOf, fieldsOf, textOf } from './import/fields';
import { type Folder, subfolder } from './import/folder';
import type { ColumnChoice } from './import/input';
import { checkCaseCount } from './import/limits';
import { Notes, Refusal } from './import/notes';
import { readRecords } from './import/records';
import { readScoring, withPlace } from './import/rubric';
import { isBenchmark, readBenchmark } from './import/suites/benchmarks';
import { readCaseFolders } from './import/suites/case-folders';
import { CODER_EVAL } from './import/suites/coder-eval';
import { CASE_FILE, isPluginCase, readPluginCase } from './import/suites/plugin-eval';
import { isPromptfoo, readPromptfoo } from './import/suites/promptfoo';
import { inlineReferences } from './import/suites/promptfoo-files';
import { SCENARIOS } from './import/suites/scenarios';
import type { SuiteFormat } from './import/suites/suite';
import { VALLY } from './import/suites/vally';
import { WAZA } from './import/suites/waza';
import { fromTwoLists } from './import/triggers';
import type { Parsed } from './parsed';

export interface ImportOptions extends ColumnChoice {
  /** The file's name. Content decides the format, and the extension only settles doubts. */
  name?: string;
  rubricIds?: readonly string[];
  /** The names of the skill that the file lies with. */
  skillNames?: readonly string[];
}

export interface ImportedBaseline extends Parsed<BaselineFile> {
  /** Of a table with no expected answer: the unused columns, one of which may hold it. */
  spareColumns: string[];
}

export const NO_CASES = 'it has no cases';

const FORMATS = [VALLY, SCENARIOS, WAZA, CODER_EVAL];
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
  'prompts',
  'scenarios',
  'tasks',
  'triggers',
  'expects',
  '用例',
  '测试用例',
];
const TOP_KEYS = [
  'name',
  'skill_name',
  'skill',
  'description',
  'rubric',
  'rubric_weight',
  'source_skill',
  '$schema',
  'baseline_id',
  'version',
];

/** Reads cases from text in any format. Files that it refers to are not read. */
export function parseBaseline(text: string, options: ImportOptions = {}): ImportedBaseline {
  const notes = new Notes();
  try {
    const document = readDocument(text, options.name ?? '', notes);
    return parsed(toBaseline(document, options, [], notes), notes);
  } catch (thrown) {
    return refused(thrown);
  }
}

/** Reads a file in any format, and the files of `folder` that its cases are made from. */
export function importBaseline(
  bytes: Buffer,
  folder: Folder,
  options: ImportOptions = {},
): Promise<ImportedBaseline> {
  return imported((notes) => readFile(bytes, folder, options, notes));
}

/** Reads one case from each of `dirs`: `claude plugin eval` cases, Tessl scenarios or Harbor tasks. */
export function importCaseFolders(
  folder: Folder,
  dirs: readonly string[],
): Promise<ImportedBaseline> {
  return imported(async (notes) => untitled(await readCaseFolders(folder, dirs, notes)));
}

/** Reads several files of a folder as one suite. One that cannot be read is skipped, with a note. */
export function importFiles(
  folder: Folder,
  paths: readonly string[],
  options: ImportOptions = {},
): Promise<ImportedBaseline> {
  return imported(async (notes) => {
    const cases: TestCase[] = [];
    for (const path of paths) {
      const { dir, base, name } = posix.parse(path);
      const own = new Notes();
      try {
        const bytes = (await folder.read(path)) ?? Buffer.alloc(0);
        const file = await readFile(bytes, subfolder(folder, dir), { ...options, name: base }, own);
        if (file.rubric) own.unused(['rubric']);
        notes.adopt(own);
        for (const one of file.cases) {
          // A number says nothing among the cases of other files.
          const isNumbered = /^(case_)?\d+$/.test(one.id);
          const id = !isNumbered ? one.id : file.cases.length > 1 ? `${name}/${one.id}` : name;
          const files = one.files.map((file) => startingAbove(dir, file));
          checkCaseCount(
            cases.push({ ...one, id, name: one.name === one.id ? id : one.name, files }),
          );
        }
      } catch (thrown) {
        if (!(thrown instanceof Refusal)) throw thrown;
        notes.warn(`${oneLine(path)} is skipped, because ${thrown.message}`);
      }
    }
    return untitled(cases);
  });
}

/** A file of a case in `dir`, as it is found from the folder above. */
function startingAbove(dir: string, file: Attachment): Attachment {
  if (dir === '' || isHeld(file)) return file;
  return { ...file, from: posix.join(dir, textOf(file.from ?? file.path)) };
}

async function imported(read: (notes: Notes) => Promise<BaselineFile>): Promise<ImportedBaseline> {
  const notes = new Notes();
  try {
    return parsed(await read(notes), notes);
  } catch (thrown) {
    return refused(thrown);
  }
}

async function readFile(
  bytes: Buffer,
  folder: Folder,
  options: ImportOptions,
  notes: Notes,
): Promise<BaselineFile> {
  const { name = '' } = options;
  const document = await readDocumentBytes(bytes, name, notes);
  const format = formatOf(document.data);
  if (format?.inline) document.data = await format.inline(fieldsOf(document.data), folder, notes);
  else if (CASE_FILE.test(name) && isPluginCase(document.data))
    return untitled(await readCaseFolders(folder, ['.'], notes));
  else if (isPromptfoo(document.data))
    document.data = await inlineReferences(document.data, folder, notes);
  return toBaseline(document, options, [folder.name, ...folder.above], notes);
}

function formatOf(data: unknown): SuiteFormat | undefined {
  const top = fieldsOf(data);
  return 'cases' in top || 'evals' in top ? undefined : FORMATS.find(({ fits }) => fits(top));
}

function toBaseline(
  { data: written, rows }: Document,
  options: ImportOptions,
  folders: string[],
  notes: Notes,
): BaselineFile {
  const { rubricIds = [], skillNames = [] } = options;
  const data =
    formatOf(written)?.reshape(fieldsOf(written), notes) ?? fromTwoLists(written) ?? written;
  const { skill_name, skill } = fieldsOf(data);
  const declared = [skill_name, skill].filter((one) => typeof one === 'string');
  const owner = { names: [...declared, ...skillNames], folders };
  if (isPromptfoo(data)) return readPromptfoo(data, { ...options, rows, owner }, notes);
  if (data === written && isPluginCase(data))
    return untitled([readPluginCase(data, 'case_001', notes)]);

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
    cases: readRecords(isCode ? list.map(readBenchmark) : list, { ...options, rows, owner }, notes),
  };
}

/** Finds the list of cases: the file itself, a list within it, or its one bare case. */
function unwrap(data: unknown, notes: Notes): { top: Record<string, unknown>; list: unknown[] } {
  if (Array.isArray(data)) return { top: {}, list: data };
  const top = fieldsOf(data);
  const isCase =
    isBenchmark(data) ||
    Array.isArray(top.messages ?? top.turns) ||
    Object.keys(top).some((key) => fieldOf(key) === 'input');
  // A bare case may have "examples" of its own.
  const key = LIST_KEYS.slice(0, isCase ? 2 : undefined).find((one) => Array.isArray(top[one]));
  if (key) {
    notes.unused(Object.keys(top).filter((one) => one !== key && !TOP_KEYS.includes(one)));
    const list = top[key] as unknown[];
    if (key === 'expects') {
      if (list.length > 1)
        notes.warn('the steps under "expects" build on each other, and are read as separate cases');
      for (const [name] of JSON.stringify(list).matchAll(/\{\{\w+\}\}/g))
        notes.warn('these placeholders are not filled in', name);
    }
    return { top, list };
  }
  if (isCase && isRecord(data)) return { top: {}, list: [data] };
  throw new Refusal('it has no "cases" or "evals" list');
}

function untitled(cases: TestCase[]): BaselineFile {
  return { name: '', description: '', cases };
}

function parsed(value: BaselineFile, notes: Notes): ImportedBaseline {
  if (value.cases.length === 0) notes.error(NO_CASES);
  return { value, problems: notes.problems(), spareColumns: notes.spareColumns };
}

function refused(thrown: unknown): ImportedBaseline {
  if (!(thrown instanceof Refusal)) throw thrown;
  const { message, columns, choice } = thrown;
  return {
    value: untitled([]),
    problems: [{ severity: 'error', message, columns, choice }],
    spareColumns: [],
  };
}
