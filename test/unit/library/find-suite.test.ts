import assert from 'node:assert/strict';
import { join } from 'node:path';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { findSuite, triggerFileIn } from '../../../src/library/baselines/find-suite';
import { folder } from '../../support/files';

const baselineFileIn = async (dir) => (await findSuite(dir))?.path;
const SKILL = { 'SKILL.md': '---\nname: s\ndescription: D\n---\nBody' };
const TRIGGERS =
  '[{"query": "A", "should_trigger": true}, {"query": "B", "should_trigger": false}]';
const one = (prompt) => JSON.stringify({ prompt, expected_behavior: ['Is kind'] });
const stimuli = (prompt) => `stimuli: [{name: ${prompt}, prompt: ${prompt}, rubric: [Is kind]}]`;

describe("finding a folder's suite", () => {
  const LAYOUTS = {
    'a spec in tests/': [
      { ...SKILL, 'tests/eval.yaml': 'scenarios: [{prompt: A}]' },
      'tests/eval.yaml',
      ['A'],
    ],
    'several specs': [{ 'eval.yaml': stimuli('B'), 'a.eval.yaml': stimuli('A') }, '.', ['A', 'B']],
    'a case in each file': [
      {
        ...SKILL,
        'evaluations/a.json': one('A'),
        'evaluations/b.yaml': one('B'),
        'evaluations/triggers.json': TRIGGERS,
      },
      'evaluations',
      ['A', 'B'],
    ],
    'scenario files': [
      {
        ...SKILL,
        'evals/axis.config.json': '{}',
        'evals/scenarios/a.json': one('A'),
        'evals/scenarios/b.json': one('B'),
      },
      'evals',
      ['A', 'B'],
    ],
    'Tessl scenarios beside a trigger set': [
      {
        ...SKILL,
        'evals/evals.json': TRIGGERS,
        'evals/a/task.md': 'C',
        'evals/a/criteria.json': '{}',
      },
      'evals',
      ['C'],
    ],
    'Harbor tasks': [
      { 'a/task.toml': '', 'a/instruction.md': 'A', 'b/task.toml': '', 'b/instruction.md': 'B' },
      '.',
      ['A', 'B'],
    ],
    'only a trigger set': [
      { ...SKILL, 'evals/trigger_eval.json': TRIGGERS },
      'evals/trigger_eval.json',
      ['A', 'B'],
    ],
  };
  for (const [layout, [files, path, inputs]] of Object.entries(LAYOUTS)) {
    it(`finds ${layout}`, async () => {
      const dir = folder(files);
      assert.equal(await baselineFileIn(dir), join(dir, path));
      for (const named of [dir, join(dir, path)]) {
        const { body } = await BASELINES.readPath(named);
        assert.deepEqual(
          body.cases.map(({ input }) => input),
          inputs,
        );
      }
    });
  }

  it("takes neither unit tests nor the skill's own files for a suite", async () => {
    const dir = folder({
      ...SKILL,
      'example.json': one('A'),
      'templates/a/prompt.md': 'A',
      'tests/cases.json': '[{"input": "1+1", "expected": "2"}]',
      'tests/data/prompt.md': 'A',
      'tests/test_add.py': '',
    });
    assert.deepEqual([await baselineFileIn(dir), await triggerFileIn(dir)], [undefined, undefined]);
  });

  it('finds a broken suite, so that its fault is shown', async () => {
    const dir = folder({ ...SKILL, 'evals/evals.json': '{' });
    assert.equal(await baselineFileIn(dir), join(dir, 'evals/evals.json'));
  });

  it('names a file that it skips among those of a folder', async () => {
    const dir = folder({ 'a.json': one('A'), 'b.json': '{"prompt": ', 'c.json': one('C') });
    const { body, warnings } = await BASELINES.readPath(dir);
    assert.deepEqual(
      body.cases.map(({ id }) => id),
      ['a', 'c'],
    );
    assert.match(warnings[0], /^b.json is skipped, because it is not valid JSON/);
  });

  it('finds the trigger set beside a suite of answers', async () => {
    const dir = folder({
      ...SKILL,
      'evals/evals.json': `[${one('A')}]`,
      'evals/trigger-evals.json': TRIGGERS,
    });
    assert.equal(await baselineFileIn(dir), join(dir, 'evals/evals.json'));
    assert.equal(await triggerFileIn(dir), join(dir, 'evals/trigger-evals.json'));
  });
});
