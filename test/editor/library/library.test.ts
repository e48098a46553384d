import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
// Not quick-assay: a test would see a change on disk, and open a menu, before the tree has redrawn.
import { assay } from '../../support/assay';
import { cases, until, write } from '../../support/files';
import { useSharedWorkbench } from '../support/shared-workbench';
import { assertUsable } from '../support/usability';

const FILE = '.claude/skills/tidy/SKILL.md';
const tidy = (body) => `---\nname: tidy\ndescription: Tidies functions.\n---\n${body}\n`;

describe('the library in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    write(api.home, {
      '.claude/skills/mine/SKILL.md':
        '---\nname: mine\ndescription: Use when: always\n---\n请检查边界条件。See [notes](gone.md).\n',
    });
    write(folder, {
      [FILE]: tidy('Be sloppy.'),
      '.claude/skills/tidy/evals/evals.json': { skill_name: 'tidy', ...cases(4) },
      'support-tests.csv':
        'Customer says;Agent says\r\nMy order is late;Apologises\r\nI want a refund;Explains the steps\r\n',
      'notes.md': 'Answer in rhyme.',
    });
    await assay(api, folder, 'skill import .');
  });
  const json = async (args) => (await assay(suite.api, suite.folder, `${args} --json`)).json;
  const line = (text) => suite.editor.page.locator('.view-line', { hasText: text });
  afterEach(() => suite.editor.clearToasts());

  it('shows skills where they live, with their problems, a quick fix and tokens', async () => {
    const { editor } = suite;
    await editor.row('Skills', /^This folder/).waitFor();
    await editor.openSkillFile(/^mine/);
    await editor.page.locator('.codelens-decoration', { hasText: /about\s\d+\stokens/ }).waitFor();
    await editor.command('View: Focus Problems');
    await editor.page.getByText('gone.md does not exist.').waitFor();
    await editor.page.getByText(/this value needs quotes/).dblclick();
    await editor.screenshot('problems');
    await editor.command('Auto Fix');
    await line(/"Use\swhen:\salways"/).waitFor();
    await editor.page.getByText(/this value needs quotes/).waitFor({ state: 'detached' });
    await editor.command('File: Save All Files');
    await editor.command('View: Toggle Panel Visibility');
  });

  it('answers "Did my edit help?" on the evals beside the skill', async () => {
    const { editor } = suite;
    write(suite.folder, { [FILE]: tidy('Be careful.') });
    await editor.openSkillFile(/^tidy/);
    await line(/Be\scareful/).waitFor();
    const lens = editor.page.locator('.codelens-decoration a', { hasText: /Did\smy\sedit\shelp/ });
    await lens.click();
    await editor.pickRow('The previous version, v1').click();
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.dashboard.getByText(/^tidy \(current\) wins: it beats tidy \(v1\)/).waitFor();
  });

  it('lists versions, and shows a diff before a restore writes the file', async () => {
    const { editor } = suite;
    await editor.row('Skills', /^tidy/).locator('.monaco-tl-twistie.collapsible').click();
    await editor.contextMenu(editor.row('Skills', /^v1/), 'Restore Version');
    await editor.page
      .locator('.monaco-diff-editor .editor.modified .view-line', { hasText: /Be\ssloppy/ })
      .waitFor();
    await editor.toast(/Restore v1 of tidy\? Rewrites/).waitFor();
    await editor.screenshot('restore');
    assert.equal(readFileSync(join(suite.folder, FILE), 'utf8'), tidy('Be careful.'));
    await editor.toast('Restore v1').getByRole('button', { name: 'Restore' }).click();
    await editor.row('Skills', /^v3.*restores v1/).waitFor();
    assert.equal(readFileSync(join(suite.folder, FILE), 'utf8'), tidy('Be sloppy.'));

    await editor.contextMenu(editor.row('Skills', /^v3/), 'Show Changes');
    await editor.pickRow('v2').click();
    await editor.page.locator('.tab.active', { hasText: 'tidy: v2 ↔ v3' }).waitFor();
    await editor.command('View: Close All Editors');
  });

  it('asks which column is the input, and edits cases in a form', async () => {
    const { editor } = suite;
    const { webview, page } = editor;
    await editor.command('Skill Assay: Import Baseline');
    await editor.tick('Import baselines', 'support-tests.csv');
    await editor.pickRow('Customer says').click();
    await editor.page.getByText('Which column holds the expected answer?').waitFor();
    await editor.outlastToastLimit();
    await editor.pickRow('Agent says').click();
    await editor.toast('Rubric: General, chosen from the cases').waitFor();
    await editor.row('Baselines', /^support-tests/).click();

    await webview
      .getByRole('textbox', { name: 'Input' })
      .fill('My order is late.\nIt has been a week.');
    await page.locator('.tab.active.dirty').waitFor();
    await webview
      .getByRole('textbox', { name: 'Add an assertion' })
      .fill('Offers to track the parcel');
    await webview.getByRole('button', { name: 'Duplicate Case' }).click();
    await webview.getByRole('heading', { name: '3 cases' }).waitFor();
    await webview.getByRole('listbox').selectOption('2');
    await webview.getByRole('button', { name: 'Delete Case' }).click();
    await webview.getByRole('heading', { name: '2 cases' }).waitFor();
    await webview.getByRole('button', { name: 'Add Case' }).click();
    await webview.getByRole('textbox', { name: 'Input' }).fill('Do you ship to Peru?');
    await page.keyboard.press('ControlOrMeta+s');

    const { baseline } = await until(async () => {
      const shown = await json('baseline show support-tests');
      return shown.baseline.version === 'v2' && shown;
    });
    const late = ['My order is late.\nIt has been a week.', 1];
    assert.deepEqual(
      baseline.cases.map(({ input, checks }) => [input, checks.length]),
      [late, late, ['Do you ship to Peru?', 0]],
    );
    await webview.getByRole('listbox').selectOption('0');
    await editor.clearToasts();
    await assertUsable(editor, 'case editor');
  });

  it('checks the same cases as JSON against their schema', async () => {
    const { editor } = suite;
    await editor.webview.getByRole('button', { name: 'Edit as JSON' }).click();
    await line(/"standard"/)
      .first()
      .getByText('standard')
      .dblclick();
    await editor.page.keyboard.insertText('odd');
    await editor.page.locator('.squiggly-warning').first().waitFor();
    await editor.command('View: Revert and Close Editor');
    await editor.command('View: Close All Editors');
  });

  it("offers checks on an agent's work", async () => {
    const { editor } = suite;
    const { webview, page } = editor;
    const checks = [
      { type: 'tool_used', tool: 'Skill' },
      { type: 'tool_order', before: 'Read', after: { tool: 'Bash', input_match: 'pytest' } },
      { type: 'llm_on_target', text: 'Is polite', target: { source: 'file', path: 'reply.md' } },
      { type: 'command_succeeds', command: 'make test' },
    ];
    write(suite.folder, { 'chores.json': { cases: [{ input: 'Answer the mail.', checks }] } });
    await json('baseline import chores.json');
    await editor.command('View: Close All Editors');
    await editor.command('Skill Assay: Refresh');
    await editor.row('Baselines', /^chores/).click();
    await webview.getByText('Shown and not counted').waitFor();

    await webview.getByRole('button', { name: 'Add Check' }).click();
    const added = webview.getByRole('group', { name: 'Check 5' });
    await added.getByRole('combobox').selectOption('file_contains');
    await added.getByRole('textbox', { name: 'path' }).fill('out/*.md');
    await added.getByRole('textbox', { name: 'value' }).fill('Dear');
    await added.getByRole('checkbox', { name: 'any case' }).check();
    await added.locator('.notice').waitFor({ state: 'detached' });
    await editor.screenshot('agent checks');
    await page.keyboard.press('ControlOrMeta+s');
    const saved = await until(
      async () => (await json('baseline show chores')).baseline.cases[0].checks[4],
    );
    assert.deepEqual(saved, {
      type: 'file_contains',
      path: 'out/*.md',
      value: 'Dear',
      ignore_case: true,
    });
    await editor.command('View: Close All Editors');
  });

  it('edits checks in a form, and shows a faulty one in place', async () => {
    const { editor } = suite;
    const { webview, page } = editor;
    const checks = [
      'Names the order',
      { type: 'contains_any', values: ['sorry', 'apolog'], ignore_case: true },
      { type: 'length', max: 80, unit: 'words' },
      { type: 'json_schema', schema: { type: 'object' } },
      { type: 'command', command: 'node t.js', files: [{ path: 't.js', content: 'run();' }] },
      { type: 'similar', value: 'Sorry' },
    ];
    write(suite.folder, { 'replies.json': { cases: [{ input: 'My order is late.', checks }] } });
    assert.deepEqual((await json('baseline import replies.json')).problems, []);
    await editor.command('Skill Assay: Refresh');
    await editor.row('Baselines', /^replies/).click();
    await webview.getByText('keeps this check, but cannot run it: similar').waitFor();

    await webview.getByRole('button', { name: 'Add Check' }).click();
    const added = webview.getByRole('group', { name: 'Check 7' });
    await added.getByRole('combobox').selectOption('regex');
    await added.getByRole('textbox', { name: 'pattern' }).fill('order (\\d+');
    await added.getByRole('checkbox', { name: 'required' }).check();
    await added.getByText(/Unterminated group/).waitFor();
    await editor.screenshot('checks');
    await added.getByRole('textbox', { name: 'pattern' }).fill('order (\\d+)');
    await added.getByRole('spinbutton', { name: 'weight' }).fill('2.5');
    await page.keyboard.press('ControlOrMeta+s');
    const saved = await until(
      async () => (await json('baseline show replies')).baseline.cases[0].checks[6],
    );
    assert.deepEqual(saved, {
      type: 'regex',
      pattern: 'order (\\d+)',
      weight: 2.5,
      required: true,
    });
  });

  it('drafts a rubric as an unsaved edit, and saves it once it is sound', async () => {
    const { editor } = suite;
    const { webview, page } = editor;
    await webview.getByRole('button', { name: 'Rubric: General, chosen from the cases' }).click();
    await webview.getByRole('heading', { name: /^Fulfilment/ }).waitFor();
    await editor.screenshot('built-in rubric');
    await webview.getByRole('button', { name: 'Draft from a Skill...' }).click();
    await editor.pickRow(/^tidy/).waitFor();
    await page.keyboard.press('Escape');
    await editor.command('View: Close All Editors');
    await editor.contextMenu(editor.row('Baselines', /^replies/), 'Draft a Rubric');
    await editor.pickRow(/^tidy/).click();
    await editor.dialog.getByText(/About 1 call/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await webview.getByText('A model drafted this from tidy').waitFor();
    await page.locator('.tab.active.dirty').waitFor();
    assert.equal((await json('baseline rubric replies')).baseline.rubric, null);

    const first = webview.getByRole('group', { name: 'Dimension 1' });
    await first.getByRole('spinbutton', { name: 'Maximum' }).fill('40');
    await first.getByRole('textbox', { name: 'Name' }).fill('Truth');
    // The levels have followed the maximum.
    await first.getByText('to 35').waitFor();
    await first.getByRole('spinbutton', { name: 'Level 1: from' }).fill('45');
    await webview.getByRole('button', { name: 'Remove Dimension 3' }).click();
    await first.getByText('45 is above the maximum of 40').waitFor();
    await editor.screenshot('own rubric');
    await first.getByRole('spinbutton', { name: 'Level 1: from' }).fill('38');
    await webview.getByRole('spinbutton', { name: 'Weight' }).fill('3');
    await page.keyboard.press('ControlOrMeta+s');
    const { rubric, rubric_weight } = await until(async () => {
      const { baseline } = await json('baseline rubric replies');
      return baseline.rubric && baseline;
    });
    assert.deepEqual(
      [rubric_weight, ...rubric.dimensions.map(({ key, max }) => `${key} ${max}`)],
      [3, 'truth 40', 'coverage 30'],
    );
    await editor.command('View: Close All Editors');
  });

  it('offers to extend a small baseline, and goes on after the review', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Skills', /^tidy/), 'Compare Skills');
    await editor.tick('(1/2)');
    await editor.tick('(2/2)');
    await editor.dialog.getByRole('button', { name: 'Extend to 30' }).click();
    await editor.dialog.getByText(/About 3 calls/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview.getByRole('heading', { name: '26 cases' }).waitFor();
    assert.equal(
      (await json('baseline list')).baselines.find(({ name }) => name === 'tidy evals').case_count,
      4,
    );
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    await editor.dialog.getByText(/on 30 cases/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Cancel' }).click();
  });

  it('generates cases for a skill, with their criteria marked', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Skills', /^tidy/), 'Generate Cases');
    await editor.type('What should the cases test?', 'Small helpers');
    await editor.type('How many cases?', '3');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview.getByText('house rule', { exact: true }).waitFor();
    await editor.screenshot('review');
    // A draft that is closed unsaved waits in the tree.
    await editor.command('View: Close All Editors');
    await editor.row('Baselines', /waits for review/).click();
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    await editor.contextMenu(editor.row('Baselines', /^tidy cases/), 'Compare Skills');
    await editor.tick('(1/2)', 'tidy');
    await editor.tick('(2/2)');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.dashboard.getByText(/^Undecided/).waitFor();
    await editor.dashboard.getByText(/was written for tidy/).waitFor();
    await editor.dashboard.getByRole('columnheader', { name: 'House rules passed' }).waitFor();
    await editor.screenshot('criteria');
    await editor.command('View: Close All Editors');
  });

  it('reviews suggested tags, and filters by an approved one', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Skills', /^tidy/), 'Suggest Tags');
    await editor.pickRow('functions').waitFor();
    await editor.screenshot('tags');
    await editor.pickRow('functions').click();
    await until(async () => (await json('skill list --tag functions')).skills.length === 1);
    await editor.pickRow('functions').filter({ hasNotText: 'suggested' }).waitFor();
    await editor.type('Tags of', 'typed');
    await until(async () => (await json('skill list --tag typed')).skills.length === 1);
    await editor.pickRow('typed').filter({ hasNotText: 'add' }).waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.command('Skill Assay: Filter Skills');
    await editor.tick('Filter skills', 'functions');
    await editor.row('Skills', /^mine/).waitFor({ state: 'detached' });
    await editor.command('Skill Assay: Clear Filter');
    await editor.row('Skills', /^mine/).waitFor();
  });

  it('finds Chinese in a skill, and jumps to a case', async () => {
    const { editor } = suite;
    const search = editor.page.getByPlaceholder('Words, or a');
    await editor.command('Skill Assay: Find in Skills');
    await search.fill('边界');
    await until(
      async () => (await editor.page.locator('.quick-input-list .monaco-list-row').count()) === 1,
    );
    await editor.pickRow('mine').waitFor();
    await search.fill('peru');
    await editor.pickRow('case in support-tests').click();
    await until(
      async () =>
        (await editor.webview.getByRole('textbox', { name: 'Input' }).inputValue()) ===
        'Do you ship to Peru?',
    );
    await editor.command('View: Close All Editors');
  });

  it('imports a selection and a dropped file, with no twin', async () => {
    const { editor } = suite;
    await editor.page.keyboard.press('ControlOrMeta+p');
    await editor.page.locator('.quick-input-box input').fill('notes.md');
    await editor.pickRow('notes.md').click();
    await line(/rhyme/).click();
    await editor.page.keyboard.press('ControlOrMeta+a');
    await editor.command('Skill Assay: Import Selection');
    await editor.pickRow('A skill').click();
    await editor.type('Name', 'poet');
    await editor.row('Skills', /^poet/).waitFor();
    await editor.page
      .locator('.tab', { hasText: 'notes.md' })
      .dragTo(editor.row('Skills', /^poet/));
    await editor.toast('The library already has poet v1').waitFor();
  });

  it('imports rows from the clipboard, and exports them', async () => {
    const { editor } = suite;
    await editor.copy('question\tanswer\nWhat is 2 + 2?\t4\n');
    await editor.command('Skill Assay: Import from Clipboard');
    await editor.pickRow('A baseline').click();
    await editor.type('Name', 'sums');
    await editor.contextMenu(editor.row('Baselines', /^sums/), 'Export Baseline');
    await editor.pickRow('CSV').click();
    await until(async () =>
      (await editor.page.locator('.quick-input-box input').inputValue()).endsWith('sums.csv'),
    );
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.toast('Exported sums').waitFor();
    assert.match(readFileSync(join(suite.folder, 'sums.csv'), 'utf8'), /What is 2 \+ 2\?,4/);
  });

  it('starts an empty baseline, and shows every file that differs between versions', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: New Baseline');
    await editor.type('Name of the new baseline', 'fresh');
    await editor.webview.getByText('There are no cases yet').waitFor();

    write(suite.folder, {
      [FILE]: tidy('See guide.md.'),
      '.claude/skills/tidy/guide.md': 'Guidance',
    });
    await editor.command('Skill Assay: Show Changes');
    await editor.pickRow(/^tidyskill/).click();
    await editor.type('Show changes from', 'v3');
    await editor.type('Compare v3 with', 'v4');
    await line('Guidance').waitFor();
    await line(/See\sguide/).waitFor();
    await Promise.all([
      editor.page.waitForEvent('load'),
      editor.command('Developer: Reload Window'),
    ]);
    await line('Guidance').waitFor();
    await editor.command('View: Close All Editors');
  });

  it('edits details, archives, and deletes after asking', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Skills', /^poet/), 'Edit Details');
    await editor.pickRow('Purpose').click();
    await editor.pickRow('general').waitFor();
    await editor.page.locator('.quick-input-box input').fill('verse');
    await editor.pickRow('verse').click();
    await until(async () => (await json('skill list --purpose verse')).skills.length === 1);
    // A menu that is used while its tree redraws gets no row.
    await editor.row('Skills', /^poet[^]*verse/).waitFor();

    await editor.contextMenu(editor.row('Skills', /^poet/), 'Archive');
    await editor.row('Skills', /^Archived/).click();
    await editor.screenshot('library');
    await editor.contextMenu(editor.row('Skills', /^poet/), 'Delete');
    await editor.dialog.getByRole('button', { name: 'Delete' }).click();
    await editor.row('Skills', /^Archived/).waitFor({ state: 'detached' });
  });

  it('lists cases that have no name by their input', async () => {
    const { editor } = suite;
    write(suite.folder, { 'plain.assay.json': { name: 'Plain', ...cases(2) } });
    await editor.command('View: Close All Editors');
    await editor.command('View: Show Explorer');
    await editor.page.getByRole('treeitem', { name: 'plain.assay.json' }).click();
    await editor.webview.getByRole('heading', { name: '2 cases' }).waitFor();
    assert.deepEqual(
      await editor.webview.getByRole('listbox').getByRole('option').allTextContents(),
      ['c1: Write a function for task 1.', 'c2: Write a function for task 2.'],
    );
  });
});
