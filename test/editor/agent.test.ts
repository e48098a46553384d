import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { agentFolder, bash, call, LOAD, scripted, SORT, TIDY } from '../support/agent';
import { ensureSandbox } from '../support/sandbox';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

const withSkill = scripted(
  LOAD,
  ({ skill }) => call('Read', { file_path: `${skill}/references/rules.md` }),
  ({ work }) => call('Write', { file_path: `${work}/.vscode/settings.json`, content: '{}' }),
  bash('sudo true'),
  { text: 'That should do.' },
  SORT,
  { text: 'I sorted the keys in app.conf.' },
);

describe('agent mode in the editor', () => {
  const suite = useSharedWorkbench(({ api, folder }) => {
    ensureSandbox();
    const queries = [
      { query: 'Tidy my settings', should_trigger: true },
      { query: 'Alphabetise the keys', should_trigger: true },
      { query: 'Sort out my travel plans', should_trigger: false },
    ];
    api.intercept = (request) =>
      request.raw.includes('lab:tidy') ? withSkill(request) : undefined;
    const files = agentFolder(
      {},
      {
        '.claude/skills/tidy/SKILL.md': TIDY,
        '.claude/skills/tidy/references/rules.md': 'Sort the keys.',
        'queries.cases.json': queries,
      },
    );
    cpSync(files, folder, { recursive: true });
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();

  it('proposes agent mode, takes a hook, and asks once for an approval', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'tidy');
    await editor.tick('(2/2)', /(?<!queries\.)cases\.json/);
    await editor.dialog.getByText(/Mode: agent[^]*Agent mode is proposed/).waitFor();
    await editor.screenshot('agent quote');
    await press('Change...');
    await editor.pickRow('Also run with hooks').click();
    await editor.pickRow('gate').click();
    await editor.type(/gate|command/i, 'sort -c app.conf');
    await press('Run');
    await editor.dialog.getByText(/Stop.*sort -c app\.conf/).waitFor();
    await press('Allow');

    await editor.dialog.getByText(/\.vscode\/settings\.json[^]*sensitive file/).waitFor();
    await editor.screenshot('approval');
    await press('Allow');
    // Both variants write that file, so a second question would hold one of them up.
    await editor.dashboard.getByRole('button', { name: /^c1: .*, tidy \+ gate: 100/ }).waitFor();
    await editor.dashboard.getByRole('button', { name: /^c1: .*, tidy: 0/ }).waitFor();
    await editor.screenshot('agent results');
  });

  it('shows the timeline, and opens a changed file in the diff editor', async () => {
    const { editor } = suite;
    await editor.dashboard.getByRole('button', { name: /^c1: .*, tidy \+ gate: 100/ }).click();
    const answer = editor.dashboard.getByRole('article', { name: 'tidy + gate' });
    const timeline = answer.getByRole('region', { name: 'Timeline' });
    assert.match(
      await timeline.innerText(),
      /Skill\s+lab:tidy[^]*rules\.md[^]*settings\.json\s+approved[^]*sudo true\s+denied[^]*Stop[^]*disorder[^]*exit 2\s+blocked[^]*sort -o/,
    );
    await answer.getByText(/Denied: Bash sudo true\. Destructive/).waitFor();
    await timeline.locator('summary', { hasText: 'rules.md' }).click();
    await timeline.getByText('Sort the keys.').waitFor();
    await assertUsable(editor, 'timeline');

    await answer.getByRole('button', { name: 'app.conf' }).click();
    const diff = editor.page.locator('.monaco-diff-editor');
    await diff.locator('.modified .view-line', { hasText: 'a=1' }).first().waitFor();
    await diff.locator('.line-insert').first().waitFor();
    await editor.screenshot('changed file');
  });

  it("tests a skill's triggers", async () => {
    const { editor, api } = suite;
    api.intercept = undefined;
    await editor.command('View: Close All Editor Groups');
    await editor.contextMenu(editor.row('Skills', 'tidy').first(), "Test a Skill's Triggers");
    await editor.tick('Test triggers', 'queries');
    await editor.dialog.getByText(/should load it \(2\) and should not \(1\)/).waitFor();
    await editor.screenshot('trigger quote');
    await press('Run');
    await editor.dashboard
      .getByText(/^tidy was loaded for 50% of the queries that should load it/)
      .waitFor();
    const missed = editor.dashboard.getByRole('region', { name: 'Should have loaded tidy' });
    assert.match(await missed.innerText(), /Alphabetise the keys/);
    await editor.dashboard.getByRole('button', { name: 'Add Queries...' }).waitFor();
    for (const name of [
      'Tidy my settings, tidy: loaded. That is right',
      'Alphabetise the keys, tidy: not loaded. That is wrong',
      'Sort out my travel plans, tidy: loaded. That is wrong',
    ])
      assert.match(await editor.dashboard.getByRole('button', { name }).innerText(), /loaded$/);
    await assertUsable(editor, 'triggers');
  });
});
