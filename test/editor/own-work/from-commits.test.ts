import assert from 'node:assert/strict';
import { addDiscount, mendTotal, startShop } from '../../cli/own-work/shop';
import { until, write } from '../../support/files';
import { assay } from '../../support/quick-assay';
import { ensureSandbox } from '../../support/sandbox';
import { useSharedWorkbench } from '../support/shared-workbench';

const QUESTION = 'Which command runs the tests';

describe('cases from commits in the editor', () => {
  const suite = useSharedWorkbench(({ folder }) => {
    ensureSandbox();
    startShop(folder);
    mendTotal(folder);
    addDiscount(folder);
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('takes one Enter and one quote to a draft, and lists the skipped commits', async () => {
    const { editor, api, folder } = suite;
    await editor.command('Skill Assay: Make Cases from Commits');
    await editor.page.locator('.quick-input-title', { hasText: QUESTION }).waitFor();
    assert.equal(await editor.page.locator('.quick-input-box input').inputValue(), 'npm test');
    await editor.screenshot('commits command');
    await editor.page.keyboard.press('Enter');
    await editor.dialog.getByText(/Tests: npm test/).waitFor();
    await editor.screenshot('commits quote');
    assert.equal(api.requests.length, 0);
    await press('Run');
    await editor.webview.getByRole('button', { name: 'Save to Library' }).waitFor();
    await editor.screenshot('commits review');
    await editor
      .toast('Made 2 cases')
      .getByRole('button', { name: 'Show Skipped Commits' })
      .click();
    await editor.page.locator('.view-line', { hasText: /first.commit.here/ }).waitFor();
    await editor.command('View: Close All Editors');
    await editor.row('Baselines', /waits for review/).click();
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    const { id } = await until(
      async () => (await assay(api, folder, 'baseline list --json')).json.baselines[0],
    );
    const [{ repo, checks }] = (await assay(api, folder, `baseline show ${id} --json`)).json
      .baseline.cases;
    assert.equal(repo.path, '.');
    assert.ok(checks[0].restore.includes('run.js'));
  });

  it('shows the output of a command that fails everywhere', async () => {
    const { editor } = suite;
    await editor.clearToasts();
    await editor.command('Skill Assay: Make Cases from Commits');
    await editor.type(QUESTION, 'jestt');
    await press('Run');
    const toast = editor.toast('fails on the newest commit');
    await toast.waitFor();
    await editor.screenshot('commits failing');
    await toast.getByRole('button', { name: 'Show Output' }).click();
    await editor.page.locator('.view-line', { hasText: /jestt.*not.found/ }).waitFor();
  });

  it('can be cancelled, and goes on from there', async () => {
    const { editor, api } = suite;
    await editor.command('View: Close All Editors');
    await editor.clearToasts();
    api.requests = [];
    api.intercept = (_, count) => (count === 2 ? new Promise(() => undefined) : undefined);
    await editor.command('Skill Assay: Make Cases from Commits');
    await editor.type(QUESTION, 'node run.js');
    await press('Run');
    await until(() => api.requests.length === 2);
    await editor.screenshot('commits progress');
    await editor.toast('1 of 10 cases').getByRole('button', { name: 'Cancel' }).click();
    await editor.runsEnded();
    await editor.command('Skill Assay: Resume Run');
    await editor.dialog.getByText(/About 1 call/).waitFor();
    await press('Resume');
    await editor.toast('Made 2 cases').waitFor();
    await editor.webview.getByRole('button', { name: 'Save to Library' }).waitFor();
    assert.equal(api.requests.length, 3);
  });
});

describe('a CLAUDE.md on its own commits', () => {
  const suite = useSharedWorkbench(({ folder }) => {
    ensureSandbox();
    startShop(folder);
    mendTotal(folder);
    addDiscount(folder);
    write(folder, { 'CLAUDE.md': 'Run the tests before you finish.\n' });
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('reaches its quote in four steps, and the next time in two', async () => {
    const { editor } = suite;
    const start = async () => {
      await editor.showSidebar();
      await editor.openSkillFile(/^CLAUDE\.md/);
      await editor.page.locator('.codelens-decoration a', { hasText: /on\smy\scommits/ }).click();
    };
    const quoted = () =>
      editor.dialog.getByText(/Claude with no instructions on 2 cases[^]*Mode: agent/).waitFor();
    await start();
    await editor.page.locator('.quick-input-title', { hasText: QUESTION }).waitFor();
    await editor.page.keyboard.press('Enter');
    await press('Run');
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    await quoted();
    await editor.screenshot('a CLAUDE.md on its commits');
    await press('Cancel');

    await editor.command('View: Close All Editors');
    await start();
    await editor.pickRow(/ commits.*2 cases/).click();
    await quoted();
    await press('Cancel');
  });
});
