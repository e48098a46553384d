import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { commitsBaselineName } from '../../own-work';
import { Repository } from '../../system';
import { draftsNamed } from '../../workspace';
import { quoteAndRun } from '../compare/compare';
import { askToPick, oneOf } from '../dialogs';
import type { Host } from '../host';
import { allEntries, type CommandTarget } from '../library/pick-entries';
import { entrySummary } from '../trees/library-rows';
import { casesFromCommits } from './from-commits';

export async function casesFromCommitsOfFolder(host: Host): Promise<void> {
  const choices = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    label: name,
    folder: uri.fsPath,
  }));
  const { folder } = await oneOf(
    choices,
    t`Which repository?`,
    t`Open the folder of a git repository first.`,
  );
  await casesFromCommits(host, folder);
}

/** From the lens of a CLAUDE.md: compares it with none, on cases from its repository's commits. */
export async function testOnCommits(host: Host, target: CommandTarget): Promise<void> {
  if (!(target.clicked instanceof vscode.Uri)) return;
  const [file, library] = [target.clicked.fsPath, await host.library()];
  const { root } = await Repository.at(dirname(file), process.env);
  const ownName = commitsBaselineName(root);
  const saved = (await allEntries(library, 'baseline'))
    .filter(({ name, archived }) => !archived && name.startsWith(ownName))
    .map((entry) => ({
      label: oneLine(entry.name),
      description: entrySummary(entry),
      take: () => Promise.resolve(entry.id),
    }));
  // A review that was closed has left cases that are paid for.
  const waiting = (await draftsNamed(library.workspace, ownName)).map((path) => ({
    label: oneLine(ownName),
    description: t`draft`,
    take: async () => (await host.caseEditor.review(vscode.Uri.file(path)))?.meta.id,
  }));
  const anew = {
    label: `$(git-commit) ${t`Make cases from the latest commits...`}`,
    take: async () => (await casesFromCommits(host, root))?.meta.id,
  };
  const made = [...saved, ...waiting];
  const { take } =
    made.length > 0
      ? await askToPick([...made, anew], { title: t`Test it on which cases?` })
      : anew;
  const baseline = await take();
  if (baseline)
    await quoteAndRun(host, library, {
      skills: [file],
      baselines: [baseline],
      control: true,
      mode: 'agent',
    });
}
