import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { printable } from '../../base/text';
import { groupBy } from '../../base/values';
import { type CaseDetail, ResultStore, slotOf, trialDetail } from '../../compare';
import { answerIdOf, caseOutcome, type Override, overridesIn } from '../../reports';
import { openProject } from '../../workspace';
import type { Host } from '../host';
import { passScore } from '../settings';
import { caseIdOf, pathOf, type TestItems } from './items';

const STATE_KEY = 'testOutcomes';

/** The answer whose outcome a case's row shows, and the time of the override that went into it. */
interface Shown {
  path: string[];
  dir: string;
  answer: string;
  overriddenAt: string | undefined;
}

/** Shows how cases came out. VS Code keeps that over a reload, so what it rests on is kept too. */
export class Outcomes {
  private readonly shown: Map<string, Shown>;

  constructor(
    private readonly host: Host,
    private readonly controller: vscode.TestController,
    private readonly items: TestItems,
  ) {
    const kept = host.context.workspaceState.get<Shown[]>(STATE_KEY, []);
    this.shown = new Map(kept.map((one) => [JSON.stringify(one.path), one]));
  }

  /** Reports these cases from a test's project. */
  async show(run: vscode.TestRun, store: ResultStore, rows: vscode.TestItem[]): Promise<void> {
    const { variants, trials } = store.design;
    const [variant] = variants;
    if (!variant || rows.length === 0) return;
    const { dir, workspace } = store.project;
    const overrides = await overridesIn(workspace);
    for (const item of rows) {
      const trial = trials.find(({ testCase }) => testCase.id === caseIdOf(item));
      if (!trial) continue;
      const result = store.get(slotOf(variant, trial, 1));
      const [path, answer] = [pathOf(item), result ? answerIdOf(result) : ''];
      const override = overrides.get(answer);
      report(run, item, await trialDetail(store, trial), override, result?.duration_ms);
      this.shown.set(JSON.stringify(path), { path, dir, answer, overriddenAt: override?.at });
    }
    await this.keep();
  }

  /** Reports anew each case whose override has been made, changed or taken back. It buys nothing. */
  async followOverrides(): Promise<void> {
    if (this.shown.size === 0) return;
    const library = await this.host.library();
    const overrides = await overridesIn(library.workspace);
    const outdated = [...this.shown.values()].filter(
      ({ answer, overriddenAt }) => overrides.get(answer)?.at !== overriddenAt,
    );
    if (outdated.length === 0) return;
    await this.items.sync(library);
    for (const same of groupBy(outdated, ({ dir }) => dir)) {
      const rows: vscode.TestItem[] = [];
      for (const { path } of same) {
        this.shown.delete(JSON.stringify(path));
        const item = await this.items.find(library, path);
        if (item) rows.push(item);
      }
      const store = await openProject(same[0]?.dir ?? '')
        .then((project) => ResultStore.load(project))
        .catch(() => undefined);
      if (rows.length === 0) continue;
      // Without its project, a row can only be marked as out of date.
      if (!store) this.controller.invalidateTestResults(rows);
      else await this.showAgain(store, rows);
    }
    await this.keep();
  }

  private async showAgain(store: ResultStore, rows: vscode.TestItem[]): Promise<void> {
    const request = new vscode.TestRunRequest(rows, undefined, undefined, false, true);
    const run = this.controller.createTestRun(request, t`After you changed a score`);
    await this.show(run, store, rows).finally(() => run.end());
  }

  private async keep(): Promise<void> {
    await this.host.context.workspaceState.update(STATE_KEY, [...this.shown.values()]);
  }
}

function report(
  run: vscode.TestRun,
  item: vscode.TestItem,
  { expected, answers }: CaseDetail,
  override: Override | undefined,
  ms: number | undefined,
): void {
  const reviewed = answers.map((answer) =>
    override && answer.state === 'scored' ? { ...answer, score: override.score, override } : answer,
  );
  const { state, summary, reasons, output } = caseOutcome(reviewed, passScore());
  const reuse = answers.some(({ cached_at }) => cached_at)
    ? [t`Reused: nothing has changed since this answer was written.`]
    : [];
  const account = printable([summary, ...reuse, ...reasons].join('\n'));
  const location = item.uri && item.range && new vscode.Location(item.uri, item.range);
  run.appendOutput(`${item.label}: ${account}\n\n`.replaceAll('\n', '\r\n'), undefined, item);

  const messages = [
    vscode.TestMessage.diff(printable(summary), expected, output),
    new vscode.TestMessage(account),
  ];
  for (const message of messages) message.location = location;
  if (state === 'passed') run.passed(item, ms);
  else if (state === 'failed') run.failed(item, messages, ms);
  else if (state === 'errored') run.errored(item, messages.slice(1), ms);
  else run.skipped(item);
}
