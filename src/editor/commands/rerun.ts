import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { findSlot } from '../../compare/find-slot';
import { Ledger } from '../../compare/ledger';
import { mergeShards } from '../../compare/merge';
import { planRetry } from '../../compare/retry';
import { openProject } from '../../workspace/project';
import type { Host } from '../host';
import { notify } from '../messages';
import { labFromSettings } from '../settings';
import type { Target } from './pick-entries';
import { answered, withProgress } from './progress';
import { runPlan } from './projects';

const oneResult = z.object({
  dir: z.string(),
  variant: z.string(),
  caseId: z.string(),
  repeat: z.int(),
});

/** From an answer on the dashboard. */
export async function retryResult(host: Host, { clicked }: Target): Promise<void> {
  const { dir, variant, caseId, repeat } = oneResult.parse(clicked);
  const ledger = await Ledger.load(await openProject(dir));
  const only = findSlot(ledger.design, variant, caseId, repeat);
  const lab = labFromSettings();
  await runPlan(host, lab, ({ signal }) => planRetry(lab, ledger, only, signal), {
    question: () => t`Run ${only.of.label} on ${caseId} again?`,
  });
}

export async function merge(host: Host): Promise<void> {
  const { workspace, folder } = await host.library();
  const chosen = await answered(
    vscode.window.showOpenDialog({
      title: t`The folders that hold the shards`,
      openLabel: t`Merge`,
      defaultUri: vscode.Uri.file(folder),
      canSelectFiles: false,
      canSelectFolders: true,
      canSelectMany: true,
    }),
  );
  const folders = chosen.map(({ fsPath }) => fsPath);
  const { ledger, stop } = await withProgress(t`Merging the shards…`, () =>
    mergeShards(workspace, folders),
  );
  host.dashboards.show(ledger.project.dir);
  if (stop) notify('warning', stop.advice, [t`Resume`, 'assay.resume', ledger.project.dir]);
}
