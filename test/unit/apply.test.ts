import assert from 'node:assert/strict';
import fs, { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { applyTargets, planApply, planUndo } from '../../src/improve/drafts/apply';
import { findDraft, newDraft } from '../../src/improve/drafts/draft';
import { describeDraft } from '../../src/improve/drafts/status';
import { openingOf } from '../../src/improve/iterate/opening';
import { sourcesOf } from '../../src/improve/sources';
import { findEntry } from '../../src/library/catalogue';
import { linkFile, unlinkFile } from '../../src/library/history/moves';
import { importPaths } from '../../src/library/import';
import { planRestore } from '../../src/library/restore';
import { SKILLS } from '../../src/library/skills';
import { openProject } from '../../src/workspace/projects/project';
import { builtOn } from '../../src/workspace/provenance';
import { closeApis, startApi } from '../support/api';
import { folder, write } from '../support/files';
import { libraryIn } from '../support/fixtures/library';
import { storeWith } from '../support/fixtures/project';
import { assay } from '../support/quick-assay';

const A = '---\nname: a\n---\none\n\ntwo\n\nthree\n\nfour\n';
const B = '---\nname: b\n---\nRead [the guide](guide.md) and see [this](logo.png).\n';
const LINKS = `${A}\nRead [the guide](guide.md) and see [this](logo.png).\n`;
const binary = (byte) => Buffer.of(0, byte, 255);

/** Short ways to work on the skill `a` of a folder that holds the project. */
async function openedAt(dir, name) {
  const library = await libraryIn(dir);
  const project = await openProject(join(dir, 'workspace/projects', name));
  const step = (action, plan) => async (number, prefer) => {
    const draft = await findDraft(project, number);
    const [target] = await applyTargets(library, draft, action);
    const { notes, apply } = await plan(library, draft, target, prefer);
    return { ...(await apply()), notes };
  };
  const read = (path = 'SKILL.md') => readFileSync(join(dir, 'a', path), 'utf8');
  return {
    ...{ dir, name, library, project, read },
    apply: step('apply', planApply),
    undo: step('undo', planUndo),
    draft: async (content, source = 0) =>
      newDraft(project, content, {
        method: 'recomposed',
        base: (await sourcesOf(project))[source].variant,
      }),
    edit: (from, to) => write(dir, { 'a/SKILL.md': read().replace(from, to) }),
    restore: async (version) =>
      (await planRestore(library, SKILLS, await findEntry(library, 'skill', 'a'), version)).apply(),
    status: async (number) => (await describeDraft(await findDraft(project, number))).status,
    all: () => Object.fromEntries(readdirSync(join(dir, 'a')).map((path) => [path, read(path)])),
  };
}

async function compared(own = {}) {
  const store = await storeWith(
    { a: [90, 90, 90], b: [50, 50, 50] },
    {
      texts: { a: A, b: B },
      files: { a: own, b: { 'guide.md': 'Step 1\n\nStep B\n', 'logo.png': binary(2) } },
    },
  );
  const { workspace, dir } = store.project;
  return { store, ...(await openedAt(dirname(workspace.root), basename(dir))) };
}

const conflictsOf = (step) =>
  step.then(
    () => assert.fail('It met no conflict.'),
    (error) => error.conflicts ?? Promise.reject(error),
  );

/** The folder as a kill would leave it, before each file that `work` moves or removes. */
async function killedStates({ dir, name }, work) {
  const states = [];
  const { rename, rm } = fs.promises;
  const watched =
    (real) =>
    (...args) => {
      const copy = folder();
      // A dead process's lock lapses by itself, but slowly.
      cpSync(dir, copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
      states.push(copy);
      return real(...args);
    };
  Object.assign(fs.promises, { rename: watched(rename), rm: watched(rm) });
  syncBuiltinESMExports();
  try {
    await work();
  } finally {
    Object.assign(fs.promises, { rename, rm });
    syncBuiltinESMExports();
  }
  return Promise.all(states.map((copy) => openedAt(copy, name)));
}

describe('applying a draft', () => {
  it('keeps edits made by hand, in their line ends, and so does undoing it', async () => {
    const { draft, apply, undo, edit, read, status } = await compared();
    await draft(A.replace('one', 'ONE'));
    edit('four', 'mine');
    edit(/\n/g, '\r\n');
    assert.match((await apply(1)).notes.join(), /own edits are kept/);
    assert.equal(read(), '---\r\nname: a\r\n---\r\nONE\r\n\r\ntwo\r\n\r\nthree\r\n\r\nmine\r\n');
    assert.equal(await status(1), 'not tested · applied as a v3');
    await assert.rejects(apply(1), /only by your own edits/);

    edit('three', 'later');
    await undo(1);
    assert.equal(read(), '---\r\nname: a\r\n---\r\none\r\n\r\ntwo\r\n\r\nlater\r\n\r\nmine\r\n');
    assert.equal(await status(1), 'not tested · not applied');
    await assert.rejects(undo(1), /not applied to any skill/);
  });

  it('takes the place of an earlier Apply, and is undone back to it', async () => {
    const { draft, apply, undo, edit, read, status } = await compared();
    await draft(A.replace('one', 'first').replace('two', 'extra'));
    const second = await draft(A.replace('one', 'second'));
    await apply(1);
    edit('four', 'mine');
    const between = read();
    assert.match((await apply(2)).notes[0], /place of draft 1/);
    assert.equal(read(), A.replace('one', 'second').replace('four', 'mine'));

    writeFileSync(second.file, A.replace('one', 'third'));
    assert.equal(await status(2), 'not tested · edited since it was applied as a v4');
    await apply(2);
    assert.equal(read(), A.replace('one', 'third').replace('four', 'mine'));
    await undo(2);
    await undo(2);
    assert.equal(read(), between);
  });

  it('is applied only while the skill holds it, and only then undone', async () => {
    const { dir, draft, apply, undo, restore, read, status } = await compared();
    const applied = async () =>
      [await status(1), await status(2)].map((one) => /· applied/.test(one));
    await draft(A.replace('one', 'X'));
    await draft(A.replace('four', 'Y'));
    await apply(1);
    await apply(2);
    assert.deepEqual(await applied(), [false, true]);
    await assert.rejects(undo(1), /Draft 2 has taken the place of draft 1/);
    write(dir, { 'a/SKILL.md': A });
    assert.deepEqual(await applied(), [false, false]);
    await restore('v3');
    await undo(2);
    assert.deepEqual([await applied(), read()], [[true, false], A.replace('one', 'X')]);
    await restore('v1');
    assert.deepEqual(await applied(), [false, false]);
    await assert.rejects(undo(1), /not applied/);
  });

  it('is still applied once the lines that it added are reworded', async () => {
    const { store, dir, draft, apply, edit, status } = await compared();
    await draft(`${A}Sign off with your name.\n请在结尾署名。\n`);
    await apply(1);
    edit('your name', 'your full name');
    edit('署名', '署上全名');
    assert.equal(await status(1), 'not tested · applied as a v2');
    assert.equal((await openingOf(store, {})).params.start, 'draft_1');
    write(dir, { 'a/SKILL.md': `${A}Something else entirely.\n` });
    assert.equal(await status(1), 'not tested · not applied');
  });

  it('goes to the skill that its source was joined to, and gives it its description', async () => {
    const { dir, library, draft, apply, undo, read, status } = await compared();
    const text = A.replace('name: a', 'name: a\ndescription: Better.');
    await draft(text);
    const { items } = await importPaths(library, SKILLS, [folder({ 'SKILL.md': 'Older' })]);
    const { id } = items[0].asset.meta;
    await linkFile(library, await findEntry(library, 'skill', id), join(dir, 'a'));
    const { meta } = (await apply(1)).asset;
    assert.deepEqual([meta.id, meta.description, read()], [id, 'Better.', text]);
    assert.equal(await status(1), 'not tested · applied as a v3');
    await undo(1);
    assert.equal(read(), A);
  });

  it('goes in again after Restore or git has taken it out', async () => {
    const { dir, draft, apply, restore, read } = await compared();
    await draft(A.replace('one', 'ONE'));
    await apply(1);
    for (const takeOut of [() => restore('v1'), () => write(dir, { 'a/SKILL.md': A })]) {
      await takeOut();
      await apply(1);
      assert.equal(read(), A.replace('one', 'ONE'));
    }
  });

  it('leaves a source that is not its base its own front matter', async () => {
    const { library, draft, edit, read } = await compared();
    const made = await draft(`---\nname: b\n---\nONE\n\ntwo\n\nthree\n\nfour\n`, 1);
    edit('name: a', 'name: a\ndescription: Mine.');
    const [, target] = await applyTargets(library, made, 'apply');
    await (await planApply(library, made, target)).apply();
    assert.equal(read(), A.replace('name: a', 'name: a\ndescription: Mine.').replace('one', 'ONE'));
  });

  it('writes nothing until each conflict is resolved in its copy', async () => {
    const { draft, apply, undo, edit, read } = await compared();
    await draft(A.replace('one', 'ONE').replace('three', 'THREE'));
    edit('three', 'mine');
    const [{ copy }] = await conflictsOf(apply(1));
    const marked = readFileSync(copy, 'utf8');
    assert.match(marked, /ONE[^]*<{7} your file\nmine\n={7}\nTHREE\n>{7} incoming\n/);
    writeFileSync(copy, marked.replace('<<<<<<< your file\n', ''));
    await conflictsOf(apply(1));
    writeFileSync(copy, '');
    await assert.rejects(apply(1), /is blank/);
    assert.equal(read(), A.replace('three', 'mine'));

    // A resolution does not answer for a file that has changed again.
    writeFileSync(copy, marked.replace(/<{7}[^]*incoming/, 'both'));
    edit('four', 'newer');
    assert.notEqual((await conflictsOf(apply(1)))[0].copy, copy);
    edit('newer', 'four');
    await apply(1);
    assert.deepEqual(
      [read(), existsSync(copy)],
      [A.replace('one', 'ONE').replace('three', 'both'), false],
    );

    edit('both', 'later');
    await conflictsOf(undo(1));
    await undo(1, 'mine');
    assert.equal(read(), A.replace('three', 'later'));
  });

  it('merges its other files too, and asks for a side where one is no text', async () => {
    const { dir, project, apply, read } = await compared({
      'guide.md': 'Step 1\n\nStep A\n',
      'logo.png': binary(1),
    });
    const [a, b] = await sourcesOf(project);
    const kept = [{ id: 'k', variant: b.variant, text: B.split('\n')[3], title: 'part' }];
    await newDraft(project, LINKS, { method: 'recomposed', base: a.variant, kept });
    write(dir, { 'a/guide.md': 'My step\n\nStep A\n', 'a/logo.png': binary(3), 'a/new.md': 'New' });
    assert.deepEqual(
      (await conflictsOf(apply(1))).map(({ name, copy }) => [name, copy]),
      [['logo.png', undefined]],
    );
    await apply(1, 'theirs');
    assert.deepEqual(
      [read(), read('guide.md'), read('new.md'), readFileSync(join(dir, 'a/logo.png'))],
      [LINKS, 'My step\n\nStep B\n', 'New', binary(2)],
    );
  });

  it('follows an Apply that release 0.1.0 recorded', async () => {
    const { draft, apply, undo, read, status } = await compared();
    const { file } = await draft(A.replace('one', 'first'));
    await draft(A.replace('one', 'second'));
    await apply(1);
    const record = join(dirname(file), 'draft.json');
    const old = { ...JSON.parse(readFileSync(record, 'utf8')), applications: undefined };
    writeFileSync(record, JSON.stringify(old));
    assert.equal(await status(1), 'not tested · applied as a');
    await apply(2);
    await undo(2);
    await undo(1);
    assert.equal(read(), A);
  });

  it('is where the next iteration starts, unless another start is named', async () => {
    const { store, draft, apply, undo } = await compared();
    const startOf = async (request = {}) => (await openingOf(store, request)).params.start;
    const best = await startOf();
    await draft(A.replace('one', 'ONE'));
    await apply(1);
    assert.deepEqual([await startOf(), await startOf({ base: 'a' })], ['draft_1', best]);
    await undo(1);
    assert.equal(await startOf(), best);
  });
});

describe('a skill that has moved on from its comparison', () => {
  it('is said to have edits that a search would not see, which an applied draft is not', async () => {
    const { store, draft, apply, edit } = await compared();
    const isWarned = async () => /does not see the edits/.test((await openingOf(store, {})).notes);
    await draft(A.replace('two', 'better'));
    await apply(1);
    assert.equal(await isWarned(), false);
    edit('four', 'mine');
    assert.equal(await isWarned(), true);
  });

  it('was built on no case once its first version is restored', async () => {
    const { draft, apply, restore } = await compared();
    await draft(A.replace('two', 'better'));
    await apply(1);
    const counts = async (asset) => (await builtOn(asset, asset.meta.version)).length;
    assert.equal(await counts(await restore('v1')), 0);
    assert.equal(await counts(await restore('v2')), 2);
  });
});

describe('a kill at any moment', () => {
  it('of an Apply leaves it to be finished, and then undone to what was there', async () => {
    const start = await compared();
    await start.draft(LINKS);
    start.edit('one', 'mine');
    const before = start.all();
    const states = await killedStates(start, () => start.apply(1));
    assert.ok(states.some(({ all }) => all()['guide.md'] && !all()['logo.png']));
    for (const { library, apply, undo, all, status } of states) {
      if (all()['guide.md'] && !all()['logo.png'])
        assert.match(await status(1), /stopped while it was being applied/);
      if (!/· applied/.test(await status(1))) await apply(1);
      const { asset } = await findEntry(library, 'skill', 'a');
      assert.deepEqual(all(), start.all());
      assert.equal((await builtOn(asset, asset.meta.version)).length, 2);
      await undo(1);
      assert.deepEqual(all(), before);
    }
  });

  it('of a Restore loses no file, and leaves it to be finished', async () => {
    const start = await compared({ 'old.md': 'Old' });
    const first = start.all();
    rmSync(join(start.dir, 'a/old.md'));
    write(start.dir, { 'a/SKILL.md': 'Unrecorded', 'a/new.md': 'New' });
    const second = start.all();
    const states = await killedStates(start, () => start.restore('v1'));
    assert.ok(states.some(({ all }) => all()['old.md'] && all()['SKILL.md'] === 'Unrecorded'));
    for (const { restore, all } of states) {
      await restore('v1');
      assert.deepEqual(all(), first);
      await restore('v2');
      assert.deepEqual(all(), second);
    }
  });
});

describe('writing a skill through assay', () => {
  let api;
  before(async () => (api = await startApi()));
  after(closeApis);

  it('names the way through a conflict, and undoes the draft that was applied last', async () => {
    const { dir, draft, edit, read } = await compared();
    const run = (args) => assay(api, dir, `${args} --json`);
    await draft(A.replace('one', 'ONE'));
    await draft(A.replace('two', 'TWO'));
    edit('one', 'mine');
    const { code, json } = await run('draft apply test --draft 1 --yes');
    assert.deepEqual([code, json.error.code], [2, 'SOURCE_CHANGED']);
    assert.match(json.error.next_step, /conflicts in .*\.skill-draft and run this again.*--prefer/);
    assert.equal((await run('draft apply test --draft 1 --yes --prefer theirs')).code, 0);
    assert.equal(read(), A.replace('one', 'ONE'));
    assert.match(
      (await assay(api, dir, 'draft list test')).stdout,
      /not applied\n.*applied as a v3/,
    );
    assert.equal((await run('draft undo test')).json.error.code, 'CONFIRMATION_NEEDED');
    assert.equal((await run('draft undo test --yes')).json.skill.version, 'v4');
    assert.equal(read(), A.replace('one', 'mine'));
  });

  it('writes no other skill in place of a base that has no file', async () => {
    const { dir, library, draft } = await compared();
    const run = async (more = '') =>
      (await assay(api, dir, `draft apply test --yes --json${more}`)).json;
    await draft(A.replace('one', 'ONE'));
    rmSync(join(dir, 'a'), { recursive: true });
    assert.match((await run()).error.next_step, /Locate File.*--file/);
    await unlinkFile(library, await findEntry(library, 'skill', 'a'));
    assert.match((await run()).error.message, /with --to: b/);
    assert.equal((await run(' --to b')).previous_version, 'v1');
  });

  it('names each file that a restore will delete, even an empty one', async () => {
    const { dir, all } = await compared();
    write(dir, { 'a/empty.txt': '', 'a/notes.md': 'Mine' });
    const asked = await assay(api, dir, 'skill restore a@v1');
    assert.match(asked.stderr, /^Deletes empty.txt\nDeletes notes.md$/m);
    const { json } = await assay(api, dir, 'skill restore a@v1 --yes --json');
    assert.deepEqual([json.deleted, all()], [['empty.txt', 'notes.md'], { 'SKILL.md': A }]);
  });
});
