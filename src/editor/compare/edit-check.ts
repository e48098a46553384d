import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { type EarlierState, earlierStates, lastTerms, usualBaselines } from '../../compare';
import type { Library } from '../../library';
import { askForText, askToPick, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import { type CommandTarget, entriesFor } from '../library/pick-entries';
import { STORED_SKILL_SCHEME } from '../library/stored-skills';
import { shortDate } from '../trees/list-tree';
import { pickBaselines, quoteAndRun } from './compare';
import { runTriggers } from './triggers';

const TITLE = t`Did my edit help?`;
const WHAT_DIFFERS: Record<EarlierState['edit'], string | undefined> = {
  prompt: undefined,
  equipment: t`Only its other files or settings differ, so it runs in agent mode.`,
  description: t`Only the description differs, so this tests when it is loaded.`,
};

/** "Did my edit help?": a skill against its earlier self, on the cases and terms of its last comparison. */
export async function checkEdit(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const { skill, isFile } = await editedSkill(host, target);
  await vscode.workspace.saveAll(false);
  await host.files.settled();

  const { reference, edit, isChoosable } = await pickEarlier(library, skill, isFile);
  const skills = [reference, skill];
  if (edit === 'description') {
    await runTriggers(host, isChoosable ? skills : [skill]);
    return;
  }
  const usual = await usualBaselines(library, [skill]);
  const baselines =
    usual.length > 0 ? usual : await pickBaselines(host, library, TITLE, [skill], []);
  const last = await lastTerms(library, skill);
  const mode = edit === 'equipment' && { mode: 'agent' as const };
  // The question is old against new, so the control would only add to the bill.
  const choice = { ...last?.request, ...mode, skills, baselines, control: false };
  await quoteAndRun(host, library, choice, last?.flags);
}

async function editedSkill(
  host: Host,
  target: CommandTarget,
): Promise<{ skill: string; isFile: boolean }> {
  const { clicked } = target;
  const uri = clicked ?? vscode.window.activeTextEditor?.document.uri;
  if (uri instanceof vscode.Uri) {
    if (uri.scheme === STORED_SKILL_SCHEME) return { skill: uri.query, isFile: false };
    if (uri === clicked || (uri.scheme === 'file' && uri.path.endsWith('.md')))
      return { skill: uri.fsPath, isFile: true };
  }
  const [{ id, file }] = await entriesFor(host, target, { title: TITLE, kind: 'skill' });
  return { skill: file ?? id, isFile: file !== undefined };
}

async function pickEarlier(
  library: Library,
  skill: string,
  isFile: boolean,
): Promise<Pick<EarlierState, 'reference' | 'edit' | 'isChoosable'>> {
  const states = await earlierStates(library, skill);
  const none = t`There is no earlier version to compare with: none differs in more than its name.`;
  if (states.length === 0 && !isFile) throw nothingToDo(none);
  const choices: (vscode.QuickPickItem & { state?: EarlierState })[] = [
    ...states.map((state) => ({
      state,
      label: state.label,
      description: state.at && shortDate(state.at),
      detail: WHAT_DIFFERS[state.edit],
    })),
    ...(isFile ? [{ label: t`Another git revision...` }] : []),
  ];
  const placeHolder = states.length > 0 ? t`Compare it with` : none;
  const { state } = await askToPick(choices, { title: TITLE, placeHolder });
  if (state) return state;
  const revision = await askForText({ title: t`A branch, tag or commit`, value: 'HEAD~1' });
  return { reference: `${skill}@git:${revision}`, edit: 'prompt', isChoosable: true };
}
