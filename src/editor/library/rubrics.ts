import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { BASELINES, type LibraryEntry, planRubricDraft, record } from '../../library';
import { discardDraft } from '../../workspace';
import { baselineUri } from '../case-editor/baseline-files';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { type CommandTarget, entriesFor, NO_TARGET } from './pick-entries';

/** From a baseline's row, the palette, or a case editor, which passes its document. */
export async function draftRubric(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const pick = async (
    kind: LibraryEntry['kind'],
    title: string,
    from: CommandTarget,
  ): Promise<LibraryEntry> => (await entriesFor(host, from, { title, kind }))[0];
  const baseline =
    target.clicked instanceof vscode.Uri
      ? target.clicked
      : await pick('baseline', t`Draft a rubric for`, target);
  const skill = await pick('skill', t`Draft the rubric from`, NO_TARGET);
  if (!(baseline instanceof vscode.Uri)) await record(library, BASELINES, baseline);

  const { value } = await runShortJob(host, (context, signal) =>
    planRubricDraft(context, library, skill.id, signal),
  );
  const { path, rubric } = value;
  host.log.info(t`The drafted rubric is saved in ${path} until the editor has opened it.`);
  await host.caseEditor.propose(
    baseline instanceof vscode.Uri ? baseline : baselineUri(baseline),
    rubric,
  );
  await discardDraft(path);
}
