import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ruleOn } from '../../src/claude/agent/permissions';
import { isChoosable, nativeName, nativeText, powersOf } from '../../src/formats/native-skill';
import { parseSkill } from '../../src/formats/skill';
import { Approvals } from '../../src/runner/approvals';
import { shareInterval } from '../../src/stats/counts';
import { takeSnapshot } from '../../src/system/snapshot';
import { folder } from '../support/files';

describe('the three classes of permission', () => {
  const agentFolders = {
    work: '/tmp/r/work',
    lent: [],
    writable: ['/tmp/r/tmp'],
    standIns: [],
    hosts: [],
    hidden: ['/tmp', '/home'],
    readable: ['/home/u/.nvm'],
    sandboxed: true,
  };
  const classOf = (request, more = {}) => {
    const ruling = ruleOn(request, { ...agentFolders, ...more });
    return ruling.deny?.kind ?? (ruling.ask ? 'ask' : ruling);
  };
  const command = (text, more = {}) => ({ tool_name: 'Bash', input: { command: text }, ...more });

  for (const [text, wanted] of [
    ['npm test 2>&1 | tail', 'allowed'],
    ['echo "run curl or sudo" > notes.txt', 'allowed'],
    ['cat > a.sh <<EOF\ncurl x\nEOF', 'allowed'],
    ['git commit -m push', 'allowed'],
    ['sum a; ghc a.hs', 'allowed'],
    ['cd a && /usr/bin/curl -s x', 'network'],
    ['git push origin', 'network'],
    ['A=1 sudo ls', 'destructive'],
    ['mkfs.ext4 disk', 'destructive'],
  ])
    it(`takes ${JSON.stringify(text)} for ${wanted}`, () =>
      assert.equal(classOf(command(text)), wanted));

  it('lets a command see the system only from the sandbox', () => {
    const at = (blocked_path, more) => classOf(command('cat x', { blocked_path }), more);
    assert.deepEqual(
      [
        at('/tmp/r/work/a'),
        at('/home/u/.nvm/x'),
        at('/etc/hosts'),
        at('/tmp/r/work2'),
        at('/etc/hosts', { sandboxed: false }),
      ],
      ['allowed', 'allowed', 'allowed', 'outside', 'outside'],
    );
  });

  it('asks about a sensitive file only inside the folder', () => {
    const write = (file_path) => classOf({ tool_name: 'Write', input: { file_path } });
    assert.deepEqual(
      [write('/tmp/r/work/.git/config'), write('../lab/skills/a/SKILL.md')],
      ['ask', 'outside'],
    );
  });

  it('asks once about each thing, one at a time, and denies when nobody can answer', async () => {
    const { signal } = new AbortController();
    const events = [];
    const { approve } = new Approvals(async ({ subject }) => {
      events.push(`ask ${subject}`);
      await Promise.resolve();
      events.push('answer');
      return subject === 'a';
    }, signal);
    const answers = await Promise.all(
      ['a', 'b', 'a'].map((subject) => approve({ tool: 'Write', subject })),
    );
    assert.deepEqual(
      [answers, events],
      [
        [true, false, true],
        ['ask a', 'answer', 'ask b', 'answer'],
      ],
    );
    assert.equal(
      await new Approvals(undefined, signal).approve({ tool: 'Write', subject: 'a' }),
      false,
    );
  });
});

describe('a skill as the CLI is given it', () => {
  const skill =
    '---\ndescription: "a\\n---\\nhooks: x"\nmodel: opus\n"allowed-tools": [Bash]\nhooks: {Stop: []}\n---\nHi! `x` is !`date`.\n```!\nls\n```\n';

  it('names all that could run', () => {
    assert.deepEqual(
      powersOf(skill).map(({ text }) => text),
      ['Bash', '{"Stop":[]}', 'date', 'ls'],
    );
  });

  it('keeps only harmless fields without consent, and never the model', () => {
    const fieldsWith = (powers) => parseSkill(nativeText(skill, 'n', powers)).value.fields;
    assert.deepEqual(fieldsWith(false), { name: 'n', description: 'a\n---\nhooks: x' });
    assert.deepEqual(Object.keys(fieldsWith(true)), [
      'name',
      'description',
      'allowed-tools',
      'hooks',
    ]);
    assert.equal(nativeText(skill, 'n', false).match(/---/g).length, 2);
  });

  it('is hidden from Claude by each word that the CLI reads as true', () => {
    const withValue = (value) => `---\ndescription: d\ndisable-model-invocation: ${value}\n---\nx`;
    const values = ['true', 'yes', 'On', '1', 'no', 'y', 'false'];
    assert.deepEqual(
      values.filter((value) => isChoosable(withValue(value))),
      ['no', 'y', 'false'],
    );
  });

  it('has a name that is safe as a folder', () => {
    assert.deepEqual(['../My Skill', '技能'].map(nativeName), ['my-skill', 'skill']);
  });
});

describe("a snapshot of an agent's folder", () => {
  it('follows no link, skips packages, and names what is too large', async () => {
    const root = folder({
      'a/b.txt': 'b',
      'node_modules/x.js': '',
      '.claude/new.md': 'n',
      big: Buffer.alloc(21 * 2 ** 20),
    });
    symlinkSync(folder({ secret: 's' }), join(root, 'link'));
    const { files, lost } = await takeSnapshot(root, new Map());
    assert.deepEqual([[...files.keys()], lost], [['.claude/new.md', 'a/b.txt'], ['big']]);
  });
});

describe('the interval of a share', () => {
  it("matches Wilson's, and has a width at none and at all", () => {
    const rounded = (hits) =>
      shareInterval(hits, 10)
        .map((bound) => bound.toFixed(3))
        .join();
    assert.deepEqual([0, 8, 10].map(rounded), ['0.000,0.278', '0.490,0.943', '0.722,1.000']);
  });
});
