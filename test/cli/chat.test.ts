import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokens } from '../../src/base/text';
import { ChatSession } from '../../src/playground/session';
import { FAULTS } from '../../src/simulator/faults';
import { agentFolder, bash, call } from '../support/agent';
import { closeApis, closeLater, inTurn, startApi } from '../support/api';
import { assay, startAssay } from '../support/assay';
import { filesIn, folder, until, write } from '../support/files';
import { libraryIn } from '../support/fixtures/library';
import { assayAtTerminal } from '../support/terminal';

const SKILL = 'Be careful, and sign as Quill.';
const isSummary = (request) =>
  request.texts.some((text) => text.includes('Write that summary now'));

describe('assay chat', () => {
  let api, cwd;
  const chat = (...args) => assay(api, cwd, ['chat', ...args, '--json']);
  beforeEach(async () => {
    [api, cwd] = [await startApi(), folder({ 'a.md': SKILL, 'b.md': 'Be brief.' })];
  });
  afterEach(closeApis);

  it('adds what is piped in to -p', async () => {
    await startAssay(api, cwd, ['chat', 'a.md', '-p', 'Review this'], [], 'The code').ended;
    assert.equal(api.requests[0].input, 'Review this\n\nThe code');
  });

  it('answers once from -p or a pipe, word for word, and goes on by name', async () => {
    const first = await chat(
      'a.md',
      '-p',
      '/clear @a.md',
      '--name',
      'mine',
      '--model',
      'claude-sonnet-4-6',
      '--thinking',
      'off',
    );
    assert.match(first.json.reply, /careful work/);
    const [{ system, input, model, raw }] = api.requests;
    assert.deepEqual([system, input, model], [SKILL, '/clear @a.md', 'claude-sonnet-4-6']);
    assert.equal(JSON.parse(raw).thinking.type, 'disabled');
    await chat('b.md', '-p', 'Another.');
    const piped = await startAssay(api, cwd, 'chat --resume mine --json', [], 'Two\nlines').ended;
    assert.deepEqual(
      [api.requests[2].turn, api.requests[2].model, piped.json.conversation.turns],
      [1, model, 2],
    );
    assert.ok(piped.json.usage.cost_usd < 1.5 * first.json.usage.cost_usd);
    assert.deepEqual(
      (await chat('--list')).json.conversations.map(({ name }) => name),
      ['mine', 'Another.'],
    );
  });

  it('rebuilds a conversation that the CLI has lost', async () => {
    await chat('a.md', '-p', 'My cat is Miso.');
    rmSync(join(api.home, '.claude/projects'), { recursive: true });
    const { code, stderr } = await chat('--resume', '-p', 'Her name?');
    assert.deepEqual([code, api.requests.length, api.requests[1].system], [0, 2, SKILL]);
    assert.match(api.requests[1].input, /User: My cat is Miso\.[^]*Her name\?$/);
    assert.match(stderr, /rebuilt/);
  });

  it('compacts and tries once more when the model says that it is too long', async () => {
    await chat('a.md', '-p', 'One.');
    api.intercept = inTurn(FAULTS.tooLong, { text: 'The gist.' });
    assert.equal((await chat('--resume', '-p', 'Two.')).code, 0);
    assert.match(api.requests.at(-1).input, /The gist\.[^]*Two\.$/);
    api.intercept = () => FAULTS.tooLong;
    assert.equal((await chat('--resume', '-p', 'Three.')).json.error.code, 'CONTEXT_TOO_LONG');
  });

  it('reports a failed save, and still gives the reply', async () => {
    await chat('a.md', '-p', 'One.');
    rmSync(join(cwd, 'workspace/chats'), { recursive: true });
    write(cwd, { 'workspace/chats': 'In the way.' });
    const { code, json } = await chat('a.md', '-p', 'Two.');
    assert.deepEqual(
      [code, json.error.code, /careful work/.test(json.reply)],
      [3, 'WRITE_FAILED', true],
    );
  });

  it("has tools in agent mode, under an agent's permissions, and keeps its files", async () => {
    cwd = agentFolder();
    api.intercept = inTurn(
      call('Write', { file_path: 'n.txt', content: 'kept-text' }),
      bash(`touch ${cwd}/out`),
      { text: 'Done.' },
      bash('cat n.txt'),
      { text: 'Read.' },
    );
    const first = await chat('tidy', '--mode', 'agent', '-p', 'Write it.');
    assert.match(first.stderr, /· Write n\.txt/);
    assert.match(api.requests[0].texts.join(), /Follow \[the rules\]/);
    assert.ok(!filesIn(cwd).includes('out'));
    assert.equal((await chat('--resume', '-p', 'Read it.')).json.reply, 'Read.');
    const { messages } = JSON.parse(api.requests.at(-1).raw);
    assert.match(JSON.stringify(messages.findLast(({ role }) => role === 'user')), /kept-text/);
    assert.equal(api.requests.at(-1).turn, 4);
  });

  describe('at a terminal', () => {
    it('streams, queues, interrupts, obeys its commands, and leaves on a second Ctrl+C', async () => {
      api.intercept = inTurn(
        FAULTS.stall,
        { text: 'First reply.' },
        { text: 'Second \u001b[2Jreply.' },
      );
      const terminal = assayAtTerminal(api, cwd, ['chat', 'a.md']);
      await terminal.see('% > ');
      terminal.type('Go on for ever.\r');
      await terminal.see('Half an ans');
      terminal.type('\x03');
      await terminal.see('Interrupted.');
      terminal.type('One.\rTwo.\r/cost\r/case mine\r/skill b.md\rThree.\r');
      for (const text of [
        'First reply.',
        'Second [2Jreply.',
        'for 3 turns',
        'Saved as a case of "mine"',
        'Talking to b.',
        'Simulated answer',
      ])
        await terminal.see(text);
      assert.match(api.requests[1].input, /Half an ans \[interrupted\]/);
      assert.deepEqual(
        [api.requests[3].system, /User: Two\./.test(api.requests[3].input)],
        ['Be brief.', true],
      );
      terminal.type('/compact\r/clear\rFour.\r/help\r');
      await terminal.see('context_export_');
      await terminal.see('Ctrl+C interrupts');
      assert.deepEqual([api.requests.at(-1).input, api.requests.at(-1).turn], ['Four.', 0]);
      await terminal.see('% > ');
      terminal.type('\x03');
      await terminal.see('again to leave');
      terminal.type('\x03');
      assert.equal(await terminal.ended, 0);
      const [saved] = (await assay(api, cwd, 'baseline show mine --json')).json.baseline.cases;
      assert.deepEqual([saved.input, saved.expected_output], ['Two.', 'Second \u001b[2Jreply.']);
    });

    it('goes on after a kill in the middle of a reply', async () => {
      api.intercept = inTurn({ text: 'Noted.' }, FAULTS.hang);
      const killed = assayAtTerminal(api, cwd, ['chat', 'a.md']);
      await killed.see('% > ');
      killed.type('My cat is Miso.\rAnd then?\r');
      await until(() => api.requests.length === 2);
      killed.kill();
      await killed.ended;
      const terminal = assayAtTerminal(api, cwd, ['chat', '--resume']);
      await terminal.see('Going on after 1 turn');
      terminal.type('Her name?\rexit\r');
      assert.equal(await terminal.ended, 0);
      assert.match(api.requests[2].raw, /Quill[^]*Miso|Miso[^]*Quill/);
    });
  });

  describe('under a small threshold', () => {
    const THRESHOLD = 4000;
    const FACT = 'The password is heron-7.';
    async function talk(turns, summarise) {
      api.intercept = (request) => ({
        text: isSummary(request) ? summarise(request) : 'A reply. '.repeat(20),
      });
      const [context, notices] = [{ cli: api.cli, budgetUsd: 100, flags: {}, preferences: {} }, []];
      const { signal } = new AbortController();
      const { chatSession } = await ChatSession.open(
        context,
        await libraryIn(cwd),
        { skill: join(cwd, 'a.md'), threshold: THRESHOLD },
        signal,
      );
      closeLater(chatSession);
      for (let turn = 1; turn <= turns; turn++)
        await chatSession.chat.send(
          `Message ${turn}: ${turn === 1 ? FACT : 'words '.repeat(turns > 100 ? 20 : 200)}`,
          { signal, onNotice: (one) => notices.push(one) },
        );
      for (const { raw, system } of api.requests) {
        assert.ok(estimateTokens(raw) < THRESHOLD, String(estimateTokens(raw)));
        assert.equal(system, SKILL);
      }
      return { chat: chatSession.chat, notices, signal };
    }

    it('keeps a fact and its skill over 200 turns, and exports every one', async function () {
      this.timeout(600_000);
      const {
        chat: long,
        notices,
        signal,
      } = await talk(200, ({ raw }) => `So far: ${raw.includes(FACT) ? FACT : 'nothing'}`);
      assert.ok(api.requests.at(-1).raw.includes(FACT));
      assert.ok(long.record.exports.length >= 5 && notices.some((one) => /6\d% full/.test(one)));
      await long.compact({ signal, onNotice: () => undefined });
      const exported = readFileSync(
        join(cwd, 'workspace', long.record.exports.at(-1).file),
        'utf8',
      );
      assert.deepEqual(
        exported.match(/(?<=^Message )\d+/gm).map(Number),
        Array.from({ length: 200 }, (_, index) => index + 1),
      );
    });

    it('loses nothing to a turn that fails when it is nearly full', async () => {
      const { chat: long, signal } = await talk(0);
      const controls = { signal, onNotice: () => undefined };
      const filler = 'words '.repeat(800);
      await long.send(`${filler}${FACT} ${filler}`, controls);
      api.intercept = () => FAULTS.badRequest;
      await assert.rejects(long.send('Next', controls));
      api.intercept = ({ raw }) => ({ text: raw.includes(FACT) ? FACT : 'Lost' });
      assert.equal(await long.send('Again', controls), FACT);
    });

    it('gives up after three bad summaries, and keeps the newest turns', async () => {
      const bad = ['word '.repeat(1000), ' ', ' '];
      const { chat: long, notices } = await talk(20, () => bad.shift() ?? 'word '.repeat(1000));
      assert.deepEqual([long.record.failed_summaries, long.record.summary], [3, null]);
      assert.equal(notices.filter((one) => /summary (was|failed)/.test(one)).length, 3);
      assert.match(api.requests.at(-1).raw, /earlier turns are left out[^]*Message 19/);
    });
  });
});
