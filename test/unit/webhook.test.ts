import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { recall } from '../../src/tasks/memory';
import { estimateTokens } from '../../src/base/text';
import { sendNotice, webhookAt } from '../../src/system/webhook';
import { closeApis } from '../support/api';
import { freePort, listen } from '../support/fixtures/task';

const FEISHU = '/open-apis/bot/v2/hook/0123456789';

async function send(path, text, respond = undefined, secret = undefined) {
  const { url, received } = await listen(respond);
  const problem = await sendNotice(webhookAt(url + path, secret), { text, data: { event: 'x' } });
  return { problem, ...received[0], count: received.length };
}

describe('a notice', () => {
  afterEach(closeApis);

  it('fits Feishu’s 20 KB, and mentions nobody by its text', async () => {
    const { body, problem } = await send(FEISHU, `<at user_id="all">${'长😀"'.repeat(20_000)}`);
    assert.equal(problem, undefined);
    assert.ok(Buffer.byteLength(body) < 20_000);
    assert.doesNotMatch(body, /<at|\\ud83d…/);
  });

  it('is not delivered when Feishu refuses inside a 200', async () => {
    const refusal = () => [200, '{"code":19021,"msg":"sign match fail"}'];
    assert.match((await send(FEISHU, 'Hi', refusal)).problem, /19021.*sign match fail/);
  });

  it('is escaped for Slack', async () => {
    const { body } = await send('/services/T1/B2/0123456789', '<!channel> & more');
    assert.equal(JSON.parse(body).text, '&lt;!channel&gt; &amp; more');
  });

  it('is signed for a plain webhook', async () => {
    const { body, headers } = await send('/', 'Hi', undefined, 'key');
    assert.deepEqual(JSON.parse(body), { event: 'x', text: 'Hi' });
    const digest = createHmac('sha256', 'key').update(body).digest('hex');
    assert.equal(headers['x-assay-signature'], `sha256=${digest}`);
  });

  it('follows no redirect, and never quotes the address', async () => {
    const moved = () => [307, `Moved from ${FEISHU}`, { location: '/elsewhere' }];
    const { problem, count } = await send(FEISHU, 'Hi', moved);
    assert.equal(count, 1);
    assert.match(problem, /HTTP 307/);
    assert.doesNotMatch(problem, /0123456789/);
  });

  it('names the cause when nothing listens', async () => {
    const hook = webhookAt(`http://127.0.0.1:${await freePort()}/`);
    assert.match(await sendNotice(hook, { text: '', data: { event: 'x' } }), /ECONNREFUSED/);
  });
});

describe('a task’s memory', () => {
  it('gives the notes that bear on it, within a budget', () => {
    const note = (name, type, summary) => ({
      name,
      type,
      summary,
      body: `${summary}. `.repeat(50),
    });
    const others = Array.from({ length: 500 }, (_, at) => note(`n${at}`, 'project', `Logo ${at}`));
    const { index, notes } = recall(
      [...others, note('cart', 'project', 'Cart totals'), note('terse', 'user', 'Likes it short')],
      'Fix the cart totals.',
    );
    assert.deepEqual(notes.match(/^## .*/gm), ['## cart (project)', '## terse (user)']);
    assert.ok(estimateTokens(index) <= 1500);
  });
});
