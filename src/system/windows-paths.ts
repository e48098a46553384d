import { escapeRegExp } from '../formats/checks/patterns';

const DRIVE = /^([a-z]):/i;
/** The folders that go on from a path in a text. Their names neither start nor end with a space. */
const FOLDERS_BELOW = String.raw`(?:(?! )[^\\/:*?"<>|'\x60;,\r\n\t]{1,255}(?<! )[\\/]+)*`;

/** Whether it starts at a drive or a share. */
export const isWindowsPath = (path: string): boolean => /^([a-z]:|\\)\\/i.test(path);

/** A path as Git Bash has it: /c/Users for C:\Users. Those of other systems stay as they are. */
export function gitBashPath(path: string): string {
  if (!isWindowsPath(path)) return path;
  return path.replaceAll('\\', '/').replace(DRIVE, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/**
 * Finds a path in a text, between the patterns `before` and `after`. One of Windows is also found
 * with forward or doubled slashes, in another case, and as Git Bash has it.
 */
export function pathPattern(path: string, { before = '', after = '' } = {}): RegExp {
  if (!isWindowsPath(path)) return new RegExp(before + escapeRegExp(path) + after, 'g');
  const names = path.split(/\\+/).map(escapeRegExp);
  const source = names.join(String.raw`[\\/]+`).replace(DRIVE, '(?:$1:|/$1)');
  return new RegExp(before + source + after, 'gi');
}

/** The text with `alias` in place of `path`, and with forward slashes in what lies below it. */
export function withAlias(text: string, path: string, alias: string): string {
  if (!isWindowsPath(path)) return text.replaceAll(path, alias);
  const after = String.raw`((?:(?<=[\\/])|[\\/]+)${FOLDERS_BELOW})?`;
  return text.replace(
    pathPattern(path, { after }),
    (_, below: string | undefined) => alias + (below ?? '').replace(/[\\/]+/g, '/'),
  );
}
