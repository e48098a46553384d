import assert from 'node:assert/strict';
import { closeApis } from '../support/api';
import { commit } from '../support/git';
import { assay, assayJson } from './support/assay';
import { windowsUser } from './support/user';

const COMPARE = 'compare careful.md -b cases.json --no-control --name p --concurrency 1 --yes';
const userWith = (cases, options = {}) =>
  windowsUser({ 'careful.md': 'Be careful.', 'cases.json': { cases } }, options);

describe('what Windows lacks, under Wine', () => {
  afterEach(closeApis);

  it('has the doctor name Git Bash and the sandbox, and nothing else', async () => {
    const { code, json } = await assay(await windowsUser(), 'doctor --json');
    const codes = json.probes.flatMap(({ findings }) => findings.flatMap((one) => one.code ?? []));
    assert.deepEqual([code, codes], [1, ['MISSING_GIT_BASH', 'SANDBOX_FAILED']]);
  });

  it("runs an answer's code only when that is allowed without a sandbox", async () => {
    const checkThat = (id, sum) => ({
      id,
      input: `Write add, for ${id}.`,
      checks: [
        { type: 'javascript_tests', code: `assert.equal(add(1, 2), ${sum});` },
        {
          type: 'command',
          command: 'node check.js',
          files: [
            {
              path: 'check.js',
              content: `process.exit(require('./solution.js').add(1, 2) - ${sum});`,
            },
          ],
        },
      ],
    });
    const code = 'function add(a, b) { return a + b; }\nmodule.exports = { add };';
    const intercept = () => ({ text: `\`\`\`js\n${code}\n\`\`\`` });
    const user = await userWith([checkThat('right', 3), checkThat('wrong', 4)], { intercept });
    const refused = await assay(user, `${COMPARE} --allow-exec --json`);
    assert.deepEqual(
      [refused.json.error.code, user.api.requests.length],
      ['CONFIRMATION_NEEDED', 0],
    );

    await assayJson(user, `${COMPARE} --allow-exec --allow-unsandboxed`);
    const passedIn = async (id) =>
      (await assayJson(user, `result p careful ${id}`)).result.checks.map(({ passed }) => passed);
    assert.deepEqual(await passedIn('right'), [true, true]);
    assert.deepEqual(await passedIn('wrong'), [false, false]);
  });

  it('says that git is missing for a case in a repository, before any call', async () => {
    const user = await userWith([{ input: 'Mend it.', repo: { path: '.' } }]);
    commit(user.cwd, 'Start');
    const { json } = await assay(user, `${COMPARE} --mode agent --json`);
    assert.match(json.error.next_step, /^Install git/);
    assert.equal(user.api.requests.length, 0);
  });
});
