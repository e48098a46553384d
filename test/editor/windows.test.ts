import assert from 'node:assert/strict';
import { join } from 'node:path';
import { closeApis, startApi } from '../support/api';
import { cases, folder } from '../support/files';
import { assay } from '../support/quick-assay';
import { openWorkbench } from './support/workbench';

const skill = (name, text) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use for code.\n---\n${text}\n`,
  [`.claude/skills/${name}/cases.json`]: cases(6),
});

describe('other kinds of window', () => {
  let editor;
  afterEach(async function () {
    if (this.currentTest.state === 'failed')
      await editor.screenshot(`failed ${this.currentTest.title}`);
    await editor.close();
    await closeApis();
  });

  it('speaks Chinese in trees, quotes and pages, and English to the model', async () => {
    const [api, dir] = [await startApi(), folder(skill('careful', 'Be careful.'))];
    editor = await openWorkbench({ api, folder: dir, locale: 'zh-cn' });
    await editor.activityIcon.click();
    await editor.page
      .getByRole('treeitem', { name: /^careful/ })
      .getByText(/未测试/)
      .waitFor();
    await editor.command('Check My Skills');
    await editor.tick('检查我的技能');
    await editor.dialog.getByText(/6 个用例|1 个技能/).waitFor();
    await editor.screenshot('chinese quote');
    await editor.dialog.getByRole('button', { name: '运行', exact: true }).click();
    await editor.webview.locator('html[lang=zh-cn] .standings tr.helps').waitFor();
    await editor.screenshot('chinese overview');
    await editor.webview.getByRole('button', { name: 'careful' }).click();
    await editor.webview.getByRole('button', { name: '查看回答' }).click();
    await editor.dashboard.locator('.verdict', { hasText: /\p{sc=Han}/u }).waitFor();
    await editor.screenshot('chinese dashboard');
    assert.doesNotMatch(JSON.stringify(api.requests), /\p{sc=Han}/u);
  });

  it('finds the skills of every root, and keeps projects in the first', async () => {
    const api = await startApi();
    const [first, second] = [
      folder(skill('careful', 'Be careful.')),
      folder(skill('sloppy', 'Be sloppy.')),
    ];
    const holder = folder({
      'both.code-workspace': { folders: [{ path: first }, { path: second }] },
    });
    editor = await openWorkbench({ api, folder: join(holder, 'both.code-workspace') });
    await editor.showSidebar();
    await editor.row('Skills', /^careful/).waitFor();
    await editor.contextMenu(editor.row('Skills', /^sloppy/), 'Check My Skills...');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview.locator('.standings tr.hurts').waitFor();
    assert.equal((await assay(api, first, 'project list --json')).json.projects.length, 1);
  });

  it("checks the user's own skills with no folder open", async () => {
    const api = await startApi({ home: folder(skill('careful', 'Be careful.')) });
    editor = await openWorkbench({ api, folder: undefined });
    await editor.showSidebar();
    await editor.contextMenu(editor.row('Skills', /^careful/), 'Check My Skills...');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview.locator('.standings tr.helps').waitFor();
  });
});
