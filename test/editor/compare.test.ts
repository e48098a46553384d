import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { startApi } from '../support/api';
import { assay } from '../support/assay';
import { cases, folder, until } from '../support/files';
import { useWorkbench } from './support/workbench';

const HOSTILE =
  '<img src=x onerror="document.title=1"> [go](command:workbench.action.reloadWindow)';

/** Lets so many gradings through, and holds the rest until it is opened. How many answers go before them varies. */
function gate(api, passing) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  api.intercept = ({ schema }) => (schema && api.gradings().length > passing ? opened : undefined);
  return () => open(undefined);
}

describe('comparing skills in the editor', () => {
  const suite = useWorkbench(async () => ({
    api: await startApi(),
    folder: folder({
      '.claude/skills/careful/SKILL.md':
        '---\nname: careful\ndescription: Takes care.\n---\nBe careful.\n',
      '.claude/skills/plain/SKILL.md': '---\nname: plain\n---\nAnswer the question.\n',
      'solo/SKILL.md':
        '---\nname: solo\nallowed-tools: Bash\n---\nBe careful, and run scripts/lint.py.\n',
      'solo/evals/evals.json': {
        skill_name: 'solo',
        evals: [
          {
            id: 1,
            name: 'markup',
            prompt: `Explain this: ${HOSTILE}`,
            expectations: ['Mentions images'],
          },
          { id: 2, name: 'greeting', prompt: 'Say hello.' },
        ],
      },
      // Only what the trees do not find by themselves is offered for import.
      'loose/skill.md': '---\nname: loose\n---\nBe brief.\n',
      'broken/cases.json': '{"cases": [',
      'cases.json': { name: 'Eight tasks', ...cases(8) },
    }),
  }));
  const scoredCells = () => suite.editor.dashboard.locator('.heat-map button.scored');

  it('welcomes a new user, finds the CLI and writes nothing', async () => {
    const { editor } = suite;
    await editor.pane('Projects').getByRole('button', { name: 'Try the Example' }).waitFor();
    await editor.status.getByText(/Claude Code \d+\.\d+/).waitFor();
    await editor.screenshot('welcome');
    assert.equal(existsSync(join(suite.folder, 'workspace')), false);
  });

  it('names the file and the cause when an import is broken', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Import Baseline');
    await editor.tick('Import baselines', 'broken');
    await editor.toast(/cases\.json cannot be used as a baseline.*not valid JSON/).waitFor();
    assert.equal(existsSync(join(suite.folder, 'workspace')), false);
    await editor.clearToasts();
  });

  it('imports a skill, and opens one from the tree', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Import Skill');
    await editor.tick('Import skills', 'loose');
    await editor.toast('Imported loose v1').waitFor();
    await editor.treesAtRest();
    await editor.openSkillFile(/Takes care/);
    await editor.page.locator('.view-line', { hasText: /Be\scareful/ }).waitFor();
    await editor.clearToasts();
  });

  it('quotes, fills in live, pauses, resumes and gives a verdict', async () => {
    const { editor, api } = suite;
    const { dashboard } = editor;
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'plain');
    await editor.tick('(2/2)', /^cases\.jsoncases\.json/);
    assert.match(
      await editor.dialog.innerText(),
      /48 \(24 answers, 24 gradings\)[^]*Rubric: Code[^]*budget of \$10\.00[^]*ANTHROPIC_API_KEY/,
    );
    assert.equal(api.requests.length, 0);

    const openGate = gate(api, 4);
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await until(async () => api.gradings().length === 8 && (await scoredCells().count()) === 4);
    const sent = api.requests.length;
    await dashboard.getByText(/No verdict yet/).waitFor();
    await editor.status.getByText(/Assay \d+\/24/).waitFor();
    await editor.screenshot('running');

    await editor.command('Skill Assay: Pause Run');
    await dashboard.getByText(/Pausing/).waitFor();
    openGate();
    await dashboard.getByText('Paused', { exact: true }).waitFor();
    await editor.row('Projects', /paused/).waitFor();
    assert.equal(api.requests.length, sent);
    await until(async () => (await scoredCells().count()) === 8);

    await dashboard.getByRole('button', { name: 'Resume' }).click();
    await dashboard.getByText(/^careful wins: it beats plain by/).waitFor();
    await until(async () => (await scoredCells().count()) === 24);
    assert.equal(api.requests.length, 48);
    assert.match(await dashboard.locator('.ranking tbody tr').first().innerText(), /careful/);
  });

  it("opens a cell from the keyboard, with the answers side by side and the judge's reasons", async () => {
    const { dashboard, page } = suite.editor;
    await dashboard.getByRole('button', { name: /^c1: .*, careful/ }).focus();
    for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    const sheet = dashboard.getByRole('dialog', { name: 'Case c2: Write a function for task 2.' });
    await sheet.getByText('Write a function for task 2.', { exact: true }).waitFor();
    const [careful, plain] = ['careful', 'plain'].map((name) =>
      sheet.getByRole('article', { name }),
    );
    assert.match(await careful.innerText(), /careful work[^]*Robustness[^]*It is careful/);
    assert.match(await plain.getAttribute('class'), /focused/);
    assert.equal((await careful.boundingBox()).y, (await plain.boundingBox()).y);
    await page.keyboard.press('Escape');
    await sheet.waitFor({ state: 'detached' });
  });

  it('starts from the Explorer, says what goes untested, and stops on a bad key', async () => {
    const { editor, api } = suite;
    const explorer = editor.page.locator('.explorer-folders-view');
    await editor.command('View: Close All Editors');
    await editor.command('View: Show Explorer');
    await explorer.getByRole('treeitem', { name: 'workspace' }).waitFor();
    await explorer.getByRole('treeitem', { name: 'solo' }).click();
    await editor.contextMenu(
      explorer.locator('[aria-level="2"][aria-label="SKILL.md"]'),
      'Compare with Skill Assay',
    );
    await editor.tick('(1/2)');
    await editor.tick('(2/2)');
    assert.match(await editor.dialog.innerText(), /Mode: agent[^]*Agent mode is proposed/);
    await editor.dialog.getByRole('button', { name: 'Change' }).click();
    await editor.pickRow('Use prompt mode').click();
    assert.match(
      await editor.dialog.innerText(),
      /Rubric: General[^]*solo: it seems to work with files or commands.*only its words are tested/,
    );
    await editor.screenshot('quote');

    await editor.dialog.getByRole('button', { name: 'Change' }).click();
    await editor.pickRow('Repeats').click();
    await editor.type('Repeats', '2');
    await editor.dialog.getByText(/2 times each/).waitFor();

    api.intercept = () => FAULTS.badKey;
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.toast(/API key or login was rejected/).waitFor();
    await editor.dashboard.getByText('Stopped', { exact: true }).waitFor();
    await editor.screenshot('bad key');
    assert.equal(await scoredCells().count(), 0);
  });

  it('quotes again before resuming a failed run, and can be stopped', async () => {
    const { editor, api } = suite;
    const before = api.requests.length;
    api.intercept = () => FAULTS.hang;
    await editor
      .toast(/rejected/)
      .getByRole('button', { name: 'Resume' })
      .click();
    await editor.dialog.getByRole('button', { name: 'Resume' }).click();
    await until(() => api.requests.length > before);
    await editor.command('Skill Assay: Stop Run');
    await editor.dashboard.getByRole('button', { name: 'Resume' }).waitFor();
  });

  it('follows a run finished by assay, and keeps markup as text', async () => {
    const { editor, api } = suite;
    api.intercept = ({ schema }) =>
      schema ? undefined : { text: `Could you share more? ${HOSTILE}` };
    assert.equal((await assay(api, suite.folder, 'run solo --yes')).code, 0);
    await editor.dashboard.getByText(/8 answers only asked a question/).waitFor();
    await editor.screenshot('undecided');
    await editor.dashboard.getByRole('button', { name: /^markup, solo/ }).click();
    const sheet = editor.dashboard.getByRole('dialog');
    await sheet.getByText(`Explain this: ${HOSTILE}`).waitFor();
    await editor.screenshot('assertions');
    assert.equal(await sheet.locator('img, a').count(), 0);
  });

  it('brings the dashboard back after a reload, and opens another from the palette', async () => {
    const { editor } = suite;
    const behind = editor.page.locator('.tab', { hasText: 'careful vs plain' });
    await editor.command('Skill Assay: Open Dashboard');
    await editor.pickRow('careful vs plain').click();
    await behind.waitFor();
    await editor.page.locator('.tab', { hasText: 'solo' }).click();
    await editor.page.locator('.tab.active', { hasText: 'solo' }).waitFor();
    await Promise.all([
      editor.page.waitForEvent('load'),
      editor.command('Developer: Reload Window'),
    ]);
    await editor.dashboard.getByRole('heading', { name: 'solo' }).waitFor();
    await behind.waitFor();
    await editor.command('Skill Assay: Open Dashboard');
    await editor.pickRow('careful vs plain').click();
    await editor.page.locator('.tab.active', { hasText: 'careful vs plain' }).waitFor();
    await until(() =>
      editor.dashboard
        .getByText(/^careful wins/)
        .isVisible()
        .catch(() => false),
    );
    assert.equal(await behind.count(), 1);
  });

  it('shows what it reuses, and runs one answer again', async () => {
    const { editor, api } = suite;
    const { dashboard } = editor;
    const before = api.requests.length;
    api.intercept = undefined;
    await editor.command('View: Close All Editors');
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'plain');
    await editor.tick('(2/2)');
    assert.match(
      await editor.dialog.innerText(),
      /Calls: none\nReused: 24 answers and 24 gradings[^]*Cost: nothing/,
    );
    await editor.screenshot('reuse quote');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await dashboard.getByText(/^careful wins/).waitFor();
    await dashboard.getByText(/these scores reuse 48 calls/).waitFor();
    await editor.screenshot('reused');
    assert.equal(api.requests.length, before);

    await dashboard.getByRole('button', { name: /^c1: .*, plain/ }).click();
    const answer = dashboard.getByRole('article', { name: 'plain' });
    await answer.getByText(/^Reused: this answer was written on/).waitFor();
    const score = await answer.locator('strong').first().innerText();
    api.intercept = ({ schema }) => (schema ? undefined : { text: 'A second try.' });
    await answer.getByRole('button', { name: 'Run it again' }).click();
    assert.match(
      await editor.dialog.innerText(),
      /Run plain on c1: Write a function for task 1\. again\?[^]*Calls: 2 \(1 answer, 1 grading\)[^]*better or worse/,
    );
    await editor.screenshot('retry quote');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await answer.getByText('A second try.').waitFor();
    await answer.getByText(`Before, it scored ${score}.`).waitFor();
    await answer.getByRole('button', { name: 'Override the score' }).waitFor();
    await editor.screenshot('retried');
    assert.equal(await answer.getByText(/^Reused/).count(), 0);
    assert.equal(api.requests.length, before + 2);
    await editor.page.keyboard.press('Escape');
  });

  it('merges shards', async () => {
    const { editor, api, folder: dir } = suite;
    api.intercept = undefined;
    const compare = 'compare .claude/skills/careful -b cases.json --name spread --yes';
    for (const index of [1, 2]) {
      const args = `${compare} --shard ${index}/2 --workspace downloads/${index}`;
      assert.equal((await assay(api, dir, args)).code, 0);
    }
    await editor.command('Skill Assay: Merge Shards');
    await editor.pickRow('downloads').click();
    await editor.page.locator('.quick-input-list .label-name', { hasText: /^1$/ }).waitFor();
    await editor.screenshot('pick shards');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'Merge' }).click();
    await editor.page.locator('.tab.active', { hasText: 'spread' }).waitFor();
    await until(
      async () =>
        (await scoredCells()
          .count()
          .catch(() => 0)) === 16,
    );
    await editor.dashboard.getByText(/^careful helps/).waitFor();
    await editor.screenshot('merged');
  });

  it('quotes for an edit that was not saved yet', async () => {
    const { editor } = suite;
    await editor.command('View: Close All Editors');
    await editor.showSidebar();
    await editor.openSkillFile(/^careful/);
    await editor.page.locator('.view-line', { hasText: /Be\scareful/ }).click();
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.insertText(' Always.');
    await editor.page.locator('.tab.dirty').waitFor();
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'plain');
    await editor.tick('(2/2)');
    assert.match(await editor.dialog.innerText(), /Calls: \d+ \(8 answers/);
    await editor.page.keyboard.press('Escape');
  });

  it('says so when a command has nothing to work on', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Unarchive');
    await editor.toast('Nothing is archived.').locator('.codicon-info').waitFor();
  });
});
