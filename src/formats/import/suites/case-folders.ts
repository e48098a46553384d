import { posix } from 'node:path';
import type { TestCase } from '../../case';
import { type Folder, inTurn } from '../folder';
import { checkCaseCount } from '../limits';
import type { Notes } from '../notes';
import { readRecords } from '../records';
import { hasInstruction, isHarborTask, readHarborTask } from './harbor';
import { isPluginFolder, readPluginFolder } from './plugin-eval';
import { isTesslScenario, readTesslScenario } from './tessl';

/** Naming one of these files names the case whose folder it is in. */
export const CASE_PART = /^(prompt\.md|task\.md|criteria\.json|instruction\.md|task\.toml)$/i;

const NOT_CASES = /^(\.|(results|mocks|node_modules)$)/;
const MAX_GROUP_DEPTH = 3;

export function isCaseFolder(names: readonly string[]): boolean {
  return isPluginFolder(names) || isTesslScenario(names) || isHarborTask(names);
}

/** The folders at or below `dir` that are cases. */
export async function findCaseFolders(
  folder: Folder,
  isCase = isCaseFolder,
  dir = '.',
  depth = 0,
): Promise<string[]> {
  const names = await folder.list(dir);
  if (isCase(names)) return [dir];
  if (depth === MAX_GROUP_DEPTH) return [];
  const below = names.filter((one) => !NOT_CASES.test(one)).map((name) => posix.join(dir, name));
  const found = await inTurn(below, (one) => findCaseFolders(folder, isCase, one, depth + 1));
  return found.flat();
}

export async function readCaseFolders(
  folder: Folder,
  dirs: readonly string[],
  notes: Notes,
): Promise<TestCase[]> {
  checkCaseCount(dirs.length);
  const cases: TestCase[] = [];
  for (const dir of dirs) {
    const one = { folder, dir, id: dir === '.' ? folder.name : dir, names: await folder.list(dir) };
    if (isPluginFolder(one.names)) {
      cases.push(await readPluginFolder(one, notes));
      continue;
    }
    if (!hasInstruction(one.names)) {
      notes.warn('these tasks have no instruction.md, and are skipped', one.id);
      continue;
    }
    const read = isTesslScenario(one.names) ? readTesslScenario : readHarborTask;
    cases.push(...readRecords([await read(one, notes)], {}, notes));
  }
  return cases;
}
