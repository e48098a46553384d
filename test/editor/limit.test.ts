import assert from 'node:assert/strict';
import { asSubscriber, startApi } from '../support/api';
import { cases, folder } from '../support/files';
import { inSeconds, spentUntil } from '../support/quota';
import { useWorkbench } from './support/workbench';

describe("a subscription's limit in the editor", () => {
  const suite = useWorkbench(async () => ({
    api: asSubscriber(await startApi()),
    settings: { 'assay.concurrency': 1, 'assay.control': false, 'assay.warmWorkers': false },
    folder: folder({
      '.claude/skills/careful/SKILL.md': '---\nname: careful\n---\nBe careful.\n',
      '.claude/skills/plain/SKILL.md': '---\nname: plain\n---\nAnswer the question.\n',
      'cases.json': cases(1),
    }),
  }));

  it('pauses the run, and goes on at the reset when asked to', async () => {
    const { editor, api } = suite;
    api.intercept = (_, count) => (count === 1 ? spentUntil(inSeconds(4)) : undefined);
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('(1/2)', 'careful', 'plain');
    await editor.tick('(2/2)', /^cases\.jsoncases\.json/);
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    const offer = editor.toast(/has reached its usage limit\. It resets at \d\d:\d\d/);
    await offer.waitFor();
    await editor.dashboard.getByText(/It resets at \d\d:\d\d/).waitFor();
    await editor.screenshot('limit');
    assert.equal(api.requests.length, 1);

    await offer.getByRole('button', { name: /^Resume at \d\d:\d\d/ }).click();
    await editor.dashboard.locator('.heat-map button.scored').nth(1).waitFor();
    const processes = new Set(api.requests.map(({ raw }) => JSON.parse(raw).metadata.user_id));
    assert.deepEqual([api.requests.length, processes.size], [5, 5]);
  });
});
