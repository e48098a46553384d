import assert from 'node:assert/strict';
import { startApi } from '../support/api';
import { assay } from '../support/assay';
import { cases, folder, write } from '../support/files';
import { useWorkbench } from './support/workbench';

describe('an untrusted folder', () => {
  const suite = useWorkbench(async () => {
    const api = await startApi();
    const dir = folder({ 'careful.md': 'Be careful.', 'cases.json': cases(5) });
    await assay(api, dir, 'compare careful.md --baseline cases.json --yes');
    write(dir, { 'workspace/projects/project_torn/config.json': '{"id":' });
    return { api, folder: dir, trusted: false };
  });

  it('can be browsed, with a damaged project as one broken row', async () => {
    const { editor } = suite;
    await editor.row('Projects', /project_torn/).waitFor();
    await editor.row('Projects', /^careful/).click();
    await editor.dashboard.getByText(/^careful helps/).waitFor();
  });

  it('runs nothing, not even the check of the CLI', async () => {
    const { editor, api } = suite;
    const before = api.requests.length;
    await editor.contextMenu(editor.row('Skills', /careful/), 'Compare Skills');
    await editor.toast(/only in a trusted folder/).waitFor();
    await editor.screenshot('untrusted');
    assert.equal(await editor.status.count(), 0);
    assert.equal(api.requests.length, before);
  });
});

describe('a machine without the CLI', () => {
  const suite = useWorkbench(async () => ({
    api: await startApi(),
    folder: undefined,
    settings: { 'assay.claude.path': '/no/such/claude' },
  }));

  it('says so in the status bar, and gives the remedy', async () => {
    const { editor } = suite;
    await editor.status.getByText('no usable CLI').waitFor();
    await editor.command('Skill Assay: Try the Example');
    await editor
      .toast(/CLI was not found.*npm install/)
      .getByRole('button', { name: 'Open Setting' })
      .waitFor();
    await editor.screenshot('no cli');
  });
});
