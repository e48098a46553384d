import assert from 'node:assert/strict';
import { cases, write } from '../../support/files';
import { skillFile } from '../../support/one-case';
import { useSharedWorkbench } from '../support/shared-workbench';

describe("a project's instructions in the editor", () => {
  const suite = useSharedWorkbench(({ folder }) => {
    write(folder, {
      'CLAUDE.md': 'Be sloppy.\n\nSee @docs/gone.md\n',
      '.claude/rules/tests.md': '---\npaths: test/**\n---\nName each test.\n',
      '.claude/skills/tidy/SKILL.md': skillFile('tidy', 'Go.'),
      'cases.json': cases(3),
    });
  });
  const lenses = () => suite.editor.page.locator('.codelens-decoration');
  const lens = (text) => lenses().locator('a', { hasText: text });
  const run = () => suite.editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();

  it('lists them apart, with their lenses and only their own problems', async () => {
    const { editor } = suite;
    await editor.row('Skills', /^Project instructions/).waitFor();
    await editor.row('Skills', /^\.claude\/rules\/tests\.md/).waitFor();
    await editor.openSkillFile(/^CLAUDE\.md/);
    await lens(/Measure\sparts/).waitFor();
    assert.doesNotMatch(await lenses().innerText(), /triggers/);
    await editor.command('View: Focus Problems');
    await editor.page.getByText('docs/gone.md does not exist.').waitFor();
    assert.equal(await editor.page.getByText(/There is no description/).count(), 0);
    await editor.screenshot('instructions');
    await editor.command('View: Toggle Panel Visibility');
  });

  it('leaves them unticked in Check My Skills', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Check My Skills');
    const box = (name) => editor.pickRow(name).getByRole('checkbox');
    await box(/^CLAUDE\.md/).waitFor();
    assert.deepEqual(
      [await box(/^tidy/).isChecked(), await box(/^CLAUDE\.md/).isChecked()],
      [true, false],
    );
    await editor.page.keyboard.press('Escape');
  });

  it('compares one with no instructions, as agents, and shows turns and cost beside the score', async () => {
    const { editor } = suite;
    await lens(/Compare/).click();
    await editor.tick('(1/2)');
    // The cases beside it are ticked already.
    await editor.tick('(2/2)');
    await editor.dialog.getByText(/it is loaded as Claude Code loads it/).waitFor();
    await editor.screenshot('instructions quote');
    await run();
    await editor.dashboard.getByRole('button', { name: 'Extend...' }).waitFor();
    await editor.dashboard
      .getByText(/CLAUDE\.md and Claude with no instructions do not clearly differ in turns/)
      .waitFor();
    assert.match(
      await editor.dashboard.locator('.ranking thead').first().innerText(),
      /Score[^]*Turns\s+Cost/,
    );
    await editor.screenshot('instructions compared');
  });

  it('answers "Did my edit help?"', async () => {
    const { editor, api } = suite;
    await editor.command('View: Close All Editors');
    write(suite.folder, { 'CLAUDE.md': 'Be careful.\n' });
    api.requests.splice(0);
    await editor.openSkillFile(/^CLAUDE\.md/);
    await editor.page.locator('.view-line', { hasText: /Be\scareful/ }).waitFor();
    await lens(/Did\smy\sedit\shelp/).click();
    await editor.pickRow('The previous version, v1').click();
    await run();
    await editor.dashboard.getByText(/^CLAUDE\.md \(current\) wins/).waitFor();
    assert.ok(
      api.answers().some(({ texts }) => /CLAUDE\.md \(project[^]*Be careful/.test(texts.join())),
    );
  });
});
