import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { openCases } from '../case-editor/baseline-files';
import type { Host } from '../host';
import { isTrustedOrWarn, showFailure } from '../messages';
import { CommandTable } from '../start/command-table';
import { oneAtATime } from '../throttle';
import { caseIdOf, childrenOf, TestItems } from './items';
import { Outcomes } from './outcomes';
import { runTests, type Selection } from './run-tests';

/** Puts the skills' cases into the Testing view. Nothing is read until that is opened. */
export function registerTesting(host: Host, commands: CommandTable): vscode.Disposable {
  const controller = vscode.tests.createTestController('assay', 'Skill Assay');
  const items = new TestItems(controller);
  const outcomes = new Outcomes(host, controller, items);
  let isWanted = false;
  // A folder that is no workspace of ours has no tests, and its trees say why.
  const sync = (): Promise<void> =>
    host
      .library()
      .then((library) => items.sync(library))
      .catch(() => undefined);
  const follow = oneAtATime(async () => {
    if (isWanted) await sync();
    await outcomes.followOverrides().catch(() => undefined);
  });

  controller.refreshHandler = sync;
  controller.resolveHandler = async (item) => {
    isWanted = true;
    await (item ? items.open(await host.library(), item) : sync());
  };

  const select = async ({ include, exclude = [] }: vscode.TestRunRequest): Promise<Selection[]> => {
    const library = await host.library();
    const chosen = new Map<vscode.TestItem, Selection>();
    const visit = async (item: vscode.TestItem): Promise<void> => {
      if (exclude.includes(item)) return;
      const suite = item.parent && items.suites.get(item.parent);
      if (item.parent && suite) {
        const selection = chosen.get(item.parent) ?? {
          suite,
          cases: new Map<string, vscode.TestItem>(),
        };
        chosen.set(item.parent, selection);
        selection.cases.set(caseIdOf(item), item);
        return;
      }
      await items.open(library, item);
      for (const child of childrenOf(item.children)) await visit(child);
    };
    if (!isWanted) await sync();
    for (const item of include ?? childrenOf(controller.items)) await visit(item);
    return [...chosen.values()];
  };

  for (const [label, fresh] of [
    [t`Run, reusing what has not changed`, false],
    [t`Run, getting every answer again`, true],
  ] as const) {
    const run = async (
      request: vscode.TestRunRequest,
      token: vscode.CancellationToken,
    ): Promise<void> => {
      if (!isTrustedOrWarn()) return;
      const start = (): vscode.TestRun => controller.createTestRun(request);
      await select(request)
        .then((selections) => runTests(host, outcomes, selections, { fresh, token, start }))
        .catch((error: unknown) => showFailure(host.log, error));
    };
    controller.createRunProfile(label, vscode.TestRunProfileKind.Run, run, !fresh);
  }

  const openCase = async (item: vscode.TestItem): Promise<void> => {
    const parent = item.parent && items.suites.get(item.parent);
    const entry = (parent ?? items.suites.get(item))?.entry;
    if (entry) await openCases(host, entry, parent && caseIdOf(item));
    else if (item.uri) await vscode.window.showTextDocument(item.uri, { selection: item.range });
  };
  commands.set('assay.openCase', (item: vscode.TestItem) =>
    openCase(item).catch((error: unknown) => showFailure(host.log, error)),
  );
  return vscode.Disposable.from(controller, host.onDidChangeFiles(follow));
}
