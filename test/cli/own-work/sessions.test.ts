import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentFolder, call, LOAD, scripted } from '../../support/agent';
import { CLAUDE, closeApis, startApi } from '../../support/api';
import { assay } from '../../support/assay';
import { cases, filesIn, folder, readJson, write } from '../../support/files';
import { OLDEST_CLAUDE } from '../../support/fixtures/oldest-cli';
import {
  CART,
  holdSession,
  INTERRUPT,
  load,
  shop,
  SKILL_BODY,
} from '../../support/fixtures/sessions';
import { addSession, lines, sessionPath, transcript } from '../../support/fixtures/transcripts';
import { commit } from '../../support/git';

const KEY = `ghp_${'q7Zk2Lm9Xw4R'.repeat(3)}`;
const everythingIn = (dir) =>
  filesIn(dir)
    .map((path) => readFileSync(join(dir, path), 'utf8'))
    .join('\n');

describe('usage and cases from sessions', () => {
  afterEach(closeApis);

  for (const [age, command] of [
    ['newest', CLAUDE],
    ['oldest', OLDEST_CLAUDE],
  ])
    it(`are read from what the ${age} supported CLI writes`, async () => {
      const [api, { dir, head }] = [await startApi(), shop()];
      const cart = join(dir, 'src/cart.js');
      const helper = call('Agent', {
        description: 'Review',
        prompt: 'Review.',
        subagent_type: 'general-purpose',
      });
      // The oldest CLI notes no commit, and git's own log has whole seconds.
      await new Promise((resolve) => setTimeout(resolve, 1000));
      const fix = [
        load('changelog'),
        call('Read', { file_path: cart }),
        call('Write', { file_path: cart, content: 'THE OLD ANSWER' }),
      ];
      await holdSession(
        api,
        dir,
        [
          [`Fix ${cart} and record it. My token is ${KEY}`, ...fix],
          ['No, the entry should be in the past tense.'],
          ['/review src/cart.js', INTERRUPT],
          ['/context'],
          ['/ship it'],
          ['Ask a helper.', helper, load('review')],
          ['/compact'],
          ['Once more.', load('missing')],
        ],
        command,
      );
      commit(dir, 'Later work');
      api.requests.length = 0;

      const usage = (await assay(api, dir, 'usage --json')).json;
      const row = (name) => usage.skills.find((one) => one.name === name);
      assert.deepEqual(
        ['changelog', 'review', 'ship', 'translate']
          .map(row)
          .map((one) => [one.uses, one.by_command, one.interrupted, one.sessions]),
        [
          [1, 0, 0, 1],
          [2, 1, 1, 1],
          [1, 1, 0, 1],
          [0, 0, 0, 0],
        ],
      );
      assert.deepEqual(
        [row('missing'), row('translate').listing_tokens, usage.problems],
        [undefined, 8, []],
      );
      const again = await assay(api, dir, 'usage');
      assert.match(again.stdout, /^translate +0 +8 +NEVER, though available$/m);

      const make = 'baseline from-sessions changelog --yes --json';
      const shown = await assay(api, dir, make);
      assert.deepEqual(
        [shown.code, shown.json.error.code, api.requests],
        [2, 'CONFIRMATION_NEEDED', []],
      );
      assert.match(shown.stderr, /Fix src\/cart\.js and record it\. My token is \[secret\]/);
      assert.doesNotMatch(everythingIn(join(dir, 'workspace')), /record it/);
      assert.equal((await assay(api, dir, `${make} --seen 0123456789`)).code, 2);

      const made = await assay(api, dir, `${make} --seen ${shown.json.seen}`);
      const [one, ...others] = made.json.baseline.cases;
      assert.deepEqual([one.repo, one.files, others], [{ path: '.', commit: head }, [], []]);
      assert.match(one.checks[0].text, /past tense/);
      const sent = api.requests.map(({ input }) => input).join('\n');
      const [stored, printed] = [
        everythingIn(join(dir, 'workspace')),
        shown.stderr + shown.stdout + made.stderr + made.stdout,
      ];
      for (const text of [api.requests.map(({ raw }) => raw).join(), stored, printed])
        assert.ok(!text.includes(KEY.slice(4)));
      for (const hidden of [SKILL_BODY, 'THE OLD ANSWER', dir])
        assert.ok(!(sent + JSON.stringify(one)).includes(hidden), hidden);
      if (command !== CLAUDE) return;

      api.intercept = scripted(({ work }) =>
        call('Read', { file_path: join(work, 'src/cart.js') }),
      );
      const run = await assay(api, dir, [
        'compare',
        'changelog',
        '-b',
        made.json.baseline.id,
        '--mode',
        'agent',
        '--yes',
        '--allow-exec',
      ]);
      assert.equal(run.code, 0, run.stderr);
      assert.ok(api.requests.some(({ raw }) => raw.includes(CART.trim())));
      assert.deepEqual((await assay(api, dir, 'usage --all --json')).json.sessions, 1);
    }).timeout(240_000);

  it('say what cannot be rebuilt, and after a pause send only what was seen and not yet bought', async () => {
    const [api, cwd] = [await startApi(), folder()];
    const words = ['alpha', 'beta', 'gamma', 'delta'];
    for (const [index, word] of words.entries())
      addSession(api.home, cwd, word, [lines.slash('log', word)], Date.UTC(2026, 2, 9 - index));
    const lost = {
      missing: 'A photo.',
      can_be_rebuilt: false,
      name: '',
      input: '',
      user_brief: '',
      expected_output: '',
    };
    const usage = { input_tokens: 400_000, output_tokens: 1 };
    api.intercept = (_, count) =>
      count === 1
        ? { usage, structured: { ...lost, needed_files: [], corrections: [], assertions: [] } }
        : undefined;
    const make = 'baseline from-sessions log --yes --budget 0.5 --concurrency 1 --json';
    const paused = await assay(
      api,
      cwd,
      `${make} --seen ${(await assay(api, cwd, make)).json.seen}`,
    );
    assert.equal(paused.json.error.code, 'BUDGET_REACHED');
    assert.match(paused.stderr, /"\/log alpha" could not be rebuilt: A photo\./);

    appendFileSync(
      join(api.home, sessionPath(cwd, 'delta')),
      transcript(cwd, [lines.user('Never seen')]),
    );
    const [, job] = /assay run (\w+)/.exec(paused.json.error.next_step);
    const { file, message } = (await assay(api, cwd, `run ${job} --yes --json`)).json;
    assert.deepEqual(
      api.requests.map(({ input }) => /\/log (\w+)/.exec(input)[1]),
      words.slice(0, 3),
    );
    assert.match(message, /^2 cases .* A photo\. .* has changed or gone since you saw it\.$/);
    assert.equal(
      (await assay(api, cwd, ['baseline', 'accept', file, '--json'])).json.baseline.cases.length,
      2,
    );
  });

  it('make a trigger set with no call, after showing it', async () => {
    const [api, { dir }] = [await startApi(), shop()];
    addSession(api.home, dir, 'one', [
      lines.user(`Note the release ${KEY}`),
      lines.listing('changelog'),
      lines.slash('changelog'),
    ]);
    const make = 'baseline from-sessions changelog --triggers --yes --json';
    const shown = await assay(api, dir, make);
    assert.ok(!existsSync(join(dir, 'workspace')));
    const { baseline } = (await assay(api, dir, `${make} --seen ${shown.json.seen}`)).json;
    assert.deepEqual(
      baseline.cases.map((one) => [one.input, one.should_trigger]),
      [['Note the release [secret]', true]],
    );
    assert.deepEqual(api.requests, []);
    const quoted = await assay(api, dir, ['triggers', 'changelog', '-b', baseline.id, '--dry-run']);
    assert.equal(quoted.code, 0, quoted.stderr);
  });

  it('put the most used skills first in a check, once usage has been read', async () => {
    const [api, { dir }] = [await startApi(), shop()];
    for (const name of ['changelog', 'review', 'translate'])
      write(dir, { [`.claude/skills/${name}/evals/cases.json`]: cases(2) });
    addSession(
      api.home,
      dir,
      'one',
      ['translate', 'review', 'translate'].map((name) => lines.slash(name)),
    );
    const order = async () =>
      (
        await assay(api, dir, 'check changelog review translate --dry-run --json')
      ).json.quote.skills.map(({ name }) => name);
    assert.deepEqual(await order(), ['changelog', 'review', 'translate']);
    await assay(api, dir, 'usage');
    assert.deepEqual(await order(), ['translate', 'review', 'changelog']);
  });

  it("leave the CLI's own counters alone, unless a run needs the user's config", async () => {
    const api = await startApi({ intercept: scripted(LOAD) });
    const config = join(api.home, '.claude/.claude.json');
    const run = () =>
      assay(api, agentFolder(), 'compare tidy -b cases.json --mode agent --no-control --yes');
    assert.equal((await run()).code, 0);
    assert.ok(api.requests.some(({ raw }) => raw.includes('Base directory for this skill')));
    assert.equal(readJson(config).skillUsage, undefined);
    write(api.home, { '.claude/.claude.json': { env: { ANTHROPIC_BASE_URL: api.url } } });
    await run();
    assert.deepEqual(Object.keys(readJson(config).skillUsage), ['lab:tidy']);
  });
});
