import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { systemPromptOf, userMessageOf } from '../../../src/compare/answer-prompt';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { SKILLS } from '../../../src/library/skills';
import { folder } from '../../support/files';

describe("a skill's files", () => {
  it('are kept whole, and only the texts that it refers to reach its prompt', async () => {
    const dir = folder({
      'secret.md': 'SECRET',
      's/skill.md':
        'Read [a](ref/a.md), FORMS.md, CLAUDE.md, keys.json, [up](../secret.md), [l](link.md), [e](evals/evals.json), [c](cases.json), [v](.env.txt), [x](gone.md), [s](scripts/s.py).',
      's/ref/a.md': 'Then [b](b.md).',
      's/ref/b.md': 'Back to [a](a.md) and [home](../skill.md).',
      's/FORMS.md': 'F',
      's/logo.png': Buffer.from([0x89, 0, 0xff]),
      ...Object.fromEntries(
        [
          'CLAUDE.md',
          'keys.json',
          'unused.md',
          '.env.txt',
          'evals/evals.json',
          'cases.json',
          'scripts/s.py',
          'other/SKILL.md',
          'other/x.md',
        ].map((path) => [`s/${path}`, 'SECRET']),
      ),
    });
    symlinkSync(join(dir, 'secret.md'), join(dir, 's/link.md'));
    const { name, body, warnings } = await SKILLS.readPath(join(dir, 's'));
    assert.equal(name, 's');
    assert.deepEqual(Object.keys(body.files), [
      'CLAUDE.md',
      'FORMS.md',
      'keys.json',
      'logo.png',
      'ref/a.md',
      'ref/b.md',
      'scripts/s.py',
      'unused.md',
    ]);
    assert.deepEqual(systemPromptOf(body).added, ['ref/a.md', 'FORMS.md', 'ref/b.md']);
    assert.doesNotMatch(systemPromptOf(body).text, /SECRET/);
    assert.match(warnings.join(), /links to \.\.\/secret\.md/);
  });

  it('need a real link when the folder is not its own', async () => {
    const dir = folder({
      'agents/a.md': 'Mind notes.md and [style](style.md).',
      'agents/notes.md': 'N',
      'agents/style.md': 'S',
    });
    const { type, body } = await SKILLS.readPath(join(dir, 'agents/a.md'));
    assert.deepEqual([type, Object.keys(body.files)], ['agent', ['style.md']]);
  });

  it('are inlined whole or left out', () => {
    const files = { 'big.md': Buffer.alloc(90_000, 'x'), 'small.md': Buffer.from('tiny') };
    const { text, leftOut } = systemPromptOf({ content: 'big.md small.md', files });
    assert.deepEqual(leftOut, ['big.md']);
    assert.match(text, /<file path="small.md">\ntiny\n<\/file>$/);
  });

  it('are refused past 20 MB', async () => {
    const dir = folder({ 'SKILL.md': 'S', 'video.bin': Buffer.alloc(20 * 2 ** 20 + 1) });
    await assert.rejects(SKILLS.readPath(dir), { code: 'TOO_LARGE', message: /20 MB/ });
  });
});

describe("a case's files", () => {
  it("come from the skill's folder, and from nowhere else", async () => {
    const files = [
      'evals/files/a.txt',
      'evals/tree',
      'evals/files/p.png',
      '../secret.txt',
      '.env',
      'gone.txt',
      'evals/link.txt',
    ];
    const dir = folder({
      'secret.txt': 'SECRET',
      's/.env': 'SECRET',
      's/evals/evals.json': { evals: [{ prompt: 'Go', files }] },
      's/evals/files/a.txt': 'ALPHA',
      's/evals/files/p.png': Buffer.from([0x89, 0, 0, 0, 0xff]),
      's/evals/tree/deep/b.txt': 'BETA',
    });
    symlinkSync(join(dir, 's/.env'), join(dir, 's/evals/link.txt'));
    const { name, body } = await BASELINES.readPath(join(dir, 's'));
    const { text, leftOut } = userMessageOf(body.cases[0]);
    assert.equal(name, 's evals');
    assert.match(text, /^Go\n[^]*ALPHA[^]*evals\/tree\/deep\/b.txt">\nBETA/);
    assert.deepEqual(leftOut, ['evals/files/p.png', '../secret.txt', 'gone.txt']);
    assert.doesNotMatch(JSON.stringify(body), /SECRET|\.env|link\.txt/);
  });
});
