// Prints the figures of docs/reference/figures.md.
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../support/api';
import { startAssay } from '../support/assay';
import { filesIn, folder } from '../support/files';
import { peakRssOf } from '../support/process-tree';

const [CASES, MB, MOST_DISK_MB, MOST_MEMORY_MB] = [300, 2 ** 20, 20, 300];
const api = await startApi();

async function measure(count) {
  const files = Array.from({ length: count }, (_, n) => [
    `app/part${n % 10}/file${n}.txt`,
    randomBytes(Math.floor((2 * MB) / count)).toString('hex'),
  ]);
  const cases = Array.from({ length: CASES }, (_, n) => ({
    input: `Mend fault ${n} in app/.`,
    files: ['app'],
  }));
  const cwd = folder({
    ...Object.fromEntries(files),
    'a.md': 'Be careful.',
    'app.json': { cases },
  });
  const rows = [];
  for (const args of [
    'baseline import app.json',
    'compare a.md -b app@v1 --dry-run',
    'compare a.md -b app.json --mode agent --dry-run',
  ]) {
    const started = performance.now();
    const { child, ended } = startAssay(api, cwd, args);
    let memory = 0;
    const watch = setInterval(() => (memory = Math.max(memory, peakRssOf(child.pid))), 10);
    const { code, stderr } = await ended.finally(() => clearInterval(watch));
    if (code !== 0) throw new Error(stderr);
    const workspace = join(cwd, 'workspace');
    const blocks = filesIn(workspace).map((path) => statSync(join(workspace, path)).blocks);
    const disk = (blocks.reduce((a, b) => a + b) * 512) / MB;
    if (disk > MOST_DISK_MB || memory > MOST_MEMORY_MB) process.exitCode = 1;
    rows.push({
      files: count,
      command: args,
      'workspace, MB': disk.toFixed(1),
      'peak memory, MB': Math.round(memory),
      seconds: ((performance.now() - started) / 1000).toFixed(1),
    });
  }
  return rows;
}

console.log(`${CASES} cases that share a folder of 4 MB`);
console.table([...(await measure(8)), ...(await measure(1000))]);
await closeApis();
if (process.exitCode)
  console.error(`Too large: the limits are ${MOST_DISK_MB} MB and ${MOST_MEMORY_MB} MB.`);
