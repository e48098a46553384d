import { realpath } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import type { Attachment } from '../../formats/case';
import { sizeOf } from '../../formats/packs';
import { isSettings } from '../../grading/fixtures';
import { textOf } from '../../grading/folder';
import { isBinary } from '../../grading/work';
import {
  isInside,
  namesIn,
  portablePath,
  readUserFile,
  realPathInside,
  statOf,
} from '../../system/files';
import { MB } from '../source';
import { allowance, VISIT_BYTES } from './baseline-files';
import { type Privacy, privacyBelow } from './private-files';

const GIT_FOLDER = /(^|\/)\.git[. ]*(\/|$)/i;
/** What it counts as when one more case has a file. */
const SHARED_BYTES = 64;

/** Why a file is left out on purpose. */
export type Omission = Privacy | 'settings';

/** The real folders of a suite. */
export interface SuiteFolders {
  /** A plain path starts at the first of these that has it, and stays inside it. */
  starts: readonly string[];
  /** A `from` starts at the first of these, and stays inside the repository. */
  roots: readonly string[];
  repository: string;
  /** The folder that holds all that will be read. */
  scope: string;
}

/** Reads the files and folders that one suite attaches, within its bounds and its size limit. */
export class AttachmentReader {
  readonly omitted = new Map<string, Omission>();
  /** Where each file that is not text lies. Its bytes are added last, if there is room. */
  readonly binaries = new Map<Attachment, string>();
  private readonly known = new Map<string, Attachment[]>();
  private readonly spend: (bytes: number) => void;
  private privacy: ReturnType<typeof privacyBelow> | undefined;

  constructor(private readonly folders: SuiteFolders) {
    this.spend = allowance(folders.roots[0] ?? '');
  }

  /** A folder gives its files. What cannot be read gives its path alone, and what is left out gives nothing. */
  async read(path: string, from?: string, isCopied = false): Promise<Attachment[]> {
    const key = JSON.stringify([path, from]);
    const again = this.known.get(key);
    // Cases share what they attach, while each check holds a copy of its test files.
    for (const file of again ?? []) this.spend(SHARED_BYTES + (isCopied ? sizeOf(file) : 0));
    const found =
      again ?? (await (from === undefined ? this.readPath(path) : this.readFrom(path, from)));
    this.known.set(key, found);
    return found;
  }

  private async readPath(written: string): Promise<Attachment[]> {
    this.spend(VISIT_BYTES);
    for (const start of this.folders.starts) {
      // Joined, never resolved: an absolute path or a network share is not even looked at.
      const place = join(start, written);
      if (!isInside(start, place) || !(await realPathInside(start, place))) continue;
      const path = written.split('/').includes('..') ? portablePath(start, place) : written;
      return this.walk(path, place, start, []);
    }
    return [{ path: written }];
  }

  private async readFrom(path: string, from: string): Promise<Attachment[]> {
    this.spend(VISIT_BYTES);
    const { roots, repository } = this.folders;
    const place = join(roots[0] ?? '', from);
    const real = isInside(repository, place) && (await realPathInside(repository, place));
    const isFolder = real && (await statOf(real))?.isDirectory();
    const goesBelow = !isFolder && /(^|\/)\.?$/.test(path);
    const target = posix.join(path, goesBelow ? basename(place) : '');
    const found = real ? await this.walk(target, place, repository, []) : [{ path: target }];
    for (const file of found) file.exact_path = true;
    return found;
  }

  /** `above` are the real folders that led here. */
  private async walk(
    path: string,
    place: string,
    bound: string,
    above: readonly string[],
  ): Promise<Attachment[]> {
    this.spend(VISIT_BYTES);
    const real = await realPathInside(bound, place);
    const names =
      real && (await statOf(real))?.isDirectory()
        ? await namesIn(real).catch(() => undefined)
        : undefined;
    // Git knows nothing of an empty folder, and a link back up would never end.
    if (real && names && (names.length === 0 || above.some((dir) => isInside(real, dir))))
      return [];

    // A link is judged both as itself and by where it leads.
    const places = [join(await realpath(join(place, '..')), basename(place)), real ?? place];
    if (places.some((one) => GIT_FOLDER.test(portablePath(bound, one)))) return [];
    const omission = isSettings(path) ? 'settings' : await this.privacyOf(places);
    if (omission) {
      this.omitted.set(path, omission);
      return [];
    }
    if (!real) return [{ path }];
    if (!names) return [await this.readFile(path, real)];
    const found: Attachment[][] = [];
    for (const name of names)
      found.push(
        await this.walk(posix.join(path, name), join(real, name), bound, [...above, real]),
      );
    return found.flat();
  }

  private async privacyOf(places: readonly string[]): Promise<Privacy | undefined> {
    const { repository, scope, roots } = this.folders;
    const judge = await (this.privacy ??= privacyBelow(repository, scope, roots));
    return places.map(judge).find(Boolean);
  }

  private async readFile(path: string, real: string): Promise<Attachment> {
    const file: Attachment = { path };
    const bytes = await readUserFile(real, MB).catch(() => undefined);
    if (!bytes) return file;
    const text = textOf(bytes);
    if (text !== undefined) file.content = text;
    if (isBinary(bytes)) this.binaries.set(file, real);
    else if (!bytes.equals(Buffer.from(text ?? ''))) file.base64 = bytes.toString('base64');
    this.spend(sizeOf(file));
    return file;
  }
}
