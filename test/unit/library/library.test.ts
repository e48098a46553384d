import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { editCases } from '../../../src/library/baselines/cases';
import { matches } from '../../../src/library/catalogue';
import { importSources } from '../../../src/library/import';
import { deleteStored, editDetails, revise, setArchived } from '../../../src/library/manage';
import { readPages, search } from '../../../src/library/search';
import { record } from '../../../src/library/store-source';
import { SKILLS } from '../../../src/library/skills';
import { changeTags } from '../../../src/library/tags/tags';
import { clearExpired } from '../../../src/workspace/drafts';
import { filesIn, folder, readJson, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const skill = (name, body = 'Do it.') =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

describe('discovering skills', () => {
  const setUp = () =>
    libraryKindWith(
      {
        '.claude/skills/a/SKILL.md': skill('a'),
        '.claude/skills/blank/SKILL.md': '',
        '.claude/agents/b.md': skill('b'),
        'plugins/p/.claude-plugin/plugin.json': {},
        'plugins/p/skills/c/skill.md': skill('c'),
        'docs/skills/x/SKILL.md': skill('x'),
      },
      {
        home: {
          'skills/d/SKILL.md': skill('d'),
          'plugins/cache/market/q/1.0/.claude-plugin/plugin.json': {},
          'plugins/cache/market/q/1.0/agents/e.md': skill('e'),
        },
      },
    );

  it('finds them in the folder, in plugins and in ~/.claude, and writes nothing', async () => {
    const { dir, list } = await setUp();
    const { entries, broken } = await list();
    assert.deepEqual(
      entries.map(({ name, type, place }) => `${name} ${type} ${place}`),
      [
        'a skill folder',
        'b agent folder',
        'c skill plugin',
        'd skill personal',
        'e agent plugin',
        'x skill folder',
      ],
    );
    assert.match(broken.map(({ problem }) => problem).join(), /blank.SKILL\.md.*it is blank/);
    assert.equal(existsSync(join(dir, 'workspace')), false);
  });

  it("keeps a skill's id when it is first used, and a personal one's copy out of git", async () => {
    const { library, entry, list } = await setUp();
    const found = await entry('d');
    const { dir, meta } = await record(library, SKILLS, found);
    assert.deepEqual(
      [meta.id, meta.source_path, filesIn(dir).includes('.gitignore')],
      [found.id, '~/.claude/skills/d/SKILL.md', true],
    );
    assert.deepEqual([(await list()).entries.length, (await entry('d')).place], [6, 'personal']);
  });
});

describe('a linked skill', () => {
  const rows = async (list) =>
    (await list()).entries.map(
      ({ name, place, asset }) => `${name} ${place} ${asset?.meta.version}`,
    );

  it('is followed through a symbolic link, under the name that it has now', async () => {
    const { dir, use, read, entry } = await libraryKindWith({});
    const dotfiles = folder({ 'SKILL.md': skill('a') });
    mkdirSync(join(dir, '.claude/skills'), { recursive: true });
    symlinkSync(dotfiles, join(dir, '.claude/skills/a'), 'junction');
    await use('.claude/skills/a');
    write(dotfiles, { 'SKILL.md': skill('b') });
    assert.deepEqual([(await read('b')).content, (await entry('b')).changed], [skill('b'), true]);
  });

  it('keeps its history when its folder is renamed', async () => {
    const { dir, use, list } = await libraryKindWith({ '.claude/skills/old/SKILL.md': skill('a') });
    await use('.claude/skills/old');
    renameSync(join(dir, '.claude/skills/old'), join(dir, '.claude/skills/new'));
    write(dir, { '.claude/skills/new/SKILL.md': skill('a', 'Edited.') });
    assert.deepEqual(await rows(list), ['a folder v1']);
    await use('.claude/skills/new');
    assert.deepEqual(await rows(list), ['a folder v2']);
  });

  it('is the download that was imported before it was installed', async () => {
    const { dir, library, list } = await libraryKindWith({});
    const download = join(folder({ 'a/SKILL.md': skill('a') }), 'a');
    await importSources(library, SKILLS, [await SKILLS.readPath(download)]);
    assert.deepEqual(await rows(list), ['a library v1']);
    cpSync(download, join(dir, '.claude/skills/a'), { recursive: true });
    assert.deepEqual(await rows(list), ['a folder v1']);
  });
});

describe('importing', () => {
  it('makes no twin of pasted text', async () => {
    const { library, list } = await libraryKindWith({});
    for (const name of ['one', 'two'])
      await importSources(library, SKILLS, [SKILLS.readText('Same.', name)]);
    assert.equal((await list()).entries.length, 1);
  });

  it("does not let a change to a baseline's file bury the edits made in the library", async () => {
    const { dir, library, add, read } = await libraryKindWith(
      { 'b.json': [{ input: 'One' }] },
      { libraryKind: BASELINES },
    );
    const [{ asset }] = (await add('b.json')).items;
    write(asset.dir, { 'cases.json': { ...readJson(asset.dir, 'cases.json'), owner: 'me' } });
    await revise(library, BASELINES, asset.dir, (body) => ({
      cases: editCases(body, { action: 'duplicate', index: 0 }).cases,
    }));
    write(dir, { 'b.json': [{ input: 'Changed' }] });
    assert.match((await add('b.json')).warnings.join(), /has edits that this file lacks/);
    assert.deepEqual(
      [(await read('b')).cases.map(({ input }) => input), readJson(asset.dir, 'cases.json').owner],
      [['Changed', 'One'], 'me'],
    );
  });

  it('reads numbered empty rows, stray quotes and repeated ids', () => {
    const { body, warnings } = BASELINES.readText(
      'id\tinput\n1\t"To be or not\n1\tA 5" nail\n3\t\n',
    );
    assert.deepEqual(
      body.cases.map(({ id, input }) => [id, input]),
      [
        ['1', '"To be or not'],
        ['1_2', 'A 5" nail'],
      ],
    );
    assert.deepEqual(warnings, ['repeated ids became 1_2']);
  });

  it('takes every skill in a folder, goes on past a bad one, and makes no twin', async () => {
    const { library, add, list } = await libraryKindWith({
      'pack/one/SKILL.md': skill('one'),
      'pack/one/agents/helper.md': 'Part of one.',
      'pack/bad/SKILL.md': '',
      'pack/agents/two.md': skill('two'),
      'copy.md': skill('two').replaceAll('\n', '\r\n'),
    });
    const { items, failures } = await add('pack');
    assert.deepEqual(
      [items.map(({ asset }) => asset.meta.name), failures.length],
      [['two', 'one'], 1],
    );
    const again = [
      ...(await add('pack/one', 'copy.md')).items,
      ...(await importSources(library, SKILLS, [SKILLS.readText(skill('two'))])).items,
    ];
    assert.deepEqual(
      [again.map(({ change }) => change), (await list()).entries.length],
      [Array(3).fill('unchanged'), 2],
    );
  });

  it('makes no version for an unchanged baseline', async () => {
    const files = {
      'b.json': [{ input: 'a', assertions: [{ path: 'x', type: 'file_exists' }], files: ['gone'] }],
    };
    const { use } = await libraryKindWith(files, { libraryKind: BASELINES });
    await use('b.json');
    assert.equal((await use('b.json')).change, 'unchanged');
  });
});

describe('a stored item', () => {
  it('is read by name as its file is now, but no path is followed out of the folder', async () => {
    const { dir, use, read } = await libraryKindWith({ 'a.md': 'Old', '.env': 'SECRET' });
    const { asset } = await use('a.md');
    write(dir, { 'a.md': 'New' });
    assert.equal((await read('a')).content, 'New');
    for (const source_path of [
      `../../${basename(folder({ 'private.md': 'SECRET' }))}/private.md`,
      '../.env',
      '~/.claude/skills/../../x.md',
    ]) {
      write(asset.dir, { 'meta.json': { ...asset.meta, source_path } });
      assert.equal((await read('a')).content, 'Old');
    }
  });

  it('keeps unknown fields, and a truncated meta.json shows as one broken item', async () => {
    const { dir, use, list } = await libraryKindWith({ 'a.md': 'A', 'b.md': 'B' });
    const [a, b] = (await Promise.all([use('a.md'), use('b.md')])).map(({ asset }) => asset);
    write(a.dir, { 'meta.json': { ...a.meta, mine: 1 } });
    write(b.dir, { 'meta.json': '{"id"' });
    write(dir, { 'a.md': 'A2' });
    await use('a.md');
    const { entries, broken } = await list();
    assert.deepEqual(
      [entries.length, broken.map((item) => item.dir), readJson(a.dir, 'meta.json').mine],
      [1, [b.dir], 1],
    );
  });

  it("does not keep the user's healthy file from being used when it is damaged", async () => {
    const { use } = await libraryKindWith({ 'a.md': 'A' });
    const { asset } = await use('a.md');
    rmSync(join(asset.dir, 'content.txt'));
    assert.deepEqual(
      [(await use('a.md')).change, (await use('a.md')).change],
      ['added', 'unchanged'],
    );
  });

  it('asks for an id when a name is shared, unless the other is archived', async () => {
    const { library, use, read, entry } = await libraryKindWith({ 'x/a.md': 'A', 'y/a.md': 'B' });
    const { asset } = await use('x/a.md');
    await use('y/a.md');
    await assert.rejects(read('a'), { code: 'AMBIGUOUS_NAME' });
    await setArchived(library, await entry(asset.meta.id), true);
    assert.equal((await read('a')).content, 'B');
  });

  for (const name of ['../x', 'a/b', 'CON']) {
    it(`takes ${name} as a name, purpose and provider, and keeps them when its file changes`, async () => {
      const { dir, library, use, entry } = await libraryKindWith({ 'a.md': skill('a') });
      await use('a.md');
      const moved = await editDetails(library, await entry('a'), {
        name,
        purpose: name,
        provider: name,
      });
      write(dir, { 'a.md': skill('b') });
      const { meta } = (await use('a.md')).asset;
      assert.match(moved.dir, /workspace.skills.(_x._x|a_b.a_b|CON_.CON_).skill_\w{8}_v1$/);
      assert.deepEqual(
        [meta.name, meta.purpose, meta.description, meta.version],
        [name, name, 'About b.', 'v2'],
      );
    });
  }

  it("is deleted without the user's file", async () => {
    const { dir, library, use, entry, list } = await libraryKindWith({ 'a.md': 'A' });
    await use('a.md');
    await deleteStored(library, (await entry('a')).asset);
    assert.deepEqual([(await list()).entries, existsSync(join(dir, 'a.md'))], [[], true]);
  });
});

describe('tags', () => {
  it('filter only when they are manual or approved', async () => {
    const { library, use, entry } = await libraryKindWith({ 'a.md': 'A' });
    const { asset } = await use('a.md');
    write(asset.dir, {
      'tags.json': {
        auto: ['yes', 'reword', 'no', 'later'].map((value) => ({
          id: value,
          value,
          status: 'pending',
        })),
      },
    });
    await changeTags(library, await entry('a'), [
      { action: 'add', value: '#Mine' },
      { action: 'add', value: 'mine' },
      { action: 'approve', value: 'yes' },
      { action: 'approve', value: 'reword', as: 'better' },
      { action: 'reject', value: 'no' },
    ]);
    const tagged = await entry('a');
    assert.deepEqual(
      [tagged.tags, tagged.pendingTags, tagged.asset.meta.version],
      [['Mine', 'yes', 'better'], ['later'], 'v1'],
    );
    assert.deepEqual(
      [['mine', 'yes'], ['mine', 'later'], ['no']].map((tags) => matches(tagged, { tags })),
      [true, false, false],
    );
    await assert.rejects(
      changeTags(library, tagged, [
        { action: 'remove', value: 'yes' },
        { action: 'remove', value: 'x' },
      ]),
      /no tag "x"/,
    );
    assert.deepEqual((await entry('a')).tags, tagged.tags);
  });

  it('leave no session record older than a week', async () => {
    const { library, use } = await libraryKindWith({ 'a.md': 'A' });
    await use('a.md');
    const sessions = write(library.workspace.path('cli/temp_session'), {
      'old.json': '',
      'new.json': '',
    });
    const daysAgo = (days) => Date.now() / 1000 - days * 86_400;
    utimesSync(join(sessions, 'old.json'), daysAgo(8), daysAgo(8));
    utimesSync(join(sessions, 'new.json'), daysAgo(6), daysAgo(6));
    await clearExpired(library.workspace);
    assert.deepEqual(filesIn(sessions), ['new.json']);
  });
});

describe('search', () => {
  it('finds words, phrases and Chinese in skills and cases, titles first', async () => {
    const { library, add } = await libraryKindWith(
      {
        '.claude/skills/a/SKILL.md': skill('tidy', 'Review each SQL query.\n请检查边界条件。'),
        '.claude/agents/sql.md': skill('sql-helper'),
        'b.json': [
          { id: 'x', input: '写出边界条件' },
          { id: 'y', input: 'A query in SQL' },
        ],
      },
      { libraryKind: BASELINES },
    );
    await add('b.json');
    const pages = await readPages(library);
    const titles = (...args) => search(pages, ...args).map(({ title }) => title);
    assert.deepEqual(titles('sql'), ['sql-helper', 'tidy', 'y']);
    assert.deepEqual(
      [titles('query SQL'), titles('"sql query"'), titles('边界')],
      [['tidy', 'y'], ['tidy'], ['tidy', 'x']],
    );
    assert.deepEqual(titles('sql', { type: 'agent' }), ['sql-helper']);
    assert.match(search(pages, '边界')[0].excerpt, /请检查边界条件/);
  });

  it("finds a check's values, a conversation and a rubric", async () => {
    const checks = [
      { type: 'contains_any', values: ['sorry', 'apologise'] },
      { type: 'regex', pattern: 'ORD-[0-9]+' },
    ];
    const dimensions = [{ name: 'Warmth', max: 10, description: 'Shows sympathy' }];
    const cases = [{ input: 'My parcel is late.', checks, turns: ['Any voucher?'] }];
    const { library, add } = await libraryKindWith(
      { 'b.json': { rubric: { name: 'Tone', dimensions }, cases } },
      { libraryKind: BASELINES },
    );
    await add('b.json');
    const pages = await readPages(library);
    const found = (word) => search(pages, word).map(({ title, isRubric }) => [title, isRubric]);
    for (const word of ['apologise', 'ord-', 'voucher'])
      assert.deepEqual(found(word), [['My parcel is late.', undefined]], word);
    for (const word of ['tone', 'warmth', 'sympathy'])
      assert.deepEqual(found(word), [['Tone', true]], word);
    assert.deepEqual(found('regex'), []);
  });
});
