import * as vscode from 'vscode';
import { type AssayError, type ErrorCode, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { isOfSetUp } from '../doctor';
import { isUsersDoing } from '../runner';

/** A notification turns `[text](command:…)` into a link, and names come from users' files. */
export function inert(text: string): string {
  return oneLine(text, 1000).replaceAll('](', '] (');
}

/** A button, and the command behind it with its arguments. */
export type NotificationButton = [title: string, command: string, ...args: unknown[]];

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Returns at once: a notification that nobody closes must not hold up the work. */
export function notify(
  level: keyof typeof SHOW,
  text: string,
  ...actions: NotificationButton[]
): void {
  notifyAbout(undefined, level, text, ...actions);
}

/** Stands for whatever run comes next, in place of a job's id or folder. */
const ANY_RUN = '*';
const unanswered = new Map<Thenable<unknown>, string>();

/** Notes that a notification holds only until this job runs again or is deleted. */
export function untilItRuns<T>(subject: string, shown: Thenable<T>): Thenable<T> {
  unanswered.set(shown, subject);
  void shown.then(() => unanswered.delete(shown));
  return shown;
}

/** An extension cannot close one notification, so all that are on screen go to the bell. */
export async function withdrawToasts(...subjects: (string | undefined)[]): Promise<void> {
  const stale = [...unanswered].filter(([, one]) => one === ANY_RUN || subjects.includes(one));
  for (const [shown] of stale) unanswered.delete(shown);
  if (stale.length > 0) await vscode.commands.executeCommand('notifications.hideToasts');
}

/** `subject` is the id or the folder of the job whose state this tells. */
export function notifyAbout(
  subject: string | undefined,
  level: keyof typeof SHOW,
  text: string,
  ...actions: NotificationButton[]
): void {
  const shown = SHOW[level](inert(text), ...actions.map(([title]) => title));
  void (subject ? untilItRuns(subject, shown) : shown).then((picked) => {
    const [, command, ...args] = actions.find(([title]) => title === picked) ?? [];
    if (command) void vscode.commands.executeCommand(command, ...args);
  });
}

/** Whether work that runs or writes may go ahead. When not, the user has been told why. */
export function isTrustedOrWarn(): boolean {
  const message = t`Skill Assay runs and imports only in a trusted folder. You can still browse results.`;
  if (!vscode.workspace.isTrusted)
    notify('warning', message, [t`Manage Trust`, 'workbench.trust.manage']);
  return vscode.workspace.isTrusted;
}

const openSetting = (key: string): NotificationButton => [
  t`Open Setting`,
  'workbench.action.openSettings',
  key,
];

const REMEDIES: Partial<Record<ErrorCode, NotificationButton>> = {
  CLI_NOT_FOUND: openSetting('assay.claude.path'),
  WORKSPACE_FOREIGN: openSetting('assay.workspace'),
  WRITE_FAILED: [t`Show Log`, 'assay.showLog'],
  UNKNOWN: [t`Show Log`, 'assay.showLog'],
};

export function doctorFor(error: AssayError): NotificationButton[] {
  return isOfSetUp(error) ? [[t`Diagnose Problems`, 'assay.doctor']] : [];
}

export function showFailure(log: vscode.LogOutputChannel, failure: unknown): void {
  const error = toAssayError(failure);
  if (isUsersDoing(error)) return;
  log.error(`${error.code}: ${error.advice}`, ...(error.cause ? [error.cause] : []));
  const remedy = REMEDIES[error.code];
  // An error with a button never fades, and a run that starts shows that it is mended.
  notifyAbout(ANY_RUN, 'error', error.advice, ...(remedy ? [remedy] : []), ...doctorFor(error));
}

export function notifyExported(name: string, warnings: string[], uri: vscode.Uri): void {
  const text = `${[t`Exported ${name}`, ...warnings].join('; ')}.`;
  notify(warnings.length > 0 ? 'warning' : 'info', text, [t`Open`, 'vscode.open', uri]);
}
