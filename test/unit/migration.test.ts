import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { caseDetail } from '../../src/compare/report/case-detail';
import { ResultStore } from '../../src/compare/result-store';
import { planResume } from '../../src/compare/plan/plan';
import { runProject } from '../../src/compare/run/run';
import { summarise } from '../../src/compare/report/summary';
import { BASELINE, SKILL } from '../../src/workspace/asset-kinds';
import { listAssets, versionDir } from '../../src/workspace/assets';
import { migrate } from '../../src/workspace/migrations/chain';
import { isResumable, listProjects, openProject } from '../../src/workspace/projects/project';
import { Workspace } from '../../src/workspace/workspace';
import { filesIn, folder, readJson, write } from '../support/files';
import {
  baseline,
  day,
  ends,
  projectConfig,
  result,
  scores,
  skill,
  textChange,
  under,
} from '../support/fixtures/skillmanager';

const SKILL_DIR = 'skills/coding/lab/skill_11111111_v1';
const BASELINE_DIR = 'baselines/coding/lab/baseline_88888888_v1';
const PROJECT_DIR = 'projects/project_old_20250101000000';

const edited = skill(1, 'three', [
  textChange('one', 'two'),
  [['meta.name'], { meta: { name: ends('First name', 'Item 1') } }],
  textChange('two', 'three'),
]);

const contentsOf = (dir) =>
  Object.fromEntries(
    filesIn(dir)
      .filter((path) => !path.startsWith('.local/'))
      .map((path) => [path, readFileSync(join(dir, path), 'utf8')]),
  );

async function opened(files) {
  return (await Workspace.open(folder(files))).root;
}

/** What `show` makes of each snapshot, by version. */
function snapshots(dir, show) {
  const versions = readdirSync(join(dir, 'history')).filter((name) => /^v\d+$/.test(name));
  return Object.fromEntries(versions.map((name) => [name, show(join(dir, 'history', name))]));
}
const textsIn = (dir) => snapshots(dir, (one) => readFileSync(join(one, 'content.txt'), 'utf8'));

describe('the migration chain', () => {
  it('runs only the steps that are due, and moves the marker after each', async () => {
    const workspace = await Workspace.open(
      folder({ 'workspace.json': { format_version: 1, mine: true } }),
    );
    const ran = [];
    const step = (from) => async () => ran.push(from);
    const failing = () => Promise.reject(new Error('killed'));
    await assert.rejects(migrate(workspace, [step(0), step(1), failing]), /killed/);
    assert.deepEqual(readJson(workspace.path('workspace.json')), { format_version: 2, mine: true });
    await migrate(workspace, [step(0), step(1), step(2)]);
    assert.deepEqual(ran, [1, 2]);
  });

  it('knows a SkillManager workspace by any one item', async () => {
    for (const files of [
      under(SKILL_DIR, skill(1, 'text')),
      under(BASELINE_DIR, baseline(8, [])),
      { [`${PROJECT_DIR}/config.json`]: '{' },
    ]) {
      assert.deepEqual(readJson(await opened(files), 'workspace.json'), { format_version: 1 });
    }
  });

  it('writes nothing to a folder of settings, or of other skills', async () => {
    assert.deepEqual(filesIn(await opened({ 'cli/config.json': {} })), ['cli/config.json']);
    const foreign = folder({ 'skills/pdf/meta.json': {}, 'projects/site/config.json': {} });
    await assert.rejects(Workspace.open(foreign), { code: 'WORKSPACE_FOREIGN' });
    assert.equal(filesIn(foreign).length, 2);
  });

  it('only adds, and ends the same when it is run at once by two, or cut short', async () => {
    const root = folder(under(SKILL_DIR, edited));
    const before = contentsOf(root);
    await Promise.all([Workspace.open(root), Workspace.open(root)]);
    const after = contentsOf(root);
    assert.deepEqual({ ...after, ...before }, after);
    assert.deepEqual(
      Object.keys(before).filter((path) => !(path in after)),
      [],
    );

    for (const path of ['workspace.json', `${SKILL_DIR}/history/v2`])
      rmSync(join(root, path), { recursive: true });
    await Workspace.open(root);
    assert.deepEqual(contentsOf(root), after);
  });

  it('writes no marker when it cannot finish', async () => {
    const root = folder({ ...under(SKILL_DIR, edited), logs: 'a file where a folder belongs' });
    await assert.rejects(Workspace.open(root), { code: 'WRITE_FAILED' });
    assert.equal(existsSync(join(root, 'workspace.json')), false);
  });

  it('hides nothing from git but logs and locks', async () => {
    const root = await opened({ ...under(SKILL_DIR, edited), 'logs/old.jsonl': '' });
    await (await Workspace.open(root)).prepare();
    const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
    const wanted = filesIn(root).filter((path) => !/^(logs|\.local)\//.test(path));
    git('init', '--quiet');
    assert.deepEqual(git('ls-files', '--others', '--exclude-standard').trim().split('\n'), wanted);
  });

  it('writes through no link', async () => {
    const outside = folder();
    const root = folder({
      ...under(SKILL_DIR, skill(1, 'two', [], { version: 'v2' })),
      ...under(`${PROJECT_DIR}/skills/copy`, skill(1, 'one')),
    });
    symlinkSync(outside, join(root, SKILL_DIR, 'history'), 'junction');
    await Workspace.open(root);
    assert.deepEqual(filesIn(outside), []);
  });
});

describe("SkillManager's versions", () => {
  it('come back with their own details and dates', async () => {
    const dir = join(await opened(under(SKILL_DIR, edited)), SKILL_DIR);
    const details = (one) =>
      ['version', 'name', 'updated_at'].map((key) => readJson(one, 'meta.json')[key]);
    assert.deepEqual(snapshots(dir, details), {
      v1: ['v1', 'First name', day(1)],
      v2: ['v2', 'First name', day(2)],
      v3: ['v3', 'Item 1', day(3)],
    });
  });

  it('come back exactly, after any sequence of edits', async () => {
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('same', 'a\r\nb'));
    await fc.assert(
      fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 12 }), async (texts) => {
        const changes = texts
          .slice(1)
          .map((after, at) => (after === texts[at] ? [[], {}] : textChange(texts[at], after)));
        const workspace = await Workspace.open(
          folder(under(SKILL_DIR, skill(1, texts.at(-1), changes))),
        );
        const [asset] = (await listAssets(workspace, SKILL)).items;
        for (const [at, wanted] of texts.entries())
          assert.equal((await SKILL.read(await versionDir(asset, `v${at + 1}`))).content, wanted);
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  it('are found at any depth, and under any suffix', async () => {
    const dirs = ['skills/a/b/lab/skill_11111111_v1', 'skills/lab/skill_11111111_v7'];
    const root = await opened({ ...under(dirs[0], edited), ...under(dirs[1], edited) });
    for (const dir of dirs)
      assert.deepEqual(textsIn(join(root, dir)), { v1: 'one', v2: 'two', v3: 'two' });
  });

  it('outlast a damaged change where the others tell, and a damaged neighbour', async () => {
    const cut = (name) => ({ ...edited, [`history/${name}_20250101000000.json`]: '{"from' });
    const other = 'skills/coding/lab/skill_22222222_v1';
    const broken = 'skills/coding/lab/skill_00000000_v1';
    const workspace = await Workspace.open(
      folder({
        ...under(SKILL_DIR, cut('v3_to_v4')),
        ...under(other, cut('v1_to_v2')),
        ...under(broken, { ...edited, 'meta.json': '{"id' }),
      }),
    );
    assert.deepEqual(textsIn(workspace.path(SKILL_DIR)), { v1: 'one', v2: 'two', v3: 'two' });
    assert.deepEqual(textsIn(workspace.path(other)), { v2: 'two', v3: 'two' });
    const listed = await listAssets(workspace, SKILL);
    assert.deepEqual(
      listed.broken.map(({ dir }) => dir),
      [workspace.path(broken)],
    );

    write(workspace.root, under(broken, edited));
    rmSync(workspace.path('workspace.json'));
    await Workspace.open(workspace.root);
    assert.equal(textsIn(workspace.path(broken)).v1, 'one');
  });

  describe('of a baseline', () => {
    const one = (id, input) => ({ id, input, created_at: day(1) });
    const head = baseline(
      8,
      [one('a.1', 'A3'), one('c', 'C')],
      [
        [['cases.a.1.input'], { case: { input: ends('A1', 'A2') } }],
        [['cases.b'], { case: ends('case b existed', 'deleted') }],
        [['cases'], { cases: ends('1 cases', '2 cases') }],
        [['rollback'], { rollback: ends('v4', 'rolled back to v1') }],
        [['cases.a.1.input'], { case: { input: ends('A2', 'A3') } }],
      ],
    );
    const inputsIn = (root) =>
      snapshots(join(root, BASELINE_DIR), (dir) =>
        readJson(dir, 'cases.json')
          .cases.map(({ input }) => input)
          .join(),
      );
    const recent = { v3: 'A2', v4: 'A2,C', v5: 'A2,C' };

    it('go back as far as the last deletion', async () => {
      const root = await opened(under(BASELINE_DIR, head));
      assert.deepEqual(inputsIn(root), recent);
      const [asset] = (await listAssets(await Workspace.open(root), BASELINE)).items;
      assert.equal((await BASELINE.read(await versionDir(asset, 'v3'))).cases.length, 1);
      await assert.rejects(versionDir(asset, 'v2'), { code: 'NOT_FOUND' });
    });

    it("go further with a project's copy", async () => {
      const copy = under(
        `${PROJECT_DIR}/baselines/copy`,
        baseline(8, [one('a.1', 'A1'), one('b', 'B')]),
      );
      const root = await opened({ ...under(BASELINE_DIR, head), ...copy });
      assert.deepEqual(inputsIn(root), { v1: 'A1,B', v2: 'A2,B', ...recent });
    });

    it('are not guessed from cases that were changed by hand', async () => {
      const files = { ...head, 'cases.json': { cases: [one('a.1', 'mine'), one('c', 'C')] } };
      assert.deepEqual(inputsIn(await opened(under(BASELINE_DIR, files))), {});
    });
  });
});

describe("SkillManager's projects", () => {
  const casesOf = (...inputs) => inputs.map((input, at) => ({ id: `case_00${at + 1}`, input }));
  const project = (files, config = {}) =>
    under(PROJECT_DIR, {
      'config.json': projectConfig({ s1: 1 }, { b8: 8, b9: 9 }, config),
      ...under('skills/s1', skill(1, 'text')),
      ...under('baselines/b8', baseline(8, casesOf('A', 'B'))),
      ...under('baselines/b9', baseline(9, casesOf('A', ''))),
      ...files,
    });
  const load = async (files) =>
    ResultStore.load(await openProject(join(folder(files), PROJECT_DIR)));
  const states = (report) => report.cases.map(({ cells }) => cells.s1.state);

  it('count each result once, under the baseline and input that it names', async () => {
    const store = await load(
      project({
        'results/s1/undefined.json': result(1, 9, 'A'),
        'results/s1/case_002.json': result(1, 8, 'B', { case_id: 'case_002' }),
        'results/s1/stray.json': result(1, 8, 'Not a case'),
        'results/summary.json': { ranking: [{ avg_score: 99, completed_cases: 4 }] },
      }),
    );
    const report = summarise(store);
    assert.deepEqual(states(report), ['pending', 'scored', 'scored', 'pending']);
    assert.deepEqual([report.ranking[0].avg_score, report.verdict.kind], [50, 'incomplete']);
    assert.match(
      report.problems.join('\n'),
      /SkillManager.*2 of 4 answers.*\n.*stray\.json is not counted/,
    );
    assert.equal((await caseDetail(store, 'case_001_2')).answers[0].output, 'An answer.');
  });

  it('give no score to a bad grade or to any error', async () => {
    const { robustness, ...partial } = scores();
    const grades = [300, -5, String(robustness), null].map((value) =>
      scores({ robustness: value }),
    );
    for (const more of [
      ...[...grades, partial, null, 'good', [1]].map((value) => ({ scores: value })),
      ...['CLI_TIMEOUT', 'CONTEXT_TOO_LONG: x'].map((error) => ({ status: 'failed', error })),
    ]) {
      const report = summarise(
        await load(
          project({
            'config.json': projectConfig({ s1: 1, s2: 2 }, { b8: 8 }),
            'results/s1/undefined.json': result(1, 8, 'A', more),
            'results/s2/undefined.json': result(2, 8, 'A'),
          }),
        ),
      );
      assert.equal(states(report)[0], 'unscored', JSON.stringify(more));
      assert.deepEqual(
        report.ranking.map(({ avg_score }) => avg_score),
        [50, null],
      );
    }
  });

  it('credit an iteration candidate only with its own results', async () => {
    const store = await load({
      ...project({
        'config.json': projectConfig({ s1: 1, skill_iter_v3: 4 }, { b8: 8 }),
        ...under('skills/skill_iter_v2', skill(2, 'round 2')),
        ...under('skills/skill_iter_v3', skill(4, 'the winner')),
        'results/skill_iter_v2/undefined.json': result(2, 8, 'A'),
        'results/skill_iter_v3/undefined.json': result(3, 8, 'A'),
      }),
      ...under('skills/general/iteration/skill_33333333_v1', skill(3, 'the loser')),
    });
    const { ranking } = summarise(store);
    const scoreOf = (key) => ranking.find(({ variant }) => variant === key).avg_score;
    assert.deepEqual(
      store.design.variants.map(({ key, name, prompt }) => [name, prompt, scoreOf(key)]),
      [
        ['Item 1', 'text', null],
        ['Item 4', 'the winner', null],
        ['Item 2', 'round 2', 50],
        ['Item 3', 'the loser', 50],
      ],
    );
  });

  it('show a damaged result, or a damaged project, as one broken item', async () => {
    const workspace = await Workspace.open(
      folder({
        ...project({
          'results/s1/undefined.json': '{"skill',
          'results/s1/case_002.json': result(1, 8, 'B'),
        }),
        'projects/project_cut_20250101000000/config.json': '{"id',
        'projects/project_out_20250101000000/config.json': projectConfig({ '../../x': 1 }, {}),
      }),
    );
    const { items, broken } = await listProjects(workspace);
    assert.deepEqual([items.length, broken.length], [1, 2]);
    const report = summarise(await ResultStore.load(items[0]));
    assert.deepEqual(states(report), ['broken', 'scored', 'pending', 'pending']);
  });

  it('report on a baseline with no cases', async () => {
    const empty = {
      'config.json': projectConfig({ s1: 1, s2: 2 }, { b8: 8 }),
      ...under('baselines/b8', baseline(8, [])),
    };
    assert.equal(summarise(await load(project(empty))).verdict.kind, 'incomplete');
  });

  it('are never run or changed', async () => {
    const store = await load(project({}, { status: 'running' }));
    const { config, dir } = store.project;
    const before = contentsOf(dir);
    assert.deepEqual(
      [config.status, isResumable(config), summarise(store).project.read_only],
      ['interrupted', false, true],
    );
    const refusal = { code: 'BAD_USAGE', message: /SkillManager/, nextStep: /new comparison/ };
    await assert.rejects(planResume({}, store), refusal);
    await assert.rejects(runProject({}, store.project, {}), refusal);
    assert.deepEqual(contentsOf(dir), before);
  });
});
