import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fieldText, parseSkill } from '../../src/formats/skill';
import { BASELINES } from '../../src/library/baselines/baselines';
import { SKILLS } from '../../src/library/skills';
import { readJson } from '../support/files';
import { assertSplitsWhole } from '../support/simulations/parts';

assert.ok(process.env.SAMPLES, 'Set SAMPLES to the folder that holds corpus/.');
const corpus = join(process.env.SAMPLES, 'corpus');
const expected = readJson(corpus, 'EXPECTED.json');

const start = (text) =>
  text === undefined ? null : [...text.replaceAll('\r\n', '\n')].slice(0, 40).join('');
const quirk = ({ quirks }, name) =>
  quirks.find((one) => one.startsWith(`${name}:`))?.slice(name.length + 1);

describe('the corpus of skills and agents', () => {
  for (const entry of expected.skills) {
    it(entry.path, async () => {
      const { body, origin } = await SKILLS.readPath(join(corpus, entry.path));
      const { fields } = parseSkill(body.content).value;
      assertSplitsWhole(body.content);
      assertSplitsWhole(readFileSync(origin.file, 'utf8'));
      assert.equal(fieldText(fields, 'name') ?? null, entry.name);
      assert.equal(start(fieldText(fields, 'description')), entry.description_starts);
    });
  }
});

describe('the corpus of cases', () => {
  for (const entry of expected.cases) {
    const read = async (inputColumn) =>
      (await BASELINES.readPath(join(corpus, entry.path), { inputColumn })).body.cases;
    const variables = quirk(entry, 'vars')?.split(',');

    it(entry.path, async () => {
      // For promptfoo the corpus gives the first variable, and counts tests before lists expand.
      const cases = await read(variables?.[0]);
      const written = variables
        ? new Set(cases.map(({ id }) => id.split('-')[0])).size
        : cases.length;
      assert.equal(written, entry.cases);
      assert.equal(start(cases[0].input), entry.first_input_starts);
      if (entry.format === 'trigger-eval') {
        assert.ok(cases.every(({ should_trigger }) => typeof should_trigger === 'boolean'));
      }
      const graders = quirk(entry, 'graders');
      if (graders) assert.equal(cases[0].checks.length, Number(graders));
    });

    if (!variables) continue;
    it(`${entry.path}, with no column named and with all of them`, async () => {
      await read(undefined).catch((error) => assert.deepEqual(error.columns, variables));
      const cases = await read(variables.map((name) => `{{${name}}}`).join(' '));
      assert.equal(cases.length, Number(quirk(entry, 'list-vars-expand-to') ?? entry.cases));
    });
  }
});
