import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, fsync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pMap from 'p-map';
import writeFileAtomic from 'write-file-atomic';
import { AssayError, isAssayError, messageOf, systemCode, writeFailure } from '../base/errors';
import { t } from '../base/l10n';
import { mayHoldSecrets, redactField } from '../base/secrets';
import { tryJson } from '../base/values';
import { describeIssues, type z } from '../base/zod';
import { ifPresent, isInside, portablePath, statOf } from '../system/files';
import { patiently } from '../system/windows';

export const MARKER = 'workspace.json';
export const READ_AT_ONCE = { concurrency: 32 };

/** A folder's content, by relative path. */
export type Files = Record<string, string | Buffer>;

/** An item whose files cannot be read. It is listed as such, and left as it is. */
export interface Broken {
  dir: string;
  problem: string;
}

/** The folders of the workspaces that this process has found or made. */
export const knownRoots = new Set<string>();

export function vanished(dir: string): AssayError {
  const message = t`${dir} was moved or deleted while it was in use, so the work has stopped.`;
  const nextStep = t`If you moved it, put it back or open it where it is now, and resume. What was saved before then is kept.`;
  return new AssayError('WRITE_FAILED', message, nextStep);
}

/** Never brings back part of a workspace or a project that has gone. */
export async function makeFolder(dir: string): Promise<void> {
  if (await statOf(dir)) return;
  const root = [...knownRoots].find((one) => isInside(one, dir));
  if (!root) {
    await mkdir(dir, { recursive: true });
    return;
  }
  if (!(await statOf(join(root, MARKER)))) throw vanished(root);
  if (/^projects\/[^/]+$/.test(portablePath(root, dir))) throw vanished(dir);
  // One level at a time, since it may go at any moment.
  await makeFolder(dirname(dir));
  await mkdir(dir).catch((error: unknown) => {
    if (systemCode(error) === 'EEXIST') return;
    throw systemCode(error) === 'ENOENT' ? vanished(root) : error;
  });
}

/** Runs a change to the disk, turning a full or read-only one into a clear error. */
export async function writing<T>(path: string, change: () => Promise<T>): Promise<T> {
  try {
    await makeFolder(dirname(path));
    return await change();
  } catch (error) {
    if (isAssayError(error)) throw error;
    throw writeFailure(path, error);
  }
}

export function move(from: string, to: string): Promise<void> {
  return patiently(() => rename(from, to));
}

/**
 * For a change that is made for every call, and so nearly always finds its folder there. Its small
 * steps are synchronous, since a trip through the thread pool costs more than they do.
 */
async function writingOften(path: string, change: () => Promise<void> | void): Promise<void> {
  try {
    await change();
  } catch (error) {
    await writing(path, async () => {
      if (systemCode(error) !== 'ENOENT') throw error;
      await change();
    });
  }
}

async function writeToDisk(path: string, text: string): Promise<void> {
  const file = openSync(path, 'w');
  try {
    writeFileSync(file, text);
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

/**
 * As `writeJson`, at a third of the system calls: it follows no link, and keeps no mode or owner.
 * For files that only we write.
 */
export function replaceJson(path: string, value: unknown): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.draft`;
  return writingOften(path, async () => {
    try {
      await writeToDisk(draft, storedJson(value, 2));
      await move(draft, path);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw error;
    }
  });
}

/** Removes what a killed `replaceJson` left below a folder, in which nobody else may be writing. */
export async function removeDrafts(dir: string): Promise<void> {
  const paths = await readdir(dir, { recursive: true }).catch(() => []);
  for (const path of paths.filter((name) => /\.json\.[\da-f]{8}\.draft$/.test(name)))
    await rm(join(dir, path)).catch(() => undefined);
}

/** Replaces a file whole or not at all. */
export function writeText(path: string, text: string | Buffer): Promise<void> {
  return writing(path, () => patiently(() => writeFileAtomic(path, text)));
}

export async function writeFiles(dir: string, files: Files): Promise<void> {
  for (const [path, data] of Object.entries(files)) await writeText(join(dir, path), data);
}

/** The same files, one folder down. */
export function under(folder: string, files: Files): Files {
  return Object.fromEntries(
    Object.entries(files).map(([path, data]) => [`${folder}/${path}`, data]),
  );
}

export function removeFolder(dir: string): Promise<void> {
  return writing(dir, () => rm(dir, { recursive: true, force: true }));
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** All that we record passes through here, and leaves its secrets behind. Only the user's own files are written as text. */
export function storedJson(value: unknown, indent: number): string {
  const json = JSON.stringify(value, null, indent);
  return `${mayHoldSecrets(json) ? JSON.stringify(value, redactField, indent) : json}\n`;
}

/** A record that an earlier release wrote, as it would be written today. */
export function redactedRecord(data: Buffer): Buffer | string {
  const json = data.toString();
  const value = mayHoldSecrets(json) ? tryJson(json) : undefined;
  return value === undefined ? data : storedJson(value, 2);
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeText(path, storedJson(value, 2));
}

export function appendLine(path: string, value: unknown): Promise<void> {
  return writingOften(path, () => appendFileSync(path, storedJson(value, 0)));
}

export function damaged(path: string, cause: string): AssayError {
  const nextStep = t`Mend it, restore it from version control, or delete it.`;
  return new AssayError('INVALID_FILE', t`${path} is damaged: ${cause}.`, nextStep);
}

/** What an earlier release recorded may hold secrets, so they are taken out of all but the user's own files. */
type Reading = 'redacted' | 'verbatim';

/** The validated content of a file, or undefined when there is none. */
export async function readJsonIfPresent<T>(
  path: string,
  schema: z.ZodType<T>,
  reading?: Reading,
): Promise<T | undefined> {
  const text = await ifPresent(readFile(path, 'utf8')).catch((error: unknown) => {
    throw damaged(path, messageOf(error));
  });
  return text === undefined ? undefined : validated(path, () => text, schema, reading);
}

/** For thousands of small files, which take several times as long through the thread pool. */
export function readJsonNow<T>(path: string, schema: z.ZodType<T>): T {
  return validated(path, () => readFileSync(path, 'utf8'), schema);
}

function validated<T>(
  path: string,
  read: () => string,
  schema: z.ZodType<T>,
  reading?: Reading,
): T {
  let value: unknown;
  try {
    const json = read().replace(/^\uFEFF/, '');
    const isClean = reading === 'verbatim' || !mayHoldSecrets(json);
    value = JSON.parse(json, isClean ? undefined : redactField);
  } catch (error) {
    throw damaged(path, messageOf(error));
  }
  const { data, error } = schema.safeParse(value);
  if (error) throw damaged(path, describeIssues(error));
  return data;
}

export async function readJson<T>(
  path: string,
  schema: z.ZodType<T>,
  reading?: Reading,
): Promise<T> {
  const value = await readJsonIfPresent(path, schema, reading);
  if (value === undefined) throw damaged(path, t`it is missing`);
  return value;
}

export async function readText(path: string): Promise<string> {
  const text = await ifPresent(readFile(path, 'utf8'));
  if (text === undefined) throw damaged(path, t`it is missing`);
  return text;
}

/** Every plain file below a folder, by relative path; none when it is missing. */
export async function readFolder(root: string): Promise<Record<string, Buffer>> {
  const entries = await ifPresent(readdir(root, { recursive: true, withFileTypes: true }));
  const files = new Map<string, Buffer>();
  for (const entry of entries?.filter((found) => found.isFile()) ?? []) {
    const path = join(entry.parentPath, entry.name);
    files.set(portablePath(root, path), await readFile(path));
  }
  return Object.fromEntries(files);
}

/** Reads each folder, so that one damaged item does not hide the others. */
export async function readEach<T>(
  dirs: readonly string[],
  read: (dir: string) => Promise<T>,
): Promise<{ items: T[]; broken: Broken[] }> {
  const attempt = (dir: string): Promise<{ item: T } | Broken> =>
    read(dir).then(
      (item) => ({ item }),
      (error: unknown) => ({ dir, problem: messageOf(error) }),
    );
  const outcomes = await pMap(dirs, attempt, READ_AT_ONCE);
  return {
    items: outcomes.flatMap((outcome) => ('item' in outcome ? [outcome.item] : [])),
    broken: outcomes.filter((outcome) => 'problem' in outcome),
  };
}
