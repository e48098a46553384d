import { basename, dirname, join, resolve } from 'node:path';
import { importBaseline, type ImportedBaseline, NO_CASES } from '../../formats/baseline';
import type { TestCase } from '../../formats/case';
import { findCaseFolders, isCaseFolder } from '../../formats/import/suites/case-folders';
import { isError } from '../../formats/parsed';
import { RUBRIC_IDS } from '../../grading/rubrics';
import { folderAt, namesAt, repositoryOf } from './baseline-files';

/** Where a suite is. `path` is its file, or else the folder that `files` and `caseDirs` start at. */
export interface SuitePlace {
  path: string;
  files?: string[];
  caseDirs?: string[];
  /** It asks only whether the skill loads. */
  isTriggers?: boolean;
}

/** The folders in which a skill keeps its suite, the likeliest first. */
const PLACES = ['evals', '.', 'eval', 'evaluations', 'evaluate/evals', 'tests'];
const CASE_GROUPS = ['.', 'scenarios', 'tasks', 'cases'];
const OWN_FILES = ['evals.json', 'cases.json'];
const SPEC = /^([^.].*[._-])?evals?\.ya?ml$/i;
const PROMPTFOO = /^promptfooconfig\.(ya?ml|json)$/;
const TRIGGERS = /^(?!\.).*trigger.*\.(jsonl?|ya?ml|csv)$/i;
const DATA =
  /^(?!\.|package(-lock)?\.json|(.*[._-])?(config|schema|results?)\.).*\.(jsonl?|ya?ml)$/i;
/** A folder of evals, or one for a skill within it. */
const FOR_EVALS = /(^|[/\\])eval(s|uations)?([/\\][^/\\]+){0,2}$/;
/** The data of unit tests has inputs and expected values too, but no prompts. */
const HAS_PROMPT = /\b((initial_)?prompt|should_trigger\w*|stimuli)"?\s*:/;

type Holding = 'answers' | 'triggers' | 'empty' | 'nothing';

/** The suite of a folder: one of answers if there is any, or else a trigger set. `isNamed` when the user chose the folder. */
export async function findSuite(dir: string, isNamed = false): Promise<SuitePlace | undefined> {
  let triggers: SuitePlace | undefined;
  let empty: SuitePlace | undefined;
  for await (const found of suitesIn(dir, isNamed)) {
    const suite = (found.files ?? found.caseDirs) ? found : await suiteInFile(found.path);
    if (suite && !suite.isTriggers) return suite;
    triggers ??= suite;
    if (!suite && isNamed) empty ??= found;
  }
  const path = triggers?.path ?? (await triggerFileIn(dir));
  return path === undefined ? empty : { path, isTriggers: true };
}

/** A file with a suite's name counts even when it is broken, so that its fault gets shown. An empty list only holds a place. */
export async function suiteInFile(path: string): Promise<SuitePlace | undefined> {
  const holding = await holdingOf(path);
  return holding === 'empty' ? undefined : { path, isTriggers: holding === 'triggers' };
}

export async function isTriggerFile(path: string): Promise<boolean> {
  const cases = casesOf(await importOf(path));
  return cases.length > 0 && cases.every(TRIGGERS.test(basename(path)) ? isLabelled : isQuery);
}

/** The trigger set that a folder keeps in a usual place. */
export async function triggerFileIn(dir: string): Promise<string | undefined> {
  for await (const { place, names } of placesIn(dir)) {
    const isForEvals = FOR_EVALS.test(resolve(place));
    const isUsual = (name: string): boolean =>
      OWN_FILES.includes(name) || (isForEvals && /^(eval_set|.*queries)\.json$/.test(name));
    const fitting = [...names.filter((name) => TRIGGERS.test(name)), ...names.filter(isUsual)];
    for (const name of fitting)
      if (await isTriggerFile(join(place, name))) return join(place, name);
  }
  return undefined;
}

async function* placesIn(dir: string): AsyncGenerator<{ place: string; names: string[] }> {
  const top = await namesAt(dir);
  for (const name of PLACES) {
    if (name === '.') yield { place: dir, names: top };
    else if (top.includes(name.replace(/\/.*/, '')))
      yield { place: join(dir, name), names: await namesAt(join(dir, name)) };
  }
}

async function* suitesIn(dir: string, isNamed: boolean): AsyncGenerator<SuitePlace> {
  const places = [];
  for await (const one of placesIn(dir)) places.push(one);
  const namesOf = new Map(places.map(({ place, names }) => [place, names]));
  for (const [place, name] of [
    [join(dir, 'evals'), 'evals.json'],
    [dir, 'evals.json'],
    [dir, 'cases.json'],
  ] as const) {
    if (namesOf.get(place)?.includes(name)) yield { path: join(place, name) };
  }
  for (const { place, names } of places) {
    // cases.json is also what unit tests call their data.
    const own = basename(place) === 'tests' ? ['evals.json'] : OWN_FILES;
    for (const name of own.filter((one) => names.includes(one))) yield { path: join(place, name) };
    const specs = names.filter((name) => SPEC.test(name));
    if (specs.length > 0) yield among(place, specs);
    const isChosen = isNamed && place === dir;
    const isSkill = names.some((name) => /^SKILL\.md$/i.test(name));
    const isTrusted = isChosen || (!isSkill && FOR_EVALS.test(resolve(place)));
    const configs = names
      .filter((name) => PROMPTFOO.test(name))
      .map((name) => ({ path: join(place, name) }));
    if (place === dir) yield* configs;
    if (isSkill && !isChosen) continue;
    const caseDirs = await findCaseFolders(
      folderAt(resolve(place)),
      isTrusted ? isCaseFolder : isSureCase,
    );
    if (caseDirs.length > 0) yield { path: place, caseDirs };
    if (place !== dir) yield* configs;
    const files = isSkill ? [] : await caseFilesIn(place, names, isTrusted);
    if (files.length > 0) yield among(place, files);
  }
}

/** Outside a folder of evals, a prompt.md alone may be anything. */
function isSureCase(names: readonly string[]): boolean {
  return isCaseFolder(
    names.includes('graders') ? names : names.filter((name) => !/^prompt\.md$/i.test(name)),
  );
}

function among(place: string, files: string[]): SuitePlace {
  const [only, other] = files;
  return only && !other ? { path: join(place, only) } : { path: place, files };
}

/** The files with cases in a folder, or else in its folder of scenarios or tasks. Broken ones go with them, to be reported. */
async function caseFilesIn(place: string, names: string[], isTrusted: boolean): Promise<string[]> {
  for (const group of CASE_GROUPS.filter((one) => one === '.' || names.includes(one))) {
    const files = (group === '.' ? names : await namesAt(join(place, group)))
      .filter((name) => DATA.test(name))
      .map((name) => (group === '.' ? name : `${group}/${name}`));
    const holdings: Holding[] = [];
    for (const file of files)
      holdings.push(await holdingOf(join(place, file), isTrusted ? undefined : HAS_PROMPT));
    // A file with one query may be one case of the suite, where a list of them is a set of its own.
    if (holdings.includes('answers')) return files.filter((_, at) => holdings[at] !== 'triggers');
  }
  return [];
}

const isLabelled = ({ should_trigger }: TestCase): boolean => should_trigger !== undefined;
const isQuery = (one: TestCase): boolean =>
  isLabelled(one) &&
  !one.expected_output &&
  one.checks.every(({ tool, unrun }) => tool === 'Skill' || unrun);

async function holdingOf(file: string, mark?: RegExp): Promise<Holding> {
  const imported = await importOf(file, mark);
  if (imported?.problems[0]?.message === NO_CASES) return 'empty';
  const cases = casesOf(imported);
  if (cases.length === 0) return 'nothing';
  return cases.every(isQuery) && (cases.length > 1 || TRIGGERS.test(basename(file)))
    ? 'triggers'
    : 'answers';
}

/** Undefined when the file cannot be read, or lacks the mark. */
async function importOf(file: string, mark?: RegExp): Promise<ImportedBaseline | undefined> {
  const [dir, name] = [dirname(resolve(file)), basename(file)];
  const folder = folderAt(dir, await repositoryOf(dir));
  const bytes = await folder.read(name).catch(() => undefined);
  if (!bytes || mark?.test(bytes.toString()) === false) return undefined;
  return importBaseline(bytes, folder, { name, rubricIds: RUBRIC_IDS }).catch(() => undefined);
}

function casesOf(imported: ImportedBaseline | undefined): TestCase[] {
  return !imported || imported.problems.some(isError) ? [] : imported.value.cases;
}
