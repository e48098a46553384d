import assert from 'node:assert/strict';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ResultStore } from '../../../src/compare/result-store';
import { removeProject } from '../../../src/compare/manage';
import { keepCachedReport, readCachedReport } from '../../../src/workspace/projects/cached-report';
import { resultFile } from '../../../src/workspace/projects/results';
import { storeWith } from '../../support/fixtures/project';

describe("a project's stored results", () => {
  it('are read again after a failed read, though the file looks the same', async () => {
    const { project, slots } = await storeWith({ a: [80] });
    const path = join(project.dir, resultFile(slots[0]));
    const sound = readFileSync(path);
    const put = (bytes) => {
      writeFileSync(path, bytes);
      utimesSync(path, 1000, 1000);
    };
    put(Buffer.alloc(sound.length));
    const store = await ResultStore.load(project);
    assert.equal(store.get(slots[0]), undefined);
    assert.equal(await store.catchUp(), false);

    put(sound);
    assert.equal(await store.catchUp(), true);
    assert.equal(store.progress.done, 1);
  });

  it('leave no report behind when the project is deleted', async () => {
    const { project } = await storeWith({ a: [80] });
    await keepCachedReport(project, { progress: { total: 1000 } });
    assert.ok(await readCachedReport(project));
    await removeProject(project);
    assert.equal(await readCachedReport(project), undefined);
  });
});
