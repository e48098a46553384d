import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { unique } from '../../base/values';
import type { Library } from '../../library/library';
import { isInside } from '../../system/files';
import { isScratchWork } from '../../system/scratch';

export interface TranscriptFile {
  path: string;
  /** Its path below Claude Code's `projects` folder. */
  name: string;
  /** The session that it is of, or that its subagent worked in. */
  session: string;
  isSubagent: boolean;
}

/** The sessions of the open folders, or those of all projects. */
export class Transcripts {
  private constructor(
    readonly dir: string,
    /** On this machine, whichever project they are of. */
    readonly everyFile: readonly TranscriptFile[],
    /** Undefined for all projects. */
    private readonly folders: readonly string[] | undefined,
  ) {}

  static async of(library: Library, isOfAllProjects: boolean): Promise<Transcripts> {
    const dir = join(library.claudeHome, 'projects');
    const names = await glob(['*/*.jsonl', '*/*/subagents/**/agent-*.jsonl'], { cwd: dir });
    const files = names.sort().map((name) => {
      const [project = '', session = '', below] = name.split('/');
      const id = `${project}/${session.replace(/\.jsonl$/, '')}`;
      return { path: join(dir, name), name, session: id, isSubagent: below !== undefined };
    });
    return new Transcripts(dir, files, isOfAllProjects ? undefined : await openFoldersOf(library));
  }

  /** Those that may be wanted. A folder's name loses some of its path, so only `covers` can tell. */
  get files(): TranscriptFile[] {
    const starts = this.folders?.map(folderNameOf) ?? [''];
    return this.everyFile.filter(({ name }) =>
      starts.some((start) => name.toLowerCase().startsWith(start)),
    );
  }

  /** Whether a session that began in `cwd` is wanted. Our own never are. */
  covers(cwd: string): boolean {
    return !isScratchWork(cwd) && (this.folders?.some((folder) => isInside(folder, cwd)) ?? true);
  }
}

/** The CLI records real paths. */
export async function openFoldersOf({ folder, otherFolders = [] }: Library): Promise<string[]> {
  const given = [folder, ...otherFolders];
  return unique([
    ...given,
    ...(await Promise.all(given.map((one) => realpath(one).catch(() => one)))),
  ]);
}

const folderNameOf = (cwd: string): string =>
  cwd
    .replace(/[^a-z\d]/gi, '-')
    .slice(0, 200)
    .toLowerCase();

/** What a reading passed over: lines of each kind, and whole files. */
export interface SkippedLines {
  damaged: number;
  unknown: number;
  files: number;
}

export function skippedInWords({ damaged, unknown, files }: SkippedLines): string[] {
  return [
    files > 0 && t`Skipped ${plural(files, 'transcript')} that could not be opened.`,
    damaged > 0 && t`Skipped ${plural(damaged, 'line')} as damaged, cut short or over 32 MB long.`,
    unknown > 0 &&
      t`Skipped ${plural(unknown, 'line')} of a kind that this release does not know, so some uses may be missing.`,
  ].filter((note) => note !== false);
}
