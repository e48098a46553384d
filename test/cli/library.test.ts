import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { closeApis, codeGrades, inTurn, startApi } from '../support/api';
import { cases, filesIn, folder, readJson, write } from '../support/files';
import { assay } from '../support/quick-assay';

const FILE = '.claude/skills/tidy/SKILL.md';
const tidy = (body) => `---\nname: tidy\ndescription: Tidies functions.\n---\n${body}\n`;

/** `run` gives the JSON of a command that must succeed, and `attempt` all of any. */
async function terminal(
  files = { [FILE]: tidy('Be careful, PRIVATE-BODY.') },
  intercept = undefined,
) {
  const [api, cwd] = [await startApi({ intercept }), folder(files)];
  const attempt = (...args) =>
    assay(api, cwd, [...args.flatMap((arg, index) => (index ? arg : arg.split(' '))), '--json']);
  const run = async (...args) => {
    const { code, json } = await attempt(...args);
    assert.equal(code, 0, JSON.stringify(json.error));
    return json;
  };
  return { api, cwd, run, attempt };
}

describe('the library in the terminal', () => {
  afterEach(closeApis);

  it("goes through a skill's life", async () => {
    const { cwd, run, attempt } = await terminal();
    assert.deepEqual(
      (await run('skill list')).skills.map(({ name, type, version }) => [name, type, version]),
      [['tidy', 'skill', null]],
    );
    assert.equal((await run('skill import .')).skills[0].version, 'v1');
    write(cwd, { [FILE]: tidy('Be brief.') });
    assert.match((await run('skill diff tidy@v1')).patch, /^-Be careful.*\n\+Be brief/m);

    const unconfirmed = await attempt('skill restore tidy@v1');
    assert.deepEqual(
      [unconfirmed.code, readFileSync(join(cwd, FILE), 'utf8')],
      [2, tidy('Be brief.')],
    );
    assert.match(unconfirmed.stderr, /^\+Be careful/m);
    await run('skill restore tidy@v1 --yes');
    assert.deepEqual(
      (await run('skill history tidy')).versions.map(({ version, restored_from }) => [
        version,
        restored_from,
      ]),
      [
        ['v3', 'v1'],
        ['v2', null],
        ['v1', null],
      ],
    );
    assert.equal((await run('skill show tidy@v2')).skill.content, tidy('Be brief.'));

    await run('skill edit tidy --purpose coding');
    await run('skill tag tidy --add mine');
    assert.equal((await run('search careful --tag mine --purpose coding')).hits.length, 1);
    await run('skill archive tidy');
    assert.deepEqual(
      [(await run('skill list')).skills.length, (await run('skill list --archived')).skills.length],
      [0, 1],
    );
    await run('skill unarchive tidy');
    assert.equal((await attempt('skill delete tidy')).code, 2);
    await run('skill delete tidy --yes');
    assert.equal((await run('skill list')).skills[0].version, null);
  });

  it("remembers a table's expected column, and prints all of an import's notes", async () => {
    const sheet = (last) =>
      `input,Gold,Owner,files\nAdd,4,Ann,gone.txt\n,5,Bo,\nTake,${last},Cy,\n`;
    const { cwd, run } = await terminal({ 'sheet.csv': sheet(1) });
    const expected = ({ baseline }) => baseline.cases.map((one) => one.expected_output);
    assert.deepEqual(expected(await run('baseline import sheet.csv')), ['', '']);
    const imported = await run('baseline import sheet.csv --expected-column Gold');
    assert.deepEqual(expected(imported), ['4', '1']);
    assert.match(imported.problems.join('\n'), /gone.txt[^]*Owner/);
    assert.match(imported.problems.join('\n'), /skipped/);
    write(cwd, { 'sheet.csv': sheet(2) });
    for (const reference of ['sheet', 'sheet.csv'])
      assert.deepEqual(expected(await run(`baseline show ${reference}`)), ['4', '2']);
  });

  it("goes through a baseline's life", async () => {
    const { cwd, run, attempt } = await terminal({
      'sheet.csv': 'Customer says;Agent says\r\nHello;Hi\r\nBye;See you\r\n',
    });
    const unclear = await attempt('baseline import sheet.csv');
    assert.deepEqual([unclear.code, filesIn(cwd)], [2, ['sheet.csv']]);
    assert.match(unclear.json.error.next_step, /--input-column/);
    const inputs = ({ baseline }) => baseline.cases.map(({ input }) => input);
    assert.deepEqual(
      inputs(await run('baseline import sheet.csv --input-column', 'Customer says')),
      ['Hello', 'Bye'],
    );
    assert.deepEqual(inputs(await run('baseline show sheet')), ['Hello', 'Bye']);

    await run('baseline case delete sheet case_001');
    await run('baseline case add sheet --input', 'Two\nlines', '--assertion', 'Is kind');
    await run('baseline case duplicate sheet case_002');
    const edited = await run('baseline case edit sheet case_002 --input Changed');
    assert.deepEqual(
      [edited.baseline.version, inputs(edited)],
      ['v5', ['Changed', 'Bye', 'Two\nlines']],
    );
    await run('baseline export sheet -o out.csv');
    assert.deepEqual(inputs(await run('baseline show out.csv')), inputs(edited));
  });

  it('says that a file is gone, edits the stored text, and is told the new file', async () => {
    const { cwd, run, attempt } = await terminal();
    await run('skill import .');
    write(cwd, { 'next.md': tidy('Be brief.') });
    const refusal = await attempt('skill edit tidy --text next.md');
    assert.match(refusal.json.error.message, /follows .*SKILL\.md/);

    rmSync(join(cwd, '.claude'), { recursive: true });
    const { skills, problems } = await run('skill list');
    assert.equal(skills[0].missing_file, join(cwd, FILE));
    assert.match(problems.join(), /is gone\. .*assay skill edit \w{8} --file/);
    assert.equal((await run('skill edit tidy --text next.md')).skill.version, 'v2');
    write(cwd, { 'poem/SKILL.md': 'Write verse.' });
    const { skill } = await run('skill edit tidy --file poem');
    assert.deepEqual([skill.name, skill.version, skill.place], ['poem', 'v3', 'folder']);
  });

  it("keeps the last comparison's settings when asked to", async () => {
    const { cwd, run, attempt } = await terminal({ [FILE]: tidy('One.'), 'b.json': cases(1) });
    const compare = 'compare tidy -b b.json --no-control --concurrency 1 --yes';
    assert.equal((await attempt(`${compare} --like-last`)).json.error.code, 'NOT_FOUND');
    await run(`${compare} --model haiku --repeats 2 --rubric general`);
    await run(`${compare} --like-last`);
    const [first, second] = filesIn(cwd)
      .filter((path) => /^workspace.projects.[^/]+.config\.json$/.test(path))
      .map((path) => readJson(cwd, path))
      .map(({ cli_config, repeats, rubrics }) => `${cli_config.model} ${repeats} ${rubrics[0].id}`);
    assert.match(first, /haiku.* 2 general$/);
    assert.equal(second, first);
  });

  it('lints, and exits 1 on an error', async () => {
    const { attempt } = await terminal({
      [FILE]: '---\ndescription: Use: always\n---\n[a](gone.md)',
    });
    const { code, json } = await attempt('skill lint');
    assert.deepEqual(
      [code, json.skills[0].findings.map(({ line, code }) => [line, code])],
      [
        1,
        [
          [2, 'invalid-front-matter'],
          [4, 'missing-file'],
        ],
      ],
    );
  });

  it('compares an edit with git, on the evals beside it and then on the baseline last used', async () => {
    const { cwd, run } = await terminal({
      [FILE]: tidy('Be sloppy.'),
      '.claude/skills/tidy/evals/evals.json': cases(4),
      'other.json': cases(1),
    });
    for (const args of [
      'init',
      'add .',
      '-c user.name=t -c user.email=t@example.test -c commit.gpgsign=false commit -m One',
    ])
      execFileSync('git', args.split(' '), { cwd, stdio: 'pipe' });
    write(cwd, { [FILE]: tidy('Be careful.') });
    const { verdict, ranking } = await run(`compare ${FILE}@git:HEAD tidy --no-control --yes`);
    assert.match(verdict.sentence, /^tidy \(current\) wins: it beats tidy \(git:HEAD\)/);
    assert.deepEqual([ranking[0].skill_version, ranking[1].skill_id], ['v1', ranking[0].skill_id]);

    await run('compare tidy -b other.json --no-control --yes');
    write(cwd, { [FILE]: tidy('Be brief.') });
    const next = await run('compare tidy@prev tidy --no-control --yes');
    assert.deepEqual(
      [next.project.baselines, next.ranking.map(({ skill_version }) => skill_version).sort()],
      [['other'], ['v1', 'v2']],
    );
  });
});

describe('generating cases', () => {
  afterEach(closeApis);
  const count = (list, category) => list.filter((one) => one.category === category).length;

  it("writes inputs blind to the skill's body, and reports outcomes and conventions apart", async () => {
    const { api, run, attempt } = await terminal();
    assert.deepEqual(
      [(await attempt('baseline generate --skill tidy')).code, api.requests.length],
      [2, 0],
    );
    const { baseline } = await run(
      'baseline generate --skill tidy --count 3 --goal',
      'Short helpers',
      '--yes',
    );
    const [writing, conventions] = api.requests;
    assert.match(writing.input, /Short helpers[^]*Tidies functions/);
    assert.deepEqual(
      [/PRIVATE-BODY/.test(writing.raw), /PRIVATE-BODY/.test(conventions.input)],
      [false, true],
    );
    assert.deepEqual(
      [baseline.source_skill.name, baseline.cases[0].checks.map(({ criterion }) => criterion)],
      ['tidy', ['outcome', 'convention']],
    );

    // The judge finds every outcome met, and the convention only in the skill's own answers.
    api.intercept = ({ schema, input }) =>
      schema && {
        structured: codeGrades(
          {},
          {
            assertions: [true, input.includes('careful work')].map((passed, index) => ({
              number: index + 1,
              reason: '',
              quote: '',
              passed,
            })),
          },
        ),
      };
    const { json, stderr } = await attempt(`compare tidy -b ${baseline.id} --yes`);
    assert.deepEqual(
      [json.ranking[0].criteria.outcome.lift.mean, json.ranking[0].criteria.convention.lift.mean],
      [0, 100],
    );
    for (const text of [stderr, json.problems.join()]) assert.match(text, /was written for tidy/);
    assert.match(stderr, /generate --extend "[\w-]+" --count 27/);
  });

  it('gives 10 by default, and extends to 100 in the right mix with no duplicate', async () => {
    const { api, run } = await terminal({ 'needs.md': '# Parsers\nThey must never crash.' });
    const first = (await run('baseline generate --requirements needs.md --yes')).baseline;
    assert.deepEqual(
      [first.name, first.cases.length, count(first.cases, 'standard')],
      ['Parsers', 10, 6],
    );

    const echo = {
      category: 'standard',
      purpose: 'p',
      name: 'n',
      input: `  ${first.cases[0].input.toUpperCase()}!`,
      expected_output: 'e',
      criteria: ['c'],
    };
    api.intercept = inTurn({ structured: { cases: [echo, echo] } });
    const { cases: all, version } = (
      await run('baseline generate --extend Parsers --count 90 --yes')
    ).baseline;
    const distinct = (key) =>
      new Set(all.map((one) => one[key].toLowerCase().replace(/\W/g, ''))).size;
    assert.deepEqual([version, distinct('input'), distinct('id')], ['v2', 100, 100]);
    assert.deepEqual(
      ['standard', 'boundary', 'exception'].map((category) => count(all, category)),
      [60, 26, 14],
    );
  });

  it('writes files and checks on them for an agent', async () => {
    const skill = '---\nname: fixer\ndescription: Fixes code\nallowed-tools: Edit\n---\nFix it.\n';
    const { run } = await terminal({ 'fixer/SKILL.md': skill });
    const withFiles = async (options) => {
      const { baseline } = await run(`baseline generate ${options} --yes`);
      const forAgents = baseline.cases.filter(
        ({ files, checks }) => files.length > 0 && checks[1].type === 'file_exists',
      );
      return `${forAgents.length} of ${baseline.cases.length}`;
    };
    assert.equal(await withFiles('--skill ./fixer --count 5 --name fixes'), '5 of 5');
    assert.equal(await withFiles('--extend fixes --count 1'), '6 of 6');
    assert.equal(await withFiles('--extend fixes --count 1 --mode prompt'), '6 of 7');
    assert.equal(await withFiles('Parsers --count 1 --mode agent'), '1 of 1');
  });

  it('drops an invented convention, and keeps what it has when the credit runs out', async () => {
    const invented = {
      structured: {
        cases: [{ number: 1, conventions: [{ quote: 'Never said', criterion: 'Rhymes' }] }],
      },
    };
    const { attempt } = await terminal(undefined, inTurn(undefined, invented, FAULTS.noCredit));
    const { code, json } = await attempt('baseline generate --skill tidy --count 20 --yes');
    assert.deepEqual(
      [code, json.error.code, json.baseline.cases.length, json.baseline.cases[0].checks.length],
      [3, 'OUT_OF_CREDIT', 10, 1],
    );
  });
});

describe('suggesting tags', () => {
  afterEach(closeApis);

  it('leaves them pending, logs each call, and retries only what failed', async () => {
    const files = { [FILE]: tidy('Be careful.'), '.claude/agents/odd.md': 'UNTAGGABLE words' };
    const { api, cwd, run, attempt } = await terminal(files, ({ input }) =>
      input.includes('UNTAGGABLE') ? { text: 'No idea.' } : undefined,
    );
    assert.equal((await attempt('skill suggest-tags --yes')).code, 3);
    assert.ok(api.requests.every(({ model }) => model.includes('haiku')));
    const logs = filesIn(join(cwd, 'workspace'))
      .filter((path) => path.includes('auto_tag_log'))
      .map((path) => readJson(cwd, 'workspace', path));
    assert.deepEqual(
      logs.map(({ status, raw_output }) => `${status} ${raw_output.includes('No idea.')}`).sort(),
      ['completed false', 'failed true'],
    );

    api.intercept = undefined;
    const { suggestions } = await run('skill suggest-tags --yes');
    assert.deepEqual(
      suggestions.map(({ name, tags }) => [name, tags.length]),
      [['odd', 3]],
    );
    assert.equal((await run('skill list --tag untaggable')).skills.length, 0);
    await run('skill tag odd --approve-all --reject general');
    assert.deepEqual((await run('skill list --tag untaggable')).skills[0].tags, [
      'untaggable',
      'simulated',
    ]);
    assert.deepEqual((await run('skill suggest-tags odd --yes')).suggestions[0].tags, []);
  });

  it("shows the model only a baseline's name and first five cases", async () => {
    const { api, run } = await terminal({ 'b.json': cases(6) });
    await run('baseline import b.json');
    await run('baseline suggest-tags b --yes');
    assert.deepEqual(
      [/task 5/.test(api.requests[0].input), /task 6/.test(api.requests[0].input)],
      [true, false],
    );
  });
});
