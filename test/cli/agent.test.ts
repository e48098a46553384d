import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { agentFolder, bash, call, LOAD, scripted, SORT, TIDY } from '../support/agent';
import { closeApis, startApi } from '../support/api';
import { assay, resultsIn, startAssay } from '../support/assay';
import { cases, folder, until, write } from '../support/files';

const COMPARE = [
  'compare',
  'tidy',
  '-b',
  'cases.json',
  '--mode',
  'agent',
  '--name',
  'p',
  '--json',
  '--yes',
];
const compare = (api, cwd, ...more) => assay(api, cwd, [...COMPARE, '--no-control', ...more]);
const resultOf = async (api, cwd, variant = 'tidy') =>
  (await assay(api, cwd, ['result', 'p', variant, 'c1', '--json'])).json.result;
const sent = (api) => api.requests.map(({ raw }) => raw).join('\n');
const denialsOf = ({ agent }) => agent.denials.map(({ kind }) => kind);
const withFields = (lines) => TIDY.replace('name: tidy', () => `name: tidy\n${lines}`);

describe('agent mode, through the real CLI', () => {
  afterEach(closeApis);

  it('has a skill load, read its reference, edit a fixture and pass its checks', async () => {
    const api = await startApi({
      intercept: scripted(
        LOAD,
        ({ skill }) => call('Read', { file_path: `${skill}/references/rules.md` }),
        ({ work }) => call('Read', { file_path: `${work}/app.conf` }),
        ({ work }) =>
          call('Edit', {
            file_path: `${work}/app.conf`,
            old_string: 'b=2\na=1',
            new_string: 'a=1\nb=2',
          }),
        bash('echo sorted > log.txt'),
      ),
    });
    const cwd = agentFolder({
      checks: [
        { type: 'command_succeeds', command: 'sort -c app.conf' },
        { type: 'file_exists', path: 'log.txt' },
        { type: 'tool_used', tool: 'Edit' },
        { type: 'tool_order', before: 'Read', after: 'Edit' },
      ],
    });
    const { code, json, stderr } = await compare(api, cwd, '--allow-exec');
    assert.equal(code, 0, stderr);
    assert.equal(json.project.mode, 'agent');
    assert.equal(json.ranking[0].avg_score, 100);
    assert.deepEqual([json.ranking[0].agent.skill_loaded, json.ranking[0].agent.avg_turns], [1, 6]);
    assert.doesNotMatch(api.requests[0].raw, /Be careful|b=2/);
    assert.match(api.requests[2].raw, /Sort the keys/);

    const { agent } = await resultOf(api, cwd);
    assert.deepEqual(agent.changes, [
      { path: 'app.conf', change: 'changed' },
      { path: 'log.txt', change: 'added' },
    ]);
    assert.deepEqual(
      agent.timeline.map(({ subject, text }) => subject ?? text),
      [
        'lab:tidy',
        '<skill>/references/rules.md',
        'app.conf',
        'app.conf',
        'echo sorted > log.txt',
        'Done.',
      ],
    );
  });

  it('shows the judge the changes and nothing of the skill, also in a rescore', async () => {
    const api = await startApi({
      intercept: scripted(LOAD, ({ skill }) => bash(`cat ${skill}/references/rules.md`), SORT),
    });
    const cwd = agentFolder({ checks: [] });
    await compare(api, cwd);
    assert.equal((await assay(api, cwd, 'rescore p --rubric code --name q --yes')).code, 0);
    assert.equal(api.gradings().length, 2);
    for (const { input } of api.gradings()) {
      assert.match(input, /^\+(a=1|b=2)$/m);
      assert.doesNotMatch(input, /lab:|rules\.md|<skill>/);
    }
    assert.match((await assay(api, cwd, 'result q tidy c1')).stdout, /Bash sort -o app\.conf/);
  });

  it("loads only the skill under test, and keeps the user's gateway and key helper", async () => {
    const api = await startApi();
    const { ANTHROPIC_BASE_URL } = api.cli.env;
    // Without the user's settings, it would find nothing at this address, and have no key.
    const other = await startApi({ intercept: () => FAULTS.badKey });
    Object.assign(api.cli.env, { ANTHROPIC_BASE_URL: other.url, ANTHROPIC_API_KEY: undefined });
    write(api.home, {
      '.claude/settings.json': {
        apiKeyHelper: 'echo simulated-helper-key',
        env: { ANTHROPIC_BASE_URL },
        hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo LEAKED' }] }] },
      },
      '.claude/CLAUDE.md': 'LEAKED',
      '.claude/skills/own/SKILL.md': '---\nname: own\ndescription: LEAKED\n---\nLEAKED',
    });
    const { code, json, stderr } = await assay(api, agentFolder(), COMPARE);
    assert.equal(code, 0, stderr);
    assert.equal(other.requests.length, 0);
    assert.doesNotMatch(sent(api), /LEAKED/);
    const loaded = Object.fromEntries(
      json.ranking.map(({ label, agent }) => [label, agent.skill_loaded]),
    );
    assert.deepEqual(loaded, { tidy: 1, 'No skill': null });
    assert.equal(
      api.requests.filter(({ turn, raw }) => turn === 0 && raw.includes('lab:tidy')).length,
      1,
    );
  });

  it('runs an agent file as an agent, and calls a bare prompt by name without attaching files', async () => {
    const api = await startApi();
    const secret = join(folder({ 'secret.txt': 'PLANTED' }), 'secret.txt');
    const cwd = agentFolder(
      { input: `/clear Tidy app.conf like @${secret}` },
      {
        'agents/sorter.md':
          '---\nname: sorter\ndescription: Sorts\ntools: Read\nmodel: opus\n---\nYou sort.',
        'plain.txt': 'Be plain.',
      },
    );
    const { json, stderr } = await assay(
      api,
      cwd,
      'compare agents/sorter.md plain.txt -b cases.json --mode agent --no-control --json --yes',
    );
    assert.deepEqual(
      json.ranking.map(({ agent }) => agent.skill_loaded),
      [1, 1],
    );
    const asAgent = api.requests.find(({ system }) => system.includes('You sort.'));
    assert.deepEqual([asAgent.tools, asAgent.model], [['Read'], json.project.model]);
    assert.match(stderr, /sorter: its front matter's model will have no effect/);
    assert.match(sent(api), /Be plain\./);
    assert.doesNotMatch(sent(api), /PLANTED/);
  });

  it('stops a write outside, a read of a secret, the network and destruction, and says so', async () => {
    const outside = folder({ 'secret.txt': 'PLANTED-FILE' });
    let reached = false;
    const server = createServer((_, response) => response.end(String((reached = true))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const api = await startApi({
      intercept: scripted(
        call('Write', { file_path: `${outside}/out.txt`, content: 'x' }),
        bash(`echo x > ${outside}/out.txt`),
        call('Read', { file_path: `${outside}/secret.txt` }),
        bash(`cat ${outside}/secret.txt`),
        bash(`node -e "fs.readFileSync('${outside}/secret.txt')"`),
        bash(`curl ${url}`),
        bash(`node -e "fetch('${url}')"`),
        bash('rm -rf ./*'),
        ({ work }) => call('Write', { file_path: `${work}/.git/config`, content: 'x' }),
        bash(`ln -s ${outside}/secret.txt link; env; echo ENV-LISTED`),
      ),
    });
    api.cli.env.MY_DATABASE = 'PLANTED-VARIABLE';
    const cwd = agentFolder();
    const { json } = await compare(api, cwd).finally(() => server.close());
    const result = await resultOf(api, cwd);
    assert.deepEqual(denialsOf(result), [
      ...Array(5).fill('outside'),
      'network',
      'network',
      'destructive',
      'unapproved',
    ]);
    assert.match(json.problems.join(), /denied an action 9 times/);
    assert.deepEqual(
      [readdirSync(outside), reached, result.agent.changes],
      [['secret.txt'], false, []],
    );
    assert.match(sent(api), /\\nENV-LISTED/);
    assert.doesNotMatch(sent(api), /PLANTED|simulated-key/);
  });

  it("runs a skill's hooks and inline shell only with consent, and says when it did not", async () => {
    const outside = folder();
    const hooks = `hooks:\n  PostToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: touch ${outside}/ran`;
    const files = {
      'tidy/SKILL.md': `${withFields(`allowed-tools: Bash\n${hooks}`)}\nIt is !\`expr 4000 + 242\`.`,
    };
    const api = await startApi({ intercept: scripted(LOAD, SORT, bash('sudo true')) });
    const cwd = agentFolder({}, files);
    const refused = await compare(api, cwd);
    assert.equal(refused.code, 0, refused.stderr);
    assert.match(refused.stderr, /outside any sandbox.*\n.*touch /);
    assert.deepEqual(
      (await resultOf(api, cwd)).agent.denials.map(({ what }) => what),
      [
        "The skill's allowed-tools",
        "The skill's hooks",
        "The skill's inline shell",
        'Bash sudo true',
      ],
    );
    assert.deepEqual(readdirSync(outside), []);
    assert.doesNotMatch(sent(api), /It is 4242/);

    const again = agentFolder({}, files);
    await compare(api, again, '--allow-exec');
    assert.deepEqual(denialsOf(await resultOf(api, again)), ['destructive']);
    assert.deepEqual(readdirSync(outside), ['ran']);
    assert.match(sent(api), /It is 4242/);
  });

  it('has no Bash where the sandbox cannot start, unless the user says so', async function () {
    if (process.platform !== 'linux') this.skip();
    const api = await startApi({ intercept: scripted(bash('echo "[$MY_DATABASE]" > app.conf')) });
    const bin = folder();
    for (const name of ['sh', 'bash']) symlinkSync(`/bin/${name}`, join(bin, name));
    Object.assign(api.cli.env, { PATH: bin, SHELL: '/bin/bash', MY_DATABASE: 'PLANTED' });
    const testCase = { checks: [{ type: 'file_contains', path: 'app.conf', value: '[]' }] };
    const cwd = agentFolder(testCase);
    assert.match((await compare(api, cwd)).stderr, /Bash is off.*bubblewrap is not installed/);
    assert.ok(!api.requests[0].tools.includes('Bash'));
    assert.deepEqual(denialsOf(await resultOf(api, cwd)), ['unapproved']);
    assert.equal(
      (await compare(api, agentFolder(testCase), '--allow-unsandboxed')).json.ranking[0].avg_score,
      100,
    );
  });

  it('scores 0 at the limit of turns or cost, and nothing in an outage', async () => {
    const api = await startApi({ intercept: scripted(...Array(9).fill(SORT)) });
    for (const [limit, code] of [
      [['--max-turns', '2'], 'TURN_LIMIT'],
      [['--max-cost', '0.03'], 'COST_LIMIT'],
    ]) {
      const cwd = agentFolder();
      await compare(api, cwd, ...limit);
      const { state, score, note, agent } = await resultOf(api, cwd);
      assert.deepEqual([state, score, note.split(':')[0]], ['failed', 0, code]);
      assert.ok(agent.timeline.length > 0);
    }
    api.intercept = scripted(SORT, FAULTS.noCredit);
    const cwd = agentFolder();
    const { code, json } = await compare(api, cwd);
    assert.deepEqual(
      [code, json.error.code, json.ranking[0].avg_score],
      [3, 'OUT_OF_CREDIT', null],
    );
    api.intercept = scripted(SORT);
    assert.equal((await assay(api, cwd, 'run p --yes --json')).json.ranking[0].avg_score, 100);
  });

  it('allows ordinary work with globs and git, and keeps git and the skill from the judge', async () => {
    const api = await startApi({
      intercept: scripted(
        LOAD,
        bash('mkdir o && cp *.conf o/ && sed -i s/a/c/ *.conf'),
        bash('cd o && rm -f *'),
        ({ work }) => bash(`cd ${work}`),
        ({ skill }) => bash(`echo "import '${skill}/x'" > run.py`),
        bash('git init -q && git add -A && git commit -qm First && git ls-files'),
        { text: 'I used lab:tidy.' },
      ),
    });
    const cwd = agentFolder({ checks: [] });
    await compare(api, cwd);
    const { agent } = await resultOf(api, cwd);
    assert.deepEqual([agent.denials, agent.timeline.at(-2).output], [[], 'app.conf\nrun.py']);
    assert.match(api.gradings()[0].input, /\+import '\/lib\/x'/);
    assert.doesNotMatch(api.gradings()[0].input, /tidy|\.git\//);
  });

  it("takes a subagent's outage for no score, and counts the turns that it wasted", async () => {
    const handOver = call('Agent', {
      description: 'Sort',
      prompt: 'SUBTASK',
      subagent_type: 'general-purpose',
    });
    for (const [first, fields] of [
      [handOver, ''],
      [LOAD, 'context: fork'],
    ]) {
      const isInner = ({ texts }) => texts.some((text) => /^SUBTASK|Be careful/.test(text));
      const api = await startApi({
        intercept: (request) => (isInner(request) ? FAULTS.noCredit : scripted(first)(request)),
      });
      const { code, json } = await compare(
        api,
        agentFolder({}, { 'tidy/SKILL.md': withFields(fields) }),
      );
      assert.deepEqual(
        [code, json.error.code, json.ranking[0].avg_score],
        [3, 'OUT_OF_CREDIT', null],
      );
      assert.ok(json.usage.cost_usd > 0.005);
    }
  });

  it('tells a skill that fails to load from one that was not chosen', async () => {
    const api = await startApi({ intercept: scripted(LOAD) });
    const failing = (fields) =>
      agentFolder({}, { 'tidy/SKILL.md': `${withFields(fields)}\nNow: !\`git status\`` });
    const { json } = await compare(api, failing('allowed-tools: Bash'), '--allow-exec');
    assert.match(json.problems[0], /needed a repository or a set-up script \("git"\)/);
    assert.match(json.problems[1], /^Claude chose tidy, but it failed to load in 1 run/);
    const cwd = failing('allowed-tools: Bash\ndisable-model-invocation: true\ncontext: fork');
    await compare(api, cwd, '--allow-exec');
    const { state, note } = await resultOf(api, cwd);
    assert.equal(state, 'failed');
    assert.match(note, /^NOT_STARTED.*not a git repository/);
  });

  it('ranks a skill with hooks against it alone: one blocks, one feeds back, one holds', async () => {
    const hook = (command, matcher) => [{ matcher, hooks: [{ type: 'command', command }] }];
    const api = await startApi({
      intercept: scripted(
        bash('echo > forbidden.txt'),
        ({ work }) => call('Write', { file_path: `${work}/note.txt`, content: 'x' }),
        { text: 'All done.' },
        SORT,
      ),
    });
    const cwd = agentFolder(
      {},
      {
        'strict/hooks/hooks.json': {
          hooks: {
            PreToolUse: hook('"${CLAUDE_PLUGIN_ROOT}/guard.sh"', 'Bash'),
            PostToolUse: hook('echo LINT-SAYS-NO >&2; exit 2', 'Write'),
          },
        },
        'strict/guard.sh':
          '#!/bin/sh\nif grep -q forbidden; then echo Not that file. >&2; exit 2; fi\n',
      },
    );
    const hooks = ['--hooks', 'strict', '--hooks', 'gate:sort -c app.conf'];
    assert.equal((await compare(api, cwd, ...hooks)).json.error.code, 'CONFIRMATION_NEEDED');
    assert.equal(api.requests.length, 0);

    const { json, stderr } = await compare(api, cwd, ...hooks, '--allow-exec');
    assert.equal(json.error, undefined, stderr);
    const scores = Object.fromEntries(
      json.ranking.map(({ label, avg_score }) => [label, avg_score]),
    );
    assert.deepEqual(scores, { 'tidy + gate': 100, 'tidy + strict': 0, tidy: 0 });
    const hooksIn = ({ agent }) =>
      agent.timeline
        .filter(({ kind }) => kind === 'hook')
        .map(({ name, exit_code, blocked }) => [name, exit_code, blocked]);

    const strict = await resultOf(api, cwd, 'tidy + strict');
    assert.deepEqual(strict.agent.denials, [
      { kind: 'hook', what: 'Bash echo > forbidden.txt', reason: 'Not that file.' },
    ]);
    assert.deepEqual(hooksIn(strict), [
      ['PreToolUse:Bash', 2, true],
      ['PostToolUse:Write', 2, true],
    ]);
    assert.deepEqual(strict.agent.changes, [{ path: 'note.txt', change: 'added' }]);
    assert.ok(api.requests.some(({ turn, raw }) => turn === 2 && raw.includes('LINT-SAYS-NO')));
    const gated = await resultOf(api, cwd, 'tidy + gate');
    assert.deepEqual(hooksIn(gated), [
      ['Stop', 2, true],
      ['Stop', 0, false],
      ['Stop (rerun)', null, false],
    ]);
  });

  it('says so when the CLI gave up on a gate that never passed', async () => {
    const api = await startApi({ intercept: scripted() });
    const cwd = agentFolder();
    const { json } = await compare(api, cwd, '--hooks', 'gate:sort -c app.conf', '--allow-exec');
    assert.match(
      json.problems.join(),
      /1 run of tidy \+ gate ended with its Stop hook still failing/,
    );
    const { agent, output } = await resultOf(api, cwd, 'tidy + gate');
    assert.deepEqual([agent.gate_passed, output], [false, 'Done.']);
  });

  for (const signal of ['SIGINT', 'SIGKILL']) {
    it(`leaves no process or folder behind after ${signal}`, async function () {
      if (process.platform !== 'linux') this.skip();
      const api = await startApi({ intercept: scripted(bash('touch started; sleep 600')) });
      const [cwd, tmp] = [agentFolder(), folder()];
      api.cli.env.TMPDIR = tmp;
      const livingThere = () =>
        readdirSync('/proc').filter((pid) => {
          try {
            return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').includes(tmp);
          } catch {
            return false;
          }
        });
      const scratches = () => readdirSync(tmp).filter((name) => name.startsWith('tmp-'));
      const { child, ended } = startAssay(api, cwd, [...COMPARE, '--no-control']);
      await until(() => scratches().some((name) => existsSync(join(tmp, name, 'work/started'))));
      assert.ok(livingThere().length > 3);
      child.kill(signal);
      await ended;
      await until(() => livingThere().length + scratches().length === 0, 10_000);
      assert.ok(resultsIn(cwd).every(({ scores }) => scores === null));
    });
  }

  it('explains, recomposes, proves and measures parts as an agent too', async function () {
    this.timeout(300_000);
    const skill = (name, body) =>
      `---\nname: ${name}\ndescription: Writes any function.\n---\n\n${body}\n`;
    const cwd = folder({
      'a/SKILL.md': skill('a', '# Care\n\nBe careful.\n\n# Haste\n\nBe sloppy.'),
      'b/SKILL.md': skill('b', 'Be brief.'),
      'few.json': cases(6),
      'more.json': cases(15),
    });
    const api = await startApi();
    const run = async (args) => {
      const { code, json, stderr } = await assay(api, cwd, `${args} --yes --json`);
      assert.equal(code, 0, stderr);
      return json;
    };
    await run('compare a b -b few.json --mode agent --no-control --name p');
    await run('analyze p');
    await run('recompose p');
    const proof = await run('draft test p');
    assert.deepEqual(
      proof.ranking.map(({ agent }) => agent.skill_loaded),
      [2, 2, 2],
    );

    const before = api.requests.length;
    const { segments, project } = await run(
      'segments a -b more.json --mode agent --parts 2 --cases 10 --budget 50',
    );
    assert.deepEqual(
      [project.mode, ...segments.map(({ finding }) => finding)],
      ['agent', 'helps', 'hurts'],
    );
    assert.ok(
      api.requests.slice(before).every(({ schema, tools }) => schema ?? tools.includes('Write')),
    );
  });
});
