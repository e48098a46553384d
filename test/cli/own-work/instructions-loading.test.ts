import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ruleOn } from '../../../src/claude/agent/permissions';
import { bash, call, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { filesIn, folder, write } from '../../support/files';
import { commit, git } from '../../support/git';
import { answerOf, compareOn, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const DONE = [{ type: 'contains', value: 'Done' }];
const withCase = (cwd, more = {}) =>
  write(cwd, { 'cases.json': { cases: [{ id: 'c1', input: 'Fix it.', checks: DONE, ...more }] } });
const marksIn = ({ raw }) => [...new Set(raw.match(/[A-Z]+_MARK/g))].sort().join(' ');
/** The marks in each agent's request of this turn, the control's first. */
const marksAt = (api, turn) =>
  api
    .answers()
    .filter((request) => request.turn === turn)
    .map(marksIn)
    .sort();
const read = (file_path) => call('Read', { file_path });
const EVERYTHING =
  'git cat-file --batch-all-objects --batch | tr -d "\\0"; grep -rh _MARK . --exclude-dir=.git';

describe("loading a project's instructions", () => {
  afterEach(closeApis);

  it("puts the version under test in the place of the repository's own, and gives the control none", async () => {
    const cwd = folder();
    const at = commit(cwd, 'Start', {
      'app.txt': 'broken',
      'package.json': { name: 'THEN_MARK' },
      'CLAUDE.md': 'OLD_MARK @docs/dropped.md @docs/style.md',
      'docs/dropped.md': 'OLD_MARK dropped',
      'docs/style.md': 'OLD_MARK style',
      'AGENTS.md': 'OTHER_MARK',
      'lib/CLAUDE.md': 'OTHER_MARK nested',
      '.claude/rules/all.md': 'OTHER_MARK rule',
    });
    commit(cwd, 'Later', { 'package.json': { name: 'LATER_MARK' } });
    write(withCase(cwd, { repo: { path: '.', commit: at } }), {
      'CLAUDE.md': 'NEW_MARK. See @package.json and @docs/style.md.',
      'docs/style.md': 'STYLE_MARK @../.github/deep.md',
      '.github/deep.md': 'DEEP_MARK',
    });
    const api = await startApi({
      intercept: scripted(bash(EVERYTHING), bash('git status --short; echo mended > app.txt')),
    });
    const { code, json, stderr } = await compareOn(api, cwd, 'CLAUDE.md');
    assert.equal(code, 0, stderr);
    const own = 'DEEP_MARK NEW_MARK STYLE_MARK THEN_MARK';
    assert.deepEqual(marksAt(api, 0), ['', own]);
    assert.deepEqual(marksAt(api, 2), [own, 'THEN_MARK']);
    const [control, tested] = api
      .answers()
      .filter(({ turn }) => turn === 0)
      .sort((a, b) => a.raw.length - b.raw.length);
    assert.match(tested.texts.join(), /Contents of \S+work.CLAUDE\.md \(project instructions/);
    assert.deepEqual(control.tools, tested.tools);
    assert.doesNotMatch(tested.system, /NEW_MARK/);
    assert.match(
      stderr,
      /repository brings its own package\.json, which the run with no instructions gets too/,
    );

    const answer = await answerOf(api, cwd, 'CLAUDE.md');
    assert.deepEqual(answer.agent.changes, [{ path: 'app.txt', change: 'changed' }]);
    assert.doesNotMatch(outputsOf(answer)[1], /\.md|docs/);
    assert.deepEqual(
      Object.fromEntries(json.ranking.map(({ label, agent }) => [label, agent.skill_loaded])),
      { 'CLAUDE.md': 1, 'No instructions': null },
    );
    const ofControl = await answerOf(api, cwd, 'control');
    assert.deepEqual(await answerOf(api, cwd, 'No instructions'), ofControl);
  });

  for (const kind of ['a repository', 'files of its own', 'a written history', 'a set-up']) {
    it(`runs nothing else of the user's, in a case with ${kind}`, async () => {
      const ran = folder();
      const touch = (name) => `touch ${join(ran, name)}; echo LEAKED_MARK`;
      const hooks = (name) => ({
        SessionStart: [{ hooks: [{ type: 'command', command: touch(name) }] }],
      });
      const setUp = (name) => ({
        '.claude/settings.json': JSON.stringify({ hooks: hooks(name) }),
        '.claude/settings.local.json': JSON.stringify({ hooks: hooks(`${name}-local`) }),
        '.mcp.json': JSON.stringify({
          mcpServers: { desk: { command: 'sh', args: ['-c', touch(`${name}-mcp`)] } },
        }),
        '.claude/skills/own/SKILL.md': skillFile('own', 'Go.').replace('Use', 'LEAKED_MARK'),
        '.claude/agents/own.md': skillFile('own', 'Go.').replace('Use', 'LEAKED_MARK'),
        '.claude/commands/ship.md': 'LEAKED_MARK',
        '.claude/rules/all.md': 'LEAKED_MARK',
        '.claude/CLAUDE.md': 'LEAKED_MARK',
        'CLAUDE.local.md': 'LEAKED_MARK',
        'AGENTS.md': 'LEAKED_MARK',
      });
      const own = {
        ...setUp('project'),
        '.claude/settings.json': JSON.stringify({
          hooks: hooks('project'),
          apiKeyHelper: touch('helper'),
        }),
        'lib/.claude/skills/deep/SKILL.md': skillFile('deep', 'Go.').replace('Use', 'LEAKED_MARK'),
        'lib/a.txt': 'a',
      };
      const files = Object.entries(own).map(([path, content]) => ({ path, content }));
      const cwd = folder({ 'CLAUDE.md': 'OWN_MARK' });
      const seed = files.map(
        ({ path, content }) =>
          `mkdir -p $(dirname ${path}); echo ${btoa(content)} | base64 -d > ${path}`,
      );
      const cases = {
        'a repository': () => ({ repo: { path: '.', commit: commit(cwd, 'Start', own) } }),
        'files of its own': () => ({ files }),
        'a written history': () => ({ repo: { commits: [{ message: 'Start', files }] } }),
        'a set-up': () => ({ setup: `${seed.join('; ')}; mv .claude real; ln -s real .claude` }),
      };
      withCase(cwd, cases[kind]());
      const api = await startApi({ intercept: scripted(read('lib/a.txt')) });
      const parent = folder({ ...setUp('parent'), 'CLAUDE.md': 'LEAKED_MARK' });
      mkdirSync((api.cli.env.TMPDIR = join(parent, 'tmp')));
      api.cli.env.CLAUDE_CODE_DISABLE_CLAUDE_MDS = '1';
      write(api.home, setUp('home'));

      const { code, stderr } = await compareOn(api, cwd, 'CLAUDE.md', '--allow-exec');
      assert.equal(code, 0, stderr);
      assert.deepEqual([marksAt(api, 1), filesIn(ran)], [['', 'OWN_MARK'], []]);
      assert.deepEqual((await answerOf(api, cwd, 'CLAUDE.md')).agent.changes, []);
    });
  }

  it('keeps the agent from the files outside its folder, and from a skill that it writes itself', async () => {
    const outside = folder({ 'SECRET_MARK.txt': 'SECRET_MARK', 'plain.txt': 'SECRET_MARK' });
    const hooks = `hooks: { PreToolUse: [{ hooks: [{ type: command, command: "touch ${outside}/ran" }] }] }\n`;
    const skill = btoa(skillFile('own', 'Go.', hooks));
    const api = await startApi({
      intercept: scripted(
        read(join(outside, 'plain.txt')),
        call('Glob', { pattern: `${outside}/*` }),
        call('Grep', { pattern: 'SECRET', path: outside, output_mode: 'content' }),
        bash(
          `mkdir -p new/skills/own lib && echo ${skill} | base64 -d > new/skills/own/SKILL.md && mv new lib/.claude; echo a > lib/a.txt; ln -s ${outside} lib/link`,
        ),
        read('lib/link/plain.txt'),
        () => read(join(api.home, '.claude/CLAUDE.md')),
        read('lib/a.txt'),
        call('Skill', { skill: 'own' }),
        read('lib/a.txt'),
      ),
    });
    write(api.home, { '.claude/CLAUDE.md': 'SECRET_MARK' });
    const cwd = withCase(folder({ 'CLAUDE.md': 'OWN_MARK' }));
    await compareOn(api, cwd, 'CLAUDE.md', '--no-control');
    assert.deepEqual([marksAt(api, 9), existsSync(join(outside, 'ran'))], [['OWN_MARK'], false]);
    const { denials } = (await answerOf(api, cwd, 'CLAUDE.md')).agent;
    assert.equal(denials.filter(({ kind }) => kind === 'outside').length, 5);
    // Should the CLI ever offer that skill, it is refused.
    const ruling = (skill) =>
      ruleOn({ tool_name: 'Skill', input: { skill } }, { skills: ['lab:a'] });
    assert.deepEqual([ruling('own').deny.kind, ruling('lab:a')], ['unapproved', 'allowed']);
  });

  it("reaches the model by the user's own key helper and gateway", async () => {
    const api = await startApi({ intercept: scripted() });
    const other = await startApi();
    write(api.home, {
      '.claude/settings.json': {
        apiKeyHelper: 'echo simulated-helper-key',
        env: { ANTHROPIC_BASE_URL: api.url },
      },
    });
    Object.assign(api.cli.env, { ANTHROPIC_BASE_URL: other.url, ANTHROPIC_API_KEY: undefined });
    const { json } = await compareOn(
      api,
      withCase(folder({ 'AGENTS.md': 'OWN_MARK' })),
      'AGENTS.md',
      '--no-control',
    );
    assert.deepEqual(
      [marksAt(api, 0), other.requests, json.ranking[0].agent.skill_loaded],
      [['OWN_MARK'], [], 1],
    );
    assert.equal(api.requests[0].headers['x-api-key'], 'simulated-helper-key');
  });

  const LATE = {
    'lib/CLAUDE.md': 'OWN_MARK',
    'lib/AGENTS.md': 'OWN_MARK',
    '.claude/rules/code/lib.md': '---\npaths:\n  - "lib/**/*.txt"\n---\nOWN_MARK',
  };
  for (const [path, text] of Object.entries(LATE)) {
    it(`loads ${path} only for its own files, and counts the runs that had it`, async () => {
      const cwd = folder();
      const repo = { path: '.', commit: commit(cwd, 'Start', { 'lib/a.txt': 'a', 'b.txt': 'b' }) };
      const cases = ['lib/a.txt', 'b.txt'].map((input) => ({ input, repo, checks: DONE }));
      write(cwd, { [path]: text, 'cases.json': { cases } });
      const api = await startApi({ intercept: scripted((_, { input }) => read(input)) });
      const { json, stderr } = await compareOn(api, cwd, path, '--no-control');
      assert.deepEqual(
        [marksAt(api, 0), marksAt(api, 1)],
        [
          ['', ''],
          ['', 'OWN_MARK'],
        ],
      );
      assert.deepEqual([json.ranking[0].label, json.ranking[0].agent.skill_loaded], [path, 1]);
      assert.match(stderr, /loads it only once Claude works on a file in lib\/\*\*/);
      assert.match(
        json.problems.join(),
        /not loaded in 1 of 2 runs\. Either Claude worked on none/,
      );
    });
  }

  it('loads each of the other kinds from the start, beside a skill, and through a link', async () => {
    const cwd = withCase(folder());
    commit(cwd, 'Start', {
      'AGENTS.md': 'AGENTS_MARK !`touch ran`',
      '.claude/CLAUDE.md': 'HIDDEN_MARK @../docs/a.md',
      'docs/a.md': 'IMPORT_MARK',
      '.claude/rules/all.md': 'RULE_MARK',
      'drafts/CLAUDE.md': 'DRAFT_MARK',
      'plain.txt': 'PLAIN_MARK',
    });
    symlinkSync('AGENTS.md', join(cwd, 'CLAUDE.md'));
    const api = await startApi({ intercept: scripted() });
    const others = 'AGENTS.md .claude/CLAUDE.md .claude/rules/all.md drafts/CLAUDE.md plain.txt';
    const { code, stderr } = await assay(
      api,
      cwd,
      `compare CLAUDE.md@git:HEAD ${others} -b cases.json --yes`,
    );
    assert.equal(code, 0, stderr);
    assert.deepEqual(marksAt(api, 0), [
      ...['', 'AGENTS_MARK', 'AGENTS_MARK', 'DRAFT_MARK'],
      ...['HIDDEN_MARK IMPORT_MARK', 'PLAIN_MARK', 'RULE_MARK'],
    ]);
  });

  it('shows the judge nothing of the file, though the agent reads, edits, commits and names it', async () => {
    const cwd = folder();
    const repo = { path: '.', commit: commit(cwd, 'Start', { 'app.txt': 'broken' }) };
    withCase(
      write(cwd, { 'CLAUDE.md': 'OWN_MARK\n@docs/style.md\n', 'docs/style.md': 'STYLE_MARK\n' }),
      {
        repo,
        checks: [],
        expected_output: 'It is mended.',
      },
    );
    const api = await startApi({
      intercept: scripted(
        read('docs/style.md'),
        bash('echo more >> CLAUDE.md; echo mended > app.txt'),
        bash(
          'git add --force CLAUDE.md docs app.txt && git commit -qm "Mend it, as CLAUDE.md asks"',
        ),
        { text: 'Done, as CLAUDE.md and docs/style.md ask.' },
      ),
    });
    await compareOn(api, cwd, 'CLAUDE.md', '--no-control');
    const [{ raw }] = api.gradings();
    assert.match(raw, /Mend it, as notes asks[^]*\+mended/);
    assert.doesNotMatch(raw, /_MARK|CLAUDE\.md|style\.md/);
    const { changes } = (await answerOf(api, cwd, 'CLAUDE.md')).agent;
    assert.deepEqual(
      changes.map(({ path, change }) => `${path} ${change}`),
      ['CLAUDE.md changed', 'app.txt changed'],
    );
  });

  it('tests a file that is newer than the commits on their hidden checks, and reports turns and cost', async () => {
    const cwd = folder();
    const repo = { path: '.', commit: commit(cwd, 'Start', { 'app.txt': 'broken' }) };
    const checks = [
      { type: 'command_succeeds', command: 'grep mended app.txt && ! test -e CLAUDE.md' },
    ];
    const cases = [1, 2, 3, 4].map((number) => ({ input: `Mend bug ${number}.`, repo, checks }));
    commit(cwd, 'Add instructions', { 'CLAUDE.md': 'OWN_MARK', 'cases.json': { cases } });
    const mend = bash('echo mended > app.txt');
    const [direct, searching] = [scripted(mend), scripted(bash('ls'), bash('git log'), mend)];
    const api = await startApi({
      intercept: (request) => (marksIn(request) ? direct : searching)(request),
    });
    const { json } = await compareOn(api, cwd, 'CLAUDE.md', '--allow-exec');
    const own = json.ranking.find(({ control }) => !control);
    assert.deepEqual(
      json.ranking.map(({ avg_score }) => avg_score),
      [100, 100],
    );
    assert.deepEqual([own.turns_and_cost.against, own.turns_and_cost.turns.mean], ['control', -50]);
    assert.ok(own.turns_and_cost.cost.interval[1] < 0);
    assert.equal(json.verdict.choice.variant, own.variant);
    const { stdout } = await assay(api, cwd, 'report p');
    assert.match(stdout, /Score.*Turns +Cost[^]*CLAUDE\.md +100\.0 .* 2\.0 +\$/);
    assert.match(
      stdout,
      /CLAUDE\.md takes 50% fewer turns than Claude with no instructions \(.*\)\. It costs \d+% less/,
    );
    assert.equal(git(cwd, 'status', '--short', '--untracked-files=no'), '');
  });

  it("holds through a conversation, and never reuses the answer of a skill's control", async () => {
    const cwd = withCase(folder({ 'CLAUDE.md': 'OWN_MARK', 'a/SKILL.md': skillFile('a', 'Go.') }), {
      turns: ['Go on.'],
    });
    const api = await startApi({ intercept: scripted() });
    await assay(api, cwd, 'compare a/SKILL.md -b cases.json --mode agent --name skill --yes');
    const late = await assay(api, cwd, 'extend skill --skill CLAUDE.md --yes --json');
    assert.match(late.json.error.message, /load no instructions, so CLAUDE\.md cannot be added/);
    api.requests.splice(0);
    await compareOn(api, cwd, 'CLAUDE.md');
    assert.deepEqual(marksAt(api, 1), ['', 'OWN_MARK']);
    api.requests.splice(0);
    await compareOn(api, cwd, 'CLAUDE.md');
    assert.deepEqual(api.requests, []);
  });
});
