import * as vscode from 'vscode';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { isBlank, listOf } from '../base/text';
import { describeIssues, type z } from '../base/zod';
import { inert, type NotificationButton, notify } from './messages';

/** Runs a short piece of work under a notification that can cancel it. */
export async function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, report: (message: string) => void) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort(dismissed()));
    return work(cancel.signal, (message) => progress.report({ message }));
  });
}

/** The user backed out. It ends the command without a message. */
export function dismissed(): AssayError {
  return new AssayError('CANCELLED', 'Dismissed.');
}

/** Having nothing to work on is no failure: this says so, offers a way on, and ends the command. */
export function nothingToDo(why: string, ...actions: NotificationButton[]): AssayError {
  notify('info', why, ...actions);
  return dismissed();
}

/** The user's answer to a picker or a dialog; ends the command when there was none. */
export async function answered<T>(question: Thenable<T | undefined>): Promise<T> {
  const answer = await question;
  if (answer === undefined) throw dismissed();
  return answer;
}

export function askToPick<T extends vscode.QuickPickItem>(
  choices: readonly T[],
  options: vscode.QuickPickOptions,
): Promise<T> {
  return answered(vscode.window.showQuickPick(choices, options));
}

/** The only choice, or the user's pick. With none, the user is told so and the command ends. */
export async function oneOf<T extends vscode.QuickPickItem>(
  choices: T[],
  placeHolder: string,
  none: string,
): Promise<T> {
  const [first, second] = choices;
  if (!first) throw nothingToDo(none);
  return second ? askToPick(choices, { placeHolder }) : first;
}

export function heading(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

export function askForText(options: vscode.InputBoxOptions): Promise<string> {
  return answered(vscode.window.showInputBox(options));
}

export const notBlank = (text: string): string | undefined =>
  isBlank(text) ? t`This cannot be blank.` : undefined;

export function problemIn(schema: z.ZodType, text: string): string | undefined {
  const { error } = schema.safeParse(text);
  return error && describeIssues(error);
}

/** Free text, with the values already in use offered below it. */
export function askWithSuggestions(title: string, suggestions: readonly string[]): Promise<string> {
  const picker = vscode.window.createQuickPick();
  const offer = (typed: string): void => {
    const isNew = typed.trim() !== '' && !suggestions.includes(typed.trim());
    picker.items = [
      ...suggestions.map((label) => ({ label })),
      ...(isNew ? [{ label: typed.trim(), description: t`new` }] : []),
    ];
  };
  Object.assign(picker, { title, placeholder: t`Pick one, or type a new one` });
  offer('');
  return new Promise<string>((resolve, reject) => {
    picker.onDidChangeValue(offer);
    picker.onDidAccept(() => resolve(picker.activeItems[0]?.label ?? picker.value));
    picker.onDidHide(() => reject(dismissed()));
    picker.show();
  }).finally(() => picker.dispose());
}

/** A modal warning. It gives the button that was pressed. */
export function askToConfirm(
  question: string,
  detail: string,
  ...buttons: string[]
): Promise<string> {
  return answered(vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons));
}

export async function askToDelete(items: { name: string }[], detail: string): Promise<void> {
  const question = inert(t`Delete ${listOf(items.map(({ name }) => `"${name}"`))}?`);
  await askToConfirm(question, detail, t`Delete`);
}
