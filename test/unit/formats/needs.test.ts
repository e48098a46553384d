import assert from 'node:assert/strict';
import { summarise } from '../../../src/compare/report/summary';
import { testCase } from '../../../src/formats/case';
import { needsOfCase } from '../../../src/formats/needs/of-case';
import { wantsOfSkill } from '../../../src/formats/needs/of-skill';
import { modeOfSkill } from '../../../src/formats/needs/skill-mode';
import { flagsOfResult } from '../../../src/grading/flags';
import { gatesOf } from '../../../src/reports/gates';
import { storeWith } from '../../support/fixtures/project';

const skill = (body) => `---\nname: a\ndescription: Use for a.\n---\n${body}\n`;

describe("what a skill's wording shows", () => {
  const BODIES = {
    'Answer in one short line.': 'prompt',
    'Prefer small steps:\n```bash\ngit rebase -i main\ngit commit --amend\ngit log -p\n```':
      'prompt',
    'A subagent is a helper. Explain when one is worth its cost.': 'prompt',
    'Summarise the meeting, and save it to notes/summary.md.': 'agent',
    'Create a CHANGELOG.md with one line for each release.': 'agent',
    'Run `${CLAUDE_SKILL_DIR}/scripts/go.py` in a subagent.': 'agent',
    'Today is !`date`.': 'agent',
    'Ask how many guests are coming before you plan anything.': 'prompt conversation',
    'If the date is unclear, ask the user.': 'prompt',
    "Call the desk server's get_ticket tool and report the status.": 'prompt mcp',
    'Use WebFetch to read the listing.': 'agent network',
    'Optionally, use WebFetch to read the listing.': 'prompt',
    'Use git log to answer.': 'agent repository',
    'First load the `pantry` skill with the Skill tool.': 'agent other_skill',
    'For soups, see the `soup` skill instead.': 'prompt',
    'Read [the table](../../references/oven.md).': 'prompt missing_files',
    'Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/temp.sh`.': 'agent missing_files',
    'Run `sh ${CLAUDE_PLUGIN_ROOT}/skills/a/scripts/own.sh`.': 'agent',
    'Write letters as letter.docx.': 'agent documents',
  };
  for (const [body, expected] of Object.entries(BODIES)) {
    it(`is "${expected}" for ${JSON.stringify(body.slice(0, 50))}`, () => {
      const content = skill(body);
      const wants = wantsOfSkill({ content, files: { 'scripts/own.sh': '' } });
      assert.equal([modeOfSkill(content), ...wants.map(({ kind }) => kind)].join(' '), expected);
    });
  }
});

describe('what a case needs', () => {
  const used = (tool, more) => ({ checks: [{ type: 'tool_used', tool, ...more }] });
  const says = (text) => ({ checks: [{ type: 'assertion', text }] });
  const picture = { files: [{ path: 'a.png', base64: 'AA==' }] };
  const CASES = [
    [{}, 'agent', []],
    [{ turns: ['Twelve.'] }, 'agent', ['conversation Twelve. true']],
    [{ mocks: [{ server: 'desk', tool: 'get' }] }, 'agent', ['mcp mcp__desk__get false']],
    [{ mocks: [{ command: 'gh' }] }, 'agent', ['network gh false']],
    [{ setup: 'bash seed.sh' }, 'agent', ['repository bash seed.sh true']],
    [{ setup: 'bash seed.sh' }, 'prompt', ['repository bash seed.sh false']],
    [
      { mocks: [{ server: 'desk', tool: 'get', reply: '1' }] },
      'agent',
      ['mcp mcp__desk__get true'],
    ],
    [{ mocks: [{ command: 'gh', reply: '1' }] }, 'agent', ['network gh true']],
    [{ network: ['example.com'] }, 'agent', ['network example.com true']],
    [{ files: [{ path: 'gone.txt' }] }, 'agent', ['missing_files gone.txt false']],
    [used('mcp__desk__get'), 'prompt', ['mcp mcp__desk__get false']],
    [used('WebFetch', { max: 0 }), 'agent', []],
    [says('letter.docx mentions a kayak'), 'agent', ['documents letter.docx true']],
    [says('letter.docx mentions a kayak'), 'prompt', ['documents letter.docx false']],
    [says('Advises against sending letter.docx'), 'agent', []],
    [picture, 'prompt', ['documents a.png false']],
    [picture, 'agent', ['documents a.png true']],
  ];
  for (const [fields, mode, expected] of CASES) {
    it(`is [${expected}] for ${JSON.stringify(fields)} in ${mode} mode`, () => {
      const needs = needsOfCase(testCase.parse({ id: 'c', input: 'Go.', ...fields }), { mode });
      assert.deepEqual(
        needs.map(({ kind, detail, met }) => `${kind} ${detail} ${met}`),
        expected,
      );
    });
  }
});

describe('answers that the test held back', () => {
  const times = (count, outcome) => Array(count).fill(outcome);
  const asks = (score) => ({ score, actual_output: 'Gladly. How many guests are coming?' });
  const agent = (more) => ({
    skill: 'chosen',
    turns: 1,
    tool_calls: 1,
    denials: [],
    changes: [],
    work: '',
    ...more,
  });
  const offline = (score) => ({
    score,
    agent: agent({ denials: [{ kind: 'network', what: 'Bash gh pr view', reason: '' }] }),
  });
  const OUTCOMES = {
    'all of them failed': [times(10, asks(10)), times(10, 80), 'incomplete conversation'],
    'the rest would win': [
      [...times(15, 95), ...times(5, asks(10))],
      [...times(15, 50), ...times(5, 10)],
      'incomplete conversation',
    ],
    'the control failed as well': [
      times(10, offline(20)),
      times(10, offline(20)),
      'incomplete network',
    ],
    'they had no access to a service': [
      times(10, { score: 10, actual_output: "I don't have access to your Jira instance." }),
      times(10, 80),
      'incomplete network',
    ],
    'they passed, and lost by it': [times(10, offline(75)), times(10, 85), 'incomplete network'],
    'they passed, and won all the same': [times(10, offline(90)), times(10, 70), 'helps'],
    'one stray question changes nothing': [[asks(60), ...times(19, 60)], times(20, 90), 'hurts'],
    'asking was right for everyone': [
      [...times(5, asks(85)), ...times(15, 80)],
      [...times(5, asks(85)), ...times(15, 80)],
      'equivalent',
    ],
    'only the control had to ask': [times(10, 90), times(10, asks(10)), 'helps'],
  };
  for (const [name, [a, control, expected]] of Object.entries(OUTCOMES)) {
    it(`give "${expected}" when ${name}`, async () => {
      const { kind, untestable } = summarise(await storeWith({ a, control })).verdict;
      assert.equal(
        [kind, ...(untestable?.needs ?? []).map((need) => need.kind)].join(' '),
        expected,
      );
    });
  }

  it('let no rival win, and decide no gate', async () => {
    const store = await storeWith({ a: times(10, 80), b: times(10, asks(10)) });
    assert.equal(
      summarise(store).verdict.sentence,
      'No verdict. b cannot be tested fairly here: 10 of its 10 answers needed someone to answer it ("How many guests are coming?"), which this test does not provide.',
    );
    assert.throws(() => gatesOf(store, { failOnRegression: true }), /neither pass nor fail/);
  });

  it('are not those of an agent that did the work and then asked', () => {
    const actual_output = 'Added both words to `CONTEXT.md`.\n\nShould the charge move too?';
    const changes = [{ path: 'CONTEXT.md', change: 'changed' }];
    assert.deepEqual(flagsOfResult({ actual_output, agent: agent({ changes }) }), []);
    assert.deepEqual(flagsOfResult({ actual_output, agent: agent() }), ['asks_question']);
  });
});
