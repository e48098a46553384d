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
export function bytesOf({ content, base64 }: Attachment): Buffer | undefined {
  const bytes = base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  if (content === undefined) return bytes;
  return bytes && textOf(bytes) === content ? bytes : Buffer.from(content);
}

/** Adds a file in place of whatever is in its way. */
export function putFile<T>(folder: Map<string, T>, path: string, content: T): void {
  for (const other of folder.keys()) {
    if (`${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`)) folder.delete(other);
  }
  folder.set(path, content);
}

/** Text files laid over a folder that was read from a disk, a later one replacing an earlier one. */
export function folderOf(
  files: readonly Attachment[],
  base: ReadonlyMap<string, Buffer> = new Map(),
): Map<string, string | Buffer> {
  // Such a folder's names are legal on this system, even with a colon.
  const inside = [...base].filter(([path]) => !/(^|[/\\])\.\.([/\\]|$)/.test(path));
  const folder = new Map<string, string | Buffer>(inside);
  for (const file of files) {
    const [path, { content, base64 }] = [safePath(file.path), file];
    if (content === undefined || path === undefined) continue;
    putFile(folder, path, base64 === undefined ? content : (bytesOf(file) ?? content));
  }
  return folder;
}
