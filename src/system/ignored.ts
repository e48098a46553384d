import { resolve } from 'node:path';
import { Repository } from './repository';

/** The files and whole folders below `dir` that git ignores. None outside a repository. */
export async function ignoredBelow(dir: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listing = await Repository.at(dir, process.env)
    .then((repository) => repository.git(args, { cwd: dir }))
    .catch(() => '');
  return listing.split('\0').flatMap((path) => (path ? resolve(dir, path) : []));
}
