import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { usualBaselines } from '../../../src/compare/plan/usual-baselines';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { readUnfinished } from '../../../src/library/baselines/cases';
import { readForEditing, saveEdited } from '../../../src/library/baselines/editing';
import { exportCases } from '../../../src/library/baselines/export';
import { markChanged, takeInFile } from '../../../src/library/baselines/file-changes';
import { resolveSource } from '../../../src/library/resolve';
import { storeSource } from '../../../src/library/store-source';
import { LibraryCommands } from '../../../src/terminal/library/commands';
import { BASELINE } from '../../../src/workspace/asset-kinds';
import { reviseAsset } from '../../../src/workspace/assets';
import { newDraftPath, writeDraft } from '../../../src/workspace/drafts';
import { write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const FILE = 'skills/s/evals/evals.json';
const NAME = 's evals';
const [ONE, TWO] = [{ input: 'One', assertions: ['Is short'] }, { input: 'Two' }];
const inputs = ({ cases }) => cases.map(({ input }) => input);

/** A baseline that is linked to a skill's evals.json. */
async function linked() {
  const files = { [FILE]: [ONE, TWO], 'skills/s/SKILL.md': '---\nname: s\n---\nDo it.\n' };
  const shelf = await libraryKindWith(files, { libraryKind: BASELINES });
  const { dir, library, add, entry } = shelf;
  await add(FILE);
  const open = async () => readForEditing((await entry(NAME)).asset);
  return {
    ...shelf,
    open,
    source: () => resolveSource(library, BASELINES, NAME),
    rewrite: (content) => write(dir, { [FILE]: content }),
    version: async () => (await entry(NAME)).asset.meta.version,
    /** Changes the document as the case editor would, and saves it. */
    save: async (change, options) => {
      const document = await open();
      change(document);
      const edited = readUnfinished(JSON.stringify(document));
      return (await saveEdited(library, (await entry(NAME)).asset.dir, edited, options)).asset;
    },
  };
}

const expecting = (text) => (document) => (document.cases[0].expected_output = text);

describe('saving in the case editor', () => {
  it('makes one version for a sitting of Auto Save, and another for the next', async () => {
    const { save, read, version } = await linked();
    let last;
    for (const text of ['a', 'ab', 'abc'])
      last = await save(expecting(text), { isAutomatic: true, last });
    assert.equal(await version(), 'v2');
    await save(expecting('later'), { isAutomatic: true });
    const expected = async (at) => (await read(`${NAME}@${at}`)).cases[0].expected_output;
    assert.deepEqual(await Promise.all(['v1', 'v2', 'v3'].map(expected)), ['', 'abc', 'later']);
  });

  it('never changes a version that has been used', async () => {
    const { library, save, read, source, version } = await linked();
    const last = await save(expecting('used'), { isAutomatic: true });
    assert.equal((await storeSource(library, BASELINES, await source())).version, 'v2');
    await save(expecting('after'), { isAutomatic: true, last });
    assert.equal(await version(), 'v3');
    assert.equal((await read(`${NAME}@v2`)).cases[0].expected_output, 'used');
  });

  it('does not let quoted cases pass for a version that has been added to since', async () => {
    const { library, save, source } = await linked();
    const last = await save(expecting('quoted'), { isAutomatic: true });
    const quoted = await source();
    await save(expecting('typed on'), { isAutomatic: true, last });
    await assert.rejects(storeSource(library, BASELINES, quoted), /has changed since it was read/);
  });

  it('keeps what is unfinished out of the versions, and gives it back', async () => {
    const { save, open, read, version } = await linked();
    const rubric = { name: 'Mine', dimensions: [{ name: '', max: 10, description: 'Tone' }] };
    await save((document) => {
      document.rubric = rubric;
      document.cases[0].input = '';
      document.cases.push({ name: 'Later', input: '', expected_output: 'Polite' });
    });
    assert.equal(await version(), 'v1');
    const again = await open();
    assert.deepEqual(
      [again.rubric, inputs(again), again.cases[2].expected_output],
      [rubric, ['', 'Two', ''], 'Polite'],
    );

    await save((document) => {
      document.rubric.dimensions[0].name = 'Tone';
      [document.cases[0].input, document.cases[2].input] = ['First', 'Third'];
    });
    const stored = await read(NAME);
    assert.deepEqual([stored.rubric.name, inputs(stored)], ['Mine', ['First', 'Two', 'Third']]);
    assert.deepEqual(inputs(await open()), inputs(stored));
  });

  it('lets nothing unfinished hide what the file has changed since', async () => {
    const { library, entry, save, open, rewrite } = await linked();
    await save((document) => {
      document.rubric = { name: 'Mine', dimensions: [{ name: '', max: 10, description: 'Tone' }] };
      document.cases[1].input = '';
    });
    rewrite({ rubric: 'code', cases: [ONE, { ...TWO, expected_output: 'New' }] });
    await takeInFile(library, await entry(NAME));
    const now = await open();
    assert.deepEqual([now.rubric, inputs(now).sort()], ['code', ['', 'One', 'Two']]);
  });

  it('keeps an unfinished case when the file gives its id to another', async () => {
    const { library, save, open, rewrite, entry } = await linked();
    await save(({ cases }) => cases.push({ name: 'Later', input: '' }));
    rewrite([ONE, TWO, { input: 'Three' }]);
    await takeInFile(library, await entry(NAME));
    const { cases } = await open();
    assert.deepEqual(inputs({ cases }), ['One', 'Two', '', 'Three']);
    assert.equal(new Set(cases.map(({ id }) => id)).size, 4);
  });
});

describe('a baseline that is edited in the library and in its file', () => {
  it('has both edits at once, says that it has changed, and stores them when used', async () => {
    const { library, save, rewrite, source, read, list, version } = await linked();
    await save(({ cases }) => {
      cases[0].expected_output = 'Ours';
      cases[0].checks.push({ type: 'assertion', text: 'Is ours' });
      cases.push({ input: 'Added here' });
    });
    // Every id in the file moves down by one.
    rewrite([{ input: 'Zero' }, { ...ONE, assertions: ['Is short', 'Is theirs'] }, TWO]);
    const isChanged = async () => (await markChanged((await list()).entries))[0].changed;
    const { body, warnings } = await source();
    assert.deepEqual(
      [inputs(body), body.cases[0].expected_output, body.cases[0].checks.map(({ text }) => text)],
      [['One', 'Two', 'Added here', 'Zero'], 'Ours', ['Is short', 'Is ours', 'Is theirs']],
    );
    assert.equal(new Set(body.cases.map(({ id }) => id)).size, 4);
    assert.deepEqual([warnings, await version(), await isChanged()], [[], 'v2', true]);

    const quoted = await source();
    for (let times = 0; times < 2; times++)
      assert.equal((await storeSource(library, BASELINES, quoted)).version, 'v4');
    assert.deepEqual(inputs(await read(`${NAME}@v3`)), ['Zero', 'One', 'Two']);
    assert.deepEqual([(await list()).entries.length, await isChanged()], [1, undefined]);

    rewrite([{ input: 'Zero' }, ONE]);
    assert.deepEqual(inputs(await read(NAME)), ['One', 'Added here', 'Zero']);
  });

  it('keeps both sides of a conflict, and warns until the next edit', async () => {
    const { save, rewrite, source, add } = await linked();
    await save((document) => {
      document.rubric = 'code';
      document.cases[0].expected_output = 'Ours';
      document.cases.pop();
    });
    const cases = [
      { ...ONE, expected_output: 'Theirs' },
      { ...TWO, expected_output: 'Back' },
    ];
    rewrite({ rubric: 'general', cases });
    const said = /both changed "rubric".*"One" was edited differently.*"Two" was deleted/;
    assert.match((await add(FILE)).warnings.join(), said);
    const { body, warnings } = await source();
    assert.match(warnings.join(), said);
    assert.deepEqual(
      [body.rubric, body.cases[1].name, body.cases.map((one) => one.expected_output)],
      ['code', 'One (from the file)', ['Ours', 'Theirs', 'Back']],
    );
    await save((document) => document.cases.splice(1, 1));
    assert.deepEqual((await source()).warnings, []);
  });

  it('keeps an edited case that the file drops', async () => {
    const { save, rewrite, source } = await linked();
    await save(expecting('Ours'));
    rewrite([TWO]);
    const { body, warnings } = await source();
    assert.deepEqual(inputs(body), ['One', 'Two']);
    assert.match(warnings.join(), /"One" was edited in the library and deleted from the file/);
  });

  it('says so when the file cannot be read', async () => {
    const { save, rewrite, source } = await linked();
    await save(expecting('Ours'));
    rewrite('{"cases": [');
    const { body, warnings } = await source();
    assert.equal(body.cases[0].expected_output, 'Ours');
    assert.match(warnings.join(), /changes to its file are left out.*evals\.json/);
  });

  it('follows the file again once that has the same cases', async () => {
    const { dir, library, save, rewrite, entry } = await linked();
    await save(({ cases }) => cases.push({ input: 'Added here' }));
    rewrite((await exportCases(library, NAME, 'json')).text);
    await takeInFile(library, await entry(NAME));
    const { file, asset } = await entry(NAME);
    assert.deepEqual([file, asset.meta.version], [join(dir, FILE), 'v2']);
  });

  it('loses nothing to a kill between the two versions of a merge', async () => {
    const { library, save, rewrite, read, entry, dir } = await linked();
    const asset = await save(({ cases }) => cases.push({ input: 'Added here' }));
    rewrite([ONE, TWO, { input: 'Three' }]);
    const { body } = await BASELINES.readPath(join(dir, FILE));
    await reviseAsset(library.workspace, BASELINE, asset, body, { unmerged_version: 'v2' });
    await takeInFile(library, await entry(NAME));
    assert.deepEqual(inputs(await read(NAME)), ['One', 'Two', 'Added here', 'Three']);
  });

  it("stands for its skill's own cases", async () => {
    const { dir, library, save } = await linked();
    const { meta } = await save(expecting('Ours'));
    assert.deepEqual(await usualBaselines(library, [join(dir, 'skills/s')]), [meta.id]);
  });
});

describe('a draft of generated cases', () => {
  it('is listed and discarded by assay, which deletes no other file', async () => {
    const { dir, library } = await libraryKindWith({ 'mine.draft.assay.json': [ONE] });
    const path = newDraftPath(library.workspace, 'helpers');
    await writeDraft(library.workspace, path, { name: 'helpers', cases: [ONE] });
    const commands = new LibraryCommands(library, 'baseline');
    assert.deepEqual((await commands.list({})).json.drafts, [path]);
    await commands.delete(path, { yes: true });
    assert.equal(existsSync(path), false);
    const other = join(dir, 'mine.draft.assay.json');
    await assert.rejects(commands.delete(other, { yes: true }), { code: 'NOT_FOUND' });
    assert.equal(existsSync(other), true);
  });
});
