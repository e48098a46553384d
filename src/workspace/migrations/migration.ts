/** What a step may do to a workspace. It has no way to replace a file: a migration only adds. */
export interface MigrationSite {
  readonly root: string;
  path: (...parts: string[]) => string;
  /** Creates a folder whole or not at all. False when the name is already taken. */
  createFolder: (dir: string, files: Record<string, string>) => Promise<boolean>;
}

/**
 * Brings a workspace from one format to the next. It may be killed at any point and run again, and
 * must pass over a damaged file. It keeps its own schemas, so that later formats do not change it.
 */
export type Migration = (site: MigrationSite) => Promise<void>;
