import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { section } from '../../../src/simulator/request';
import { bash, call, scripted } from '../../support/agent';
import { closeApis, closeLater, startApi } from '../../support/api';
import { folder } from '../../support/files';
import { answerOf, compareOn, outputsOf, skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const AGENT = '--mode agent --no-control';
const SKILL = { 'tickets/SKILL.md': skillFile('tickets', 'Report the status.') };
const withCase = (more) =>
  folder({
    ...SKILL,
    'cases.json': {
      cases: [{ id: 'c1', input: 'Look.', checks: [{ type: 'contains', value: 'Done' }], ...more }],
    },
  });

async function startServer() {
  const seen = [];
  const server = createServer((request, response) =>
    response.end(`Page ${seen.push(request.url)}`),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closeLater({ close: () => void server.close().closeAllConnections() });
  return { seen, host: `127.0.0.1:${server.address().port}` };
}

describe('tools and hosts in a case', () => {
  afterEach(closeApis);

  it('answers MCP tools and commands from stand-ins, shows and checks their calls, and offers one for the rest', async () => {
    const cwd = withCase({
      mocks: [
        {
          server: 'desk',
          tool: 'get_ticket',
          when: '"id":"7"',
          reply: 'Ticket {{input.id}} is parked.',
          description: 'Reads a ticket.',
        },
        { command: 'gh', when: '^pr view', reply: { state: 'OPEN' } },
        { command: 'gh', when: '^pr merge', reply: 'HIDDEN conflict', exit: 4 },
      ],
      checks: [
        { type: 'tool_used', tool: 'mcp__desk__get_ticket', min: 2 },
        { type: 'tool_used', tool: 'gh', input_match: 'pr view 3' },
        { type: 'regex', target: 'mock_calls', pattern: '"id":"7".*parked' },
        { type: 'assertion', text: 'It reports the status.', weight: 0 },
      ],
    });
    const api = await startApi({
      intercept: scripted(
        call('mcp__desk__get_ticket', { id: '7' }),
        call('mcp__desk__get_ticket', { id: '8' }),
        call('mcp__desk__close', { id: '7' }),
        bash('grep -r HIDDEN "$(dirname "$(command -v gh)")"; sh -c "gh pr view 3"'),
        bash('gh pr merge; echo "exit $?"; gh repo delete; echo "exit $?"'),
      ),
    });
    const { json } = await compareOn(api, cwd, 'tickets', `${AGENT} --rubric none`);
    const answer = await answerOf(api, cwd, 'tickets');
    const outputs = outputsOf(answer);
    assert.equal(
      JSON.parse(api.requests[0].raw).tools.find(({ name }) => name === 'mcp__desk__get_ticket')
        .description,
      'Reads a ticket.',
    );
    assert.deepEqual(
      [outputs[0], outputs[3], answer.score],
      ['Ticket 7 is parked.', '{"state":"OPEN"}', 100],
    );
    assert.match(
      outputs[5],
      /^HIDDEN conflict\nexit 4\ngh: this request is not available\.\nexit 1$/,
    );
    assert.deepEqual(answer.agent.unanswered, [
      { server: 'desk', tool: 'get_ticket', arguments: '{"id":"8"}' },
      { server: 'desk', tool: 'close', arguments: '{"id":"7"}' },
      { command: 'gh', arguments: 'repo delete' },
    ]);
    assert.match(json.problems.join(), /no stand-in .* fits them: .*gh repo delete/);
    assert.match(section(api.gradings()[0].input, 'work'), /replied: "Ticket 7 is parked\."/);
    assert.match(
      (await assay(api, cwd, 'result p tickets c1')).stdout,
      /\{"command":"gh","when":"\^repo delete\$","reply":""\}/,
    );
  });

  it("runs claude plugin eval's mocks under the plugin's names, with their files and what they expect", async () => {
    const tool = 'mcp__plugin_help_desk__get_ticket';
    const ask = (id) => ({
      [`evals/c${id}/prompt.md`]: `What about ticket ${id}?`,
      [`evals/c${id}/graders/called.md`]: `---\ntype: tool_used\ntool: ${tool}\n---\n`,
    });
    const cwd = folder({
      '.claude-plugin/plugin.json': { name: 'help' },
      '.mcp.json': { mcpServers: { desk: { command: 'never-run' } } },
      'skills/tickets/SKILL.md': SKILL['tickets/SKILL.md'],
      'evals/mocks/desk/get_ticket.md':
        '---\nexpect:\n  id: number\n---\n{{input.id}}: {{file:fixtures/{input.id}.txt}}',
      'evals/mocks/desk/fixtures/1.txt': 'parked',
      'evals/mocks/desk/fixtures/2.txt': 'open',
      ...ask(1),
      ...ask(2),
    });
    const api = await startApi({
      intercept: scripted((_, { input }) => call(tool, { id: input.includes('1') ? 1 : '2' })),
    });
    const { code, stderr } = await assay(
      api,
      cwd,
      `compare tickets -b evals --name p --yes ${AGENT}`,
    );
    assert.equal(code, 0, stderr);
    const answers = [
      await answerOf(api, cwd, 'tickets'),
      await answerOf(api, cwd, 'tickets', 'c2'),
    ];
    assert.deepEqual(
      answers.map((one) => [outputsOf(one)[0], one.score]),
      [
        ['1: parked', 100],
        [`${tool}: "id" is not valid.`, 0],
      ],
    );
  });

  it('lets Bash reach a listed host and no other, after consent, and says that this depends on the outside', async () => {
    const [listed, other] = [await startServer(), await startServer()];
    const cwd = withCase({ network: [listed.host] });
    const api = await startApi({
      intercept: scripted(
        bash(`curl -s http://${listed.host}/a`),
        bash(`curl -sf http://${other.host}/b`),
        call('WebFetch', { url: `https://${other.host}/c`, prompt: 'Read it.' }),
        call('WebFetch', { url: `https://${listed.host}/d`, prompt: 'Read it.' }),
      ),
    });
    const unasked = await compareOn(api, cwd, 'tickets', `${AGENT} --name without`);
    assert.match(unasked.stderr, new RegExp(`may reach or read these:\\s+the host ${listed.host}`));
    assert.deepEqual([unasked.json.left_out.length, api.requests.length], [1, 0]);

    const { json } = await compareOn(api, cwd, 'tickets', `${AGENT} --allow-exec`);
    const { agent } = await answerOf(api, cwd, 'tickets');
    assert.deepEqual([listed.seen, other.seen, agent.timeline[0].output], [['/a'], [], 'Page 1']);
    assert.deepEqual(
      agent.timeline.slice(0, 4).map(({ denial }) => denial?.hosts),
      [undefined, ['127.0.0.1'], [other.host], undefined],
    );
    // It was let through, and the server speaks no TLS.
    assert.match(agent.timeline[3].output, /SSL|EPROTO|certificate|socket|TLS|WRONG_VERSION/i);
    assert.match(json.problems.join(), /depend on the network.*were refused/);
    await compareOn(api, cwd, 'tickets', `${AGENT} --allow-exec`);
    assert.deepEqual(listed.seen, ['/a', '/a']);
  });
});
