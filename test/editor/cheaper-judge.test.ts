import assert from 'node:assert/strict';
import { cases, readJson, write } from '../support/files';
import { assay } from '../support/quick-assay';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

describe('a cheaper judge in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    write(folder, { 'a.md': 'Be careful.', 'cases.json': cases(8) });
    await assay(api, folder, 'compare a.md -b cases.json --name trial --yes');
  });

  it('is tried from the Judge tab, and adopted with one button', async () => {
    const { editor, folder } = suite;
    const { dashboard } = editor;
    await editor.row('Projects', /^trial/).click();
    await dashboard.getByRole('tab', { name: 'Judge' }).click();
    await dashboard.getByRole('button', { name: 'Try a Cheaper Judge' }).click();
    await editor.pickRow('haiku at medium effort').click();
    await editor.dialog.getByText(/calls to claude-haiku/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Run' }).click();
    await dashboard.getByText(/^It ranks these answers the same way/).waitFor();
    await assertUsable(editor, 'cheaper-judge');
    await dashboard.getByRole('button', { name: /^Use claude-haiku/ }).click();
    await editor.toast('New comparisons are now judged by claude-haiku').waitFor();
    assert.match(readJson(folder, 'workspace/cli/config.json').scenarios.scoring.model, /haiku/);
  });
});
