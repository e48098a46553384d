import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Borrowed } from '../checkout/dependencies';
import { layChanges, layDown } from '../snapshot';
import { WINDOWS } from '../windows';
import { type Folders, MB } from './confinement';
import type { Program } from './programs';

/** Node would hold its output in memory, out of sight of the cap, and lose the last of it on exit. */
const UNBUFFER =
  'for (const s of [process.stdout, process.stderr]) s._handle?.setBlocking?.(true);';
const UNBUFFER_FILE = '.unbuffer.cjs';

/** Makes a job's folders, with its files and a launcher for each of its programs. */
export async function layOut(
  dir: string,
  files: ReadonlyMap<string, string | Buffer>,
  programs: ReadonlyMap<string, Program>,
  fill?: (work: string) => Promise<void>,
): Promise<Folders> {
  // The sandbox of macOS matches real paths, and its temporary folder is behind a link.
  const root = await realpath(dir);
  const at = (name: string): string => join(root, name);
  const folders = { work: at('scratch'), tmp: at('tmp'), bin: at('bin'), home: at('home') };
  await Promise.all(Object.values(folders).map((folder) => mkdir(folder)));
  await fill?.(folders.work);
  const added = new Map([...files].map(([path, data]) => [path, Buffer.from(data)]));
  await (fill ? layChanges(folders.work, new Map(), added) : layDown(folders.work, files));
  await writeFile(join(folders.bin, UNBUFFER_FILE), UNBUFFER);
  // Not links: Python would no longer find its virtual environment.
  for (const [name, { path }] of programs) {
    if (/[/\\]/.test(name)) continue;
    const script = WINDOWS
      ? `@"${path}" %*\r\n`
      : `#!/bin/sh\nexec '${path.replaceAll("'", `'\\''`)}' "$@"\n`;
    await writeFile(join(folders.bin, WINDOWS ? `${name}.cmd` : name), script, { mode: 0o755 });
  }
  return folders;
}

/** The whole environment of a job. */
export function environmentOf(
  inside: Folders,
  programs: readonly Program[],
  memoryBytes: number,
  { programs: first = [], pythonPath = [] }: Partial<Borrowed> = {},
): Record<string, string> {
  const windows = process.env.SystemRoot ?? 'C:\\Windows';
  const system = WINDOWS ? [join(windows, 'System32')] : ['/usr/local/bin', '/usr/bin', '/bin'];
  const { tmp, home } = inside;
  return {
    // First, since on Windows a batch file that calls a launcher never gets control back.
    PATH: [
      ...first,
      ...(WINDOWS ? programs.map(({ path }) => dirname(path)) : []),
      inside.bin,
      ...system,
    ].join(delimiter),
    HOME: home,
    USER: 'sandbox',
    TMPDIR: tmp,
    ...(WINDOWS && { SystemRoot: windows, USERPROFILE: home, TEMP: tmp, TMP: tmp }),
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TZ: 'UTC',
    NO_COLOR: '1',
    XDG_CACHE_HOME: join(tmp, '.cache'),
    GOCACHE: join(tmp, '.cache', 'go'),
    npm_config_cache: join(tmp, '.cache', 'npm'),
    ...(pythonPath.length > 0 && {
      PYTHONPATH: pythonPath.map((folder) => join(inside.work, folder)).join(delimiter),
    }),
    PYTHONUTF8: '1',
    PYTHONUNBUFFERED: '1',
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONHASHSEED: '0',
    // NumPy would reserve memory for every core.
    OMP_NUM_THREADS: '1',
    NODE_OPTIONS: [
      // Node sizes its heap by the machine, and would reach the cap before it collected garbage.
      `--max-old-space-size=${Math.floor((memoryBytes / MB) * 0.75)}`,
      `--require ${JSON.stringify(join(inside.bin, UNBUFFER_FILE))}`,
    ].join(' '),
    ...Object.fromEntries(programs.flatMap(({ env }) => Object.entries(env))),
  };
}
