import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '../../src/simulator/faults';
import { closeApis, startApi } from '../support/api';
import { assay, startAssay } from '../support/assay';
import { cases, folder, until, write } from '../support/files';

const skill = (name, text, count = 8) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Use when writing ${name} code.\n---\n${text}\n`,
  ...(count > 0 && { [`.claude/skills/${name}/cases.json`]: cases(count) }),
});
const findings = ({ json }) => json.skills.map(({ name, finding }) => `${name} ${finding}`);

describe('checking skills, and the leaderboard', () => {
  let api, cwd;
  const run = async (args) => {
    const result = await assay(api, cwd, `${args} --json`);
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  };
  before(async () => {
    api = await startApi();
    cwd = folder({
      ...skill('careful', 'Be careful.'),
      ...skill('sloppy', 'Be sloppy.'),
      ...skill('bare', 'Be careful, always.', 0),
    });
  });
  beforeEach(() => {
    api.requests.length = 0;
    api.intercept = undefined;
  });
  after(closeApis);

  it('lists and quotes for nothing, and buys nothing without consent', async () => {
    assert.deepEqual(findings(await run('check --list')).sort(), [
      'bare untested',
      'careful untested',
      'sloppy untested',
    ]);
    const { stdout } = await assay(api, cwd, 'check --dry-run --cases 8');
    assert.match(stdout, /3 skills, each on its own cases, with the skill and without it/);
    assert.match(stdout, /For 1 skill with no cases, 8 each are generated/);
    assert.equal(existsSync(join(cwd, 'workspace')), false);
    assert.equal((await assay(api, cwd, 'check')).code, 2);
    assert.equal(api.requests.length, 0);
  });

  it('goes on after a kill, and sorts the skills', async () => {
    const { child, ended } = startAssay(api, cwd, 'check careful --yes');
    await until(() => api.requests.length >= 16);
    child.kill('SIGKILL');
    await ended;
    const result = await run('check --yes --cases 8');
    assert.deepEqual(findings(result).sort().slice(1), ['careful helps', 'sloppy hurts']);
    assert.equal(result.json.skills.find(({ name }) => name === 'bare').cases, 8);
    assert.equal(readdirSync(join(cwd, 'workspace/projects')).length, 3);
    const sloppy = result.json.skills.at(-1);
    assert.ok(sloppy.lift.interval[1] < -5 && sloppy.tokens > 0);
    assert.deepEqual([sloppy.mode, sloppy.next_step.action], ['prompt', 'iterate']);
  });

  it('skips what is fresh', async () => {
    assert.equal(findings(await run('check --yes')).length, 3);
    assert.equal(api.requests.length, 0);
  });

  it('keeps a standing through a smaller comparison', async () => {
    const copy = folder({ 'one.json': cases(1) });
    cpSync(cwd, copy, { recursive: true });
    await assay(api, copy, 'compare sloppy -b one.json --yes');
    const [{ finding, cases: count }] = (await assay(api, copy, 'check sloppy --list --json')).json
      .skills;
    assert.deepEqual([finding, count], ['hurts', 8]);
  });

  it('is due again in another mode, and not held up by a mistyped model', async () => {
    assert.match(
      (await assay(api, cwd, 'check sloppy --mode agent --dry-run')).stdout,
      /1 skill, each/,
    );
    const other = folder(skill('small', 'Be careful.', 1));
    api.intercept = ({ model }) => (model === 'typo' ? FAULTS.unknownModel : undefined);
    assert.equal((await assay(api, other, 'check --model typo --yes')).code, 3);
    assert.equal((await assay(api, other, 'check --model sonnet --yes')).code, 0);
  });

  it('blames the description of a skill that an agent never loads', async () => {
    const other = folder({
      '.claude/skills/shy/SKILL.md':
        '---\nname: shy\ndescription: Bakes bread.\n---\nBe careful.\n',
      '.claude/skills/shy/cases.json': cases(1),
    });
    const [{ next_step }] = (await assay(api, other, 'check --mode agent --yes --json')).json
      .skills;
    assert.equal(next_step.action, 'triggers');
    assert.match(next_step.sentence, /only 0 of 1 runs/);
  });

  it('ranks only like with like', async () => {
    const ranks = async (flags = '') =>
      (await run(`leaderboard${flags}`)).json.boards
        .map(({ rows }) => rows.map(({ rank, label }) => `${rank} ${label}`).join())
        .sort();
    await run('compare sloppy -b .claude/skills/sloppy/cases.json --judge-model haiku --yes');
    assert.deepEqual(await ranks(), ['1 bare', '1 careful,2 sloppy', '1 sloppy']);
    assert.deepEqual(await ranks(' --name SLOP'), ['1 sloppy', '2 sloppy']);
    assert.deepEqual(await ranks(' --tag none'), []);
    assert.deepEqual(await ranks(' --freshness stale'), []);
  });

  it('marks an edited skill stale, reruns only that, and shows its trend', async () => {
    write(cwd, skill('careful', 'Be sloppy now.'));
    const stale = (await run('leaderboard --freshness stale')).json.boards.flatMap((b) => b.rows);
    assert.deepEqual(
      stale.map((row) => [row.label, row.stale]),
      [['careful', ['skill']]],
    );
    const { boards } = (await run('leaderboard --rerun-stale --yes')).json;
    assert.equal(api.requests.length, 16);
    const row = boards.flatMap(({ rows }) => rows).find(({ label }) => label === 'careful');
    assert.deepEqual([row.stale, row.trend.map(({ version }) => version)], [[], ['v1', 'v2']]);
    assert.ok(row.trend[0].score.mean - row.trend[1].score.mean > 15);
  });

  it('marks a change of cases, or of the model behind an alias', async () => {
    const staleOf = async (name) => (await run(`check ${name} --list`)).json.skills[0].stale;
    write(cwd, { '.claude/skills/careful/cases.json': cases(9) });
    assert.deepEqual(await staleOf('careful'), ['baseline']);
    api.cli.env.ANTHROPIC_DEFAULT_SONNET_MODEL = 'claude-haiku-4-5';
    assert.deepEqual(await staleOf('bare'), ['model']);
  });
});
