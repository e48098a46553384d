// The editor's figures in docs/reference/figures.md. It needs the packaged .vsix.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../src/base/values';
import { ResultStore } from '../../src/compare/result-store';
import { finish } from '../../src/compare/run/run';
import { summarise } from '../../src/compare/report/summary';
import { openWorkbench } from '../editor/support/workbench';
import { closeApis, startApi } from '../support/api';
import { filesIn, folder, ROOT } from '../support/files';
import { storeWith } from '../support/fixtures/project';
import { packageNeighbour } from './neighbour';

const TIMES = 5;
const api = await startApi();

/** An extension in the same host, which notes each time that its timer is late. */
async function neighbour() {
  const dir = folder({ 'late.txt': '' });
  const vsix = await packageNeighbour(`let last = Date.now();
      setInterval(() => {
        const [now, late] = [Date.now(), Date.now() - last - 5];
        if (late > 10) require('fs').appendFileSync(${JSON.stringify(join(dir, 'late.txt'))}, now + ' ' + late + '\\n');
        last = now;
      }, 5);`);
  const longestSince = (since) =>
    Math.max(
      0,
      ...readFileSync(join(dir, 'late.txt'), 'utf8')
        .split('\n')
        .map((line) => line.split(' ').map(Number))
        .flatMap(([at, late]) => (at >= since ? late : [])),
    );
  return { vsix, longestSince };
}

async function activation() {
  const dir = folder({ '.claude/skills/a/SKILL.md': 'Be careful.' });
  const editor = await openWorkbench({ api, folder: dir });
  // The view appears with our tests, once all the editor's code is loaded.
  await editor.page.locator('.activitybar [aria-label^="Testing"]').first().waitFor();
  await sleep(8000);
  assert.equal(await editor.status.count(), 0, 'The CLI was asked for its version.');
  assert.deepEqual(filesIn(dir), ['.claude/skills/a/SKILL.md']);
  await editor.close();
  console.log('Activation beside a skill: the CLI is not started, and nothing is written');
}

async function project(results) {
  const scores = (shift) =>
    Array.from({ length: results / 5 }, (_, index) => ({
      score: 50 + ((index * 7 + shift * 13) % 40),
      actual_output: 'An answer. '.repeat(100),
    }));
  const store = await storeWith({
    a: scores(1),
    b: scores(2),
    c: scores(3),
    d: scores(4),
    control: scores(5),
  });
  await finish({ store });
  assert.equal((await ResultStore.load(store.project)).progress.done, results);
  const times = [];
  for (let round = 0; round < TIMES; round++) {
    const started = performance.now();
    summarise(await ResultStore.load(store.project));
    times.push(performance.now() - started);
  }
  return { dir: dirname(store.project.workspace.root), readMs: median(times) };
}

async function dashboard(results, { vsix, longestSince }) {
  const { dir, readMs } = await project(results);
  const editor = await openWorkbench({ api, folder: dir, others: [vsix] });
  await editor.showSidebar();
  const row = editor.row('Projects', /^test/);
  await row.waitFor();
  await sleep(8000);
  const [times, since] = [[], Date.now()];
  for (let round = 0; round < TIMES; round++) {
    const started = performance.now();
    await row.dispatchEvent('click');
    const cell = editor.dashboard.locator('.heat-map tbody button').first();
    while (!(await cell.isVisible().catch(() => false))) await sleep(20);
    times.push(Math.round(performance.now() - started));
    await cell.click();
    await editor.dashboard.getByText('An answer.').first().waitFor();
    await editor.command('View: Close All Editors');
    await sleep(1000);
  }
  await editor.close();
  console.log(
    `${results} results: painted in ${median(times)} ms (${times.join(', ')}); read and summarised in ${readMs.toFixed(0)} ms; the host blocked for at most ${longestSince(since)} ms`,
  );
  return readMs;
}

console.log(
  `The .vsix: ${(statSync(join(ROOT, 'dist/skill-assay.vsix')).size / 1e6).toFixed(1)} MB`,
);
await activation();
const probe = await neighbour();
const [small, large] = [await dashboard(1000, probe), await dashboard(10_000, probe)];
console.log(`Ten times the results take ${(large / small).toFixed(1)} times as long to read`);
await closeApis();
