import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isOwnSkill } from '../../../src/library/catalogue';
import { OwnCases } from '../../../src/library/baselines/own-cases';
import { record } from '../../../src/library/store-source';
import { SKILLS } from '../../../src/library/skills';
import { portablePath } from '../../../src/system/files';
import { cases, folder, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const skill = (name, body = 'Do it.') =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;
/** A skill in each of these folders, named after it. */
const skillsAt = (...dirs) =>
  Object.fromEntries(dirs.map((dir) => [`${dir}/SKILL.md`, skill(dir.split('/').at(-1))]));
const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' });
const rows = async (list, show) => (await list()).entries.map(show);
const names = (list) => rows(list, ({ name }) => name);

describe('finding every skill', () => {
  it('looks anywhere in the open folder, and groups by plugin or folder', async () => {
    const { list } = await libraryKindWith({
      ...skillsAt('skills/plain', '.agents/skills/shared', '.github/skills/hub'),
      ...skillsAt('plugins/a/b/skills/deep', 'plugins/bare/skills/listed', 'extra/named'),
      'plugins/a/b/.claude-plugin/plugin.json': { name: 'nested' },
      'plugins/bare/agents/helper.md': skill('helper'),
      '.claude-plugin/marketplace.json': {
        plugins: [
          { name: 'bare', source: './plugins/bare' },
          { name: 'picked', source: './extra', skills: ['./named'] },
          { name: 'remote', source: { source: 'github', repo: 'a/b' } },
        ],
      },
      '.claude/commands/ship.md': '# Ship the release\n\nTag it.',
      'docs/skill.md': 'A page about skills.',
      'node_modules/x/SKILL.md': skill('packaged'),
    });
    assert.deepEqual(await rows(list, (one) => `${one.name}: ${one.group} ${isOwnSkill(one)}`), [
      'deep: nested true',
      'helper: bare true',
      'hub: .github/skills true',
      'listed: bare true',
      'named: picked true',
      'plain: skills true',
      'shared: .agents/skills true',
      'ship: .claude/commands true',
    ]);
    assert.equal((await list()).entries.at(-1).description, 'Ship the release');
  });

  it('leaves out what git ignores, but not what Claude Code loads, and runs nothing', async () => {
    const { dir, list } = await libraryKindWith({
      ...skillsAt('skills/kept', 'build/made', '.claude/skills/local', 'inner/own', 'inner/out/x'),
      '.gitignore': 'build/\n.claude/\n',
      'inner/.gitignore': 'out/\n',
    });
    for (const cwd of [dir, join(dir, 'inner')]) {
      git(cwd, 'init');
      git(cwd, 'config', 'core.fsmonitor', `touch ${JSON.stringify(join(dir, 'ran'))}`);
    }
    assert.deepEqual(await names(list), ['kept', 'local', 'own']);
    assert.equal(existsSync(join(dir, 'ran')), false);
  });

  it('sets fixtures, archives and copies aside', async () => {
    const { list } = await libraryKindWith({
      ...skillsAt('skills/test', 'skills/tests/flaky', 'skills/maker', 'skills/maker/assets/toy'),
      ...skillsAt('cmd/testdata/sample', 'tests/probe', 'skills/deprecated/gone', 'skills/twin'),
      '.cursor/skills/twin/SKILL.md': skill('twin'),
      '.codex/skills/twin/SKILL.md': skill('twin', 'Do it otherwise.'),
      'docs/ja/skills/twin/SKILL.md': skill('twin', 'やって。'),
    });
    const found = await rows(list, ({ name, group, setAside }) =>
      [name, name === 'twin' && group, setAside].filter(Boolean).join(' '),
    );
    assert.deepEqual(found.sort(), [
      'flaky',
      'gone archive',
      'maker',
      'probe fixture',
      'sample fixture',
      'test',
      'toy fixture',
      'twin .codex/skills',
      'twin .cursor/skills copy',
      'twin docs/ja/skills copy',
      'twin skills',
    ]);
  });

  it('lists a linked skill once, and follows no link out of the folder', async () => {
    const { dir, list } = await libraryKindWith(skillsAt('skills/a'));
    mkdirSync(join(dir, '.claude/skills'), { recursive: true });
    symlinkSync(join(dir, 'skills/a'), join(dir, '.claude/skills/a'), 'junction');
    symlinkSync(folder(skillsAt('b')), join(dir, 'skills/outside'), 'junction');
    symlinkSync(dir, join(dir, 'skills/loop'), 'junction');
    assert.deepEqual(await names(list), ['a']);
  });

  it('keeps a name for the skill that Claude Code loads', async () => {
    const { dir, entry } = await libraryKindWith({
      ...skillsAt('.claude/skills/a', 'tests/fixtures/b', 'tools/b'),
      'vendor/a/SKILL.md': skill('a', 'Another.'),
      '.claude/commands/a.md': 'A command.',
    });
    assert.equal((await entry('a')).file, join(dir, '.claude/skills/a/SKILL.md'));
    assert.equal((await entry('b')).file, join(dir, 'tools/b/SKILL.md'));
  });

  it('shows the version of an installed plugin that is in use, with one history', async () => {
    const at = (path) => `plugins/cache/shop/${path}`;
    const { dir, library, list, entry } = await libraryKindWith(
      {},
      {
        home: {
          [at('q/1.0/skills/a/SKILL.md')]: skill('a', 'First.'),
          [at('q/2.0/skills/a/SKILL.md')]: skill('a', 'Second.'),
          [at('q/2.0/more/b/SKILL.md')]: skill('b'),
          [at('q/2.0/.claude-plugin/plugin.json')]: { skills: './more' },
          [at('other/1.0/skills/c/SKILL.md')]: skill('c'),
        },
      },
    );
    const install = (path, projectPath) => ({
      installPath: join(library.claudeHome, at(path)),
      projectPath,
    });
    const use = (...installs) =>
      write(library.claudeHome, {
        'plugins/installed_plugins.json': {
          plugins: { 'q@shop': installs, 'other@shop': [install('other/1.0', folder())] },
        },
      });
    const shown = (one) => `${portablePath(library.claudeHome, one.file)} ${isOwnSkill(one)}`;
    use(install('q/2.0', folder()), install('q/1.0'));
    assert.deepEqual(await rows(list, shown), [at('q/1.0/skills/a/SKILL.md false')]);
    const { meta } = await record(library, SKILLS, await entry('a'));
    use(install('q/1.0'), install('q/2.0', dir));
    assert.deepEqual(await rows(list, shown), [
      at('q/2.0/skills/a/SKILL.md false'),
      at('q/2.0/more/b/SKILL.md false'),
    ]);
    assert.equal((await entry('a')).id, meta.id);
  });
});

describe("finding a skill's own cases", () => {
  const PLACES = {
    'plugins/p/skills/soup/evals/evals.json': true,
    'evals/soup/evals.json': true,
    'evals/soup.json': true,
    'tests/p/soup/evals.json': true,
    '.github/evals/soup/evals.json': true,
    'plugins/p/tests/soup/cases.json': true,
    'plugins/p/evals/evals.json': true,
    'plugins/p/evals.json': true,
    'tests/another-plugin/soup/evals.json': false,
    'evals/soup-kitchen/evals.json': false,
    'evals/evals.json': false,
  };
  for (const [path, isOwn] of Object.entries(PLACES)) {
    it(`${isOwn ? 'takes' : 'passes over'} ${path}`, async () => {
      const { dir, library } = await libraryKindWith({
        ...skillsAt('plugins/p/skills/soup'),
        [path]: cases(2),
      });
      const found = await new OwnCases(library).of(
        join(dir, 'plugins/p/skills/soup/SKILL.md'),
        'soup',
      );
      assert.deepEqual(found, isOwn ? [join(dir, path)] : []);
    });
  }

  it("gives a plugin's main skill the cases that name no other", async () => {
    const names = ['plan-a-week', 'soup-for-two', 'cold-soup'];
    const { dir, library } = await libraryKindWith({
      ...skillsAt('kitchen/skills/kitchen'),
      ...skillsAt('kitchen/skills/soup'),
      ...Object.fromEntries(names.map((name) => [`kitchen/evals/${name}/prompt.md`, 'Cook.'])),
    });
    const of = (name) =>
      new OwnCases(library).of(join(dir, `kitchen/skills/${name}/SKILL.md`), name);
    assert.deepEqual(await of('kitchen'), [join(dir, 'kitchen/evals/plan-a-week')]);
    assert.deepEqual(await of('soup'), [join(dir, 'kitchen/evals/soup-for-two')]);
  });

  it('keeps them out of the skill, which would otherwise be handed its answers', async () => {
    const { read } = await libraryKindWith({
      ...skillsAt('skills/soup'),
      'skills/soup/eval.yaml': 'tasks: ["tasks/*.yaml"]',
      'skills/soup/tasks/one.yaml': 'expected: leek',
      'skills/soup/trigger_tests.yaml': 'skill: soup',
      'skills/soup/tests/eval.yaml': 'scenarios: []',
      'skills/soup/tests/fixtures/pot.txt': 'leek',
      'skills/soup/evaluations/one.json': '{}',
      'skills/soup/references/stock.md': 'Simmer.',
    });
    assert.deepEqual(Object.keys((await read('soup')).files), ['references/stock.md']);
  });
});
