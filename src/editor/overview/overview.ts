import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { findProject } from '../../compare/find-project';
import { valuesOf } from '../../library/catalogue';
import { leaderboard } from '../../reports/leaderboard';
import { measuredIn, standingsOf } from '../../reports/standings';
import type { Survey } from '../../reports/survey';
import { notify } from '../messages';
import { oneAtATime } from '../throttle';
import { loadPage } from '../webview-page';
import type { PageState, SkillStanding, Tab, ToHost, ToPage } from './protocol';

const VIEW_TYPE = 'assay.overview';
/** A row costs a reading of its skill, and a repository may have thousands. */
const PAGE = 50;

/** The command that takes each next step, and whether it is about the skill's project. */
const STEPS: Record<
  SkillStanding['next_step']['action'],
  [command: string, on: 'skill' | 'project']
> = {
  check: ['assay.checkSkills', 'skill'],
  mend: ['assay.open', 'skill'],
  read: ['assay.openDashboard', 'project'],
  measure: ['assay.measureParts', 'skill'],
  archive: ['assay.archive', 'skill'],
  triggers: ['assay.testTriggers', 'skill'],
  extend: ['assay.takeNextStep', 'project'],
  iterate: ['assay.iterate', 'project'],
};

interface Home {
  context: vscode.ExtensionContext;
  onDidChangeFiles: vscode.Event<void>;
  survey: () => Promise<Survey>;
}

const failure = (error: unknown): ToPage => ({
  type: 'failure',
  message: toAssayError(error).advice,
});

/** The one panel that looks across all projects. */
export class Overview implements vscode.Disposable {
  /** Set while a check or a rerun goes on. */
  private work: { step: string; stop: () => void } | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private state: PageState = { tab: 'skills', filter: {} };
  private rows = PAGE;
  private readonly update = oneAtATime(() => this.paint());
  private readonly listeners: vscode.Disposable;

  constructor(private readonly host: Home) {
    this.listeners = vscode.Disposable.from(
      host.onDidChangeFiles(this.update),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: PageState | undefined) => {
          if (this.panel) panel.dispose();
          else this.adopt(panel);
          this.state = state ?? this.state;
          return Promise.resolve();
        },
      }),
    );
  }

  get isBusy(): boolean {
    return this.work !== undefined;
  }

  show(tab: Tab): void {
    this.state = { ...this.state, tab };
    if (!this.panel)
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, t`Skill Overview`, vscode.ViewColumn.Active, {
          enableFindWidget: true,
        }),
      );
    this.panel?.reveal();
    this.update();
  }

  showWork(work: Overview['work']): void {
    this.work = work;
    this.update();
  }

  stopWork(): void {
    this.work?.stop();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: ToHost) => {
      this.receive(message).then(this.update, (error: unknown) =>
        notify('error', toAssayError(error).advice),
      );
    });
    loadPage(panel.webview, this.host.context.extensionUri, 'overview');
  }

  private async receive(message: ToHost): Promise<void> {
    const run = (command: string, argument?: unknown): void =>
      void vscode.commands.executeCommand(command, argument);
    if (message.type === 'show') this.state = { tab: message.tab, filter: message.filter };
    if (message.type === 'check') run('assay.checkSkills');
    if (message.type === 'rerunStale') run('assay.rerunStale', this.state.filter);
    if (message.type === 'more') this.rows += PAGE;
    if (message.type === 'stop') this.stopWork();
    if (message.type === 'project')
      run(
        'assay.openDashboard',
        (await findProject((await this.host.survey()).library.workspace, message.id)).dir,
      );
    if (message.type !== 'nextStep') return;

    const survey = await this.host.survey();
    const entry = survey.skills.find(({ id }) => id === message.skillId);
    const [standing] = await standingsOf(survey, entry ? [entry] : []);
    if (!entry || !standing) return;
    const [command, on] = STEPS[standing.next_step.action];
    run(command, on === 'skill' ? { entry } : measuredIn(survey, entry.id).showing?.project.dir);
  }

  private async paint(): Promise<void> {
    if (this.panel?.visible) await this.post(await this.compose().catch(failure));
  }

  private async post(message: ToPage): Promise<void> {
    await this.panel?.webview.postMessage(message);
  }

  private async compose(): Promise<ToPage> {
    const survey = await this.host.survey();
    const { tab, filter } = this.state;
    const baselines = survey.showings.flatMap(({ project }) =>
      project.config.baselines.map(({ name }) => name),
    );
    const all = survey.skills.filter(
      ({ id, archived, setAside }) => !archived && (!setAside || measuredIn(survey, id).showing),
    );
    const wanted = filter.name?.trim().toLowerCase() ?? '';
    const fitting = all.filter(({ name, group = '' }) =>
      `${name} ${group}`.toLowerCase().includes(wanted),
    );
    return {
      type: 'overview',
      tab,
      filter,
      skills: tab === 'skills' ? await standingsOf(survey, fitting, this.rows) : [],
      skillCounts: { fitting: fitting.length, all: all.length },
      boards: tab === 'leaderboard' ? leaderboard(survey, filter) : [],
      choices: {
        tag: valuesOf(survey.skills, 'tags'),
        purpose: valuesOf(survey.skills, 'purpose'),
        baseline: unique(baselines).sort(),
      },
      problems: survey.problems,
      step: this.work?.step,
    };
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
