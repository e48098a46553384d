// Prints the figures of docs/reference/figures.md.
import { catalogue } from '../../src/library/catalogue';
import { importPaths } from '../../src/library/import';
import { readPages, search } from '../../src/library/search';
import { SKILLS } from '../../src/library/skills';
import { folder } from '../support/files';
import { libraryIn } from '../support/fixtures/library';

const RUNS = 7;
/** About 7 KB, the median size of a published skill. */
const BODY = 'Check each argument, and explain 边界条件 in plain words.\n'.repeat(115);

async function medianMs(work) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[(RUNS - 1) / 2];
}

async function measure(count) {
  const files = Array.from({ length: count }, (_, n) => [
    `.claude/skills/s${n}/SKILL.md`,
    `---\nname: s${n}\ndescription: Skill ${n}.\n---\n${BODY}marker${n}`,
  ]);
  const library = await libraryIn(folder(Object.fromEntries(files)));
  const discovered = await medianMs(() => catalogue(library, 'skill'));
  await importPaths(library, SKILLS, [library.folder]);
  const pages = await readPages(library);
  if (pages.length !== count || search(pages, '边界 marker99').length === 0)
    throw new Error('The library is not as planned.');
  return {
    'list, found on disk': discovered,
    'list, stored': await medianMs(() => catalogue(library, 'skill')),
    'read for searching': await medianMs(() => readPages(library)),
    'one search': await medianMs(() => search(pages, '边界 marker99')),
  };
}

const [small, large] = [await measure(100), await measure(1000)];
const LIMITS = { 'list, found on disk': 1000, 'list, stored': 1000, 'one search': 100 };
const missed = Object.keys(small).filter(
  (step) => large[step] > (LIMITS[step] ?? Infinity) || large[step] > 12 * small[step],
);
if (missed.length > 0) {
  console.error(`Too slow: ${missed.join('; ')}`);
  process.exitCode = 1;
}
console.log(`The library, in ms: the median of ${RUNS} runs`);
console.table(
  Object.keys(small).map((step) => ({
    step,
    '100 skills': small[step].toFixed(1),
    '1,000 skills': large[step].toFixed(1),
    ratio: (large[step] / small[step]).toFixed(1),
  })),
);
