import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { assay } from '../support/assay';
import { cases, until, write } from '../support/files';
import { LINES, skillWith } from '../support/lines-world';
import { useSharedWorkbench } from './support/shared-workbench';

const NAMES = ['one', 'three', 'two'];

describe('jobs in the editor', () => {
  const suite = useSharedWorkbench(({ api, folder }) => {
    api.world = LINES;
    for (const name of NAMES)
      write(folder, {
        [`.claude/skills/${name}/SKILL.md`]: skillWith(name, 'Be sloppy', `Sign as ${name}`),
        [`evals/${name}.json`]: cases(2),
      });
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const button = (name) => suite.editor.webview.getByRole('button', { name, exact: true });

  it('says what a check waits for, keeps its budget, and resumes all its skills', async () => {
    const { editor, api, folder } = suite;
    await editor.row('Skills', /^two/).waitFor();
    await editor.command('Skill Assay: Check My Skills');
    await editor.tick('Check My Skills');
    await press('Budget...');
    await editor.type('Budget', '3');
    await editor.dialog.getByText(/the budget of \$3\.00/).waitFor();
    api.intercept = () => FAULTS.rateLimitedForLong;
    await press('Run');
    const waiting = /limiting the rate of calls\. Waiting \d+ s, until \d\d:\d\d/;
    await editor.webview.getByText(waiting).waitFor();
    await editor.row('Projects', /^Check: one/).click();
    await editor.webview.locator('.notice', { hasText: waiting }).waitFor();
    await editor.screenshot('rate limit');

    await button('Stop').click();
    await editor
      .row('Projects', /^Check My Skills/)
      .getByText(/\$3\.00 of \$3\.00 left/)
      .waitFor();
    api.intercept = undefined;
    await button('Resume').click();
    await editor.dialog.getByText(/3 skills, each[^]*the budget of \$3\.00/).waitFor();
    await editor.screenshot('resume a check');
    await press('Resume');
    await editor.row('Projects', /^Check: two/).waitFor();
    await editor.row('Projects', /^Check My Skills/).waitFor({ state: 'detached' });
    await until(
      async () =>
        (await editor.webview.locator('.standings tbody tr:not(.untested)').count()) === 3,
    );
    assert.equal(readdirSync(join(folder, 'workspace/projects')).length, 3);
  });

  it('lists short work while it runs, and gives it up when it is stopped', async () => {
    const { editor, api } = suite;
    api.intercept = () => FAULTS.hang;
    await editor.contextMenu(editor.row('Skills', /^one/), 'Suggest Tags');
    const row = editor.row('Projects', /^Suggesting tags/);
    await row.getByText('running').waitFor();
    await editor.contextMenu(row, 'Stop Run');
    await row.waitFor({ state: 'detached' });
    api.intercept = undefined;
  });

  it('shows a stopped iteration outside its tab, and resumes it from the palette', async () => {
    const { editor, api, folder } = suite;
    write(folder, { 'cases.json': cases(9) });
    await assay(api, folder, 'compare one -b cases.json --no-control --name solo --seed 1 --yes');
    api.intercept = () => FAULTS.badKey;
    await assay(api, folder, 'iterate solo --rounds 1 --budget 4 --yes');
    api.intercept = undefined;
    await editor.command('Skill Assay: Refresh');
    await editor
      .row('Projects', /^solo/)
      .getByText(/iteration.*of \$4\.00 left/)
      .click();
    await editor.webview
      .getByText('The search for a better version stopped before it finished.')
      .waitFor();
    await editor.screenshot('unfinished iteration');
    await editor.command('Skill Assay: Resume Run');
    await editor.dialog.getByText(/the budget of \$4\.00/).waitFor();
    await press('Resume');
    await editor.page.locator('.tab', { hasText: '↔ Draft 1' }).waitFor();
    assert.deepEqual((await assay(api, folder, 'run --json')).json.jobs, []);
  });
});
