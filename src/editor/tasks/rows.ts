import { join } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { dollars, oneLine } from '../../base/text';
import { statOf } from '../../system';
import { reportOf, type TaskReport } from '../../tasks';
import { listTasks, type TaskFolder } from '../../workspace';
import type { Host } from '../host';
import { brokenRow, Row, shortDate } from '../trees/list-tree';

const { Collapsed, None } = vscode.TreeItemCollapsibleState;

type State = TaskReport['status'] | 'paused';

const stateOf = ({ status, stop_reason }: TaskReport): State =>
  stop_reason?.code === 'PAUSED' ? 'paused' : status;

const ICONS: Record<State, string> = {
  paused: 'debug-pause',
  running: 'sync~spin',
  waiting: 'debug-pause',
  interrupted: 'warning',
  stopped: 'warning',
  failed: 'error',
  succeeded: 'pass',
};

export function taskSummary(report: TaskReport): string {
  const { status, stage, branch } = report;
  if (status === 'succeeded') return branch;
  return status === 'waiting' ? t`plan ready` : `${term(stateOf(report))} · ${term(stage)}`;
}

export class TaskRow extends Row {
  readonly dir: string;

  constructor(report: TaskReport, isRunningHere: boolean, children: Row[]) {
    super(oneLine(report.name), children.length > 0 ? Collapsed : None);
    const { status, stage, created_at, usage } = report;
    this.id = this.dir = report.folder;
    this.description = taskSummary(report);
    this.tooltip = [
      oneLine(report.name),
      oneLine(report.sentence, 1000),
      `${shortDate(created_at)} · ${dollars(usage.cost_usd)}`,
    ].join('\n');
    this.iconPath = new vscode.ThemeIcon(ICONS[stateOf(report)]);
    const idle = stage === 'done' ? 'done' : 'resumable';
    const standing = isRunningHere ? 'running' : status === 'running' ? 'elsewhere' : idle;
    this.contextValue = `task${report.changed.length > 0 ? ':changed' : ''}:${standing}`;
    this.children = children;
  }
}

function fileRow(label: string, file: string): Row {
  const resourceUri = vscode.Uri.file(file);
  return Object.assign(new Row(label), {
    id: file,
    resourceUri,
    iconPath: vscode.ThemeIcon.File,
    command: { title: t`Open`, command: 'vscode.open', arguments: [resourceUri] },
  });
}

/** The plan, and each attempt with its logs and screenshots. */
async function partsOf({ dir, planFile, outputDir, record }: TaskFolder): Promise<Row[]> {
  const attempts = record.attempts.map(({ summary, verification }, index) => {
    const { files = [], finding = '', passed } = verification ?? {};
    const children = files.map((file) => fileRow(file.replace(/.*\//, ''), join(outputDir, file)));
    const label = t`Attempt ${index + 1}`;
    return Object.assign(new Row(label, files.length > 0 ? Collapsed : None), {
      id: `${dir} ${index}`,
      description: oneLine(finding),
      tooltip: [label, oneLine(summary, 1000), oneLine(finding, 1000)].join('\n'),
      iconPath: new vscode.ThemeIcon(verification ? (passed ? 'pass' : 'error') : 'circle-outline'),
      children,
    });
  });
  return [...((await statOf(planFile)) ? [fileRow(t`Plan`, planFile)] : []), ...attempts];
}

export async function taskRows(host: Host): Promise<Row[]> {
  const { items, broken } = await listTasks((await host.library()).workspace);
  const rows = items.map(
    async (task) =>
      new TaskRow(await reportOf(task, process.env), !!host.runs.of(task.dir), await partsOf(task)),
  );
  return [...(await Promise.all(rows)), ...broken.map((item) => brokenRow(item, 'task.json'))];
}
