import { realpath } from 'node:fs/promises';
import { dirname, join, posix, resolve } from 'node:path';
import { AssayError, toAssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { unique } from '../../base/values';
import { isProjectFile, PROJECT_SET_UP_GLOBS } from '../../formats/instructions/places';
import { nativeName } from '../../formats/native-skill';
import type { Library } from '../../library/library';
import { placeOfSource } from '../../library/links';
import { isSkillFile, readingList } from '../../library/skill-files';
import { readSkillAt } from '../../library/skills';
import { MB, type Source } from '../../library/source';
import { pathsOfFile, sizeOfCommit } from '../../system/checkout/survey';
import { portablePath, statOf } from '../../system/files';
import { Repository } from '../../system/repository';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import type { FrozenRepository } from '../../workspace/projects/project-config';
import { instructionFilesOf } from '../agent/instructions';
import type { Trial } from '../design';
import { allowedRepository } from './allowed';

const [MOST_FILES, MOST_MB] = [15_000, 200];

/** The skills under test, and the baselines whose first has the position `offset` in the project. */
export interface TestedSources {
  skills: readonly Source<SkillBody>[];
  baselines: readonly Source<BaselineBody>[];
  offset?: number;
}

/** The trials with their repositories found, and pinned to a commit. Throws for one that cannot be used, with its place. */
export async function withRepositories(
  library: Library,
  trials: readonly Trial[],
  sources: TestedSources,
): Promise<Trial[]> {
  const known = new Map<string, FrozenRepository>();
  const found: Trial[] = [];
  for (const trial of trials) {
    const { id, repo } = trial.testCase;
    const baseline = sources.baselines[trial.baseline - (sources.offset ?? 0)];
    if (repo?.path === undefined || trial.repository || !baseline) {
      found.push(trial);
      continue;
    }
    const key = hashOf(trial.baseline, repo);
    const repository =
      known.get(key) ??
      (await freezeRepository(library, baseline, repo.path, repo.commit ?? 'HEAD', sources).catch(
        (error: unknown) => {
          const { code, message, nextStep } = toAssayError(error);
          throw new AssayError(
            code,
            t`"${baseline.name}" cannot be run: case ${oneLine(id, 40)}, repo: ${message}`,
            nextStep,
          );
        },
      ));
    known.set(key, repository);
    found.push({ ...trial, repository });
  }
  return found;
}

async function freezeRepository(
  library: Library,
  baseline: Source<BaselineBody>,
  path: string,
  revision: string,
  sources: TestedSources,
): Promise<FrozenRepository> {
  const place = await placeOfSource(library, 'baseline', baseline);
  const start = !place
    ? library.folder
    : (await statOf(place))?.isDirectory()
      ? place
      : dirname(place);
  const root = await allowedRepository(resolve(start, path), [
    library.folder,
    ...(library.otherFolders ?? []),
  ]);
  const repository = await Repository.at(root, process.env);
  const commit = revision.startsWith('-') ? undefined : await repository.commitOf(revision);
  if (!commit)
    throw new AssayError('NOT_FOUND', t`There is no commit "${oneLine(revision, 60)}" in ${root}.`);
  await assertCommitFits(repository, commit);
  const hidden = await hiddenIn(library, repository, commit, sources);
  return { path: portablePath(library.workspace.root, root), commit, hidden };
}

export async function assertCommitFits(repository: Repository, commit: string): Promise<void> {
  const { files, bytes } = await sizeOfCommit(repository, commit);
  if (files > MOST_FILES || bytes > MOST_MB * MB)
    throw new AssayError(
      'TOO_LARGE',
      t`That commit has ${plural(files, 'file')} and ${Math.ceil(bytes / MB)} MB. The limits are ${plural(MOST_FILES, 'file')} and ${MOST_MB} MB.`,
    );
}

/** Globs for all that a history holds of the skills under test, their cases and the workspace, wherever they have stood. */
async function hiddenIn(
  library: Library,
  repository: Repository,
  commit: string,
  { skills, baselines }: TestedSources,
): Promise<string[]> {
  const pathsOf = async (
    kind: 'skill' | 'baseline',
    source: Source<unknown>,
  ): Promise<string[]> => {
    const place = await placeOfSource(library, kind, source);
    const real = place && (await realpath(place).catch(() => undefined));
    return real ? pathsOfFile(repository, commit, real) : [];
  };
  const paths = [
    portablePath(
      repository.root,
      await realpath(library.workspace.root).catch(() => library.workspace.root),
    ),
  ];
  const instructions = skills.filter(({ body }) => body.place !== undefined);
  for (const one of instructions) {
    const [own, then] = [await pathsOf('skill', one), await importsAt(repository, commit, one)];
    paths.push(
      ...[...own, ...instructionFilesOf(one.body), ...then].filter((path) => !isProjectFile(path)),
    );
  }
  for (const skill of skills.filter((one) => !instructions.includes(one))) {
    for (const path of await pathsOf('skill', skill)) {
      const isFolder = isSkillFile(posix.basename(path)) && path.includes('/');
      const linked = isFolder
        ? []
        : readingList(skill.body).map((one) => posix.join(posix.dirname(path), one.path));
      paths.push(isFolder ? posix.dirname(path) : path, ...linked);
    }
  }
  for (const baseline of baselines)
    for (const path of await pathsOf('baseline', baseline))
      paths.push(/^(.*\/)?evals?(?=\/)/.exec(path)?.[0] ?? path);

  const globs = [
    ...paths
      .filter((path) => path && !path.startsWith('..'))
      .map((path) => path.replace(/[*?[\\]/g, '\\$&')),
    // A copy for another tool, or an earlier one that git does not connect with it.
    ...skills.map(({ name }) => `**/skills/${nativeName(name)}/**`),
    ...(instructions.length > 0 ? PROJECT_SET_UP_GLOBS : []),
  ];
  const held = async (glob: string): Promise<string[]> =>
    (await repository.ask('rev-list', '-1', '--full-history', commit, '--', `:(glob)${glob}`))
      ? [glob]
      : [];
  return (await Promise.all(unique(globs).sort().map(held))).flat();
}

/** What the repository's own version of some instructions imported then, which may since have been dropped. */
async function importsAt(
  { root }: Repository,
  commit: string,
  { body: { place = '' } }: Source<SkillBody>,
): Promise<string[]> {
  const then = await readSkillAt(join(root, place), commit).catch(() => undefined);
  return Object.keys(then?.body.files ?? {});
}

/** A project's folders are settled, so a skill that can be read in one of them cannot join it. */
export async function assertHidden(
  library: Library,
  trials: readonly Trial[],
  skills: readonly Source<SkillBody>[],
): Promise<void> {
  const frozen = new Map(
    trials.flatMap(({ repository }) =>
      repository ? [[hashOf(repository), repository] as const] : [],
    ),
  );
  for (const { path, commit, hidden } of skills.length > 0 ? frozen.values() : []) {
    const root = await allowedRepository(resolve(library.workspace.root, path), [
      library.folder,
      ...(library.otherFolders ?? []),
    ]);
    const wanted = await hiddenIn(library, await Repository.at(root, process.env), commit, {
      skills,
      baselines: [],
    });
    const shown = wanted.find((glob) => !hidden.includes(glob));
    if (shown !== undefined)
      throw new AssayError(
        'BAD_USAGE',
        t`This project's agents can read ${shown} in their repository, so that skill cannot be added to it.`,
        t`Start a new comparison with it.`,
      );
  }
}
