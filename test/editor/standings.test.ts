import assert from 'node:assert/strict';
import { startApi } from '../support/api';
import { cases, folder as newFolder, write } from '../support/files';
import { assay } from '../support/quick-assay';
import { useWorkbench } from './support/workbench';

const skill = (name, text) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use for ${name} code.\n---\n${text}\n`,
});

describe('views that agree', () => {
  // It leaves test results in its window.
  const suite = useWorkbench(async () => ({
    api: await startApi(),
    folder: newFolder({
      ...skill('careful', 'Be careful.'),
      ...skill('sloppy', 'Be sloppy.'),
      'cases.json': { name: 'Functions', ...cases(10) },
    }),
  }));
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('shows who leads while a project runs, and the winner at its end', async () => {
    const { editor, api, folder } = suite;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    // The last of the 30 gradings waits.
    api.intercept = ({ schema }) => (schema && api.gradings().length === 30 ? held : undefined);
    await editor.showSidebar();
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'sloppy');
    await editor.tick('(2/2)', /^cases\.jsoncases\.json/);
    await press('Run');
    const row = editor.row('Projects', /^careful vs sloppy/);
    await editor.dashboard
      .getByText(/^No verdict yet: 9 of 10.*So far careful leads sloppy/)
      .waitFor();
    await row.getByText(/running · careful leads/).waitFor();
    await editor.screenshot('who leads');
    const { verdict } = (await assay(api, folder, ['report', 'careful vs sloppy', '--json'])).json;
    assert.deepEqual([verdict.kind, verdict.leader.label], ['incomplete', 'careful']);
    release();
    await editor.dashboard.getByText(/^careful wins/).waitFor();
    await row.getByText(/^careful wins/).waitFor();
  });

  it('names the version that a stale lift is of', async () => {
    const { editor, folder } = suite;
    write(folder, skill('sloppy', 'Be sloppy, again.'));
    await editor.command('Skill Assay: Refresh');
    await editor
      .row('Skills', /^sloppy/)
      .getByText(/^hurts \S+ as v1, stale/)
      .waitFor();
    await editor.command('View: Close All Editors');
    await editor.command('Skill Assay: Show Leaderboard');
    await editor.webview.getByRole('tab').first().click();
    await editor.webview.locator('.standings tr.hurts', { hasText: 'as v1' }).waitFor();
    await editor.screenshot('a stale standing');
  });

  it('follows an override in the Testing view, also through a rerun', async () => {
    const { editor, api, folder } = suite;
    const row = (name) => editor.page.locator('.test-explorer').getByRole('treeitem', { name });
    await editor.command('View: Close All Editors');
    await editor.command('Testing: Focus on Test Explorer View');
    for (const name of [/^sloppy/, /^Functions/])
      await row(name).locator('.monaco-tl-twistie').click();
    await editor.contextMenu(row(/^c2/), /^Run Test$/);
    await press('Run');
    await row(/^c2.*Failed/).waitFor();

    const [{ id }] = (await assay(api, folder, 'project list --json')).json.projects;
    const override = async (flags) => {
      assert.equal((await assay(api, folder, `override ${id} sloppy c2 ${flags}`)).code, 0);
      // On Linux, a new project's folder may be unwatched.
      await editor.command('Skill Assay: Refresh');
    };
    await override('--score 95 --note Right');
    await row(/^c2.*Passed/).waitFor();
    await editor.screenshot('test overridden');

    const explorer = editor.page.locator('.test-explorer');
    // With no results left, an open panel would start a terminal, which takes the focus.
    await editor.command('View: Toggle Panel Visibility');
    await editor.page.locator('.part.panel').waitFor({ state: 'hidden' });
    await editor.command('Test: Clear All Results');
    await explorer.getByText('No test results yet.').waitFor();
    await editor.contextMenu(row(/^c2/), /^Run Test$/);
    await explorer.getByText('1/1', { exact: true }).waitFor();
  });
});
