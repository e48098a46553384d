import assert from 'node:assert/strict';
import { join } from 'node:path';
import { estimateTokens } from '../../../src/base/text';
import { lintSkill } from '../../../src/formats/lint-skill';
import { lintSkillText } from '../../../src/library/lint';
import { folder } from '../../support/files';

const lint = (text) => lintSkill(text, async (path) => path === 'here.md');
const brief = async (text) => (await lint(text)).map(({ line, code }) => `${line} ${code}`);

describe('problems in a skill', () => {
  const TEXTS = {
    '---\nname: a\ndescription: Fine.\n---\nSee [x](here.md) and [y](https://example.test/y.md).':
      [],
    '---\nname: a\n---\nBody': ['0 missing-description'],
    'No front matter.': ['0 missing-description'],
    '---\nname: a\nBody': ['0 invalid-front-matter'],
    [`---\nname: a\ndescription: ${'长'.repeat(1025)}\n---\nBody`]: ['2 long-description'],
    '---\ndescription: D\n---\n```\n[a](in-code.md)\n```\n`[b](b.md)` [c](gone.md)': [
      '6 missing-file',
    ],
  };
  for (const [text, expected] of Object.entries(TEXTS)) {
    it(`are [${expected}] in ${JSON.stringify(text.slice(0, 40))}`, async () =>
      assert.deepEqual(await brief(text), expected));
  }

  it('include a path in backticks that leads nowhere in the skill or its plugin', async () => {
    const lines = [
      'Read `references/own.md` and `references/shared.md`.',
      'Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/temp.sh`, as [this](${CLAUDE_PLUGIN_ROOT}/references/shared.md) says.',
      'Open `src/app.py`, `assets/logo.png` and `references/<topic>.md`. Create `references/new.md`.',
      'Read `references/gone.md`, then `../../references/lost.md`.',
      'Run `python ${CLAUDE_SKILL_DIR}/scripts/gone.py --all` or `${CLAUDE_PLUGIN_ROOT}/bin/gone.sh`.',
    ];
    const dir = folder({
      '.claude-plugin/plugin.json': {},
      'references/shared.md': '',
      'scripts/temp.sh': '',
      'skills/a/references/own.md': '',
    });
    const text = `---\ndescription: D\n---\n${lines.join('\n')}`;
    const findings = await lintSkillText(join(dir, 'skills/a/SKILL.md'), text);
    assert.deepEqual(
      findings.map(({ line, message }) => `${line} ${message}`),
      [
        '6 references/gone.md does not exist.',
        '6 ../../references/lost.md does not exist.',
        '7 scripts/gone.py does not exist.',
        '7 ${CLAUDE_PLUGIN_ROOT}/bin/gone.sh does not exist.',
      ],
    );
  });

  for (const value of ['Use when: the user says "go"', '@team only', 'Fixes bug #12 at once']) {
    it(`are mended by the quick fix for ${value}`, async () => {
      const lines = ['---', 'name: a', `description: ${value}`, 'license: MIT', '---', 'Body'];
      const [{ line, fix }, ...others] = await lint(lines.join('\r\n'));
      assert.deepEqual(
        [line, JSON.parse(fix.slice('description: '.length)), others],
        [2, value, []],
      );
      assert.deepEqual(await lint(lines.with(line, fix).join('\n')), []);
    });
  }

  it('counts tokens as Chinese characters / 1.5 + others / 4', () => {
    assert.equal(estimateTokens('汉字汉字汉字12345678'), 6);
  });
});
