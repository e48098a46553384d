import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assay } from '../support/assay';
import { cases, write } from '../support/files';
import { LINES, skillWith } from '../support/lines-world';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

const FILE = '.claude/skills/careful/SKILL.md';

describe('iterating in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    api.world = LINES;
    write(folder, {
      [FILE]: skillWith('careful', 'Be careful', 'Be sloppy'),
      '.claude/skills/hasty/SKILL.md': skillWith('hasty', 'Be sloppy', 'Be kind'),
      'cases.json': cases(12),
    });
    await assay(api, folder, 'compare careful hasty -b cases.json --no-control --seed 1 --yes');
  });

  it('runs an iteration, with a pause, through the proof to Apply', async () => {
    const { editor, api } = suite;
    const { dashboard, dialog, page } = editor;
    const press = (name) => dialog.getByRole('button', { name, exact: true }).click();
    const button = (name) => dashboard.getByRole('button', { name, exact: true });
    await editor.row('Projects', /^careful vs hasty/).click();
    await dashboard.getByRole('tab', { name: 'Iterate' }).click();
    await button('Iterate...').click();
    await dialog.getByText(/With 4 sealed cases, only a gain of about/).waitFor();
    await press('Go On');
    await press('Change...');
    await editor.pickRow('Most rounds').click();
    await editor.type('Most rounds', '4');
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
    await dashboard.getByRole('row', { name: /1a.*Champion/ }).waitFor();
    await editor.screenshot('iterate running');
    await button('Pause').click();
    await dashboard.getByText(/Pausing/).waitFor();
    release();
    await dashboard.getByText(/The search is paused/).waitFor();
    await button('Resume').click();

    await editor.toast(/A proven gain: \+\d/).waitFor();
    await page.locator('.tab.active', { hasText: 'careful ↔ Draft 1' }).waitFor();
    await page.locator('.editor-actions').getByRole('button', { name: 'Apply Draft' }).click();
    await editor.pickRow('careful').click();
    await editor.toast(/Wrote .* as v2/).waitFor();
    const text = readFileSync(join(suite.folder, FILE), 'utf8');
    assert.match(text, /^---\nname: careful[^]*Be careful[^]*Show your work/);
    assert.doesNotMatch(text, /sloppy/);

    await editor.clearToasts();
    await page.locator('.tab', { hasText: /^careful vs hasty/ }).click();
    await dashboard.getByText(/The search ended after 4 rounds/).waitFor();
    await assertUsable(editor, 'iterate done');
    await button('1a').click();
    await page.locator('.tab.active', { hasText: 'careful ↔ 1a' }).waitFor();
    await page
      .locator('.monaco-diff-editor .view-line', { hasText: 'Show your work' })
      .first()
      .waitFor();
  });
});
