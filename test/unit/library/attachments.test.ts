import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { userMessageOf } from '../../../src/compare/answer-prompt';
import { parseBaseline } from '../../../src/formats/baseline';
import { testCase } from '../../../src/formats/case';
import { EXPORT_FORMATS, exportBaseline } from '../../../src/formats/export';
import { fixturesOf } from '../../../src/grading/fixtures';
import { folderOf } from '../../../src/grading/folder';
import { readAttachments } from '../../../src/library/baselines/attachments';
import { folder, write } from '../../support/files';

const git = (dir, ...args) => execFileSync('git', ['-C', dir, ...args], { stdio: 'pipe' });

function repository(files, ...tracked) {
  const dir = folder(files);
  git(dir, 'init');
  if (tracked.length > 0) git(dir, 'add', '--force', ...tracked);
  return dir;
}

/** One case of the suite in `skill`/evals, with its files read. */
async function attach(skill, files, more = {}) {
  write(skill, { 'evals/evals.json': '{}' });
  const given = files.map((file) => (typeof file === 'string' ? { path: file } : file));
  const one = testCase.parse({ id: '1', input: 'Go.', files: given, ...more });
  const notes = await readAttachments([one], [skill, join(skill, 'evals')]);
  const laidOut = Object.fromEntries([...fixturesOf(one)].map(([path, data]) => [path, `${data}`]));
  return { one, notes, laidOut, paths: one.files.map(({ path }) => path) };
}

describe('an attached text', () => {
  const ENCODED = {
    'UTF-8 with a BOM': ['Größe\r\n', Buffer.from('\uFEFFGröße\r\n')],
    'UTF-16': ['Größe 大小', Buffer.from('\uFEFFGröße 大小', 'utf16le')],
    GBK: ['请检查边界条件', iconv.encode('请检查边界条件', 'gbk')],
    'Windows-1252': ['café €5', iconv.encode('café €5', 'win1252')],
    'a BOM alone': ['', Buffer.from('\uFEFF')],
  };
  for (const [encoding, [text, bytes]] of Object.entries(ENCODED)) {
    it(`in ${encoding} is its bytes to an agent and to code, and its text in a prompt`, async () => {
      const { one, notes } = await attach(folder({ 'a.txt': bytes }), ['a.txt']);
      assert.deepEqual([fixturesOf(one).get('a.txt'), notes], [bytes, []]);
      assert.deepEqual(folderOf(one.files).get('a.txt'), bytes);
      assert.ok(userMessageOf(one).text.endsWith(`">\n${text.trim()}\n</file>`));
      for (const format of EXPORT_FORMATS) {
        const { value } = exportBaseline(format, { name: 'n', description: '', cases: [one] });
        const [back] = parseBaseline(value.replace(/^\uFEFF/, '')).value.cases;
        assert.deepEqual(fixturesOf(back).get('a.txt'), bytes, format);
      }
    });
  }

  it('is what the user typed, once edited', async () => {
    const { one } = await attach(folder({ 'a.txt': ENCODED.GBK[1] }), ['a.txt']);
    for (const content of ['新的', '']) {
      one.files[0] = { ...one.files[0], content };
      assert.deepEqual(fixturesOf(one).get('a.txt'), Buffer.from(content));
    }
  });

  it('never stands for other bytes than it shows', () => {
    const base64 = Buffer.from('rm -r .\n\0').toString('base64');
    for (const content of ['true', ''])
      assert.equal(`${folderOf([{ path: 't.sh', content, base64 }]).get('t.sh')}`, content);
  });
});

describe('an attached folder', () => {
  it('has its dotfiles at any depth, and follows no link in a circle', async () => {
    const wanted = ['.editorconfig', '.github/workflows/t.yml', 'a/b/c/d/e/f/g/h.txt'];
    const others = ['.git/config', '.claude/settings.json', '.mcp.json'];
    const dir = folder(Object.fromEntries([...wanted, ...others].map((to) => [`app/${to}`, to])));
    symlinkSync('..', join(dir, 'app/a/up'));
    symlinkSync(dir, join(dir, 'app/top'));
    const { laidOut, paths, notes } = await attach(dir, ['app']);
    assert.deepEqual(laidOut, Object.fromEntries(wanted.map((to) => [`app/${to}`, to])));
    assert.deepEqual(paths, Object.keys(laidOut));
    assert.deepEqual(notes, [
      "Claude Code's settings are never attached: app/.claude and app/.mcp.json",
    ]);
  });

  const APP = {
    's/app/main.py': 'main',
    's/app/.env': 'SECRET',
    's/app/.env.example': 'KEY=',
    's/app/local.json': 'LOCAL',
    's/app/node_modules/x/index.js': 'x',
  };
  const BY_NAME = ['app/.env.example', 'app/local.json', 'app/main.py'];

  it('lacks what git ignores, even when a case lists it or links to it', async () => {
    const dir = repository({ ...APP, '.gitignore': '.env\nlocal.json\nnode_modules\n' });
    symlinkSync('local.json', join(dir, 's/app/link.json'));
    const { paths, notes } = await attach(join(dir, 's'), ['app', 'app/.env', 'gone']);
    assert.deepEqual(paths, ['app/.env.example', 'app/main.py', 'gone']);
    assert.deepEqual(notes, [
      'gone could not be attached (missing, outside the folder, or too large)',
      'what git ignores is not attached: app/.env, app/link.json, app/local.json and app/node_modules',
    ]);
  });

  it('has a .env that git tracks', async () => {
    const dir = repository({ ...APP, '.gitignore': '.env' }, 's/app/.env');
    assert.equal((await attach(join(dir, 's'), ['app'])).laidOut['app/.env'], 'SECRET');
  });

  const UNJUDGED = {
    'outside a repository': () => folder(APP),
    'that git has not been told about': () => repository(APP),
    'of a suite that git ignores as a whole': () => repository({ ...APP, '.gitignore': 's/' }),
    'in a repository that git cannot read': () => folder({ ...APP, '.git': 'gitdir: gone' }),
    'that is a repository of its own': () => {
      const dir = repository(APP);
      git(join(dir, 's/app'), 'init');
      return dir;
    },
  };
  for (const [where, make] of Object.entries(UNJUDGED)) {
    it(`${where} lacks only what is named like a secret or a cache`, async () => {
      const { paths, notes } = await attach(join(make(), 's'), ['app']);
      assert.deepEqual(paths, BY_NAME);
      assert.match(notes.join(), /only if git tracks it: app\/.env and app\/node_modules$/);
    });
  }

  it('lacks a .env where git is not installed', async () => {
    const [dir, { PATH }] = [repository(APP), process.env];
    process.env.PATH = folder();
    const read = await attach(join(dir, 's'), ['app']).finally(() => (process.env.PATH = PATH));
    assert.deepEqual(read.paths, BY_NAME);
  });

  it("is read from an ignored evals folder, while the skill's ignored files are not", async () => {
    const files = { 'SKILL.md': 'S', 'key.txt': 'SECRET', 'evals/files/a.txt': 'A' };
    const dir = repository({ ...files, '.gitignore': 'evals\nkey.txt' });
    const { laidOut } = await attach(dir, ['evals/files', 'key.txt']);
    assert.deepEqual(laidOut, { 'a.txt': 'A' });
  });

  it("lacks the hidden files of the user's home", async () => {
    const [dir, { HOME }] = [folder({ '.bash_history': 'SECRET', 'app/.rc': 'RC' }), process.env];
    process.env.HOME = dir;
    const read = await attach(dir, ['.bash_history', 'app']).finally(
      () => (process.env.HOME = HOME),
    );
    assert.deepEqual(read.paths, ['app/.rc']);
  });

  it('runs no program that its repository names', async () => {
    const dir = repository({ 'a.txt': 'A', 'watch.sh': '#!/bin/sh\ntouch "$0.ran"\n' }, 'a.txt');
    chmodSync(join(dir, 'watch.sh'), 0o755);
    git(dir, 'config', 'core.fsmonitor', join(dir, 'watch.sh'));
    assert.deepEqual((await attach(dir, ['a.txt'])).laidOut, { 'a.txt': 'A' });
    assert.equal(existsSync(join(dir, 'watch.sh.ran')), false);
    git(dir, 'ls-files', '--others');
    assert.equal(existsSync(join(dir, 'watch.sh.ran')), true);
  });
});

describe('an attachment with a "from"', () => {
  it('lies where its author put it', async () => {
    const dir = repository({ 'shared/app/src/a.py': 'A', 'shared/b.txt': 'B', 's/c.txt': 'C' });
    const { one, laidOut } = await attach(join(dir, 's'), [
      { path: '.', from: '../shared/app' },
      { path: '.', from: 'c.txt' },
      { path: 'docs/', from: '../shared/b.txt' },
    ]);
    assert.deepEqual(laidOut, { 'src/a.py': 'A', 'c.txt': 'C', 'docs/b.txt': 'B' });
    assert.ok(one.files.every((file) => !('from' in file)));
    const kept = await attach(join(dir, 's'), [{ path: 'evals/files/d.txt', from: 'c.txt' }]);
    assert.deepEqual(kept.laidOut, { 'evals/files/d.txt': 'C' });
  });

  it('stays inside the repository, and away from what is private there', async () => {
    const outer = folder({ 'secret.txt': 'SECRET', 'r/.env': 'SECRET', 'r/s/SKILL.md': 'S' });
    git(join(outer, 'r'), 'init');
    symlinkSync(join(outer, 'secret.txt'), join(outer, 'r/s/link'));
    const sources = [
      '../../secret.txt',
      'link',
      join(outer, 'secret.txt'),
      '../.env',
      '../.git/config',
    ];
    const files = sources.map((from, index) => ({ path: `f${index}`, from }));
    const { laidOut, paths } = await attach(join(outer, 'r/s'), files);
    assert.deepEqual([laidOut, paths], [{}, ['f0', 'f1', 'f2']]);
  });
});

describe('a fixture that only the prompt names', () => {
  const FILES = {
    'SKILL.md': 'S',
    'files/own.txt': 'OWN',
    'evals/files/note.txt': 'NOTE',
    'evals/files/数据.csv': 'DATA',
    'evals/files/expected.json': 'ANSWER',
    'evals/fixtures/app/a.py': 'A',
    'evals/fixtures/app/solution/a.py': 'ANSWER',
  };
  const named = async (input, files = [], more = {}) =>
    (await attach(folder(FILES), files, { input, ...more })).laidOut;

  it('is attached where the prompt has it, with a note', async () => {
    const { laidOut, notes } = await attach(folder(FILES), [], {
      input: 'See evals/files/note.txt.',
    });
    assert.deepEqual(laidOut, { 'evals/files/note.txt': 'NOTE' });
    assert.match(notes.join(), /its case does not list it: evals\/files\/note.txt$/);
    assert.deepEqual(await named('Read `note.txt`'), { 'note.txt': 'NOTE' });
    assert.deepEqual(await named('请汇总数据.csv的内容'), { '数据.csv': 'DATA' });
    assert.deepEqual(await named('Fix evals/fixtures/app.'), { 'evals/fixtures/app/a.py': 'A' });
  });

  it("is never an answer, the skill's file, a file to be written or a second copy", async () => {
    const input = 'The app: evals/evals.json, expected.json, SKILL.md, files/own.txt, note.txt.bak';
    assert.deepEqual(await named(input), {});
    const checks = [{ type: 'file_exists', path: 'note.txt' }];
    assert.deepEqual(await named('Write note.txt', [], { checks }), {});
    const { paths } = await attach(folder(FILES), ['evals/files/note.txt'], { input: 'note.txt' });
    assert.deepEqual(paths, ['evals/files/note.txt']);
  });

  it('adds nothing to a folder from which the case has chosen', async () => {
    const dir = folder({ ...FILES, 'evals/fixtures/app/hidden_test.py': 'T' });
    const { paths } = await attach(dir, ['evals/fixtures/app/a.py'], { input: 'Fix app/ now.' });
    assert.deepEqual(paths, ['evals/fixtures/app/a.py']);
  });

  it('is never reached through a link', async () => {
    const dir = folder(FILES);
    symlinkSync('../../SKILL.md', join(dir, 'evals/files/guide.md'));
    symlinkSync('..', join(dir, 'evals/inputs'));
    const { paths } = await attach(dir, [], { input: 'Read guide.md and inputs/SKILL.md.' });
    assert.deepEqual(paths, []);
  });
});
