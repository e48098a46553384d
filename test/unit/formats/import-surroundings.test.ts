import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { casesJsonSchema } from '../../../src/formats/case-schema';
import { EXPORT_FORMATS, exportBaseline } from '../../../src/formats/export';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { editCases, readEditedCases } from '../../../src/library/baselines/cases';
import { casesFile } from '../../../src/workspace/asset-kinds';
import { folder } from '../../support/files';

const read = (value) =>
  BASELINES.readText(typeof value === 'string' ? value : JSON.stringify(value));
const talk = ({ body }) => body.cases.map(({ history, input, turns }) => [history, input, turns]);
const CHAT = [
  { role: 'user', content: 'Plan my party.' },
  { role: 'assistant', content: 'How many guests?' },
  { role: 'user', content: 'Twelve guests.' },
];
const AFTER_CHAT = [[CHAT.slice(0, 2), 'Twelve guests.', undefined]];

describe('importing a conversation', () => {
  for (const [form, record] of Object.entries({
    'a list of prompts': { prompt: ['Plan my party.', 'Twelve guests.'] },
    'follow-up prompts': { prompt: 'Plan my party.', follow_up_prompts: ['Twelve guests.'] },
    'turns alone': { turns: [{ user: 'Plan my party.' }, { user: 'Twelve guests.' }] },
  })) {
    it(`reads ${form} as two turns`, () =>
      assert.deepEqual(talk(read({ evals: [record] })), [
        [undefined, 'Plan my party.', ['Twelve guests.']],
      ]));
  }

  it('reads chat messages as history and input, and names a role that it leaves out', () => {
    assert.deepEqual(talk(read({ input: CHAT, ideal: 'A plan.' })), AFTER_CHAT);
    const source = read([
      {
        messages: [
          { role: 'system', content: 'Be kind.' },
          ...CHAT,
          { role: 'assistant', content: 'A plan.' },
        ],
      },
    ]);
    assert.deepEqual(talk(source), AFTER_CHAT);
    assert.equal(source.body.cases[0].expected_output, 'A plan.');
    assert.deepEqual(source.warnings, ['messages in these roles are not used: system']);
  });

  it('knows a role however it is typed', () => {
    const input = CHAT.map((one) => ({ ...one, role: ` ${one.role.toUpperCase()}. ` }));
    assert.deepEqual(talk(read({ input })), AFTER_CHAT);
  });

  it("fills in each message of promptfoo's chat prompt", async () => {
    const dir = folder({
      'promptfooconfig.yaml':
        'prompts: [file://chat.json]\ntests: [{vars: {n: Twelve, what: party}}]',
      'chat.json': JSON.stringify(CHAT).replace('Twelve', '{{n}}').replace('party', '{{what}}'),
    });
    assert.deepEqual(talk(await BASELINES.readPath(join(dir, 'promptfooconfig.yaml'))), AFTER_CHAT);
  });
});

describe('the fields around a case', () => {
  const AROUND = {
    history: CHAT.slice(0, 2),
    turns: ['Only the API.'],
    user: { brief: 'No downtime.', max_turns: 6 },
    repo: { path: '.', commit: '4f2a9c1' },
    setup: 'bash seed.sh',
    mocks: [{ server: 'desk' }, { command: 'gh', when: '^pr', reply: '{}', exit: 1 }],
    network: ['docs.example.com'],
  };
  const pick = (one) => Object.fromEntries(Object.keys(AROUND).map((key) => [key, one[key]]));
  const OTHER = {
    user: 'ann',
    repo: 'acme/shop',
    network: ['mainnet'],
    history: 'None',
    turns: 3,
    setup: 'A shop with two orders',
    mocks: ['db'],
  };

  for (const format of EXPORT_FORMATS) {
    it(`survive an export as ${format}`, () => {
      const { body } = read([
        { input: 'Plan.', ...AROUND },
        { input: 'B', setup: { command: 'seed it' } },
        { input: 'C' },
      ]);
      assert.deepEqual([pick(body.cases[0]), body.cases[1].setup], [AROUND, 'seed it']);
      const again = read(exportBaseline(format, { name: 'N', description: '', ...body }).value);
      assert.deepEqual([again.body.cases, again.warnings], [body.cases, []]);
    });
  }

  it("name the variables that a set-up expects from another tool's runner", () => {
    const setup = 'OUT=a; cp -r "$SUITE_DIR/.." "${OUT}" "$HOME" "${MORE:-b}"';
    assert.deepEqual(read({ input: 'A', setup }).warnings, [
      'its set-up uses these variables, which Skill Assay does not set: SUITE_DIR',
    ]);
  });

  it('are described by the schema', () => {
    const fits = new Ajv({ strict: false }).compile(casesJsonSchema());
    assert.deepEqual(
      [AROUND, { turns: 3 }].map((fields) => fits({ cases: [{ input: 'A', ...fields }] })),
      [true, false],
    );
  });

  it('survive an edit and a copy', () => {
    const body = readEditedCases(JSON.stringify({ cases: [{ input: 'A', ...AROUND }] }));
    const changed = editCases(body, { action: 'change', index: 0, fields: { input: 'B' } });
    const copied = editCases(changed, { action: 'duplicate', index: 0 });
    assert.deepEqual(readEditedCases(JSON.stringify(copied)).cases.map(pick), [AROUND, AROUND]);
  });

  it('are not read from keys or columns that only share their names', () => {
    const table = `input,expected,${Object.keys(OTHER).join()}\nA,B,${Object.values(OTHER).join()}`;
    for (const { body, warnings } of [read([{ input: 'A', ...OTHER }]), read(table)]) {
      assert.deepEqual(
        Object.keys(body.cases[0]).filter((key) => key in AROUND),
        [],
      );
      assert.deepEqual(warnings, [
        'these fields are not used: user, repo, network, history, turns, setup and mocks',
      ]);
    }
  });

  it('do not keep a stored baseline with such a key from opening', () => {
    const stored = { cases: [{ id: 'a', input: 'A', user: 'ann', turns: 3 }] };
    const [opened] = casesFile.parse(stored).cases;
    assert.deepEqual([opened.input, opened.user, opened.turns], ['A', undefined, undefined]);
    const [edited] = readEditedCases(JSON.stringify(stored)).cases;
    assert.deepEqual([edited.user, edited.unused_user], [undefined, 'ann']);
  });
});
