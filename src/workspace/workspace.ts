import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { namesIn, statOf } from '../system/files';
import { hasPacks, storePacks } from './attachments';
import { FORMAT, marker, migrate, PACKED_FORMAT } from './migrations/chain';
import { isSkillManagerWorkspace } from './skillmanager/folders';
import {
  appendLine,
  type Files,
  knownRoots,
  MARKER,
  move,
  readJson,
  readJsonIfPresent,
  vanished,
  writeFiles,
  writeJson,
  writeText,
  writing,
} from './storage';

const IGNORE_ALL = '*\n';
const ROOT_IGNORE = `# Delete this file to share the workspace. Logs and locks stay out of git even then.\n${IGNORE_ALL}`;
const CHOOSE_ANOTHER = t`Choose another folder with --workspace or the assay.workspace setting.`;

/** The folder that holds the library and the projects. It is created by the first write. */
export class Workspace {
  private prepared = false;

  private constructor(
    readonly root: string,
    /** While it is `migrating` it has no marker, since the chain writes that last. */
    private state: 'new' | 'present' | 'migrating',
  ) {}

  /**
   * Writes nothing, except to migrate an older format. Rejects a folder that belongs to something
   * else, or to a newer release.
   */
  static async open(path: string): Promise<Workspace> {
    const root = resolve(path);
    const found = await readJsonIfPresent(join(root, MARKER), z.unknown());
    const inherited = found === undefined && (await isSkillManagerWorkspace(root));
    const format = inherited ? 0 : marker.safeParse(found).data?.format_version;
    if (format === undefined && (found !== undefined || !(await isVacant(root)))) {
      const message = t`${root} is not a Skill Assay workspace, and was left alone.`;
      throw new AssayError('WORKSPACE_FOREIGN', message, CHOOSE_ANOTHER);
    }
    if (format !== undefined && format > PACKED_FORMAT) {
      const message = t`${root} has format ${format}, and this release reads up to format ${PACKED_FORMAT}.`;
      throw new AssayError('WORKSPACE_TOO_NEW', message, t`Update Skill Assay.`);
    }
    if (format !== undefined && format < FORMAT) await migrate(new Workspace(root, 'migrating'));
    return new Workspace(root, format === undefined ? 'new' : 'present');
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  /** A path for locks and half-built folders, which never reach git. */
  localPath(name: string): string {
    return this.path('.local', name);
  }

  /** Comes before any write. */
  async prepare(): Promise<void> {
    // An older workspace may be in git already, where ignoring itself would hide all that we add.
    const isNew = this.state !== 'migrating' && !(await statOf(this.path(MARKER)));
    if (isNew && this.state === 'present') throw vanished(this.root);
    if (this.prepared) return;
    if (isNew || this.state === 'migrating') knownRoots.delete(this.root);
    if (isNew) {
      if (!(await statOf(this.path('.gitignore'))))
        await writeText(this.path('.gitignore'), ROOT_IGNORE);
      await writeJson(this.path(MARKER), { format_version: FORMAT });
    }
    for (const ignore of [this.localPath('.gitignore'), this.path('logs', '.gitignore')]) {
      if (!(await statOf(ignore))) await writeText(ignore, IGNORE_ALL);
    }
    this.prepared = true;
    if (this.state === 'migrating') return;
    this.state = 'present';
    knownRoots.add(this.root);
  }

  /** Writes files below `dir`. Packs among them go to the workspace's one copy, unless `dir` is to travel. */
  async writeFiles(dir: string, files: Files, isPortable = false): Promise<void> {
    if (!hasPacks(files)) return writeFiles(dir, files);
    const found = await readJson(this.path(MARKER), marker);
    if (found.format_version < PACKED_FORMAT)
      await writeJson(this.path(MARKER), { ...found, format_version: PACKED_FORMAT });
    await writeFiles(dir, isPortable ? files : await storePacks(this.root, files));
  }

  /** Creates a folder with all its files or not at all. False when the name is already taken. */
  async createFolder(dir: string, files: Files, isPortable = false): Promise<boolean> {
    await this.prepare();
    const staging = this.localPath(`new-${randomUUID()}`);
    try {
      await this.writeFiles(staging, files, isPortable);
      return await writing(dir, async () => {
        try {
          await move(staging, dir);
          return true;
        } catch (error) {
          if (await statOf(dir)) return false;
          throw error;
        }
      });
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  /** Adds a line to today's log. */
  log(entry: object): Promise<void> {
    const timestamp = new Date().toISOString();
    return appendLine(this.path('logs', `${timestamp.slice(0, 10)}.jsonl`), {
      timestamp,
      ...entry,
    });
  }
}

const HARMLESS = /^(workspace\.json|\.gitignore|\.gitkeep|\.DS_Store|Thumbs\.db|desktop\.ini)/;
/** Our settings file, and what a run may have written while its workspace was being deleted. */
const OURS =
  /^(cli\/(config\.json|cache)|logs\/(\.gitignore|[\d-]{10}\.jsonl)|projects\/project_.*_\d{14}(_\d+)?|\.local\/(\.gitignore|jobs|.*\.(lock|holder|glimpse\.json)))$/;

/** Missing, empty, just being created by another process, or holding nothing but files of ours. */
async function isVacant(root: string): Promise<boolean> {
  if ((await statOf(root))?.isDirectory() === false) return false;
  const names = await namesIn(root);
  if (names.includes(MARKER)) return true;
  for (const name of names.filter((one) => !HARMLESS.test(one))) {
    if (!['cli', 'logs', 'projects', '.local'].includes(name)) return false;
    if (!(await statOf(join(root, name)))?.isDirectory()) return false;
    if (!(await namesIn(join(root, name))).every((one) => OURS.test(`${name}/${one}`)))
      return false;
  }
  return true;
}
