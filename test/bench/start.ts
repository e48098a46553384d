// The start-up figures in docs/reference/figures.md, against release 0.1.0. It needs the packaged .vsix, and the git history.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../src/base/values';
import { openWorkbench } from '../editor/support/workbench';
import { closeApis, startApi } from '../support/api';
import { folder, ROOT, until, write } from '../support/files';
import { packageNeighbour } from './neighbour';

const RELEASE = '97af799';
const TIMES = 7;
/** Long enough for a window to finish starting. */
const SETTLE_MS = 6000;

function builtRelease() {
  const dir = join(ROOT, '.cache', `release-${RELEASE}`);
  if (!existsSync(join(dir, 'dist/skill-assay.vsix'))) {
    mkdirSync(dir, { recursive: true });
    execSync(`git -C "${ROOT}" archive ${RELEASE} | tar x && npm ci && npm run package`, {
      cwd: dir,
    });
    rmSync(join(dir, 'node_modules'), { recursive: true });
  }
  return dir;
}

function report(name, ratio, target, figures) {
  console.log(
    `${name}: ${ratio.toFixed(2)} times (target ${target}); ${figures}${ratio <= target ? '' : '  MISSED'}`,
  );
  if (ratio > target) process.exitCode = 1;
}

function help(release) {
  const commands = [
    ['-e', '0'],
    ...[ROOT, release].map((dir) => [join(dir, 'dist/assay.js'), '--help']),
  ];
  const rounds = Array.from({ length: 3 * TIMES }, () =>
    commands.map((args) => {
      const started = performance.now();
      execFileSync(process.execPath, args, { env: { HOME: folder() } });
      return performance.now() - started;
    }),
  );
  const [bare, now, then] = commands.map((_, at) => median(rounds.map((round) => round[at])));
  report(
    'assay --help over bare Node',
    now / bare,
    6,
    `${now.toFixed(0)} ms against ${bare.toFixed(0)}; the release takes ${(then / bare).toFixed(1)} times`,
  );
}

/** Another extension, which times our activation or our first command when a file appears in `dir`. */
const stopwatch = (dir) => `const [fs, vscode] = [require('fs'), require('vscode')];
  const steps = {
    activate: () => vscode.extensions.getExtension('skill-assay.skill-assay').activate(),
    command: () => vscode.commands.executeCommand('assay.refresh'),
  };
  setInterval(async () => {
    for (const [name, step] of Object.entries(steps)) {
      const asked = ${JSON.stringify(dir)} + '/' + name;
      if (!fs.existsSync(asked)) continue;
      fs.rmSync(asked);
      const started = performance.now();
      await step();
      fs.writeFileSync(asked + '.ms', String(performance.now() - started));
    }
  }, 100);`;

/** A window with the extension that was built in `root`, in which each step is timed after a fresh start. */
async function windowOf(api, root) {
  const dir = folder();
  const editor = await openWorkbench({
    api,
    folder: folder({ 'README.md': '# Notes' }),
    vsix: join(root, 'dist/skill-assay.vsix'),
    others: [await packageNeighbour(stopwatch(dir))],
  });
  const times = { activate: [], command: [] };
  const time = async (step) => {
    await editor.page.reload();
    await editor.activityIcon.waitFor();
    await sleep(SETTLE_MS);
    const answer = join(dir, `${step}.ms`);
    write(dir, { [step]: '' });
    await until(() => existsSync(answer) && readFileSync(answer, 'utf8'));
    times[step].push(Number(readFileSync(answer, 'utf8')));
    rmSync(answer);
  };
  return { time, medianOf: (step) => median(times[step]), close: editor.close };
}

const release = builtRelease();
help(release);
const api = await startApi();
const [then, now] = [await windowOf(api, release), await windowOf(api, ROOT)];
for (const [name, step, target] of [
  ['Activation beside plain Markdown, over the release', 'activate', 0.2],
  ['The first command, over the release', 'command', 1],
]) {
  // They take turns, so that a busy moment slows both.
  for (let round = 0; round < TIMES; round++) for (const one of [then, now]) await one.time(step);
  const [ms, before] = [now.medianOf(step), then.medianOf(step)];
  report(name, ms / before, target, `${ms.toFixed(0)} ms against ${before.toFixed(0)}`);
}
await Promise.all([then.close(), now.close()]);
await closeApis();
