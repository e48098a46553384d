import * as vscode from 'vscode';
import { AssayError } from '../base/errors';
import { type NotificationButton, notify } from './messages';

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
