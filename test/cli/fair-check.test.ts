import assert from 'node:assert/strict';
import { bash, call } from '../support/agent';
import { closeApis, startApi } from '../support/api';
import { cases, folder, write } from '../support/files';
import { assay } from '../support/quick-assay';

const skill = (name, body, own = undefined) => ({
  '.claude-plugin/plugin.json': { name: 'kitchen' },
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use for ${name} questions.\n---\n${body}\n`,
  ...(own && { [`skills/${name}/evals/evals.json`]: { evals: own } }),
});
const wanting = (value, count = 1, more = {}) =>
  Array.from({ length: count }, (_, n) => ({
    prompt: `Plan meal ${n}.`,
    checks: [{ type: 'contains', value }],
    ...more,
  }));
const brief = (needs) => needs.map(({ kind, detail, met, source }) => [kind, detail, met, source]);

describe('a fair check of a real repository', () => {
  let api;
  const run = async (cwd, args) => {
    const { code, json, stdout, stderr } = await assay(api, cwd, `${args} --json`);
    assert.equal(code, 0, stdout + stderr);
    return json;
  };
  before(async () => void (api = await startApi()));
  beforeEach(() => {
    api.requests.length = 0;
    api.intercept = undefined;
  });
  after(closeApis);

  it("quotes the repository's own plugin on its own cases, skill by skill", async () => {
    const cwd = folder({
      ...skill('soup', 'Name one soup.'),
      'evals/soup/evals.json': cases(2),
      ...skill('menu', 'Use WebFetch to read the prices, and save them to menu.md.'),
      'tests/fixtures/toy/SKILL.md': 'A fixture.',
    });
    const { quote } = await run(cwd, 'check --dry-run --cases 4');
    assert.deepEqual(
      quote.skills.map(({ name, mode, cases: count, needs }) => [name, mode, count, brief(needs)]),
      [
        ['menu', 'agent', 4, [['network', 'WebFetch', false, 'text']]],
        ['soup', 'prompt', 2, []],
      ],
    );
    const [menu, soup] = quote.skills.map(({ cost_usd }) => cost_usd);
    assert.ok(soup > 0 && menu > soup && Math.abs(menu + soup - quote.cost_usd) < 0.001);
    const { stdout } = await assay(api, cwd, 'check skills --dry-run');
    assert.match(
      stdout,
      /menu +agent +15 cases +\$\S+ +Seems to need the network \("WebFetch"\): not provided\./,
    );

    await run(cwd, 'skill edit menu --not-needed network');
    assert.deepEqual((await run(cwd, 'check menu --dry-run')).quote.skills[0].needs, []);
    await run(cwd, 'skill edit menu --not-needed none');
    assert.equal((await run(cwd, 'check menu --list')).skills[0].needs[0].kind, 'network');
  });

  it('checks all the skills of one name, tells them apart, and says a shared note once', async () => {
    const own = { evals: [{ prompt: 'Cook.', patience: 3 }] };
    const at = (dir, name) => ({
      [`${dir}/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Cooks.\n---\nCook as in ${dir}.`,
      [`${dir}/${name}/evals/evals.json`]: { skill_name: name, ...own },
    });
    const cwd = folder({ ...at('east', 'soup'), ...at('west', 'soup'), ...at('west', 'stew') });
    const { stdout } = await assay(api, cwd, 'check soup stew --dry-run');
    assert.match(stdout, /soup \(east\) +prompt[^]*soup \(west\) +prompt[^]*stew +prompt/);
    assert.deepEqual(
      [stdout.match(/patience/g).length, stdout.match(/only a large/g).length],
      [1, 1],
    );
  });

  it('calls a skill that asks first untestable, and gives it a user at the next check', async () => {
    const cwd = folder(skill('party', 'Find out the number of guests.', wanting('Menu', 6)));
    api.intercept = ({ system, schema, raw }) => {
      if (schema) return undefined;
      return {
        text:
          system.includes('guests') && !raw.includes('How many')
            ? 'How many guests?'
            : 'Menu: soup.',
      };
    };
    const [{ finding, lift, needs, warnings, next_step }] = (await run(cwd, 'check --yes')).skills;
    assert.deepEqual([finding, lift], ['untestable', null]);
    assert.deepEqual(brief(needs), [['conversation', 'How many guests?', false, 'answers']]);
    assert.match(next_step.sentence, /^Check it again: .* gives it a simulated user/);
    const { problems } = await run(
      cwd,
      `report ${(await run(cwd, 'project list')).projects[0].id}`,
    );
    assert.deepEqual(warnings.slice(0, problems.length), problems);
    assert.match(problems.join(), /6 answers only asked a question/);
    assert.equal(api.requests.length, 12);
    assert.deepEqual((await run(cwd, 'leaderboard')).boards, []);

    const [again] = (await run(cwd, 'check --yes')).skills;
    assert.deepEqual([again.finding, again.lift.mean], ['unclear', 0]);
    const bought = api.requests.length;
    assert.equal((await run(cwd, 'check --yes')).skills[0].finding, 'unclear');
    assert.equal(api.requests.length, bought);
  });

  it('buys no case that cannot pass, and runs it once it can', async () => {
    const mocked = { mocks: [{ server: 'desk', tool: 'get_ticket' }] };
    const cwd = folder(skill('tickets', 'Report the status.', wanting('parked', 2, mocked)));
    const [row] = (await run(cwd, 'check --dry-run')).quote.skills;
    assert.deepEqual([row.cases, row.cases_left_out, row.cost_usd], [0, 2, 0]);
    const [{ finding, needs }] = (await run(cwd, 'check')).skills;
    assert.deepEqual(
      [finding, brief(needs)],
      ['untestable', [['mcp', 'mcp__desk__get_ticket', false, 'cases']]],
    );
    const { verdict, ranking, left_out } = await run(cwd, 'compare tickets --mode agent');
    assert.deepEqual(
      [verdict.kind, ranking.map(({ avg_score }) => avg_score), left_out.length],
      ['incomplete', [null, null], 2],
    );
    assert.equal(api.requests.length, 0);

    write(
      cwd,
      skill('tickets', 'Be sloppy.', [...cases(6).cases, ...wanting('parked', 2, mocked)]),
    );
    // It does harm on the rest, but they are not the cases that the skill is there for.
    assert.equal((await run(cwd, 'check --yes --mode prompt')).skills[0].finding, 'untestable');
    assert.equal(api.requests.length, 24);
  });

  it('says what was missing when the next step is to mend the skill', async () => {
    const cwd = folder({
      ...skill('party', '', wanting('Menu', 1, { mocks: [{ server: 'desk', tool: 'get' }] })),
      'skills/party/SKILL.md': '---\nname: party\ndescription: Use for: parties\n---\nPlan it.\n',
    });
    const [{ finding, next_step, warnings }] = (await run(cwd, 'check')).skills;
    assert.deepEqual([finding, next_step.action], ['untestable', 'mend']);
    assert.match(warnings.at(-1), /cannot be tested fairly here.*mcp__desk__get/);
  });

  it('does not advise removing a skill that was denied its tools', async () => {
    const cwd = folder(skill('menu', 'Be sloppy. Save the result to menu.md.', cases(6).cases));
    const [{ finding, next_step }] = (await run(cwd, 'check --yes --mode prompt')).skills;
    assert.deepEqual([finding, next_step.action], ['hurts', 'read']);
    assert.match(next_step.sentence, /tested in prompt mode/);
  });

  it('does not force a skill on a case where it should not load', async () => {
    const sum = { prompt: 'Add 2 and 2.', should_trigger: false };
    const cwd = folder(skill('soup', 'Name one soup.', [...wanting('soup', 2), sum]));
    const quoted = async (args) => (await run(cwd, `${args} --dry-run`)).quote;
    const { skills, notes } = await quoted('check');
    assert.equal(skills[0].cases, 2);
    assert.match(notes.join(), /Skipped: 1 case in which the skill should not load/);
    assert.equal((await quoted('check --mode agent')).skills[0].cases, 3);
    assert.match((await quoted('compare soup')).notes.join(), /Prompt mode always gives it/);

    write(cwd, skill('soup', 'Name one soup.', [sum]));
    const { stdout, stderr } = await assay(api, cwd, 'check --dry-run');
    assert.match(
      stdout + stderr,
      /soup is left out\. In all of its cases the skill should not load/,
    );
  });

  it("never gives the control the skill's own files", async () => {
    const listed = { files: ['SKILL.md', 'references/motto.md', 'evals/files/note.txt'] };
    const cwd = folder({
      ...skill(
        'motto',
        'The motto is "quiet otters". See [more](references/motto.md).',
        wanting('otters', 1, listed),
      ),
      'skills/motto/references/motto.md': 'Always say otters.',
      'skills/motto/evals/files/note.txt': 'A plain note.',
    });
    const { problems } = await run(cwd, 'compare motto --yes');
    const control = api.requests.find(({ system }) => !system.includes('otters'));
    assert.match(control.input, /A plain note/);
    assert.doesNotMatch(control.raw, /otters/);
    assert.match(
      problems.join(),
      /SKILL\.md and references\/motto\.md, which is part of the skill/,
    );
  });

  const BLOCKS = {
    other_skill: [() => call('Skill', { skill: 'pantry' }), 'pantry'],
    mcp: [() => call('mcp__desk__get_ticket', {}), 'mcp__desk__get_ticket'],
    network: [() => bash('gh pr view'), 'Bash gh pr view'],
    missing_files: [
      (dir) => call('Read', { file_path: `${dir}/../../references/oven.md` }),
      '../../references/oven.md',
    ],
    repository: [() => bash('git log -1'), 'git log -1'],
    documents: [() => bash('printf "PK\\0\\0" > menu.docx'), 'menu.docx'],
  };
  for (const [kind, [attempt, detail]] of Object.entries(BLOCKS)) {
    it(`finds an agent untestable for want of ${kind}`, async () => {
      const [one] = wanting('lentils');
      const checks = [{ ...one.checks[0], required: true }, 'It names a dish.'];
      const cwd = folder(skill('meal', 'Plan it well.', [{ ...one, checks }]));
      api.intercept = ({ schema, texts, turn }) => {
        const dir = /Base directory for this skill: (.*)/.exec(texts.join('\n'))?.[1];
        return !schema && dir && turn === 1 ? attempt(dir) : undefined;
      };
      const [{ finding, needs }] = (await run(cwd, 'check --mode agent --yes')).skills;
      assert.deepEqual([finding, brief(needs)], ['untestable', [[kind, detail, false, 'answers']]]);
    });
  }

  it('holds back the advice to remove a skill that seems to need more, until that is overruled', async () => {
    const cwd = folder(skill('prices', 'Be sloppy.\nFollow the pantry skill.', cases(8).cases));
    const step = async (args) => {
      const [{ finding, next_step }] = (await run(cwd, args)).skills;
      return `${finding} ${next_step.action}`;
    };
    assert.equal(await step('check --yes'), 'hurts read');
    await run(cwd, 'skill edit prices --not-needed other_skill');
    assert.equal(await step('check --list'), 'hurts iterate');
  });
});
