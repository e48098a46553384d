import { resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { decodeText } from '../formats/decode';
import type { NeedKind } from '../formats/needs/need';
import { isError, type Parsed, type Problem } from '../formats/parsed';
import { readUserFile } from '../system/files';
import type { AssetKind } from '../workspace/asset-kinds';
import type { Asset } from '../workspace/assets';

/** A skill or baseline that has been read and found usable. Reading writes nothing. */
export interface Source<Body> {
  name: string;
  description: string;
  type?: string | undefined;
  body: Body;
  warnings: string[];
  origin:
    | { file: string; inputColumn?: string | undefined; expectedColumn?: string | undefined }
    // With no commit, it is a state that the editor saved.
    | { file: string; revision: string; commit?: string }
    | { asset: Asset; version: string }
    | { pasted: true };
  /** Its file, when `body` joins that file's changes with the library's and no version holds this yet. */
  unmerged?: Source<Body>;
  /** The name under which the user imports it. It is a revision only of an item with that name. */
  givenName?: string | undefined;
  /** A table's columns that were not used, when none of them was taken for the expected answer. */
  spareColumns?: string[];
  /** What a skill's wording suggests that it needs, and its author says that it does not. */
  notNeeded?: NeedKind[] | undefined;
}

/** As an `expectedColumn`: the table has no expected answers. */
export const NO_COLUMN = '';

export interface ReadOptions {
  /** Accepts a skill with no instructions, which cannot be run but can be stored and restored. */
  lenient?: boolean;
  inputColumn?: string | undefined;
  expectedColumn?: string | undefined;
}

/** One half of the library: how its items are stored, and how a user's file becomes one. */
export interface LibraryKind<Body> {
  kind: AssetKind<Body>;
  readPath: (path: string, options?: ReadOptions) => Promise<Source<Body>>;
  /** Text from the clipboard, an editor or a pipe. */
  readText: (text: string, name?: string, options?: ReadOptions) => Source<Body>;
  readRevision?: (path: string, revision: string) => Promise<Source<Body>>;
  /** The details that the content itself states, which change with it. */
  detailsOf?: (body: Body) => Record<'name' | 'description', string | undefined>;
  /** What a revision of it would mostly keep. */
  marksOf: (body: Body) => ReadonlySet<string>;
  /** A revision's content, with what its form had no place for taken from the version before. */
  completed: (revision: Source<Body>, before: Body) => Body;
}

/** Two contents that share this much of their marks are probably revisions of each other. */
export const RELATED = 0.4;

/** A source that comes from no file. */
export function pasted<Body>(name: string, description: string, body: Body): Source<Body> {
  return { name, description, body, warnings: [], origin: { pasted: true } };
}

/** What names a source again later, from any folder. Pasted text has no such name. */
export function referenceTo({ origin }: Source<unknown>): string | undefined {
  if ('asset' in origin) return origin.asset.meta.id;
  return 'file' in origin ? resolve(origin.file) : undefined;
}

export const MB = 2 ** 20;

/** Decodes and parses a file that the user named. Throws for an error in it, and returns the warnings. */
export function parseBytes<T>(
  path: string,
  what: string,
  bytes: Buffer,
  parse: (text: string) => Parsed<T>,
): { text: string; value: T; warnings: string[] } {
  const decoded = decodeText(bytes);
  const encodingWarnings = warningsOrThrow(path, what, decoded.problems);
  const { value, problems } = parse(decoded.value);
  return {
    text: decoded.value,
    value,
    warnings: [...encodingWarnings, ...warningsOrThrow(path, what, problems)],
  };
}

/** The text of a file that the user named as a `what`. */
export async function readTextFile(path: string, what: string): Promise<string> {
  const { value, problems } = decodeText(await readUserFile(path, MB));
  warningsOrThrow(path, what, problems);
  return value;
}

/** The text of a supporting file; undefined when it is too large, binary or unreadable. */
export function readIfText(path: string): Promise<string | undefined> {
  return readTextFile(path, 'text').catch(() => undefined);
}

export function warningsOrThrow(
  path: string,
  what: string,
  problems: readonly Problem[],
): string[] {
  const errors = problems.filter(isError).map(({ message }) => message);
  if (errors.length === 0) return problems.map(({ message }) => message);
  const causes =
    errors.slice(0, 3).join('; ') + (errors.length > 3 ? t`; and ${errors.length - 3} more` : '');
  throw new AssayError('INVALID_FILE', t`${path} cannot be used as a ${what}: ${causes}.`);
}
