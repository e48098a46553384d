import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { accessSync, constants, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { earlierStates } from '../../../src/compare/plan/edit-check';
import { testCase } from '../../../src/formats/case';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { editCases, readEditedCases } from '../../../src/library/baselines/cases';
import { revise } from '../../../src/library/manage';
import { planRestore } from '../../../src/library/restore';
import { SKILLS } from '../../../src/library/skills';
import { filesIn, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const text = fc.string({ unit: 'grapheme', maxLength: 20 }).map((words) => `x${words}\r\n`);
const restoring = fc.record({ restore: fc.nat() });
const QUICK = { seed: 1, numRuns: 12 };

describe('versions', () => {
  it('of a linked skill all come back exactly, after any edits and restores', async () => {
    const files = fc.dictionary(
      fc.constantFrom('a.md', 'ref/b.bin'),
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      { noNullPrototype: true },
    );
    const steps = fc.array(
      fc.oneof(fc.record({ content: text, files }, { noNullPrototype: true }), restoring),
      { minLength: 3, maxLength: 8 },
    );
    await fc.assert(
      fc.asyncProperty(steps, async (sequence) => {
        const { dir, library, use, read, entry } = await libraryKindWith({ 's/SKILL.md': 'First' });
        const history = [{ content: 'First', files: {} }];
        await use('s');
        for (const step of sequence) {
          const index = step.restore % history.length;
          const body = history[index] ?? step;
          if (body === step) {
            rmSync(join(dir, 's'), { recursive: true });
            write(join(dir, 's'), { 'SKILL.md': body.content, ...body.files });
            await use('s');
          } else {
            await (await planRestore(library, SKILLS, await entry('s'), `v${index + 1}`)).apply();
          }
          if (!isDeepStrictEqual(body, history.at(-1))) history.push(body);
          assert.deepEqual((await SKILLS.readPath(join(dir, 's'))).body, body);
        }
        for (const [index, body] of history.entries())
          assert.deepEqual(await read(`s@v${index + 1}`), body);
        const last = await entry('s');
        assert.deepEqual([last.asset.meta.version, last.place], [`v${history.length}`, 'folder']);
      }),
      QUICK,
    );
  });

  it('of a baseline all come back exactly, with ids that never collide', async () => {
    const edit = fc.record({
      action: fc.constantFrom('add', 'change', 'duplicate', 'delete'),
      at: fc.nat(),
      input: text,
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(edit, edit, restoring), { minLength: 3, maxLength: 10 }),
        async (sequence) => {
          const { dir, library, use, read, entry } = await libraryKindWith(
            { 'b.json': [{ input: 'One' }, { input: 'Two' }] },
            { libraryKind: BASELINES },
          );
          const { asset } = await use('b.json');
          const history = [(await read('b@v1')).cases];
          for (const { restore, action, at, input } of sequence) {
            const now = history.at(-1);
            const change = {
              action: now.length ? action : 'add',
              index: at % now.length,
              fields: { input },
              testCase: input && testCase.parse({ id: '', input }),
            };
            const cases =
              history[restore % history.length] ?? editCases({ cases: now }, change).cases;
            if (action)
              await revise(library, BASELINES, asset.dir, (body) => editCases(body, change));
            else
              await (
                await planRestore(
                  library,
                  BASELINES,
                  await entry('b'),
                  `v${(restore % history.length) + 1}`,
                )
              ).apply();
            if (!isDeepStrictEqual(cases, now)) history.push(cases);
            assert.equal(new Set(cases.map(({ id }) => id)).size, cases.length);
          }
          for (const [index, cases] of history.entries())
            assert.deepEqual((await read(`b@v${index + 1}`)).cases, cases);
          assert.deepEqual((await read('b')).cases, history.at(-1));
          assert.equal(
            readFileSync(join(dir, 'b.json'), 'utf8'),
            '[{"input":"One"},{"input":"Two"}]',
          );
        },
      ),
      QUICK,
    );
  });

  it('keep an unrecorded edit that a restore overwrites, and refuse when the file moves on', async () => {
    const { dir, library, use, read, entry } = await libraryKindWith({ 's/SKILL.md': 'One' });
    await use('s');
    write(dir, { 's/SKILL.md': 'Two' });
    const stale = await planRestore(library, SKILLS, await entry('s'), 'v1');
    write(dir, { 's/SKILL.md': 'Three', 's/new.md': 'N' });
    await assert.rejects(stale.apply(), /changed since/);
    await (await planRestore(library, SKILLS, await entry('s'), 'v1')).apply();
    assert.deepEqual(
      [filesIn(join(dir, 's')), (await read('s@v2')).content, (await read('s@prev')).content],
      [['SKILL.md'], 'Three', 'Three'],
    );
  });

  it('mend a blanked skill, and bring a script back able to run', async () => {
    const { dir, library, use, entry } = await libraryKindWith({
      's/SKILL.md': 'One',
      's/go.sh': '#!/bin/sh',
    });
    await use('s');
    write(dir, { 's/SKILL.md': '' });
    rmSync(join(dir, 's/go.sh'));
    await (await planRestore(library, SKILLS, await entry('s'), 'v1')).apply();
    assert.equal(readFileSync(join(dir, 's/SKILL.md'), 'utf8'), 'One');
    accessSync(join(dir, 's/go.sh'), constants.X_OK);
  });

  it('never overwrite a file that none of them holds', async () => {
    const { dir, library, use, entry } = await libraryKindWith({
      'a.md': 'See [n](notes.txt)',
      'notes.txt': 'Old',
    });
    await use('a.md');
    write(dir, { 'a.md': 'No link', 'notes.txt': 'New work' });
    await assert.rejects(
      planRestore(library, SKILLS, await entry('a'), 'v1'),
      /would overwrite .*notes\.txt/,
    );
  });

  it('can be read from git, with their supporting files', async () => {
    const { dir, library, use, read } = await libraryKindWith({
      's/SKILL.md': 'Committed',
      's/ref/甲.md': 'Old',
    });
    const git = (...args) =>
      execFileSync(
        'git',
        [
          '-c',
          'user.name=t',
          '-c',
          'user.email=t@example.test',
          '-c',
          'commit.gpgsign=false',
          ...args,
        ],
        { cwd: dir, stdio: 'pipe' },
      );
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'One']]) git(...args);
    const file = join(dir, 's/SKILL.md');
    const labels = async () => (await earlierStates(library, file)).map(({ label }) => label);
    assert.deepEqual(await labels(), []);

    write(dir, { 's/SKILL.md': 'Used', 's/ref/甲.md': 'New' });
    await use('s');
    write(dir, { 's/SKILL.md': 'Working' });
    assert.deepEqual(await labels(), ['The previous version, v1', 'The last commit, git HEAD']);
    assert.deepEqual(await read(`${join(dir, 's')}@git:HEAD`), {
      content: 'Committed',
      files: { 'ref/甲.md': Buffer.from('Old') },
    });
    await assert.rejects(read('s@git:--output=x'), {
      code: 'NOT_FOUND',
      message: /no git revision/,
    });
  });
});

describe('cases edited as JSON', () => {
  it('keep unknown fields, and may be written short', () => {
    const { cases } = readEditedCases(
      '{"cases": [{"input": "A", "assertions": ["Is kind"]}, {"id": "case_007", "input": "B", "mine": 1},]}',
    );
    assert.deepEqual(
      [cases[0].id, cases[0].checks, cases[1].mine],
      ['case_008', [{ type: 'assertion', text: 'Is kind' }], 1],
    );
  });

  it('are refused with the place of the fault', () => {
    assert.throws(
      () => readEditedCases('{"cases": [{"id": "a", "input": " "}]}'),
      /Case a has no input/,
    );
    assert.throws(() => readEditedCases('{"cases": [{"input": 5}]}'), /cases\[0\]\.input/);
  });
});
