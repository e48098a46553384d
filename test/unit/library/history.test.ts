import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { descriptionNotes, earlierStates } from '../../../src/compare/plan/edit-check';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { editCases } from '../../../src/library/baselines/cases';
import { exportCases, noteExport } from '../../../src/library/baselines/export';
import { catalogue, findEntry, isOwnSkill } from '../../../src/library/catalogue';
import { keepStates } from '../../../src/library/history/keep-states';
import { linkFile, settleMoves, unlinkFile } from '../../../src/library/history/moves';
import { historyOf } from '../../../src/library/history/saved-states';
import { importPaths, importSources } from '../../../src/library/import';
import { editText, revise } from '../../../src/library/manage';
import { resolveSource } from '../../../src/library/resolve';
import { planRestore } from '../../../src/library/restore';
import { SKILLS } from '../../../src/library/skills';
import { storeSource } from '../../../src/library/store-source';
import { Workspace } from '../../../src/workspace/workspace';
import { cases, folder, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const REVIEW = 'Read the whole diff first. Name each fault with its line, and say how to mend it.';
const EDITED = `${REVIEW} Be kind.`;
const UNRELATED = 'Write a short poem about autumn, in four rhyming stanzas.';
const skill = (name, body = REVIEW, description = 'Reviews code.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;
const at = (name) => `.claude/skills/${name}`;
const fileOf = (name) => `${at(name)}/SKILL.md`;
const rows = async (list) =>
  (await list()).entries
    .filter(({ archived }) => !archived)
    .map(({ name, place, missing, asset }) =>
      [name, missing ? 'gone' : place, asset?.meta.version ?? '-'].join(' '),
    )
    .sort();

/** A project skill that has been used once. */
async function used(files = {}, home = {}) {
  const shelf = await libraryKindWith({ [fileOf('review')]: skill('review'), ...files }, { home });
  const { id } = (await shelf.use(at('review'))).asset.meta;
  const move = (name) => renameSync(join(shelf.dir, at('review')), join(shelf.dir, at(name)));
  const remove = () => rmSync(join(shelf.dir, at('review')), { recursive: true });
  return { ...shelf, id, move, remove };
}

describe("a skill's history", () => {
  it('does not pass to an unrelated personal skill of the same name', async () => {
    const mine = skill('review', UNRELATED);
    const { library, id, remove, list, entry } = await used({}, { 'skills/review/SKILL.md': mine });
    const file = join(library.claudeHome, 'skills/review/SKILL.md');
    remove();
    assert.deepEqual(await rows(list), ['review gone v1', 'review personal -']);
    assert.deepEqual([(await entry(id)).candidates, (await entry('review')).file], [[file], file]);

    await importPaths(library, SKILLS, [file]);
    const restoration = await planRestore(library, SKILLS, await entry(id), 'v1');
    await restoration.apply();
    assert.deepEqual([restoration.overwrites, readFileSync(file, 'utf8')], [undefined, mine]);
    assert.deepEqual(await rows(list), ['review gone v1', 'review personal v1']);
  });

  it('does not pass to an identical personal skill while a branch lacks its file', async () => {
    const { dir, library, id, remove, list } = await used(
      {},
      { 'skills/review/SKILL.md': skill('review') },
    );
    remove();
    await settleMoves(library, (await list()).entries);
    await importPaths(library, SKILLS, [join(library.claudeHome, 'skills/review')]);
    assert.deepEqual(await rows(list), ['review gone v1', 'review personal -']);
    write(dir, { [fileOf('review')]: skill('review') });
    const { entries } = await list();
    assert.equal(entries.find((one) => one.id === id).file, join(dir, fileOf('review')));
  });

  for (const first of ['audit', 'review']) {
    it(`does not pass to a new skill in its old place, when ${first} is used first`, async () => {
      const { dir, id, move, list, use } = await used();
      move('audit');
      write(dir, {
        [fileOf('audit')]: skill('audit'),
        [fileOf('review')]: skill('review', UNRELATED, 'Rhymes.'),
      });
      assert.deepEqual(await rows(list), ['audit folder v1', 'review folder -']);
      await use(at(first));
      assert.equal((await use(at('audit'))).asset.meta.id, id);
      await use(at('review'));
      assert.deepEqual(await rows(list), ['audit folder v2', 'review folder v1']);
    });
  }

  it('stays with a rewrite, and with the file that the user names', async () => {
    const { dir, library, id, move, list, entry, use } = await used();
    write(dir, { [fileOf('review')]: skill('review', UNRELATED, 'Rhymes.') });
    assert.equal((await use(at('review'))).version, 'v2');
    move('copy');
    write(dir, { [fileOf('audit')]: skill('audit') });
    await linkFile(library, await entry(id), join(dir, at('audit')));
    assert.deepEqual(await rows(list), ['audit folder v3', 'review folder -']);
  });

  it('gives the skill back its name and description with a restored version', async () => {
    const { dir, library, entry } = await used();
    write(dir, { [fileOf('review')]: skill('audit', REVIEW, 'Audits.') });
    await (await planRestore(library, SKILLS, await entry('audit'), 'v1')).apply();
    const { name, description } = (await entry('review')).asset.meta;
    assert.deepEqual([name, description], ['review', 'Reviews code.']);
  });

  it('does not pass to a similar skill that was there all along', async () => {
    const { dir, remove, list } = await used({ [fileOf('strict')]: skill('strict', EDITED) });
    utimesSync(join(dir, fileOf('strict')), 1000, 1000);
    remove();
    assert.deepEqual(await rows(list), ['review gone v1', 'strict folder -']);
  });

  it('says that its file is gone, and takes it up again when it is back', async () => {
    const { dir, library, remove, list, entry, use } = await used();
    remove();
    const { warnings } = await resolveSource(library, SKILLS, 'review');
    assert.match(warnings.join(), /SKILL\.md is gone, so this is the stored v1/);
    assert.equal(isOwnSkill(await entry('review')), false);

    await editText(library, await entry('review'), skill('review', EDITED));
    write(dir, { [fileOf('review')]: skill('review') });
    assert.equal((await use(at('review'))).version, 'v3');
    assert.deepEqual(await rows(list), ['review folder v3']);
  });

  it('follows a new folder and name, with its cases, and leaves the old place free', async () => {
    const evals = `${at('review')}/evals/evals.json`;
    const { dir, library, id, move, list, entry, use } = await used({ [evals]: cases(2) });
    await importPaths(library, BASELINES, [join(dir, evals)]);
    const caseFiles = async () =>
      (await catalogue(library, 'baseline')).entries.map(({ file }) => file);
    move('audit');
    write(dir, { [fileOf('audit')]: skill('audit', EDITED) });
    const moved = [join(dir, at('audit'), 'evals/evals.json')];
    assert.deepEqual([await rows(list), await caseFiles()], [['audit folder v1'], moved]);

    await (await planRestore(library, SKILLS, await entry('audit'), 'v1')).apply();
    assert.equal(readFileSync(join(dir, fileOf('audit')), 'utf8'), skill('review'));
    assert.deepEqual([await rows(list), await caseFiles()], [['review folder v3'], moved]);

    write(dir, { [fileOf('review')]: skill('poem', UNRELATED, 'Rhymes.') });
    const found = await entry('poem');
    assert.notEqual(found.id, id);
    assert.equal((await use(at('review'))).asset.meta.id, found.id);
  });

  it('survives a rewrite once the move has been written down', async () => {
    const { dir, library, move, list } = await used();
    move('poem');
    await settleMoves(library, (await list()).entries);
    write(dir, { [fileOf('poem')]: skill('poem', UNRELATED, 'Rhymes.') });
    assert.deepEqual(await rows(list), ['poem folder v1']);
  });

  it('asks between two heirs, and joins the versions of the one that is named', async () => {
    const { dir, library, id, move, list, entry, use, read } = await used();
    move('a');
    write(dir, { [fileOf('a')]: skill('a', EDITED), [fileOf('b')]: skill('b', EDITED) });
    await use(at('a'));
    await use(at('b'));
    assert.equal((await entry(id)).candidates.length, 2);
    write(dir, { [fileOf('a')]: skill('a', UNRELATED) });

    await assert.rejects(linkFile(library, await entry(id), folder({ 'SKILL.md': 'Far' })), {
      message: /cannot be followed/,
    });
    await linkFile(library, await entry(id), join(dir, at('a')));
    assert.deepEqual(await rows(list), ['a folder v3', 'b folder v1']);
    assert.deepEqual(
      [(await read('a@v1')).content, (await read('a@v2')).content],
      [skill('review'), skill('a', EDITED)],
    );
  });

  it('stays apart when the user says so', async () => {
    const { library, id, move, list, entry } = await used();
    move('other');
    await unlinkFile(library, await entry(id));
    assert.deepEqual(await rows(list), ['review folder -', 'review library v1']);
  });

  it('is kept out of git once the skill has moved to ~/.claude', async () => {
    const { dir, library, id, entry } = await used();
    cpSync(join(dir, at('review')), join(library.claudeHome, 'skills/review'), { recursive: true });
    rmSync(join(dir, at('review')), { recursive: true });
    await linkFile(library, await entry(id), (await entry(id)).candidates[0]);
    const { place, asset } = await entry('review');
    assert.deepEqual([place, existsSync(join(asset.dir, '.gitignore'))], ['personal', true]);
  });
});

describe('a baseline that was edited in the library', () => {
  const EVALS = `${at('review')}/evals/evals.json`;
  const suite = (...inputs) => ({
    name: 'c',
    cases: inputs.map((input) => ({ id: input, input })),
  });

  async function edited() {
    const { dir, library, move } = await used({ [EVALS]: suite('p1', 'p2', 'p3') });
    const add = (path) => importPaths(library, BASELINES, [join(dir, path)]);
    const [{ asset }] = (await add(EVALS)).items;
    const { id } = asset.meta;
    const addCase = (input) =>
      revise(library, BASELINES, asset.dir, (body) => ({
        ...body,
        cases: [...body.cases, { ...body.cases[0], id: input, name: input, input }],
      }));
    await addCase('lib');
    const source = () => resolveSource(library, BASELINES, id);
    return {
      ...{ dir, library, id, move, add, addCase, source },
      entry: () => findEntry(library, 'baseline', id),
      inputs: async () => (await source()).body.cases.map(({ input }) => input).sort(),
    };
  }

  for (const isImported of [false, true]) {
    it(`keeps its edits when it is given a file${isImported ? ' that has versions' : ''}`, async () => {
      const { dir, library, entry, source, inputs } = await edited();
      const file = join(dir, 'new.json');
      write(dir, { 'new.json': suite('p1', 'p2', 'p3', 'early') });
      if (isImported) await importPaths(library, BASELINES, [file], { name: 'other' });
      rmSync(join(dir, EVALS));
      assert.equal((await entry()).missing, join(dir, EVALS));
      assert.match((await source()).warnings.join(), /evals\.json is gone/);
      write(dir, { 'new.json': suite('p1', 'p2', 'p3', 'file') });
      await linkFile(library, await entry(), file);
      assert.deepEqual(await inputs(), ['file', 'lib', 'p1', 'p2', 'p3']);
    });
  }

  it("follows its file to the skill's new folder, however much that has changed", async () => {
    const { dir, library, id, move, entry, source, inputs } = await edited();
    move('audit');
    const moved = `${at('audit')}/evals/evals.json`;
    write(dir, { [moved]: suite('p1', 'x', 'y', 'z') });
    assert.equal((await entry()).divergedFrom, join(dir, moved));
    assert.equal((await storeSource(library, BASELINES, await source())).asset.meta.id, id);
    assert.deepEqual(await inputs(), ['lib', 'p1', 'x', 'y', 'z']);
  });

  for (const isNoted of [true, false]) {
    it(`keeps what was added after an export${isNoted ? '' : ' through a pipe'}`, async () => {
      const { dir, library, id, add, addCase, inputs } = await edited();
      const { text } = await exportCases(library, id);
      if (isNoted) await noteExport(library, id, join(dir, 'out.json'));
      await addCase('later');
      for (const input of ['P2', 'P2', 'again']) {
        write(dir, { 'out.json': text.replace('"input": "p2"', `"input": "${input}"`) });
        await add('out.json');
        assert.deepEqual(await inputs(), [input, 'later', 'lib', 'p1', 'p3']);
      }
    });
  }
});

describe('an edited copy', () => {
  const paste = (library, text, name) =>
    importSources(library, SKILLS, [SKILLS.readText(text, name)]);

  it('of a download that was installed is still that skill', async () => {
    const { dir, library, list, use } = await libraryKindWith({});
    await importPaths(library, SKILLS, [folder({ 'SKILL.md': skill('review') })]);
    write(dir, { [fileOf('review')]: skill('review', EDITED) });
    await use(at('review'));
    assert.deepEqual(await rows(list), ['review folder v2']);
  });

  it('that was imported as a twin is the next version', async () => {
    const { dir, library, list, add } = await libraryKindWith({ 'notes.md': 'Rhyme.' });
    const outside = join(folder({ 'far.md': 'Count.' }), 'far.md');
    await paste(library, 'Rhyme.', 'poet');
    await paste(library, 'Count.', 'clerk');
    const importBoth = async () => [
      await add('notes.md'),
      await importPaths(library, SKILLS, [outside]),
    ];
    await importBoth();
    write(dir, { 'notes.md': 'Use haiku.' });
    write(join(outside, '..'), { 'far.md': 'Add up.' });
    await importBoth();
    await importBoth();
    assert.deepEqual(await rows(list), ['clerk library v2', 'poet folder v2']);
  });

  it('that is pasted is the next version, and two downloads stay rivals', async () => {
    const { library, list } = await libraryKindWith({});
    for (const text of ['Rhyme.', 'Use haiku.', 'Rhyme.']) await paste(library, text, 'poet');
    const forks = [REVIEW, EDITED].map((body) => folder({ 'SKILL.md': skill('review', body) }));
    await importPaths(library, SKILLS, forks);
    assert.deepEqual(await rows(list), [
      'poet library v2',
      'review library v1',
      'review library v1',
    ]);
  });

  it("of a linked skill joins its history, and leaves the user's file alone", async () => {
    const { library, list, read } = await libraryKindWith({
      [fileOf('review')]: skill('review'),
      [`${at('review')}/guide.md`]: 'Guide',
    });
    const { warnings } = await paste(library, skill('review', EDITED));
    assert.match(warnings.join(), /kept as v2, and .*SKILL\.md is unchanged/);
    assert.deepEqual(await read('review@v2'), {
      content: skill('review', EDITED),
      files: { 'guide.md': Buffer.from('Guide') },
    });
    assert.deepEqual(
      [await rows(list), (await read('review')).content],
      [['review folder v3'], skill('review')],
    );
  });

  for (const [file, isNoted] of [
    ['out.csv', true],
    ['evals.json', true],
    ['piped.json', false],
  ]) {
    it(`of a baseline's export to ${file} is its next version`, async () => {
      const { dir, library, list, add, read } = await libraryKindWith(
        { 'b.json': { rubric: 'code', ...cases(4) } },
        { libraryKind: BASELINES },
      );
      await add('b.json');
      const { text } = await exportCases(library, 'b', undefined, file);
      write(dir, { [file]: text });
      if (isNoted) await noteExport(library, 'b', join(dir, file));
      assert.equal((await add(file)).items[0].change, 'unchanged');
      write(dir, { [file]: text.replace('task 1', 'job 1') });
      await add(file);
      const { rubric, cases: now } = await read('b');
      assert.deepEqual(
        [await rows(list), rubric, now[0].input],
        [['b library v2'], 'code', 'Write a function for job 1.'],
      );
    });
  }

  it('of an export is a baseline of its own when it is given another name', async () => {
    const { dir, library, add } = await libraryKindWith(
      { 'b.json': cases(4) },
      { libraryKind: BASELINES },
    );
    await add('b.json');
    await noteExport(library, 'b', join(dir, 'out.json'));
    write(dir, { 'out.json': { name: 'b', ...cases(3) } });
    const { items } = await importPaths(library, BASELINES, [join(dir, 'out.json')], {
      name: 'few',
    });
    assert.equal(items[0].change, 'added');
  });

  it('of a baseline that is exported over its own file follows that again', async () => {
    const { dir, library, list, add } = await libraryKindWith(
      { 'b.json': cases(2) },
      { libraryKind: BASELINES },
    );
    const [{ asset }] = (await add('b.json')).items;
    await revise(library, BASELINES, asset.dir, (body) =>
      editCases(body, { action: 'delete', index: 0 }),
    );
    write(dir, { 'b.json': (await exportCases(library, 'b')).text });
    await add('b.json');
    renameSync(join(dir, 'b.json'), join(dir, 'c.json'));
    await add('c.json');
    assert.deepEqual(await rows(list), ['b folder v2']);
  });
});

describe('the first edit', () => {
  async function watched() {
    const shelf = await libraryKindWith({ [fileOf('review')]: skill('review') });
    shelf.library.saves = await Workspace.open(folder());
    const file = join(shelf.dir, fileOf('review'));
    const save = async (text, others = {}) => {
      write(join(file, '..'), { 'SKILL.md': text, ...others });
      await keepStates(shelf.library, [await SKILLS.readPath(file)]);
    };
    await save(skill('review'));
    const offered = async () =>
      (await earlierStates(shelf.library, file)).map(({ label, edit }) => `${label}: ${edit}`);
    return { ...shelf, file, save, offered };
  }

  it('is compared with the text from before it, and nothing is written in the folder', async () => {
    const { dir, file, save, offered, read } = await watched();
    assert.deepEqual(await offered(), []);
    await save(skill('review', EDITED));
    await save(skill('review', UNRELATED));
    assert.deepEqual(await offered(), [
      'Before your edits, saved-1: prompt',
      'An earlier save, saved-2: prompt',
    ]);
    assert.equal((await read(`${file}@saved-1`)).content, skill('review'));
    await assert.rejects(read('review@saved-9'), { code: 'NOT_FOUND' });
    assert.equal(existsSync(join(dir, 'workspace')), false);
  });

  it('leaves each saved state in the history, from which it can be restored', async () => {
    const { library, file, save, use, entry } = await watched();
    await save(skill('review', EDITED));
    await save(skill('review', UNRELATED));
    await use(at('review'));
    const history = await historyOf(library, await entry('review'));
    assert.deepEqual(
      history.map(({ version }) => version),
      ['v1', 'saved-2', 'saved-1'],
    );
    await (await planRestore(library, SKILLS, await entry('review'), 'saved-2')).apply();
    assert.equal(readFileSync(file, 'utf8'), skill('review', EDITED));
  });

  it('is told apart when it is only of the name, the description or a script', async () => {
    const { save, offered } = await watched();
    await save(skill('audit'));
    assert.deepEqual(await offered(), []);
    const described = skill('audit', REVIEW, 'Use for any diff.');
    await save(described);
    assert.equal((await offered())[0], 'Before your edits, saved-1: description');
    await save(described, { 'run.sh': 'true' });
    assert.equal((await offered())[0], 'Before your edits, saved-1: equipment');

    const notesOn = (text) =>
      descriptionNotes([skill('audit'), text].map((one) => SKILLS.readText(one)));
    assert.match(notesOn(described).join(), /Only the description of audit differs.*trigger test/);
    assert.deepEqual(notesOn(skill('audit', EDITED, 'Other.')), []);
  });
});
