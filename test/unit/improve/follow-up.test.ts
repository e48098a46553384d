import assert from 'node:assert/strict';
import { proofOf } from '../../../src/improve/drafts/proof';
import { newDraft } from '../../../src/improve/drafts/draft';
import { afterParts } from '../../../src/improve/follow-up/after-parts';
import { afterTest } from '../../../src/improve/follow-up/after-test';
import { afterTriggers } from '../../../src/improve/follow-up/after-triggers';
import { tooEasyToIterate } from '../../../src/improve/too-easy';
import { commandsFor } from '../../../src/terminal/improve/follow-up-text';
import { triggersOf } from '../../../src/triggers/tally';
import { storeWith } from '../../support/fixtures/project';

const around = (centre, by = 1, count = 12) =>
  Array.from({ length: count }, (_, index) => centre + (index % 2 ? by : -by));
const unrun = (count) => Array(count).fill(null);

async function finished(...args) {
  const store = await storeWith(...args);
  store.project.config.status = 'completed';
  return store;
}

/** Without the ids and the workspace, which differ from run to run. */
const commands = (project, step) =>
  commandsFor(project, step).map((line) =>
    line.replace(/ --workspace .*/, '').replace(/[\da-f-]{36}/g, 'X'),
  );

describe('iterating on easy cases', () => {
  it('is warned of from a median of 95, for the source that it starts from', async () => {
    const store = await storeWith({ a: around(98), b: around(94, 0), control: around(60) });
    assert.match(tooEasyToIterate(store), /too easy: a already scores 95 or more on 8 of the 8 /);
    assert.equal(tooEasyToIterate(store, store.design.variants[1].key), undefined);
    store.project.config.study = { kind: 'triggers', rivals: [] };
    assert.equal(tooEasyToIterate(store), undefined);
  });

  it('goes by the unsealed cases alone', async () => {
    const { trials } = (await storeWith({ a: unrun(12) })).design;
    const store = await storeWith({ a: trials.map(({ sealed }) => (sealed ? 0 : 95)) });
    assert.match(tooEasyToIterate(store), /8 of the 8 cases that are not held back/);
  });
});

describe('the step after a trigger test', () => {
  const stepAfter = async (wanted, unwanted, isMissed = () => false) => {
    const store = await finished({ a: unrun(wanted + unwanted) });
    const { trials } = store.design;
    trials.forEach(({ testCase }, index) => (testCase.should_trigger = index < wanted));
    const misses = trials.filter(isMissed).map(({ id }) => ({ case_id: id }));
    const triggers = [{ label: 'a', misses, scored_queries: trials.length }];
    const step = afterTriggers(store, { triggers });
    return [step.kind, step.cases, ...commands(store.project, step)];
  };

  it('is more queries while either kind is scarce, and never more than 20', async () => {
    assert.deepEqual(await stepAfter(5, 3), [
      'queries',
      14,
      'assay baseline generate --triggers --extend X --skill X --count 14',
      'assay triggers X --baseline X',
    ]);
    assert.equal((await stepAfter(30, 0))[1], 20);
  });

  it('is an iteration only where it has a miss to learn from', async () => {
    assert.deepEqual(await stepAfter(8, 8), ['keep', null]);
    assert.deepEqual(await stepAfter(8, 8, () => true), ['iterate', null, 'assay iterate id']);
    assert.equal((await stepAfter(8, 8, ({ sealed }) => sealed))[0], 'queries');
  });

  it('names no count of cases for two descriptions that are close', async () => {
    const store = await finished({ a: around(50, 50), b: around(50, -50) });
    store.project.config.study = { kind: 'triggers', rivals: [] };
    assert.match(triggersOf(store).sentence, /no description is clearly better than the rest\.$/);
  });
});

describe('the step after a measurement of parts', () => {
  const [HELPS, HURTS, IDLE, UNSHOWN] = [
    ['helps', 'keep'],
    ['hurts', 'remove'],
    ['unclear', 'optional'],
    ['unclear', 'keep'],
  ];
  const stepAfter = async (score, ...parts) => {
    const store = await finished({ a: around(score) });
    store.project.config.study = { kind: 'segments' };
    const segments = parts.map(([finding, trim], at) => ({
      number: at + 1,
      finding,
      trim,
      tokens: 9,
    }));
    return commands(
      store.project,
      afterParts(store, { segments, whole: {}, skill: { name: 'a' } }),
    );
  };

  it('takes out what hurts, or else what is idle, and tests that', async () => {
    const test = 'assay draft test id';
    assert.deepEqual(await stepAfter(70, IDLE, HURTS), ['assay trim id --remove 2', test]);
    assert.deepEqual(await stepAfter(70, IDLE, UNSHOWN, IDLE), [
      'assay trim id --remove 1,3',
      test,
    ]);
  });

  it('asks for harder cases before it calls a part idle on easy ones', async () => {
    assert.match(
      (await stepAfter(98, IDLE, UNSHOWN)).join('\n'),
      /generate --hard .*\nassay parts X/,
    );
  });

  it('compares the whole skill with none when nothing, or everything, could go', async () => {
    for (const parts of [[HELPS, UNSHOWN], [UNSHOWN], [IDLE, IDLE], [HURTS]])
      assert.deepEqual(await stepAfter(70, ...parts), [
        'assay compare X --baseline X --mode prompt',
      ]);
  });
});

describe("a draft's test", () => {
  it('is explained against the base, even when two sources lead', async () => {
    const store = await finished({ draft: around(60), base: around(70, 0), other: around(71, 0) });
    store.project.config.study = { kind: 'proof', looks: 1, base: store.design.variants[1].key };
    const { differences } = proofOf(store);
    assert.deepEqual(
      [differences.label, differences.cases.map(({ gap }) => gap)],
      ['base', [-11, -11, -11]],
    );
    assert.match(differences.cases[0].why, /^draft lost most/);
  });

  it('gives the gain over the base, when another source decides the outcome', async () => {
    const store = await finished({ draft: around(76), base: around(70, 0), other: around(76, 0) });
    store.project.config.study = { kind: 'proof', looks: 1, base: store.design.variants[1].key };
    assert.match(
      proofOf(store).sentence,
      /against other .* Against base, which it started from, it scores \+6\.0 points/,
    );
  });

  const stepAfter = async (
    own,
    source,
    { text = 'Short.', cases = 3 * own.length, outdated } = {},
  ) => {
    const home = await finished({ a: unrun(cases) }, { texts: { a: 'A text that is longer.' } });
    const draft = await newDraft(home.project, text, {
      method: 'trimmed',
      base: home.design.variants[0].key,
    });
    const store = await finished({ draft: own, a: source });
    store.project.config.study = { kind: 'proof', looks: 1 };
    const step = await afterTest(store, { ...proofOf(store), outdated }, draft);
    return commands(home.project, step).join('; ');
  };

  it('ends in applying a draft that is better, or no worse and either ahead or shorter', async () => {
    const [source, text] = [around(70, 0), 'A text that is a good deal longer still.'];
    assert.equal(await stepAfter(around(76), source, { text }), 'assay draft apply id --draft 1');
    assert.match(await stepAfter(around(70), source), /draft apply/);
    assert.match(await stepAfter(around(70), source, { text }), /draft show/);
    assert.match(await stepAfter(around(73, 5), source, { text }), /draft apply/);
    assert.match(await stepAfter(around(60), source), /draft show/);
    assert.match(
      await stepAfter(around(76), source, { outdated: true }),
      /draft test id --draft 1$/,
    );
  });

  it('asks for a modest amount more when it shows nothing, and at last for none', async () => {
    const open = (own, level, options) => stepAfter(own, around(level, 0, own.length), options);
    assert.match(await open(around(70, 9, 4), 70), /--count 12; assay extend .*; assay draft test/);
    assert.match(
      await open(around(70, 9, 4), 70, { cases: 24 }),
      /^assay draft test id --draft 1$/,
    );
    assert.match(await open(around(97, 2, 4), 97), /generate --hard/);
    assert.match(await open(around(70, 5, 20), 70), /draft test id --draft 1 --repeats 2$/);
    assert.match(await open(around(70, 20, 20), 70), /draft show/);
  });
});
