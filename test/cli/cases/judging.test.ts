import assert from 'node:assert/strict';
import { section } from '../../../src/simulator/request';
import { bash, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { folder } from '../../support/files';
import { docx, paragraph, pdf, PNG } from '../../support/fixtures/documents';
import { answerOf, compareOn, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const SKILL = { 'letter/SKILL.md': skillFile('letter', 'Write well.') };
const imagesIn = ({ raw }) =>
  JSON.parse(raw)
    .messages.flatMap(({ content }) => content)
    .flatMap(({ source }) => source?.media_type ?? []);

describe('what a case can be judged on', () => {
  afterEach(closeApis);

  it('shows the judge the text of the documents that an agent made, and its images', async () => {
    const made = {
      'letter.docx': docx(paragraph('A kayak ', 'for sale')),
      'bill.pdf': pdf('Pay 40 pounds'),
      'logo.png': PNG,
    };
    const checks = [
      'letter.docx mentions a kayak',
      { type: 'file_contains', path: 'bill.pdf', value: '40 pounds' },
    ];
    const cwd = folder({
      ...SKILL,
      'cases.json': { cases: [{ id: 'c1', input: 'Write.', checks }] },
    });
    const command = Object.entries(made)
      .map(([name, bytes]) => `echo ${bytes.toString('base64')} | base64 -d > ${name}`)
      .join('; ');
    const api = await startApi({ intercept: scripted(bash(command)) });
    const { json } = await compareOn(api, cwd, 'letter', '--mode agent --no-control');
    const [grading] = api.gradings();
    assert.match(
      section(grading.input, 'work'),
      /Added: bill\.pdf[^]*\+Pay 40 pounds[^]*Added: letter\.docx[^]*\+A kayak for sale/,
    );
    assert.deepEqual(imagesIn(grading), ['image/png']);
    assert.ok((await answerOf(api, cwd, 'letter')).checks[1].passed);
    assert.doesNotMatch(json.problems.join(), /needed/);
  });

  it('gives a prompt the image that its case attaches, and its judge too', async () => {
    const cwd = folder({
      ...SKILL,
      'dot.png': PNG,
      'cases.json': { cases: [{ id: 'c1', input: 'What is it?', files: ['dot.png'] }] },
    });
    const api = await startApi();
    const { stderr } = await compareOn(api, cwd, 'letter', '--no-control --mode auto');
    assert.deepEqual(api.requests.map(imagesIn), [['image/png'], ['image/png']]);
    assert.deepEqual([api.requests[0].input, api.requests[0].tools], ['What is it?', []]);
    assert.doesNotMatch(stderr, /dot\.png/);
  });

  it("decides promptfoo's javascript and python assertions with consent, and runs as before without", async () => {
    const decided = [
      [{ type: 'javascript', value: 'output.length < 40' }, true],
      [{ type: 'javascript', value: 'const n = output.length; n > 40' }, false],
      [{ type: 'not-javascript', value: 'output.includes(context.vars.kind)' }, false],
      [{ type: 'javascript', value: 'JSON.parse(output).ok' }, false],
      [{ type: 'javascript', value: 'file://checks/a.js:short', config: { most: 20 } }, true],
      [{ type: 'python', value: "'soup' in output" }, true],
      [{ type: 'python', value: 'n = len(output)\nreturn n / 100', threshold: 0.5 }, false],
      [{ type: 'python', value: 'file://checks/b.py' }, true],
    ];
    const cwd = folder({
      ...SKILL,
      'promptfooconfig.yaml': {
        prompts: ['Name a {{kind}}.'],
        tests: [{ vars: { kind: 'soup' }, assert: decided.map(([one]) => one) }],
      },
      'checks/a.js':
        'const { size } = require("./size"); exports.short = async (output, { config }) => ({ pass: size(output) < config.most, reason: "Short." });',
      'checks/size.js': 'exports.size = (text) => text.length;',
      'checks/b.py':
        'from words import LEEK\ndef get_assert(output, context):\n    return {"pass": LEEK in output, "score": 1}',
      'checks/words.py': 'LEEK = "Leek"',
    });
    const api = await startApi({
      intercept: ({ schema }) => (schema ? undefined : { text: 'Leek soup.' }),
    });
    const compare = (flags) =>
      assay(api, cwd, `compare letter -b promptfooconfig.yaml --no-control --yes --json ${flags}`);
    const { json, stderr } = await compare('--name p --allow-exec');
    const { checks } = await answerOf(api, cwd, 'letter', json.cases[0].id);
    assert.deepEqual(
      checks.map(({ passed }) => passed),
      decided.map(([, passed]) => passed),
    );
    assert.deepEqual(
      [checks[4].output, json.ranking[0].execution, api.gradings().length],
      ['Short.', null, 0],
    );
    assert.doesNotMatch(stderr, /not read|not be run|not used/);

    const without = await compare('--name q');
    assert.deepEqual(
      [without.code, without.json.ranking[0].checks_passed, api.gradings().length],
      [0, null, 1],
    );
  });

  it('buys nothing for a script that cannot run', async () => {
    const checks = [{ type: 'javascript', value: 'output.length <' }];
    const cwd = folder({
      ...SKILL,
      'cases.json': { cases: [{ id: 'c1', input: 'Write.', checks }] },
    });
    const api = await startApi();
    const { json } = await compareOn(api, cwd, 'letter', '--allow-exec');
    assert.deepEqual([json.error.code, api.requests.length], ['TESTS_FAULTY', 0]);
  });
});
