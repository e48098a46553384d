import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLAUDE, closeApis } from '../../support/api';
import { folder as newFolder, ROOT, until } from '../../support/files';
import { canUseCodeServer, launchCodeServer } from '../launchers/code-server';
import { COMMANDS } from './manifest';
import { launchDesktop } from '../launchers/desktop';

const LAUNCHERS = { 'code-server': launchCodeServer, desktop: launchDesktop };
const EDITOR = process.env.TEST_EDITOR ?? (canUseCodeServer() ? 'code-server' : 'desktop');
if (!(EDITOR in LAUNCHERS)) throw new Error('TEST_EDITOR must be "code-server" or "desktop".');
console.log(`Editor: ${EDITOR}`);

const USER_SETTINGS = {
  'assay.claude.path': CLAUDE,
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'files.simpleDialog.enable': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  // Or else the editor goes on reading all of /proc in search of ports.
  'remote.autoForwardPortsSource': 'output',
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/**
 * VS Code's own commands that only tidy up between steps have keys, since the palette is slow.
 * Ours always go through the palette or All Commands, which shows that they are offered.
 */
const SHORTCUTS = [
  ['View: Close All Editors', 'workbench.action.closeAllEditors'],
  ['View: Show Skill Assay', 'workbench.view.extension.assay'],
  ['Notifications: Clear All Notifications', 'notifications.clearAll'],
  [
    'Close Everything',
    ...['closeQuickOpen', 'files.saveFiles', 'closeAllGroups', 'closePanel', 'closeSidebar'].map(
      (name) => `workbench.action.${name}`,
    ),
  ],
].map(([title, ...commands], index) => ({
  title,
  commands,
  key: `F${13 + index}`,
  keyCode: 124 + index,
}));

/** The folder into which each set of extensions has been installed. */
const installed = new Map();

/** A real VS Code with the packaged extension installed, whose CLI can reach only `api`. */
export async function openWorkbench({
  api,
  folder,
  trusted = true,
  settings = {},
  locale = undefined,
  others = [],
  vsix: ours = join(ROOT, 'dist/skill-assay.vsix'),
}) {
  const all = { ...USER_SETTINGS, ...settings };
  // A server reads machine-scoped settings from a file of their own.
  const profile = newFolder({
    'data/User/settings.json': all,
    'data/User/keybindings.json': SHORTCUTS.map(({ key, commands }) => ({
      key,
      command: 'runCommands',
      args: { commands },
    })),
    'data/Machine/settings.json': Object.fromEntries(
      Object.entries(all).filter(([name]) => name.startsWith('assay.claude.')),
    ),
  });
  const packages = [ours, ...others];
  const ready = installed.get(packages.join());
  const extensions = ready ?? newFolder();
  const { page, close } = await LAUNCHERS[EDITOR]({
    folder,
    profileArgs: ['--user-data-dir', join(profile, 'data'), '--extensions-dir', extensions],
    editorArgs: trusted ? ['--disable-workspace-trust'] : [],
    installArgs: ready ? [] : packages.flatMap((vsix) => ['--install-extension', vsix]),
    env: api.cli.env,
    locale,
    viewport: { width: 1400, height: 900 },
  });
  installed.set(packages.join(), extensions);
  page.setDefaultTimeout(Number(process.env.EDITOR_TIMEOUT_MS ?? 90_000));
  const userSettings = () => readFileSync(join(profile, 'data/User/settings.json'), 'utf8');
  return Object.assign(new Workbench(page, close), { userSettings });
}

/** A change on disk redraws the trees twice, a second or two apart, and a click or a menu loses its row meanwhile. */
const AT_REST_MS = 2500;

/** Runs in the page. A sidebar that follows a run may never rest, so it waits only so long. */
function sidebarAtRest(restMs) {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, restMs);
    const observer = new globalThis.MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, restMs);
    });
    const sidebar = globalThis.document.querySelector('.part.sidebar');
    observer.observe(sidebar, { subtree: true, childList: true, characterData: true });
    setTimeout(() => resolve(observer.disconnect()), 3 * restMs);
  });
}

const MENU_MS = 5000;

/** Runs in the page, in one step, so that the focus cannot move between the look and the key. */
function pressEnterIfFocused(entry) {
  if (!entry.isConnected || entry.getRootNode().activeElement !== entry) return false;
  const { KeyboardEvent } = entry.ownerDocument.defaultView;
  for (const type of ['keydown', 'keyup'])
    entry.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, bubbles: true }));
  return true;
}

/** Runs in the page. A real key could go to a webview or a terminal, and come late or never. */
function pressKey(workbench, { title, key, keyCode }) {
  const { KeyboardEvent } = workbench.ownerDocument.defaultView;
  const init = { key, code: key, keyCode, bubbles: true, cancelable: true };
  if (workbench.dispatchEvent(new KeyboardEvent('keydown', init)))
    throw new Error(`The key of "${title}" is not bound.`);
}

/** What a user can do and see. */
class Workbench {
  constructor(page, close) {
    this.page = page;
    this.close = close;
    this.dashboard = this.webview = page
      .frameLocator('iframe.webview.ready >> visible=true')
      .frameLocator('#active-frame');
    this.dialog = page.locator('.monaco-dialog-box');
    this.status = page.locator('[id="skill-assay.skill-assay.assay.status"]');
    this.activityIcon = page.locator('.activitybar a.action-label[aria-label^="Skill Assay"]');
  }

  async showSidebar() {
    await this.activityIcon.waitFor();
    await this.command('View: Show Skill Assay');
    await this.pane('Projects').waitFor();
  }

  /** A run that a test leaves going would meet the next test's simulator. */
  runsEnded() {
    return this.status.getByText(/Assay \S/).waitFor({ state: 'detached' });
  }

  /** Leaves the window as bare as a new one, once its runs have ended. */
  async closeEverything() {
    await this.status.getByText(/Assay \d+\//).waitFor({ state: 'detached' });
    await this.command('Close Everything');
    await this.page.locator('.part.sidebar').waitFor({ state: 'hidden' });
    await this.command('Notifications: Clear All Notifications');
  }

  pane(name) {
    return this.page.locator('.pane', {
      has: this.page.locator(`.pane-header[aria-label^="${name} "]`),
    });
  }

  row(pane, name) {
    return this.pane(pane).getByRole('treeitem', { name });
  }

  /** Opens a tab of the page, from behind "More" if it is there. */
  async openTab(title) {
    const tab = this.webview.getByRole('tab', { name: new RegExp(`^${title}`) });
    await this.webview.getByRole('tab').first().waitFor();
    if ((await tab.count()) === 0)
      await this.webview.getByRole('button', { name: 'More', exact: true }).click();
    await tab.click();
  }

  pickRow(text) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  }

  toast(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** VS Code shows at most three toasts in 800 ms, which a test can exceed and a user cannot. */
  outlastToastLimit() {
    return sleep(800);
  }

  async clearToasts() {
    await this.command('Notifications: Clear All Notifications');
    await this.outlastToastLimit();
  }

  async command(title) {
    // A save reaches the disk before its tab knows, and a tab closed in between asks to be saved.
    if (title === 'View: Close All Editors')
      await this.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    const shortcut = SHORTCUTS.find((one) => one.title === title);
    if (shortcut) return this.page.locator('.monaco-workbench').evaluate(pressKey, shortcut);
    const name = title.replace('Skill Assay: ', '');
    const fits = (one) => name !== title && one.title.startsWith(name);
    if (!COMMANDS.some(fits) || COMMANDS.some((one) => fits(one) && !one.isListedApart))
      return this.palette(title);
    await this.palette('Skill Assay: All Commands');
    await this.page.locator('.quick-input-title', { hasText: /Skill Assay/ }).waitFor();
    await this.page.locator('.quick-input-box input').fill(name);
    await this.pickRow(name).click();
  }

  async palette(title) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.pickRow(title).click();
  }

  /** A click on a skill's row opens its page, and the row's first button its file. */
  async openSkillFile(name) {
    const row = this.row('Skills', name);
    await row.hover();
    await row.getByRole('button', { name: 'Open', exact: true }).click();
  }

  /** Answers the input box or picker with this title. */
  async type(title, text) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Ticks rows of the multiple-choice picker with this title, and accepts. */
  async tick(title, ...rows) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    for (const text of rows) await this.pickRow(text).getByRole('checkbox').click();
    await this.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  }

  copy(text) {
    return this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
  }

  treesAtRest() {
    return this.page.evaluate(sidebarAtRest, AT_REST_MS);
  }

  /** A webview that takes the focus closes any open menu, so the menu is opened until it has acted. */
  async contextMenu(target, item) {
    await target.waitFor();
    await this.treesAtRest();
    await until(async () => {
      // Away from any row, whose hover could cover the target.
      await this.page.mouse.move(0, 0);
      await target.click({ button: 'right' });
      const entry = this.page.getByRole('menuitem', { name: item });
      try {
        await entry.hover({ timeout: MENU_MS });
        return await entry.evaluate(pressEnterIfFocused, null, { timeout: MENU_MS });
      } catch {
        return false;
      }
    });
  }

  async useTheme(name, bodyClass) {
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(name);
    await until(async () =>
      (await this.page.locator('.quick-input-list .focused .label-name').allInnerTexts()).includes(
        name,
      ),
    );
    await this.page.keyboard.press('Enter');
    await this.dashboard.locator(`body.${bodyClass}[data-vscode-theme-name="${name}"]`).waitFor();
  }

  /** Into .test-output/, for a person to look at. */
  screenshot(name) {
    return this.page.screenshot({
      path: join(ROOT, '.test-output', `${name.replace(/\W+/g, '-')}.png`),
    });
  }
}

/** Gives a suite one editor, and keeps a picture of any test that fails. */
export function useWorkbench(setUp) {
  const suite = {};
  before(async () => {
    const options = await setUp();
    Object.assign(suite, options, { editor: await openWorkbench(options) });
    await suite.editor.showSidebar();
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed')
      await suite.editor.screenshot(`failed ${this.currentTest.title}`);
  });
  after(async () => {
    await suite.editor?.close();
    await closeApis();
  });
  return suite;
}
