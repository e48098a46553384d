import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { findProject } from '../../compare';
import { jobInWords, type JobRun } from '../../jobs';
import { isInstructions, valuesOf } from '../../library';
import { usageInWords } from '../../own-work';
import { leaderboard, measuredIn, standingsOf, type Survey } from '../../reports';
import type { JobRecord } from '../../workspace';
import { runInWords, type Runs } from '../jobs/runs';
import { notify } from '../messages';
import { waitingDraft } from '../skill-page/drafts';
import { oneAtATime } from '../throttle';
import { failureOf, loadPage, openPanel, tabsOf } from '../webview-page';
import { commandOfStep } from './next-steps';
import type { OverviewPageState, OverviewRequest, OverviewUpdate } from './protocol';

const VIEW_TYPE = 'assay.overview';
/** A row costs a reading of its skill, and a repository may have thousands. */
const PAGE = 50;

interface Home {
  context: vscode.ExtensionContext;
  onDidChangeFiles: vscode.Event<void>;
  survey: () => Promise<Survey>;
  runs: Runs;
  jobs: () => Promise<{ job: JobRecord }[]>;
}

const isBatch = ({ scope }: JobRecord): boolean =>
  scope.kind === 'check' || scope.kind === 'projects';

/** The one panel that looks across all projects. */
export class Overview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private state: OverviewPageState = { tab: 'skills', filter: {} };
  private rows = PAGE;
  private readonly update = oneAtATime(() => this.paint());
  private readonly listeners: vscode.Disposable;

  constructor(private readonly host: Home) {
    let shown: string | undefined;
    this.listeners = vscode.Disposable.from(
      host.runs.onDidChange(() => {
        if (this.step !== shown) this.update();
        shown = this.step;
      }),
      host.onDidChangeFiles(this.update),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: OverviewPageState | undefined) => {
          if (this.panel) panel.dispose();
          else this.adopt(panel);
          this.state = state ?? this.state;
          return Promise.resolve();
        },
      }),
    );
  }

  private get run(): JobRun | undefined {
    return this.host.runs.all.find(({ record }) => isBatch(record));
  }

  private get step(): string | undefined {
    return this.run && runInWords(this.run);
  }

  private async unfinished(): Promise<JobRecord | undefined> {
    return (await this.host.jobs())
      .map(({ job }) => job)
      .find((job) => isBatch(job) && job.status !== 'running');
  }

  show(tab = this.state.tab): void {
    this.state = { ...this.state, tab };
    if (!this.panel) this.adopt(openPanel(VIEW_TYPE, t`Skill Overview`, tabsOf(VIEW_TYPE)));
    this.panel?.reveal();
    this.update();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: OverviewRequest) => {
      this.receive(message).then(this.update, (error: unknown) =>
        notify('error', toAssayError(error).advice),
      );
    });
    loadPage(panel.webview, this.host.context.extensionUri, 'overview');
  }

  private async receive(message: OverviewRequest): Promise<void> {
    const run = (command: string, argument?: unknown): void =>
      void vscode.commands.executeCommand(command, argument);
    if (message.type === 'show') this.state = { tab: message.tab, filter: message.filter };
    if (message.type === 'check') run('assay.checkSkills');
    if (message.type === 'rerunStale') run('assay.rerunStale', this.state.filter);
    if (message.type === 'readUsage') run('assay.readUsage', { allProjects: message.allProjects });
    if (message.type === 'more') this.rows += PAGE;
    if (message.type === 'stop') this.run?.stop();
    if (message.type === 'pause') this.host.runs.pause(this.run);
    if (message.type === 'resume') run('assay.resume', { job: await this.unfinished() });
    if (message.type === 'project')
      run(
        'assay.openDashboard',
        (await findProject((await this.host.survey()).library.workspace, message.id)).dir,
      );
    if (message.type === 'skill') run('assay.showSkill', message.id);
    if (message.type !== 'nextStep') return;

    const survey = await this.host.survey();
    const entry = survey.skills.find(({ id }) => id === message.skillId);
    const [standing] = await standingsOf(survey, entry ? [entry] : []);
    const draft = await waitingDraft(survey, message.skillId);
    if (draft) run('assay.draft.open', vscode.Uri.file(draft.file));
    else if (entry && standing) run(...commandOfStep(survey, entry, standing.next_step.action));
  }

  private async paint(): Promise<void> {
    if (this.panel?.visible) await this.post(await this.compose().catch(failureOf));
  }

  private async post(message: OverviewUpdate): Promise<void> {
    await this.panel?.webview.postMessage(message);
  }

  private async compose(): Promise<OverviewUpdate> {
    const survey = await this.host.survey();
    const { tab, filter } = this.state;
    const baselines = survey.measurements.flatMap(({ project }) =>
      project.config.baselines.map(({ name }) => name),
    );
    const all = survey.skills.filter(
      (entry) =>
        !entry.archived &&
        (!(entry.setAside ?? isInstructions(entry)) || measuredIn(survey, entry.id).measurement),
    );
    const wanted = filter.name?.trim().toLowerCase() ?? '';
    const fitting = all.filter(({ name, group = '' }) =>
      `${name} ${group}`.toLowerCase().includes(wanted),
    );
    const standings = tab === 'skills' ? await standingsOf(survey, fitting, this.rows) : [];
    const job = this.run ? undefined : await this.unfinished();
    return {
      type: 'overview',
      tab,
      filter,
      skills: await Promise.all(
        standings.map(async (one) => ({
          ...one,
          hasDraft: !!(await waitingDraft(survey, one.id)),
        })),
      ),
      skillCounts: { fitting: fitting.length, all: all.length },
      boards: tab === 'leaderboard' ? leaderboard(survey, filter) : [],
      choices: {
        tag: valuesOf(survey.skills, 'tags'),
        purpose: valuesOf(survey.skills, 'purpose'),
        baseline: unique(baselines).sort(),
      },
      usage: survey.usage && usageInWords(survey.usage),
      problems: survey.problems,
      step: this.step,
      unfinished: job && `${job.name}: ${jobInWords(job)}`,
    };
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
