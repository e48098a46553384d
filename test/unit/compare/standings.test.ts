import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setOverride } from '../../../src/audit';
import { trialDetail } from '../../../src/compare';
import { finish } from '../../../src/compare/run/run';
import {
  answerIdOf,
  caseOutcome,
  leaderboard,
  measuredIn,
  overridesIn,
  standingInWords,
  standingsOf,
  survey,
} from '../../../src/reports';
import { needsCheck } from '../../../src/reports/standings';
import { folder, write } from '../../support/files';
import { libraryIn } from '../../support/fixtures/library';
import { storeWith } from '../../support/fixtures/project';
import * as old from '../../support/fixtures/skillmanager';

const all = (score, count = 10) => Array(count).fill(score);

let runs = 0;
/** A finished comparison of the skill "a", with this text. */
async function measure(dir, text, outcomes, more = {}) {
  const store = await storeWith(outcomes, {
    dir,
    texts: { a: text },
    name: `run ${++runs}`,
    ...more,
  });
  await finish({ store });
  return store;
}

/** What the tree, My Skills and the leaderboard each show of the first skill. */
async function viewsOf(dir) {
  const context = { cli: { env: { HOME: folder() } }, flags: {}, preferences: {} };
  const found = await survey(context, await libraryIn(dir), { inspect: async () => undefined });
  const [standing] = await standingsOf(found, found.skills);
  const measured = measuredIn(found, standing.id);
  const boards = leaderboard(found);
  return {
    tree: standingInWords(measured),
    isDue: needsCheck(measured),
    standing,
    boards,
    row: boards[0].rows[0],
  };
}

const figures = ({ version, score, lift, stale }) => ({ version, score, lift, stale });

describe("a skill's standing", () => {
  it('is its row on the leaderboard, when an edit was compared without a control', async () => {
    const dir = folder();
    await measure(dir, 'One.', { a: all(70), control: all(60) });
    await measure(dir, 'Two.', { a: all(90) });
    const { tree, standing, row, isDue } = await viewsOf(dir);
    assert.deepEqual([tree, row.version, row.lift.mean, isDue], ['helps +30.0', 'v2', 30, false]);
    assert.deepEqual(figures(standing), figures(row));
  });

  it('names the version that it is true of, once the skill has changed', async () => {
    const dir = folder();
    await measure(dir, 'One.', { a: all(70), control: all(60) });
    await measure(dir, 'Two.', { a: all(90, 4) });
    const { tree, standing, isDue } = await viewsOf(dir);
    assert.deepEqual([tree, standing.version, isDue], ['helps +10.0 as v1, stale', 'v1', true]);
  });

  it('goes by the newest measurement of a text, and calls a restored text by its new number', async () => {
    const dir = folder();
    await measure(dir, 'One.', { a: all(70), control: all(60) });
    await measure(dir, 'Two.', { a: all(90) });
    await storeWith({ a: all(null) }, { dir, texts: { a: 'One.' } });
    const restored = await viewsOf(dir);
    assert.deepEqual([restored.tree, restored.row.version], ['helps +10.0', 'v3']);
    await measure(dir, 'One.', { a: all(50) });
    const { tree, standing, row } = await viewsOf(dir);
    assert.match(tree, /^hurts .10\.0$/);
    assert.deepEqual(figures(standing), figures(row));
  });

  it('has the same interval everywhere after an extension', async () => {
    const dir = folder();
    const store = await storeWith({ a: [70, 90, 60, 95, 80], control: all(50, 5) }, { dir });
    store.project.config.extensions = [{ at: '', variants: [], cases: 1, repeats: 0 }];
    await finish({ store });
    const { standing, row } = await viewsOf(dir);
    assert.deepEqual(row.lift, standing.lift);
  });

  it('asks for a check when a lift over the control of another project is unclear', async () => {
    const dir = folder();
    await measure(dir, 'One.', { a: all(70, 4), control: all(60, 4) });
    await measure(dir, 'Two.', { a: [40, 90, 50, 80] });
    const { standing, isDue } = await viewsOf(dir);
    assert.deepEqual(
      [standing.finding, standing.next_step.action, isDue],
      ['unclear', 'check', true],
    );
  });

  it('stays untested while no control has run on its cases', async () => {
    const dir = folder();
    await measure(dir, 'One.', { a: all(70) });
    const { tree, row } = await viewsOf(dir);
    assert.deepEqual([tree, row.lift], ['untested', null]);
  });
});

describe("SkillManager's scores", () => {
  const [BASELINE, PROJECT] = [
    'baselines/a/b/baseline_88888888_v1',
    'projects/project_old_20250101000000',
  ];
  const withCase = (more) =>
    old.baseline(8, [{ id: 'case_001', input: 'Sort.', created_at: old.day(1), ...more }]);
  const inherited = (now = {}) =>
    folder(
      old.under('workspace', {
        ...old.under('skills/a/b/skill_11111111_v1', old.skill(1, 'Text.')),
        ...old.under(BASELINE, withCase(now)),
        ...old.under(`${PROJECT}/skills/one`, old.skill(1, 'Text.')),
        ...old.under(`${PROJECT}/baselines/cases`, withCase()),
        [`${PROJECT}/config.json`]: old.projectConfig({ one: 1 }, { cases: 8 }),
        [`${PROJECT}/results/one/undefined.json`]: old.result(1, 8, 'Sort.'),
      }),
    );

  it('are fresh on the same cases, and stand until the skill is checked', async () => {
    const { tree, standing, row, isDue } = await viewsOf(inherited({ updated_at: old.day(5) }));
    assert.deepEqual([tree, row.stale, isDue], ['scored 50.0', [], true]);
    assert.deepEqual(figures(standing), figures(row));
    assert.match(standing.next_step.sentence, /SkillManager scored it 50\.0 on 1 case/);
  });

  it('are stale once a case has changed', async () => {
    const { tree, row } = await viewsOf(inherited({ expected_output: 'In order.' }));
    assert.deepEqual([tree, row.stale], ['scored 50.0, stale', ['baseline']]);
  });
});

describe('a workspace that two clones share', () => {
  const WHO = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (cwd, ...args) => execFileSync('git', [...WHO, ...args], { cwd, stdio: 'pipe' });
  const commit = (dir) => [git(dir, 'add', '--all'), git(dir, 'commit', '--message', 'Work')];

  /** Both start from one checked text, and each does its own work. The first then pulls. */
  async function pulled(ours, theirs, ...flags) {
    const [ann, bob] = [folder(), folder()];
    await measure(ann, 'One.', { a: all(70), control: all(60) });
    rmSync(join(ann, 'workspace/.gitignore'));
    git(ann, 'init');
    commit(ann);
    git(bob, 'clone', ann, '.');
    await ours(ann);
    await theirs(bob);
    for (const dir of [ann, bob]) commit(dir);
    spawnSync('git', [...WHO, 'pull', '--no-rebase', '--no-edit', ...flags, bob], { cwd: ann });
    return ann;
  }
  const edited = (...flags) =>
    pulled(
      (dir) => measure(dir, 'By Ann.', { a: all(80) }),
      (dir) => measure(dir, 'By Bob.', { a: all(90) }),
      ...flags,
    );
  const trendOf = ({ trend }) =>
    trend
      .map(({ version, score }) => `${version.replace(/[\da-f]{6}/, 'hash')} ${score.mean}`)
      .sort();

  it('keeps the plain number for the edit that the merge kept', async () => {
    const { row, tree } = await viewsOf(await edited('--strategy-option=ours'));
    assert.deepEqual(trendOf(row), ['v1 70', 'v2 (hash) 90', 'v2 80']);
    assert.deepEqual([row.version, tree], ['v2', 'helps +20.0']);
  });

  it("follows the library when the skill's file is the other's", async () => {
    const dir = write(await edited('--strategy-option=ours'), { 'a.md': 'By Bob.' });
    const { row, standing } = await viewsOf(dir);
    assert.match(row.version, /^v2 \([\da-f]{6}\)$/);
    assert.deepEqual(figures(standing), figures(row));
    await storeWith({ a: all(null) }, { dir, texts: { a: 'By Bob.' } });
    assert.deepEqual(trendOf((await viewsOf(dir)).row), ['v1 70', 'v2 80', 'v3 90']);
  });

  it('tells both apart while the conflict is open', async () => {
    const dir = await edited();
    write(dir, { '.claude/skills/other/SKILL.md': 'Another.' });
    const { row } = await viewsOf(dir);
    assert.deepEqual(trendOf(row), ['v1 70', 'v2 (hash) 80', 'v2 (hash) 90']);
    assert.equal(new Set(row.trend.map(({ version }) => version)).size, 3);
  });

  it('tells two edits of a baseline apart', async () => {
    const grown = (count) => (dir) => measure(dir, 'One.', { a: all(80, count) });
    const { boards } = await viewsOf(await pulled(grown(11), grown(12), '--strategy-option=ours'));
    const [{ version }] = boards[0].baselines;
    assert.match(version, /^v2 \([\da-f]{6}\)$/);
  });
});

describe('an override, for a test runner', () => {
  it('holds for the same answer in a later project, until it is taken back', async () => {
    const dir = folder();
    const answered = (actual_output) => measure(dir, 'One.', { a: [{ score: 40, actual_output }] });
    const [first, again, other] = [await answered('A'), await answered('A'), await answered('B')];
    const scores = async () => {
      const found = await overridesIn(first.project.workspace);
      return [again, other].map(({ held }) => found.get(answerIdOf(held[0]))?.score);
    };
    await setOverride(first, first.slots[0], { score: 90, note: 'It is right.' });
    assert.deepEqual(await scores(), [90, undefined]);
    const { state, summary } = caseOutcome(
      (await trialDetail(first, first.design.trials[0])).answers,
      70,
    );
    assert.deepEqual(
      [state, summary],
      ['passed', 'Scored 90. You overrode the score: It is right.'],
    );
    await setOverride(first, first.slots[0], null);
    assert.deepEqual(await scores(), [undefined, undefined]);
  });
});
