import assert from 'node:assert/strict';
import { join } from 'node:path';
import { closeApis, inTurn, startApi } from '../support/api';
import { startAssay } from '../support/assay';
import { cases, filesIn, folder, until } from '../support/files';
import { assay } from '../support/quick-assay';

const FILES = {
  '.claude/skills/tidy/SKILL.md':
    '---\nname: tidy\ndescription: Tidies functions.\n---\nBe careful.\n',
  'mine.json': cases(2),
  'tone.yaml': 'name: 语气\ndimensions:\n  礼貌:\n    max: 10\n    levels: {8-10: Warm, 0: Cold}\n',
  'bad.yaml': 'dimensions: [{name: Tone, max: 5, levels: {9: Warm}}]',
  'faulty.json': { cases: [{ id: 'a', input: 'Go', checks: ['Is kind', { regex: '(' }] }] },
};

async function terminal(intercept = undefined) {
  const [api, cwd] = [await startApi({ intercept }), folder(FILES)];
  const run = (args) => assay(api, cwd, `baseline ${args}`);
  return { api, cwd, run, imported: await run('import mine.json') };
}

describe('rubrics in the terminal', () => {
  afterEach(closeApis);

  it('says which rubric applies, and which checks are faulty', async () => {
    const { run, imported } = await terminal();
    assert.match(imported.stdout, /^added: mine v1 .*\n {2}Rubric: Code, chosen from the cases$/m);
    assert.deepEqual((await run('show mine --json')).json.baseline.applied_rubric, {
      name: 'Code',
      automatic: true,
      rubrics: [{ id: 'code', name: 'Code', cases: 2 }],
    });
    assert.match((await run('rubric mine')).stdout, /^Correctness \(30\): .*\n {2}27-30 {2}Right/m);
    for (const args of ['import faulty.json', 'show faulty@v1']) {
      const { code, stdout } = await run(args);
      assert.equal(code, 0);
      assert.match(stdout, /mend before a run: case a, check 2 \(regex\), pattern: /);
    }
  });

  it('sets a rubric and its weight as new versions', async () => {
    const { run } = await terminal();
    const { stdout } = await run('rubric mine --set tone.yaml --weight 2');
    assert.match(
      stdout,
      /^mine · v2\nRubric: 语气, the baseline's own\nWeight: 2\n[^]*8-10 {2}Warm/,
    );
    const bad = await run('rubric mine --set bad.yaml');
    assert.equal(bad.code, 2);
    assert.match(bad.stderr, /rubric\.dimensions\[0\]\.levels\S+ 9 is above the maximum of 5/);
    assert.equal((await run('rubric mine --weight 0')).code, 2);

    const state = async (args) => {
      const { version, rubric, rubric_weight } = (await run(`rubric mine ${args} --json`)).json
        .baseline;
      return [version, rubric, rubric_weight];
    };
    assert.deepEqual(await state('--set general'), ['v3', 'general', 2]);
    assert.deepEqual(await state('--set auto --weight auto'), ['v4', null, null]);
  });

  it('drafts one from a skill and no case, and asks again after an unsound reply', async () => {
    const twin = {
      name: 'Same',
      description: 'd',
      max: 10,
      excellent: 'a',
      good: 'b',
      weak: 'c',
      poor: 'd',
    };
    const { api, cwd, run } = await terminal(
      inTurn({ structured: { outcome: 'o', name: 'n', dimensions: [twin, twin, twin] } }),
    );
    assert.equal(
      (await run('rubric gone --draft-from tidy --yes --json')).json.error.code,
      'NOT_FOUND',
    );
    assert.equal(
      (await run('rubric mine --draft-from tidy --json')).json.error.code,
      'CONFIRMATION_NEEDED',
    );
    assert.equal(api.requests.length, 0);

    const { rubric, version } = (await run('rubric mine --draft-from tidy --yes --json')).json
      .baseline;
    assert.deepEqual(
      [version, rubric.drafted_from, rubric.dimensions[0].levels.map(({ from }) => from)],
      ['v2', 'tidy', [45, 35, 20, 0]],
    );
    assert.match(api.requests.at(-1).input, /Be careful[^]*"Same" is repeated/);
    assert.ok(api.requests.every(({ raw }) => !raw.includes('function for task')));
    assert.deepEqual(
      filesIn(join(cwd, 'workspace')).filter((path) => path.endsWith('.rubric.json')),
      [],
    );
  });

  it('saves nothing when a draft is cancelled', async () => {
    const { api, cwd, run } = await terminal(() => new Promise(() => undefined));
    const { child, ended } = startAssay(api, cwd, 'baseline rubric mine --draft-from tidy --yes');
    await until(() => api.requests.length > 0);
    child.kill('SIGINT');
    assert.equal((await ended).code, 130);
    assert.equal((await run('show mine --json')).json.baseline.version, 'v1');
  });
});
