import { caseCount, DEFAULT_COUNT } from '../../library';
import {
  CHANGED_TESTS,
  type CommitCases,
  type CommitsRequest,
  DEFAULT_LAST,
  DEFAULT_TEST_SECONDS,
  lastCommits,
  planCommitCases,
  shortId,
  testSeconds,
} from '../../own-work';
import type { AssayCommand } from '../assay-command';
import { execute, workspaceFlag } from '../jobs/execute';
import { paragraphs, table } from '../layout';
import { reviewDraft } from '../library/baseline-commands';
import type { LibraryCommands } from '../library/commands';
import { contextOf, DRY_RUN, MODEL, NAME, type RunOptions, withRunOptions } from '../options';
import { type CommandReply, say } from '../output';

export function fromCommitsCommand(baseline: AssayCommand): AssayCommand {
  return withRunOptions(baseline.command('from-commits'))
    .description(
      "make cases of a repository's commits, checked by their own tests, for your review",
    )
    .option('--repo <dir>', 'the repository (default: the current folder)')
    .option(
      '--test <command>',
      `the command that runs the tests; ${CHANGED_TESTS} stands for the test files that a commit changes`,
    )
    .option('--allow-exec', 'allow that command')
    .option('--allow-unsandboxed', 'let it run where there is no sandbox')
    .number('--count <n>', 'how many cases to make at most', caseCount, DEFAULT_COUNT)
    .number('--last <n>', 'how many commits to look through', lastCommits, DEFAULT_LAST)
    .number(
      '--test-timeout <seconds>',
      'how long one run of the tests may take',
      testSeconds,
      DEFAULT_TEST_SECONDS,
    )
    .option(...NAME)
    .option(...MODEL)
    .option(...DRY_RUN);
}

export function fromCommits(
  commands: LibraryCommands,
  options: RunOptions & CommitsRequest,
): Promise<CommandReply> {
  const context = contextOf(options, 'baseline_gen');
  return execute(
    context,
    options,
    ({ signal }) => planCommitCases(context, commands.library, options, signal),
    async ({ value, sentence, file, stop }, thisRun) => {
      const more = { skipped: value.skipped, ...thisRun };
      if (value.skipped.length > 0) say(`\n${skippedTable(value)}\n`);
      if (stop)
        return {
          json: { draft: file ?? null, ...more },
          text: file ? `${sentence}\nThe draft so far: ${file}` : '',
        };
      say(sentence);
      const { json, text } = await reviewDraft(commands, value, options.yes);
      const next = `To use them: assay compare <skill> --mode agent --baseline <this baseline>${workspaceFlag(options)}`;
      return { json: { ...json, ...more }, text: paragraphs(text, next) };
    },
  );
}

export function skippedTable({ skipped }: CommitCases): string {
  return table(
    [
      { title: 'Skipped', cell: ({ commit }) => shortId(commit) },
      { title: 'Subject', cell: ({ subject }) => subject, widest: 40 },
      { title: 'Reason', cell: ({ reason }) => reason, widest: 400 },
    ],
    skipped,
  );
}
