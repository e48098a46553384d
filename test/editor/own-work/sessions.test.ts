import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startApi } from '../../support/api';
import { shop } from '../../support/fixtures/sessions';
import { addSession, lines } from '../../support/fixtures/transcripts';
import { assertUsable } from '../support/usability';
import { useWorkbench } from '../support/workbench';

const { user, claude, skill, slash, listing, interrupt } = lines;
const KEY = `ghp_${'q7Zk2Lm9Xw4R'.repeat(3)}`;

describe('usage and sessions in the editor', () => {
  // The leave to read transcripts is kept in the profile.
  const suite = useWorkbench(async () => {
    const [api, { dir }] = [await startApi(), shop()];
    const offer = listing('changelog', 'review', 'translate');
    addSession(api.home, dir, 'a', [
      [
        ...user(`Record the $(bug) fix with ${KEY}`),
        ...offer,
        ...skill('changelog'),
        ...claude('Done.'),
      ],
      [...user('No, use the past tense.'), ...slash('changelog', 'vouchers'), ...interrupt()],
    ]);
    addSession(api.home, dir, 'b', [user('Is the rounding right?'), offer, slash('review')]);
    addSession(api.home, '/elsewhere', 'c', [slash('translate')]);
    return { api, folder: dir };
  });
  const press = (name) => suite.editor.dialog.getByRole('button', { name, exact: true }).click();
  const usageOf = (name) =>
    suite.editor.webview.getByRole('row', { name: new RegExp(`^${name}`) }).locator('.usage');

  it('asks once, and shows usage in the overview, also after a reload', async () => {
    const { editor, folder } = suite;
    const read = (name) => editor.webview.getByRole('button', { name }).click();
    await editor.showSidebar();
    await editor.command('Skill Assay: Show Overview');
    await read("Read This Project's Usage");
    await press('Cancel');
    assert.ok(!existsSync(join(folder, 'workspace')));
    await read("Read This Project's Usage");
    await press('Read Them');
    await usageOf('changelog').getByText('1 chosen by Claude · 1 by slash command').waitFor();
    await usageOf('changelog').getByText('1 interrupted by you').waitFor();
    await usageOf('translate').getByText('Never').waitFor();
    await editor.screenshot('usage');
    await assertUsable(editor, 'usage');

    await editor.page.reload();
    await usageOf('translate').getByText('Never').waitFor();
    await read("Read All Projects' Usage");
    await usageOf('translate').getByText('1 time').waitFor();
  });

  async function start(name, kind) {
    const { editor } = suite;
    await editor.command('View: Close All Editors');
    await editor.contextMenu(
      editor.row('Skills', new RegExp(`^${name}`)),
      /^Make Cases from My Sessions/,
    );
    await editor.pickRow(kind).first().click();
  }

  it('shows what would be sent, sends nothing on a no, and makes cases on a yes', async () => {
    const { editor, api } = suite;
    for (const answer of ['Cancel', 'Go On to the Quote']) {
      await start('changelog', /^Casesthis project/);
      await editor.pickRow(/^Record the \$\(bug\) fix with \[secret\].*you corrected it/).waitFor();
      await editor.screenshot('requests from sessions');
      await editor.tick('Which requests should become cases?');
      await editor.page.locator('.view-lines').getByText('past tense').first().waitFor();
      await editor.screenshot('what would be sent');
      assert.deepEqual(api.requests, []);
      await editor.type('Send this text', answer);
    }
    await press('Run');
    await editor.webview.getByRole('button', { name: /^Save/ }).waitFor();
    await editor.screenshot('cases from sessions');
    await editor.webview.getByRole('button', { name: /^Save/ }).click();
    await editor
      .row('Baselines', /^changelog from sessions/)
      .getByText('2 cases')
      .waitFor();
    assert.equal(api.requests.length, 2);
    assert.ok(api.requests.every(({ raw }) => !raw.includes(KEY)));
  });

  it('makes a trigger set of a request that the skill missed', async () => {
    const { editor, api } = suite;
    await start('review', /^Trigger queriesthis project/);
    await editor.pickRow(/^Is the rounding right\?.*you asked for the skill next/).waitFor();
    await editor.tick('For which requests should review have loaded?');
    await editor.type('Keep these requests', 'Keep Them');
    await editor.webview.getByRole('button', { name: /^Save/ }).click();
    await editor.row('Baselines', /^review triggers from sessions/).waitFor();
    assert.equal(api.requests.length, 2);
  });
});
