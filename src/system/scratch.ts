import { lstat, mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { outputOf } from './process';
import { guard } from './watchdog';

interface Scratch {
  dir: string;
  remove: () => Promise<void>;
}

/** A private temporary folder, which is removed even if this process is killed. */
export async function makeScratch(name?: string): Promise<Scratch> {
  const dir = name ? join(tmpdir(), name) : await mkdtemp(join(tmpdir(), 'tmp-'));
  if (name) {
    // A power cut leaves it behind. Whoever names one holds a lock on that name.
    await rm(dir, { recursive: true, force: true });
    await mkdir(dir, { mode: 0o700 });
  }
  const release = guard(dir);
  const remove = (): Promise<void> =>
    rm(dir, { recursive: true, force: true, maxRetries: 3 }).then(release);
  const force = async (): Promise<void> => {
    // Code that ran there locked a folder, or nested them too deep for Node. Its result stands.
    await outputOf('/bin/sh', ['-c', 'chmod -R u+rwx "$0"; rm -rf "$0"', dir], {});
    await remove().catch(() => undefined);
  };
  return { dir, remove: () => remove().catch(force) };
}

/** Lends such a folder, and removes it afterwards. */
export async function withScratch<T>(use: (dir: string) => Promise<T>, name?: string): Promise<T> {
  const { dir, remove } = await makeScratch(name);
  return use(dir).finally(remove);
}

const neutralPath = (): string => join(tmpdir(), `work-${process.getuid?.() ?? 0}`);

/**
 * An empty folder whose path is the same on every run and tells nothing, since the model sees it.
 * Undefined when the path is taken by something that is not ours alone, or not empty.
 */
export async function neutralFolder(): Promise<string | undefined> {
  const uid = process.getuid?.();
  const dir = neutralPath();
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const found = await lstat(dir);
    const ours = uid === undefined || (found.uid === uid && (found.mode & 0o022) === 0);
    return ours && found.isDirectory() && (await readdir(dir)).length === 0 ? dir : undefined;
  } catch {
    return undefined;
  }
}

/** Whether `path` is one that we start the CLI in: the neutral folder, or the one inside a scratch folder. */
export function isScratchWork(path: string): boolean {
  return (
    /[/\\]((tmp-[A-Za-z\d]{6}|(chat|task)-[\da-f]{8})[/\\]work|(tmp|T|Temp)[/\\]work-\d+)$/.test(
      path,
    ) || path === neutralPath()
  );
}
