import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordedArgs } from '../../../src/base/secrets';
import { closeApis, startApi } from '../../support/api';
import { assay, projectDir, resultsIn } from '../../support/assay';
import { cases, filesIn, folder, readJson, write } from '../../support/files';

const [IN_ARG, IN_HEADER, TENANT] = ['tok-4f9a1c77e2b0', 'gw-83bd02aa91c4', 'blue-whale'];
const HEADERS = `X-Gateway-Auth: Bearer ${IN_HEADER}\nX-Tenant: ${TENANT}`;
const SETTINGS = JSON.stringify({ env: { MY_THING: IN_ARG } });
const COMPARE = 'compare a.md -b cases.json --no-control --concurrency 1 --retries 0 --yes';
const inputs = () => folder({ 'a.md': 'Be careful.', 'cases.json': cases(2) });
const holds = (text) => [IN_ARG, IN_HEADER, TENANT].filter((secret) => text.includes(secret));

async function exportsOf(api, cwd) {
  const texts = [];
  for (const format of ['md', 'json', 'html'])
    texts.push((await assay(api, cwd, `report a --format ${format}`)).stdout);
  texts.push((await assay(api, cwd, 'result a c1 a --json')).stdout);
  return texts.join('\n');
}

describe('a secret', () => {
  afterEach(closeApis);

  it('in an extra argument or an echoed header reaches no file and no report', async () => {
    const [api, cwd] = [await startApi(), inputs()];
    api.cli.env.ANTHROPIC_CUSTOM_HEADERS = HEADERS;
    const message = `Tenant ${TENANT} may not use ${IN_HEADER}`;
    api.intercept = ({ schema, input }) => {
      if (schema) return undefined;
      if (input.includes('task 1')) return { text: `You sent ${IN_HEADER}.` };
      return { status: 400, body: { error: { type: 'invalid_request_error', message } } };
    };
    const run = await assay(api, cwd, `${COMPARE} --claude-arg=--settings=${SETTINGS}`);

    const results = resultsIn(cwd);
    assert.deepEqual(results[0].cli_args, ['--settings=[hidden]']);
    assert.equal(results[0].actual_output, 'You sent [secret].');
    assert.match(results[1].error, /Tenant \[secret\] may not use \[secret\]/);
    const workspace = join(cwd, 'workspace');
    const stored = filesIn(workspace).map((path) => readFileSync(join(workspace, path), 'utf8'));
    assert.deepEqual(holds([...stored, run.stdout, run.stderr].join()), []);
  });

  it("is taken out of an error that poses as an answer, while a gateway's placeholder key stays", async () => {
    const [api, cwd] = [await startApi(), inputs()];
    Object.assign(api.cli.env, {
      ANTHROPIC_CUSTOM_HEADERS: HEADERS,
      ANTHROPIC_API_KEY: 'no-key-required',
    });
    const texts = ['Use no-key-required.', `API Error: 429 quota exceeded for ${TENANT}`];
    api.intercept = ({ schema, input }) =>
      schema ? undefined : { text: texts[input.includes('task 1') ? 0 : 1] };
    await assay(api, cwd, COMPARE);
    assert.deepEqual(
      resultsIn(cwd).map(({ actual_output }) => actual_output),
      [texts[0], 'API Error: 429 quota exceeded for [secret]'],
    );
  });

  it('that an earlier release stored is left out of every export', async () => {
    const [api, cwd] = [await startApi(), inputs()];
    await assay(api, cwd, COMPARE);
    const [{ path }] = resultsIn(cwd);
    write(projectDir(cwd), {
      [path.slice(projectDir(cwd).length)]: {
        ...readJson(path),
        ...{ status: 'failed', scores: null, cli_args: ['--settings', SETTINGS] },
        error: `UNKNOWN: The call failed (${TENANT} may not use ${IN_HEADER}).`,
      },
    });
    api.cli.env.ANTHROPIC_CUSTOM_HEADERS = HEADERS;
    const copy = folder();
    await assay(api, cwd, ['project', 'export', 'a', copy]);
    const copied = filesIn(copy).map((file) => readFileSync(join(copy, file), 'utf8'));
    assert.match(copied.join(), /"\[hidden\]"/);
    const exported = (await exportsOf(api, cwd)) + copied.join();
    assert.match(exported, /\[secret\] may not use \[secret\]/);
    assert.match(exported, /"--settings \[hidden\]"/);
    assert.deepEqual(holds(exported), []);
  });

  it('cannot be in the values of the arguments that are recorded', () => {
    const given = '--max-turns 3 --settings /etc/team.json --verbose --token a.json --x=b -H c';
    assert.equal(
      recordedArgs(given.split(' ')).join(' '),
      '--max-turns 3 --settings /etc/team.json --verbose --token [hidden] --x=[hidden] -H [hidden]',
    );
  });
});
