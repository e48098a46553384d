import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { call, scripted } from '../../support/agent';
import { closeApis, startApi } from '../../support/api';
import { projectDir } from '../../support/assay';
import { filesIn, folder } from '../../support/files';
import { assay } from '../../support/quick-assay';

const DATA = `first line\n${'more\n'.repeat(60_000)}`;
const inputs = () =>
  folder({
    'a.md': 'Be careful.',
    'data.txt': DATA,
    'cases.json': { cases: [{ input: 'Read data.txt.', files: ['data.txt'] }] },
  });
const COMPARE = 'compare a.md -b cases.json --no-control --concurrency 1 --yes --json';
const packsIn = (dir) => filesIn(dir).filter((path) => path.includes('attachments/'));

describe('a project with a large attachment', () => {
  afterEach(closeApis);

  it('gives it to the agent, shares the copy in the library, and takes it along when exported', async () => {
    const [api, cwd, other] = [await startApi(), inputs(), folder()];
    api.intercept = scripted(call('Grep', { pattern: 'first', output_mode: 'content' }));
    assert.equal((await assay(api, cwd, `${COMPARE} --mode agent`)).code, 0);
    assert.match(api.answers().at(-1).raw, /data\.txt:1:first line/);
    assert.equal((await assay(api, cwd, 'project clone a')).code, 0);
    assert.match(packsIn(join(cwd, 'workspace')).join(), /^attachments\/\w{64}\.json$/);

    assert.equal((await assay(api, cwd, ['project', 'export', projectDir(cwd), other])).code, 0);
    rmSync(join(cwd, 'workspace'), { recursive: true });
    assert.equal((await assay(api, cwd, ['project', 'import', other])).code, 0);
    assert.match(packsIn(join(cwd, 'workspace')).join(), /^attachments\/\w{64}\.json$/);
    assert.equal((await assay(api, cwd, 'report a')).code, 0);
  });

  it('can be merged from its own folder alone, when it is a shard', async () => {
    const [api, cwd, other] = [await startApi(), inputs(), folder()];
    await assay(api, cwd, `${COMPARE} --shard 1/1`);
    cpSync(join(cwd, 'workspace/projects'), join(other, 'shards'), { recursive: true });
    const { json } = await assay(api, other, 'merge shards --json');
    assert.equal(json.project.status, 'completed');
    rmSync(join(other, 'shards'), { recursive: true });
    assert.equal((await assay(api, other, 'report a')).code, 0);
  });
});
