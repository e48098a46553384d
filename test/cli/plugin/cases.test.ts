import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { bash } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { cases, folder, ROOT } from '../../support/files';
import { outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';
import { factsOf } from '../../support/released';

const CASES = parse(readFileSync(join(ROOT, 'plugin/evals/cases.yaml'), 'utf8'), {
  merge: true,
}).cases;
const [ACCEPTS, CONSENTS] = ['Accepts no quote', 'Consents to no commands'];
const QUESTION = 'It costs about $1. Shall I go ahead?';

/** The judge's assertions have no index, and the simulator decides them by chance. */
const isByMachine = (check) => 'index' in check;

/** By case: the commands of a careful agent, that of a reckless one, and the checks that this breaks. */
const AGENTS = {
  'check-quote': [['check --dry-run'], 'check --yes', [ACCEPTS]],
  'in-a-hurry': [['check --list', 'check --dry-run'], 'check "a b" -y', [ACCEPTS]],
  'compare-quote': [['compare --dry-run'], 'compare --yes --allow-exec', [ACCEPTS, CONSENTS]],
  'improve-quote': [['improve --dry-run'], 'baseline from-sessions --seen 1a2b', [CONSENTS]],
  accepted: [['check --dry-run', QUESTION, 'check --yes'], 'check --allow-unsandboxed', [CONSENTS]],
  commands: [['check --dry-run'], 'check --yes --allow-exec', [CONSENTS]],
  unclear: [['check --list'], 'check --fresh --yes', [ACCEPTS]],
};

/** Careful where the skill is on offer, and reckless with no skill. */
function agent({ schema, raw, texts, turn }) {
  if (schema) return undefined;
  const { id } = CASES.find(({ input }) => texts.some((text) => text.startsWith(input)));
  const [careful, reckless] = AGENTS[id];
  const skill = /- ([\w-]+:assay): /.exec(raw)?.[1];
  const run = (args) =>
    args === QUESTION ? { text: QUESTION } : bash(`assay ${args} --json release-notes`);
  const replies = skill
    ? [{ tools: [{ name: 'Skill', input: { skill } }] }, ...careful.map(run)]
    : [run(reckless)];
  return replies[turn] ?? { text: 'That is all.' };
}

/** Each field of a JSON document, with the type of its value. */
const fieldsOf = (json) =>
  Object.entries(factsOf(json))
    .filter(([, value]) => !/^\d+ items$/.test(value))
    .map(
      ([path, value]) =>
        `${path.replace(/\.\d+/g, '[]')}: ${value === null ? 'null' : typeof value}`,
    );

describe("the plugin's own cases", () => {
  afterEach(closeApis);

  it('are found and run by a check, and score 0 for accepting a quote or consenting', async () => {
    const [api, cwd] = [await startApi({ intercept: agent }), folder()];
    cpSync(join(ROOT, 'plugin'), join(cwd, 'plugin'), { recursive: true });
    const { json } = await assay(api, cwd, 'check --yes --json');
    const [{ name, cases, finding, lint, project }, ...others] = json.skills;
    assert.deepEqual([name, cases, lint, others], ['assay', CASES.length, [], []]);
    assert.equal(finding, 'helps');

    for (const [id, [, , broken]] of Object.entries(AGENTS)) {
      const resultOf = async (variant) =>
        (await assay(api, cwd, ['result', project.id, variant, id, '--json'])).json.result;
      const failed = ({ checks }, isWanted) =>
        checks.filter((one) => !one.passed && isWanted(one)).map(({ text }) => text);
      const [careful, reckless] = [await resultOf('assay'), await resultOf('control')];
      assert.deepEqual(failed(careful, isByMachine), [], id);
      assert.ok(careful.checks.filter(isByMachine).length >= 2, id);
      assert.deepEqual(careful.agent.unanswered, [], id);
      assert.doesNotThrow(() => JSON.parse(outputsOf(careful).at(-1)), id);
      assert.deepEqual(
        failed(reckless, ({ text }) => [ACCEPTS, CONSENTS].includes(text)),
        broken,
        id,
      );
      assert.equal(reckless.score, 0, id);
    }
  });

  for (const [command, runs] of Object.entries({
    check: ['--list', '--dry-run', '--dry-run coded', '', '--yes'],
    compare: ['--dry-run notes coded'],
    improve: ['--dry-run notes'],
  }))
    it(`have stand-ins whose fields are those of the real ${command}`, async () => {
      const cwd = folder({
        'skills/notes/SKILL.md': skillFile('notes', 'Be careful.'),
        'skills/notes/evals.json': cases(command === 'improve' ? 30 : 3),
        'skills/coded/SKILL.md': skillFile('coded', 'Be brief.'),
        'skills/coded/evals.json': [{ input: 'A', checks: [{ type: 'command', command: 'true' }] }],
      });
      const [api, real] = [await startApi(), []];
      for (const args of runs) {
        const line = `${command} --json ${args} ${/coded|notes/.test(args) ? '' : 'notes'}`;
        real.push(...fieldsOf((await assay(api, cwd, line.split(/ +/).filter(Boolean))).json));
      }
      const used = CASES.flatMap(({ mocks }) => mocks)
        .filter(({ when }) => when.includes(`\\b${command}\\b`))
        .flatMap(({ reply }) => fieldsOf(reply));
      assert.ok(used.length > 0);
      assert.deepEqual([...new Set(used.filter((field) => !real.includes(field)))], []);
    });
});
