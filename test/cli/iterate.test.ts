import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { section } from '../../src/simulator/request';
import { closeApis, startApi } from '../support/api';
import { logIn, projectDir, startAssay } from '../support/assay';
import { cases, filesIn, folder, readJson, until } from '../support/files';
import { LINES, skillWith } from '../support/lines-world';
import { assay } from '../support/quick-assay';

const A_FILE = '.claude/skills/a/SKILL.md';
const A = skillWith('a', 'Be careful', 'Be sloppy', 'Show your work').replaceAll('\n', '\r\n');
const isProposal = ({ schema }) => schema?.properties.edits !== undefined;
const keyOf = ({ system, input }) => `${system}\n${input}`;
const editing =
  (...replies) =>
  (request) =>
    isProposal(request) && replies.length > 0
      ? { structured: { diagnosis: 'Scripted.', summary: 'Scripted.', edits: [replies.shift()] } }
      : undefined;

describe('assay iterate', () => {
  let api, compared, sealed, dir, home;
  const run = (args, ...more) => assay(api, dir, [...args.split(' '), ...more, '--json']);
  const file = (path) => readFileSync(join(home, 'iterations', path), 'utf8');
  before(async () => {
    api = await startApi({ world: LINES });
    compared = folder({
      [A_FILE]: A,
      '.claude/skills/b/SKILL.md': skillWith('b', 'Be sloppy', 'Be kind'),
      'cases.json': cases(12),
    });
    const { json } = await assay(
      api,
      compared,
      'compare --seed 1 a b -b cases.json --no-control --name first --yes --json',
    );
    sealed = json.cases.filter((one) => one.sealed).map(({ id }) => `for task ${id.slice(1)}.`);
  });
  beforeEach(() => {
    cpSync(compared, (dir = folder()), { recursive: true });
    home = projectDir(dir);
    Object.assign(api, { intercept: undefined }).requests.splice(0);
  });
  after(closeApis);

  it('goes on past answers that the judge refuses, and guards the proof afterwards', async () => {
    const edits = editing({ old: '', new: '- Poison' }, { old: '- Be sloppy', new: '' });
    let isPoisoned = false;
    api.intercept = (request) => {
      const { system, input, schema } = request;
      if (!schema && system.includes('Poison')) return { text: 'Poisoned.' };
      if (!schema?.properties.scores) return edits(request);
      isPoisoned ||= input.includes('Poisoned.');
      return input.includes('Poisoned.') ? FAULTS.refusal : undefined;
    };
    const { code, json } = await run('iterate first --yes --rounds 2');
    assert.deepEqual([code, isPoisoned], [0, true]);
    assert.match(json.candidates.find(({ label }) => label === '1a').objection, /not be scored/);
    const proof = json.sealed.project_id;
    const [{ id }] = (await run(`report ${proof}`)).json.cases;
    const forged = await run(`override ${proof} draft ${id} --score 100 --note mine`);
    assert.match(forged.json.error.message, /would then prove nothing/);
    assert.match(
      (await run(`project delete ${proof} --yes`)).json.error.message,
      /counts how often the held-back cases/,
    );
    // It refuses before it would ask.
    assert.equal((await run(`project delete ${proof}`)).json.error.code, 'BAD_USAGE');
  });

  it('says what few sealed cases can prove, and spends nothing without consent or a budget for the proof', async () => {
    const asked = await run('iterate first');
    assert.deepEqual([asked.code, asked.json.error.code], [2, 'CONFIRMATION_NEEDED']);
    assert.match(
      asked.stderr,
      /With 4 held-back cases, only a gain of about [\d.]+ points or more could be proved. Add --more-cases 16/,
    );
    const poor = await run('iterate first --yes --budget 0.001');
    assert.match(poor.json.error.message, /set aside for the final test on 4 held-back cases/);
    const { quote } = (await run('iterate first --dry-run --rounds 2')).json;
    assert.ok(quote.calls > quote.answers + quote.gradings && quote.cost_usd > 0);
    assert.deepEqual(
      [api.requests, filesIn(home).filter((path) => path.startsWith('iterations'))],
      [[], []],
    );
  });

  it('names what it locks, and leaves open a passage that the analysis also blames', async () => {
    const claim = (text) => ({
      skill: 'S1',
      text,
      type: 'instruction',
      reason: '',
      dimension: 'total',
    });
    const segments = ['Be careful', 'Be sloppy - Show your work', 'Show your work'].map(claim);
    const weaknesses = [
      { skill: 'S2', text: 'Be sloppy', description: 'skill_S2 errs.', dimension: 'total' },
    ];
    api.intercept = () => ({ structured: { segments, weaknesses } });
    assert.equal((await run('analyze first --yes')).json.issues[0].description, 'b errs.');
    assert.match(
      (await assay(api, dir, 'iterate first --dry-run')).stdout,
      /It keeps 2 passages word for word, which no edit may touch: "Be careful" and "Show your work"\./,
    );
  });

  it('warns first that cases are too easy, with the commands for harder ones', async () => {
    api.world = { ...LINES, base: 99, noise: 0, habits: [] };
    await run('compare a -b cases.json --no-control --name easy --fresh --yes').finally(
      () => (api.world = LINES),
    );
    const { code, stdout } = await assay(api, dir, 'iterate easy --dry-run');
    assert.equal(code, 0);
    assert.match(
      /^Note .*/m.exec(stdout)[0],
      /too easy: a .*assay baseline generate --hard --like \S+ --skill /,
    );
    assert.match((await run('iterate easy')).stderr, /^These cases are too easy/);
  });

  it('tests each candidate under its own text, keeps the sealed cases for the proof, and applies the champion', async () => {
    const { code, json, stderr } = await run('iterate first --yes --rounds 2 --mode adaptive');
    assert.equal(code, 0, stderr);
    assert.deepEqual(
      [json.stop_reason, json.sealed.improved, json.sealed.looks],
      ['max_rounds', true, 1],
    );
    assert.ok(json.sealed.interval[0] > 0 && json.sealed.gain > 15, json.sentence);
    assert.match(json.best.content, /^---\r\nname: a\r\n[^]*Name things well/);
    assert.doesNotMatch(json.best.content, /sloppy|[^\r]\n/);
    assert.equal(json.usage.calls, api.requests.length);

    const isSealed = ({ raw }) => sealed.some((input) => raw.includes(input));
    const proof = api.requests.findIndex(isSealed);
    assert.ok(
      api.requests.findLastIndex(isProposal) < proof && api.requests.slice(proof).every(isSealed),
    );
    assert.equal(api.answers().filter(isSealed).length, 2 * sealed.length);
    const tested = json.candidates.filter(({ round, answers }) => round > 0 && answers > 0);
    assert.ok(tested.length > 1);
    for (const { id, round, answers } of tested) {
      const body = file(`round_${round}/${id}.md`).split('---')[2].replaceAll('\r', '').trim();
      const own = api
        .answers()
        .filter((request) => !isSealed(request) && request.system.trim() === body);
      assert.equal(own.length, answers, id);
    }

    assert.match(file('memory/MEMORY.md'), /\(iteration_1_candidate_1a\.md\): .*became the best/);
    assert.deepEqual(JSON.parse(file('iteration_report.json')).sealed, json.sealed);
    assert.deepEqual((await run('iterate first --show')).json.sealed, json.sealed);
    assert.equal((await run('skill list')).json.skills.length, 2);
    assert.equal((await run('draft show first')).json.provenance.type, 'iterated');
    await run('draft apply first --yes');
    assert.equal(readFileSync(join(dir, A_FILE), 'utf8'), json.best.content);

    // Only a text that has not been tested takes another look.
    writeFileSync((await run('draft show first')).json.draft.file, `${json.best.content}- Hi\r\n`);
    const again = await run('iterate first --yes --rounds 1 --draft 1');
    assert.deepEqual([again.json.iteration, again.json.sealed.looks], [2, 2]);
    assert.match(
      again.stderr + again.json.sentence,
      /these held-back cases 2 times[^]*these held-back cases 2 times/,
    );
    assert.equal(readJson(home, 'iterations/earlier/1/iteration_report.json').iteration, 1);
    assert.match(section(api.requests.findLast(isProposal).input, 'memory'), /became the best/);
  });

  it('ties the proof to the text of the champion, and starts again from it', async () => {
    api.intercept = editing({ old: '- Be sloppy', new: '- Name things well' });
    const first = (await run('iterate first --yes --rounds 1')).json;
    assert.match(first.sentence, /^A proven gain/);
    const drafts = async () => (await run('draft list first')).json.drafts;
    const [{ file: draft, status }] = await drafts();
    assert.equal(status, 'tested: a proven gain · not applied');

    writeFileSync(draft, `${first.best.content}- Be sloppy\r\n`);
    const shown = (await run('iterate first --show')).json;
    const { proof } = (await run(`report ${first.sealed.project_id}`)).json;
    assert.deepEqual(
      [shown.sealed.improved, shown.sealed.outdated, proof.outdated, (await drafts())[0].status],
      [false, true, true, 'edited since its test · not applied'],
    );
    for (const { sentence } of [shown, proof]) assert.match(sentence, /^Draft 1 was edited after/);

    writeFileSync(draft, first.best.content.replaceAll('\r', ''));
    api.requests.splice(0);
    api.intercept = editing({ old: '', new: '- Be sloppy' });
    const { json, stderr } = await run('iterate first --yes --rounds 1');
    assert.match(stderr, /starts from draft 1, the best version so far/);
    assert.match(json.sentence, /^Nothing new: .* draft 1/);
    assert.deepEqual([json.sealed.improved, json.sealed.gain, json.best.draft], [false, null, 1]);
    assert.ok(api.requests.every(({ raw }) => !sealed.some((input) => raw.includes(input))));
    assert.deepEqual(
      (await drafts()).map((one) => one.status),
      [status],
    );
  });

  it('promises no finer a test because it starts from a draft, which has no answers yet', async () => {
    await run('compare a -b cases.json --no-control --name alone --yes');
    const gap = async () => (await run('iterate alone --dry-run')).json.quote.detectable_gap;
    const guessed = await gap();
    api.intercept = editing({ old: '- Be sloppy', new: '- Name things well' });
    assert.equal((await run('iterate alone --yes --rounds 1')).json.best.draft, 1);
    assert.equal(await gap(), guessed);
  });

  it('resumes after a kill in the middle of a round, and buys nothing twice', async () => {
    const SERVED = 9;
    api.intercept = (_, count) => (count > SERVED ? FAULTS.hang : undefined);
    const { child, ended } = startAssay(api, dir, 'iterate first --yes --rounds 2');
    const before = logIn(dir).length;
    await until(() => logIn(dir).length === before + SERVED);
    await until(() => {
      const results = filesIn(home).filter((path) =>
        /^iterations\/round_1\/results\/.*json$/.test(path),
      );
      return (
        results.reduce((calls, path) => calls + (readJson(home, path).scores ? 2 : 1), 1) === SERVED
      );
    });
    child.kill('SIGKILL');
    await ended;
    assert.equal((await run('iterate first --show')).json.status, 'interrupted');

    const bought = new Set(api.requests.splice(0).slice(0, SERVED).map(keyOf));
    api.intercept = undefined;
    const { json } = await run('iterate first --yes');
    assert.deepEqual(
      api.requests.filter((request) => bought.has(keyOf(request))),
      [],
    );
    assert.deepEqual(
      [json.total_rounds, json.sealed.improved, json.usage.calls],
      [2, true, SERVED + api.requests.length],
    );
  });

  it('rejects a copy of a case, a lost passage and a broken rule untested, and then proves nothing', async () => {
    const copied = sealed.includes('for task 1.') ? 2 : 1;
    api.intercept = editing(
      { old: '', new: `Write a function for task ${copied}.` },
      { old: '- Be careful', new: '' },
      { old: 'Words that it lacks', new: '' },
      { old: '', new: '- Tell a joke' },
    );
    const { json } = await run(
      'iterate first --yes --rounds 3',
      '--keep',
      'Be careful',
      '--rule',
      'Never say "joke"',
    );
    const objections = json.candidates.flatMap(({ objection }) => objection ?? []).join('\n');
    assert.match(objections, /copies from a case.*\n.*kept passage.*\n.*breaks the rule/);
    assert.deepEqual(
      [api.answers(), json.sealed.gain, json.sealed.improved, json.best.content],
      [[], null, false, A],
    );
    assert.match(json.sentence, /^No proven gain/);
    assert.ok(
      api.requests
        .filter(isProposal)
        .every(({ input }) => section(input, 'keep_1') && section(input, 'user_rules')),
    );
  });

  it('blames neither the proposer nor a candidate for the empty replies of a broken gateway', async () => {
    api.intercept = () => FAULTS.empty;
    const mute = await run('iterate first --yes --rounds 1');
    assert.deepEqual([mute.code, mute.json.error.code], [3, 'EMPTY_REPLY']);
    api.intercept = ({ schema }) => (schema ? undefined : FAULTS.empty);
    const { code, json } = await run('run first --yes');
    assert.deepEqual([code, json.error.code], [3, 'RESULTS_UNSCORED']);
    assert.match(json.error.message, /EMPTY_REPLY/);
  });

  it('stops at an outage with nothing scored for it, and can then be ended and proved', async () => {
    api.intercept = () => (api.requests.filter(isProposal).length > 1 ? FAULTS.badKey : undefined);
    const stopped = await run('iterate first --yes --rounds 3');
    assert.deepEqual(
      [stopped.code, stopped.json.stop_reason, stopped.json.total_rounds],
      [3, null, 1],
    );
    assert.match(stopped.json.error.next_step, /assay run \w{8}/);
    api.intercept = undefined;
    assert.match(
      (await run('run first --dry-run')).json.quote.notes.join(),
      /goes on with iteration 1/,
    );
    for (const command of ['run first', 'iterate first --finish']) {
      const poor = await run(`${command} --yes --budget 0.0001`);
      assert.match(poor.json.error.message, /too little for the final test/);
    }
    const { json } = await run('iterate first --yes --finish');
    assert.deepEqual(
      [json.stop_reason, json.total_rounds, json.sealed.improved],
      ['manual', 1, true],
    );
  });

  it('writes more sealed cases before any proposal, and keeps within a budget that still pays for the proof', async () => {
    const { quote } = (await run('iterate first --dry-run --rounds 2 --more-cases 3')).json;
    const budget = quote.cost_usd * 1.1;
    // Each edit is new, so that only the budget can end the search.
    api.intercept = editing(
      { old: '- Be sloppy', new: '' },
      ...Array.from({ length: 20 }, (_, n) => ({ old: '', new: `- Be brief ${n}` })),
    );
    const { code, json } = await run(`iterate first --yes --more-cases 3 --budget ${budget}`);
    assert.deepEqual([code, json.stop_reason, json.sealed.cases], [0, 'budget', 7]);
    assert.ok(json.usage.cost_usd <= budget);
    assert.ok(api.requests[0].schema.properties.cases);
    assert.ok(api.requests.filter(isProposal).every(({ raw }) => !raw.includes('for topic')));
  });

  it('works in agent mode, with each candidate loaded as a skill', async () => {
    dir = folder({ [A_FILE]: A, 'cases.json': cases(6) });
    await run('compare --seed 1 a -b cases.json --no-control --mode agent --name agents --yes');
    api.requests.splice(0);
    const { code, json, stderr } = await run('iterate agents --yes --rounds 1');
    assert.equal(code, 0, stderr);
    assert.ok(json.sealed.gain > 15, json.sentence);
    assert.ok(
      api
        .answers()
        .some(({ texts }) =>
          texts.some((text) => /^Base directory[^]*Name things well/.test(text)),
        ),
    );
  });

  it('improves a description against a trigger set, and leaves the body alone', async () => {
    const queries = [
      ...['my', 'the', 'our', 'a', 'his', 'her', 'its'].map((word) => ({
        query: `Alphabetise ${word} keys`,
        should_trigger: true,
      })),
      ...['joke', 'tale'].map((word) => ({ query: `Tell a ${word}`, should_trigger: false })),
    ];
    dir = folder({ [A_FILE]: A, 'queries.json': queries });
    await run('triggers a -b queries.json --name loads --yes');
    const { code, json, stderr } = await run('iterate loads --seed 1 --yes --rounds 1');
    assert.equal(code, 0, stderr);
    assert.match(
      json.best.content,
      /description: .*Helps to write a function\. Also: alphabetise\./,
    );
    assert.ok(json.best.content.endsWith(A.split('---')[2]));
    assert.deepEqual(
      [json.subject, json.sealed.gain > 0, api.gradings().every(isProposal)],
      ['description', true, true],
    );
  });
});
