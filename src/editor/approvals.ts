import * as vscode from 'vscode';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import type { Approval } from '../claude';
import { inert } from './messages';

/** A dialog, since the run waits for it and a notification slips out of sight. */
export async function askApproval({ tool, subject, reason }: Approval): Promise<boolean> {
  const question =
    tool === 'Bash'
      ? t`Let the agent run this command?`
      : t`Let the agent use ${oneLine(tool, 40)} on this?`;
  const detail = [
    inert(oneLine(subject.replaceAll('\n', ' ⏎ '), 2000)),
    inert(oneLine(reason, 400)),
    t`The agent works in a temporary folder. Your answer holds for the rest of this run, for every skill.`,
  ].join('\n\n');
  const [allow, deny] = [{ title: t`Allow` }, { title: t`Deny`, isCloseAffordance: true }];
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail }, allow, deny)) ===
    allow
  );
}
