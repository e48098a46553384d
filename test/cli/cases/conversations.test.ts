import assert from 'node:assert/strict';
import { join } from 'node:path';
import { FAULTS } from '../../../src/simulator/faults';
import { section } from '../../../src/simulator/request';
import { bash, call, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { projectDir, startAssay } from '../../support/assay';
import { filesIn, folder, until, write } from '../../support/files';
import { answerOf, compareOn, messagesOf, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const PARTY = { 'party/SKILL.md': skillFile('party', 'Find out the number of guests.') };
const withCases = (...cases) => folder({ ...PARTY, 'cases.json': { cases } });
const party = (more, id = 'c1') => ({
  id,
  input: `Plan party ${id}.`,
  checks: [{ type: 'contains', value: 'for 12' }],
  ...more,
});
const isUser = ({ system }) => system.startsWith('You play a person');
const ALONE = '--no-control';

/** With the skill it asks first. It plans for as many guests as it has heard of, or else for 12. */
function planner(request) {
  if (request.schema) return undefined;
  if (request.system.includes('guests') && request.turn === 0) return { text: 'How many guests?' };
  return { text: `A menu for ${/(\d+) guests/.exec(request.texts.join())?.[1] ?? 12}.` };
}

describe('a case that is a conversation', () => {
  afterEach(closeApis);

  it('lets a skill that asks first win when the brief holds a fact that the task needs, and only then', async () => {
    const api = await startApi({ intercept: planner });
    const verdictWith = async (brief, value) => {
      const cases = [1, 2, 3, 4, 5, 6].map((n) =>
        party({ user: { brief }, checks: [{ type: 'contains', value }] }, `c${n}`),
      );
      const { json } = await compareOn(api, withCases(...cases), 'party');
      const rowOf = (control) => json.ranking.find((row) => row.control === control);
      assert.deepEqual([rowOf(false).user_turns, rowOf(true).user_turns], [1, 0]);
      return [json.verdict.kind === 'helps', rowOf(false).lift.mean];
    };
    assert.deepEqual(await verdictWith('You expect 30 guests.', 'for 30'), [true, 100]);
    assert.deepEqual(await verdictWith('You like balloons.', 'for 12'), [false, 0]);
  });

  it('tells the simulated user nothing of the expected answer, the checks or the skill, and the judge all that was said', async () => {
    const api = await startApi({ intercept: planner });
    const secret = {
      expected_output: 'EXPECTED',
      description: 'PURPOSE',
      assertions: ['ASSERTED'],
    };
    const cwd = withCases(party({ ...secret, user: { brief: 'You expect 12 guests.' } }));
    const { json } = await compareOn(api, cwd, 'party');
    const ofUser = api.requests.filter(isUser);
    assert.equal(ofUser.length, 3);
    for (const { raw } of ofUser)
      assert.doesNotMatch(raw, /EXPECTED|PURPOSE|ASSERTED|Find out|party questions/);
    assert.equal(new Set(ofUser.map(({ system, model }) => system + model)).size, 1);
    assert.ok(api.answers().every(({ turn, raw }) => turn > 0 || !raw.includes('You expect')));
    assert.equal(json.usage.calls, api.requests.length);

    const judged = api.gradings().filter((one) => !isUser(one));
    assert.equal(new Set(judged.map(({ system }) => system)).size, 1);
    assert.deepEqual(judged.map(({ input }) => section(input, 'conversation')).sort(), [
      '',
      'Assistant:\n    How many guests?\n\nUser:\n    You expect 12 guests.',
    ]);

    const before = api.requests.length;
    const again = await compareOn(api, cwd, 'party');
    assert.deepEqual(
      [api.requests.length, again.json.ranking],
      [before, again.json.ranking.map((row) => ({ ...row, user_turns: row.control ? 0 : 1 }))],
    );
    const rescored = await assay(api, cwd, `rescore ${json.project.id} --rubric code --yes --json`);
    assert.deepEqual([rescored.code, api.requests.length], [0, before + 2]);
    assert.ok(api.requests.slice(before).some(({ input }) => input.includes('How many guests?')));
  });

  it('sends a history and follow-ups as real turns, and leaves no trace of them in the next call', async () => {
    const api = await startApi({ intercept: ({ turn }) => ({ text: `Reply ${turn} for 12.` }) });
    const history = [
      { role: 'user', content: '/help @me' },
      { role: 'assistant', content: 'Noted.' },
    ];
    const cwd = withCases(party({ history, turns: ['And a cake?'] }), party({}, 'c2'));
    await compareOn(api, cwd, 'party', ALONE);
    assert.deepEqual(
      api.requests.map(messagesOf).sort((a, b) => a.length - b.length),
      [
        ['Plan party c2.'],
        ['/help @me', 'Noted.', 'Plan party c1.'],
        ['/help @me', 'Noted.', 'Plan party c1.', 'Reply 1 for 12.', 'And a cake?'],
      ],
    );
    assert.equal(new Set(api.requests.map(({ raw }) => JSON.parse(raw).metadata.user_id)).size, 1);
    const { output, conversation } = await answerOf(api, cwd, 'party');
    assert.deepEqual(
      [output, conversation.map(({ content }) => content)],
      ['Reply 2 for 12.', ['Reply 1 for 12.', 'And a cake?']],
    );
  });

  it("takes the simulated user's failure for an outage, and goes on from the last turn", async () => {
    const api = await startApi({
      intercept: (one) => (isUser(one) ? FAULTS.refusal : planner(one)),
    });
    const cwd = withCases(party({ user: { brief: 'You expect 12 guests.' } }));
    assert.equal((await compareOn(api, cwd, 'party', ALONE)).code, 3);
    const { state, note } = await answerOf(api, cwd, 'party');
    assert.deepEqual([state, note.split(':')[0]], ['unscored', 'USER_FAILED']);
    api.intercept = planner;
    const { json } = await assay(api, cwd, 'run p --yes --json');
    assert.deepEqual(
      [json.ranking[0].avg_score, api.answers().map(({ turn }) => turn)],
      [100, [0, 1]],
    );
  });

  for (const mode of ['prompt', 'agent'])
    it(`buys no finished turn again after a kill, in ${mode} mode`, async () => {
      const replies =
        mode === 'prompt'
          ? [{ text: 'First.' }, { text: 'Second.' }, { text: 'Done, for 12.' }]
          : [
              call('Skill', { skill: 'lab:party' }),
              bash('echo one > a.txt'),
              { text: 'First.' },
              { text: 'Second.' },
              bash('cat a.txt > b.txt'),
              { text: 'Done, for 12.' },
            ];
      const cut = replies.findIndex(({ text }) => text === 'Second.') + 1;
      const api = await startApi({
        intercept: ({ turn }) => (turn === cut ? 'hang' : replies[turn]),
      });
      const cwd = withCases(party({ turns: ['Go on.', 'Finish.'] }));
      const run = startAssay(
        api,
        cwd,
        `compare party -b cases.json --mode ${mode} --name p --no-control --yes`,
      );
      await until(() => api.requests.length > cut);
      run.child.kill('SIGKILL');
      await run.ended;

      const [broken] = api.requests.splice(0).slice(-1);
      api.intercept = scripted(...replies);
      const { json } = await assay(api, cwd, 'run p --yes --json');
      assert.deepEqual([json.ranking[0].avg_score, json.ranking[0].user_turns], [100, 2]);
      assert.deepEqual(
        api.requests.map(({ turn }) => turn),
        [...replies.keys()].slice(cut),
      );
      // The CLI adds its own notes to the first message that it is sent.
      const plain = (request) =>
        messagesOf(request).map((text) =>
          text.replace(/<system-reminder>[^]*<\/system-reminder>\s*/, ''),
        );
      assert.deepEqual(plain(api.requests[0]), plain(broken));
      assert.deepEqual(
        filesIn(projectDir(cwd)).filter((path) => path.includes('unfinished')),
        [],
      );
      if (mode === 'prompt') return;
      const { agent } = await answerOf(api, cwd, 'party');
      assert.deepEqual(
        [agent.skill, agent.changes.map(({ path }) => path)],
        ['chosen', ['a.txt', 'b.txt']],
      );
      assert.deepEqual(
        agent.timeline.filter(({ kind }) => kind === 'user').map(({ text }) => text),
        ['Go on.', 'Finish.'],
      );
    });

  it("has the simulated user answer an agent's questions and approve its plan, with one call at a time", async () => {
    const options = ['A few', 'Many'].map((label) => ({ label, description: label }));
    const agent = scripted(
      call('AskUserQuestion', {
        questions: [{ question: 'How many?', header: 'Guests', multiSelect: false, options }],
      }),
      call('EnterPlanMode', {}),
      ({ work }) => call('Write', { file_path: join(work, 'early.md'), content: 'x' }),
      (_, { texts }) =>
        call('Write', {
          file_path: /\S+\/plans\/\S+\.md/.exec(texts.join('\n'))[0],
          content: 'Buy soup.',
        }),
      call('ExitPlanMode', {}),
      ({ work }) => call('Write', { file_path: join(work, 'menu.md'), content: 'Soup' }),
      { text: 'A menu for 12.' },
    );
    // The history has one reply.
    const api = await startApi({
      intercept: (request) => agent({ ...request, turn: request.turn - 1 }),
    });
    const history = [
      { role: 'user', content: 'We eat no meat.' },
      { role: 'assistant', content: 'Noted.' },
    ];
    const cwd = withCases(party({ history, user: { brief: '12 guests.' } }));
    const { json } = await compareOn(api, cwd, 'party', `${ALONE} --mode agent`);
    const answer = await answerOf(api, cwd, 'party');
    assert.match(messagesOf(api.requests[0]).join(), /We eat no meat[^]*Noted[^]*Plan party/);
    assert.match(outputsOf(answer)[0], /"How many\?"="12 guests\."/);
    assert.deepEqual(
      answer.conversation.map(({ content }) => content),
      ['1. How many?\n- A few: A few\n- Many: Many', '12 guests.', 'Buy soup.', 'Go ahead.'],
    );
    assert.deepEqual(answer.agent.changes, [{ path: 'menu.md', change: 'added' }]);
    assert.deepEqual(
      [answer.output, answer.score, json.ranking[0].user_turns],
      ['A menu for 12.', 100, 2],
    );
    assert.ok(!filesIn(api.home).some((path) => path.includes('plans')));
  });

  it('gives every variant a user in automatic mode when a skill asks first, and none otherwise', async () => {
    const api = await startApi({ intercept: planner });
    const cwd = write(withCases(party({})), {
      'party/SKILL.md': skillFile(
        'party',
        'Ask how many guests are coming before you plan anything.',
      ),
    });
    const turnsIn = async (flags) =>
      (await compareOn(api, cwd, 'party', flags)).json.ranking
        .map(({ user_turns }) => user_turns)
        .sort();
    assert.deepEqual(await turnsIn(''), [null, null]);
    assert.deepEqual(await turnsIn('--mode auto'), [0, 1]);
  });

  it('refuses bad surroundings with their places, before any call', async () => {
    const api = await startApi();
    const cwd = withCases(
      party({ history: [{ role: 'user', content: 'Hello.' }] }),
      party({ mocks: [{ command: 'gh', when: '(', reply: '' }] }, 'c2'),
      party({ network: ['https://example.com/docs'] }, 'c3'),
    );
    const { code, json } = await compareOn(api, cwd, 'party');
    assert.deepEqual([code, api.requests.length], [2, 0]);
    assert.match(
      json.error.message,
      /case c1, history: it ends on the user's turn.*case c2, mocks 1: when: Invalid regular.*case c3, network 1: .* is no host name/,
    );
  });
});
