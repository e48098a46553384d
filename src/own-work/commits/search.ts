import { isAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { clamp } from '../../base/values';
import { type TestCase, testCase } from '../../formats/case';
import { BOUNDED } from '../../formats/checks/kinds';
import type { Runner } from '../../runner/runner';
import { CommandWatch } from './command-watch';
import { type PastCommit, shortId, type SkipReason, whyNoCandidate } from './history';
import type { CommitProgress, SearchProgress } from './progress';
import { replayOf, type RepositoryCopy, type TestSetting, withCopyAt } from './replay';
import { type RunTests, verifyCommit } from './verify';
import { writeIssue } from './write-issue';

export interface CommitSearch {
  setting: TestSetting;
  commits: readonly PastCommit[];
  count: number;
  /** Where the cases say that the repository is. */
  repoPath: string;
  runner: Runner;
  run: RunTests;
  progress: SearchProgress;
  save: () => Promise<void>;
  keep: (made: TestCase) => Promise<void>;
  onStep: (message: string) => void;
}

export interface SkippedCommit extends SkipReason {
  commit: string;
  subject: string;
}

/** Answers are checked on a busier machine, and a slow solution is still a solution. */
const [SLOWER, FEWEST_SECONDS] = [5, 60];

export const keptIn = (progress: SearchProgress): number =>
  Object.values(progress).filter(({ is_kept }) => is_kept).length;

/** The commits that are still to be tried, the newest first. */
export function candidatesIn(
  commits: readonly PastCommit[],
  progress: SearchProgress,
): PastCommit[] {
  return commits.filter((commit) => {
    const { is_kept, reason } = progress[commit.id] ?? {};
    return !is_kept && !(reason ?? whyNoCandidate(commit));
  });
}

/** Those that gave no case, as far back as the search has come. */
export function skippedIn(
  commits: readonly PastCommit[],
  progress: SearchProgress,
  count: number,
): SkippedCommit[] {
  const [next] = candidatesIn(commits, progress);
  const end =
    keptIn(progress) >= count
      ? commits.findLastIndex(({ id }) => progress[id]?.is_kept)
      : next && commits.indexOf(next);
  return commits.slice(0, end).flatMap((commit) => {
    const reason = progress[commit.id]?.reason ?? whyNoCandidate(commit);
    return reason ? { commit: commit.id, subject: commit.subject, reason } : [];
  });
}

/** Goes back through the commits until it has enough cases. One at a time, since tests that share a machine turn flaky. */
export async function searchCommits(search: CommitSearch): Promise<void> {
  const { setting, commits, count, progress, run } = search;
  const hasPassed = Object.values(progress).some(({ proof }) => proof);
  const watch = new CommandWatch(setting, commits[0]?.id ?? '', run, hasPassed);
  for (const commit of candidatesIn(commits, progress)) {
    if (keptIn(progress) >= count) return;
    const known = (progress[commit.id] ??= { rejected: [] });
    const tell = (doing: string): void =>
      search.onStep(t`${keptIn(progress)} of ${count} cases. ${doing}`);
    if (!known.proof)
      tell(t`Running the tests of ${shortId(commit.id)}: ${oneLine(commit.subject, 60)}`);
    const made = await withCopyAt(setting, commit.parents[0] ?? '', (parent) =>
      caseFrom(commit, { ...search, onStep: tell }, { parent, known, watch }),
    ).catch(asUnreadable);
    if ('reason' in made) known.reason = made.reason;
    else {
      await search.keep(made.testCase);
      known.is_kept = true;
    }
    await search.save();
  }
  await watch.settle();
}

function asUnreadable(error: unknown): SkipReason {
  if (!isAssayError(error) || error.code !== 'GIT_FAILED') throw error;
  return { reason: t`It could not be checked out (${error.message}).` };
}

async function caseFrom(
  commit: PastCommit,
  { setting, repoPath, runner, run, save, onStep }: CommitSearch,
  { parent, known, watch }: { parent: RepositoryCopy; known: CommitProgress; watch: CommandWatch },
): Promise<{ testCase: TestCase } | SkipReason> {
  const id = shortId(commit.id);
  const replay = await replayOf(setting, commit, parent);
  if ('reason' in replay) return replay;
  if (!known.proof) {
    const proof = await verifyCommit(replay, run);
    await watch.note(!('reason' in proof && proof.neverPassed));
    if ('reason' in proof) return proof;
    known.proof = proof;
    await save();
  }
  onStep(t`Writing the request for ${id}.`);
  const issue = await writeIssue(runner, commit, replay, known, save);
  if ('reason' in issue) return issue;
  const seconds = Math.ceil((SLOWER * known.proof.slowestMs) / 1000);
  const timeout_seconds = clamp(seconds, FEWEST_SECONDS, BOUNDED.seconds.maxValue ?? seconds);
  return {
    testCase: testCase.parse({
      id: `commit_${id}`,
      name: oneLine(issue.title, 60),
      category: 'standard',
      input: issue.request,
      description: `From commit ${id}: ${oneLine(commit.subject)}`,
      repo: { path: repoPath, commit: commit.parents[0] },
      checks: [{ ...replay.check, timeout_seconds }],
    }),
  };
}
