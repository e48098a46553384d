import assert from 'node:assert/strict';
import { PLANTED } from '../support/api';
import { projectDir } from '../support/assay';
import { cases, readJson, write } from '../support/files';
import { useSharedWorkbench } from './support/shared-workbench';

const skill = (name, text) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\n---\n${text}\n`,
});

describe('racing and extending in the editor', () => {
  const suite = useSharedWorkbench(({ api, folder }) => {
    api.world = { ...PLANTED, noise: 6 };
    write(folder, {
      ...skill('careful', 'Be careful.'),
      ...skill('polite', 'Be careful, please.'),
      ...skill('sloppy', 'Be sloppy.'),
      'cases.json': { name: 'Ten tasks', ...cases(10) },
    });
  });

  it('races, says who was dropped, and takes the step that an undecided verdict offers', async () => {
    const { editor, api } = suite;
    const { dashboard, dialog } = editor;
    const press = (name) => dialog.getByRole('button', { name, exact: true }).click();
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'polite', 'sloppy');
    await editor.tick('(2/2)', /^cases\.jsoncases\.json/);
    await press('Change...');
    await editor.type('Change this comparison', 'Drop losing skills early');
    await dialog.getByText(/at most 80/).waitFor();
    await editor.screenshot('race quote');
    await press('Run');
    await dashboard.getByRole('button', { name: 'Extend...' }).waitFor();
    await dashboard.getByText(/Dropped after 8 cases: it trailed/).waitFor();
    assert.match(await dashboard.locator('.ranking tbody tr').last().innerText(), /sloppy/);
    assert.equal(api.requests.length, 76);
    await editor.screenshot('raced and undecided');
    await dashboard.locator('.heat-map button.skipped').first().click();
    await dashboard
      .getByRole('dialog')
      .getByText(/comparison did not need this answer/)
      .waitFor();
    await editor.screenshot('a skipped result');
    await editor.page.keyboard.press('Escape');

    await dashboard.getByRole('button', { name: 'Add Cases...' }).click();
    await editor.type('How many cases?', '2');
    await press('Run');
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    await dialog
      .getByText(/after adding 2 cases[^]*Calls: 12 [^]*This is verdict number 2/)
      .waitFor();
    await editor.screenshot('extension quote');
    await press('Run');
    await dashboard.getByText(/on 12 of 12 cases/).waitFor();

    await dashboard.getByRole('button', { name: 'Extend...' }).click();
    await editor.type('Extend', 'Repeats');
    await editor.type('How many answers to each case', '2');
    await dialog.getByText(/after adding 1 repeat[^]*Calls: 72 /).waitFor();
    await press('Cancel');
    await editor.screenshot('extended');
    assert.equal(readJson(projectDir(suite.folder), 'config.json').extensions.length, 1);
  });
});
