export const MB = 2 ** 20;
/** The caps that are the same for every job. */
export const CAPS = { outputBytes: MB, diskBytes: 256 * MB, files: 20_000, processes: 256 };

/** The folders of one job. */
export interface Folders {
  /** The job's files, and where it starts. */
  work: string;
  tmp: string;
  /** Launchers for the job's programs. Read-only. */
  bin: string;
  /** An empty stand-in for the user's. Read-only. */
  home: string;
}

interface Confined {
  /** The words that go before the command. */
  prefix: string[];
  /** The folders by the paths that the code sees. */
  inside: Folders;
  /** Lines of `sh` that run inside, before the code. */
  setup: string[];
}

/** One way to keep a process in. `readable` are the paths that it may read besides the system's. With `isOnDisk`, it works in the folder itself and not in a copy in memory. */
export type Confinement = (
  folders: Folders,
  readable: readonly string[],
  isOnDisk?: boolean,
) => Confined | Promise<Confined>;

export const unconfined: Confinement = (folders) => ({ prefix: [], inside: folders, setup: [] });

/** What every sandbox can read. */
export const SYSTEM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/nix/store',
] as const;
