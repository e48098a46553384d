import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { closeApis } from '../support/api';
import { cases, filesIn } from '../support/files';
import { addSession, lines } from '../support/fixtures/transcripts';
import { skillFile } from '../support/one-case';
import { assay, assayJson } from './support/assay';
import { windowsUser } from './support/user';
import { windowsPath } from './support/wine';

const withCrlf = (text) => text.replaceAll('\n', '\r\n');

describe('the library under Wine', () => {
  afterEach(closeApis);

  it('imports a skill and a spreadsheet from Chinese folders with spaces, and exports the skill', async () => {
    const user = await windowsUser({
      '代码 审查/SKILL.md': withCrlf(skillFile('review', '请看 [规则](参考/规则.md)。')),
      '代码 审查/参考/规则.md': '一行一步。',
      '测试 用例/用例.csv': iconv.encode(
        'input,expected_output\r\n写一个函数,能运行\r\n',
        'gb18030',
      ),
    });
    await assayJson(user, 'skill import', windowsPath(join(user.cwd, '代码 审查')));
    await assayJson(user, 'baseline import', '.\\测试 用例\\用例.csv');
    assert.match((await assay(user, 'baseline show 用例')).stdout, /写一个函数/);

    await assayJson(user, 'skill export review@v1 -o', '导 出');
    const exported = join(user.cwd, '导 出');
    assert.deepEqual(filesIn(exported), ['SKILL.md', '参考/规则.md']);
    assert.equal(readFileSync(join(exported, '参考/规则.md'), 'utf8'), '一行一步。');
  });

  it('applies a draft and undoes it, and keeps CRLF', async () => {
    const folder = '.claude/skills/a';
    const before = withCrlf(skillFile('a', '# 规则\n\n- Be careful.'));
    const added = '- Follow [the guide](docs/guide.md).';
    const user = await windowsUser({
      [`${folder}/SKILL.md`]: before,
      '.claude/skills/b/SKILL.md': skillFile('b', added),
      '.claude/skills/b/docs/guide.md': 'One step a line.',
      'cases.json': cases(3),
    });
    const state = () => [
      readFileSync(join(user.cwd, folder, 'SKILL.md'), 'utf8'),
      filesIn(join(user.cwd, folder)),
    ];
    await assayJson(user, 'compare a b -b cases.json --no-control --name p --concurrency 2 --yes');
    const skill = `# 规则\n\n- Be careful.\n${added}\n`;
    user.api.intercept = () => ({ structured: { plan: '', skill } });
    await assayJson(user, 'recompose p --base a --yes --keep', added);

    await assayJson(user, 'draft apply p --yes');
    assert.deepEqual(state(), [`${before}${added}\r\n`, ['SKILL.md', 'docs/guide.md']]);
    await assayJson(user, 'draft undo p --yes');
    assert.deepEqual(state(), [before, ['SKILL.md']]);
  });

  it("counts this folder's sessions, whatever the case of its drive letter", async () => {
    const user = await windowsUser();
    const here = windowsPath(user.cwd);
    const use = [lines.user('Review it.'), lines.skill('review')];
    addSession(user.home, here, 'terminal', use);
    // VS Code gives a folder with a small drive letter.
    addSession(user.home, `${here.replace('C:', 'c:')}\\src`, 'editor', use);
    addSession(user.home, `${here}2`, 'neighbour', use);
    addSession(user.home, `${user.env.TEMP}\\tmp-a1b2c3\\work`, 'ours', use);
    const usesIn = async (command) => (await assayJson(user, command)).skills[0].uses;
    assert.deepEqual([await usesIn('usage'), await usesIn('usage --all')], [2, 3]);
  });

  it("finds the project's skills and the user's, and quotes their check without a call", async () => {
    const user = await windowsUser({
      '.claude/skills/ours/SKILL.md': skillFile('ours', 'Be careful.'),
      '.claude/skills/ours/evals/evals.json': cases(3),
      '../.claude/skills/mine/SKILL.md': skillFile('mine', 'Be sloppy.'),
    });
    const { code, stdout, stderr } = await assay(user, 'check --dry-run');
    assert.deepEqual([code, user.api.requests.length], [0, 0]);
    for (const told of [/\bours\b/, /\bmine\b/, /roughly \$\d/])
      assert.match(stdout + stderr, told);
  });
});
