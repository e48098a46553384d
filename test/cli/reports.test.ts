import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import MarkdownIt from 'markdown-it';
import { FAULTS } from '../../src/simulator/faults';
import { closeApis, startApi } from '../support/api';
import { cases, folder, write } from '../support/files';
import { HOSTILE, TRAPS } from '../support/fixtures/hostile';
import { assay } from '../support/quick-assay';

const CONTROL_CODE = /[^\P{Cc}\n\r\t]/u;
const SKILLS = {
  'old.md': 'Be careful.',
  'same.md': 'Be careful, please.',
  'worse.md': 'Be sloppy.',
  'cases.json': cases(8),
};

describe('gates', () => {
  let api, cwd;
  before(async () => ([api, cwd] = [await startApi(), folder(SKILLS)]));
  after(closeApis);
  const compare = (args) => assay(api, cwd, `compare ${args} -b cases.json --no-control --yes`);

  it('pass noise, and fail a real drop', async () => {
    const noise = await compare('old.md same.md --fail-on-regression --fail-under 60');
    assert.equal(noise.code, 0, noise.stderr);
    assert.match(noise.stdout, /Gate passed: same is not clearly worse than old/);
    const drop = await compare('old.md worse.md --fail-on-regression --json');
    assert.equal(drop.code, 1);
    assert.deepEqual(
      drop.json.gates.map(({ kind, passed }) => [kind, passed]),
      [['regression', false]],
    );
    assert.equal((await compare('worse.md old.md --fail-on-regression')).code, 0);
  });

  it('fail under a score, also on a stored project', async () => {
    const low = await compare('worse.md --name low --fail-under 60');
    assert.deepEqual([low.code, /which is under 60/.test(low.stdout)], [1, true]);
    assert.equal((await assay(api, cwd, 'report low --fail-under 10')).code, 0);
    assert.equal((await assay(api, cwd, 'report low --fail-under 60 -o low.md')).code, 1);
    assert.match(readFileSync(join(cwd, 'low.md'), 'utf8'), /\*\*Failed:\*\* worse scores/);
  });

  it('call an outage an outage, even of one case', async () => {
    write(cwd, { 'new.md': 'Be sloppy, please.' });
    api.intercept = ({ input, schema }) =>
      !schema && input.includes('task 3') ? FAULTS.serverError : undefined;
    const result = await compare('old.md new.md --fail-on-regression --retries 0');
    assert.equal(result.code, 3, result.stdout + result.stderr);
  });

  it('refuse, before any call, what they could never decide', async () => {
    api.requests.length = 0;
    for (const args of ['old.md --fail-on-regression', 'old.md --fail-under 5 --shard 1/2'])
      assert.equal((await compare(args)).code, 2, args);
    assert.equal(api.requests.length, 0);
  });
});

describe('projects', () => {
  let api, cwd;
  const project = async (args, where = cwd) => {
    const result = await assay(api, where, `project ${args} --json`);
    assert.equal(result.code, 0, result.stdout);
    return result.json;
  };
  const names = async (words, where) =>
    (await project(`list${words}`, where)).projects.map(({ name }) => name);
  before(async () => {
    [api, cwd] = [await startApi(), folder(SKILLS)];
    await assay(api, cwd, 'compare old.md -b cases.json --name first --yes');
    write(cwd, { 'old.md': 'Be sloppy.' });
    await assay(api, cwd, 'compare old.md -b cases.json --name second --effort low --yes');
  });
  after(closeApis);

  it('show their environment, and how two differ', async () => {
    const { stdout } = await assay(api, cwd, 'project show first');
    assert.match(stdout, /2\.1\.\d+[^]*[\da-f]{64}/);
    const { differences, variants } = await project('diff first second');
    assert.ok(differences.some(({ before, after }) => before === 'medium' && after === 'low'));
    const { better, worse } = variants.find(({ label }) => label === 'old');
    assert.deepEqual([better.length, worse.length], [0, 8]);
  });

  it('are cloned without results, renamed, found and deleted', async () => {
    assert.equal((await project('clone first --name twin')).project.status, 'pending');
    await project('rename twin 重命名');
    assert.deepEqual(await names(' pending'), ['重命名']);
    api.requests.length = 0;
    assert.equal((await assay(api, cwd, 'run 重命名 --yes')).code, 0);
    assert.equal(api.requests.length, 32);
    assert.equal((await assay(api, cwd, 'project delete 重命名')).code, 2);
    await project('delete 重命名 --yes');
    assert.deepEqual(await names(''), ['second', 'first']);
  });

  it('move to another workspace whole, and only once', async () => {
    const [out, other] = [folder(), folder()];
    await project(`export first ${out}`);
    assert.equal(readdirSync(out).length, 1);
    assert.equal((await project(`import ${out}`, other)).projects.length, 1);
    assert.equal((await project(`import ${out}`, other)).projects.length, 0);
    const [here, there] = await Promise.all(
      [cwd, other].map(async (where) => (await assay(api, where, 'report first --json')).json),
    );
    assert.deepEqual([there.ranking, there.cases], [here.ranking, here.cases]);
  });
});

describe('exports of hostile text', () => {
  let api, cwd, compared;
  const exported = async (file) => {
    const { code, stderr } = await assay(api, cwd, `report traps -o ${file}`);
    assert.equal(code, 0, stderr);
    return readFileSync(join(cwd, file), 'utf8');
  };
  before(async () => {
    [api, cwd] = [await startApi({ world: HOSTILE.world }), folder(HOSTILE.files)];
    compared = await assay(api, cwd, 'compare hostile.md -b hostile.json --name traps --yes');
    assert.equal(compared.code, 0, compared.stderr);
  });
  after(closeApis);

  it('send the terminal no control code', async () => {
    const commands = [
      'leaderboard',
      'check --list',
      'project show traps',
      'project diff traps traps',
    ];
    const results = await Promise.all(commands.map((args) => assay(api, cwd, args)));
    for (const { stdout, stderr } of [compared, ...results]) {
      assert.match(stdout, /=cmd\(\)<script>/);
      assert.doesNotMatch(stdout + stderr, CONTROL_CODE);
    }
  });

  it('give Excel a marked file with no formula', async () => {
    const csv = await exported('out.csv');
    assert.ok(csv.startsWith('\uFEFF'));
    const rows = parse(csv, { bom: true, columns: true });
    assert.equal(rows.length, 4);
    assert.match(rows[0].output, /^'=cmd\(\)[^]*中文[^]*def f/);
    for (const cell of rows.flatMap(Object.values)) assert.doesNotMatch(cell, /^[=+@-]/);
    assert.doesNotMatch(csv, CONTROL_CODE);
  });

  it('give a pull request no link, image or element', async () => {
    const markdown = await exported('out.md');
    const html = new MarkdownIt({ html: true, linkify: true }).render(markdown);
    assert.match(html, /<td>=cmd\(\)&lt;script&gt;\]\]&gt;\[a\]/);
    assert.doesNotMatch(html, /<(a|img|script)\b/);
    assert.doesNotMatch(markdown, CONTROL_CODE);
  });

  it('keep every letter in JSON', async () => {
    const { cases: rows, environment } = JSON.parse(await exported('out.json'));
    assert.ok(rows[0].name.startsWith(TRAPS[0]));
    assert.match(JSON.stringify(environment), /[\da-f]{64}/);
  });
});

describe('cases with no name', () => {
  after(closeApis);

  it('show their input to people, and keep their name for programs', async () => {
    const api = await startApi();
    const inputs = ['Parse a date.', 'Merge two lists.', 'Count the words.'];
    const cwd = folder({ ...SKILLS, 'cases.json': inputs.map((input) => ({ input })) });
    const args = 'compare old.md same.md -b cases.json --no-control --name p --yes --json';
    const { json } = await assay(api, cwd, args);
    assert.deepEqual([json.cases[0].name, json.cases[0].title], ['case_001', 'Parse a date.']);
    const exported = async (file) => {
      await assay(api, cwd, `report p -o ${file}`);
      return readFileSync(join(cwd, file), 'utf8');
    };
    assert.match(
      (await assay(api, cwd, 'report p')).stdout,
      /^ {2}case_00\d: (Parse|Merge|Count)/m,
    );
    assert.match(await exported('r.xml'), /<testcase name="case_001"/);
    assert.equal(parse(await exported('r.csv'), { columns: true, bom: true })[0].case, 'case_001');
    const markdown = await exported('r.md');
    assert.match(markdown, /\| (Parse|Merge|Count)/);
    assert.doesNotMatch(markdown, /case\\?_00/);
  });
});
