import { memoised } from '../base/memo';
import type { Attachment } from '../formats/case';
import { decodeText } from '../formats/decode';

/** The path with forward slashes, unless it could lead out of a folder on some system. */
export function safePath(written: string): string | undefined {
  const parts = written.split(/[/\\]/).filter((part) => part !== '.');
  const safe =
    parts.length > 0 && parts.every((part) => /^(?!\.\.$)[^\p{Cc}:]{1,255}$/u.test(part));
  return safe ? parts.join('/') : undefined;
}

/** What the bytes read as, if they can be read as text. */
export function textOf(bytes: Buffer): string | undefined {
  const { value, problems } = decodeText(bytes);
  return problems.some(({ severity }) => severity === 'error') ? undefined : value;
}

/**
 * A text that is not plain UTF-8 has both its `content` and its bytes. Once the two disagree, the
 * text has been edited, and the text is what the user sees and consents to.
 */
export const bytesOf = memoised(({ content, base64 }: Attachment): Buffer | undefined => {
  const bytes = base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  if (content === undefined) return bytes;
  return bytes && textOf(bytes) === content ? bytes : Buffer.from(content);
});

/** "a/" and "a/b/", for a/b/c. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

/** A folder of these files, each in place of whatever earlier one is in its way. */
export function layOver<T>(files: Iterable<readonly [string, T]>): Map<string, T> {
  const [laid, folders] = [new Map<string, T>(), new Set<string>()];
  for (const [path, content] of files) {
    if (folders.delete(`${path}/`))
      for (const other of laid.keys()) if (other.startsWith(`${path}/`)) laid.delete(other);
    for (const folder of foldersOf(path)) {
      folders.add(folder);
      laid.delete(folder.slice(0, -1));
    }
    laid.delete(path);
    laid.set(path, content);
  }
  return laid;
}

/** Text files laid over a folder that was read from a disk, a later one replacing an earlier one. */
export function folderOf(
  files: readonly Attachment[],
  base: ReadonlyMap<string, Buffer> = new Map(),
): Map<string, string | Buffer> {
  // Such a folder's names are legal on this system, even with a colon.
  const inside = [...base].filter(([path]) => !/(^|[/\\])\.\.([/\\]|$)/.test(path));
  const texts = files.flatMap((file) => {
    const [path, { content, base64 }] = [safePath(file.path), file];
    if (content === undefined || path === undefined) return [];
    return [[path, base64 === undefined ? content : (bytesOf(file) ?? content)] as const];
  });
  return layOver<string | Buffer>([...inside, ...texts]);
}
