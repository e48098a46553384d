import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { BASELINES } from '../../library/baselines';
import type { Entry } from '../../library/catalogue';
import { planRubricDraft } from '../../library/draft-rubric';
import { record } from '../../library/shelve';
import { discardDraft } from '../../workspace/drafts';
import { baselineUri } from '../case-editor/baseline-files';
import type { Host } from '../host';
import { labFromSettings } from '../settings';
import { entriesFor, type Target } from './pick-entries';
import { runErrand } from '../jobs/perform';

/** From a baseline's row, the palette, or a case editor, which passes its document. */
export async function draftRubric(host: Host, target: Target): Promise<void> {
  const library = await host.library();
  const pick = async (kind: Entry['kind'], title: string, from: Target): Promise<Entry> =>
    (await entriesFor(host, from, { title, kind }))[0];
  const baseline =
    target.clicked instanceof vscode.Uri
      ? target.clicked
      : await pick('baseline', t`Draft a rubric for`, target);
  const skill = await pick('skill', t`Draft the rubric from`, { clicked: undefined, selected: [] });
  if (!(baseline instanceof vscode.Uri)) await record(library, BASELINES, baseline);

  const { value } = await runErrand(host, labFromSettings(), (lab, signal) =>
    planRubricDraft(lab, library, skill.id, signal),
  );
  const { path, rubric } = value;
  host.log.info(t`The drafted rubric is in ${path} until it is in the editor.`);
  await host.caseEditor.propose(
    baseline instanceof vscode.Uri ? baseline : baselineUri(baseline),
    rubric,
  );
  await discardDraft(path);
}
