import { join } from 'node:path';
import { isInside, portablePath, statOf } from '../../system/files';
import { gitListing } from '../../system/git';
import { homeOf } from '../../system/sandbox/programs';

/** Whole names of the files and folders that usually hold credentials. A template such as `.env.example` holds none. */
const CREDENTIALS = [
  String.raw`[^/]*\.env`,
  String.raw`\.env[._-](?![^/]*(example|sample|template|dist))[^/]+`,
  String.raw`\.(envrc|dev\.vars|npmrc|pypirc|netrc|pgpass|git-credentials|credentials\.json|secrets?)`,
  String.raw`\.(ssh|aws|azure|gnupg|kube|docker|config/(gh|gcloud))`,
  String.raw`\.(claude/settings[^/]*|claude\.json|mcp\.json)`,
  String.raw`id_(rsa|dsa|ecdsa|ed25519)`,
];
const CLUTTER = String.raw`node_modules|__pycache__|\.venv|\.DS_Store|\.(pytest|mypy|ruff)_cache`;
const USUALLY_IGNORED = new RegExp(`(^|/)(${[...CREDENTIALS, CLUTTER].join('|')})(/|$)`, 'i');

/** Git ignores it, or git does not track it and it has the name of a secret or a cache. */
export type Privacy = 'ignored' | 'named';

/**
 * Asks git once about all that is below `scope`, and returns what tells why a real path must not
 * be attached. `roots` are the real folders of the suite.
 */
export async function privacyBelow(
  repository: string,
  scope: string,
  roots: readonly string[],
): Promise<(path: string) => Privacy | undefined> {
  const listing = (await statOf(join(repository, '.git'))) ? await gitListing(scope) : undefined;
  const { tracked = [], untracked = [] } = listing ?? {};
  const listed = new Set([...tracked, ...untracked].map((path) => path.normalize()));
  const [kept, shown] = [withFolders(tracked), withFolders([...listed])];
  const nameOf = (path: string): string => portablePath(scope, path).normalize();
  // Where git ignores the suite itself, that says nothing about any one of its files.
  const ignoredRoots = roots.filter((root) => !shown.has(nameOf(root)));
  const home = await homeOf(process.env);
  const isHiddenAtHome = (path: string): boolean =>
    isInside(scope, home) && isInside(home, path) && portablePath(home, path).startsWith('.');

  return (path) => {
    const name = nameOf(path);
    if (kept.has(name)) return undefined;
    // Git lists a repository within its own as one entry, and does not look inside.
    const isShown = shown.has(name) || foldersAbove(name).some((dir) => listed.has(dir));
    const root = roots.findLast((dir) => isInside(dir, path));
    const isJudged = listing && isInside(scope, path) && !(root && ignoredRoots.includes(root));
    if (isJudged && !isShown) return 'ignored';
    const isNamed = USUALLY_IGNORED.test(portablePath(root ?? scope, path)) || isHiddenAtHome(path);
    return isNamed ? 'named' : undefined;
  };
}

function withFolders(paths: readonly string[]): Set<string> {
  return new Set(
    paths.map((path) => path.normalize()).flatMap((path) => [path, ...foldersAbove(path)]),
  );
}

/** "", "a" and "a/b", for a/b/c. */
function foldersAbove(path: string): string[] {
  return ['', ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))];
}
