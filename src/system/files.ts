import type { Stats } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { AssayError, messageOf, systemCode } from '../base/errors';
import { t } from '../base/l10n';
import { unique } from '../base/values';

function isAbsence(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(systemCode(error) ?? '');
}

/** The promise's value, or undefined when the path that it wanted is not there. */
export async function ifPresent<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

export function statOf(path: string): Promise<Stats | undefined> {
  return ifPresent(stat(path));
}

/** The names in a folder, sorted; none when it is missing. */
export async function namesIn(dir: string): Promise<string[]> {
  return ((await ifPresent(readdir(dir))) ?? []).sort();
}

export function tooLarge(what: string, maxBytes: number): AssayError {
  return new AssayError('TOO_LARGE', t`${what} is over the limit of ${maxBytes / 2 ** 20} MB.`);
}

/** Reads a file that the user named, with an error that says which file and why not. */
export async function readUserFile(path: string, maxBytes: number): Promise<Buffer> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw new AssayError('INVALID_FILE', t`${path} is not a file.`);
    if (found.size > maxBytes) throw tooLarge(path, maxBytes);
    return await readFile(path);
  } catch (error) {
    if (error instanceof AssayError) throw error;
    if (isAbsence(error)) throw new AssayError('NOT_FOUND', t`${path} does not exist.`);
    throw new AssayError('INVALID_FILE', t`${path} cannot be read: ${messageOf(error)}.`);
  }
}

export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Each of the paths once, without those that lie inside another. */
export function outermost(paths: readonly string[]): string[] {
  return unique(paths).filter(
    (path) => !paths.some((other) => other !== path && isInside(other, path)),
  );
}

/** Where `path` really leads from `root`, unless it is missing or a `..` or link leaves `root`. */
export async function realPathInside(root: string, path: string): Promise<string | undefined> {
  const real = await realpath(resolve(root, path)).catch(() => undefined);
  return real !== undefined && isInside(await realpath(root), real) ? real : undefined;
}

/** A relative path with forward slashes, as it is stored and shown on every system. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}
