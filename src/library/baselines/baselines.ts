import { basename, dirname, join, parse, posix, resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf, oneLine, plural } from '../../base/text';
import {
  importBaseline,
  importCaseFolders,
  type ImportedBaseline,
  importFiles,
  parseBaseline,
} from '../../formats/baseline';
import { checkProblems } from '../../formats/checks/read';
import { MAX_BYTES } from '../../formats/import/limits';
import { CASE_PART, isCaseFolder } from '../../formats/import/suites/case-folders';
import { CASE_FILE } from '../../formats/import/suites/plugin-eval';
import { fieldText, parseSkill } from '../../formats/skill';
import { RUBRIC_IDS } from '../../grading/rubrics';
import { readUserFile, statOf, tooLarge } from '../../system/files';
import { BASELINE, type BaselineBody } from '../../workspace/asset-kinds';
import { nameDispenser } from '../../workspace/names';
import {
  type LibraryKind,
  readIfText,
  type ReadOptions,
  type Source,
  warningsOrThrow,
} from '../source';
import { readAttachments } from './attachments';
import { folderAt, namesAt, repositoryOf } from './baseline-files';
import { findSuite, type SuitePlace } from './find-suite';

export const BASELINES: LibraryKind<BaselineBody> = {
  kind: BASELINE,
  readPath: readBaseline,
  readText: readBaselineText,
  marksOf: ({ cases }) => new Set(cases.map(({ input }) => input)),
  // A table, pasted or in a file, holds only cases.
  completed: ({ body, origin }, before) =>
    !body.rubric && (!('file' in origin) || /\.(csv|tsv|xlsx)$/i.test(origin.file))
      ? { ...before, ...body, rubric: before.rubric }
      : body,
};

/** The file cannot be read until someone says which of `columns` is the input. */
export class AmbiguousColumnError extends AssayError<'AMBIGUOUS_COLUMN'> {
  constructor(
    message: string,
    readonly columns: string[],
  ) {
    super('AMBIGUOUS_COLUMN', message, t`Name the one that holds the input with --input-column.`);
  }
}

/** Reads pasted text. No file that it refers to is read. */
function readBaselineText(
  text: string,
  name?: string,
  options: ReadOptions = {},
): Source<BaselineBody> {
  if (Buffer.byteLength(text) > MAX_BYTES) throw tooLarge(t`The text`, MAX_BYTES);
  const parsed = parseBaseline(text, { ...options, name: t`the text`, rubricIds: RUBRIC_IDS });
  const { name: own, description } = parsed.value;
  const { body, serious, lesser } = usable(t`the text`, parsed);
  return {
    name: oneLine(name ?? (own || t`Pasted cases`), 100),
    description,
    body,
    warnings: [...serious, ...faultyChecks(body), ...lesser],
    ...spareIn(parsed),
    origin: { pasted: true },
  };
}

async function readBaseline(
  path: string,
  options: ReadOptions = {},
): Promise<Source<BaselineBody>> {
  const suite = await suiteAt(path);
  const place = suite.path;
  const isFolder = (suite.files ?? suite.caseDirs) !== undefined;
  const dir = isFolder ? resolve(place) : dirname(resolve(place));
  const parsed = await readSuite(suite, dir, options);
  const { body, serious, lesser } = usable(place, parsed);

  // skill-creator's paths start at the skill's folder.
  const roots = basename(dir) === 'evals' && !suite.caseDirs ? [dirname(dir), dir] : [dir];
  for (const one of roots.length > 1 ? body.cases : []) {
    one.files = one.files.map((file) =>
      typeof file.from === 'string' ? { ...file, from: posix.join('evals', file.from) } : file,
    );
  }
  const unattached = await readAttachments(body.cases, roots);
  return {
    name: oneLine(parsed.value.name || nameFromPath(resolve(place)), 100),
    description: parsed.value.description,
    body,
    warnings: [...serious, ...unattached, ...faultyChecks(body), ...lesser],
    ...spareIn(parsed),
    origin: {
      file: resolve(place),
      inputColumn: options.inputColumn,
      expectedColumn: options.expectedColumn,
    },
  };
}

async function suiteAt(path: string): Promise<SuitePlace> {
  const found = await statOf(path);
  if (!found?.isDirectory()) {
    const dir = dirname(path);
    const isPart = found && CASE_PART.test(basename(path)) && isCaseFolder(await namesAt(dir));
    return isPart ? { path: dir, caseDirs: ['.'] } : { path };
  }
  const suite = await findSuite(path, true);
  if (suite) return suite;
  throw new AssayError(
    'NOT_FOUND',
    t`${resolve(path)} has no evals.json, eval.yaml or cases.json, and no other files or folders of cases.`,
    t`Name the file that holds the cases.`,
  );
}

async function readSuite(
  { path, files, caseDirs }: SuitePlace,
  dir: string,
  given: ReadOptions,
): Promise<ImportedBaseline> {
  const repository = await repositoryOf(dir);
  // A case that is named alone still has the mocks of its suite.
  const isLoneCase = caseDirs !== undefined || CASE_FILE.test(basename(path));
  const isInEvals = isLoneCase && repository === dir && basename(dirname(dir)) === 'evals';
  const folder = folderAt(dir, isInEvals ? dirname(dir) : repository);
  if (caseDirs) return importCaseFolders(folder, caseDirs);
  const options = { ...given, rubricIds: RUBRIC_IDS, skillNames: await skillNamesAt(dir) };
  if (files) return importFiles(folder, files, options);
  const bytes = await readUserFile(path, MAX_BYTES);
  return importBaseline(bytes, folder, { ...options, name: basename(path) });
}

/** The names of the skill that a suite in `dir` lies with, if there is one. */
async function skillNamesAt(dir: string): Promise<string[]> {
  for (const at of [dir, dirname(dir), dirname(dirname(dir))]) {
    const text = await readIfText(join(at, 'SKILL.md'));
    if (text !== undefined)
      return [fieldText(parseSkill(text).value.fields, 'name') ?? '', basename(at)];
  }
  return [];
}

function spareIn({ spareColumns }: ImportedBaseline): { spareColumns?: string[] } {
  return spareColumns.length > 0 ? { spareColumns } : {};
}

/** `serious` warns of what loses a case or changes its meaning, and `lesser` of the rest. */
function usable(
  name: string,
  { value: { rubric, rubric_weight, source_skill, cases }, problems }: ImportedBaseline,
): { body: BaselineBody; serious: string[]; lesser: string[] } {
  for (const { message, columns, choice } of problems) {
    if (choice === 'expected') {
      const step = t`Name the one that holds the expected answer with --expected-column.`;
      throw new AssayError('AMBIGUOUS_COLUMN', t`In ${name}, ${message}.`, step);
    }
    if (columns?.length) throw new AmbiguousColumnError(t`In ${name}, ${message}.`, columns);
  }
  const grave = problems.filter(({ about }) => !about);
  const serious = warningsOrThrow(name, 'baseline', grave);
  const lesser = problems.filter(({ about }) => about).map(({ message }) => message);
  const idFor = nameDispenser();
  const distinct = cases.map((one) => ({ ...one, id: idFor(one.id) }));
  const renamed = distinct.filter(({ id }, index) => id !== cases[index]?.id).map(({ id }) => id);
  if (renamed.length > 0) lesser.unshift(t`repeated ids became ${listOf(renamed)}`);
  const optional = {
    ...(rubric_weight && { rubric_weight }),
    ...(source_skill && { source_skill }),
  };
  return { body: { rubric, ...optional, cases: distinct }, serious, lesser };
}

const FAULTS_LISTED = 10;

/** They are imported all the same, so that they can be mended in the editor. */
export function faultyChecks({ cases }: BaselineBody): string[] {
  const problems = checkProblems(cases);
  const more = problems.length - FAULTS_LISTED;
  return [
    ...problems.slice(0, FAULTS_LISTED).map((problem) => t`mend before a run: ${problem}`),
    ...(more > 0 ? [t`mend before a run: ${plural(more, 'more faulty check')}`] : []),
  ];
}

/** A name that every such file has says nothing, so its folder's goes with it. */
function nameFromPath(path: string): string {
  const { dir, name } = parse(path.replace(/\.gz$/i, ''));
  const owner = basename(/^eval(s|uate|uations)?$/.test(basename(dir)) ? dirname(dir) : dir);
  if (name === 'case') return basename(dir);
  return ['evals', 'eval', 'evaluations', 'cases', 'tests', 'promptfooconfig'].includes(name)
    ? `${owner} ${name}`
    : name;
}
