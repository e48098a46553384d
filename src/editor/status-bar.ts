import * as vscode from 'vscode';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import type { JobRun } from '../jobs';
import type { CliState } from './cli-status';
import type { Host } from './host';

type Look = Pick<vscode.StatusBarItem, 'text' | 'tooltip' | 'command' | 'backgroundColor'>;

/** One item: the run while there is one, otherwise the CLI. It appears once either has something to say. */
export function showStatus({ runs, cli }: Host): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('assay.status', vscode.StatusBarAlignment.Left);
  item.name = 'Skill Assay';
  const update = (): void => {
    void vscode.commands.executeCommand('setContext', 'assay.running', runs.all.length > 0);
    Object.assign(item, runLook(runs.all) ?? cliLook(cli.state));
    item.show();
  };
  return vscode.Disposable.from(item, runs.onDidChange(update), cli.onDidChange(update));
}

function runLook([run, ...others]: JobRun[]): Look | undefined {
  if (!run) return undefined;
  const { dir, step, waitingFor, record } = run;
  const progress = run.count?.();
  const words = [
    run.isPausing && t`pausing`,
    waitingFor && t`waiting`,
    progress
      ? `${progress.done}/${progress.total}`
      : oneLine(step?.split(/[:：]/)[0]?.toLowerCase() ?? t`starting`, 30),
    run.isSimulated && t`(simulated)`,
    others.length > 0 && `+${others.length}`,
  ];
  const hasDashboard = dir && record.scope.kind !== 'task';
  return {
    text: `$(sync~spin) Assay ${words.filter(Boolean).join(' ')}`,
    tooltip:
      waitingFor ??
      (hasDashboard ? t`${oneLine(record.name)}: open the dashboard` : oneLine(record.name)),
    command: hasDashboard
      ? { title: t`Open Dashboard`, command: 'assay.openDashboard', arguments: [dir] }
      : 'assay.showLog',
    backgroundColor: undefined,
  };
}

function cliLook(state: CliState | undefined): Look {
  const command = 'assay.doctor';
  if (state && 'error' in state) {
    const backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    return {
      text: t`$(warning) Assay: no usable CLI`,
      tooltip: state.error.advice,
      command,
      backgroundColor,
    };
  }
  const text = `$(beaker) ${state ? `Claude Code ${state.version}` : 'Assay'}`;
  return {
    text,
    tooltip: t`Skill Assay: check that Claude Code works, and which account pays`,
    command,
    backgroundColor: undefined,
  };
}
