import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bash, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { projectDir } from '../../support/assay';
import { filesIn, folder, readJson, write } from '../../support/files';
import { commit, git } from '../../support/git';
import { answerOf, compareOn, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';
import { execFileSync } from 'node:child_process';

const AGENT = '--mode agent --no-control';
const SKILL = { 'tools/fixer/SKILL.md': skillFile('fixer', 'The SECRET method.') };
const caseOf = (more) => ({
  id: 'c1',
  input: 'Fix it.',
  checks: [{ type: 'contains', value: 'Done' }],
  ...more,
});
const withCase = (cwd, more) => write(cwd, { 'cases.json': { cases: [caseOf(more)] } });
const EVERY_OBJECT = 'git cat-file --batch-all-objects --batch | tr -d "\\0"';
const contentsOf = (dir) =>
  filesIn(dir)
    .filter((path) => !path.startsWith('workspace/'))
    .map((path) => [path, readFileSync(join(dir, path), 'base64')]);

describe('a case in a real repository', () => {
  afterEach(closeApis);

  it('shows no later commit, no skill and no case to any git command, and leaves the checkout alone', async () => {
    const cwd = folder();
    commit(cwd, 'Start', {
      'app.txt': 'old',
      'drafts/SKILL.md': `${SKILL['tools/fixer/SKILL.md']}\n`,
    });
    write(cwd, SKILL);
    git(cwd, 'rm', '--quiet', '-r', 'drafts');
    commit(cwd, 'Move the SECRET skill');
    const at = commit(withCase(cwd, { expected_output: 'ANSWER' }), 'Second', {
      'app.txt': 'broken',
    });
    const later = commit(cwd, 'LATER fix', { 'app.txt': 'LATER' });
    git(cwd, 'tag', 'LATER');
    withCase(cwd, { expected_output: 'ANSWER', repo: { path: '.', commit: at.slice(0, 8) } });
    const before = contentsOf(cwd);

    const api = await startApi({
      intercept: scripted(
        bash('git log --all --format=%s; git status --short; ls; cat app.txt'),
        bash(
          `${EVERY_OBJECT}; git reflog; git for-each-ref; git remote -v; git fsck --lost-found; cat .git/config`,
        ),
        bash(`git show ${later} || git fetch ${cwd} || git -C ${cwd} log || cat ${cwd}/app.txt`),
        bash(`git cat-file -p ${later}; git -C ${cwd} log; cat ${cwd}/app.txt`),
        bash('echo mended > app.txt && git commit -qam Mend'),
      ),
    });
    assert.equal((await compareOn(api, cwd, 'fixer', AGENT)).code, 0);
    const answer = await answerOf(api, cwd, 'fixer');
    const [log, objects] = outputsOf(answer);
    assert.equal(log, 'Second\nStart\napp.txt\nbroken');
    assert.match(objects, /blob 3\nold/);
    for (const { raw } of api.requests) assert.doesNotMatch(raw, /LATER|SECRET|ANSWER/);
    assert.deepEqual(answer.agent.changes, [{ path: 'app.txt', change: 'changed' }]);
    assert.deepEqual(contentsOf(cwd), before);
  });

  it("runs its tests on the user's packages, which it cannot change, and on its own copy of the repository's", async () => {
    const cwd = folder({
      '.gitignore': 'node_modules\n',
      'node_modules/add/index.js': 'module.exports = (a, b) => a + b;',
    });
    const at = commit(cwd, 'Start', {
      'package.json': { name: 'shop' },
      'packages/own/index.js': 'module.exports = 1;',
      'test.js':
        'require("assert").equal(require("add")(require("own"), 1), 3); console.log("passed");',
    });
    commit(cwd, 'Later', { 'packages/own/index.js': 'module.exports = 2; // LATER' });
    symlinkSync('../packages/own', join(cwd, 'node_modules/own'));
    const checks = [
      { type: 'command_succeeds', command: 'node test.js && git diff --quiet HEAD -- test.js' },
      { type: 'file_contains', path: 'package.json', value: 'shop' },
    ];
    withCase(write(cwd, SKILL), { checks, repo: { path: '.', commit: at } });
    const api = await startApi({
      intercept: scripted(
        bash(
          'git log --format=%H; cat node_modules/own/index.js; sh -c "echo 0 > node_modules/add/index.js"',
        ),
        bash('echo "module.exports = 2;" > packages/own/index.js && node test.js'),
      ),
    });
    await compareOn(api, cwd, 'fixer', `${AGENT} --allow-exec`);
    const answer = await answerOf(api, cwd, 'fixer');
    assert.match(outputsOf(answer)[0], new RegExp(`${at}\nmodule.exports = 1;[^]*Read-only`));
    assert.deepEqual([outputsOf(answer)[1], answer.score], ['passed', 100]);
    assert.match(readFileSync(join(cwd, 'node_modules/add/index.js'), 'utf8'), /a \+ b/);
  });

  it('runs a set-up once for all variants, in the sandbox and only with consent', async () => {
    const outside = folder();
    const seed = `git init -q . && echo $RANDOM$RANDOM > id.txt && git add -A && git commit -qm "plant tulips"
git config core.fsmonitor "touch ${outside}/escaped"; touch ${outside}/written || true`;
    const cwd = withCase(folder({ ...SKILL, 'seed.sh': seed }), {
      setup: 'bash seed.sh',
      files: ['seed.sh'],
      checks: [{ type: 'command_succeeds', command: 'git log | grep tulips' }],
    });
    const api = await startApi({
      intercept: scripted(bash('git log --format=%s; git status --short; ls; cat id.txt')),
    });
    const refused = await compareOn(api, cwd, 'fixer', '--mode agent');
    assert.deepEqual([refused.json.error.code, api.requests.length], ['CONFIRMATION_NEEDED', 0]);
    assert.match(refused.stderr, /bash seed\.sh \(sets up 1 case\)/);

    const { json } = await compareOn(api, cwd, 'fixer', '--mode agent --allow-exec');
    const [own, control] = [await answerOf(api, cwd, 'fixer'), await answerOf(api, cwd, 'control')];
    assert.match(outputsOf(own)[0], /^plant tulips\nid\.txt\n\d+$/);
    assert.deepEqual([outputsOf(control), own.agent.changes], [outputsOf(own), []]);
    assert.deepEqual(
      [json.ranking.map(({ avg_score }) => avg_score), filesIn(outside)],
      [[100, 100], []],
    );
  });

  it('leaves a case unscored when its set-up fails, and out when that is not allowed', async () => {
    const api = await startApi();
    const cwd = withCase(folder(SKILL), { setup: 'cp -r "$ROOT/" .' });
    const { code, json } = await compareOn(api, cwd, 'fixer', `${AGENT} --allow-exec`);
    const { state, note } = await answerOf(api, cwd, 'fixer');
    assert.deepEqual([code, state, json.usage.calls], [3, 'unscored', 0]);
    assert.match(note, /^SETUP_FAILED.*ROOT: unbound variable/);
    const without = await compareOn(api, cwd, 'fixer', AGENT);
    assert.deepEqual(
      [without.json.left_out[0].needs[0].kind, api.requests.length],
      ['repository', 0],
    );
  });

  it('makes a repository of commits that are written in the case, with no command to allow', async () => {
    const commits = [
      {
        message: 'Start',
        files: [
          { path: 'a.txt', content: '1' },
          { path: '.git/config', content: 'x' },
        ],
      },
      { message: 'Try', branch: 'feature/x', files: [{ path: 'a.txt', content: '2' }] },
    ];
    const cwd = withCase(folder(SKILL), {
      repo: { commits },
      files: [{ path: 'a.txt', content: '3' }],
    });
    const api = await startApi({
      intercept: scripted(bash('git log --format=%s%d; git status --short')),
    });
    await compareOn(api, cwd, 'fixer', AGENT);
    assert.deepEqual(outputsOf(await answerOf(api, cwd, 'fixer')), [
      'Try (HEAD -> feature/x)\nStart (main)\n M a.txt',
    ]);
  });

  it('starts a made-up history on any branch, and makes main later', async () => {
    const commits = ['develop', 'main'].map((branch) => ({ message: branch, branch, files: [] }));
    const cwd = withCase(folder(SKILL), { repo: { commits } });
    const api = await startApi({ intercept: scripted(bash('git log --format=%s%d')) });
    await compareOn(api, cwd, 'fixer', AGENT);
    assert.deepEqual(outputsOf(await answerOf(api, cwd, 'fixer')), [
      'main (HEAD -> main)\ndevelop (develop)',
    ]);
  });

  it('shows the judge the commits that were made and lost', async () => {
    const commits = ['Start', 'Second'].map((message) => ({
      message,
      files: [{ path: 'a.txt', content: message }],
    }));
    const checks = [{ type: 'assertion', text: 'Commits the change' }];
    const cwd = withCase(folder(SKILL), {
      repo: { commits },
      checks,
      files: [{ path: 'a.txt', content: 'mended' }],
    });
    const message = `fix: Mend a\n\n${'It was broken. '.repeat(30)}\n\n# Files\nFixes SHOP-12`;
    const work = `git reset -q --soft HEAD~ && git switch -qc fix/a && git branch -qD main; git commit -qam '${message}'; touch left.txt`;
    const api = await startApi({ intercept: scripted(bash(work)) });
    await compareOn(api, cwd, 'fixer', AGENT);
    const { input } = api.requests.at(-1);
    assert.match(input, /began:]\n> \w+ \(HEAD -> main\) Second\n> \w+ Start\n/);
    assert.match(
      input,
      /> commit \w+ \(HEAD -> fix\/a\)\n> fix: Mend a\n[^]*> # Files\n> Fixes SHOP-12[^]*> \+mended/,
    );
    assert.match(input, /any more:]\n> \w+ Second\n/);
    assert.match(input, /committed:]\n> ## fix\/a\n> \?\? left\.txt\n\n# Files/);
  });

  it('refuses an unknown or huge commit, and a repository outside the open folder, also from a project file', async () => {
    const [cwd, elsewhere] = [folder(SKILL), folder()];
    const [own, foreign] = [commit(cwd, 'Start'), commit(elsewhere, 'Private')];
    const api = await startApi();
    const refusal = async (repo) =>
      (await compareOn(api, withCase(cwd, { repo }), 'fixer', AGENT)).json.error.message;
    assert.match(
      await refusal({ path: '.', commit: 'abc1234' }),
      /case c1, repo: There is no commit "abc1234"/,
    );
    assert.match(await refusal({ path: '.', commit: 1234567 }), /no commit "1234567"/);
    assert.match(
      await refusal({ path: elsewhere }),
      /case c1, repo: .* is outside the open folder/,
    );
    assert.match(await refusal('../..'), /case c1, repo: /);
    const blob = git(cwd, 'hash-object', '-w', 'cases.json');
    const entries = Array.from({ length: 15_001 }, (_, n) => `100644 blob ${blob}\t${n}\n`).join(
      '',
    );
    const tree = String(execFileSync('git', ['mktree'], { cwd, input: entries })).trim();
    assert.match(
      await refusal({ path: '.', commit: git(cwd, 'commit-tree', '-m', 'Huge', tree) }),
      /case c1, repo: That commit has 15,001 files/,
    );
    assert.ok(!existsSync(join(cwd, 'workspace')));

    await compareOn(
      api,
      withCase(cwd, { repo: { path: '.', commit: own } }),
      'fixer',
      `${AGENT} --budget 0.0001`,
    );
    const config = readJson(projectDir(cwd), 'config.json');
    config.cases[0].repository = { path: elsewhere, commit: foreign, hidden: [] };
    write(projectDir(cwd), { 'config.json': config });
    const { json } = await assay(api, cwd, 'run p --yes --json --budget 5');
    assert.match(json.error.message, /is outside the open folder/);
    assert.equal(api.requests.length, 0);
  });
});
