import { execFileSync } from 'node:child_process';
import { write } from './files';

const AUTHOR = ['-c', 'user.name=Author', '-c', 'user.email=author@example.com'];

export const git = (cwd, ...args) =>
  execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Writes the files, commits all that is there, and gives the commit. */
export function commit(cwd, message, files = {}) {
  git(write(cwd, files), 'init', '--quiet', '--initial-branch=main');
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(cwd, 'rev-parse', 'HEAD');
}
