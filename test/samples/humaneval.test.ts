import assert from 'node:assert/strict';
import { join } from 'node:path';
import { BASELINES } from '../../src/library/baselines/baselines';
import { closeApis, startApi } from '../support/api';
import { assay } from '../support/assay';
import { folder, readJson } from '../support/files';
import { ensureSandbox } from '../support/sandbox';

const corpus = join(process.env.SAMPLES, 'corpus');
const file = join(
  corpus,
  readJson(corpus, 'EXPECTED.json').cases.find(({ path }) => path.includes('humaneval')).path,
);

describe('HumanEval', () => {
  before(ensureSandbox);
  after(closeApis);

  it('passes 20 of 20 by the canonical solutions, and 0 of 20 with each one broken', async () => {
    const { cases } = (await BASELINES.readPath(file)).body;
    const api = await startApi({
      intercept: ({ system, input }) => {
        const { expected_output: right } = cases.find((one) => one.input.trim() === input.trim());
        // The last return gives nothing back.
        const broken = right.replace(/return (?![^]*return )/, '_ = ');
        return { text: `\`\`\`python\n${system.includes('Break') ? broken : right}\n\`\`\`` };
      },
    });
    const dir = folder({ 'canonical.md': 'Solve it.', 'broken.md': 'Break it.' });
    const flags = '--no-control --rubric none --allow-exec --yes --json'.split(' ');
    const { json } = await assay(api, dir, [
      'compare',
      'canonical.md',
      'broken.md',
      '-b',
      file,
      ...flags,
    ]);
    assert.deepEqual(
      json.ranking.map(
        ({ label, execution }) => `${label} ${execution.passed} of ${execution.runs}`,
      ),
      ['canonical 20 of 20', 'broken 0 of 20'],
    );
  });
});
