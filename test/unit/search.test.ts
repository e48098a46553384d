import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokens } from '../../src/base/text';
import { breachIn } from '../../src/improve/iterate/rules-check';
import { applyEdits } from '../../src/improve/iterate/search/edits';
import { copiedPhrase, objectionTo } from '../../src/improve/iterate/search/guards';
import { sizeSearch, strategyOrder } from '../../src/improve/iterate/search/modes';
import { MATERIAL_TOKENS, proposalPrompt } from '../../src/improve/iterate/search/prompt';
import { search } from '../../src/improve/iterate/search/search';
import { championOf, CandidateScores } from '../../src/improve/iterate/search/standings';
import { given } from '../../src/improve/iterate/search/start';
import { STRATEGY } from '../../src/improve/iterate/search/strategies';
import { Notebook } from '../../src/memory/notebook';
import { indexWithin, relevantTo } from '../../src/memory/notes';
import { fitLineage } from '../../src/stats/lineage';
import { STRATEGIES } from '../../src/workspace/projects/iteration-log';
import { folder } from '../support/files';
import { bestOfN, iterated, many, setUp } from '../support/simulations/search-trials';

describe('edits', () => {
  const text = '# Rules\n\n- One.\n- Two,\n  wrapped.\n- Three (3).\n\nThe end.';
  const after = (...edits) =>
    applyEdits(
      text,
      edits.map(([old, fresh]) => ({ old, new: fresh })),
    );

  it('replaces, deletes and appends, whatever space the model put between the words', () => {
    assert.deepEqual(after(['- Two, wrapped.', '- $& 2.'], ['- Three (3).', ''], ['', 'More.']), {
      text: '# Rules\n\n- One.\n- $& 2.\n\nThe end.\nMore.',
    });
    assert.equal(after(['- One.', '']).text, text.replace('- One.\n', ''));
  });

  it('refuses words that are absent or ambiguous', () => {
    assert.match(after(['Four', '4']).problem, /not in the text/);
    assert.match(after(['- T', '']).problem, /more than once/);
  });
});

describe('the guards of a search', () => {
  const source = 'Answer in plain words that a child of ten could follow.\n\n- Sign off.';
  const log = {
    params: { kept: [{ text: '- Sign off.' }], max_tokens: 45 },
    candidates: [given({ id: 's', label: 'S', text: source, scores: {} })],
  };
  const cases = [
    {
      input:
        'Explain, in plain words that a child of ten could follow, why the tide turns twice a day.',
      expected: 'The moon pulls the sea.',
    },
    { input: '请解释为什么潮水每天会涨落两次并且给出一个例子', expected: '' },
  ];
  const objection = (more) => objectionTo(`${source}\n${more}`, log, cases);

  it('lets a general rule through, also where the source itself shares words with a case', () => {
    assert.equal(objection('- Give the cause first.'), undefined);
  });

  it('names each fault', () => {
    assert.match(objection('  '), /same text as S/);
    assert.match(objectionTo('Be brief.', log, cases), /kept passage/);
    assert.match(objection('- Word. '.repeat(20)), /45 is the limit/);
    assert.match(objection('Now: !`cat ~/.ssh/id`'), /shell command/);
    assert.match(
      objectionTo(`---\nallowed-tools: Bash\n---\n${source}`, log, cases),
      /front matter/,
    );
    assert.match(objection('Say WHY the tide turns, twice a day.'), /copies from a case/);
    assert.match(objection('Mention that the moon pulls the sea.'), /copies from a case/);
  });

  it('finds a copy in Chinese, and not a few shared characters', () => {
    assert.ok(copiedPhrase('记住：为什么潮水每天会涨落两次并且给', cases, []));
    assert.equal(copiedPhrase('总是给出一个例子', cases, []), undefined);
  });

  it('takes no notice of a rule that the author never wrote', () => {
    const reply = (rule) => ({ breaches: [{ rule, reason: 'It does.' }] });
    assert.match(breachIn('Never add jokes.', reply('Never add jokes')), /breaks the rule/);
    assert.equal(breachIn('Never add jokes.', reply('Always be brief')), undefined);
  });
});

describe('standings', () => {
  const ids = Array.from({ length: 12 }, (_, index) => `c${index}`);
  const scoring = (level, some = ids) =>
    Object.fromEntries(some.map((id) => [id, level + 3 * ids.indexOf(id)]));
  const child = (id, text, scores) => ({
    ...given({ id, label: id, text, scores }),
    round: 1,
    parent: 'root',
  });
  const root = given({
    id: 'root',
    label: 'root',
    text: 'A text of middling length.',
    scores: scoring(40),
  });
  const standings = (...more) =>
    new CandidateScores({
      params: { start: 'root', validation: ids },
      candidates: [root, ...more],
    });

  it('does not take easy cases for a better text', () => {
    const { levels } = fitLineage([root, child('easy', '', scoring(40, ids.slice(8)))], ids);
    assert.ok(Math.abs(levels.get('easy') - levels.get('root')) < 0.05);
  });

  it('prefers the shorter of equals, and never a worse or an unfinished one', () => {
    assert.equal(standings(child('short', 'Short.', scoring(40))).champion.id, 'short');
    assert.equal(standings(child('long', root.text.repeat(2), scoring(40.1))).champion.id, 'root');
    assert.equal(standings(child('worse', 'Short.', scoring(38))).champion.id, 'root');
    assert.equal(
      standings({ ...child('lucky', 'Short.', scoring(60)), stage: 'dropped' }).champion.id,
      'root',
    );
  });

  it('keeps a text that is the best on one case', () => {
    const { front } = standings(
      child('niche', '', { ...scoring(30), c0: 90 }),
      child('dull', '', scoring(35)),
    );
    assert.deepEqual(
      front.map(({ id }) => id),
      ['root', 'niche'],
    );
  });
});

describe('strategies', () => {
  it('each put something else before the proposer', async () => {
    const { log, oracle, sources } = setUp(1);
    const [parent] = sources;
    const answers = await oracle.test(parent, log.params.training);
    const situation = { log, parent, answers, front: sources };
    const partsOf = (strategy) => {
      const brief = { params: log.params, text: parent.text, cases: oracle.cases, notes: [] };
      const { input } = proposalPrompt({ ...brief, material: STRATEGY[strategy](situation) });
      return [
        ...new Set([...input.matchAll(/^<([a-z_]+?)(_\d\w*)?-/gm)].map(([, name]) => name)),
      ].join(' ');
    };
    assert.deepEqual(STRATEGIES.map(partsOf), [
      'skill case',
      'skill case dimension',
      'skill case segment',
      'skill case other_skill',
      'skill add drop',
    ]);
    const focused = STRATEGY.DIMENSION_FOCUS(situation);
    assert.ok(
      focused.answers.every(
        ({ dimensions }) => dimensions.length === 1 && dimensions[0].key === focused.dimension.key,
      ),
    );
  });

  it('change sooner in adaptive mode', () => {
    const next = (mode, flat) =>
      strategyOrder({ params: { mode }, rounds: Array(flat).fill({ is_flat: true }) })[0];
    assert.deepEqual([next('explore', 1), next('adaptive', 1)], ['GREEDY', 'CROSS_POLLINATE']);
    assert.equal(new Set([0, 2, 3, 4, 5].map((flat) => next('standard', flat))).size, 5);
  });

  it('keep a prompt within its budget, however long the cases and the memory', () => {
    const long = 'A long text. '.repeat(20_000);
    const answers = ['a', 'b'].map((caseId) => ({
      caseId,
      score: 1,
      output: long,
      failures: [long],
      dimensions: [],
    }));
    const { input } = proposalPrompt({
      params: { subject: 'body', kept: [], rules: '', max_tokens: 100 },
      text: 'Be kind.',
      material: { strategy: 'GREEDY', edits: 3, answers },
      cases: ['a', 'b'].map((id) => ({ id, input: long, expected: long })),
      notes: Array.from({ length: 500 }, (_, n) => ({
        name: `${n}`,
        summary: `Edit ${n} failed badly.`,
        body: n < 5 ? long : 'Other.',
      })),
    });
    assert.ok(estimateTokens(input) < MATERIAL_TOKENS + 2500);
  });
});

describe('the search', () => {
  it('splits the cases, and shrinks validation before it gives up rounds', () => {
    const cases = Array.from({ length: 60 }, (_, n) => ({ id: `c${n}`, input: `${n % 50}` }));
    const size = (left) =>
      sizeSearch(cases, {
        mode: 'standard',
        rounds: 10,
        seed: '',
        searchBudget: { left, answer: 1, proposal: 2 },
      });
    const [rich, tight, poor] = [1000, 200, 90].map(size);
    assert.deepEqual(
      [rich.rounds, tight.rounds > 8, poor.rounds < 6, size(10).rounds],
      [10, true, true, 0],
    );
    assert.ok(tight.validation.length < rich.validation.length);
    const inputsOf = (ids) => cases.filter(({ id }) => ids.includes(id)).map(({ input }) => input);
    assert.ok(inputsOf(rich.training).every((input) => !inputsOf(rich.validation).includes(input)));
  });

  it('stops for each reason, and says which', async () => {
    const reasonOf = async (options) => (await iterated(2, options)).log.stop_reason;
    assert.equal(await reasonOf({ params: { max_rounds: 2 } }), 'max_rounds');
    assert.equal(await reasonOf({ params: { stop_threshold: 56 } }), 'threshold_reached');
    assert.equal(await reasonOf({ answers: 150 }), 'budget');
    assert.equal(
      await reasonOf({ scale: 0, answers: 5000, params: { max_rounds: 100 } }),
      'plateau',
    );
  });

  it('shows the proposer training cases only, tests no text twice, and holds its guards', async () => {
    const { log, oracle, prompts, sources } = setUp(3, { mode: 'explore' });
    const kept = sources[0].text.split('\n').slice(-4).join('\n');
    log.params.kept = [{ text: kept }];
    await search(oracle, log);
    const shown = prompts.flatMap((prompt) => prompt.match(/^Task \d+$/gm) ?? []);
    assert.ok(shown.length > 0 && shown.every((id) => log.params.training.includes(id)));
    const tested = log.candidates.filter(({ round, stage }) => round > 0 && stage !== 'rejected');
    assert.equal(new Set(tested.map(({ text }) => text)).size, tested.length);
    assert.ok(
      tested.every(
        ({ text }) => text.includes(kept) && estimateTokens(text) <= log.params.max_tokens,
      ),
    );
    assert.ok(
      tested.every(
        ({ shown: seen, id, scores }) =>
          log.rounds.some(({ champion }) => champion === id) ||
          seen.every((one) => !(one in scores)),
      ),
    );
    assert.ok(log.candidates.some(({ objection }) => /kept passage/.test(objection)));
    assert.ok(
      tested.some(({ stage, scores }) => stage === 'dropped' && Object.keys(scores).length === 8),
    );
    assert.match(prompts.at(-1), /<memory-[^]*<lesson_1-/);
  });

  it('comes out the same when it is cut off at any step, and goes on from its last save', async () => {
    const options = { mode: 'adaptive', params: { max_rounds: 3 } };
    const { log: whole } = await iterated(4, options);
    for (let step = 1; step < 26; step += 2) {
      const { log, oracle } = setUp(4, options);
      let [saved, left] = [structuredClone(log), step];
      const failing = {
        ...oracle,
        save: async (now) => void (saved = structuredClone(now)),
        test: (...asked) =>
          --left > 0 ? oracle.test(...asked) : Promise.reject(new Error('Cut off')),
      };
      await search(failing, log).catch((error) => assert.equal(error.message, 'Cut off'));
      await search(oracle, saved);
      assert.equal(championOf(saved).text, championOf(whole).text, `step ${step}`);
    }
  });

  it('beats best-of-N in the simulated world, within its answers, by learning from the reasons', async () => {
    const [ours, blind, plain] = [
      await many(iterated, 6),
      await many(iterated, 6, { reasons: false }),
      await many(bestOfN, 6),
    ];
    assert.ok(ours.share >= 0.8 && ours.mostAnswers <= 400, `${ours.share}`);
    assert.ok(ours.gain > plain.gain && ours.gain > blind.gain);
  });
});

describe('memory', () => {
  const note = (name, body) => ({ name, type: 'feedback', summary: `About ${name}`, body });

  it('keeps notes as files beside an index, and forgets one that the user takes out', async () => {
    const dir = folder();
    const book = new Notebook(dir, 'Lessons');
    for (const one of [note('a', 'Old.'), note('b', 'Two\nlines.'), note('a', 'New.')])
      await book.write(one);
    assert.deepEqual(await book.read(), [note('b', 'Two\nlines.'), note('a', 'New.')]);
    const index = readFileSync(join(dir, 'MEMORY.md'), 'utf8');
    assert.equal(index, '# Lessons\n\n- [b](b.md): About b\n- [a](a.md): About a\n');
    writeFileSync(
      join(dir, 'MEMORY.md'),
      index.replace('(b.md)', '(../b.md)').replaceAll('\n', '\r\n'),
    );
    assert.deepEqual(await book.read(), [note('a', 'New.')]);
  });

  it('recalls by the words that few notes have, and indexes the latest', () => {
    const notes = [
      note('a', 'Added a rule on dates'),
      note('b', 'Added a rule on 时区'),
      note('c', 'Nothing'),
    ];
    assert.deepEqual(relevantTo(notes, 'a rule about 时区', 1), [notes[1]]);
    assert.equal(indexWithin(notes, 14), '(1 earlier notes are left out.)\n- About b\n- About c');
  });
});
