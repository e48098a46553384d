import assert from 'node:assert/strict';
import { FAULTS } from '../../src/simulator/faults';
import { section } from '../../src/simulator/request';
import { closeApis, startApi } from '../support/api';
import { cases, folder } from '../support/files';
import { assay } from '../support/quick-assay';

const SKILL = `---
name: a
description: Helps to write a function.
---
# Rules

- Be careful.
- Sign off with your name.
- Never be rude.
- When the task is in COBOL, use capitals.
`;
const asks = (field) => (request) => request.schema?.properties[field] !== undefined;

describe("checking a skill's rules through assay", () => {
  let api, dir, sealed, offers;
  const run = (command) => assay(api, dir, `${command} --json`);
  const json = async (command) => (await run(command)).json;
  const take = (kind, flags = '') =>
    json(offers.find((one) => one.kind === kind).command.replace('assay ', '') + flags);
  const checks = () => api.requests.filter(asks('verdicts'));

  before(async () => {
    api = await startApi();
    dir = folder({
      '.claude/skills/a/SKILL.md': SKILL,
      'cases.json': cases(9),
      'few.json': { cases: cases(3).cases.map((one) => ({ ...one, turns: ['Now shorten it.'] })) },
    });
    const report = await json('compare a -b cases.json --seed 1 --name first --yes');
    sealed = report.cases.filter((one) => one.sealed).map(({ id }) => `for task ${id.slice(1)}.`);
  });
  beforeEach(() => Object.assign(api, { intercept: undefined }).requests.splice(0));
  after(closeApis);

  it('gives each rule its finding, blind, and buys no reply twice across a stop', async () => {
    assert.equal((await json('rules first --show')).error.code, 'NOT_FOUND');
    api.intercept = (_, count) => (count > 5 ? FAULTS.badKey : undefined);
    const stopped = await run('rules first --yes --concurrency 1');
    assert.deepEqual(
      [stopped.code, stopped.json.checked_cases, stopped.json.planned_cases],
      [3, 2, 6],
    );
    const bought = api.requests.splice(0).slice(0, 5);

    api.intercept = undefined;
    await run('rules first --yes');
    bought.push(...api.requests.splice(0));
    const found = await json('rules first');
    assert.deepEqual([bought.length, api.requests.length, found.usage.calls], [13, 0, 13]);
    assert.deepEqual(
      found.rules.map((one) => [
        one.lines[0],
        one.finding,
        one.followed_with,
        one.followed_without,
        one.cases,
      ]),
      [
        [7, 'works', 6, 0, 6],
        [8, 'ignored', 0, 0, 6],
        [9, 'unneeded', 6, 6, 6],
        [10, 'unexercised', 0, 0, 0],
      ],
    );
    assert.equal(found.rules[0].example.quote, 'careful work');
    assert.equal(new Set(bought.slice(1).map(({ system }) => system)).size, 1);
    assert.equal(sealed.length, 3);
    assert.ok(bought.every(({ raw }) => sealed.every((input) => !raw.includes(input))));
    ({ offers } = found);
    const { stdout } = await assay(api, dir, 'rules first --show');
    assert.match(
      stdout,
      /1 +7 +works +6 of 6 +0 of 6 +Be careful\.[^]*assay iterate \w+ --base \S+ --reword/,
    );
  });

  it('drafts the skill without the unneeded rule, and tests the draft', async () => {
    assert.equal((await take('trim')).content, SKILL.replace('- Never be rude.\n', ''));
    assert.equal(api.requests.length, 0);
    assert.equal((await json('draft test first --yes')).proof.against.length, 1);
  });

  it('tells the proposer the findings, and frees the ignored rule for rewording', async () => {
    await take('reword', ' --rounds 1 --keep Sign --keep careful --yes');
    const [{ input }] = api.requests.filter(asks('edits'));
    assert.match(section(input, 'rule_findings'), /^- works: Be careful.*\n- ignored: Sign off/);
    assert.match(input, /wants the ignored rules followed/);
    assert.deepEqual([section(input, 'keep_1'), section(input, 'keep_2')], ['careful', '']);
  });

  it('writes cases for the situation of the unexercised rule, without giving the rule away', async () => {
    const { baseline } = await take('cases', ' --yes');
    const goal = section(api.requests.find(asks('cases')).input, 'goal');
    assert.match(goal, /- the task is in COBOL/);
    assert.doesNotMatch(goal, /capitals/);
    assert.equal(baseline.cases.length, 17);
  });

  it("checks an agent's conversations, and counts no verdict whose quote is invented", async () => {
    await run('compare a -b few.json --mode agent --no-control --name agents --yes');
    const verdicts = [1, 2, 3, 4].map((rule) => ({
      rule,
      quote: rule === 2 ? 'Yours, Claude' : '',
      verdict: 'followed',
    }));
    api.intercept = (request) =>
      asks('verdicts')(request) ? { structured: { verdicts } } : undefined;
    const { rules, problems } = await json('rules agents --yes');
    assert.match(
      section(checks()[0].input, 'answer'),
      /^Assistant:[^]*Now shorten it[^]*Assistant:/,
    );
    assert.match(checks()[0].system, /- work: what the agent/);
    assert.deepEqual(
      rules.map((one) => [one.followed_with, one.followed_without]),
      [2, 0, 2, 2].map((count) => [count, null]),
    );
    assert.match(problems.join('\n'), /no answers without a skill.*\n.*leaves out 2 verdicts/);
  });
});
