import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { listOf, oneLine } from '../../base/text';
import { z } from '../../base/zod';
import { findSlot, mergeShards, planRetry } from '../../compare';
import { standInCall, standInFor } from '../../formats';
import { addToCase, findEntry, type LibraryEntry } from '../../library';
import { openCases, saveOpenCases } from '../case-editor/baseline-files';
import { answered, withProgress } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { notify, notifyAbout } from '../messages';
import { contextFromSettings } from '../settings';
import { loadStore, runPlan } from './projects';

const oneResult = z.object({
  dir: z.string(),
  variant: z.string(),
  caseId: z.string(),
  repeat: z.int(),
});

/** From an answer on the dashboard. */
export async function retryResult(host: Host, { clicked }: CommandTarget): Promise<void> {
  const { dir, variant, caseId, repeat } = oneResult.parse(clicked);
  const store = await loadStore(dir);
  const only = findSlot(store.design, variant, caseId, repeat);
  const context = contextFromSettings();
  await runPlan(host, context, ({ signal }) => planRetry(context, store, only, signal), {
    question: () => t`Run ${only.of.label} on ${oneLine(only.trial.title, 60)} again?`,
  });
}

const offer = z.object({
  dir: z.string(),
  caseId: z.string(),
  call: standInCall.optional(),
  hosts: z.array(z.string()).optional(),
});

/** From an answer on the dashboard: gives its case in the library what the agent lacked, and opens that case. */
export async function supplyCase(host: Host, { clicked }: CommandTarget): Promise<void> {
  const { dir, caseId, call, hosts } = offer.parse(clicked);
  const { project, design } = await loadStore(dir);
  const trial = design.trials.find(({ id }) => id === caseId);
  const baseline = trial && project.config.baselines[trial.baseline];
  if (!baseline) return;
  const library = await host.library();
  const entry = (): Promise<LibraryEntry> => findEntry(library, 'baseline', baseline.ref_id);
  const { id } = trial.testCase;
  if (!(await saveOpenCases(await entry()))) return;
  await addToCase(library, await entry(), id, {
    mocks: call && [standInFor(call)],
    network: hosts,
  });
  await openCases(host, await entry(), id);
  notify(
    'info',
    call
      ? t`Write what the tool or command should reply, save, and then compare again.`
      : t`Compare again, and you will be asked to allow ${listOf(hosts ?? [])}.`,
  );
}

export async function merge(host: Host): Promise<void> {
  const { workspace, folder } = await host.library();
  const chosen = await answered(
    vscode.window.showOpenDialog({
      title: t`Choose the folders that hold the shards (the pieces of a run that was split with --shard)`,
      openLabel: t`Merge`,
      defaultUri: vscode.Uri.file(folder),
      canSelectFiles: false,
      canSelectFolders: true,
      canSelectMany: true,
    }),
  );
  const folders = chosen.map(({ fsPath }) => fsPath);
  const { store, stop } = await withProgress(t`Merging the results…`, () =>
    mergeShards(workspace, folders),
  );
  host.dashboards.show(store.project.dir);
  if (stop)
    notifyAbout(store.project.dir, 'warning', stop.advice, [
      t`Resume`,
      'assay.resume',
      store.project.dir,
    ]);
}
