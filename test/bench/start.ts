// The start-up figures in docs/performance.md, against release 0.1.0. It needs the packaged .vsix, and the git history.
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
const TIMES = 5;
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
    command: () => vscode.commands.executeCommand('assay.showOverview'),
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

async function inEditor(api, dir, others, root) {
  const vsix = join(root, 'dist/skill-assay.vsix');
  const editor = await openWorkbench({
    api,
    folder: folder({ 'README.md': '# Notes' }),
    vsix,
    others,
  });
  const timeOf = async (step) => {
    await editor.activityIcon.waitFor();
    await sleep(SETTLE_MS);
    const answer = join(dir, `${step}.ms`);
    write(dir, { [step]: '' });
    await until(() => existsSync(answer) && readFileSync(answer, 'utf8'));
    const ms = Number(readFileSync(answer, 'utf8'));
    rmSync(answer);
    await editor.command('Close Everything');
    await editor.page.locator('.tab').first().waitFor({ state: 'detached' });
    await editor.page.reload();
    return ms;
  };
  const times = { activate: [], command: [] };
  for (let round = 0; round < TIMES; round++)
    for (const [step, all] of Object.entries(times)) all.push(await timeOf(step));
  await editor.close();
  return { activate: median(times.activate), command: median(times.command) };
}

const release = builtRelease();
help(release);
const [api, dir] = [await startApi(), folder()];
const others = [await packageNeighbour(stopwatch(dir))];
const [then, now] = [
  await inEditor(api, dir, others, release),
  await inEditor(api, dir, others, ROOT),
];
for (const [name, step, target] of [
  ['Activation beside plain Markdown, over the release', 'activate', 0.2],
  ['The first command, over the release', 'command', 1],
])
  report(
    name,
    now[step] / then[step],
    target,
    `${now[step].toFixed(0)} ms against ${then[step].toFixed(0)}`,
  );
await closeApis();
