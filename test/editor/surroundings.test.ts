import assert from 'node:assert/strict';
import { bash, scripted } from '../support/agent';
import { cases, until, write } from '../support/files';
import { skillFile } from '../support/one-case';
import { assay } from '../support/quick-assay';
import { ensureSandbox } from '../support/sandbox';
import { useSharedWorkbench } from './support/shared-workbench';
import { assertUsable } from './support/usability';
import { realisticWorld } from '../support/simulations/realistic';

const wanting = (input, value, more) => ({
  cases: [{ id: 'c1', input, checks: [{ type: 'contains', value }], ...more }],
});

function host({ system, raw, schema }) {
  if (schema) return undefined;
  if (raw.includes('twelve')) return { text: 'For twelve: leek soup, a roast and a lemon tart.' };
  return { text: system.includes('guests') ? 'How many guests?' : 'For four: soup and a roast.' };
}

describe('conversations, stand-ins and harder cases in the editor', () => {
  const suite = useSharedWorkbench(async ({ api, folder }) => {
    ensureSandbox();
    write(folder, {
      '.claude/skills/party/SKILL.md': skillFile('party', 'Find out the number of guests.'),
      '.claude/skills/review/SKILL.md': skillFile('review', 'Report the state.'),
      'dinners.json': wanting('Plan the dinner.', 'twelve'),
      '.claude/skills/edges/SKILL.md': skillFile('edges', 'Check the edge cases.'),
      'easy.json': { cases: cases(3).cases.map((one) => ({ ...one, assertions: ['Works'] })) },
      'pulls.json': wanting('Is it merged?', 'Merged', {
        mocks: [{ command: 'gh', when: '^pr list', reply: '3' }],
      }),
    });
    await assay(api, folder, 'baseline import dinners.json pulls.json easy.json');
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const field = (name) => suite.editor.webview.getByRole('textbox', { name, exact: true });
  const stored = async (name) =>
    (await assay(suite.api, suite.folder, ['baseline', 'show', name, '--json'])).json.baseline
      .cases[0];
  const save = async () => {
    await suite.editor.page.locator('.tab.active.dirty').waitFor();
    await suite.editor.command('File: Save');
    await suite.editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  };
  const compare = async (skill, ...baselines) => {
    await suite.editor.command('View: Close All Editors');
    await suite.editor.command('Skill Assay: Compare Skills');
    await suite.editor.tick('(1/2)', skill);
    await suite.editor.tick('(2/2)', ...baselines);
  };

  it('gives a case a simulated user, and shows the conversations side by side', async () => {
    const { editor, api } = suite;
    api.intercept = host;
    await editor.row('Baselines', /^dinners/).click();
    await editor.webview.locator('summary', { hasText: 'Conversation' }).click();
    await editor.webview.getByRole('checkbox', { name: /simulated user/ }).check();
    await field('What the user knows').fill('There are twelve guests.');
    await save();
    assert.deepEqual((await stored('dinners')).user, { brief: 'There are twelve guests.' });

    await compare('party', /dinners/);
    await editor.dialog.getByText(/the user may reply/).waitFor();
    await editor.screenshot('conversation quote');
    await press('Run');
    await editor.dashboard.getByRole('button', { name: /^c1: .*, no skill: 0/i }).waitFor();
    await editor.screenshot('conversation results');
    await editor.dashboard.getByRole('button', { name: /^c1: .*, party: 100/ }).click();
    const answer = editor.dashboard.getByRole('article', { name: 'party' });
    await answer.getByText('lemon tart').waitFor();
    assert.match(
      await answer.innerText(),
      /How many guests\?[^]*There are twelve guests[^]*For twelve/,
    );
    await assertUsable(editor, 'conversations');

    await editor.command('View: Close All Editors');
    await editor.row('Baselines', /^dinners/).click();
    await editor.webview.getByRole('checkbox', { name: /simulated user/ }).uncheck();
    await save();
    assert.equal((await stored('dinners')).user, undefined);
  });

  it('adds a stand-in for a call that had none, and the next run has it', async () => {
    const { editor, api } = suite;
    api.intercept = scripted(bash('gh pr view 3'), (_, { raw }) => ({
      text: raw.includes('state: MERGED') ? 'Merged.' : 'I cannot tell.',
    }));
    await compare('review', /pulls/);
    await press('Run');
    await editor.dashboard.getByRole('button', { name: /^c1: .*, review: 0/ }).click();
    const answer = editor.dashboard.getByRole('article', { name: 'review' });
    await answer.getByText('gh pr view 3').first().waitFor();
    await editor.screenshot('no stand-in');
    await answer.getByRole('button', { name: 'Add a stand-in' }).click();
    await editor.toast(/Write what the tool or command should reply/).waitFor();
    await until(async () =>
      (await editor.page.locator('.tab.active').innerText()).includes('pulls'),
    );
    await field('Stand-in 2: Reply').fill('state: MERGED');
    await save();
    await editor.clearToasts();
    await assertUsable(editor, 'stand-ins');
    assert.deepEqual((await stored('pulls')).mocks[1], {
      command: 'gh',
      when: '^pr view 3$',
      reply: 'state: MERGED',
    });

    // Its last baseline is ticked already.
    await compare('review');
    await press('Run');
    await editor.dashboard.getByRole('button', { name: /^c1: .*, review: 100/ }).waitFor();
  });

  it('says that cases are too easy, and goes from there to a comparison on harder ones', async () => {
    const { editor, api } = suite;
    // Only the skill passes the cases that are generated.
    const failChance = (task, habits) => Number(task.includes('topic') && habits.length === 0);
    Object.assign(api, { intercept: undefined, world: { ...realisticWorld(), failChance } });
    await compare('edges', /easy/);
    await press('Run');
    await editor.dashboard.getByText(/too easy to tell them apart/).waitFor();
    const button = editor.dashboard.getByRole('button', { name: 'Write Harder Cases...' });
    await button.waitFor();
    await editor.screenshot('too easy');
    await button.click();
    await editor.dialog.getByText(/10 that Claude fails with no skill/).waitFor();
    await editor.screenshot('hard cases quote');
    await press('Run');
    await editor.toast(/10 failed and are kept/).waitFor();
    await editor.clearToasts();
    await editor.webview.getByRole('button', { name: 'Save to Library' }).click();
    await editor.dialog.getByText(/on 15 cases/).waitFor();
    await press('Cancel');
    assert.equal((await stored('easy, harder')).screened_from, 10);
  });
});
