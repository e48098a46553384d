import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../src/base/values';
import { filesIn, ROOT } from '../support/files';

const filesOf = (...folders) =>
  folders.flatMap((folder) => filesIn(join(ROOT, folder)).map((path) => `${folder}/${path}`));

describe('the layout of the code', () => {
  it('has no folder of more than 20 files', () => {
    const crowded = groupBy(filesOf('src', 'webview-ui', 'test'), posix.dirname)
      .filter(({ length }) => length > 20)
      .map(([first]) => posix.dirname(first));
    assert.deepEqual(crowded, []);
  });

  it('gives every exported type a name of its own', () => {
    const names = filesOf('src', 'webview-ui').flatMap(
      (path) =>
        readFileSync(join(ROOT, path), 'utf8').match(/(?<=^export (interface|type|class) )\w+/gm) ??
        [],
    );
    assert.ok(names.length > 400);
    assert.deepEqual(
      groupBy(names, String).flatMap(([, twin]) => twin ?? []),
      [],
    );
  });
});
