import { posix } from 'node:path';

/** Why a skill is listed apart, and not checked unless it is asked for. */
export type SetAside = 'fixture' | 'archive' | 'copy';

const FIXTURES = /\/_*(fixtures?|test[-_]?(data|fixtures?))_*\//i;
/** Right below `skills/`, such a name is a subject, as in skills/tests/flaky-hunter. */
const TESTS = /(?<!\/skills)\/_*(tests?|evals?|e2e)_*\//i;
const ARCHIVES = /\/[._]?(archived?|archives|deprecated|retired|old|backups?|attic|trash)\//i;
const MATERIAL = /^(assets|examples?|samples?|templates?)\//;

/** Goes by a path from the open folder. `parent` is the folder of the skill that it lies within, if any. */
export function setAsideBy(path: string, parent: string | undefined): SetAside | undefined {
  const own = `/${posix.dirname(path)}/`;
  // A skill may itself be called "test" or "archive".
  const above = /\/skill\.md$/i.test(path) ? own.replace(/[^/]+\/$/, '') : own;
  // skill-creator keeps a skill's earlier text in skill-snapshot while it compares.
  if (ARCHIVES.test(above) || own.includes('/skill-snapshot/')) return 'archive';
  const isMaterial = parent !== undefined && MATERIAL.test(posix.relative(parent, path));
  return FIXTURES.test(own) || TESTS.test(above) || isMaterial ? 'fixture' : undefined;
}

/** A folder of tests may well have instructions of its own. */
export function instructionsSetAside(path: string): SetAside | undefined {
  return ARCHIVES.test(`/${path}`) ? 'archive' : FIXTURES.test(`/${path}`) ? 'fixture' : undefined;
}
