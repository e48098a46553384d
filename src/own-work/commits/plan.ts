import { realpath, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { AssayError, isAssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { isBlank, plural } from '../../base/text';
import { z } from '../../base/zod';
import { allowedExecutor } from '../../compare/commands';
import { allowedRepository } from '../../compare/folder/allowed';
import { assertCommitFits } from '../../compare/folder/find-repositories';
import { BOUNDED } from '../../formats/checks/kinds';
import { Executor, onOneLine } from '../../grading/execution/executor';
import { type CasesDraft, casesIn, DEFAULT_COUNT } from '../../library/generation/generate';
import type { Library } from '../../library/library';
import type { RunContext } from '../../runner/context';
import { type Commands, type Job, type JobResult, PAUSED, STOPPED } from '../../runner/job';
import { planShortJob } from '../../runner/short-job';
import { isInside, portablePath } from '../../system/files';
import { Repository } from '../../system/repository';
import { draftsFolder, newDraftPath, screeningFolderOf, writeDraft } from '../../workspace/drafts';
import type { JobScope } from '../../workspace/jobs';
import { readJsonIfPresent } from '../../workspace/storage';
import { linesOf, type PastCommit, recentCommits } from './history';
import { assertNoPythonCopy, notesOnNpmCopy } from './installed-copies';
import { searchProgress } from './progress';
import type { TestSetting } from './replay';
import { candidatesIn, keptIn, searchCommits, type SkippedCommit, skippedIn } from './search';
import { suggestTestCommand } from './test-command';

export const DEFAULT_LAST = 200;
export const DEFAULT_TEST_SECONDS = 300;
export const lastCommits = z.int().min(1).max(5000);
export const testSeconds = BOUNDED.seconds;

export interface CommitsRequest {
  /** A folder in the repository. By default, the open one. */
  repo?: string | undefined;
  /** The command that runs the tests, from the repository's root. */
  test?: string | undefined;
  count?: number | undefined;
  /** How many commits to look through. */
  last?: number | undefined;
  testTimeout?: number | undefined;
  name?: string | undefined;
  /** Of a search that has been begun: where it started, and its draft's file. */
  head?: string | undefined;
  draft?: string | undefined;
}

export interface CommitCases extends CasesDraft {
  skipped: SkippedCommit[];
}

type CommitsScope = Extract<JobScope, { kind: 'commits' }>;

/** Guesses, since the diffs are read only when their turn comes: the instructions, and a changed line with its context. */
const [PROMPT_TOKENS, LINE_TOKENS] = [2000, 25];
const promptSizeOf = (commit: PastCommit): number =>
  PROMPT_TOKENS + LINE_TOKENS * (linesOf(commit, 'code') + linesOf(commit, 'test'));

/** Plans cases from a repository's recent commits. Until it is accepted, it only reads their list. */
export async function planCommitCases(
  context: RunContext,
  library: Library,
  request: CommitsRequest,
  signal: AbortSignal,
): Promise<Job<CommitCases>> {
  const { workspace } = library;
  const { env } = context.cli;
  const repository = await Repository.at(resolve(library.folder, request.repo ?? '.'), env);
  const { root } = repository;
  const scope = await scopeOf(library, repository, request);
  const { count, head, name, test: command } = scope;
  await assertCommitFits(repository, head);
  await assertNoPythonCopy(root, env);
  const setting = { repository, command, timeoutSeconds: scope.testTimeout, env };
  const isOpen = await allowedRepository(root, context.folders).then(Boolean, () => false);
  const repoPath = isOpen ? await pathFrom(library.folder, root) : root;

  const path = join(draftsFolder(workspace), scope.draft);
  const progressFile = join(screeningFolderOf(path), 'commits.json');
  const progress = (await readJsonIfPresent(progressFile, searchProgress)) ?? {};
  const commits = await recentCommits(repository, head, scope.last, signal);
  const candidates = candidatesIn(commits, progress);
  const due = candidates.slice(0, Math.max(0, count - keptIn(progress)));
  const digest = hashOf('commits', root, head, command, scope.last);

  const job = await planShortJob<CommitCases>(
    context,
    workspace,
    {
      name: t`Making cases from commits`,
      scope,
      scenario: 'baseline_gen',
      prompts: due.map(promptSizeOf),
      isLong: true,
      work: async (runner, onStep, { consent, controls }) => {
        let cases = await casesIn(path);
        // Tests cost nothing, so a pause does not wait for them.
        const halted = AbortSignal.any([controls.signal, controls.pause]);
        const executor = allowedExecutor({ ...context, consent }, () => digest);
        const stop = await searchCommits({
          ...{ setting, commits, count, repoPath, runner, progress, onStep },
          run: async (check, work) =>
            (await executor()).run(check, { answer: '', input: '', files: [], work }, halted),
          save: () => writeDraft(workspace, progressFile, progress),
          keep: (made) => {
            cases = [...cases.filter(({ id }) => id !== made.id), made];
            const description = `Requests that commits of ${basename(root)} met, checked by those commits' tests.`;
            return writeDraft(workspace, path, { name, description, rubric: 'none', cases });
          },
        }).then(
          () => undefined,
          (error: unknown) => {
            if (!isAssayError(error)) throw error;
            if (error.code !== 'CANCELLED') return error;
            return controls.signal.aborted ? STOPPED : PAUSED;
          },
        );
        const skipped = skippedIn(commits, progress, count);
        const result = resultOf({ path, cases, skipped }, stop);
        if (!result.hasWorkLeft)
          await rm(screeningFolderOf(path), { recursive: true, force: true });
        return result;
      },
    },
    signal,
  );
  const rows: [string, string][] = [
    [
      t`Commits`,
      t`${candidates.length} of the last ${commits.length} in ${root} to try, with changes to both code and tests. It stops at ${plural(count, 'case')}`,
    ],
    [
      t`Tests`,
      t`${onOneLine(command)}, at least twice before and twice after each commit that is kept`,
    ],
  ];
  const notes = [
    t`The model is sent the message, the changes and the tests' output of each commit whose tests fail before it and pass after it.`,
    ...(isOpen ? [] : [t`A comparison can use these cases only from a folder that holds ${root}.`]),
    ...(await notesOnNpmCopy(root)),
  ];
  if (due.length === 0) return { ...job, quote: { ...job.quote, rows: [], notes: [] } };
  return {
    ...job,
    quote: {
      ...job.quote,
      rows: [...rows, ...job.quote.rows],
      notes: [...notes, ...job.quote.notes],
    },
    commands: await commandsOf(setting, digest, candidates),
  };
}

/** The open folder may be behind a link, which the cases should not depend on. */
async function pathFrom(folder: string, root: string): Promise<string> {
  const real = await realpath(folder);
  return portablePath(isInside(real, root) ? real : folder, root) || '.';
}

async function scopeOf(
  { workspace }: Library,
  repository: Repository,
  { test = '', head: revision = 'HEAD', ...request }: CommitsRequest,
): Promise<CommitsScope> {
  const { root } = repository;
  const head = revision.startsWith('-') ? undefined : await repository.commitOf(revision);
  if (!head) throw new AssayError('NOT_FOUND', t`There is no commit "${revision}" in ${root}.`);
  if (isBlank(test))
    throw new AssayError(
      'BAD_USAGE',
      t`It needs the command that runs this repository's tests.`,
      t`Add it, as in --test "${(await suggestTestCommand(root)) ?? 'npm test'}".`,
    );
  const name = request.name ?? commitsBaselineName(root);
  return {
    ...{ kind: 'commits', repo: root, head, name, test: test.trim() },
    draft: request.draft ?? basename(newDraftPath(workspace, name)),
    count: request.count ?? DEFAULT_COUNT,
    last: request.last ?? DEFAULT_LAST,
    testTimeout: request.testTimeout ?? DEFAULT_TEST_SECONDS,
  };
}

async function commandsOf(
  { repository, command, env }: TestSetting,
  digest: string,
  candidates: readonly PastCommit[],
): Promise<Commands> {
  const where = t`in copies of ${repository.root}, for up to ${plural(candidates.length, 'commit')}`;
  return {
    digest,
    lines: [`${onOneLine(command)} (${where})`],
    listing: [
      command,
      `=== ${where}`,
      ...candidates.map(({ id, subject }) => `${id} ${subject}`),
    ].join('\n'),
    sandbox: (await Executor.open(env)).sandbox,
    confined: true,
    unconfined: [],
    optional: false,
    isUsersCode: true,
    notes: [],
  };
}

function resultOf(value: CommitCases, stop: AssayError | undefined): JobResult<CommitCases> {
  const { cases, skipped, path } = value;
  const sentence = t`Made ${plural(cases.length, 'case')}, and skipped ${plural(skipped.length, 'commit')}.`;
  const file = cases.length > 0 ? path : undefined;
  // Commits that failed for the command's sake say nothing about themselves.
  if (stop?.code === 'TEST_COMMAND_FAILED')
    return { value: { ...value, skipped: [] }, sentence, stop, hasWorkLeft: false };
  if (stop ?? file) return { value, sentence, file, stop, hasWorkLeft: stop !== undefined };
  const none = new AssayError(
    'TOO_FEW_CASES',
    t`No commit gave a case, of the ${skipped.length} that were looked at.`,
    t`A case needs a commit that changes code, with tests that fail without that change and pass with it.`,
  );
  return { value, sentence, stop: none, hasWorkLeft: false };
}

export const commitsBaselineName = (root: string): string => `${basename(root)} commits`;
