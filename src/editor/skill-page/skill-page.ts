import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { JobRun } from '../../jobs';
import { findEntry, historyOf } from '../../library';
import { runInWords } from '../jobs/runs';
import { showFailure } from '../messages';
import { oneAtATime } from '../throttle';
import { VersionRow } from '../trees/library-rows';
import { failureOf, loadPage, openPanel, tabsOf } from '../webview-page';
import { type ComposedSkill, composeSkill, type NextStepOffer } from './content';
import type { SkillPageHost } from './page-host';
import type { SkillAction, SkillPageRequest, SkillPageState, SkillPageUpdate } from './protocol';

const VIEW_TYPE = 'assay.skill';

/** The command behind each button, and what it is given. */
const ACTIONS: Record<SkillAction, [command: string, on: 'skill' | 'project' | 'nothing']> = {
  check: ['assay.checkSkills', 'skill'],
  compare: ['assay.compare', 'skill'],
  improve: ['assay.improve', 'skill'],
  open: ['assay.open', 'skill'],
  restore: ['assay.restoreVersion', 'skill'],
  results: ['assay.openDashboard', 'project'],
  checkRules: ['assay.checkRules', 'project'],
  readUsage: ['assay.readUsage', 'nothing'],
};

/** The one panel that shows a skill. Like a preview, it turns to whichever was opened last. */
export class SkillPage implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private skillId = '';
  private composed: Promise<ComposedSkill> | undefined;
  /** How Improve has just ended with nothing to review. It stands in place of the next step. */
  private ending: NextStepOffer | undefined;
  private readonly update = oneAtATime(() => this.paint());
  private readonly listeners: vscode.Disposable;

  constructor(private readonly host: SkillPageHost) {
    let shown: string | undefined;
    this.listeners = vscode.Disposable.from(
      host.runs.onDidChange(() => {
        if (this.step === shown) return;
        // A step is reported many times a second, and changes nothing else on the page.
        if (this.step === undefined) this.composed = undefined;
        else this.ending = undefined;
        shown = this.step;
        this.update();
      }),
      host.onDidChangeFiles(() => {
        this.composed = undefined;
        this.update();
      }),
      vscode.workspace.onDidSaveTextDocument(() => (this.ending = undefined)),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: SkillPageState | undefined) => {
          if (this.panel || !state) panel.dispose();
          else {
            this.skillId = state.skillId;
            this.adopt(panel);
          }
          return Promise.resolve();
        },
      }),
    );
  }

  /** The id of the skill, while its page is the active tab. */
  get active(): string | undefined {
    return this.panel?.active ? this.skillId : undefined;
  }

  shows(skillId: string): boolean {
    return skillId === this.skillId && (this.panel?.visible ?? false);
  }

  show(skillId: string, ending?: NextStepOffer): void {
    [this.skillId, this.ending, this.composed] = [skillId, ending, undefined];
    if (!this.panel) this.adopt(openPanel(VIEW_TYPE, 'Skill Assay', tabsOf(VIEW_TYPE)));
    this.panel?.reveal();
    this.update();
  }

  private get run(): JobRun | undefined {
    return this.host.runs.all.find(
      ({ record: { scope } }) =>
        (scope.kind === 'improve' && scope.skill === this.skillId) ||
        (scope.kind === 'check' && scope.skills.includes(this.skillId)),
    );
  }

  private get step(): string | undefined {
    return this.run && runInWords(this.run);
  }

  private compose(): Promise<ComposedSkill> {
    return (this.composed ??= composeSkill(this.host, this.skillId));
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: SkillPageRequest) => {
      this.receive(message).catch((error: unknown) => showFailure(this.host.log, error));
    });
    loadPage(panel.webview, this.host.context.extensionUri, 'skill');
  }

  private async receive(message: SkillPageRequest): Promise<void> {
    if (message.type === 'ready') this.update();
    else if (message.type === 'pause') this.host.runs.pause(this.run);
    else if (message.type === 'stop') this.run?.stop();
    else {
      const command = await this.commandFor(message);
      if (command) await vscode.commands.executeCommand(...command);
    }
  }

  private async commandFor(message: SkillPageRequest): Promise<[string, ...unknown[]] | undefined> {
    const { content, nextCommand, projectDir } = await this.compose();
    const entry = await findEntry(await this.host.library(), 'skill', this.skillId);
    switch (message.type) {
      case 'ready':
      case 'pause':
      case 'stop':
        return undefined;
      case 'next':
        return this.ending ? this.ending.command : nextCommand;
      case 'review':
        return content.drafts.some(({ file }) => file === message.file)
          ? ['assay.draft.open', vscode.Uri.file(message.file)]
          : undefined;
      case 'changes': {
        const history = await historyOf(await this.host.library(), entry);
        const at = history.findIndex(({ version }) => version === message.version);
        const rows = history.slice(at, at + 2).map((meta) => new VersionRow(entry, meta));
        return ['assay.compareVersions', rows[0], rows];
      }
      default: {
        const [command, on] = ACTIONS[message.type];
        return [command, { skill: { entry }, project: projectDir, nothing: undefined }[on]];
      }
    }
  }

  private async paint(): Promise<void> {
    if (!this.panel?.visible) return;
    const message = await this.compose().then(
      ({ content }): SkillPageUpdate => ({
        ...content,
        ...(this.ending && {
          next: { sentence: this.ending.sentence, button: this.ending.button },
        }),
        type: 'skill',
        step: this.step,
      }),
      failureOf,
    );
    this.post(message);
  }

  private post(message: SkillPageUpdate): void {
    if (!this.panel) return;
    if (message.type === 'skill')
      this.panel.title = t`Skill: ${oneLine(message.standing.name, 40)}`;
    void this.panel.webview.postMessage(message);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
