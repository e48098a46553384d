import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { closeApis, startApi } from '../support/api';
import { assay as assayOnLinux } from '../support/assay';
import { cases, folder } from '../support/files';
import { assayJson } from './support/assay';
import { windowsUser } from './support/user';
import { countRunning } from './support/wine';

const CAREFUL = 'Be careful. 请小心 "100%" & more.';
const FILES = { '细心.md': CAREFUL, 'sloppy.md': 'Be sloppy.', 'cases.json': cases(2) };
const COMPARE = 'compare sloppy.md 细心.md -b cases.json --no-control --concurrency 2 --yes';
const scoresOf = ({ ranking }) => ranking.map(({ label, avg_score }) => [label, avg_score]);

describe('a comparison under Wine', () => {
  let onLinux;
  before(async () => {
    const { json } = await assayOnLinux(await startApi(), folder(FILES), `${COMPARE} --json`);
    onLinux = scoresOf(json);
    assert.equal(onLinux[0][0], '细心');
  });
  afterEach(closeApis);

  for (const [install, through] of [
    ['npm', "npm's claude.cmd"],
    ['wrapper', "a claude.cmd of the user's own"],
    ['native', 'a claude.exe that is not on the PATH'],
  ]) {
    it(`gives the same scores as on Linux through ${through}, and leaves nothing behind`, async () => {
      const user = await windowsUser(FILES, { install });
      const report = await assayJson(user, COMPARE);
      assert.deepEqual(scoresOf(report), onLinux);
      assert.deepEqual([user.api.answers().length, user.api.gradings().length], [4, 4]);
      assert.equal(user.api.answers().filter(({ system }) => system.includes(CAREFUL)).length, 2);
      assert.equal(countRunning('claude.exe'), 0);
      assert.deepEqual(
        readdirSync(user.temp).filter((name) => name.startsWith('tmp-')),
        [],
      );
    });
  }
});
