import { lstat, realpath, stat, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { join } from 'node:path';
import { ifPresent, isInside, namesIn, outermost } from '../files';
import { CAPS, type Confinement, type Folders, SYSTEM_FOLDERS } from './confinement';

const INSIDE: Folders = { work: '/scratch', tmp: '/tmp', bin: '/run/bin', home: '/home/sandbox' };
const SEED = '/run/seed';
/** The parts of /etc that programs need in order to start. */
const SETTINGS = /^(alternatives|ld\.so\.(cache|conf.*)|ld-musl.*|java.*)$/;

// No --new-session: runProcess gives it a session with no terminal, and ends it as one group.
const ISOLATION = '--unshare-all --die-with-parent --cap-drop ALL --hostname sandbox'.split(' ');

/** `modern` uses flags that came with 0.8, and that a setuid bubblewrap refuses. */
export function bubblewrap(program: string, home: string, modern: boolean): Confinement {
  const writable = (host: string, path: string): string[] =>
    modern ? ['--size', String(CAPS.diskBytes), '--tmpfs', path] : ['--bind', host, path];

  return async (folders, readable, isOnDisk = false) => {
    const isSeeded = modern && !isOnDisk;
    const hosts = join(folders.bin, '.hosts');
    await writeFile(hosts, '127.0.0.1 localhost sandbox\n');
    const settings = (await namesIn('/etc')).filter((name) => SETTINGS.test(name));
    const homeInSystem = SYSTEM_FOLDERS.some((dir) => dir !== home && isInside(dir, home));
    const covered = homeInSystem && (await ifPresent(stat(home))) ? [home] : [];
    const prefix = [
      [program, ...ISOLATION],
      modern ? ['--unshare-user', '--disable-userns'] : [],
      [...SYSTEM_FOLDERS, ...settings.map((name) => `/etc/${name}`)].flatMap(readOnly),
      covered.flatMap((dir) => ['--tmpfs', dir]),
      ['--ro-bind', hosts, '/etc/hosts', '--proc', '/proc', '--dev', '/dev'],
      writable(folders.tmp, INSIDE.tmp),
      // Python's multiprocessing keeps its locks here.
      writable(folders.tmp, '/dev/shm'),
      isSeeded ? writable(folders.work, INSIDE.work) : ['--bind', folders.work, INSIDE.work],
      isSeeded ? ['--ro-bind', folders.work, SEED] : [],
      ['--ro-bind', folders.bin, INSIDE.bin, '--dir', INSIDE.home],
      (await Promise.all(outermost(readable).map(expose))).flat(),
      [...covered, '/proc', '/dev', '/'].flatMap((dir) => ['--remount-ro', dir]),
      ['--chdir', INSIDE.work, '--'],
    ].flat();
    const setup = isSeeded ? [`cp -R ${SEED}/. . || exit`] : [];
    // The shells disagree on the flag.
    if (modern && countsTasksByNamespace())
      setup.push(`{ ulimit -u ${CAPS.processes} || ulimit -p ${CAPS.processes}; } 2>/dev/null`);
    return { prefix, inside: INSIDE, setup };
  };
}

const readOnly = (path: string): string[] => ['--ro-bind-try', path, path];

/** Each stays at its own path, and a link to a program stays a link: it finds its libraries so. */
async function expose(path: string): Promise<string[]> {
  const isLink = (await lstat(path)).isSymbolicLink() && (await stat(path)).isFile();
  return isLink ? ['--symlink', await realpath(path), path] : readOnly(path);
}

/** Before Linux 5.14, the limit on processes counted all of the user's. */
function countsTasksByNamespace(): boolean {
  const [major = 0, minor = 0] = release().split('.').map(Number);
  return major > 5 || (major === 5 && minor >= 14);
}

export const NOT_INSTALLED =
  'bubblewrap is not installed. Install it, for example with "sudo apt-get install bubblewrap" or "sudo dnf install bubblewrap".';

/** The cause and the remedy, from what bubblewrap said when it would not start. */
export function whyRefused(complaint: string): string {
  const remedy = /uid map|RTM_NEWADDR/.test(complaint)
    ? 'AppArmor denies it user namespaces, as on Ubuntu 24.04. Give bwrap an AppArmor profile that allows "userns".'
    : /namespace|Operation not permitted|Permission denied/i.test(complaint)
      ? 'This system or container denies it user namespaces. Allow them, with the sysctl user.max_user_namespaces or in the settings of the container.'
      : 'Update or reinstall it.';
  return `bubblewrap cannot start (${complaint}). ${remedy}`;
}
