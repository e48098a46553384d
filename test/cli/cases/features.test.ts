import assert from 'node:assert/strict';
import { closeApis, startApi } from '../../support/api';
import { cases, folder } from '../../support/files';
import { LINES, skillWith } from '../../support/lines-world';
import { messagesOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const FOLLOW_UP = 'Now write it again, with comments.';
const isAnswer = ({ schema }) => !schema;

describe('the other features, on cases with surroundings', () => {
  afterEach(closeApis);

  it('races, reuses, rescores, measures and iterates on conversations', async () => {
    const api = await startApi({ world: LINES });
    const cwd = folder({
      '.claude/skills/a/SKILL.md': skillWith('a', 'Be careful', 'Be sloppy'),
      '.claude/skills/b/SKILL.md': skillWith('b', 'Be sloppy'),
      'cases.json': { cases: cases(15).cases.map((one) => ({ ...one, turns: [FOLLOW_UP] })) },
    });
    /** Also gives how many first and second turns it bought. */
    const run = async (args) => {
      api.requests.length = 0;
      const { code, json, stderr } = await assay(api, cwd, `${args} --yes --json`);
      assert.equal(code, 0, stderr);
      const answers = api.requests.filter(isAnswer);
      const second = answers.filter((one) => messagesOf(one).at(-1).includes(FOLLOW_UP)).length;
      return { ...json, turns: [answers.length - second, second] };
    };
    const compare = 'compare a b -b cases.json --no-control --seed 1';
    const raced = await run(`${compare} --race --name raced`);
    assert.deepEqual([raced.turns, raced.ranking[0].label], [[16, 16], 'a']);
    const again = await run(`${compare} --name again`);
    assert.deepEqual(
      [again.turns, again.reused.answers, again.ranking[0].user_turns],
      [[14, 14], 16, 1],
    );

    assert.deepEqual((await run('rescore again --rubric general')).turns, [0, 0]);
    assert.ok(
      api.requests.length === 30 && api.requests.every(({ input }) => input.includes(FOLLOW_UP)),
    );

    const measured = await run('segments a -b cases.json --seed 1');
    assert.ok(measured.turns[0] > 0 && measured.turns[0] === measured.turns[1]);
    assert.ok(measured.segments.find(({ text }) => text.includes('sloppy')).effect < 0);

    const iterated = await run('iterate again --rounds 1');
    assert.ok(iterated.turns[0] > 0 && iterated.turns[0] === iterated.turns[1]);
    const proposal = api.requests.find(({ schema }) => schema?.properties.edits);
    assert.ok(proposal.input.includes(FOLLOW_UP));
  });

  it('generates a brief, a history and stand-ins for a skill that needs them, and no command', async () => {
    const body = `Ask one question at a time, and wait for the user's answer.
Run \`git log\`, \`git diff\` and \`git status\` on the current branch, and save notes.md.
Then call mcp__desk__get_ticket and mcp__desk__close_ticket. The SECRET way.`;
    const api = await startApi({
      intercept: ({ schema }) => {
        if (!schema?.properties.cases?.items.properties.stand_ins) return undefined;
        const stand_ins = [
          {
            name: 'mcp__desk__get_ticket',
            description: 'Reads.',
            parameters: ['id'],
            when: '"a.b"',
            reply: 'Parked.',
          },
        ];
        const commits = [
          { message: 'Start', branch: 'main', files: [{ path: 'a.txt', content: '1' }] },
        ];
        const texts = {
          purpose: 'P',
          name: 'N',
          input: 'Close it.',
          expected_output: 'Closed.',
          user_brief: 'You mean ticket 7.',
        };
        const one = {
          category: 'standard',
          ...texts,
          criteria: ['Closes it'],
          files: [],
          file_checks: [],
          commits,
          stand_ins,
        };
        return { structured: { cases: [{ ...one, setup: 'touch x', network: ['example.com'] }] } };
      },
    });
    const cwd = folder({ '.claude/skills/closer/SKILL.md': skillFile('closer', body) });
    const { json, stderr } = await assay(api, cwd, 'check --cases 1 --yes --json');
    assert.match(api.requests[0].input, /mcp__desk__get_ticket\nmcp__desk__close_ticket/, stderr);
    assert.doesNotMatch(api.requests[0].raw, /SECRET/);
    assert.deepEqual(
      json.skills[0].needs.map(({ kind, met }) => `${kind} ${met}`),
      ['conversation true', 'mcp true', 'repository true'],
    );
    const [one] = (await assay(api, cwd, ['baseline', 'show', 'closer cases', '--json'])).json
      .baseline.cases;
    assert.deepEqual(
      [one.user.brief, one.repo.commits[0].message, one.mocks[0].when, one.setup, one.network],
      ['You mean ticket 7.', 'Start', '"a\\.b"', undefined, undefined],
    );
  });
});
