import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { startApi } from '../support/api';
import { filesIn, folder, until } from '../support/files';
import { useWorkbench } from './support/workbench';

const SECRET = 'typed-secret-0001';

describe('providers, the doctor and chat in the editor', () => {
  const suite = useWorkbench(async () => {
    const [api, gateway] = [await startApi(), await startApi()];
    delete api.cli.env.ANTHROPIC_API_KEY;
    return {
      api,
      gateway,
      folder: folder({
        '.claude/skills/careful/SKILL.md': '---\nname: careful\n---\nBe careful.\n',
      }),
    };
  });

  it('adds a profile, and has the doctor make it the default', async () => {
    const { editor, gateway } = suite;
    await editor.command('Skill Assay: Provider Profiles');
    await editor.type('Provider profiles', 'Add a profile');
    await editor.type(/^Provider$/, 'litellm');
    await editor.type('Name of the profile', 'proxy');
    await editor.type('Address', gateway.url);
    await editor.type('Model', 'local-model');
    await editor.type('API key', SECRET);
    await editor.toast('Added "proxy"').waitFor();
    await editor.status.click();
    await editor.pickRow('NO_CREDENTIALS').waitFor();
    await editor.screenshot('doctor');
    await editor.pickRow('Make "proxy" the default').click();
    await editor.pickRow('paid by the profile "proxy"').waitFor();
    await editor.type('Diagnose Problems', 'Copy the report');
    await until(async () =>
      /local-model/.test(await editor.page.evaluate(() => navigator.clipboard.readText())),
    );
  });

  it('chats with a skill under that profile, and saves a case', async () => {
    const { editor, api, gateway } = suite;
    const { page } = editor;
    await editor.contextMenu(editor.row('Skills', /^careful/), 'Chat with Skill...');
    const screen = page.locator('.xterm-rows');
    const enter = async (line, reply) => {
      await page.locator('.xterm-helper-textarea').focus();
      await page.keyboard.type(`${line}\n`);
      await screen.getByText(reply).first().waitFor();
    };
    await screen.getByText('% >').waitFor();
    await enter('Write a function.', 'careful work');
    await enter('/case', 'Saved as a case');
    await editor.row('Baselines', /^careful chats/).waitFor();
    await editor.screenshot('chat');
    assert.deepEqual(
      gateway.requests.map(({ model, headers }) => [model, headers.authorization]),
      [['local-model', `Bearer ${SECRET}`]],
    );
    for (const dir of [suite.folder, api.home])
      for (const path of filesIn(dir))
        assert.ok(!readFileSync(join(dir, path)).includes(SECRET), path);
  });

  it('has the doctor start from a failed call, and offer another', async () => {
    const { editor, gateway } = suite;
    const rows = editor.page.locator('.quick-input-list .monaco-list-row');
    const callFrom = async (row) => {
      await editor.type('Diagnose Problems', 'Make one tiny paid call');
      await editor.pickRow(row).waitFor();
    };
    gateway.intercept = () => FAULTS.forbidden;
    await editor.command('Skill Assay: Diagnose Problems');
    await callFrom('not allowed to make the request');
    await editor.page.keyboard.press('Escape');
    await editor.command('Skill Assay: Diagnose Problems');
    await rows.first().getByText('The last call failed').waitFor();
    await rows.nth(1).getByText('Make one tiny paid call').waitFor();
    await editor.screenshot('doctor after a failure');
    gateway.intercept = undefined;
    await callFrom('local-model replied');
    await editor.page.keyboard.press('Escape');
  });
});
