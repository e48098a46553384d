import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../../support/api';
import { startAssay } from '../../support/assay';
import { cases, folder, write } from '../../support/files';
import { commit } from '../../support/git';
import { LINES } from '../../support/lines-world';
import { skillFile } from '../../support/one-case';
import { assay } from '../../support/quick-assay';

const FILE = '.claude/CLAUDE.md';
const TEXT = '# Rules\n\n- Be sloppy\n- Never be rude.\n- Follow @../docs/style.md\n';
const isInstructed = ({ texts }) => /Contents of \S+\.claude.CLAUDE\.md/.test(texts.join());

describe("improving a project's instructions", () => {
  let api, compared, dir;
  const json = async (command) => (await assay(api, dir, `${command} --json`)).json;
  const text = (path) => readFileSync(join(dir, path), 'utf8');
  before(async function () {
    this.timeout(300_000);
    api = await startApi({ world: LINES });
    dir = compared = folder();
    commit(dir, 'Start', { [FILE]: TEXT, 'docs/style.md': 'Be careful', 'cases.json': cases(9) });
    await json(`compare ${FILE} -b cases.json --seed 1 --name first --yes`);
  });
  beforeEach(() => {
    cpSync(compared, (dir = folder()), { recursive: true });
    Object.assign(api, { intercept: undefined }).requests.splice(0);
  });
  after(closeApis);

  it('tells whether an edit of an import helped, and buys only the new answers', async () => {
    write(dir, { 'docs/style.md': 'Be careful. Show your work' });
    const { ranking } = await json(`compare ${FILE}@prev ${FILE} -b cases.json --no-control --yes`);
    assert.deepEqual(
      ranking.map(({ skill_version }) => skill_version),
      ['v2', 'v1'],
    );
    assert.equal(ranking[0].turns_and_cost.against, ranking[1].variant);
    assert.match(ranking[0].turns_and_cost.sentence, /do not clearly differ in turns/);
    assert.equal(api.answers().length, 9);
    assert.ok(api.answers().every(({ raw }) => raw.includes('Show your work')));
  });

  it('checks the rules, and tests, applies and takes back a draft without the unneeded one', async () => {
    const { rules, offers } = await json('rules first --yes');
    assert.deepEqual(
      rules.slice(0, 2).map(({ lines, finding }) => [lines[0], finding]),
      [
        [3, 'works'],
        [4, 'unneeded'],
      ],
    );
    await json(offers.find(({ kind }) => kind === 'trim').command.replace('assay ', ''));
    api.requests.splice(0);
    assert.equal((await json('draft test first --yes')).proof.against.length, 1);
    const drafted = api.answers().filter(({ raw }) => !raw.includes('Never be rude'));
    assert.equal(drafted.length, 3);
    assert.ok(drafted.every((one) => isInstructed(one) && one.raw.includes('Be careful')));

    await json('draft apply first --yes');
    assert.deepEqual(
      [text(FILE), text('docs/style.md')],
      [TEXT.replace('- Never be rude.\n', ''), 'Be careful'],
    );
    await json('draft undo first --yes');
    assert.equal(text(FILE), TEXT);
  });

  it('measures the parts, of which an import is one, and trims the one that hurts', async function () {
    this.timeout(600_000);
    write(dir, { [FILE]: '- Be sloppy\n- Follow @../docs/style.md\n', 'more.json': cases(15) });
    const { segments } = await json(
      `segments ${FILE} -b more.json --name parts --budget 100 --yes`,
    );
    assert.deepEqual(
      segments.map(({ finding }) => finding),
      ['hurts', 'helps'],
    );
    assert.ok(api.answers().every(({ system }) => !/Be (sloppy|careful)/.test(system)));
    assert.equal((await json('trim parts')).content, '- Follow @../docs/style.md\n');
  });

  it('iterates with every candidate in the place of the file, and applies the champion', async function () {
    this.timeout(300_000);
    const edits = [{ old: '- Be sloppy', new: '- Show your work' }];
    api.intercept = ({ schema }) =>
      schema?.properties.edits && {
        structured: { diagnosis: 'Sloppy.', summary: 'Mended.', edits },
      };
    const { code, stderr } = await assay(api, dir, 'iterate first --rounds 1 --yes');
    assert.equal(code, 0, stderr);
    assert.ok(api.answers().some(({ raw }) => raw.includes('Show your work')));
    assert.ok(api.answers().every((one) => isInstructed(one) && one.raw.includes('Be careful')));
    await json('draft apply first --yes');
    assert.equal(text(FILE), TEXT.replace('Be sloppy', 'Show your work'));
  });

  it('checks the file only when it is named, and has no triggers or task for it', async () => {
    const [standing] = (await json(`check ${FILE} --list`)).skills;
    assert.deepEqual([standing.cases, standing.version, standing.stale], [9, 'v1', []]);
    assert.match((await json('check --dry-run')).error.message, /a project's instructions/);
    write(dir, { '.claude/skills/a/SKILL.md': skillFile('a', 'Go.'), 'AGENTS.md': 'Be brief' });
    const quoted = async (names) =>
      (await json(`check ${names}--dry-run`)).quote.skills.map(
        ({ name, mode }) => `${name} ${mode}`,
      );
    assert.deepEqual([await quoted(''), await quoted('. ')], [['a prompt'], ['a prompt']]);
    assert.deepEqual(await quoted('AGENTS.md '), ['AGENTS.md agent']);
    assert.match(
      (await json('triggers AGENTS.md -b cases.json --yes')).error.message,
      /no triggers to test/,
    );
    assert.match(
      (await json('task --prd Mend --skill AGENTS.md --yes')).error.message,
      /no skill that could do a task/,
    );
    assert.deepEqual(api.requests, []);
  });

  it('is loaded in every turn of a chat in agent mode, and is a system prompt on request', async () => {
    await startAssay(api, dir, `chat ${FILE} --mode agent`, [], 'One').ended;
    await startAssay(api, dir, 'chat --resume', [], 'Two').ended;
    assert.deepEqual(api.requests.splice(0).map(isInstructed), [true, true]);
    const asPrompt = await assay(
      api,
      dir,
      `compare ${FILE} -b cases.json --mode prompt --no-control --yes`,
    );
    assert.match(asPrompt.stderr, /in prompt mode its words are the system prompt/);
    assert.match(api.answers()[0].system, /Be sloppy[^]*Be careful/);
  });
});
