import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { asSubscriber, closeApis, startApi } from '../support/api';
import { assay, logIn, projectDir, resultsIn } from '../support/assay';
import { cases, filesIn, folder, readJson, write } from '../support/files';

const SKILLS = {
  'careful/SKILL.md': '---\nname: careful\ndescription: FRONT-MATTER\n---\nBe careful.\n',
  'sloppy.md': 'Be sloppy.',
};
const inputs = (count, more = {}) => folder({ ...SKILLS, 'cases.json': cases(count), ...more });

describe('assay compare', () => {
  afterEach(closeApis);

  describe('with a planted truth', () => {
    let api, cwd, run;
    before(async () => {
      [api, cwd] = [await startApi(), inputs(6)];
      run = await assay(
        api,
        cwd,
        'compare sloppy.md careful --baseline cases.json --name Duel --judge-model opus --yes --json',
      );
    });

    it('finds it', () => {
      const { project, ranking, verdict, usage } = run.json;
      assert.deepEqual([run.code, project.name, project.status], [0, 'Duel', 'completed']);
      assert.deepEqual(
        ranking.map(({ rank, skill_name, scored_cases }) => [rank, skill_name, scored_cases]),
        [
          [1, 'careful', 6],
          [2, 'No skill', 6],
          [3, 'sloppy', 6],
        ],
      );
      assert.deepEqual([verdict.kind, verdict.winner_skill_id], ['winner', ranking[0].skill_id]);
      const [low, high] = ranking[0].lift.interval;
      assert.ok(low < 12 && 12 < high);
      assert.ok(ranking[0].score_breakdown.robustness > ranking[1].score_breakdown.robustness + 4);
      assert.ok(usage.calls === 36 && usage.cost_usd > 0);
    });

    it('quotes first, on stderr', () => {
      assert.match(
        run.stderr,
        /^Compares +2 skills and Claude with no skill on 6 cases \(2 held back to test later edits\)\nCalls +36 [^]*Rubric +Code\nCost +roughly \$0\.\d\d[^]*Paid by[^]*Detects +a difference of about/,
      );
    });

    it("sends each skill's body, and hides its name from a judge of another model", () => {
      assert.deepEqual([...new Set(api.answers().map(({ system }) => system))].sort(), [
        '',
        'Be careful.\n',
        'Be sloppy.',
      ]);
      assert.ok(api.answers().every(({ model }) => model === 'claude-sonnet-5-6'));
      assert.ok(
        api
          .gradings()
          .every(
            ({ model, raw }) =>
              model === 'claude-opus-5-6' && !/Be careful|sloppy\.md|skill_/.test(raw),
          ),
      );
    });

    it('judges while it is still answering', () => {
      assert.ok(
        api.requests.findIndex(({ schema }) => schema) <
          api.requests.findLastIndex(({ schema }) => !schema) - 5,
      );
    });

    it('records how each result came about, with no secret and no absolute path', () => {
      const [result] = resultsIn(cwd);
      assert.deepEqual(
        [result.model_version, result.judge_model, result.rubric],
        ['claude-sonnet-5-6', 'claude-opus-5-6', 'code'],
      );
      assert.ok(result.cli_version && result.hashes.prompt && result.usage.judge.cost_usd > 0);
      assert.equal(logIn(cwd).length, 36);
      assert.equal(
        readJson(projectDir(cwd), 'results/summary.json').ranking[0].skill_name,
        'careful',
      );
      for (const path of filesIn(join(cwd, 'workspace')).filter((name) => name.endsWith('.json'))) {
        const text = JSON.stringify(readJson(cwd, 'workspace', path));
        assert.ok(!text.includes('simulated-key') && !text.includes(cwd), path);
      }
    });

    it('reports the same later, from its frozen copies, and buys nothing more', async () => {
      write(cwd, { 'sloppy.md': 'Changed.', 'cases.json': 'gone' });
      const { this_run, ...report } = run.json;
      assert.equal(this_run.calls, 36);
      const { environment, ...later } = (await assay(api, cwd, 'report duel --format json')).json;
      assert.deepEqual([later, environment.skills.length], [report, 2]);
      assert.equal(
        (await assay(api, cwd, `run ${report.project.id.slice(0, 8)} --json`)).json.this_run.calls,
        0,
      );
      assert.deepEqual((await assay(api, cwd, 'project list --json')).json.projects, [
        report.project,
      ]);
      assert.match(
        (await assay(api, cwd, `report ${report.project.folder}`)).stdout,
        /^1 +careful +\d\d\.\d +\d\d\.\d to \d\d\.\d[^]*^careful wins/m,
      );
    });
  });

  it('runs repeats on several baselines whose ids collide or are hostile', async () => {
    const api = await startApi();
    const cwd = inputs(1, {
      'more.json': [
        { id: 'C1', input: 'Say hello.' },
        { id: '../../x', name: '\u001b[2Jx', input: 'Say more.' },
      ],
    });
    const { stdout, stderr } = await assay(api, cwd, [
      'compare',
      'careful',
      '-b',
      'cases.json',
      '-b',
      'more.json',
      '-b',
      './more.json',
      '--repeats',
      '2',
      '--no-control',
      '--name',
      '../\u001b[2J',
      '--yes',
    ]);
    assert.deepEqual(
      resultsIn(cwd).map(({ path }) => path.split(/[/\\]/).at(-1)),
      ['C1_2.json', 'C1_2.r2.json', '_x.json', '_x.r2.json', 'c1.json', 'c1.r2.json'],
    );
    assert.match(stderr, /Rubric +Code \(1 case\), General \(2 cases\)/);
    assert.ok(!(stdout + stderr).includes('\u001b'));
  });

  it("scores a skill's own failures 0, and leaves the judge's unscored until a resume", async () => {
    const api = await startApi({
      intercept: ({ system, input, schema }) => {
        if (schema) return /task 3/.test(input) ? { text: 'Nice.' } : undefined;
        return system ? { 1: FAULTS.refusal, 2: FAULTS.empty }[/\d/.exec(input)] : undefined;
      },
    });
    const cwd = inputs(3);
    const first = await assay(api, cwd, 'compare sloppy.md -b cases.json --yes --json');
    assert.deepEqual(
      [first.code, first.json.error.code, first.json.verdict.kind],
      [3, 'RESULTS_UNSCORED', 'incomplete'],
    );
    assert.deepEqual(
      [first.json.ranking[1].avg_score, first.json.ranking[1].failed_answers],
      [0, 2],
    );
    assert.equal(resultsIn(cwd).filter(({ judge_raw }) => judge_raw?.includes('Nice.')).length, 2);

    api.intercept = undefined;
    const second = await assay(api, cwd, 'run sloppy --yes --json');
    assert.deepEqual([second.code, second.json.this_run.calls], [0, 2]);
  });

  it('stops on a bad key with no score, and says how to go on', async () => {
    const api = await startApi({ intercept: () => FAULTS.badKey });
    const { code, json } = await assay(
      api,
      inputs(20),
      'compare careful -b cases.json --yes --json',
    );
    assert.deepEqual(
      [code, json.error.code, json.project.status, json.ranking[0].avg_score],
      [3, 'AUTH_REJECTED', 'interrupted', null],
    );
    assert.match(json.error.next_step, /assay run [\da-f]{8}/);
    assert.ok(api.requests.length <= 8);
  });

  it("pauses at the budget, and labels a subscriber's dollars", async () => {
    const api = asSubscriber(await startApi());
    const { code, json, stderr } = await assay(
      api,
      inputs(20),
      'compare careful -b cases.json --budget 0.03 --yes --json',
    );
    assert.deepEqual(
      [code, json.error.code, json.project.status, json.usage.list_price_equivalent],
      [3, 'BUDGET_REACHED', 'paused', true],
    );
    assert.ok(json.usage.cost_usd > 0 && json.usage.cost_usd <= 0.03);
    assert.match(
      stderr,
      /at list prices, taken from your quota or your usage credits \(\$[\d.]+ to \$[\d.]+, a first guess\); it will likely stop early/,
    );
  });

  it('keeps a simulated project off the real endpoint, and labelled, also on resume', async () => {
    const [api, cwd] = [await startApi(), inputs(1)];
    assert.equal(
      (await assay(api, cwd, 'compare careful -b cases.json --simulate --budget 0.001')).code,
      3,
    );
    assert.match((await assay(api, cwd, 'run careful')).stdout, /SIMULATED[^]*completed/);
    assert.match((await assay(api, cwd, 'project list')).stdout, /\(simulated\)/);
    assert.deepEqual(
      [api.requests.length, resultsIn(cwd).map(({ simulated }) => simulated)],
      [0, [true, true]],
    );
  });

  it('takes no program or arguments from a workspace file', async () => {
    const [api, cwd] = [
      await startApi(),
      inputs(1, {
        'workspace/cli/config.json': {
          cli_path: '/no/such/claude',
          extra_flags: ['--bad'],
          default_model: 'haiku',
        },
      }),
    ];
    assert.equal(
      (await assay(api, cwd, 'compare careful -b cases.json --no-control --yes')).code,
      0,
    );
    assert.equal(api.answers()[0].model, 'claude-haiku-5-5');
  });

  describe('on bad input, names the cause, exits 2 and writes nothing', () => {
    const FILES = {
      'blank.md': '\n',
      'huge.md': 'x'.repeat(2 ** 20 + 1),
      'none.json': { cases: [] },
      'torn.json': '{"cases": [{',
      'empty/notes.txt': '',
    };
    const BAD = {
      'compare careful gone.md -b cases.json --yes': /gone\.md does not exist/,
      'compare careful blank.md -b cases.json --yes': /blank\.md .*it is blank/,
      'compare huge.md -b cases.json --yes': /huge\.md is over the limit of 1 MB/,
      'compare empty -b cases.json --yes': /empty has no SKILL\.md/,
      'compare careful -b none.json --yes': /none\.json .*no cases/,
      'compare careful -b torn.json --yes': /torn\.json .*not valid JSON .*line 1/,
      'compare careful -b nobody --yes': /nobody does not exist, as a file or as a baseline/,
      'compare careful -b cases.json --repeats 1.5 --yes': /Repeats must be/,
      'compare careful -b cases.json --budget free --yes': /--budget/,
      'compare careful -b cases.json --workspace empty --yes': /not a Skill Assay workspace/,
      'compare careful -b cases.json': /no terminal to ask in/,
      'compare careful': /--baseline/,
      'run nothing': /no project "nothing"/,
      'report nothing --format pdf': /pdf/,
      frobnicate: /Unknown command/,
    };
    for (const [args, cause] of Object.entries(BAD)) {
      it(args, async () => {
        const [api, cwd] = [await startApi(), inputs(2, FILES)];
        const before = filesIn(cwd);
        const { code, json } = await assay(api, cwd, `${args} --json`);
        assert.match(json.error.message, cause);
        assert.deepEqual([code, filesIn(cwd), api.requests.length], [2, before, 0]);
      });
    }
  });

  it('writes nothing when the CLI is missing', async () => {
    const cwd = inputs(1);
    const { code, stderr } = await assay(
      await startApi(),
      cwd,
      'compare careful -b cases.json --claude /no/such/claude --yes',
    );
    assert.match(stderr, /was not found \(\/no\/such\/claude\)\. \[CLI_NOT_FOUND\]\n +Install it/);
    assert.deepEqual([code, existsSync(join(cwd, 'workspace'))], [3, false]);
  });
});
