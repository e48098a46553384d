import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SKILLS } from '../../../src/library';
import { closeApis, startApi } from '../../support/api';
import { folder, write } from '../../support/files';
import { commit } from '../../support/git';
import { skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

describe("a project's instructions in the library", () => {
  let api;
  const json = async (cwd, command) => (await assay(api, cwd, `${command} --json`)).json;
  before(async () => (api = await startApi()));
  after(closeApis);

  it('lists each by its path, once, and leaves out what only looks like one', async () => {
    const cwd = folder();
    const own = [
      '.claude/CLAUDE.md',
      '.claude/rules/api/errors.md',
      'AGENTS.md',
      'lib/CLAUDE.md',
      'tests/CLAUDE.md',
    ];
    const others = [
      'docs/agents.md',
      'node_modules/a/CLAUDE.md',
      'skills/a/AGENTS.md',
      'build/CLAUDE.md',
    ];
    commit(cwd, 'Start', {
      ...Object.fromEntries([...own, ...others].map((path) => [path, `The text of ${path}`])),
      'skills/a/SKILL.md': skillFile('a', 'Go.'),
      '.gitignore': '.claude\nbuild\n',
    });
    symlinkSync('AGENTS.md', join(cwd, 'CLAUDE.md'));
    symlinkSync(join(folder({ 'secret.md': 'Secret' }), 'secret.md'), join(cwd, 'lib/AGENTS.md'));
    const { skills } = await json(cwd, 'skill list');
    assert.deepEqual(
      skills.map(({ name, type }) => `${name} ${type}`).sort(),
      [...own.map((name) => `${name} instructions`), 'a skill'].sort(),
    );
  });

  it('takes in what Claude Code would import, and no secret, setting or outside file', async () => {
    const cwd = folder();
    const skipped = ['span', 'fence', 'comment', 'mail', 'linked'];
    const text = `@team, \`@span.md\` <!-- @comment.md --> me@mail.md [a](linked.md)
\`\`\`
@fence.md
\`\`\`
See **@bold.md**, @a\\ b.md#part and @d/1.md. @CLAUDE.md @.env @.claude/settings.json @../out.md @~/own.md`;
    commit(cwd, 'Start', {
      ...Object.fromEntries([...skipped, 'bold', 'a b'].map((name) => [`${name}.md`, name])),
      ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`d/${n}.md`, `@${n + 1}.md @1.md`])),
      'CLAUDE.md': text,
      '.claude/settings.json': {},
    });
    const { body, warnings } = await SKILLS.readPath(
      join(write(cwd, { '.env': 'KEY=1' }), 'CLAUDE.md'),
    );
    assert.deepEqual(Object.keys(body.files), [
      'bold.md',
      'a b.md',
      'd/1.md',
      'd/2.md',
      'd/3.md',
      'd/4.md',
    ]);
    assert.match(
      warnings.join(),
      /without \.env, \.claude\/settings\.json, \.\.\/out\.md and ~\/own\.md/,
    );
  });

  it("restores a version with its pages, and leaves the project's own files as they are", async () => {
    const [file, cwd] = ['.claude/CLAUDE.md', folder()];
    const state = (mark) => ({
      [file]: `${mark} @../docs/style.md @../package.json`,
      'docs/style.md': mark,
      'package.json': mark,
    });
    commit(cwd, 'Start', state('old'));
    await json(cwd, `skill import ${file}`);
    await json(write(cwd, state('new')), `skill import ${file}`);
    const { code, stderr } = await assay(api, cwd, `skill restore ${file}@v1 --yes`);
    assert.equal(code, 0, stderr);
    assert.deepEqual(
      Object.keys(state('')).map((path) => readFileSync(join(cwd, path), 'utf8').slice(0, 3)),
      ['old', 'old', 'new'],
    );
  });

  it('asks for no description, and finds an import that leads nowhere', async () => {
    const cwd = folder({
      'CLAUDE.md': 'Ask @team.\n\nSee @docs/gone.md and @here.md.',
      'here.md': 'Here',
    });
    const [{ findings }] = (await json(cwd, 'skill lint')).skills;
    assert.deepEqual(
      findings.map(({ line, message }) => [line, message]),
      [[3, 'docs/gone.md does not exist.']],
    );
  });
});
