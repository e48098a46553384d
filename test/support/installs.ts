import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { CLAUDE } from './api';
import { folder } from './files';

/** Links the project's own CLI into a folder, and returns the link. */
export function installCli(...dir) {
  const path = join(...dir, 'claude');
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(CLAUDE, path);
  return path;
}

/** Where a version of the official extension keeps its CLI. */
export const insideExtension = (version) =>
  `anthropic.claude-code-${version}-linux-x64/resources/native-binary`;

/** Variables under which no `claude` of this machine can be found. The PATH has only these programs. */
export function withoutOtherClis(...programs) {
  const PATH = folder();
  for (const name of programs) symlinkSync(which.sync(name), join(PATH, name));
  return { PATH, HOMEBREW_PREFIX: folder() };
}
