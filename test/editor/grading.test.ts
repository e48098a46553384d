import assert from 'node:assert/strict';
import { replyIn } from '../../src/simulator/world';
import { PLANTED } from '../support/api';
import { cases, readJson, until, write } from '../support/files';
import { assay } from '../support/quick-assay';
import { ensureSandbox } from '../support/sandbox';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';

const baseline = (command) => ({
  name: 'Helpers',
  rubric: 'code',
  cases: [
    {
      id: 'double',
      input: 'Write double(n).',
      checks: [
        {
          type: 'python_tests',
          code: 'assert double(3) == 6, "double(3) should be 6"',
          required: true,
          weight: 2,
        },
        { type: 'contains', value: 'def double' },
        'Explains the approach',
      ],
    },
    { id: 'compiles', input: 'Write any small function.', checks: [{ type: 'command', command }] },
    {
      id: 'brief',
      input: 'Write a function in few lines.',
      checks: [{ type: 'length', max: 9, unit: 'lines' }],
    },
  ],
});
const world = {
  ...PLANTED,
  write: (_, habits) =>
    `\`\`\`python\ndef double(n):\n    return ${habits.length > 0 ? '2 * n  # careful work' : 'n * n'}\n\`\`\``,
};

describe('grading in the editor', () => {
  const suite = useSharedWorkbench(({ api, folder }) => {
    ensureSandbox();
    api.world = world;
    write(folder, {
      '.claude/skills/careful/SKILL.md':
        '---\nname: careful\ndescription: Takes care.\n---\nBe careful.\n',
      'cases.json': baseline('python3 solution.py'),
    });
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const startComparing = async (...baselines) => {
    await suite.editor.command('Skill Assay: Compare Skills');
    await suite.editor.tick('(1/2)', 'careful');
    await suite.editor.tick('(2/2)', ...baselines);
    await press('Run');
  };
  const finished = () =>
    until(
      async () =>
        (await suite.editor.dashboard
          .locator('.heat-map button.scored')
          .count()
          .catch(() => 0)) === 6,
    );

  it('shows the commands, and runs nothing until they are allowed', async () => {
    const { editor, api } = suite;
    await startComparing('cases.json');
    await editor.dialog
      .getByText(/python3 solution\.py \(1 check\)[^]*sandbox \(bubblewrap\)/)
      .waitFor();
    await editor.screenshot('consent');
    await press('Show in Full');
    await editor.page.locator('.view-line', { hasText: /assert\sdouble\(3\)/ }).waitFor();
    assert.equal(api.requests.length, 0);
    await editor.toast("run the model's code").getByRole('button', { name: 'Allow' }).click();
    await finished();
    const rates = editor.dashboard.getByRole('region', { name: 'Running the code' });
    assert.match(await rates.innerText(), /careful\s+2 of 2\s+100\.0%\s+No skill\s+1 of 2/);
    await editor.screenshot('code passed');
  });

  it('shows each part of a score, and takes an override with a note', async () => {
    const { editor, api } = suite;
    await editor.dashboard.getByRole('button', { name: 'double, No skill: 0' }).click();
    const answer = editor.dashboard.getByRole('article', { name: 'No skill' });
    assert.match(
      await answer.innerText(),
      /Python tests required, so the answer scores 0\s+counts 25%[^]*Code that was run\s+def double\(n\):\s+return n \* n\s+Output[^]*double\(3\) should be 6[^]*Contains "def double"\s+counts 13%[^]*Explains the approach[^]*Code rubric: \d+ of 100\s+counts 50%/,
    );
    await answer.getByRole('button', { name: 'Override the score' }).click();
    await answer.getByRole('spinbutton').fill('35');
    await answer.getByRole('textbox', { name: 'Note' }).fill('One operator from right.');
    await editor.screenshot('checks');
    await editor.page.keyboard.press('Enter');
    await answer.getByText('You changed 0 to 35: One operator from right.').waitFor();
    await editor.screenshot('override');
    await editor.dashboard.getByRole('button', { name: 'Back to the dashboard' }).click();
    await editor.dashboard
      .getByRole('button', { name: /^double, No skill: 35\. You overrode/ })
      .waitFor();
    const { json } = await assay(api, suite.folder, 'report careful --json');
    assert.equal(json.cases[0].cells.control.score, 35);
  });

  it("points out the baseline's weak spots", async () => {
    const { editor } = suite;
    await editor.openTab('Baseline');
    const free = editor.dashboard.getByRole('region', {
      name: 'Checks that pass even with no skill',
    });
    await free.getByText('Has at most 9 lines').waitFor();
    await assertUsable(editor, 'health');
  });

  it('audits the judge by blind grades, probes and a head-to-head', async () => {
    const { editor, api } = suite;
    const { dashboard } = editor;
    await editor.openTab('Judge');
    await dashboard.getByRole('button', { name: 'Grade Answers Yourself' }).click();
    const sheet = dashboard.getByRole('dialog', { name: 'Grade answers yourself' });
    await sheet.locator('input:focus').fill('60');
    assert.doesNotMatch((await sheet.innerText()).replace('careful work', ''), /careful|No skill/);
    await editor.screenshot('blind');
    await editor.page.keyboard.press('Enter');
    await sheet.getByText(/^1 graded/).waitFor();
    await sheet.getByRole('button', { name: 'Back to the Judge tab' }).click();
    await dashboard.getByText(/On 1 blind grade the judge is .* On 1 override/).waitFor();

    api.intercept = (request, count) =>
      replyIn({ ...world, caseSpread: 0, seed: `${count}` }, request);
    await dashboard.getByRole('button', { name: 'Test the Judge' }).click();
    await editor.dialog.getByText(/About 16 calls/).waitFor();
    await press('Run');
    await dashboard.getByText(/It was tested on 6 of them \(16 calls/).waitFor();
    await dashboard.getByText(/the same answer again, the score typically moves by/).waitFor();
    api.intercept = undefined;

    await dashboard.getByRole('button', { name: 'Head-to-Head' }).click();
    await press('Run');
    await dashboard.getByText(/no clear preference: careful won 3 cases/).waitFor();
    await dashboard.getByText(/^Case by case/).click();
    await assertUsable(editor, 'audit');
  });

  it('rescores without buying an answer, and the override survives', async () => {
    const { editor, api } = suite;
    const answers = api.answers().length;
    await editor.dashboard.getByRole('button', { name: 'Rescore' }).click();
    await editor.pickRow('Rubric').click();
    await editor.pickRow('General').click();
    await editor.dialog.getByText(/6 \(0 answers, 6 gradings\)/).waitFor();
    await press('Run');
    await editor.page.locator('.tab.active', { hasText: 'Rescored: careful (General)' }).waitFor();
    await editor.row('Projects', /^Rescored: careful/).waitFor();
    await finished();
    await editor.dashboard.getByRole('button', { name: /^double, No skill: 35/ }).waitFor();
    assert.equal(api.answers().length, answers);
    await editor.command('View: Close All Editors');
  });

  it('remembers consent, and asks again when a command changes', async () => {
    const { editor, api } = suite;
    await startComparing();
    await finished();
    await editor.command('View: Close All Editors');

    const before = api.requests.length;
    write(suite.folder, { 'cases.json': baseline('python3 -O solution.py') });
    await startComparing();
    await editor.dialog.getByText(/python3 -O solution\.py/).waitFor();
    await press('Run Without Them');
    await editor.dialog.getByText(/Compares:/).waitFor();
    await press('Cancel');
    assert.equal(api.requests.length, before);
  });
});

describe('a cheaper judge in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    write(folder, { 'a.md': 'Be careful.', 'cases.json': cases(8) });
    await assay(api, folder, 'compare a.md -b cases.json --name trial --yes');
  });

  it('is tried from the Judge tab, and adopted with one button', async () => {
    const { editor, folder } = suite;
    const { dashboard } = editor;
    await editor.row('Projects', /^trial/).click();
    await editor.openTab('Judge');
    await dashboard.getByRole('button', { name: 'Try a Cheaper Judge' }).click();
    await editor.pickRow('haiku at medium effort').click();
    await editor.dialog.getByText(/calls to claude-haiku/).waitFor();
    await editor.dialog.getByRole('button', { name: 'Run' }).click();
    await dashboard.getByText(/^It ranks these answers the same way/).waitFor();
    await assertUsable(editor, 'cheaper-judge');
    await editor.runsEnded();
    await dashboard.getByRole('button', { name: 'Try a Cheaper Judge' }).click();
    await editor.pickRow('haiku at medium effort').click();
    await editor.toast('already graded this sample').waitFor();
    await editor.clearToasts();
    await dashboard.getByRole('button', { name: /^Use claude-haiku/ }).click();
    await editor.toast('New comparisons are now judged by claude-haiku').waitFor();
    assert.match(readJson(folder, 'workspace/cli/config.json').scenarios.scoring.model, /haiku/);
    await dashboard
      .getByText(/^New comparisons in this workspace are judged by claude-haiku/)
      .waitFor();
    assert.equal(await dashboard.getByRole('button', { name: /^Use claude/ }).count(), 0);
  });
});
