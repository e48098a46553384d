import type * as vscode from 'vscode';
import { t } from '../../base/l10n';
import type { Host } from '../host';
import { notifyAbout } from '../messages';

const KEY = 'assay.runningJobs';

/** Keeps a note of this window's jobs, and offers to resume those that its last closing or crash cut short. */
export function offerInterrupted(host: Host): vscode.Disposable {
  const { runs, context } = host;
  const before = context.workspaceState.get<string[]>(KEY, []);
  if (before.length > 0) {
    void context.workspaceState.update(KEY, undefined);
    offer(host, before).catch(() => undefined);
  }
  let noted = '';
  return runs.onDidChange(() => {
    const ids = runs.all.map(({ record }) => record.id);
    if (runs.isClosing || ids.join() === noted) return;
    noted = ids.join();
    void context.workspaceState.update(KEY, ids);
  });
}

/** After a reload, the old window's run may take a moment to end, so one that still reads as running counts too. */
async function offer(host: Host, ids: string[]): Promise<void> {
  for (const { job } of (await host.jobs()).filter((one) => ids.includes(one.job.id)))
    notifyAbout(
      job.id,
      'info',
      t`"${job.name}" stopped before it finished. Everything that you have paid for is kept.`,
      [t`Resume`, 'assay.resume', { job }],
    );
}
