// The runner's figures in docs/reference/figures.md. Linux only.
// Usage: tsx test/bench/runner.ts [row...] [--no-baseline]
import { availableParallelism, loadavg } from 'node:os';
import { comparison, naively, repeatedly, segmentCredit, throughAssay } from './runner-jobs';

const names = process.argv.slice(2).filter((arg) => !arg.startsWith('--'));
const withBaseline = !process.argv.includes('--no-baseline');

async function sideBySide(job, options = {}) {
  const ours = await throughAssay(job, options);
  const naive = withBaseline ? await naively(ours.requests, job.concurrency, options) : undefined;
  return { ours, naive };
}

let standard;
/** Two rows read the same pair of runs. */
const standardRuns = () => (standard ??= sideBySide(comparison(50, 4)));

function timesLess({ ours, naive }, pick, unit, target) {
  const figure = `${pick(ours).toFixed(2)} ${unit} for ${ours.requests.length} calls`;
  if (!naive) return { figure };
  const ratio = pick(naive) / pick(ours);
  return {
    figure: `${figure}; baseline ${pick(naive).toFixed(2)} ${unit}; ${ratio.toFixed(1)} times less (target ${target})`,
    met: ratio >= target,
  };
}

async function cpu() {
  const { ours: first, naive } = await standardRuns();
  // A run is short enough for the machine's mood to move it by a tenth.
  const runs = [first];
  while (runs.length < 5) runs.push(await throughAssay(comparison(50, 4)));
  const ours = runs.sort((a, b) => a.cpuSeconds - b.cpuSeconds)[2];
  const row = timesLess({ ours, naive }, (run) => run.cpuSeconds, 'CPU s', 9.5);
  const profile = `the median of ${runs.map((run) => run.cpuSeconds.toFixed(1)).join(', ')}; ${ours.own.cpuSeconds.toFixed(2)} s are our own process, which started ${ours.own.workers} of the CLI`;
  return { ...row, figure: `${row.figure}; ${profile}` };
}

async function bytes() {
  return timesLess(await standardRuns(), (run) => run.bytes / 1e6, 'MB', 10);
}

async function wall() {
  const { ours, naive } = await sideBySide(comparison(50, 8), { latencyMs: 1000 });
  const overFloor = (run) => run.wallSeconds / (ours.requests.length / 8);
  const inWords = (run) => `${run.wallSeconds.toFixed(1)} s, ${overFloor(run).toFixed(3)} times`;
  return {
    figure: `${inWords(ours)} calls x latency / concurrency (target 1.12)${naive ? `; baseline ${inWords(naive)}` : ''}`,
    met: overFloor(ours) <= 1.12,
  };
}

async function memory() {
  const { ours, naive } = await sideBySide(comparison(50, 4), { memory: true });
  const large = await throughAssay(comparison(500, 4), { memory: true });
  const growth = large.peakMb / ours.peakMb - 1;
  const inWords = (run) => `${run.peakMb.toFixed(0)} MB PSS (${run.processes} processes seen)`;
  return {
    figure: `${inWords(ours)} (target 600); on ten times the cases ${inWords(large)}, ${(100 * growth).toFixed(0)}% more (target 20)${naive ? `; baseline ${naive.peakMb.toFixed(0)} MB` : ''}`,
    met: ours.peakMb < 600 && growth <= 0.2,
  };
}

async function again() {
  const job = comparison(50, 4);
  const edit = { 'b.md': `${job.files['b.md']}\n\nKeep it simple.` };
  const [first, same, edited] = await repeatedly(job, {}, {}, edit);
  const answers = edited.filter(({ schema }) => !schema);
  const own = answers.filter(({ system }) => system.includes('Keep it simple.')).length;
  return {
    figure: `${first.length} calls, then ${same.length}; after editing one skill ${edited.length}: ${own} answers of its own, ${answers.length - own} of others, ${edited.length - answers.length} gradings`,
    met: same.length === 0 && own === 50 && answers.length === 50 && edited.length === 100,
  };
}

async function segments() {
  const runs = await sideBySide(segmentCredit);
  const answers = runs.ours.requests.filter(({ schema }) => !schema);
  const prompts = new Set(answers.map(({ system }) => system)).size;
  const row = timesLess(runs, (run) => run.cpuSeconds, 'CPU s', 5);
  return { ...row, figure: `${prompts} prompts, ${answers.length} answers: ${row.figure}` };
}

const ROWS = { cpu, bytes, wall, memory, again, segments };

const unknown = names.find((name) => !(name in ROWS));
if (unknown) throw new Error(`No row is named ${unknown}. Choose from ${Object.keys(ROWS)}.`);
for (const name of names.length > 0 ? names : Object.keys(ROWS)) {
  const load = `load average ${loadavg()[0].toFixed(1)} before it, on ${availableParallelism()} cores`;
  const { figure, met = true } = await ROWS[name]();
  console.log(`${name.padEnd(9)} ${figure} [${load}]${met ? '' : '  MISSED'}`);
  if (!met) process.exitCode = 1;
}
