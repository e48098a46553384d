import { cp, lstat, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { writeFailure } from '../base/errors';
import { unique } from '../base/values';
import { ifPresent, isInside } from './files';
import { runProcess } from './process';
import { WINDOWS } from './windows';

/** A folder's files, by relative path with forward slashes. */
export type Snapshot = ReadonlyMap<string, Buffer>;

export type FileEntry = [path: string, content: string | Buffer];

const MOST_BYTES = 20 * 2 ** 20;
const MOST_FILES = 5000;
const NOBODYS_WORK = /^(node_modules|__pycache__|\.pytest_cache|\.venv)$/;

/** Scripts become executable. A path that would leave `root` is passed over. */
export async function layDown(root: string, files: Iterable<FileEntry>): Promise<void> {
  await mkdir(root, { recursive: true });
  for (const [path, content] of files) {
    const file = join(root, path);
    if (!isInside(root, file)) continue;
    await mkdir(dirname(file), { recursive: true });
    const data = typeof content === 'string' ? Buffer.from(content) : content;
    await writeFile(file, data, { mode: data.toString('utf8', 0, 2) === '#!' ? 0o755 : 0o644 });
  }
}

/**
 * Turns a folder that holds `from` into one that holds `to`. Its links may lead anywhere, so one
 * that is in a file's way is removed, and never followed.
 */
export async function layChanges(root: string, from: Snapshot, to: Snapshot): Promise<void> {
  for (const path of changedPaths(from, to)) {
    if (!isInside(root, join(root, path))) continue;
    const [parts, data] = [posix.normalize(path).split('/'), to.get(path)];
    for (let depth = 1; depth <= parts.length; depth++) {
      const step = join(root, ...parts.slice(0, depth));
      const found = await ifPresent(lstat(step));
      // A file that stays keeps its mode.
      const mayStay = depth < parts.length ? found?.isDirectory() : data && found?.isFile();
      if (found && !mayStay) await rm(step, { recursive: true, force: true });
    }
    if (data) await layDown(root, [[path, data]]);
  }
}

/** The files that one has and the other lacks, or that differ. */
export function changedPaths(before: Snapshot, after: Snapshot): string[] {
  return unique([...before.keys(), ...after.keys()])
    .filter((path) => {
      const [was, is] = [before.get(path), after.get(path)];
      return !was || !is?.equals(was);
    })
    .sort();
}

/** Copies what a folder holds into another, with its links, modes and times. */
export async function copyFolder(from: string, to: string): Promise<void> {
  if (WINDOWS)
    return cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  // Node's own copy takes several times as long.
  const { code, stderr } = await runProcess({
    command: '/bin/cp',
    args: ['-a', `${from}/.`, to],
    cwd: from,
    env: {},
  });
  if (code !== 0) throw writeFailure(to, stderr.trim());
}

/**
 * The plain files below a folder that nothing is writing to. Links are never followed. Beyond what
 * it `had`, it keeps 20 MB and 5,000 files, the shallowest first, and names the others as `lost`.
 */
export async function takeSnapshot(
  root: string,
  had: Snapshot,
  most = { bytes: MOST_BYTES, files: MOST_FILES },
): Promise<{ files: Snapshot; lost: string[] }> {
  const [files, lost, folders] = [new Map<string, Buffer>(), [] as string[], ['']];
  let room = most.bytes;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries) {
      const path = folder + entry.name;
      if (files.size + folders.length > had.size + most.files && !had.has(path)) {
        if (lost.length < 20) lost.push(path);
      } else if (entry.isDirectory()) {
        const isOwn = (): boolean => [...had.keys()].some((one) => one.startsWith(`${path}/`));
        if (!NOBODYS_WORK.test(entry.name) || isOwn()) folders.push(`${path}/`);
      } else if (entry.isFile()) {
        const size = await stat(join(root, path)).then(
          (found) => found.size - (had.get(path)?.length ?? 0),
          () => Infinity,
        );
        const data = size <= room && (await readFile(join(root, path)).catch(() => undefined));
        // Runs of one repository then share the bytes of all that they left alone.
        const old = had.get(path);
        if (data) files.set(path, old?.equals(data) ? old : data);
        else lost.push(path);
        room -= data ? size : 0;
      }
    }
  }
  return { files, lost };
}
