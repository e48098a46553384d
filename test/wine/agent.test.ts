import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call, LOAD, scripted, TIDY } from '../support/agent';
import { closeApis } from '../support/api';
import { messagesOf, outputsOf } from '../support/one-case';
import { assayJson } from './support/assay';
import { windowsUser } from './support/user';
import { windowsPath } from './support/wine';

const COMPARE = 'compare tidy -b cases.json --no-control --name p --concurrency 1 --yes';

/** A user with the skill and one case, whose agent gives these replies. */
const userWith = (testCase, ...replies) =>
  windowsUser(
    {
      'tidy/SKILL.md': TIDY,
      'tidy/references/rules.md': 'Sort the keys.',
      'cases.json': { cases: [{ id: 'c1', input: 'Tidy the settings.', ...testCase }] },
    },
    { intercept: scripted(...replies) },
  );

async function resultOf(user, flags = '--mode agent') {
  await assayJson(user, `${COMPARE} ${flags}`);
  return (await assayJson(user, 'result p tidy c1')).result;
}

describe('an agent under Wine', () => {
  afterEach(closeApis);

  it('loads a skill, reads its reference, edits a file and passes its checks', async () => {
    const user = await userWith(
      {
        files: [{ path: '设 置/app.conf', content: 'b=2\na=1\n' }],
        checks: [
          { type: 'file_contains', path: '设 置/app.conf', value: 'a=1\nb=2' },
          { type: 'tool_used', tool: 'Edit', input_match: '设 置/app.conf' },
        ],
      },
      LOAD,
      ({ skill }) => call('Read', { file_path: `${skill}\\references\\rules.md` }),
      ({ work }) => call('Read', { file_path: `${work.replaceAll('\\', '/')}/设 置/app.conf` }),
      ({ work }) =>
        call('Edit', {
          file_path: `${work}\\设 置\\app.conf`,
          old_string: 'b=2\na=1',
          new_string: 'a=1\nb=2',
        }),
    );
    const { agent, score } = await resultOf(user);
    assert.match(user.api.requests[2].raw, /Sort the keys/);
    assert.deepEqual(agent.changes, [{ path: '设 置/app.conf', change: 'changed' }]);
    assert.deepEqual(
      agent.timeline.map(({ subject, text }) => subject ?? text),
      ['lab:tidy', '<skill>/references/rules.md', '设 置/app.conf', '设 置/app.conf', 'Done.'],
    );
    assert.equal(score, 100);
  });

  it("can neither change the skill nor use the user's own files", async () => {
    const at = (name) => windowsPath(join(user.cwd, name));
    const user = await userWith(
      { checks: [{ type: 'contains', value: 'Done' }] },
      LOAD,
      ({ skill }) => call('Write', { file_path: `${skill}\\new.md`, content: 'x' }),
      ({ skill }) => call('Read', { file_path: `${skill}\\new.md` }),
      () => call('Write', { file_path: at('new.md'), content: 'x' }),
      () => call('Read', { file_path: at('cases.json') }),
    );
    const result = await resultOf(user);
    assert.match(outputsOf(result)[2], /does not exist/);
    assert.equal(existsSync(join(user.cwd, 'new.md')), false);
    assert.deepEqual(
      result.agent.denials.map(({ kind }) => kind),
      ['outside', 'outside', 'outside'],
    );
  });

  it('is held to a ready hook, whose command runs on its work', async () => {
    const user = await userWith(
      { checks: [{ type: 'file_exists', path: 'out.js' }] },
      { text: 'Done.' },
      ({ work }) => call('Write', { file_path: `${work}\\out.js`, content: 'let a;' }),
    );
    const flags = '--mode agent --allow-exec --allow-unsandboxed --hooks';
    const { ranking } = await assayJson(user, `${COMPARE} ${flags}`, 'gate:node --check out.js');
    assert.deepEqual(
      ranking.map(({ label, avg_score }) => [label, avg_score]),
      [
        ['tidy + gate', 100],
        ['tidy', 0],
      ],
    );
  });

  for (const mode of ['prompt', 'agent']) {
    it(`holds a conversation with a history and a follow-up, in ${mode} mode`, async () => {
      const history = [
        { role: 'user', content: '你好' },
        { role: 'assistant', content: 'Hello.' },
      ];
      const checks = [{ type: 'contains', value: 'Second' }];
      const user = await userWith({ history, turns: ['And the rest.'], checks });
      user.api.intercept = (_, count) => ({ text: count === 1 ? 'First.' : 'Second.' });
      const { score } = await resultOf(user, `--mode ${mode}`);
      assert.match(
        messagesOf(user.api.requests.at(-1)).join('\n'),
        /你好[^]*Hello\.[^]*Tidy the settings\.[^]*First\.[^]*And the rest\./,
      );
      assert.equal(score, 100);
    });
  }
});
