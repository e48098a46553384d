import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isInside } from './files';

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
 * The plain files below a folder that nothing is writing to. Links are never followed. Beyond what
 * it `had`, it keeps 20 MB and 5,000 files, the shallowest first, and names the others as `lost`.
 */
export async function takeSnapshot(
  root: string,
  had: Snapshot,
): Promise<{ files: Snapshot; lost: string[] }> {
  const [files, lost, folders] = [new Map<string, Buffer>(), [] as string[], ['']];
  let room = MOST_BYTES;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries) {
      const path = folder + entry.name;
      if (files.size + folders.length > had.size + MOST_FILES && !had.has(path)) {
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
        if (data) files.set(path, data);
        else lost.push(path);
        room -= data ? size : 0;
      }
    }
  }
  return { files, lost };
}
