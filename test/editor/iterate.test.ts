import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assay } from '../support/assay';
import { cases, until, write } from '../support/files';
import { LINES, skillWith } from '../support/lines-world';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

const FILE = '.claude/skills/careful/SKILL.md';
const ORIGINAL = skillWith('careful', 'Be careful', 'Be sloppy');

describe('iterating in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    api.world = LINES;
    write(folder, {
      [FILE]: ORIGINAL,
      '.claude/skills/hasty/SKILL.md': skillWith('hasty', 'Be sloppy', 'Be kind'),
      'cases.json': cases(12),
    });
    await assay(api, folder, 'compare careful hasty -b cases.json --no-control --seed 1 --yes');
  });

  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const button = (name) => suite.editor.dashboard.getByRole('button', { name, exact: true });
  const lens = (text) => suite.editor.page.locator('.codelens-decoration', { hasText: text });
  const pressLens = (text) => lens(text).locator('a', { hasText: text }).click();
  const file = () => readFileSync(join(suite.folder, FILE), 'utf8');
  const apply = async () => {
    const { editor } = suite;
    await editor.page
      .locator('.editor-actions')
      .getByRole('button', { name: 'Apply Draft' })
      .click();
    await editor.pickRow('careful').click();
  };
  const showDashboard = () =>
    suite.editor.page.locator('.tab', { hasText: /^careful vs hasty/ }).click();
  const tabTitles = async () =>
    (await suite.editor.dashboard.getByRole('tab').allInnerTexts()).map(
      (text) => /\w+/.exec(text)[0],
    );
  let edited;

  it('keeps the empty tabs behind More, which the keyboard can open', async () => {
    const { dashboard, page } = suite.editor;
    await suite.editor.row('Projects', /^careful vs hasty/).click();
    await button('More').focus();
    assert.deepEqual(await tabTitles(), ['Results', 'Baseline']);
    await page.keyboard.press('Enter');
    await button('Fewer').waitFor();
    assert.deepEqual(await tabTitles(), [
      ...['Results', 'Baseline'],
      ...['Analysis', 'Rules', 'Recompose', 'Iterate', 'Judge', 'Environment'],
    ]);
    await page.keyboard.press('ArrowRight');
    await dashboard.getByRole('tabpanel', { name: 'Rules' }).waitFor();
    await assertUsable(suite.editor, 'all tabs');
    await button('Fewer').click();
    await button('More').waitFor();
    assert.deepEqual(await tabTitles(), ['Results', 'Baseline', 'Rules']);
  });

  it('recomposes and applies, before the file is edited by hand', async () => {
    const { editor, api } = suite;
    const skill = `${ORIGINAL.split('---\n')[2]}- Sign off\n`;
    api.intercept = () => ({ structured: { plan: '', skill } });
    await editor.row('Projects', /^careful vs hasty/).click();
    await editor.openTab('Recompose');
    await button('Recompose...').click();
    await press('Run');
    await lens(/not\stested\s·\snot\sapplied/).waitFor();
    await apply();
    await lens(/applied\sas\scareful\sv2/).waitFor();
    assert.equal(file(), `${ORIGINAL}- Sign off\n`);

    // One edit is far from what the iteration will change, and the other is in its way.
    edited = file()
      .replace('a function.', 'any function.')
      .replace('Be sloppy', 'Be sloppy, rarely');
    write(suite.folder, { [FILE]: edited });
    await editor.clearToasts();
  });

  it('iterates from there, with a pause and a budget that is too small, to the proof', async () => {
    const { editor, api } = suite;
    const { dashboard, dialog, page } = editor;
    await showDashboard();
    await editor.openTab('Iterate');
    await button('Iterate...').click();
    await dialog.getByText(/With 4 held-back cases, only a gain of about/).waitFor();
    await press('Go On');
    await dialog.getByText(/It starts from draft 1, which you applied/).waitFor();
    await press('Change...');
    await editor.pickRow('Budget').click();
    await editor.type('Budget', '0.0001');
    await dialog.getByText(/set aside for the final test on 4 held-back cases. Raise it/).waitFor();
    await press('Budget...');
    await editor.type('Budget', '5');
    await press('Change...');
    await editor.pickRow('Limit on rounds').click();
    await editor.type('Limit on rounds', '4');
    await dialog.getByText(/in about 4 rounds/).waitFor();
    await editor.screenshot('iterate quote');

    // The second proposal waits, so that the pause comes in the middle of the search.
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const isProposal = ({ schema }) => schema?.properties.edits;
    api.intercept = (request) =>
      isProposal(request) && api.requests.filter(isProposal).length === 2 ? held : undefined;
    await press('Run');
    await dashboard.getByText(/Round 2 of 4: proposing/).waitFor();
    await dashboard.getByRole('row', { name: /1a.*Best version so far/ }).waitFor();
    await editor.screenshot('iterate running');
    await button('Pause').click();
    await dashboard.getByText(/Pausing/).waitFor();
    release();
    await dashboard.getByText(/The search is paused/).waitFor();
    await button('Resume').click();

    await editor.toast(/A proven gain: \+\d/).waitFor();
    await page.locator('.tab.active', { hasText: 'careful ↔ Draft 2' }).waitFor();
    await lens(/tested:\sa\sproven\sgain\s·\snot\sapplied/).waitFor();
    await editor.clearToasts();
  });

  it('merges the champion with the edits, through a conflict, and undoes that after a reload', async () => {
    const { editor } = suite;
    const { page } = editor;
    await apply();
    await editor.toast(/SKILL.md has changed where the draft also changes it/).waitFor();
    await lens(/1\sconflict\sto\sresolve/).waitFor();
    await lens(/Accept\sIncoming/).waitFor();
    await editor.screenshot('conflict');
    assert.equal(file(), edited);
    await editor.clearToasts();
    await pressLens(/Accept\sIncoming/);
    await pressLens(/Finish\sApplying/);
    await editor.toast(/Wrote .* Your own edits are kept/).waitFor();
    assert.match(file(), /^---\nname: careful\n.*any function[^]*Be careful[^]*Show your work/);
    assert.doesNotMatch(file(), /sloppy|<<<|===/);
    await lens(/applied\sas\scareful\sv4/).waitFor();
    await editor.screenshot('applied');

    await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    await pressLens(/Undo\sApply/);
    await until(() => file() === edited);
    await lens(/not\sapplied/).waitFor();
  });

  it('shows the search, and no proven gain beside a champion that is edited', async () => {
    const { editor } = suite;
    const { dashboard, page } = editor;
    await page
      .locator('.monaco-diff-editor .editor.modified .view-line', { hasText: /Be\scareful/ })
      .first()
      .click();
    await page.keyboard.press('End');
    await page.keyboard.insertText('!');
    await lens(/edited\ssince\sits\stest/).waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await editor.clearToasts();
    await showDashboard();
    await dashboard.getByText(/^Draft 2 was edited after the final test/).waitFor();
    await dashboard.getByText(/The search ended after 4 rounds/).waitFor();
    assert.deepEqual(await tabTitles(), ['Results', 'Recompose', 'Iterate', 'Baseline']);
    await assertUsable(editor, 'iterate done');
    await button('1a').click();
    await page.locator('.tab.active', { hasText: 'Draft 1 ↔ 1a' }).waitFor();
    await page
      .locator('.monaco-diff-editor .view-line', { hasText: 'Show your work' })
      .first()
      .waitFor();
  });

  it('names the file that restoring the first version deletes', async () => {
    const { editor } = suite;
    const notes = join(suite.folder, '.claude/skills/careful/notes.md');
    writeFileSync(notes, 'Mine.');
    await editor
      .row('Skills', /^careful/)
      .locator('.monaco-tl-twistie.collapsible')
      .click();
    await editor.contextMenu(editor.row('Skills', /^v1/), 'Restore Version');
    const question = editor.toast(/Rewrites SKILL.md. Deletes notes.md./);
    await question.getByRole('button', { name: 'Restore' }).click();
    await editor.toast('Restored v1').waitFor();
    assert.deepEqual([file(), existsSync(notes)], [ORIGINAL, false]);
  });
});
