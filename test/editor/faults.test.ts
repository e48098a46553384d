import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { startApi } from '../support/api';
import { cases, filesIn, folder as newFolder } from '../support/files';
import { useWorkbench } from './support/workbench';

const [IN_ARG, IN_HEADER] = ['tok-4f9a1c77e2b0', 'gw-83bd02aa91c4'];

describe('a set-up that fails in the editor', () => {
  const suite = useWorkbench(async () => {
    const api = await startApi();
    api.cli.env.ANTHROPIC_CUSTOM_HEADERS = `X-Gateway-Auth: Bearer ${IN_HEADER}`;
    return {
      api,
      settings: {
        'assay.concurrency': 1,
        'assay.control': false,
        'assay.answer.retries': 0,
        'assay.claude.extraArgs': ['--settings', JSON.stringify({ env: { MY_THING: IN_ARG } })],
      },
      folder: newFolder({
        '.claude/skills/careful/SKILL.md': '---\nname: careful\n---\nBe careful.\n',
        '.claude/skills/plain/SKILL.md': '---\nname: plain\n---\nAnswer the question.\n',
        'cases.json': cases(1),
      }),
    };
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const scored = () => suite.editor.dashboard.locator('.heat-map button.scored');

  it('scores no error that a gateway sends as a reply', async () => {
    const { editor, api } = suite;
    api.intercept = () => FAULTS.errorAsReply;
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'plain');
    await editor.tick('(2/2)', /^cases\.jsoncases\.json/);
    await press('Run');
    await editor.toast(/stopped with work left/).waitFor();
    await editor.dashboard.locator('.heat-map button.unscored').nth(1).waitFor();
    await editor.screenshot('outage');
    assert.equal(await scored().count(), 0);
    assert.equal(api.gradings().length, 0);
  });

  it('says that the workspace was moved, does not make it again, and goes on when it is back', async () => {
    const { editor, api, folder } = suite;
    const [workspace, moved] = [join(folder, 'workspace'), join(folder, 'moved')];
    api.intercept = () => void (existsSync(workspace) && renameSync(workspace, moved));
    await editor.dashboard.getByRole('button', { name: 'Resume' }).click();
    await press('Resume');
    await editor.toast(/was moved or deleted while it was in use/).waitFor();
    await editor.screenshot('workspace moved');
    assert.equal(await editor.toast('').count(), 1, 'the offer to resume has outlived its run');
    assert.equal(existsSync(workspace), false);

    renameSync(moved, workspace);
    api.intercept = ({ schema }) => (schema ? undefined : { text: `You sent ${IN_HEADER}.` });
    await editor.clearToasts();
    await editor.command('Skill Assay: Refresh');
    await editor.dashboard.getByRole('button', { name: 'Resume' }).click();
    await press('Resume');
    await scored().nth(1).waitFor();
  });

  it('refuses a task in a folder without git before it asks anything', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Start a Task');
    await editor
      .toast(/git init/)
      .getByRole('button', { name: 'Open a Task File' })
      .waitFor();
    await editor.clearToasts();
  });

  it('shows and stores no secret of its settings', async () => {
    const { editor, folder } = suite;
    await scored().first().click();
    await editor.dashboard.getByText('You sent [secret].').first().waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.openTab('Environment');
    await editor.dashboard.getByText('--settings [hidden]').first().waitFor();
    await editor.screenshot('secrets hidden');
    const stored = filesIn(join(folder, 'workspace'))
      .filter((path) => !path.startsWith('.local'))
      .map((path) => readFileSync(join(folder, 'workspace', path), 'utf8'))
      .join();
    assert.ok(!stored.includes(IN_ARG) && !stored.includes(IN_HEADER));
  });
});
