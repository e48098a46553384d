import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { clockTime, waitForReset } from '../../runner';
import type { JobRecord } from '../../workspace';
import { withProgress } from '../dialogs';
import type { Host } from '../host';
import { inert, showFailure, untilItRuns } from '../messages';

/** Says when a subscription's limit resets, and resumes the job then if the user asks for that. Returns at once. */
export function offerResumeAtReset(host: Host, job: JobRecord, text: string, resetsAt: Date): void {
  // A run that is started by hand meanwhile takes this one's place.
  const overtaken = new AbortController();
  const watch = host.runs.onDidChange(() => {
    if (host.runs.withId(job.id)) overtaken.abort();
  });
  const [time, pausedAt] = [clockTime(resetsAt), Date.now()];
  const offer = async (): Promise<void> => {
    const [later, now] = [t`Resume at ${time}`, t`Resume Now`];
    const picked = await untilItRuns(
      job.id,
      vscode.window.showWarningMessage(inert(text), later, now),
    );
    const isDue =
      picked === later &&
      (await withProgress(inert(t`${job.name} will resume at ${time}.`), (signal) =>
        waitForReset(resetsAt, AbortSignal.any([signal, overtaken.signal]), pausedAt),
      ));
    if (isDue) host.runs.agreed.add(job.id);
    if (isDue || picked === now) await vscode.commands.executeCommand('assay.resume', { job });
  };
  void offer()
    .catch((error: unknown) => showFailure(host.log, error))
    .finally(() => void watch.dispose());
}
