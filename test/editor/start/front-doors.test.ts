import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases, until, write } from '../../support/files';
import { LINES, skillWith } from '../../support/lines-world';
import { useSharedWorkbench } from '../support/shared-workbench';
import { assertUsable } from '../support/usability';

const FILE = '.claude/skills/tidy/SKILL.md';
const ORIGINAL = skillWith('tidy', 'Be careful', 'Be sloppy');
const EDIT = {
  diagnosis: 'Scripted.',
  summary: 'Scripted.',
  edits: [{ old: '- Be sloppy', new: '- Show your work' }],
};

describe('the front doors', () => {
  const suite = useSharedWorkbench(({ api, folder }) => {
    api.world = LINES;
    write(folder, { [FILE]: ORIGINAL, '.claude/skills/tidy/evals/evals.json': cases(12) });
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const section = (name) => suite.editor.webview.getByRole('region', { name });
  const next = () => section('What to do next');
  const showPage = () => suite.editor.page.locator('.tab', { hasText: 'Skill: tidy' }).click();

  async function offered(search) {
    const { page } = suite.editor;
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(`>Skill Assay: ${search}`);
    await page.locator('.quick-input-list .monaco-list-row').first().waitFor();
    const labels = await page.locator('.quick-input-list .label-name').allInnerTexts();
    await page.keyboard.press('Escape');
    return labels.filter((label) => label.startsWith(`Skill Assay: ${search}`));
  }

  it("opens a skill's page from its row and its lens, beside which the palette has more for it", async () => {
    const { editor } = suite;
    assert.deepEqual(await offered('Measure'), []);
    await editor.row('Skills', /^tidy/).click();
    await next().getByRole('button', { name: 'Check...' }).waitFor();
    await assertUsable(editor, 'skill page untested');
    assert.equal((await offered('Measure')).length, 1);
    await editor.webview.getByRole('button', { name: FILE }).click();
    await editor.page.locator('.codelens-decoration a', { hasText: /How\sgood/ }).click();
    await next().waitFor();
    assert.equal(await editor.page.locator('.tab', { hasText: 'Skill: ' }).count(), 1);
  });

  it('improves the skill under one quote, through a pause and a reload, up to the diff', async () => {
    const { editor, api } = suite;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    api.intercept = async ({ schema }, count) => {
      if (count === 3) await held;
      return schema?.properties.edits && { structured: EDIT };
    };
    await editor.palette('Skill Assay: Improve This Skill');
    await editor.dialog.getByText(/Step 1: Write 18 cases[^]*Step 4: Search/).waitFor();
    await editor.screenshot('improve quote');
    for (const [field, value] of [
      ['Cases wanted', '12'],
      ['Limit on rounds', '1'],
    ]) {
      await press('Change...');
      await editor.pickRow(field).click();
      await editor.type(field, value);
    }
    await editor.dialog.getByText(/Step 1: Score tidy and no skill on 12 cases/).waitFor();
    await press('Improve');
    await section('Running').getByText('Scoring the skill').waitFor();
    await until(() => api.requests.length >= 3);
    await editor.screenshot('improve running');
    await section('Running').getByRole('button', { name: 'Pause' }).click();
    await section('Running').getByText('Pausing').waitFor();
    release();
    await next().getByText('has not finished').waitFor();

    await Promise.all([
      editor.page.waitForEvent('load'),
      editor.command('Developer: Reload Window'),
    ]);
    await next().getByRole('button', { name: 'Resume' }).click();
    await press('Resume');
    await editor.page.locator('.tab.active', { hasText: '↔ Draft 1' }).waitFor();
    assert.equal(readFileSync(join(suite.folder, FILE), 'utf8'), ORIGINAL);
  });

  it('keeps the draft, the rules and the versions on the page, and moves on once the draft is applied', async () => {
    const { editor, api } = suite;
    await editor.clearToasts();
    await showPage();
    await next().getByText('A better version waits').waitFor();
    await section('Which of its rules work?').getByText('Be careful').waitFor();
    await section('Drafts').getByText('not applied').waitFor();
    await assertUsable(editor, 'skill page');

    await editor.command('Skill Assay: Show Overview');
    await editor.webview.getByRole('button', { name: 'Review the Changes' }).waitFor();
    await editor.webview.getByRole('button', { name: 'tidy', exact: true }).click();

    const calls = api.requests.length;
    await editor.webview.getByRole('button', { name: 'Improve...' }).click();
    await editor.page.locator('.tab.active', { hasText: '↔ Draft 1' }).waitFor();
    assert.equal(api.requests.length, calls);
    await editor.page
      .locator('.editor-actions')
      .getByRole('button', { name: 'Apply Draft' })
      .click();
    await editor.pickRow('tidy').click();
    await until(() => readFileSync(join(suite.folder, FILE), 'utf8').includes('Show your work'));
    await showPage();
    await next().getByText('Check it again').waitFor();
    await section('Versions').getByRole('button', { name: 'Show what changed' }).first().click();
    await editor.page.locator('.tab.active', { hasText: /v1.*v2/ }).waitFor();
  });

  it("has a project's commands in the palette beside its dashboard, where they need not ask for it", async () => {
    const { editor } = suite;
    assert.deepEqual(await offered('Rename'), []);
    await editor.row('Projects', /^Improve: tidy/).click();
    await editor.dashboard.getByRole('heading', { name: 'Improve: tidy' }).waitFor();
    await editor.palette('Skill Assay: Rename Project');
    await editor.type('Name of the project', 'Mine');
    await editor.row('Projects', /^Mine/).waitFor();
  });
});
