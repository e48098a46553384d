import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { JobOutcome } from '../../jobs';
import {
  CHANGED_TESTS,
  type CommitCases,
  planCommitCases,
  shortId,
  suggestTestCommand,
} from '../../own-work';
import { Repository } from '../../system';
import type { Asset } from '../../workspace';
import { askForText, notBlank } from '../dialogs';
import type { Host } from '../host';
import { performJob } from '../jobs/perform';
import { inert } from '../messages';
import { contextFromSettings } from '../settings';
import { showText } from '../show-text';

/** The command that the user last gave, by repository. The editor keeps it outside the folder. */
const commandKey = (root: string): string => `assay.testCommand:${root}`;

/**
 * Makes a baseline of the commits of the repository that holds `folder`, in two steps: the test command,
 * and the quote. Undefined when the user backed out, or has been told why there is none.
 */
export async function casesFromCommits(host: Host, folder: string): Promise<Asset | undefined> {
  try {
    const [library, context] = [await host.library(), contextFromSettings()];
    const { root } = await Repository.at(folder, process.env);
    const request = { repo: root, test: await askForTestCommand(host, root) };
    const outcome = await performJob(
      host,
      context,
      ({ signal }) => planCommitCases(context, library, request, signal),
      {
        question: () => t`Run your tests, and make cases from these commits?`,
        quotesCommands: true,
      },
    );
    return await finishCommitCases(host, outcome);
  } catch (error) {
    if (isAssayError(error) && error.code === 'CANCELLED') return undefined;
    throw error;
  }
}

async function askForTestCommand({ context }: Host, root: string): Promise<string> {
  const { workspaceState } = context;
  const command = await askForText({
    title: t`Which command runs the tests of ${basename(root)}?`,
    value: workspaceState.get<string>(commandKey(root)) ?? (await suggestTestCommand(root)) ?? '',
    prompt: t`It runs in a sandbox, on copies of the repository. For a slow suite, ${CHANGED_TESTS} stands for the test files that a commit changes.`,
    validateInput: notBlank,
    ignoreFocusOut: true,
  });
  await workspaceState.update(commandKey(root), command);
  return command;
}

/** Says how the search ended, and has its cases reviewed. */
export async function finishCommitCases(
  host: Host,
  { value, sentence, stop, isKept }: JobOutcome<CommitCases>,
): Promise<Asset | undefined> {
  // It waits among the jobs that can be resumed, and the user has been told.
  if (isKept) return undefined;
  const skipped = value.skipped
    .map(({ commit, subject, reason }) => `${shortId(commit)} ${oneLine(subject)}\n    ${reason}\n`)
    .join('');
  const [label, name, details] =
    typeof stop?.cause === 'string'
      ? [t`Show Output`, t`Output of the tests.txt`, stop.cause]
      : [t`Show Skipped Commits`, t`Skipped commits.txt`, skipped];
  const show = stop ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  void show(inert(stop?.advice ?? sentence), ...(details ? [label] : [])).then((pressed) =>
    pressed ? showText(name, details) : undefined,
  );
  if (stop) return undefined;
  return host.caseEditor.review(vscode.Uri.file(value.path));
}
