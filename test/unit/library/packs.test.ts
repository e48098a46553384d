import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { testCase } from '../../../src/formats/case';
import { fixturesOf } from '../../../src/grading/fixtures';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { exportCases } from '../../../src/library/baselines/export';
import { deleteStored, revise } from '../../../src/library/manage';
import { BASELINE } from '../../../src/workspace/asset-kinds';
import { sameBody } from '../../../src/workspace/assets';
import { filesIn, readJson, write } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const MB = 2 ** 20;
const textOf = (bytes) => randomBytes(bytes / 2).toString('hex');
/** 4 MB: large texts, small ones, and a binary file. */
const APP = {
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [`app/data/${n}.txt`, textOf(900_000)])),
  ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`app/src/${n}.py`, textOf(100)])),
  'app/logo.png': Buffer.concat([Buffer.from('89504e470d0a1a0a00', 'hex'), randomBytes(300_000)]),
};
const suite = (count) => ({
  name: 'app',
  cases: Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    input: `Mend fault ${n} in app/.`,
    files: ['app', { path: 'note.txt', content: `Note ${n}.` }],
  })),
});
const sizeOf = (dir) => filesIn(dir).reduce((all, path) => all + statSync(join(dir, path)).size, 0);

async function imported(count) {
  const place = await libraryKindWith(
    { ...APP, 'cases.json': suite(count) },
    { libraryKind: BASELINES },
  );
  const { asset } = await place.use('cases.json');
  const { workspace } = place.library;
  const packs = () => filesIn(workspace.path('attachments'));
  return { ...place, asset, workspace, packs };
}

describe('large attachments', () => {
  it('are stored once for all cases and versions, and come back byte for byte', async () => {
    const { library, asset, workspace, read, use } = await imported(30);
    const size = sizeOf(workspace.root);
    assert.ok(size < 4.2 * MB, String(size));
    assert.equal((await use('cases.json')).change, 'unchanged');

    await revise(library, BASELINES, asset.dir, ({ cases }) => ({
      cases: cases.with(0, { ...cases[0], name: 'Renamed' }),
    }));
    assert.ok(sizeOf(workspace.root) - size < 0.05 * MB);
    const expected = Object.entries({ ...APP, 'note.txt': 'Note 29.' });
    for (const version of ['v1', 'v2'])
      assert.deepEqual(
        fixturesOf((await read(`app@${version}`)).cases[29]),
        new Map(expected.map(([path, data]) => [path, Buffer.from(data)])),
      );
    await assert.rejects(exportCases(library, 'app'), { code: 'TOO_LARGE' });
  });

  it('that format 1 kept inside their cases still read, and raise the format only when packed', async () => {
    const { library, use, read } = await libraryKindWith(
      { 'cases.json': { name: 'old', cases: [{ input: 'Go.' }] } },
      { libraryKind: BASELINES },
    );
    const { asset } = await use('cases.json');
    const format = () => readJson(library.workspace.path('workspace.json')).format_version;
    const files = [{ path: 'a.txt', content: textOf(400_000), own: 1 }];
    const old = { cases: [testCase.parse({ id: '1', input: 'Go.', files })] };
    write(asset.dir, { 'cases.json': old });
    assert.deepEqual([(await read('old@v1')).cases, format()], [old.cases, 1]);

    await revise(library, BASELINES, asset.dir, (body) => ({ ...body, rubric: 'none' }));
    assert.equal(format(), 2);
    assert.deepEqual((await read('old@v1')).cases[0].files, files);
    assert.ok(sameBody(BASELINE, await read('old@v1'), old));
  });

  it('are named when one is missing or altered, and mended by storing it again', async () => {
    const { workspace, packs, read, use } = await imported(1);
    const pack = workspace.path('attachments', packs()[0]);
    const sound = readFileSync(pack, 'utf8');
    writeFileSync(pack, '{"content":"Other."}');
    await assert.rejects(read('app@v1'), /is damaged: it is not the file that was attached/);
    rmSync(pack);
    await assert.rejects(read('app@v1'), /the attached file attachments.* is missing/);
    await use('cases.json');
    assert.equal(readFileSync(pack, 'utf8'), sound);
  });

  it('go with the last baseline that has them, unless the workspace is shared', async () => {
    const { dir, library, asset, workspace, packs, use, read } = await imported(2);
    const add = async (name) => {
      write(dir, { [name]: { cases: [{ input: name, files: ['app/data'] }] } });
      return (await use(name)).asset;
    };
    const [data, more] = [await add('data.json'), await add('more.json')];
    for (const name of packs()) utimesSync(workspace.path('attachments', name), 0, 0);

    await deleteStored(library, asset);
    assert.equal(packs().length, 4);
    await deleteStored(library, more);
    assert.equal((await read('data@v1')).cases[0].files[3].content, APP['app/data/4.txt']);
    rmSync(workspace.path('.gitignore'));
    await deleteStored(library, data);
    assert.deepEqual([existsSync(data.dir), packs().length], [false, 4]);
  });
});
