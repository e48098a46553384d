import assert from 'node:assert/strict';
import { reading } from '../../../src/editor/reader/reading';
import { storeWith } from '../../support/fixtures/project';

const VIEW = { tab: 'results', caseId: undefined, skipped: [], against: undefined };

async function dashboard() {
  const { project, slots } = await storeWith({ a: [40] });
  const [{ variant, caseId, repeat }] = slots;
  return {
    paint: async () => (await reading.content(project.dir, VIEW)).report.cases[0].cells[variant],
    override: (override) =>
      reading.record(project.dir, { type: 'override', variant, caseId, repeat, override }),
  };
}

describe("a dashboard's reading of a project", () => {
  it('shows an override that was stored while the page was being repainted', async () => {
    const { paint, override } = await dashboard();
    assert.equal((await paint()).score, 40);
    for (const score of [35, 90]) {
      await Promise.all([override({ score, note: 'Nearly right.' }), paint()]);
      assert.equal((await paint()).score, score);
    }
  });

  it('goes on after a change that it refused', async () => {
    const { paint, override } = await dashboard();
    await assert.rejects(override({ score: 35, note: ' ' }), /needs a note/);
    assert.equal((await paint()).score, 40);
  });
});
