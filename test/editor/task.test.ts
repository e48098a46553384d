import assert from 'node:assert/strict';
import { startApi } from '../support/api';
import { cart, FIXED, fixing, git, listen, shop, working } from '../support/fixtures/task';
import { useWorkbench } from './support/workbench';

describe('a task in the editor', () => {
  const suite = useWorkbench(async () => ({
    api: await startApi({ intercept: working({ codes: [fixing(cart('0')), fixing(FIXED)] }) }),
    folder: shop(),
    hook: await listen(),
  }));
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('keeps a webhook', async () => {
    const { editor, hook } = suite;
    await editor.command('Skill Assay: Set Webhook');
    await editor.type('Webhook address', `${hook.url}/notices`);
    await editor.type('Signing secret', '');
    await editor.toast('will report to').getByRole('button', { name: 'Send a Test' }).click();
    await editor.toast('It was delivered').waitFor();
    assert.doesNotMatch(editor.userSettings(), /notices/);
  });

  it('starts from a Markdown file, shows the plan, and opens the diff', async () => {
    const { editor, folder, hook } = suite;
    await editor.command('Skill Assay: Start a Task');
    await editor.type('What do you want done?', 'fix.md');
    await editor.pickRow('fixer').click();
    await editor.dialog.getByText('Nothing would verify this task').waitFor();
    await press('Change...');
    await editor.pickRow('Verify command').waitFor();
    await editor.screenshot('task options');
    await editor.pickRow('Verify command').click();
    await editor.type('Verify command', 'node test.js');
    await editor.dialog.getByText('Start "Fix the total"?').waitFor();
    await editor.screenshot('task quote');
    await press('Plan First');
    await editor.dialog.getByText(/Verify the agent's code: node test\.js/).waitFor();
    await editor.screenshot('task consent');
    await press('Allow');

    await editor.page.locator('.view-line', { hasText: /add\sup\severy\sprice/ }).waitFor();
    await editor.screenshot('task plan');
    await editor.toast('The plan is ready').getByRole('button', { name: 'Go On' }).click();
    await editor.page.getByRole('tab', { name: /Task: Fix the total/ }).waitFor();
    await editor.page
      .locator('.editor.modified .view-line', { hasText: /prices\.reduce/ })
      .waitFor();
    await editor.row('Tasks', /Fix the total/).click();
    await editor.row('Tasks', /Attempt 2/).waitFor();
    await editor.screenshot('task diff');
    assert.equal(git(folder, 'show', 'assay/fix-the-total:cart.js'), FIXED.trim());
    assert.equal(JSON.parse(hook.received[1].body).status, 'succeeded');
  });

  it('saves it as a case', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Tasks', /Fix the total/), 'Save Task as Case');
    await editor.pickRow('Tasks').click();
    await editor.toast('Saved as a case of "Tasks"').waitFor();
  });
});
