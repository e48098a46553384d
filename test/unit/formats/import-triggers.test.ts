import assert from 'node:assert/strict';
import { join } from 'node:path';
import { checksOf } from '../../../src/formats/checks/read';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { folder } from '../../support/files';

const labels = ({ body }) => body.cases.map(({ should_trigger }) => should_trigger);

describe('which cases should trigger', () => {
  const SETS = {
    'two lists':
      'skill: soup\nshould_trigger_prompts: [{prompt: Soup?}]\nshould_not_trigger_prompts: [{prompt: Bike?}]',
    'two lists of texts': '{"shouldTrigger": ["Soup?"], "shouldNotTrigger": ["Bike?"]}',
    'nested lists': 'triggers:\n  positive: [Soup?]\n  negative: [Bike?]',
    prompts:
      '{"prompts": [{"text": "Soup?", "should_trigger": true}, {"text": "Bike?", "should_trigger": false}]}',
    'expected skills':
      '[{"question": "Soup?", "expected_skill": "soup"}, {"question": "Bike?", "expected_skill": null}]',
    'a table of expected skills': 'prompt,expected_skill\nSoup?,soup\nBike?,',
    'promptfoo assertions':
      'tests:\n- {vars: {q: Soup?}, assert: [{type: skill-used, value: soup}]}\n- {vars: {q: Bike?}, assert: [{type: not-skill-used, value: soup}]}',
    'a promptfoo table': 'q,__expected\nSoup?,skill-used: soup\nBike?,not-skill-used: soup',
  };
  for (const [layout, text] of Object.entries(SETS)) {
    it(`is read from ${layout}`, () => {
      const source = BASELINES.readText(text);
      assert.deepEqual(
        source.body.cases.map(({ input }) => input),
        ['Soup?', 'Bike?'],
      );
      assert.deepEqual([labels(source), source.warnings], [[true, false], []]);
    });
  }

  it('is read from the name of a case with no label, with a note', () => {
    const source = BASELINES.readText(
      JSON.stringify([
        { id: 'a', name: 'Should Not Trigger - Unrelated Request', prompt: 'A' },
        { id: 'anti-trigger-001', prompt: 'B' },
        { id: 'anti-trigger-advice', prompt: 'C', should_trigger: true },
        { id: 'should-not-trigger-a-rebuild', prompt: 'D' },
        { id: 'negative-numbers', prompt: 'E' },
      ]),
    );
    assert.deepEqual(labels(source), [false, false, true, undefined, undefined]);
    assert.match(source.warnings[0], /by their names: a and anti-trigger-001$/);
  });

  it('gives no weight to loading the skill, which the control cannot do', () => {
    const { cases } = BASELINES.readText(SETS['promptfoo assertions']).body;
    assert.deepEqual(
      cases
        .flatMap((one) => checksOf(one, 'agent'))
        .map(({ tool, weight, max }) => [tool, weight, max]),
      [
        ['Skill', 0, undefined],
        ['Skill', 1, 0],
      ],
    );
  });

  const besideSkill = (name, ...skills) =>
    BASELINES.readPath(
      join(
        folder({
          's/SKILL.md': `---\nname: ${name}\ndescription: D\n---\nBody`,
          's/evals/evals.json': JSON.stringify(
            skills.map((expected_skill) => ({ question: 'Q', expected_skill })),
          ),
        }),
        's',
      ),
    );

  it('tells the skill from others that the suite expects more often', async () => {
    const source = await besideSkill('soup', 'salad', 'salad', 'cook:soup', null);
    assert.deepEqual(labels(source), [false, false, true, false]);
    assert.match(source.warnings[0], /should not trigger this one: salad$/);
  });

  it('knows the skill under a prefix that the suite does not use', async () =>
    assert.deepEqual(labels(await besideSkill('acme-soup', 'soup', 'salad')), [true, false]));

  it('says so when it has to guess the skill', () => {
    const source = BASELINES.readText('prompt,expected_skill\nA,salad\nB,soup\nC,soup');
    assert.deepEqual(labels(source), [false, true, true]);
    assert.match(source.warnings[0], /names most is taken: soup$/);
  });
});
