import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runSession, userLine } from '../../../src/claude/launch';
import { FAULTS } from '../../../src/simulator/faults';
import { call, scripted, TIDY } from '../../support/agent';
import { closeApis, inTurn, startApi } from '../../support/api';
import { filesIn, folder, write } from '../../support/files';
import { assay } from '../../support/quick-assay';

const setUp = (more = {}) =>
  folder({
    'a.md': 'Be careful.',
    'b.md': 'Be sloppy.',
    'tidy/SKILL.md': TIDY,
    'cases.json': {
      cases: [
        { id: 'c1', input: 'Name a soup.', checks: [{ type: 'contains', value: 'soup' }], ...more },
      ],
    },
  });
const FLAGS = '-b cases.json --no-control --rubric none --concurrency 1 --yes --json';
const SOUP = { text: 'Leek soup.' };
const cellsOf = ({ json }) => json.project.variants.map((key) => json.cases[0].cells[key]);
const statesOf = (run) => cellsOf(run).map(({ state }) => state);
const cachedIn = (cwd) =>
  filesIn(join(cwd, 'workspace')).filter((path) => path.includes('cache/answers')).length;

describe('an outage is never a score', () => {
  afterEach(closeApis);

  for (const [fault, code] of [
    ['empty', 'EMPTY_REPLY'],
    ['errorAsReply', 'ERROR_REPLY'],
    ['safetyFilter', 'SAFETY_FILTER'],
  ])
    it(`leaves a lone skill unscored, uncached and due after ${code}`, async () => {
      const [api, cwd] = [await startApi({ intercept: () => FAULTS[fault] }), setUp()];
      const first = await assay(api, cwd, `compare a.md ${FLAGS} --name lone`);
      assert.deepEqual([first.code, statesOf(first), cachedIn(cwd)], [3, ['unscored'], 0]);
      assert.match(first.json.error.message, new RegExp(code));
      api.intercept = () => SOUP;
      const { json } = await assay(api, cwd, 'run lone --yes --json');
      assert.equal(json.ranking[0].avg_score, 100);
    });

  it('blames a skill for an empty reply only while the model answers, and keeps good answers', async () => {
    const [api, cwd] = [await startApi({ intercept: () => SOUP }), setUp()];
    await assay(api, cwd, `compare a.md ${FLAGS}`);
    api.intercept = () => FAULTS.empty;
    await assay(api, cwd, `compare a.md ${FLAGS} --fresh`);
    const broken = await assay(api, cwd, `compare a.md b.md ${FLAGS} --name both`);
    assert.deepEqual(statesOf(broken), ['scored', 'unscored']);

    api.intercept = ({ system }) => (system === 'Be sloppy.' ? FAULTS.empty : SOUP);
    const mended = await assay(api, cwd, 'run both --yes --json');
    assert.deepEqual([mended.code, statesOf(mended), cachedIn(cwd)], [0, ['scored', 'failed'], 1]);
    assert.deepEqual(statesOf(await assay(api, cwd, 'report both --json')), ['scored', 'failed']);
  });

  it('takes no silence and no error for the choice in a trigger test', async () => {
    const cwd = write(setUp(), { 'q.json': [{ query: 'Tell a joke', should_trigger: false }] });
    for (const fault of ['empty', 'errorAsReply']) {
      const api = await startApi({ intercept: () => FAULTS[fault] });
      const args = 'triggers tidy -b q.json --repeats 1 --yes --json';
      const { code, json } = await assay(api, cwd, args);
      assert.deepEqual([code, json.triggers[0].scored_queries, cachedIn(cwd)], [3, 0, 0]);
    }
  });

  it('grades an agent that ends without a word only while the model answers', async () => {
    const work = { ...call('Write', { file_path: 'note.md', content: 'x' }), ...SOUP };
    const isFirst = ({ turn, input }) => turn === 0 && input !== 'Say OK.';
    const api = await startApi({ intercept: (one) => (isFirst(one) ? work : FAULTS.empty) });
    const cwd = setUp();
    const broken = await assay(api, cwd, `compare tidy --mode agent ${FLAGS} --name mute`);
    assert.deepEqual(statesOf(broken), ['unscored']);
    api.intercept = (one) => (isFirst(one) ? work : one.turn === 0 ? SOUP : FAULTS.empty);
    assert.equal((await assay(api, cwd, 'run mute --yes --json')).json.ranking[0].avg_score, 100);
  });
});

describe('nothing is left out unsaid', () => {
  afterEach(closeApis);

  it('grades all that an agent said, and says which file the judge saw in part', async () => {
    const content = 'A line of an essay that goes on and on and on and on.\n'.repeat(1500);
    const essay = { ...call('Write', { file_path: 'essay.md', content }), ...SOUP };
    const api = await startApi({ intercept: scripted(essay, { text: 'Noted.' }) });
    const checks = [
      { type: 'equals', value: 'Leek soup.' },
      { type: 'assertion', text: 'It has a conclusion' },
    ];
    const cwd = setUp({ checks });
    const run = await assay(api, cwd, `compare tidy --mode agent ${FLAGS} --name essay`);
    assert.match(api.gradings()[0].input, /Leek soup\.\n\nNoted\./);
    assert.ok(cellsOf(run)[0].marks.includes('cut_for_judge'));
    assert.match(run.json.problems.join(), /cut for length before the judge saw them: essay\.md/);
    const { stdout } = await assay(api, cwd, 'result essay tidy c1');
    assert.match(stdout, /judge saw them: essay\.md[^]*^pass .*Leek soup/m);
  });

  it('marks a case that flips between repeats', async () => {
    const api = await startApi({ intercept: inTurn(SOUP, { text: 'Bread.' }, SOUP) });
    const cwd = setUp();
    const run = await assay(api, cwd, `compare a.md ${FLAGS} --repeats 3 --name flips`);
    assert.deepEqual(cellsOf(run)[0].marks, ['flaky']);
    assert.match((await assay(api, cwd, 'report flips')).stdout, /a is flaky on 1 case/);
  });
});

describe("the user's own permission mode", () => {
  afterEach(closeApis);

  it('reaches neither a prompt nor an agent', async () => {
    const settings = { permissions: { defaultMode: 'bypassPermissions' } };
    const home = folder({ '.claude/settings.json': settings });
    const api = await startApi({ home, intercept: () => SOUP });
    const modes = [];
    const onLine = (line) => modes.push(JSON.parse(line).permissionMode ?? []);
    const session = { model: 'sonnet', effort: 'medium', systemPrompt: '' };
    await runSession(api.cli, session, { stdin: userLine('Hi'), timeoutMs: 60_000, onLine });
    assert.deepEqual(modes.flat(), ['default']);

    const outside = join(folder(), 'out.txt');
    api.intercept = scripted(call('Write', { file_path: outside, content: 'x' }), SOUP);
    const run = await assay(api, setUp(), `compare tidy --mode agent ${FLAGS}`);
    assert.deepEqual([run.code, run.json.ranking[0].agent.denials], [0, 1]);
  });
});
