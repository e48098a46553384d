import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import { isErrorReply } from '../../../src/claude/error-reply';
import { withAllMessages } from '../../../src/compare/agent/record';
import { isTainted } from '../../../src/compare/outages';
import { summarise } from '../../../src/compare/report/summary';
import { ResultStore } from '../../../src/compare/result-store';
import { AGENT_SOLVER } from '../../../src/compare/solvers/agent';
import { PROMPT_SOLVER } from '../../../src/compare/solvers/prompt';
import { TRIGGER_SOLVER } from '../../../src/compare/solvers/trigger';
import { checksOf } from '../../../src/formats/checks/read';
import { cutFilesIn, describeWork } from '../../../src/grading/describe-work';
import { flagsOfResult } from '../../../src/grading/flags';
import { runTextCheck } from '../../../src/grading/text-checks';
import { exportReport } from '../../../src/reports/export/export';
import { measurementsIn } from '../../../src/reports/measurements';
import { outageBehind } from '../../../src/runner/retry';
import { runOnTarget } from '../../../src/grading/work-checks';
import { updateProject } from '../../../src/workspace/projects/project';
import { storeWith } from '../../support/fixtures/project';

// The replies here are model-written.
const LIMITED = 'API Error: Rate limit reached';

describe('an error in the place of a reply', () => {
  const BODY = '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}';

  for (const reply of [
    LIMITED,
    `${LIMITED}\n${LIMITED}`,
    `API Error: 529 ${BODY}`,
    BODY,
    'API Error: 529 Overloaded. This is a server-side issue, usually temporary — try again in a moment.',
    'API Error (Request timed out.)',
    'API Error: Connection error.',
    'Claude AI usage limit reached|1798205796',
    "You've hit your limit · resets 3pm (UTC)",
    'Invalid API key · Please run /login',
    'Rate limit exceeded. Please try again later.',
    "API Error: 429 This request would exceed your organization's rate limit of 30,000 input tokens per minute. Please try again later.",
    '{"error":{"message":"Rate limit reached for requests","type":"requests"}}',
    '502 Bad Gateway',
    '请求过于频繁，请稍后再试。',
  ])
    it(`is seen in ${JSON.stringify(reply)}`, () => assert.ok(isErrorReply(reply, 'Name a soup.')));

  for (const reply of [
    '',
    `"${LIMITED}" means that you sent too many requests.`,
    `${LIMITED} means that you sent too many requests.`,
    `${LIMITED}. Add exponential backoff, and cache what you can.`,
    `${LIMITED}\n\nThis comes from the gateway.`,
    `If you see ${LIMITED}, wait.`,
    'API error handling belongs in one place.',
    'API error',
    'Overloaded operators make code hard to read.',
    '{"error":"none"}',
  ])
    it(`is not seen in ${JSON.stringify(reply)}`, () =>
      assert.ok(!isErrorReply(reply, 'Name a soup.')));

  it('is an answer where the case asks for one', () => {
    assert.ok(!isErrorReply(LIMITED, `Copy the last line of this log:\n${LIMITED}`));
    assert.ok(!isErrorReply('429 Too Many Requests', 'Which status does throttling give?'));
    assert.ok(!isErrorReply('API error: no such user.', 'Write an error message.'));
    assert.ok(isErrorReply(LIMITED, 'Which status does throttling give?'));
    assert.ok(!isErrorReply('Service unavailable.', 'Translate: Dienst nicht verfügbar.'));
    assert.ok(isErrorReply('Rate limit exceeded.', 'Raise a ValueError, or fail with an error.'));
  });

  it("is an outage in a judge's or a proposer's call, as an empty reply is, and not in a chat", () => {
    const codeOf = (scenario, text) => outageBehind({ scenario }, { text })?.code;
    assert.deepEqual(
      [codeOf('scoring', LIMITED), codeOf('iterate', '\n'), codeOf('iterate', 'No.')],
      ['ERROR_REPLY', 'EMPTY_REPLY', undefined],
    );
    assert.equal(codeOf('chat', LIMITED), undefined);
  });
});

describe('outages that an earlier release stored as scores', () => {
  const cached = { answer_from: 'other', answer_usd: 0, gradings: 0, gradings_usd: 0 };
  const failed = (code, more = {}) => ({
    score: 0,
    status: 'failed',
    error: `${code}: x`,
    ...more,
  });
  const limited = { score: 0, actual_output: LIMITED };

  async function finished(outcomes, changes = {}) {
    const { project } = await storeWith(outcomes);
    await updateProject(project, { status: 'completed', ...changes });
    return ResultStore.load(project);
  }
  const stateOfA = async (a, b) => {
    const store = await finished({ a: [a], ...(b !== undefined && { b: [b] }) });
    return store.standing(store.slots.find(({ of }) => of.label === 'a')).state;
  };

  it('count no longer', async () => {
    for (const pair of [
      [limited, 80],
      ['EMPTY_ANSWER', undefined],
      ['EMPTY_ANSWER', 'EMPTY_ANSWER'],
      ['EMPTY_ANSWER', limited],
      ['EMPTY_ANSWER', { score: 80, cached }],
      [failed('EMPTY_ANSWER', { cached }), 80],
      [failed('MODEL_REFUSED', { cached }), 80],
      [
        failed('EMPTY_ANSWER', { executed_at: '2026-02-02T00:00:00Z' }),
        { score: 80, executed_at: '2026-01-01T00:00:00Z' },
      ],
    ])
      assert.equal(await stateOfA(...pair), 'unscored', JSON.stringify(pair));
  });

  it("leave the skill's own failures at 0", async () => {
    for (const pair of [
      ['EMPTY_ANSWER', 80],
      [failed('EMPTY_ANSWER', { blamed: true }), { score: 80, cached }],
      [failed('MODEL_REFUSED', { cached, blamed: true }), 80],
    ])
      assert.equal(await stateOfA(...pair), 'failed', JSON.stringify(pair));
    const { problems } = summarise(await finished({ a: ['MODEL_REFUSED'], b: [80] }));
    assert.match(problems.join(), /could not tell the provider's safety filter/);
  });

  it('reopen their project, and give no standing', async () => {
    const store = await finished({ a: [80, 80], control: [limited, limited] });
    const { project, verdict, problems } = summarise(store);
    assert.match(problems.join(), /2 scores came from an outage/);
    assert.deepEqual(
      [project.status, project.stop_reason.code, verdict.kind, store.due(300).length],
      ['interrupted', 'RESULTS_UNSCORED', 'incomplete', 2],
    );
    assert.deepEqual((await measurementsIn(store.project.workspace)).measurements, []);
  });

  it('bring back a skill that a race dropped for them', async () => {
    const gap = { mean: 80, interval: [70, 90] };
    const drops = [{ variant: 'b', round: 1, repeats: 1, by: 'a', gap, risk: 0.01 }];
    const race = { rounds: [['c1'], ['c2']], closed: 1, over: true, drops };
    const store = await finished({ a: [80, null], b: [limited, null] }, { race });
    assert.deepEqual([store.project.config.race.drops, store.due(300).length], [[], 3]);
  });

  it('are not served from the cache', async () => {
    const { trial } = (await storeWith({ a: [80] })).slots[0];
    const ran = (skill, ...steps) => ({
      text: 'x',
      run: { summary: { skill }, transcript: { steps } },
    });
    const [tool, said] = [{ kind: 'tool' }, (text) => ({ kind: 'text', text })];
    for (const [solver, answer, expected] of [
      [PROMPT_SOLVER, { text: '', error: 'EMPTY_ANSWER: x' }, true],
      [PROMPT_SOLVER, { text: '', error: 'MODEL_REFUSED: x' }, true],
      [PROMPT_SOLVER, { text: LIMITED }, true],
      [AGENT_SOLVER, ran('chosen', said('Let me look.'), tool), true],
      [TRIGGER_SOLVER, ran('missed'), true],
      [TRIGGER_SOLVER, ran('missed', said(LIMITED)), true],
      [PROMPT_SOLVER, { text: '', error: 'MODEL_REFUSED: x', blamed: true }, false],
      [PROMPT_SOLVER, { text: 'Leek soup.' }, false],
      [TRIGGER_SOLVER, ran('chosen', tool), false],
    ])
      assert.equal(isTainted(answer, trial, solver), expected, JSON.stringify(answer));
  });
});

describe("an agent's several messages", () => {
  const messages = ['What is in the file?', '{"cause":"fuse"}', 'Noted.'];
  const answer = messages.join('\n\n');
  const passes = (check) => runTextCheck(checksOf({ checks: [check] })[0], answer, messages).passed;

  it('are all checked, and a remark spoils no exact answer', () => {
    assert.ok(passes({ type: 'contains_all', values: ['fuse', 'Noted'] }));
    assert.ok(passes({ type: 'is_json' }));
    assert.ok(passes({ type: 'regex', pattern: '^Noted\\.$' }));
    assert.ok(!passes({ type: 'contains', value: 'fuse', negate: true }));
    assert.ok(!passes({ type: 'equals', value: 'fuse' }));
  });

  it('are not flagged for a question on the way', () => {
    assert.deepEqual(
      flagsOfResult({ actual_output: answer, agent: { messages, changes: [] } }),
      [],
    );
  });

  it('are recovered for a cached run that kept only the last', () => {
    const transcript = { steps: messages.map((text) => ({ kind: 'text', text })) };
    const whole = withAllMessages({ text: 'Noted.', run: { summary: {}, transcript } });
    assert.deepEqual([whole.text, withAllMessages(whole).text], [answer, answer]);
  });
});

describe('what a report warns of', () => {
  it('names the files that were cut for the judge, and no file that only says so', () => {
    const files = {
      'essay.md': 'A line of an essay that goes on.\n'.repeat(3000),
      'one-line.txt': 'x'.repeat(3000),
      'short.md': '[3 more lines cut for length.]\n',
    };
    const after = new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));
    const calls = Array(2000).fill({ tool: 'Read', input: { file_path: 'a' } });
    const work = describeWork({ before: new Map(), after, calls });
    assert.deepEqual(cutFilesIn(work), ['essay.md', 'one-line.txt']);
  });

  it('marks a flaky case in every format, and not the noise of a judge', async () => {
    const store = await storeWith({
      a: [
        [90, 30],
        [71, 68],
      ],
    });
    const { ranking, cases } = summarise(store);
    assert.deepEqual(
      [ranking[0].flaky_cases, cases.map(({ cells }) => Object.values(cells)[0].marks)],
      [['c1'], [['flaky'], []]],
    );
    const as = (format) => exportReport(store, format, { passScore: 70 });
    assert.match(await as('md'), /a is flaky on 1 case/);
    assert.equal((await as('junit')).match(/name="flaky"/g).length, 1);
    assert.deepEqual(
      parse(await as('csv'), { bom: true, columns: true }).map(({ flaky }) => flaky),
      ['true', 'true', 'false', 'false'],
    );
  });

  it('names the versions of the CLI when there are several', async () => {
    const problemsWith = async (...versions) => {
      const a = versions.map((cli_version) => ({ score: 80, cli_version }));
      return summarise(await storeWith({ a })).problems.join();
    };
    assert.match(await problemsWith('2.1.358', '2.1.248'), /CLI \(2\.1\.248 and 2\.1\.358\)/);
    assert.doesNotMatch(await problemsWith('2.1.358', '2.1.358'), /CLI/);
  });
});

describe('a check on the last message', () => {
  it('reads none of the others', () => {
    const messages = ['SAFE', 'Vulnerable.'];
    const passes = (written) => {
      const [check] = checksOf({ checks: [{ ...written, target: 'last_message' }] }, 'agent');
      return runOnTarget(check, messages.join('\n\n'), { messages }).passed;
    };
    assert.ok(!passes({ type: 'equals', value: 'SAFE' }));
    assert.ok(passes({ type: 'contains', value: 'SAFE', negate: true }));
  });
});
