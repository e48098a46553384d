import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { startApi } from '../support/api';
import { assay } from '../support/assay';
import { cases, folder, readJson, ROOT, until, write } from '../support/files';
import { HOSTILE, TRAPS } from '../support/fixtures/hostile';
import { assertUsable } from './support/usability';
import { useWorkbench } from './support/workbench';

const skill = (name, text) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use when writing ${name} code.\n---\n${text}\n`,
  [`.claude/skills/${name}/cases.json`]: JSON.stringify(
    { name: 'Functions', ...cases(8) },
    null,
    2,
  ),
});

describe('the overview, projects and tests in the editor', () => {
  const suite = useWorkbench(async () => ({
    api: await startApi({ world: HOSTILE.world }),
    folder: folder({
      ...skill('careful', 'Be careful.'),
      ...skill('polite', 'Be polite.'),
      ...skill('sloppy', 'Be sloppy.'),
      ...HOSTILE.files,
    }),
  }));
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('walks from the first steps to a check of every skill', async () => {
    const { editor } = suite;
    const { page, webview } = editor;
    const { commands, walkthroughs } = readJson(ROOT, 'package.json').contributes;
    const texts = readJson(ROOT, 'package.nls.json');
    for (const { description } of walkthroughs[0].steps) {
      const [, id] = /command:([\w.]+)/.exec(texts[description.slice(1, -1)]);
      assert.ok(
        commands.some(({ command }) => command === id),
        id,
      );
    }
    await editor
      .row('Skills', /^careful/)
      .getByText(/untested/)
      .waitFor();
    await editor.command('Skill Assay: Get Started');
    await page.getByText('Check your skills, compare them, and improve them').first().waitFor();
    const step = async (title, button) => {
      await page.locator('.getting-started-step', { hasText: title }).click();
      await page
        .locator('.getting-started-step.expanded .monaco-button', { hasText: button })
        .click();
    };
    await step('Compare your own skills', 'Compare Skills');
    await page.locator('.quick-input-title', { hasText: '(1/2)' }).waitFor();
    await page.keyboard.press('Escape');
    await editor.screenshot('walkthrough');
    await step('worth keeping', 'Check My Skills');
    await editor.tick('Check My Skills');
    await editor.dialog
      .getByText(/3 skills, each on its own cases, with the skill and without it/)
      .waitFor();
    await editor.screenshot('check quote');
    await press('Run');
    await webview.locator('.standings tr.hurts').waitFor();
    await webview.getByRole('button', { name: 'Check My Skills...' }).waitFor();
    const rows = await webview.locator('.standings tbody tr').allInnerTexts();
    assert.match(rows.join(), /careful\s+Helps[^]*polite\s+(No gain|Undecided)[^]*sloppy\s+Hurts/);
    await editor
      .row('Skills', /^sloppy/)
      .getByText(/hurts/)
      .waitFor();
    await assertUsable(editor, 'overview');
  });

  it('ranks across projects, follows an edit, and reruns what is stale', async () => {
    const { editor, api } = suite;
    const { webview } = editor;
    await editor.command('Skill Assay: Show Leaderboard');
    await webview.locator('.board').waitFor();
    assert.match(
      await webview.locator('.board').innerText(),
      /careful[^]*polite[^]*sloppy[^]*No skill/,
    );
    write(suite.folder, skill('sloppy', 'Be careful now.'));
    await webview.getByText('stale: skill changed').waitFor();
    await webview.getByLabel('Up to date or stale').selectOption({ label: 'Only stale' });
    await until(async () => (await webview.locator('.board tbody tr:not(.control)').count()) === 1);
    api.requests.length = 0;
    await webview.getByRole('button', { name: 'Rerun What Is Stale...' }).click();
    await press('Run');
    await webview.getByText('Nothing fits these filters.').waitFor();
    assert.equal(api.requests.length, 16);
    await webview.getByLabel('Up to date or stale').selectOption({ label: 'All results' });
    await webview.getByRole('img', { name: /^v1: [^]*v2: / }).waitFor();
    await webview.getByText('Where the points come from, and what they cost').click();
    await assertUsable(editor, 'leaderboard');
  });

  it('holds two projects against each other, filters the grid and exports', async () => {
    const { editor } = suite;
    const { dashboard } = editor;
    await dashboard.getByRole('button', { name: 'sloppy' }).click();
    await dashboard.locator('.heat-map').waitFor();
    await dashboard.getByLabel('Filter by name').fill('c3');
    await dashboard.getByText('1 of 8 cases').waitFor();
    await dashboard.getByLabel('Filter by name').fill('');
    await assertUsable(editor, 'results');
    await editor.openTab('Environment');
    const list = dashboard.getByLabel('Compare with');
    await list.selectOption({ label: await list.getByText(/^Check: sloppy/).innerText() });
    await dashboard.getByText('Got better:').waitFor();
    await assertUsable(editor, 'environment');

    await dashboard.getByRole('button', { name: 'Export...' }).click();
    await editor.type('Export the report', 'Markdown');
    // The dialog fills in its own path once it has listed the folder, over anything typed before.
    const file = join(suite.folder, 'sloppy.md');
    const path = editor.page.locator('.quick-input-box input');
    await until(async () => (await path.inputValue()).endsWith('sloppy.md'));
    await editor.pickRow('workspace').waitFor();
    await path.press('Enter');
    await editor.toast('Wrote sloppy.md').waitFor();
    assert.match(readFileSync(file, 'utf8'), /\| 1 \| sloppy \|/);
  });

  it('renames, clones and deletes a project', async () => {
    const { editor } = suite;
    const count = () => readdirSync(join(suite.folder, 'workspace/projects')).length;
    await editor.contextMenu(editor.row('Projects', /^Check: polite/), 'Rename Project...');
    await editor.type('Name of the project', 'Manners');
    await editor.contextMenu(editor.row('Projects', /^Manners/), 'Clone Project...');
    await editor.type('Name of the clone', 'Twin');
    await editor.dashboard.getByRole('button', { name: 'Run', exact: true }).waitFor();
    assert.equal(count(), 5);
    await editor.contextMenu(editor.row('Projects', /^Twin/), 'Delete Project...');
    await press('Delete');
    await until(() => count() === 4);
  });

  it('keeps hostile names and answers as text', async () => {
    const { editor, api } = suite;
    const { dashboard, page } = editor;
    await assay(api, suite.folder, 'compare hostile.md -b hostile.json --name traps --yes');
    const hover = page.locator('.monaco-hover', { hasText: '=cmd()' });
    // The row is redrawn, and its hover dropped, until it shows the end of the run.
    const row = editor.row('Skills', /^=cmd/);
    await row.getByText(/ [+-]?\d+\.\d · v1/).waitFor();
    await row.hover({ position: { x: 80, y: 10 } });
    await hover.waitFor();
    assert.equal(await hover.locator('a, img, script').count(), 0);
    await editor.row('Projects', /^traps/).click();
    await dashboard.locator('.heat-map tbody button').first().click();
    const text = await dashboard.locator('.markdown').first().innerText();
    for (const trap of TRAPS) assert.ok(text.includes(trap), trap);
    assert.equal(await dashboard.locator('#app :is(a, img, script)').count(), 0);
    await assertUsable(editor, 'case');
    await dashboard
      .getByLabel('Show the answers as')
      .selectOption({ label: 'Changes from the first' });
    await dashboard.getByRole('dialog').locator('.diff .added, .diff .removed').first().waitFor();
    await editor.screenshot('answers diffed');
  });

  it('runs one case in the Testing view, and shows why it failed', async () => {
    const { editor, api } = suite;
    const { page } = editor;
    await editor.command('View: Close All Editors');
    await editor.command('Testing: Focus on Test Explorer View');
    const row = (name) => page.locator('.test-explorer').getByRole('treeitem', { name });
    await row(/^polite/)
      .locator('.monaco-tl-twistie')
      .click();
    await row(/^Functions/)
      .locator('.monaco-tl-twistie')
      .click();
    await row(/^c2/).dblclick();
    await page.locator('.statusbar', { hasText: 'Ln 11,' }).waitFor();
    write(suite.folder, skill('polite', 'Be sloppy, politely.'));
    api.requests.length = 0;
    await editor.contextMenu(row(/^c2/), /^Run Test$/);
    await press('Run');
    await row(/^c2.*Failed/).waitFor();
    assert.equal(api.requests.length, 2);
    await page
      .getByRole('treeitem', { name: /under the pass mark of 70/ })
      .first()
      .click();
    await page.locator('.monaco-diff-editor', { hasText: 'It works.' }).first().waitFor();
    await editor.screenshot('testing view');

    write(suite.folder, skill('polite', 'Be careful, politely.'));
    await editor.command('Test: Rerun Failed Tests');
    await press('Run');
    await until(() => api.requests.length === 4);
    assert.match(api.answers().at(-1).system, /Be careful, politely/);
    await editor.runsEnded();
  });

  it('offers to resume a run that a reload cut short', async () => {
    const { editor, api } = suite;
    write(suite.folder, skill('careful', 'Be careful, and quick.'));
    await editor.command('View: Close All Editors');
    api.requests.length = 0;
    api.intercept = () => FAULTS.hang;
    await editor.command('Skill Assay: Rerun What Is Stale');
    await press('Run');
    await until(() => api.requests.length > 0);
    await editor.command('Developer: Reload Window');
    api.intercept = undefined;
    await editor
      .toast('stopped before it finished')
      .getByRole('button', { name: 'Resume' })
      .click();
    await editor.dialog.getByRole('button', { name: 'Resume' }).click();
    await editor.showSidebar();
    await editor
      .row('Projects', /^careful/)
      .first()
      .click();
    await editor.dashboard.getByText(/on 8 of 8 cases/).waitFor();
    await editor.runsEnded();
  });

  it('stops a check from the palette while it is still writing cases', async () => {
    const { editor, api } = suite;
    write(suite.folder, {
      '.claude/skills/bare/SKILL.md': '---\nname: bare\ndescription: Use for code.\n---\nBe brief.',
    });
    await editor.command('View: Close All Editors');
    await editor.showSidebar();
    api.requests.length = 0;
    api.intercept = () => FAULTS.hang;
    await editor.contextMenu(editor.row('Skills', /^bare/), 'Check My Skills...');
    await press('Run');
    await until(() => api.requests.length > 0);
    const stop = editor.webview.getByRole('button', { name: 'Stop', exact: true });
    await stop.waitFor();
    await editor.command('Skill Assay: Stop Run');
    await stop.waitFor({ state: 'detached' });
    assert.equal(api.requests.length, 1);
  });

  it("checks a repository's own plugin, with its needs, and blames no skill for the test", async () => {
    const { editor, api } = suite;
    const { page, webview } = editor;
    const inPlugin = (name, text, own) => ({
      [`plugins/kitchen/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use for meals.\n---\n${text}\n`,
      [`tests/kitchen/${name}/evals.json`]: { evals: own },
    });
    const meal = { prompt: 'Plan a meal.', checks: [{ type: 'contains', value: 'Menu' }] };
    write(suite.folder, {
      'plugins/kitchen/.claude-plugin/plugin.json': { name: 'kitchen' },
      ...inPlugin('party', 'First, ask how many guests there are.', [meal]),
      ...inPlugin('orders', 'Report the order.', [
        { ...meal, mocks: [{ server: 'desk', tool: 'get' }] },
      ]),
      'tests/fixtures/toy/SKILL.md': 'A fixture.',
      'apart/zest/SKILL.md': 'Alone in its folder.',
      // The overview has a filter only for more than a dozen skills.
      ...Object.fromEntries([...'abcdefghij'].map((one) => [`skills/${one}/SKILL.md`, one])),
    });
    await editor.command('Skill Assay: Refresh');
    // A tree draws only the rows that it has room for.
    for (const name of ['Baselines', 'Projects'])
      await editor.pane(name).locator('.pane-header .title').click();
    api.intercept = ({ system }) => ({ text: /guests/.test(system) ? 'How many guests?' : 'Menu' });
    await editor.row('Skills', /^Test fixtures/).waitFor();
    const top = async (name) => (await editor.row('Skills', name).boundingBox()).y;
    assert.ok((await top(/^kitchen/)) < (await top(/^zest/)), 'groups come before lone skills');
    await editor.contextMenu(editor.row('Skills', /^kitchen/), 'Check My Skills...');
    await editor.dialog.getByText(/party: .*Needs someone to answer it.*: provided/).waitFor();
    await editor.screenshot('check quote with needs');
    await press('Show Each Skill...');
    await editor.pickRow(/orders.*0 of 1 case/).waitFor();
    await editor.screenshot('each skill of a check');
    await editor.pickRow('party').click();
    await editor.tick('What does party need?', 'Someone to answer it');
    await editor.dialog.getByText(/party: (?!.*Needs)/).waitFor();
    await press('Run');
    const rows = webview.locator('.standings tr.untestable');
    await until(async () => (await rows.count()) === 2);
    assert.match(
      (await rows.allInnerTexts()).join(),
      /mcp__desk__get[^]*See why[^]*gives it a simulated user[^]*Check/,
    );
    await webview.getByLabel('Filter by name, plugin or folder').fill('kitchen');
    await until(async () => (await webview.locator('.standings tbody th').count()) === 2);
    await editor.screenshot('untestable skills');
    await editor.command('Skill Assay: Check My Skills');
    await page.locator('.quick-input-title', { hasText: 'Check My Skills' }).waitFor();
    for (const [name, isTicked] of Object.entries({ toy: false, party: true })) {
      await page.locator('.quick-input-box input[type=text]').fill(name);
      assert.equal(await editor.pickRow(name).getByRole('checkbox').isChecked(), isTicked);
    }
    await page.keyboard.press('Escape');
  });
});
