import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, PLANTED, startApi } from '../../support/api';
import { folder as newFolder } from '../../support/files';
import { openWorkbench } from './workbench';

let shared;

async function open() {
  const options = { api: await startApi({ isKept: true }), folder: newFolder() };
  shared = { ...options, editor: await openWorkbench(options) };
  await shared.editor.activityIcon.waitFor();
}

async function close() {
  const { editor, api } = shared ?? {};
  shared = undefined;
  await Promise.all([editor?.close(), api?.close()]);
}

function empty({ api, folder }) {
  Object.assign(api, { requests: [], intercept: undefined, world: PLANTED });
  const paths = [join(api.home, '.claude'), ...readdirSync(folder).map((one) => join(folder, one))];
  for (const path of paths) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

after(close);

/**
 * Like `useWorkbench`, but in a window that suites pass on to each other: to open one costs more
 * than most tests. `setUp` is given its `api` and its `folder`, both as new. A suite that needs other
 * settings or variables, a first start, or that stores a secret, takes a window of its own.
 */
export function useSharedWorkbench(setUp) {
  const suite = {};
  let isSound = false;
  before(async () => {
    if (!shared) await open();
    Object.assign(suite, shared);
    await suite.editor.closeEverything();
    empty(suite);
    await setUp(suite);
    await suite.editor.command('Skill Assay: Refresh');
    await suite.editor.showSidebar();
    await suite.editor.treesAtRest();
    // The last suite's final step may have opened a tab after its test had ended.
    await suite.editor.command('View: Close All Editors');
    await suite.editor.page.locator('.tab').first().waitFor({ state: 'detached' });
    isSound = true;
  });
  afterEach(async function () {
    if (this.currentTest.state !== 'failed') return;
    isSound = false;
    await suite.editor.screenshot(`failed ${this.currentTest.title}`);
  });
  after(async () => {
    // A failed test may leave a dialog open or a run going, which must not fail the next suite.
    if (!isSound) await close();
    await closeApis();
  });
  return suite;
}
