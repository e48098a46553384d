// Prints the figures of docs/reference/figures.md.
import { median } from '../../src/base/values';
import { closeApis, startApi } from '../support/api';
import { assay } from '../support/assay';
import { cases, folder } from '../support/files';
import { childCpuSeconds } from '../support/process-tree';

const [RUNS, MOST_RATIO] = [3, 6];
/** About 7 KB, the median size of a published skill. */
const BODY = 'Check each argument, and explain the edge cases in plain words.\n'.repeat(110);
const api = await startApi();

/** Every second skill has cases of its own. */
async function cpuSeconds(count) {
  const files = Array.from({ length: count }, (_, n) => ({
    [`skills/s${n}/SKILL.md`]: `---\nname: s${n}\ndescription: Skill ${n}.\n---\n${BODY}`,
    ...(n % 2 === 0 && { [`evals/s${n}/evals.json`]: cases(5) }),
  }));
  const cwd = folder(Object.assign({}, ...files));
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const before = childCpuSeconds();
    const { json } = await assay(api, cwd, 'check --dry-run --json');
    if (json.quote.skills.length !== count) throw new Error('The quote is not as planned.');
    times.push(childCpuSeconds() - before);
  }
  return median(times);
}

const [few, many] = [await cpuSeconds(20), await cpuSeconds(200)];
await closeApis();
console.log(`CPU of "assay check --dry-run", the median of ${RUNS} runs`);
console.log(
  `20 skills: ${few.toFixed(1)} s. 200 skills: ${many.toFixed(1)} s. Ratio: ${(many / few).toFixed(1)}.`,
);
if (many > MOST_RATIO * few) {
  console.error(`Too slow: the ratio should be at most ${MOST_RATIO}.`);
  process.exitCode = 1;
}
