import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLANTED } from '../support/api';
import { assay } from '../support/assay';
import { cases, filesIn, until, write } from '../support/files';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

const FILE = '.claude/skills/careful/SKILL.md';
const CAREFUL = `---
name: careful
description: Takes care.
---
# Writing functions

- Be careful with every argument.
- Be sloppy when in a hurry.
- Sign off with your name.
- Be kind.
`;
const TUTOR =
  '---\nname: tutor\ndescription: Teaches.\n---\nYou teach Python.\n\n- Show your work.\n- Cite the manual.\n';
const world = {
  ...PLANTED,
  habits: [
    { ...PLANTED.habits[0], points: { robustness: 7, readability: 5, conciseness: 5 } },
    { ...PLANTED.habits[1], points: { functional_correctness: -7 } },
    {
      cue: /Show your work/,
      mark: 'shown work',
      points: { functional_correctness: 6 },
      remark: 'It shows its work.',
    },
  ],
};

describe('improving a skill in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    api.world = world;
    write(folder, {
      [FILE]: CAREFUL,
      '.claude/skills/tutor/SKILL.md': TUTOR,
      'cases.json': cases(15),
      'few.cases.json': { name: 'Few', ...cases(6) },
    });
    await assay(api, folder, 'compare careful tutor -b cases.json --no-control --seed 1 --yes');
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const line = (text, within = '.editor-instance') =>
    suite.editor.page.locator(`${within} .view-line`, { hasText: text });
  const lens = (text) => suite.editor.page.locator('.codelens-decoration a', { hasText: text });
  const pressLens = async (text, outcome) => {
    await lens(text).click();
    await outcome.waitFor();
  };
  const titleButton = (name) =>
    suite.editor.page.locator('.editor-actions').getByRole('button', { name });
  /** What decorations have written after a line. */
  const noteOn = (text, within) =>
    line(text, within)
      .first()
      .evaluate((row) =>
        [...row.querySelectorAll('span')]
          .map((span) => row.ownerDocument.defaultView.getComputedStyle(span, '::after').content)
          .join(' '),
      );
  const noted = (text, pattern, within) =>
    until(async () => pattern.test(await noteOn(text, within)));
  /** The label stands just above the start of its line, where no minimap can cover it. */
  const marked = (text, label) =>
    until(async () => {
      const [row, mark] = await Promise.all(
        [line(text), lens(label)].map((one) => one.first().boundingBox()),
      );
      return (
        row && mark && Math.abs(mark.x - row.x) < 30 && Math.abs(mark.y + mark.height - row.y) < 8
      );
    });
  const DRAFT = '.monaco-diff-editor .editor.modified';
  const file = () => readFileSync(join(suite.folder, FILE), 'utf8');

  it('measures the parts of a skill, and marks them on its lines', async () => {
    const { editor } = suite;
    await editor.openSkillFile(/^careful/);
    await pressLens(/Measure\sparts/, editor.pickRow('Browse for files'));
    await editor.tick('Measure parts');
    await editor.dialog.getByText(/4 parts of careful, in 8 combinations/).waitFor();
    await press('Change...');
    await editor.pickRow('Limit on the number of parts').click();
    await editor.type('Limit on the number of parts', '3');
    await editor.dialog
      .getByText(/3 parts of careful, in 4 combinations on each of 10 cases/)
      .waitFor();
    await press('Run');
    await editor.dashboard
      .getByText(/^Of 3 parts, 1 helps and 1 hurts/)
      .waitFor({ timeout: 300_000 });
    assert.ok(await editor.dashboard.getByRole('checkbox', { name: 'Remove part 2' }).isChecked());
    await assertUsable(editor, 'parts');
    await editor.dashboard.getByRole('button', { name: 'Measure smaller parts' }).click();
    await editor.dialog.getByText(/2 parts of careful/).waitFor();
    await press('Cancel');

    await editor.dashboard.getByRole('button', { name: 'line 7' }).click();
    await editor.page.locator('.editor-group-container.active .view-line').first().waitFor();
    await editor.command('View: Close Editors in Other Groups');
    await marked(/Be\scareful/, /^helps\s·\s\+1\d\.\d\s\(\d+\.\d\sto\s\d+\.\d\)\s·\s9\stokens/);
    await marked(/Be\ssloppy/, /^hurts\s·\s-\d\.\d\s\(-/);
    await until(
      async () => (await editor.page.locator('.glyph-margin-widgets .cgmr').count()) === 4,
    );
    await editor.screenshot('marks');
    // The lenses come late, and push every line down from under the pointer.
    await lens(/Measure\sparts/).waitFor();
    await line(/Be\scareful/)
      .getByText(/careful/)
      .hover();
    await editor.page
      .locator('.monaco-hover', { hasText: /Part 1: helps[^]*Robustness\s\+/ })
      .waitFor();
    await editor.page.mouse.move(0, 0);
    await editor.page.keyboard.press('Escape');

    await line(/Writing\sfunctions/).click();
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.insertText('!');
    await marked(/Be\scareful/, /^helps.*stale/);
    await editor.command('View: Revert and Close Editor');
  });

  it('trims the part that hurts into a draft', async () => {
    const { editor } = suite;
    await editor.row('Projects', /^Parts of careful/).click();
    await editor.dashboard.getByRole('button', { name: 'Trim', exact: true }).dblclick();
    await lens(/^Reject\sremoval/).waitFor();
    assert.equal(await editor.page.locator('.tab', { hasText: '↔ Draft' }).count(), 1);
    assert.equal(await line(/Be\ssloppy/, `${DRAFT} .lines-content > .view-lines >`).count(), 0);
    await editor.command('View: Close All Editors');
  });

  it('goes from analysis and ticked passages to an inline diff, through a reload, a test, a save and an apply', async () => {
    const { editor, api } = suite;
    const { dashboard, page } = editor;
    const settings = editor.userSettings();
    await editor.row('Projects', /^careful vs tutor/).click();
    await editor.openTab('Analysis');
    await dashboard.getByRole('button', { name: 'Analyze...' }).click();
    await press('Run');
    await dashboard.getByRole('button', { name: 'tutor, line 7' }).waitFor();
    await assertUsable(editor, 'analysis');

    await dashboard.getByRole('button', { name: 'Choose What to Keep' }).click();
    await dashboard.getByRole('checkbox', { name: 'Be kind' }).waitFor();
    assert.match(
      await dashboard.locator('.claim').first().innerText(),
      /Be careful[^]*measured[^]*helps/,
    );
    await dashboard.getByRole('checkbox', { name: 'Be kind' }).click();
    await dashboard.getByRole('checkbox', { name: 'Be kind', checked: true }).waitFor();
    await dashboard.locator('summary', { hasText: 'tutor' }).click();
    await dashboard.getByRole('textbox', { name: 'The text of tutor' }).focus();
    for (const key of ['ControlOrMeta+End', 'Shift+ArrowUp']) await page.keyboard.press(key);
    await dashboard.getByRole('button', { name: 'Keep Selection' }).click();
    await dashboard.getByRole('checkbox', { name: 'Cite the manual', checked: true }).waitFor();
    await assertUsable(editor, 'recompose');
    await dashboard
      .getByRole('textbox', { name: 'What to keep or avoid' })
      .fill('Keep our house rules.');
    await dashboard.getByRole('button', { name: 'Recompose...' }).click();
    await press('Run');

    await lens(/^2\schanges\sagainst\scareful/).waitFor();
    await noted(/Show\syour\swork/, /tutor · kept instruction/, DRAFT);
    await noted(/house\srules/, /new/, DRAFT);
    const isInline = async () =>
      (await page.locator('.monaco-diff-editor:not(.side-by-side)').count()) === 1;
    assert.ok(await isInline());
    await editor.screenshot('inline diff');
    await pressLens(/^Reject\sremoval/, lens(/^1\schange\s/));

    await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    await lens(/^1\schange\s/).waitFor();
    await noted(/Show\syour\swork/, /tutor/, DRAFT);
    assert.doesNotMatch(await noteOn(/Be\ssloppy/, DRAFT), /←/);
    assert.ok(await isInline());
    const accepted = lens(/^1\schange\sagainst\scareful,\s1\saccepted/);
    await pressLens(/^Accept$/, accepted);
    await editor.screenshot('accepted');
    await pressLens(/^Undo\sAccept/, lens(/^1\schange\sagainst\scareful$/));
    await pressLens(/^Accept$/, accepted);
    await pressLens(/^1\schange\s/, editor.pickRow('shown now'));
    await editor.pickRow('tutor').click();
    await lens(/against\stutor/).waitFor();

    const before = api.answers().length;
    await titleButton('Test Draft').click();
    await press('Run');
    await dashboard.getByText(/on new answers to 5 held-back cases/).waitFor();
    assert.equal(api.answers().length - before, 15);
    await dashboard.getByText('The draft differs most from careful on:').waitFor();
    await editor.screenshot('proof');
    await editor.contextMenu(editor.row('Projects', /^Draft 1 of/), 'Delete');
    await editor.toast(/You can delete it after you delete that project/).waitFor();
    assert.equal(await editor.dialog.count(), 0);
    await editor.clearToasts();

    await page.locator('.tab', { hasText: '↔ Draft 1' }).click();
    await titleButton('Save Draft').click();
    await editor.type('Name of the new skill', 'merged');
    await editor.toast('Saved merged').waitFor();
    assert.equal(
      filesIn(suite.folder).filter((path) => path.endsWith('provenance.json')).length,
      1,
    );

    await titleButton('Apply Draft').click();
    await editor.pickRow('careful').click();
    await editor.toast(/Wrote .* as v2/).waitFor();
    assert.ok(file().startsWith(CAREFUL));
    assert.match(file(), /Show your work[^]*house rules/);
    await editor.toast('Wrote').getByRole('button', { name: 'Undo' }).click();
    await editor.toast(/Took draft 1 back out/).waitFor();
    assert.equal(file(), CAREFUL);
    assert.equal(editor.userSettings(), settings);
    assert.ok(!filesIn(suite.folder).some((path) => path.startsWith('.vscode')));
  });

  it('offers more cases when there are too few to measure on, and pins a part', async () => {
    const { editor } = suite;
    await editor.clearToasts();
    await editor.contextMenu(editor.row('Skills', /^tutor/), 'Measure');
    await editor.tick('Measure parts', /^\w+ cases/, 'few.cases.json');
    await editor.dialog.getByRole('button', { name: 'Generate 18 More' }).waitFor();
    await press('Cancel');

    await editor.contextMenu(editor.row('Skills', /^tutor/), 'Measure');
    await editor.tick('Measure parts');
    await editor.dialog.getByText(/3 parts of tutor/).waitFor();
    await press('Change...');
    await editor.pickRow('Parts to always keep').click();
    await editor.tick('Parts to always keep', 'You teach');
    await editor.dialog.getByText(/2 parts of tutor/).waitFor();
    await press('Cancel');
  });

  it('exports the saved skill as an agent file', async () => {
    const { editor } = suite;
    // A refresh that changes nothing must not take the row from the menu's command.
    await editor.command('Skill Assay: Refresh');
    await editor.contextMenu(editor.row('Skills', /^merged/), 'Export Skill');
    await editor.pickRow('An agent file').click();
    await editor.type('Export to', 'agents/merged.md');
    await editor.toast('Exported merged').waitFor();
    assert.match(
      readFileSync(join(suite.folder, 'agents/merged.md'), 'utf8'),
      /^---\nname: merged[^]*Show your work/,
    );
  });

  it("checks a skill's rules, marks them on its lines, and trims the unneeded one", async () => {
    const { editor, api, folder } = suite;
    const { dashboard } = editor;
    const belowTheFold = '# A note.\n'.repeat(60);
    const rules = [
      'Be careful.',
      'Sign off.',
      'Never be rude.',
      'When the task is in COBOL, use capitals.',
    ];
    write(folder, {
      '.claude/skills/house/SKILL.md': `---\nname: house\n${belowTheFold}---\n# House rules\n\n- ${rules.join('\n- ')}\n`,
      'nine.json': cases(9),
    });
    await assay(api, folder, 'compare house -b nine.json --name Coverage --yes');
    await editor.command('View: Close All Editors');
    await editor.command('Skill Assay: Refresh');
    await editor.row('Projects', /^Coverage/).click();
    await editor.openTab('Rules');
    await dashboard.getByRole('button', { name: 'Check Rules...' }).click();
    await editor.dialog.getByText(/About 13 calls/).waitFor();
    await press('Run');
    await dashboard
      .getByText(/1 works, 1 is ignored, 1 is unneeded and 1 is not tested by any case/)
      .waitFor();
    await editor.clearToasts();
    await assertUsable(editor, 'rules');

    await dashboard.getByRole('button', { name: 'line 66' }).click();
    await marked(/Be\scareful/, /works\s·\sfollowed\sin\s6\sof\s6\s·\s0\swith\sno\sskill/);
    await marked(/COBOL/, /not\stested/);
    await editor.screenshot('rule marks');
    await dashboard.getByRole('button', { name: 'Trim', exact: true }).click();
    await line(/name:\shouse/, DRAFT).waitFor();
    await lens(/^Apply/).waitFor();
    await editor.screenshot('long draft');
    await pressLens(/^Go\sto\sthe\sfirst\schange/, lens(/^Reject\sremoval/));
    await editor.command('View: Close All Editors');
  });
});
