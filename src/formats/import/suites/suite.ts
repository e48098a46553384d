import { posix } from 'node:path';
import type { TestCase } from '../../case';
import { decodeText } from '../../decode';
import { readDocumentBytes } from '../document';
import { categoryOf, type Fields, listFrom, textOf } from '../fields';
import type { Folder } from '../folder';
import { type Notes, Refusal, within } from '../notes';

/** Another tool's file of cases. What a reader does not take out of it is reported as unused. */
export interface SuiteFormat {
  /** Its keys are in snake case. */
  fits: (top: Fields) => boolean;
  /** Adds what the file draws from its folder. Pasted text goes without. */
  inline?: (top: Fields, folder: Folder, notes: Notes) => Promise<Fields>;
  /** The same suite in our own format, with its records under `cases`. */
  reshape: (top: Fields, notes: Notes) => Fields;
}

const MAX_STARS = 3;

async function bytesAt(folder: Folder, path: string): Promise<Buffer> {
  const bytes = await folder.read(path);
  if (!bytes) throw new Refusal('nothing can be read within the folder');
  return bytes;
}

/** The text of a file that the cases cannot do without. */
export function textAt(folder: Folder, path: string, notes: Notes): Promise<string> {
  return within(path, async () => notes.take(decodeText(await bytesAt(folder, path))));
}

/** The values of such a file. */
export function dataAt(folder: Folder, path: string, notes: Notes): Promise<unknown> {
  return within(
    path,
    async () => (await readDocumentBytes(await bytesAt(folder, path), path, notes)).data,
  );
}

/** The paths that one stands for. A `*` works in the name of a file or of a folder. */
export async function pathsLike(folder: Folder, path: string): Promise<string[]> {
  const { dir, base } = posix.parse(path);
  const pieces = base.split(/\*+/).map((piece) => piece.replace(/[^\w]/g, '\\$&'));
  if (!path.includes('*') || path.split(/\*+/).length > MAX_STARS + 1) return [path];
  const pattern = new RegExp(`^${pieces.join('.*')}$`);
  const found: string[] = [];
  const parents = await pathsLike(folder, dir || '.');
  // `**` also stands for no folder at all.
  for (const parent of dir.endsWith('**') ? [posix.dirname(dir), ...parents] : parents) {
    const names = await folder.list(parent);
    for (const name of names) if (pattern.test(name)) found.push(posix.join(parent, name));
  }
  return found;
}

/** An attachment that the agent finds at `path`, and that is kept at `from`. */
export function copied(from: string, path: string): Fields {
  const tidy = (one: string): string => posix.join(one.replaceAll('\\', '/'), '.');
  return { path: tidy(path), from: tidy(from) };
}

/** Tags as the fields of a record: one of them may name the category. */
export function tagged(tags: unknown): {
  category: TestCase['category'] | undefined;
  tags?: unknown;
} {
  const categories = listFrom(tags).map((tag) => categoryOf(textOf(tag)));
  return { category: categories.find(Boolean), ...(!categories.every(Boolean) && { tags }) };
}

/** Fields that a reader has no use for, under names that say where they stood. */
export function under(prefix: string, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, one]) => [`${prefix}/${key}`, one]));
}

/** A folder that holds one case. */
export interface CaseFolder {
  folder: Folder;
  dir: string;
  /** The case's id, unless it has one of its own. */
  id: string;
  /** What is in it. */
  names: readonly string[];
}
