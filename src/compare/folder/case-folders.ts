import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { AssayError, isAssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { unique } from '../../base/values';
import type { FilledFolder } from '../../claude/agent/spec';
import type { TestCase } from '../../formats/case';
import { filesKey } from '../../formats/packs';
import { scriptOfSetUp } from '../../grading/execution/set-up';
import { fixturePath, fixturesOf } from '../../grading/fixtures';
import { layOver } from '../../grading/folder';
import { withDocuments, type Work } from '../../grading/work';
import type { RunContext } from '../../runner/context';
import { checkOut, commitAll, type WrittenCommit } from '../../system/checkout/checkout';
import { lendDependencies } from '../../system/checkout/dependencies';
import { disarmRepositories } from '../../system/checkout/disarm';
import type { JobFolder } from '../../system/sandbox/command';
import { makeScratch } from '../../system/scratch';
import {
  copyFolder,
  layChanges,
  layDown,
  type Snapshot,
  takeSnapshot,
} from '../../system/snapshot';
import type { Project } from '../../workspace/projects/project';
import { Workspace } from '../../workspace/workspace';
import { readRun } from '../agent/record';
import type { Slot, Trial } from '../design';
import { allowedRepository } from './allowed';

/** Runs a case's set-up, if that has been allowed. */
export type SetUp = (command: string, folder: JobFolder) => Promise<void>;

/** A folder that runs get copies of. */
interface Original extends FilledFolder {
  dir: string;
}

interface Entry {
  made: Promise<Original>;
  remove: () => Promise<void>;
  users: number;
}

/** Cases run a few at a time, so this many spare a second laying out, and bound the disk and the memory. */
const MOST_IDLE = 6;
const NO_LIMIT = { bytes: Infinity, files: Infinity };
const EMPTY: FilledFolder = { files: new Map(), readable: [], programs: [], hidden: [] };

/** The repositories of a run's cases, and what their set-ups make. Each is laid out once, and copied for every answer. */
export class CaseFolders {
  /** The longest unused first. */
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly context: Pick<RunContext, 'folders' | 'cli'>,
    private readonly workspace: Pick<Workspace, 'root'>,
  ) {}

  /** A project's file could name any folder, so what was checked when it was made is checked again. */
  async assertAllowed(trials: readonly Trial[]): Promise<void> {
    for (const path of unique(trials.flatMap(({ repository }) => repository?.path ?? [])))
      await this.rootOf(path);
  }

  /** Fills an agent's folder. `base` is what it would hold without the set-up. */
  async fill(trial: Trial, work: string, setUp: SetUp): Promise<FilledFolder & { base: Snapshot }> {
    const { setup, repo, files } = trial.testCase;
    return this.withCheckout(trial, async (checkout) => {
      const base = baseOf(trial, checkout);
      const { readable, programs, pythonPath, hidden } = checkout ?? EMPTY;
      if (!setup) {
        await copyAs(checkout, base, work);
        return { readable, programs, pythonPath, hidden, files: base, base };
      }
      const key = hashOf(repo, trial.repository, setup, filesKey(files), [
        ...fixturesOf(trial.testCase).keys(),
      ]);
      const make = (dir: string): Promise<FilledFolder> =>
        prepare(dir, checkout, base, setup, setUp);
      return this.using(key, make, async (prepared) => {
        await copyFolder(prepared.dir, work);
        return { readable, programs, pythonPath, hidden, files: prepared.files, base };
      });
    });
  }

  /** Lends a stored run's work, with the whole of its repository, for checks. */
  withWork<T>(
    project: Pick<Project, 'dir'>,
    slot: Slot,
    use: (work: Work) => Promise<T>,
  ): Promise<T> {
    return this.withCheckout(slot.trial, async (checkout) => {
      const work = await withDocuments(
        await readRun(project, slot, baseOf(slot.trial, checkout)),
        slot.trial.checks,
      );
      const folder = checkout && {
        ...checkout,
        fill: (dir: string) => copyAs(checkout, work.after, dir),
      };
      return use({ ...work, folder });
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.entries.values()].map(({ remove }) => remove()));
    this.entries.clear();
  }

  private rootOf(path: string): Promise<string> {
    return allowedRepository(resolve(this.workspace.root, path), this.context.folders);
  }

  private withCheckout<T>(
    { testCase, repository }: Trial,
    use: (checkout: Original | undefined) => Promise<T>,
  ): Promise<T> {
    const commits = testCase.repo?.commits;
    if (!repository && !commits) return use(undefined);
    const make = async (dir: string): Promise<FilledFolder> => {
      const root = repository && (await this.rootOf(repository.path));
      await (root
        ? checkOut({ ...repository, root }, dir)
        : commitAll(commits?.map(asCommit) ?? [], dir));
      const { files } = await takeSnapshot(dir, new Map(), NO_LIMIT);
      if (!root) return { ...EMPTY, files };
      return {
        ...(await lendDependencies(root, dir, files, this.context.cli.env)),
        hidden: [root],
      };
    };
    return this.using(hashOf(repository ?? commits), (dir) => make(dir).catch(asSetUpFailure), use);
  }

  private async using<T>(
    key: string,
    make: (dir: string) => Promise<FilledFolder>,
    use: (original: Original) => Promise<T>,
  ): Promise<T> {
    const entry = this.entries.get(key) ?? entryFor(make);
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.users++;
    try {
      return await use(await entry.made);
    } finally {
      entry.users--;
      const idle = [...this.entries].filter(([, { users }]) => users === 0).slice(0, -MOST_IDLE);
      for (const [old] of idle) this.entries.delete(old);
      await Promise.all(idle.map(([, { remove }]) => remove()));
    }
  }
}

function entryFor(make: (dir: string) => Promise<FilledFolder>): Entry {
  const scratch = makeScratch();
  const made = scratch.then(async ({ dir }) => ({ ...(await make(dir)), dir }));
  return {
    made,
    users: 0,
    remove: () =>
      scratch.then(
        ({ remove }) => remove(),
        () => undefined,
      ),
  };
}

function asSetUpFailure(error: unknown): never {
  throw isAssayError(error) && error.code === 'GIT_FAILED'
    ? new AssayError('SETUP_FAILED', error.message)
    : error;
}

function asCommit({
  files,
  ...commit
}: NonNullable<NonNullable<TestCase['repo']>['commits']>[number]): WrittenCommit {
  const placed = files.flatMap(({ path, content }) => {
    const safe = fixturePath(path);
    return safe === undefined ? [] : [[safe, Buffer.from(content)] as const];
  });
  return { ...commit, files: layOver(placed) };
}

/** The case's files lie over its repository's, as changes that are not committed. */
function baseOf({ testCase }: Trial, checkout: Original | undefined): Snapshot {
  return checkout ? layOver([...checkout.files, ...fixturesOf(testCase)]) : fixturesOf(testCase);
}

async function copyAs(
  original: Original | undefined,
  wanted: Snapshot,
  dir: string,
): Promise<void> {
  if (!original) return layDown(dir, wanted);
  await copyFolder(original.dir, dir);
  await layChanges(dir, original.files, wanted);
}

async function prepare(
  dir: string,
  checkout: Original | undefined,
  base: Snapshot,
  command: string,
  setUp: SetUp,
): Promise<FilledFolder> {
  const { readable, programs, pythonPath } = checkout ?? EMPTY;
  await setUp(command, {
    readable,
    programs,
    pythonPath,
    fill: (work) => copyAs(checkout, base, work),
    keep: (work) => copyFolder(work, dir),
  });
  const script = scriptOfSetUp(command);
  if (script && !checkout?.files.has(script))
    await rm(join(dir, script), { force: true, recursive: true });
  await disarmRepositories(dir);
  const { files, lost } = await takeSnapshot(dir, base);
  if (lost.length > 0)
    throw new AssayError(
      'SETUP_FAILED',
      t`it added more than 20 MB or 5,000 files, such as ${listOf(lost)}`,
    );
  return { ...EMPTY, files };
}
