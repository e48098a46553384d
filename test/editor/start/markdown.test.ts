import assert from 'node:assert/strict';
import { closeApis, startApi } from '../../support/api';
import { cases, folder } from '../../support/files';
import { openWorkbench } from '../support/workbench';

describe('starting on a plain Markdown file', () => {
  let editor;
  const open = async (name) => {
    await editor.command('Go to File...');
    await editor.page.locator('.quick-input-box input').fill(name);
    await editor.pickRow(name).click();
    await editor.page.locator('.tab.active', { hasText: name }).waitFor();
  };
  /** The view appears with our tests, which the editor's code registers. */
  const testingIcon = () => editor.page.locator('.activitybar [aria-label^="Testing"]');

  // A window that is reloaded may bring back the last test's tabs.
  beforeEach(async () => {
    const files = {
      'README.md': '# Notes',
      'tools/a/SKILL.md': '---\nname: a\ndescription: Takes care.\n---\nBe careful.\n',
      'tools/a/notes/guide.md': 'Be brief.',
      'mine.assay.json': { name: 'Mine', ...cases(2) },
    };
    editor = await openWorkbench({ api: await startApi(), folder: folder(files) });
    await editor.activityIcon.waitFor();
    await open('README.md');
    await editor.command('Developer: Show Running Extensions');
    await editor.page
      .locator('.extension', { hasText: 'Skill Assay' })
      .getByText(/\d+ms/)
      .waitFor();
    assert.equal(await testingIcon().count(), 0, 'More than the entry was loaded.');
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed')
      await editor.screenshot(`failed ${this.currentTest.title}`);
    await editor?.close();
    await closeApis();
  });

  it('loads the rest for a skill, and gives it its lenses', async () => {
    await open('SKILL.md');
    await editor.page.getByText('Did my edit help?').waitFor();
    await testingIcon().first().waitFor();
  });

  it("loads the rest for a skill's other file, whose edits must be kept", async () => {
    await open('guide.md');
    await testingIcon().first().waitFor();
  });

  it('loads the rest for a command, and runs it', async () => {
    await editor.command('Skill Assay: Show Leaderboard');
    await editor.dashboard.getByRole('tab', { name: 'Leaderboard' }).waitFor();
  });

  it('loads the rest for the case editor', async () => {
    await open('mine.assay.json');
    await editor.webview.getByRole('textbox', { name: 'Input', exact: true }).waitFor();
  });

  it('loads the rest for the sidebar, and fills its trees', async () => {
    await editor.showSidebar();
    await editor.row('Skills', /^a\b/).waitFor();
  });
});

describe('starting on a rules file, which VS Code does not call Markdown', () => {
  let editor;
  after(async () => {
    await editor?.close();
    await closeApis();
  });

  it('gives it its lenses', async () => {
    const files = { '.claude/rules/style.md': 'Be careful.' };
    editor = await openWorkbench({ api: await startApi(), folder: folder(files) });
    await editor.activityIcon.waitFor();
    await editor.command('Go to File...');
    await editor.page.locator('.quick-input-box input').fill('style.md');
    await editor.pickRow('style.md').click();
    await editor.page.getByText('Did my edit help?').waitFor();
  });
});
