import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bash, call, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { folder, write } from '../../support/files';
import { commit } from '../../support/git';
import { answerOf, compareOn, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const casesOf = (...inputs) => ({
  'cases.json': {
    cases: inputs.map((input, index) => ({
      id: `c${index + 1}`,
      input,
      checks: [{ type: 'contains', value: 'Done' }],
    })),
  },
});
const KITCHEN = {
  '.claude-plugin/plugin.json': { name: 'kitchen' },
  'skills/hot/baking/SKILL.md': skillFile(
    'bake',
    'OWN TEXT. Read [the table](../../../references/oven.md), or run ${CLAUDE_PLUGIN_ROOT}/scripts/temp.sh.',
  ),
  'skills/pantry/SKILL.md': skillFile('pantry', 'Only lentils, for $ARGUMENTS.'),
  'skills/pantry/evals/evals.json': { evals: [{ prompt: 'HIDDEN CASE' }] },
  'agents/taster.md': skillFile('taster', 'Taste it.'),
  'references/oven.md': 'Bake at 217.',
  'scripts/temp.sh': '#!/bin/sh\ncat "$(dirname "$0")/unit.txt"',
  'scripts/unit.txt': 'Celsius',
  'notes/diary.md': 'UNRELATED',
};

describe('a skill in its home', () => {
  afterEach(closeApis);

  it("has its plugin's files, skills and agents, as they were frozen, and the control has those without it", async () => {
    const cwd = folder({ ...KITCHEN, ...casesOf('How hot?') });
    const api = await startApi({
      intercept: scripted(
        call('Skill', { skill: 'kitchen:pantry' }),
        ({ skill }) =>
          bash(
            `cd ${skill}/../..; cat references/oven.md; scripts/temp.sh; grep -rlE 'OWN TEXT|HIDDEN|UNRELATED' .; sh -c 'touch x'`,
          ),
        call('Skill', { skill: 'kitchen:bake' }),
      ),
    });
    const { stderr } = await compareOn(api, cwd, 'bake', '--mode agent --budget 0.0001');
    assert.match(
      stderr,
      /bake: it comes with the skills and agents taster and pantry, and 3 files/,
    );
    assert.doesNotMatch(stderr, /does not have|seems to need/);
    write(cwd, { 'references/oven.md': 'Bake at 100.' });
    await assay(api, cwd, 'run p --yes --budget 5');
    const [own, control] = [await answerOf(api, cwd, 'bake'), await answerOf(api, cwd, 'control')];
    assert.match(
      outputsOf(own)[1],
      /Bake at 217\.Celsius\.\/skills\/hot\/baking\/SKILL\.md\n.*Read-only/,
    );
    assert.match(outputsOf(control)[1], /Bake at 217\.Celsius.*Read-only/);
    assert.deepEqual(
      [own.agent.skill, outputsOf(control)[2].includes('Unknown skill')],
      ['chosen', true],
    );
    assert.ok(api.requests.every(({ raw }) => raw.includes('kitchen:taster')));

    const cached = async () =>
      (await compareOn(api, cwd, 'bake', '--mode agent --dry-run')).json.quote.cached_calls;
    assert.equal(await cached(), 0);
    write(cwd, { 'references/oven.md': KITCHEN['references/oven.md'] });
    assert.equal(await cached(), 2);
  });

  it('leaves out the cases that lie beside one of its scripts', async () => {
    const cwd = folder({
      '.claude-plugin/plugin.json': { name: 'kitchen' },
      'skills/soup/SKILL.md': skillFile('soup', 'Run ${CLAUDE_PLUGIN_ROOT}/tests/taste.sh.'),
      'tests/taste.sh': 'echo Salty',
      'tests/cases.json': casesOf('Cook.')['cases.json'],
    });
    const args = 'compare soup -b tests/cases.json --mode agent --dry-run';
    const { stdout } = await assay(await startApi(), cwd, args);
    assert.match(stdout, /it comes with 1 file, such as tests\/taste\.sh;/);
  });

  it('runs a case that starts with /name as a command, with its arguments', async () => {
    const soup = { 'skills/soup/SKILL.md': skillFile('soup', 'Borscht for [$ARGUMENTS].') };
    const cwd = folder({
      ...KITCHEN,
      ...soup,
      ...casesOf('/soup winter', '/kitchen:soup spring', '/pantry two'),
    });
    const api = await startApi({ intercept: scripted() });
    await compareOn(api, cwd, 'soup', '--mode agent --no-control');
    const loaded = api.requests.map(
      ({ texts }) => /Borscht.*|Only lentils.*/.exec(texts.join('\n'))?.[0],
    );
    assert.deepEqual(loaded.sort(), [
      'Borscht for [spring].',
      'Borscht for [winter].',
      'Only lentils, for two.',
    ]);
  });

  it('fills in the placeholders of a prompt, and adds the shared texts that it links to', async () => {
    const body =
      'Cook $dish ($ARGUMENTS) for $1, at $2.50, by ${CLAUDE_PLUGIN_ROOT}/references/oven.md in ${CLAUDE_SKILL_DIR}/a.';
    const cwd = folder({
      ...KITCHEN,
      'skills/soup/SKILL.md': skillFile('soup', body, 'arguments: [dish]\n'),
      ...casesOf('/soup "pea soup" two', 'Leeks'),
    });
    const api = await startApi();
    await compareOn(api, cwd, 'soup', '--no-control');
    assert.deepEqual(api.requests.map(({ system }) => system.split('\n')[0]).sort(), [
      'Cook Leeks (Leeks) for $1, at $2.50, by ../../references/oven.md in ./a.',
      'Cook pea soup ("pea soup" two) for two, at $2.50, by ../../references/oven.md in ./a.',
    ]);
    assert.ok(api.requests.every(({ system }) => system.includes('Bake at 217.')));
  });

  it('follows a link to a file of its repository, and asks about one to an ignored or an outside file', async () => {
    const cwd = folder({
      'soup/SKILL.md': skillFile('soup', 'See [a](a.md), [b](b.md) and [c](c.md).'),
      '.gitignore': 'private.md\n',
      'docs/public.md': 'PUBLIC',
      'private.md': 'IGNORED',
      ...casesOf('Cook.'),
    });
    const targets = {
      a: '../docs/public.md',
      b: '../private.md',
      c: join(folder({ 'far.md': 'OUTSIDE' }), 'far.md'),
    };
    for (const [name, target] of Object.entries(targets))
      symlinkSync(target, join(cwd, `soup/${name}.md`));
    commit(cwd, 'Start');
    const api = await startApi();
    const sentWith = async (flags) => {
      const { stderr } = await compareOn(api, cwd, 'soup', `--no-control ${flags}`);
      assert.match(
        stderr,
        /may reach or read these:[^]*private\.md, to which soup\/b\.md is a link/,
      );
      return api.requests.at(-1).system.match(/PUBLIC|IGNORED|OUTSIDE/g);
    };
    assert.deepEqual(await sentWith(''), ['PUBLIC']);
    assert.deepEqual(await sentWith('--allow-exec'), ['PUBLIC', 'IGNORED', 'OUTSIDE']);
  });

  it("runs a plugin's hooks only with consent", async () => {
    const mark = join(folder(), 'ran');
    const hooks = {
      SessionStart: [
        { hooks: [{ type: 'command', command: 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh' }] },
      ],
    };
    const cwd = folder({
      ...KITCHEN,
      'hooks/hooks.json': { hooks },
      'hooks/start.sh': `touch ${mark}`,
      ...casesOf('Cook.'),
    });
    const api = await startApi({ intercept: scripted() });
    const { code, stderr } = await compareOn(api, cwd, 'bake', '--mode agent --no-control');
    assert.match(stderr, /outside any sandbox[^]*kitchen, SessionStart: sh/);
    assert.deepEqual([code, existsSync(mark)], [0, false]);
    await compareOn(api, cwd, 'bake', '--mode agent --no-control --allow-exec');
    assert.ok(existsSync(mark));
  });
});
