import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { until, write } from '../../support/files';
import { assay } from '../../support/quick-assay';
import { useSharedWorkbench } from '../support/shared-workbench';
import { problemsWhenNarrow } from '../support/usability';

const LATE = { input: 'My order is late.', checks: [{ type: 'contains_any', values: ['sorry'] }] };
const DRAFTS = ['first', 'second'].map(
  (name) => `workspace/cli/temp_session/${name}-abc.draft.assay.json`,
);

describe('the case editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    write(folder, { 'replies.json': { cases: [LATE] } });
    await assay(api, folder, 'baseline import replies.json');
    for (const path of DRAFTS) write(folder, { [path]: { name: 'Draft', cases: [LATE] } });
  });
  const stored = async () =>
    (await assay(suite.api, suite.folder, 'baseline show replies --json')).json.baseline;
  const field = (name) => suite.editor.webview.getByRole('textbox', { name, exact: true });
  const click = (name) => suite.editor.webview.getByRole('button', { name }).click();
  const open = () => suite.editor.row('Baselines', /^replies/).click();
  const clean = () => suite.editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });

  it('keeps a field that still has the focus, and a case with no input, when the tab closes', async () => {
    const { editor } = suite;
    await open();
    await field('Check 1: values').press('End');
    await editor.page.keyboard.type('\nwe apologise');
    await editor.page.locator('.tab.active.dirty').waitFor();
    assert.deepEqual(await problemsWhenNarrow(editor, 'case editor', 360), []);
    await field('Add an assertion').pressSequentially('Is kind');
    await editor.webview.getByRole('button', { name: 'Add Case' }).dblclick();
    await field('Expected output').pressSequentially('Names a date');
    await editor.webview.getByRole('option', { name: 'New case' }).waitFor();
    assert.equal(await editor.webview.getByRole('listbox').getByRole('option').count(), 2);
    await editor.screenshot('unfinished case');
    await editor.page.locator('.tab.active').click({ button: 'middle' });
    await editor.dialog.getByRole('button', { name: 'Save', exact: true }).click();
    await editor.page.locator('.tab').waitFor({ state: 'detached' });

    const { cases } = await stored();
    assert.deepEqual(
      cases.map(({ checks }) => checks.map(({ values, text }) => values ?? text)),
      [[['sorry', 'we apologise'], 'Is kind']],
    );
    await open();
    await editor.webview.getByRole('listbox').selectOption('1');
    await until(async () => (await field('Expected output').inputValue()) === 'Names a date');
  });

  it('makes one version under Auto Save, and no error of a new rubric', async () => {
    const { editor } = suite;
    await editor.clearToasts();
    await editor.command('File: Toggle Auto Save');
    try {
      await field('Input').fill('When will it come?');
      await until(async () => (await stored()).cases.length === 2);
      await click(/^Rubric:/);
      await editor.webview.getByRole('combobox', { name: 'Rubric' }).selectOption('own');
      await field('What the judge looks at').fill('Warm ');
      await until(async () => {
        const { json } = await assay(suite.api, suite.folder, 'baseline list --json');
        const home = `workspace/baselines/general/local/baseline_${json.baselines[0].id.slice(0, 8)}_v1`;
        return existsSync(join(suite.folder, home, 'unfinished.json'));
      });
      await clean();
      await editor.page.keyboard.type('words');
      await field('Name').fill('Tone');
      await until(async () => (await stored()).rubric?.dimensions[0].name === 'Tone');
      const { rubric, version } = await stored();
      assert.deepEqual([rubric.dimensions[0].description, version], ['Warm words', 'v3']);
      assert.deepEqual(await problemsWhenNarrow(editor, 'own rubric', 360), []);
      assert.equal(await editor.toast('').count(), 0);
    } finally {
      await editor.command('File: Toggle Auto Save');
    }
    await editor.command('View: Close All Editors');
  });

  it("takes in a change to the baseline's file", async () => {
    const { editor } = suite;
    write(suite.folder, { 'replies.json': { cases: [LATE, { input: 'I want a refund.' }] } });
    await editor.command('Skill Assay: Refresh');
    await editor
      .row('Baselines', /^replies/)
      .getByText('changed')
      .waitFor();
    await open();
    await editor.webview.getByRole('heading', { name: '3 cases' }).waitFor();
    await editor
      .row('Baselines', /^replies/)
      .getByText('v5 · 3 cases')
      .waitFor();
    await editor.command('View: Close All Editors');
  });

  it('discards a draft from its page or its row, after asking', async () => {
    const { editor } = suite;
    const rows = editor.row('Baselines', /waits for review/);
    await rows.first().click();
    await field('Input').fill('Not worth keeping');
    await editor.page.locator('.tab.active.dirty').waitFor();
    await click('Discard Draft');
    await editor.dialog.getByText('Discard this draft?').waitFor();
    await editor.screenshot('discard');
    await editor.dialog.getByRole('button', { name: 'Discard' }).click();
    await editor.page.locator('.tab').waitFor({ state: 'detached' });
    await until(async () => (await rows.count()) === 1);
    await editor.contextMenu(rows, 'Delete');
    await editor.dialog.getByRole('button', { name: 'Discard' }).click();
    await rows.waitFor({ state: 'detached' });
    assert.deepEqual(
      DRAFTS.filter((path) => existsSync(join(suite.folder, path))),
      [],
    );
  });
});
