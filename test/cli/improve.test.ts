import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { section } from '../../src/simulator/request';
import { closeApis, inTurn, PLANTED, startApi } from '../support/api';
import { cases, filesIn, folder, readJson, write } from '../support/files';
import { assay } from '../support/quick-assay';

const world = {
  ...PLANTED,
  habits: [
    ...PLANTED.habits,
    {
      cue: /Show your work/,
      mark: 'shown work',
      points: { functional_correctness: 8 },
      remark: 'It shows its work.',
    },
  ],
};
const A_FILE = '.claude/skills/a/SKILL.md';
const A =
  '---\r\nname: a\r\ndescription: Takes care.\r\n---\r\n# Rules\r\n\r\n- Be careful.\r\n- Sign off.\r\n';
const B = '---\nname: b\n---\nYou help.\n\n- Show your work, as in [the guide](guide.md).\n';
const SHOW = '- Show your work, as in [the guide](guide.md).';

describe('improving a skill through assay', () => {
  let api, dir, sealed;
  const run = (...args) => assay(api, dir, [...args[0].split(' '), ...args.slice(1), '--json']);
  const json = async (...args) => (await run(...args)).json;
  const assertNothingSealed = () => {
    assert.ok(api.requests.length > 0 && sealed.length > 0);
    for (const input of sealed)
      assert.ok(
        api.requests.every(({ raw }) => !raw.includes(input)),
        input,
      );
  };
  before(async () => {
    api = await startApi({ world });
    dir = folder({
      [A_FILE]: A,
      '.claude/skills/b/SKILL.md': B,
      '.claude/skills/b/guide.md': 'One step a line.',
      '.claude/skills/b/unused.md': 'Nothing links here.',
      'cases.json': cases(9),
      'fifteen.json': cases(15),
      'mixed.md': '- Be careful.\n- Be sloppy.\n- Sign off.\n- Never tell a secret.\n',
    });
    const report = await json('compare --seed 1 a b -b cases.json --no-control --name first --yes');
    sealed = report.cases.filter((one) => one.sealed).map(({ id }) => `for task ${id.slice(1)}.`);
  });
  beforeEach(() => Object.assign(api, { intercept: undefined }).requests.splice(0));
  after(closeApis);

  it('shows an unreadable analysis raw', async () => {
    api.intercept = () => ({ text: 'They are both nice.' });
    const { code, json: found } = await run('analyze first --yes');
    assert.deepEqual(
      [code, found.error.code, found.raw.split('\n')[0], found.best_skill_name],
      [3, 'OUTPUT_PARSE_FAILED', 'They are both nice.', 'a'],
    );
  });

  it('drops an invented segment and an unknown skill, and retries a prompt that is too long, smaller', async () => {
    const segment = (skill, text) => ({
      skill,
      text,
      type: 'instruction',
      reason: 'It helps.',
      dimension: 'robustness',
    });
    const reply = {
      segments: [
        segment('S1', 'Rules - Be careful.'),
        segment('S2', SHOW),
        segment('S1', 'Be brilliant.'),
        segment('S9', 'You help.'),
      ],
      weaknesses: [
        { skill: 'S2', description: 'Careless.', dimension: 'Robustness' },
        { skill: 'nobody', description: 'Absent.', dimension: '' },
      ],
    };
    const wrapped = { text: `Here is my analysis:\n\`\`\`json\n${JSON.stringify(reply)}\n\`\`\`` };
    api.intercept = (_, count) => (count === 1 ? FAULTS.tooLong : wrapped);
    const found = await json('analyze first --yes');
    assert.deepEqual(
      found.advantage_segments.map(({ skill_name, content, lines }) => [
        skill_name,
        content,
        lines,
      ]),
      [
        ['a', 'Rules\r\n\r\n- Be careful.', [5, 7]],
        ['b', SHOW, [6, 6]],
      ],
    );
    assert.deepEqual(
      found.issues.map(({ skill_name, dimension }) => [skill_name, dimension]),
      [['b', 'robustness']],
    );
    assert.match(
      found.problems.join('\n'),
      /not in a, so they are left out: "Be brilliant."\n.*skill "S9" that does not exist.*\n.*skill "nobody" that does not exist[^]*not shown their middle/,
    );
    assert.equal(
      found.dimension_leaders.functional_correctness,
      found.advantage_segments[1].skill_id,
    );

    const [first, second] = api.requests;
    assert.match(section(first.input, 'case_3_grades_S1'), /It is careful/);
    assert.match(section(first.input, 'skill_S2_files'), /One step a line/);
    assert.match(section(first.input, 'scores'), /total on the 6 standard cases/);
    assert.ok(
      section(second.input, 'case_3_grades_S1').length <
        section(first.input, 'case_3_grades_S1').length,
    );
    assertNothingSealed();
    assert.deepEqual(
      readJson(dir, 'workspace/projects', found.project.folder, 'analysis_report.json').issues,
      found.issues,
    );
  });

  it('keeps that analysis when a later one names nothing real', async () => {
    const invented = { skill: 'S1', text: 'e', type: 'role', reason: '', dimension: 'total' };
    api.intercept = () => ({ structured: { segments: Array(3).fill(invented), weaknesses: [] } });
    const { code, json: found } = await run('analyze first --yes');
    assert.deepEqual([code, found.advantage_segments.length], [3, 2]);
  });

  it('asks once more for a dropped passage, and then shows what is missing', async () => {
    api.intercept = () => ({
      structured: { plan: '', skill: 'Here is the merged skill:\n```markdown\nBe careful.\n```' },
    });
    const { content, draft, problems } = await json(
      'recompose first --yes --keep',
      'Be careful.',
      '--keep',
      'You help.',
    );
    assert.deepEqual(
      [api.requests.length, section(api.requests[1].input, 'missing_1')],
      [2, 'You help.'],
    );
    assert.equal(content, A.replace(/# Rules[^]*/, 'Be careful.\r\n'));
    assert.deepEqual([draft.missing, problems.length], [['You help.'], 1]);
    assert.equal((await json('recompose first --yes --keep nowhere')).error.code, 'NOT_FOUND');
  });

  it('recomposes, and takes the second reply when it has what the first dropped', async () => {
    api.intercept = inTurn({ structured: { plan: '', skill: 'Be careful.' } });
    const { content, provenance, draft } = await json('recompose first --yes --rule', 'No jokes.');
    assert.ok(content.startsWith(`${A}${SHOW}\r\n`));
    assert.deepEqual(
      [draft.number, draft.missing, provenance.user_retention_rules],
      [2, [], 'No jokes.'],
    );
    assert.deepEqual(
      provenance.source_skills.map(({ skill_name, contributed_segments }) => [
        skill_name,
        contributed_segments.length,
      ]),
      [
        ['a', 1],
        ['b', 1],
      ],
    );
    assertNothingSealed();
  });

  it('tests the draft with fresh answers on both sides, to the sealed cases alone', async () => {
    const { proof, ranking } = await json('draft test first --yes');
    assert.equal(api.answers().length, 3 * sealed.length);
    assert.ok(api.answers().every(({ input }) => sealed.some((one) => input.includes(one))));
    assert.equal(
      api.answers().filter(({ system }) => /Be careful[^]*One step a line/.test(system)).length,
      sealed.length,
    );
    assert.deepEqual([ranking[0].label, proof.against.length, proof.looks], ['Draft 2', 2, 1]);
    assert.match(proof.sentence, /new answers to 3 held-back cases/);
    assert.match((await run('draft test first')).stderr, /tested on these held-back cases 2 times/);
    const { drafts } = await json('draft list first');
    assert.deepEqual(
      drafts.map(({ test }) => test?.outcome),
      [proof.outcome, undefined],
    );
  });

  it('saves it with its provenance and files, labels later figures, and exports it', async () => {
    const { skill } = await json('draft save first --name merged');
    assert.equal((await json('draft save first --name merged')).error.code, 'BAD_USAGE');
    const home = join(dir, 'workspace/skills/general/local', `skill_${skill.id.slice(0, 8)}_v1`);
    assert.equal(readJson(home, 'provenance.json').source_project_name, 'first');

    api.intercept = () => FAULTS.badKey;
    const { problems } = await json('compare merged -b cases.json --yes');
    assert.match(problems.join(), /merged was built from 6 of these 9 cases/);

    await json('skill export merged -o out');
    assert.deepEqual(filesIn(join(dir, 'out')), ['SKILL.md', 'guide.md']);
    assert.match(
      readFileSync(join(dir, 'out/SKILL.md'), 'utf8'),
      /^---\r\nname: merged\r\ndescription: Takes care/,
    );
    assert.equal((await json('skill export merged -o out')).error.code, 'BAD_USAGE');
    await json('skill export b@v1 -o b.md');
    assert.match(
      readFileSync(join(dir, 'b.md'), 'utf8'),
      /^---\nname: b\ndescription: b\n---[^]*One step a line/,
    );
  });

  it('applies it undoably, and writes nothing while it conflicts with an edit', async () => {
    const text = () => readFileSync(join(dir, A_FILE), 'utf8');
    write(dir, { [A_FILE]: `${A}- Mine.\r\n` });
    const refused = await run('draft apply first --yes');
    assert.deepEqual(
      [refused.code, refused.json.error.code, text()],
      [2, 'SOURCE_CHANGED', `${A}- Mine.\r\n`],
    );

    write(dir, { [A_FILE]: A });
    const { previous_version } = await json('draft apply first --yes');
    assert.equal(text(), (await json('draft show first')).content);
    assert.deepEqual(readdirSync(join(dir, '.claude/skills/a')), ['SKILL.md', 'guide.md']);
    await json(`skill restore a@${previous_version} --yes`);
    assert.deepEqual([text(), readdirSync(join(dir, '.claude/skills/a'))], [A, ['SKILL.md']]);
  });

  it('takes a file from the source whose passage is kept, and applies just what it shows', async () => {
    const guide = '.claude/skills/a/guide.md';
    write(dir, {
      [A_FILE]: `${A}- Read [this](guide.md).\r\n`,
      [guide]: 'Mine.',
      'three.json': cases(3),
    });
    await json('compare a b -b three.json --no-control --name clash --yes');
    api.intercept = () => ({ structured: { plan: '', skill: `${SHOW}\nSee [more](made-up.md).` } });
    const { problems } = await json('recompose clash --yes --base a --keep', SHOW);
    assert.match(
      problems.join('\n'),
      /made-up.md, which none of the skills that it was made from has.\n.*guide.md. The draft has the one from b/,
    );

    write(dir, { [guide]: 'Edited.' });
    assert.match((await json('draft apply clash --yes')).error.message, /^guide.md has changed/);
    write(dir, { [guide]: 'Mine.' });
    assert.match((await run('draft apply clash --yes')).stderr, /-Mine\.[^]*\+One step a line/);
    assert.equal(readFileSync(join(dir, guide), 'utf8'), 'One step a line.');
  });

  it('works from a git revision too', async () => {
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: dir,
        env: api.cli.env,
      });
    git('init', '-q');
    git('add', '.claude');
    git('commit', '-qm', 'Add skills');
    await json('compare a@git:HEAD b -b three.json --no-control --name git --yes');
    const { provenance } = await json('recompose git --yes');
    assert.match(provenance.source_skills[0].skill_version, /^git:/);
  });

  it('refuses to measure parts on too few cases, and sizes the design to the budget', async () => {
    const { code, json: few } = await run('segments mixed.md -b cases.json --yes');
    assert.deepEqual([code, /--extend/.test(few.error.next_step)], [2, true]);
    write(dir, {
      'long.md': Array.from({ length: 40 }, (_, index) => `- Rule ${index}.`).join('\n'),
      'many.json': cases(60),
    });
    const quote = async (flags) => (await run(`segments long.md -b many.json ${flags}`)).stderr;
    const costIn = (text) => Number(/roughly \$([\d.]+)/.exec(text)[1]);
    const ample = await quote('--budget 100');
    assert.match(ample, /15 parts of long, in 16 combinations on each of 40 cases/);
    assert.match(
      await quote('--budget 100 --quick'),
      /6 parts of long, in 8 combinations on each of 16 /,
    );
    // The price is learnt from the calls that this workspace has made.
    const budget = (costIn(ample) / 4).toFixed(2);
    const tight = await quote(`--budget ${budget}`);
    assert.ok(tight.includes(`To fit the budget of $${budget}, it groups the skill into`), tight);
    assert.ok(costIn(tight) <= Number(budget));
    assert.equal(api.requests.length, 0);
  });

  it('measures the parts of a skill, over a stop, and trims the one that hurts', async () => {
    api.intercept = (_, count) => (count > 20 ? FAULTS.badKey : undefined);
    const stopped = await run(
      'segments --seed 1 mixed.md -b fifteen.json --name parts --yes --pin secret',
    );
    assert.deepEqual(
      [stopped.code, stopped.json.segments.map(({ finding }) => finding)],
      [3, ['unclear', 'unclear', 'unclear']],
    );
    api.intercept = undefined;
    const { segments, whole, progress, project } = await json('run parts --yes');
    assert.deepEqual(
      segments.map(({ text, finding }) => `${text} ${finding}`),
      ['- Be careful. helps', '- Be sloppy. hurts', '- Sign off. unclear'],
    );
    assert.ok(segments[0].interval[0] < 12 && 12 < segments[0].interval[1]);
    assert.deepEqual([whole.adds_up, progress.total], [true, 45]);
    assert.ok(api.answers().every(({ system }) => system.includes('Never tell a secret')));
    const { cases: all } = readJson(dir, 'workspace/projects', project.folder, 'config.json');
    sealed = all.filter((one) => one.sealed).map(({ id }) => `for task ${id.slice(1)}.`);
    assertNothingSealed();

    assert.equal(
      (await json('trim parts')).content,
      '- Be careful.\n- Sign off.\n- Never tell a secret.\n',
    );
    const tested = await json('draft test parts --yes');
    assert.equal(tested.proof.outcome, 'better');
    assert.match(
      (await assay(api, dir, 'report parts')).stdout,
      /Next: Draft the skill without part 2.*\n {2}assay trim \w{8} --remove 2\n {2}assay draft test/,
    );
    assert.match(
      (await assay(api, dir, `report ${tested.project.id}`)).stdout,
      /differs most from mixed on:\n {2}.* \(\+[^]*Next: Apply draft 1\. .*undone\.\n {2}assay draft apply \w{8} --draft 1/,
    );
  });
});
