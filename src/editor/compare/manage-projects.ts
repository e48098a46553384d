import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { listOf, oneLine } from '../../base/text';
import {
  assertClonable,
  assertIdle,
  assertRemovable,
  cloneProject as clone,
  exportProject as exportTo,
  importProjects,
  keywordsOf,
  kindOf,
  removeProject,
  renameProject as rename,
} from '../../compare';
import { REPORT_FORMATS, type ReportFormat } from '../../reports';
import { deleteJob, isReadOnly, openProject, type Project, safeName } from '../../workspace';
import { shownName } from '../dashboard/titles';
import {
  answered,
  askForText,
  askToDelete,
  askToPick,
  notBlank,
  nothingToDo,
  withProgress,
} from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { notify, withdrawToasts } from '../messages';
import { passScore } from '../settings';
import { JobRow, ProjectRow, projectSummary } from '../trees/project-rows';
import { NO_PROJECT, projectDir } from './projects';

async function projectFor(
  host: Host,
  target: CommandTarget,
  fits: (project: Project) => boolean = () => true,
): Promise<Project> {
  return openProject(await projectDir(host, target, fits));
}

const isOurs = ({ config }: Project): boolean => !isReadOnly(config);
const isRanked = ({ config }: Project): boolean => kindOf(config).isRanked;

function askForName(title: string, value: string): Promise<string> {
  return askForText({ title, value, validateInput: notBlank });
}

async function askForFolder(title: string, openLabel: string): Promise<string> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const options = { title, openLabel, defaultUri, canSelectFiles: false, canSelectFolders: true };
  const chosen = await answered(vscode.window.showOpenDialog(options).then((uris) => uris?.[0]));
  return chosen.fsPath;
}

export async function cloneProject(host: Host, target: CommandTarget): Promise<void> {
  const project = await projectFor(host, target, isOurs);
  assertClonable(project);
  const name = await askForName(t`Name of the clone`, t`${project.config.name} (copy)`);
  host.dashboards.show((await clone(project, name)).dir);
}

export async function renameProject(host: Host, target: CommandTarget): Promise<void> {
  const project = await projectFor(host, target, isOurs);
  assertIdle(project);
  await rename(project, await askForName(t`Name of the project`, project.config.name));
}

export async function deleteProjects(host: Host, target: CommandTarget): Promise<void> {
  // A job's row stands only for what is left of it. All that it bought stays.
  const jobs = target.selected.filter((row) => row instanceof JobRow);
  for (const { workspace, job } of jobs) await deleteJob(workspace, job.id);
  if (jobs.length > 0) await withdrawToasts(...jobs.map(({ job }) => job.id));
  const rows = target.selected.filter((row) => row instanceof ProjectRow);
  if (jobs.length > 0 && rows.length === 0) return;
  const projects =
    rows.length > 0
      ? await Promise.all(rows.map(({ dir }) => openProject(dir)))
      : [await projectFor(host, target)];
  for (const project of projects) await assertRemovable(project, projects);
  const detail = t`Its results, your reviews and its drafts are deleted for good. Your skills, baselines and reusable answers stay.`;
  const configs = projects.map(({ config }) => config);
  await askToDelete(configs, detail);
  // The oldest first, since a draft's test cannot go before its project.
  projects.sort((a, b) => a.config.created_at.localeCompare(b.config.created_at));
  for (const project of projects) {
    await removeProject(project);
    host.dashboards.close(project.dir);
  }
  await withdrawToasts(...projects.map(({ dir }) => dir));
}

export async function exportProject(host: Host, target: CommandTarget): Promise<void> {
  const project = await projectFor(host, target);
  const parent = await askForFolder(t`The folder to export into`, t`Export`);
  const folder = await withProgress(t`Exporting the project…`, () => exportTo(project, parent));
  notify('info', t`Wrote ${folder}. Another workspace opens it with Import Project.`);
}

export async function importProject(host: Host): Promise<void> {
  const { workspace } = await host.library();
  const folder = await askForFolder(t`The folder that holds the project`, t`Import`);
  const { added, known } = await withProgress(t`Importing the project…`, () =>
    importProjects(workspace, folder),
  );
  if (known.length > 0)
    notify(
      'info',
      t`Already in this workspace: ${listOf(known.map(({ config }) => config.name))}.`,
    );
  const [first] = [...added, ...known];
  if (first) host.dashboards.show(first.dir);
}

async function pickProject(
  host: Host,
  title: string,
  fits: (project: Project) => boolean,
): Promise<Project> {
  const choices = (await host.projects()).items.filter(fits).map((project) => ({
    project,
    label: shownName(project.config),
    description: projectSummary(project, host.runs.of(project.dir)),
    detail: oneLine(keywordsOf(project).join(' · '), 500),
  }));
  if (choices.length === 0) throw nothingToDo(NO_PROJECT);
  const placeHolder = t`A name, skill, baseline, model or status`;
  const options = { title, placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await askToPick(choices, options)).project;
}

export async function findProject(host: Host): Promise<void> {
  host.dashboards.show((await pickProject(host, t`Find a project`, () => true)).dir);
}

/** The two that are selected, or one and the user's pick. The later is held against the earlier. */
export async function compareProjects(host: Host, target: CommandTarget): Promise<void> {
  const one = await projectFor(host, target, isRanked);
  const row = target.selected
    .filter((other) => other instanceof ProjectRow)
    .find(({ dir }) => dir !== one.dir);
  const isPeer = (other: Project): boolean =>
    other.dir !== one.dir &&
    dirname(other.dir) === dirname(one.dir) &&
    isRanked(other) &&
    other.config.simulated === one.config.simulated;
  const other = row
    ? await openProject(row.dir)
    : await pickProject(host, t`Compare "${oneLine(one.config.name)}" with`, isPeer);
  const [earlier, later] =
    other.config.created_at < one.config.created_at ? [other, one] : [one, other];
  host.dashboards.show(later.dir, 'environment', earlier.config.id);
}

const FORMATS: { format: ReportFormat; label: string; description: string }[] = [
  { format: 'html', label: 'HTML', description: t`one file that opens offline, with every answer` },
  { format: 'md', label: 'Markdown', description: t`a summary for a pull request` },
  { format: 'csv', label: 'CSV', description: t`a row for each result, for a spreadsheet` },
  { format: 'json', label: 'JSON', description: t`the report, for a program` },
  { format: 'junit', label: 'JUnit XML', description: t`a test for each case, for CI` },
];

export async function exportReport(host: Host, target: CommandTarget): Promise<void> {
  const { dir, config } = await projectFor(host, target, isRanked);
  const { format, label } = await askToPick(FORMATS, { title: t`Export the report` });
  const ending = REPORT_FORMATS[format];
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const defaultUri = vscode.Uri.joinPath(folder, `${safeName(config.name)}.${ending}`);
  const uri = await answered(
    vscode.window.showSaveDialog({
      title: t`Save the report`,
      defaultUri,
      filters: { [label]: [ending] },
    }),
  );
  await withProgress(t`Writing the report…`, () =>
    host.reader.calls.exportTo(uri.fsPath, dir, format, { passScore: passScore() }),
  );
  notify('info', t`Wrote ${basename(uri.fsPath)}.`, [t`Reveal`, 'revealInExplorer', uri]);
}
