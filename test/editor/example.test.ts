import assert from 'node:assert/strict';
import { startApi } from '../support/api';
import { filesIn, folder, until } from '../support/files';
import { useWorkbench } from './support/workbench';
import { illegibleIn } from './support/legibility';

describe('the example', () => {
  const suite = useWorkbench(async () => ({ api: await startApi(), folder: folder() }));

  it("runs once for a double click, labelled, without touching the user's account or folder", async () => {
    const { editor, api } = suite;
    await editor.pane('Projects').getByRole('button', { name: 'Try the Example' }).dblclick();
    await editor.dashboard.getByText('Simulated: not a real model').waitFor();
    await until(
      async () => (await editor.dashboard.locator('.heat-map .scored').count()) === 96,
      300_000,
    );
    await editor.dashboard.getByText(/^careful-python wins/).waitFor();
    await editor.row('Projects', /^Example\ssimulated · (?!running)/).waitFor();
    assert.equal(await editor.row('Projects', /^Example/).count(), 1);
    assert.equal(api.requests.length, 0);
    assert.deepEqual(filesIn(suite.folder), []);
  });

  it('takes its colours from each theme', async () => {
    const { editor } = suite;
    const themes = {
      dark: 'Dark Modern',
      light: 'Light Modern',
      'high-contrast': 'Dark High Contrast',
    };
    const inks = new Set();
    for (const [kind, name] of Object.entries(themes)) {
      await editor.useTheme(name, `vscode-${kind}`);
      const cell = editor.dashboard.getByRole('button', { name: /^dedupe, tutor-python/ });
      inks.add(
        await cell.evaluate(
          (element) => element.ownerDocument.defaultView.getComputedStyle(element).color,
        ),
      );
      await editor.screenshot(`dashboard ${kind}`);
      await cell.click();
      await editor.dashboard.getByText('Rejects a missing argument').first().waitFor();
      await editor.screenshot(`case ${kind}`);
      assert.deepEqual(await editor.dashboard.locator('body').evaluate(illegibleIn), []);
      await editor.dashboard.getByRole('button', { name: 'Back to the dashboard' }).click();
    }
    assert.equal(inks.size, 3);
  });

  it('keeps the earlier project when it is tried again', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Try the Example');
    await editor.row('Projects', /^Example \(2\)\ssimulated · (?!running)/).waitFor();
    await editor.row('Projects', /^Example\ssimulated/).waitFor();
  });
});
