import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { findProject, kindOf } from '../../compare';
import { findDraft } from '../../improve';
import { openProject, readCachedReport } from '../../workspace';
import { showChangedFile } from '../changed-files';
import type { Runs } from '../jobs/runs';
import { isTrustedOrWarn, notify } from '../messages';
import type { Reader } from '../reader/reader';
import { oneAtATime } from '../throttle';
import { failureOf } from '../webview-page';
import { mainTabsOf } from './main-tabs';
import type {
  DashboardAction,
  DashboardContent,
  DashboardRequest,
  DashboardTab,
  DashboardUpdate,
  Report,
} from './protocol';
import type { ViewState } from './views';

const COMMANDS: Record<DashboardAction, string> = {
  exportReport: 'assay.exportReport',
  pause: 'assay.pause',
  resume: 'assay.resume',
  stop: 'assay.stop',
  extend: 'assay.extendProject',
  nextStep: 'assay.takeNextStep',
  rescore: 'assay.rescore',
  followUp: 'assay.followUp',
  harderCases: 'assay.writeHarderCases',
  probeJudge: 'assay.probeJudge',
  tryCheaperJudge: 'assay.tryCheaperJudge',
  useCheaperJudge: 'assay.useCheaperJudge',
  headToHead: 'assay.headToHead',
  analyze: 'assay.analyze',
  recompose: 'assay.draft.write',
  iterate: 'assay.iterate',
  finishIteration: 'assay.finishIteration',
};

/** One project's panel. The page keeps nothing: each update sends all that it shows. */
export class Dashboard {
  private readonly viewState: ViewState;
  private hasPainted = false;
  private isClosed = false;
  private readonly update = oneAtATime(() => this.paint());

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly dir: string,
    private readonly home: {
      runs: Runs;
      reader: Reader;
      refresh: () => void;
      titleOf: (project: Report['project']) => string;
    },
    tab: DashboardTab = 'results',
  ) {
    this.viewState = { tab, caseId: undefined, skipped: [], against: undefined };
    // One at a time, so that a command never overtakes the choice before it.
    let queue = Promise.resolve();
    panel.webview.onDidReceiveMessage((message: DashboardRequest) => {
      queue = queue
        .then(() => this.receive(message))
        .catch((error: unknown) => notify('error', toAssayError(error).advice))
        .then(this.update);
    });
  }

  /** Shows what is on disk now, and perhaps something else of it. */
  reload(viewState: Partial<ViewState> = {}): void {
    Object.assign(this.viewState, viewState);
    if (this.panel.visible) this.update();
  }

  private async receive(message: DashboardRequest): Promise<void> {
    const { dir, viewState } = this;
    const run = (command: string, argument: unknown): void =>
      void vscode.commands.executeCommand(command, argument);
    switch (message.type) {
      case 'show':
        viewState.caseId = message.caseId;
        if (!this.hasPainted) await this.cachedReport();
        break;
      case 'tab':
        viewState.tab = message.tab;
        break;
      case 'against':
        viewState.against = message.id;
        break;
      case 'act':
        run(COMMANDS[message.action], dir);
        break;
      case 'passage':
        run('assay.showPassage', { ...message, dir });
        break;
      case 'retry':
        run('assay.retryResult', { ...message, dir });
        break;
      case 'supply':
        run('assay.supplyCase', { ...message, dir });
        break;
      case 'candidate':
        run('assay.showCandidate', { ...message, dir });
        break;
      case 'project':
        run(
          'assay.openDashboard',
          (await findProject((await openProject(dir)).workspace, message.id)).dir,
        );
        break;
      case 'trim':
        run('assay.trim', { ...message, dir });
        break;
      case 'rules':
        run('assay.checkRules', { ...message, dir });
        break;
      case 'openUp':
        run('assay.measureParts', { ...message, dir });
        break;
      case 'draft':
        run(
          'assay.draft.open',
          vscode.Uri.file((await findDraft(await openProject(dir), message.number)).file),
        );
        break;
      case 'file': {
        const { variant, caseId, repeat, path, label } = message;
        await showChangedFile({ dir, variant, caseId, repeat, path }, label);
        break;
      }
      case 'grade':
      case 'choose':
      case 'override':
        if (message.type === 'grade' && message.score === null) viewState.skipped.push(message.id);
        else if (isTrustedOrWarn()) await this.home.reader.calls.record(dir, message);
        // The other views follow an override, and a new project's folder may be unwatched.
        if (message.type === 'override') this.home.refresh();
    }
  }

  /** Paints a large project's last report, while its results are being read. */
  private async cachedReport(): Promise<void> {
    const project = await openProject(this.dir).catch(() => undefined);
    if (!project || !kindOf(project.config).comparesSkills || this.viewState.tab !== 'results')
      return;
    const report = (await readCachedReport(project)) as Report | undefined;
    const view = { tab: 'results', proof: undefined } as const;
    const { tabs } = kindOf(project.config);
    if (!report) return;
    const mainTabs = await mainTabsOf(project, report);
    await this.post(
      this.pageOf({ report, tabs, mainTabs, tab: view.tab, view, detail: undefined }),
    );
  }

  private async paint(): Promise<void> {
    if (this.isClosed) return;
    const reading = this.home.reader.calls.content(this.dir, this.viewState);
    await this.post(await reading.then((content) => this.pageOf(content), failureOf));
  }

  private pageOf(content: DashboardContent): DashboardUpdate {
    const run = this.home.runs.of(this.dir);
    const activity = run ? (run.isPausing ? 'pausing' : 'running') : 'idle';
    const step =
      run && ['iteration', 'improve'].includes(run.record.scope.kind) ? run.step : undefined;
    return { type: 'report', dir: this.dir, activity, step, waiting: run?.waitingFor, ...content };
  }

  private async post(message: DashboardUpdate): Promise<void> {
    if (this.isClosed) return;
    if (message.type === 'report') this.panel.title = this.home.titleOf(message.report.project);
    this.hasPainted = true;
    await this.panel.webview.postMessage(message);
  }

  /** No update, begun or still to come, may touch a closed panel. */
  closed(): void {
    this.isClosed = true;
    void this.home.reader.calls.forget(this.dir);
  }
}
