import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Report } from '../../compare';
import type { Runs } from '../jobs/runs';
import type { Reader } from '../reader/reader';
import { loadPage, openPanel, tabsOf } from '../webview-page';
import { Dashboard } from './dashboard';
import type { DashboardPageState, DashboardTab } from './protocol';
import { tabTitle } from './titles';

const VIEW_TYPE = 'assay.dashboard';
const TITLES_KEY = 'assay.dashboardTitles';

interface Home {
  context: vscode.ExtensionContext;
  onDidChangeFiles: vscode.Event<void>;
  runs: Runs;
  reader: Reader;
  refresh: () => void;
}

/** The open dashboards, one for each project folder. */
export class Dashboards implements vscode.Disposable {
  private readonly open = new Map<string, Dashboard>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly home: Home) {
    const { runs, onDidChangeFiles } = home;
    let wereRunning: string[] = [];
    this.listeners = vscode.Disposable.from(
      onDidChangeFiles(() => this.open.forEach((dashboard) => dashboard.reload())),
      runs.onDidChange(() => {
        const running = runs.all.flatMap(({ dir }) => dir ?? []);
        for (const dir of new Set([...wereRunning, ...running])) this.open.get(dir)?.reload();
        wereRunning = running;
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: DashboardPageState | undefined) => {
          if (state && !this.open.has(state.dir)) this.adopt(panel, state.dir, state.tab);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  /** The folder of the project whose dashboard is the active tab. */
  get active(): string | undefined {
    return [...this.open].find(([, { panel }]) => panel.active)?.[0];
  }

  isVisible(dir: string): boolean {
    return this.open.get(dir)?.panel.visible ?? false;
  }

  show(dir: string, tab?: DashboardTab, against?: string): void {
    const existing = this.open.get(dir);
    if (existing) {
      existing.reload({ ...(tab && { tab }), ...(against && { against }) });
      existing.panel.reveal();
      return;
    }
    const title = this.titles[dir];
    const restored = tabsOf(VIEW_TYPE).filter(({ label }) => label === title);
    this.adopt(openPanel(VIEW_TYPE, 'Skill Assay', restored), dir, tab);
    if (against) this.open.get(dir)?.reload({ against });
  }

  reload(dir: string): void {
    this.open.get(dir)?.reload();
  }

  close(dir: string): void {
    this.open.get(dir)?.panel.dispose();
  }

  /** By folder. After a reload, its title is all that tells whose a tab is. */
  private get titles(): Record<string, string> {
    return this.home.context.workspaceState.get(TITLES_KEY, {});
  }

  private titleOf(dir: string, project: Report['project']): string {
    const labels = tabsOf(VIEW_TYPE).map(({ label }) => label);
    const others = Object.entries(this.titles).filter(
      ([other, title]) => other !== dir && (this.open.has(other) || labels.includes(title)),
    );
    const title = tabTitle(
      project,
      others.map(([, taken]) => taken),
    );
    const titles = { ...Object.fromEntries(others), [dir]: title };
    if (!isDeepStrictEqual(titles, this.titles))
      void this.home.context.workspaceState.update(TITLES_KEY, titles);
    return title;
  }

  private adopt(panel: vscode.WebviewPanel, dir: string, tab?: DashboardTab): void {
    const { runs, reader, refresh } = this.home;
    const titleOf = this.titleOf.bind(this, dir);
    const dashboard = new Dashboard(panel, dir, { runs, reader, refresh, titleOf }, tab);
    this.open.set(dir, dashboard);
    panel.onDidDispose(() => {
      dashboard.closed();
      this.open.delete(dir);
    });
    loadPage(panel.webview, this.home.context.extensionUri, 'dashboard');
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
