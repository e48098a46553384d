// Runs the checks and tests in lanes side by side, since each leaves a core idle much of the time.
// With --quick, runs only those that are worth running after every edit.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import spawn from 'cross-spawn';

const CHECKS = ['typecheck', 'lint', 'layers', 'unused'].map((name) => `npm run --silent ${name}`);
// Two lanes that both found a program missing would fight over the package manager.
const PROGRAMS = 'tsx test/support/install-programs.ts';
const FULL = {
  first: ['npm run --silent package', PROGRAMS],
  lanes: [CHECKS, ['mocha']],
  // Beside other work, the editor redraws so late that its tests lose clicks.
  last: ['mocha --config test/editor/mocharc.json'],
};
const QUICK = {
  first: ['npm run --silent build', PROGRAMS],
  lanes: [
    CHECKS,
    ['mocha --config test/quick/unit.cjs'],
    ['mocha --config test/quick/main-paths.cjs'],
  ],
};

const seconds = (since) => `${Math.round((performance.now() - since) / 1000)} s`;
const [times, failed] = [[], []];

async function run(step, output) {
  const started = performance.now();
  const [command, ...args] = step.split(' ');
  output.write(`> ${step}\n`);
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  // Not piped: a lane that is held back must never block on its output.
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => output.write(chunk));
  const [code] = await once(child, 'close');
  times.push(`${seconds(started).padStart(7)}  ${step}`);
  if (code !== 0) failed.push(step);
}

async function runLane(steps, output) {
  for (const step of steps) await run(step, output);
  output.end();
}

const isQuick = process.argv.includes('--quick');
const { first, lanes, last = [] } = isQuick ? QUICK : FULL;
// ESLint's cache misses what a change of types does to the files that import them.
if (!isQuick) rmSync('.cache/eslint', { force: true });

await Promise.all(first.map((step) => run(step, process.stdout)));
if (failed.length === 0) {
  const outputs = lanes.map(() => new PassThrough());
  lanes.forEach((steps, index) => void runLane(steps, outputs[index]));
  // One lane's output at a time.
  for (const output of outputs) {
    output.pipe(process.stdout, { end: false });
    await finished(output);
  }
  for (const step of last) await run(step, process.stdout);
}
console.log(['', ...times, `${seconds(0).padStart(7)}  in all`].join('\n'));
for (const step of failed) console.error(`Failed: ${step}`);
process.exitCode = failed.length > 0 ? 1 : 0;
