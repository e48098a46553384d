// Prints the figure of docs/reference/figures.md.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { CaseFolders } from '../../src/compare/folder/case-folders';
import { testCase } from '../../src/formats/case';
import { folder } from '../support/files';
import { commit } from '../support/git';

const [FILES, RUNS, MOST_RATIO] = [5000, 9, 1.5];
const files = Array.from({ length: FILES }, (_, n) => [
  `src/part${n % 100}/file${n}.js`,
  randomBytes(2000).toString('hex'),
]);
const root = folder(Object.fromEntries(files));
const at = commit(root, 'Start');
execFileSync('git', ['gc', '--quiet'], { cwd: root });

const folders = new CaseFolders(
  { folders: [root], cli: { env: {} } },
  { root: join(root, 'workspace') },
);
const trial = {
  testCase: testCase.parse({
    id: 'c',
    input: 'Go.',
    repo: { path: '.' },
    files: [{ path: 'note.txt', content: 'New.' }],
  }),
  repository: { path: '..', commit: at, hidden: [] },
};
const WAYS = {
  'Skill Assay': (dir) => folders.fill(trial, dir),
  'cp -a': (dir) => execFileSync('cp', ['-a', `${root}/.`, dir]),
  "Node's fs.cp": (dir) => cp(root, dir, { recursive: true }),
};

async function timed(way) {
  const dir = folder();
  const started = performance.now();
  await way(dir);
  return performance.now() - started;
}

const first = await timed(WAYS['Skill Assay']);
const times = Object.fromEntries(Object.keys(WAYS).map((name) => [name, []]));
for (let run = 0; run < RUNS; run++)
  for (const [name, way] of Object.entries(WAYS)) times[name].push(await timed(way));
await folders.close();

const median = (name) => times[name].toSorted((a, b) => a - b)[(RUNS - 1) / 2];
console.log(
  `A repository of ${FILES} files is laid out in ${Math.round(first)} ms for its first run. For each run after that:`,
);
console.table(
  Object.keys(WAYS).map((way) => ({
    way,
    ms: Math.round(median(way)),
    'times cp -a': +(median(way) / median('cp -a')).toFixed(2),
  })),
);
if (median('Skill Assay') > MOST_RATIO * median('cp -a')) {
  console.error(`Missed: at most ${MOST_RATIO} times a plain copy.`);
  process.exitCode = 1;
}
