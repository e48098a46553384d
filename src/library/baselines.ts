import { basename, dirname, join, parse, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf, oneLine, plural } from '../base/text';
import {
  importBaseline,
  type Imported,
  importPluginCases,
  parseBaseline,
} from '../formats/baseline';
import { checkProblems } from '../formats/checks/read';
import { MAX_BYTES } from '../formats/import/limits';
import { findPluginCases, PROMPT_FILE } from '../formats/import/plugin-eval';
import { RUBRICS } from '../grading/rubrics';
import { readUserFile, statOf, tooLarge } from '../system/files';
import { BASELINE, type BaselineBody } from '../workspace/asset-kinds';
import { nameDispenser } from '../workspace/names';
import { readAttachments } from './attachments';
import { folderAt, repositoryOf } from './baseline-files';
import { type ReadOptions, type Shelf, type Source, warningsOrThrow } from './source';

export const BASELINES: Shelf<BaselineBody> = {
  kind: BASELINE,
  readPath: readBaseline,
  readText: readBaselineText,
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

const USUAL_PLACES = ['evals/evals.json', 'evals.json', 'cases.json'];
const PROMPTFOO_CONFIGS = ['promptfooconfig.yaml', 'promptfooconfig.yml', 'promptfooconfig.json'];
export const RUBRIC_IDS = RUBRICS.map(({ id }) => id);

/** The cases that a folder keeps in a usual place: a file, or `evals/` with a folder for each. */
export async function baselineFileIn(dir: string): Promise<string | undefined> {
  const file = await firstIn(dir, USUAL_PLACES);
  if (file) return file;
  const cases = await findPluginCases(folderAt(resolve(dir)), 'evals');
  return cases.length > 0 ? join(dir, 'evals') : undefined;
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
  const place = (await statOf(path))?.isDirectory()
    ? ((await baselineFileIn(path)) ?? (await firstIn(path, PROMPTFOO_CONFIGS)) ?? path)
    : path;
  const found = await statOf(place);
  const isFolder = found?.isDirectory() ?? false;
  const dir = isFolder ? resolve(place) : dirname(resolve(place));
  const isPlugin = isFolder || (found !== undefined && PROMPT_FILE.test(basename(place)));
  const parsed = isPlugin ? await readCaseFolders(dir) : await readFile(place, dir, options);
  const { body, serious, lesser } = usable(place, parsed);

  // skill-creator's paths start at the skill's folder.
  const roots = basename(dir) === 'evals' && !isPlugin ? [dirname(dir), dir] : [dir];
  const unattached = await readAttachments(body.cases, roots);
  return {
    name: oneLine(parsed.value.name || nameFromPath(isPlugin ? dir : resolve(place)), 100),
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

async function readFile(file: string, dir: string, options: ReadOptions): Promise<Imported> {
  const bytes = await readUserFile(file, MAX_BYTES);
  const folder = folderAt(dir, await repositoryOf(dir));
  return importBaseline(bytes, folder, { ...options, name: basename(file), rubricIds: RUBRIC_IDS });
}

async function readCaseFolders(dir: string): Promise<Imported> {
  const folder = folderAt(dir);
  const cases = await findPluginCases(folder);
  if (cases.length > 0) return importPluginCases(folder, cases);
  throw new AssayError(
    'NOT_FOUND',
    t`${dir} has none of ${USUAL_PLACES.join(', ')}, and no folder with a prompt.md or case.yaml.`,
    t`Name the file that holds the cases.`,
  );
}

function spareIn({ spareColumns }: Imported): { spareColumns?: string[] } {
  return spareColumns.length > 0 ? { spareColumns } : {};
}

/** `serious` warns of what loses a case or changes its meaning, and `lesser` of the rest. */
function usable(
  name: string,
  { value: { rubric, rubric_weight, source_skill, cases }, problems }: Imported,
): { body: BaselineBody; serious: string[]; lesser: string[] } {
  for (const { message, columns, choice } of problems) {
    if (choice === 'expected') {
      const step = t`Name the one that holds the expected answer with --expected-column.`;
      throw new AssayError('AMBIGUOUS_COLUMN', t`In ${name}, ${message}.`, step);
    }
    if (columns?.length) throw new AmbiguousColumnError(t`In ${name}, ${message}.`, columns);
  }
  const serious = warningsOrThrow(
    name,
    'baseline',
    problems.filter(({ about }) => !about),
  );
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
  const owner = basename(basename(dir) === 'evals' ? dirname(dir) : dir);
  if (name === 'case') return basename(dir);
  return ['evals', 'cases', 'tests', 'promptfooconfig'].includes(name) ? `${owner} ${name}` : name;
}

async function firstIn(dir: string, places: readonly string[]): Promise<string | undefined> {
  for (const place of places) {
    if (await statOf(join(dir, place))) return join(dir, place);
  }
  return undefined;
}
