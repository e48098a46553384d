import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { noteSecrets } from '../base/secrets';
import { z } from '../base/zod';
import { listJobs } from '../jobs';
import { acceptDraft, claudeHomeOf, type Library, type LibraryFilter, libraryOf } from '../library';
import { type measurementsIn, survey, type Survey } from '../reports';
import { type Broken, type JobRecord, listProjects, type Project, Workspace } from '../workspace';
import { CaseEditor } from './case-editor/case-editor';
import { CliStatus } from './cli-status';
import { Dashboards } from './dashboard/dashboards';
import { Runs } from './jobs/runs';
import { LibraryWatcher } from './library/watcher';
import { Overview } from './overview/overview';
import { Reader } from './reader/reader';
import { contextFromSettings, setting } from './settings';
import { SkillPage } from './skill-page/skill-page';
import { workspaceRoot } from './start/places';
import { throttled } from './throttle';

export interface UnfinishedJob {
  workspace: Workspace;
  job: JobRecord;
}

/** What the commands and views share. */
export class Host implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel('Skill Assay', { log: true });
  readonly cli = new CliStatus();
  readonly runs = new Runs(this.log);
  readonly reader = new Reader();
  readonly dashboards: Dashboards;
  readonly overview: Overview;
  readonly skillPage: SkillPage;
  readonly caseEditor: CaseEditor;
  readonly files: LibraryWatcher;
  readonly claudeHome = claudeHomeOf(process.env);
  /** What the Skills and Baselines trees are narrowed to. */
  filter: LibraryFilter = {};

  private readonly changed = new vscode.EventEmitter<void>();
  /** Something on disk may have changed, by our hand or by `assay` or git. */
  readonly onDidChangeFiles = this.changed.event;
  readonly refresh = throttled(() => {
    this.surveyed = undefined;
    this.changed.fire();
  }, 300);
  private surveyed: Promise<Survey> | undefined;
  private watcher: vscode.Disposable | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(readonly context: vscode.ExtensionContext) {
    noteSecrets(process.env);
    this.dashboards = new Dashboards(this);
    this.overview = new Overview(this);
    this.skillPage = new SkillPage(this);
    this.caseEditor = new CaseEditor({
      extensionUri: context.extensionUri,
      log: this.log,
      refresh: this.refresh,
      accept: async ({ fsPath }) => acceptDraft(await this.library(), fsPath).finally(this.refresh),
    });
    this.files = new LibraryWatcher(this);
    this.listeners = vscode.Disposable.from(
      this.files,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.watch()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('assay.workspace')) this.watch();
        else if (event.affectsConfiguration('assay')) this.refresh();
      }),
    );
    this.watch();
  }

  get root(): string {
    return workspaceRoot(this.context);
  }

  async library(): Promise<Library> {
    // Refused here, since a start must not fail on it.
    setting('workspace', z.string());
    const workspace = await Workspace.open(this.root);
    const [folder = dirname(workspace.root), ...otherFolders] = (
      vscode.workspace.workspaceFolders ?? []
    ).map(({ uri }) => uri.fsPath);
    const { storageUri, globalStorageUri } = this.context;
    const saves = await Workspace.open(
      vscode.Uri.joinPath(storageUri ?? globalStorageUri, 'saved-states').fsPath,
    ).catch((error: unknown) => {
      this.log.warn(messageOf(error));
      return undefined;
    });
    return { ...libraryOf(workspace, folder, process.env), otherFolders, saves };
  }

  /** How the skills stand. It is kept until something changes, unless it is wanted `anew`. */
  survey(anew = false): Promise<Survey> {
    const read: typeof measurementsIn = async (workspace) => {
      const { measurements, problems } = await this.reader.calls.measurements(workspace.root);
      return {
        problems,
        measurements: measurements.map((one) => ({
          ...one,
          project: { ...one.project, workspace },
        })),
      };
    };
    if (anew) this.surveyed = undefined;
    return (this.surveyed ??= this.library().then((library) =>
      survey(contextFromSettings(), library, { read, inspect: () => this.cli.info() }),
    ));
  }

  /** The example is kept apart, so that it leaves nothing in the user's folder. */
  exampleWorkspace(): Promise<Workspace> {
    return Workspace.open(vscode.Uri.joinPath(this.context.globalStorageUri, 'example').fsPath);
  }

  /** The user's projects, then the example. */
  async projects(): Promise<{ items: Project[]; broken: Broken[] }> {
    const example = await listProjects(await this.exampleWorkspace());
    const workspace = await Workspace.open(this.root).catch((error: unknown) => {
      if (example.items.length === 0) throw error;
    });
    const own = workspace ? await listProjects(workspace) : { items: [], broken: [] };
    return { items: [...own.items, ...example.items], broken: own.broken };
  }

  /** The jobs with work left, the example's too. */
  async jobs(known?: Project[]): Promise<UnfinishedJob[]> {
    const projects = known ?? (await this.projects()).items;
    const own = await Workspace.open(this.root).catch(() => []);
    const lists = [own, await this.exampleWorkspace()].flat().map(async (workspace) => {
      const within = projects.filter((project) => project.workspace.root === workspace.root);
      return (await listJobs(workspace, within)).map((job) => ({ workspace, job }));
    });
    return (await Promise.all(lists)).flat();
  }

  private watch(): void {
    this.watcher?.dispose();
    this.refresh();
    const path = this.root;
    // The workspace may not exist yet, so its parent is watched.
    const glob = `${basename(path)}/{skills/**,baselines/**,projects/**,tasks/*/task.json,cli/*.json}`;
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(dirname(path), glob),
    );
    const onChange = ({ fsPath }: vscode.Uri): void => {
      if (!this.runs.all.some(({ dir }) => dir && this.runs.of(dir) && fsPath.startsWith(dir)))
        this.refresh();
    };
    for (const listen of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      listen(onChange);
    // On Linux a new nested folder can go unwatched. Every change ends by dropping a lock, though.
    const lockFiles = new vscode.RelativePattern(dirname(path), `${basename(path)}/.local/*.lock`);
    const locks = vscode.workspace.createFileSystemWatcher(lockFiles, true, true);
    locks.onDidDelete(this.refresh);
    this.watcher = vscode.Disposable.from(watcher, locks);
  }

  dispose(): void {
    const owned = [
      this.dashboards,
      this.overview,
      this.skillPage,
      this.caseEditor,
      this.runs,
      this.reader,
      this.cli,
      this.refresh,
      this.changed,
      this.log,
    ];
    vscode.Disposable.from(this.listeners, ...owned).dispose();
    this.watcher?.dispose();
  }
}
