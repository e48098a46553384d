import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startApi } from '../../support/api';
import { cases, filesIn, folder as newFolder, readJson, until, write } from '../../support/files';
import { assay } from '../../support/quick-assay';
import { useWorkbench } from '../support/workbench';

const at = (name) => `.claude/skills/${name}`;
const skill = (name, body, description = 'Tidies functions.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

// A window of its own, since the editor must never have seen this folder.
describe("a skill's history in the editor", () => {
  const suite = useWorkbench(async () => ({
    api: await startApi(),
    folder: newFolder({
      [`${at('tidy')}/SKILL.md`]: skill('tidy', 'Be sloppy'),
      [`${at('tidy')}/evals/evals.json`]: cases(2),
    }),
  }));
  const json = async (args) => (await assay(suite.api, suite.folder, `${args} --json`)).json;
  const line = (text) => suite.editor.page.locator('.view-line', { hasText: text });
  const textOf = (name) => readFileSync(join(suite.folder, at(name), 'SKILL.md'), 'utf8');
  const replace = async (word, text) => {
    const { page } = suite.editor;
    await line(word).click();
    await page.keyboard.press('End');
    await page.keyboard.press('Shift+Home');
    await page.keyboard.insertText(text);
    await page.locator('.tab.active.dirty').waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
  };
  const lens = () =>
    suite.editor.page.locator('.codelens-decoration a', { hasText: /Did\smy\sedit\shelp/ });
  const askIfItHelped = () => lens().click();
  afterEach(() => suite.editor.clearToasts());

  it('answers for the first edit outside git, and writes nothing until it is asked to run', async () => {
    const { editor, folder } = suite;
    const before = filesIn(folder);
    await editor.openSkillFile(/^tidy/);
    await replace(/Be\ssloppy/, 'Be brief');
    await replace(/Be\sbrief/, 'Be careful');
    // VS Code gives up on the lenses when the text loses the focus before they have come.
    await lens().waitFor();
    await editor.row('Skills', /^tidy/).locator('.monaco-tl-twistie.collapsible').click();
    await editor.row('Skills', /^saved-3/).waitFor();
    await askIfItHelped();
    await editor.pickRow('An earlier save, saved-2').waitFor();
    await editor.screenshot('first edit');
    await editor.pickRow('Before your edits').click();
    await editor.dialog.getByRole('button', { name: 'Change...' }).click();
    await editor.pickRow('Model that answers').click();
    await editor.type('Model that answers', 'haiku');
    await editor.dialog.getByText(/haiku/).waitFor();
    assert.deepEqual([readdirSync(folder), filesIn(folder)], [['.claude'], before]);

    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await until(async () => (await json('project list')).projects[0]?.status === 'completed');
    await editor.row('Skills', /^v2/).waitFor();
    assert.equal((await json('skill show tidy@v1')).skill.content, skill('tidy', 'Be sloppy'));
    await editor.command('View: Close All Editors');
  });

  it("keeps the last comparison's model, and offers a trigger test for a new description", async () => {
    const { editor } = suite;
    await editor.openSkillFile(/^tidy/);
    await askIfItHelped();
    await editor.pickRow('The previous version, v1').click();
    // Answers are reused only from the same model.
    await editor.dialog.getByText(/Reused: 4 answers/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Cancel' }).click();

    await replace(/^description/, 'description: Use for any function.');
    await askIfItHelped();
    await editor.pickRow('Only the description differs').click();
    await editor.page.locator('.quick-input-title', { hasText: 'Test triggers' }).waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.command('View: Close All Editors');
  });

  it('follows a new folder and name, and restores the first version there', async () => {
    const { editor, folder } = suite;
    renameSync(join(folder, at('tidy')), join(folder, at('neat')));
    write(folder, {
      [`${at('neat')}/SKILL.md`]: textOf('neat').replace('name: tidy', 'name: neat'),
    });
    await editor.row('Skills', /^neat/).waitFor();
    const [meta] = filesIn(join(folder, 'workspace/skills')).filter((path) =>
      /_v1\/meta\.json$/.test(path),
    );
    await until(() => readJson(folder, 'workspace/skills', meta).source_path.includes('neat'));
    await editor.row('Skills', /^saved-5/).waitFor();
    await editor.contextMenu(editor.row('Skills', /^v1/), 'Restore Version');
    await editor.toast('Restore v1').getByRole('button', { name: 'Restore' }).click();
    await editor.row('Skills', /^v4.*restores v1/).waitFor();
    await editor.screenshot('renamed');
    assert.equal(textOf('neat'), skill('tidy', 'Be sloppy'));
    assert.deepEqual(
      [(await json('skill list')).skills.length, (await json('baseline list')).baselines[0].file],
      [1, join(folder, at('neat'), 'evals/evals.json')],
    );
    await editor.command('View: Close All Editors');
  });

  it('asks about a namesake when the file is gone, and lets the stored text be edited', async () => {
    const { editor, folder, api } = suite;
    const mine = skill('tidy', 'Fold the laundry.', 'Tidies the house.');
    write(api.home, { [`${at('tidy')}/SKILL.md`]: mine });
    rmSync(join(folder, at('neat')), { recursive: true });
    await editor.row('Skills', /^Missing files/).waitFor();
    await editor.toast('the same skill?').waitFor();
    await editor.screenshot('gone');
    await editor.toast('the same skill?').getByRole('button', { name: 'Locate File' }).click();
    await editor.pickRow('keep it in the library').click();
    await editor.row('Skills', /^Imported/).waitFor();

    await editor.openSkillFile(/^tidy[^]*Tidies functions/);
    await replace(/Be\ssloppy/, 'Be thorough');
    const { skills } = await json('skill list');
    assert.deepEqual(skills.map(({ place, version }) => `${place} ${version}`).sort(), [
      'library v5',
      'personal null',
    ]);
    assert.equal(readFileSync(join(api.home, at('tidy'), 'SKILL.md'), 'utf8'), mine);
  });
});
