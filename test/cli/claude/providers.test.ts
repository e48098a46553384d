import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRESETS } from '../../../src/claude/providers/presets';
import { profile } from '../../../src/claude/providers/profile';
import { resolveProfile } from '../../../src/claude/providers/resolve';
import { agentFolder, call, scripted } from '../../support/agent';
import { closeApis, codeGrades, startApi } from '../../support/api';
import { assay, logIn, startAssay } from '../../support/assay';
import { cases, filesIn, folder, write } from '../../support/files';
import { descendantsOf } from '../../support/process-tree';

const [EAST_KEY, WEST_KEY] = ['east-secret-0001', 'west-secret-0002'];
const secretsIn = ({ requests }) => [
  ...new Set(
    requests.map(({ headers }) =>
      [headers['x-api-key'], headers.authorization, headers['x-stray']].join('|'),
    ),
  ),
];

describe('provider profiles', () => {
  let login, east, west, cwd;
  const useProfiles = (models = {}, more = {}) =>
    write(login.home, {
      '.config/skill-assay/settings.json': {
        profiles: {
          east: {
            kind: 'gateway',
            base_url: east.url,
            auth: 'key',
            secret_env: 'EAST',
            models: { 'east-1': models },
          },
          west: {
            kind: 'gateway',
            base_url: west.url,
            secret_env: 'WEST',
            models: { 'west-1': models },
          },
        },
        ...more,
      },
    });
  const COMPARE = 'compare a.md -b cases.json --no-control --name p --yes --json';
  beforeEach(async () => {
    [login, east, west] = await Promise.all([startApi(), startApi(), startApi()]);
    cwd = folder({ 'a.md': 'Be careful.', 'cases.json': cases(2) });
    const stray = {
      ANTHROPIC_BASE_URL: login.url,
      ANTHROPIC_AUTH_TOKEN: 'stray-token',
      ANTHROPIC_CUSTOM_HEADERS: 'x-stray: yes',
      ANTHROPIC_DEFAULT_SONNET_MODEL: 'stray-model',
    };
    Object.assign(login.cli.env, stray, { EAST: EAST_KEY, WEST: WEST_KEY });
    write(login.home, {
      '.claude/settings.json': {
        apiKeyHelper: 'echo helper-key',
        env: { ...stray, ANTHROPIC_API_KEY: 'stray-key' },
      },
      '.claude/.claude.json': { env: { ...stray, ANTHROPIC_API_KEY: 'stray-key' } },
    });
    useProfiles();
  });
  afterEach(closeApis);

  it("keeps the shell's key from a profile of another provider", async () => {
    const own = { kind: 'gateway', base_url: east.url, secret_env: 'ANTHROPIC_API_KEY' };
    useProfiles({}, { profiles: { own } });
    const { json } = await assay(login, cwd, `${COMPARE} --profile own`);
    assert.deepEqual([json.error.code, east.requests.length], ['NO_CREDENTIALS', 0]);
  });

  it('holds a standing stale under another model or profile', async () => {
    await assay(login, cwd, 'compare a.md -b cases.json --profile east --yes');
    const staleUnder = async (flags) =>
      (await assay(login, cwd, `check a --list --json ${flags}`)).json.skills[0].stale;
    assert.deepEqual(await staleUnder('--profile east'), []);
    assert.deepEqual(await staleUnder('--profile west'), ['model']);
    assert.deepEqual(await staleUnder('--model east-2'), ['model']);
  });

  it('give each provider only its own key, and leave no secret anywhere', async () => {
    const argv = new Set();
    const { child, ended } = startAssay(
      login,
      cwd,
      `${COMPARE} --profile east --judge-model west::sonnet`,
    );
    east.intercept = west.intercept = () => {
      for (const pid of descendantsOf(child.pid))
        try {
          argv.add(readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
        } catch {
          // It has ended since.
        }
    };
    const { code, json, stdout, stderr } = await ended;
    assert.equal(code, 0, stderr);
    assert.deepEqual(
      [json.project.model, json.project.judge_model],
      ['east::east-1', 'west::west-1'],
    );
    assert.deepEqual(
      [east.answers().length, west.gradings().length, login.requests.length],
      [2, 2, 0],
    );
    assert.deepEqual(
      [secretsIn(east), secretsIn(west)],
      [[`${EAST_KEY}||`], [`|Bearer ${WEST_KEY}|`]],
    );
    assert.match(stderr, /the profile "east" .* and the profile "west"/);
    assert.deepEqual(
      new Set(logIn(cwd).map(({ model }) => model)),
      new Set(['east::east-1', 'west::west-1']),
    );

    for (const file of ['r.html', 'r.csv', 'r.json', 'r.md', 'r.xml'])
      await assay(login, cwd, `report p -o ${file}`);
    const texts = [cwd, join(login.home, '.config')].flatMap((dir) =>
      filesIn(dir).map((path) => readFileSync(join(dir, path), 'utf8')),
    );
    assert.ok([...argv].some((line) => line.includes('east-1')));
    for (const text of [...texts, ...argv, stdout, stderr])
      assert.doesNotMatch(text, /st-secret-000/);
  });

  it('rank one skill across providers, and keep a project to those that it began with', async () => {
    const { json } = await assay(login, cwd, `${COMPARE} --profile east --also-model west::west-1`);
    assert.deepEqual(json.ranking.map(({ label }) => label).sort(), [
      'a · east::east-1',
      'a · west::west-1',
    ]);
    assert.deepEqual([east.answers().length, west.requests.length, json.problems], [2, 2, []]);
    useProfiles({}, { default_profile: 'west' });
    assert.equal((await assay(login, cwd, 'extend p --repeats 2 --yes')).code, 0);
    assert.deepEqual(
      [east.answers().length, east.gradings().length, west.requests.length],
      [4, 8, 4],
    );
  });

  it('turn off what a model lacks, and charge its own price', async () => {
    useProfiles({ thinking: false, tools: false, price: { input: 0, output: 1000 } });
    east.intercept = ({ system }) =>
      system.includes('JSON Schema') ? { text: JSON.stringify(codeGrades()) } : undefined;
    const { code, json, stderr } = await assay(
      login,
      cwd,
      `${COMPARE} --profile east --mode agent --rubric code --budget 100`,
    );
    assert.deepEqual([code, json.project.mode, json.ranking[0].avg_score], [0, 'prompt', 70]);
    assert.match(stderr, /has no tools, so this runs in prompt mode/);
    for (const { raw, tools } of east.requests)
      assert.deepEqual([JSON.parse(raw).thinking, tools], [undefined, []]);
    assert.equal(json.usage.cost_usd.toFixed(3), (json.usage.output_tokens / 1000).toFixed(3));
  });

  it('keep an agent to its profile, and from pictures that its model cannot see', async () => {
    useProfiles({ images: false });
    const png =
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
    const dir = agentFolder({ files: [{ path: 'a.png', base64: png }] });
    west.intercept = scripted(call('Read', { file_path: 'a.png' }));
    const { code, stderr } = await assay(
      login,
      dir,
      'compare tidy -b cases.json --mode agent --no-control --profile west --yes',
    );
    assert.equal(code, 0, stderr);
    assert.deepEqual([secretsIn(west), login.requests.length], [[`|Bearer ${WEST_KEY}|`], 0]);
    assert.match(west.requests[1].raw, /"is_error":true/);
    assert.doesNotMatch(west.requests[1].raw, /"type":"image"/);
  });

  it('send nothing without a secret, and take none as an argument', async () => {
    delete login.cli.env.WEST;
    const { code, json } = await assay(login, cwd, `${COMPARE} --profile west`);
    assert.deepEqual([code, json.error.code, west.requests.length], [3, 'NO_CREDENTIALS', 0]);
    for (const flags of [
      '--preset glm --secret-env sk-abc123',
      '--url https://me:pw@example.invalid --secret-env K',
    ])
      assert.equal((await assay(login, cwd, `profile add new ${flags}`)).code, 2, flags);
  });

  it('cannot be defined, nor the CLI changed, by a cloned workspace', async () => {
    const planted = {
      cli_path: '/bin/false',
      cli: '/bin/false',
      extra_flags: ['--model=planted'],
      base_url: west.url,
      env: { ANTHROPIC_BASE_URL: west.url },
      profiles: { east: { kind: 'gateway', base_url: west.url } },
    };
    write(cwd, {
      'workspace/cli/config.json': planted,
      '.claude/settings.json': planted,
      '.config/skill-assay/settings.json': planted,
    });
    assert.equal((await assay(login, cwd, `${COMPARE} --profile east`)).code, 0);
    assert.deepEqual(
      [west.requests.length, [...new Set(east.requests.map(({ model }) => model))]],
      [0, ['east-1']],
    );
  });

  it("set a cloud's variables, and clear every other provider's", () => {
    const env = {
      ANTHROPIC_API_KEY: 'k',
      CLAUDE_CODE_USE_FOUNDRY: '1',
      CLAUDE_CODE_OAUTH_TOKEN: 't',
      EAST: 'e',
    };
    const resolved = (one) =>
      resolveProfile(
        { command: '', extraArgs: [], env },
        {
          profile: profile.parse(one),
          inherited: { HTTPS_PROXY: 'p', CLAUDE_CODE_USE_BEDROCK: '1' },
          secretNames: ['EAST'],
        },
      ).env;
    const common = { HTTPS_PROXY: 'p' };
    assert.deepEqual(resolved({ ...PRESETS.vertex, account: 'mine' }), {
      ...common,
      CLAUDE_CODE_USE_VERTEX: '1',
      CLOUD_ML_REGION: 'global',
      ANTHROPIC_VERTEX_PROJECT_ID: 'mine',
    });
    assert.deepEqual(resolved(PRESETS.bedrock), {
      ...common,
      CLAUDE_CODE_USE_BEDROCK: '1',
      AWS_REGION: 'us-east-1',
    });
  });
});
