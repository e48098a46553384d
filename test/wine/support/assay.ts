import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcome } from '../../support/assay';
import { folder, ROOT } from '../../support/files';
import { atTerminal } from '../../support/terminal';
import { NODE_EXE } from './packages';
import { windowsPath, WINE_ENV } from './wine';

/** The folder that the launcher reports in, and the arguments with which Wine starts it. */
function launch({ cwd, env }, args, atConsole = false) {
  const list = Array.isArray(args) ? args : args.split(' ');
  const request = {
    args: [windowsPath(join(ROOT, 'dist/assay.js')), ...list],
    cwd: windowsPath(cwd),
    env,
    atConsole,
  };
  const dir = folder({ 'request.json': request, stdout: '', stderr: '' });
  const launcher = join(ROOT, 'test/wine/support/launcher.cjs');
  return { dir, wineArgs: [NODE_EXE, windowsPath(launcher), windowsPath(dir)] };
}

/** Starts the built `assay` in node.exe. Arguments are split at spaces unless given as a list. */
export function startAssay(user, args) {
  const { dir, wineArgs } = launch(user, args);
  const read = (name) => readFileSync(join(dir, name), 'utf8');
  const options = { env: WINE_ENV, stdio: 'ignore' };
  const ended = once(spawn('wine', wineArgs, options), 'exit');
  return {
    ended: ended.then(([code]) => outcome(code, read('stdout'), read('stderr'))),
    /** Ends it as the Task Manager does, and none of its children. */
    kill: () => once(spawn('wine', ['taskkill', '/f', '/pid', read('pid')], options), 'exit'),
  };
}

export const assay = (user, args) => startAssay(user, args).ended;

/** What a command that has to succeed prints with `--json`. */
export async function assayJson(user, command, ...more) {
  const result = await assay(user, [...command.split(' '), ...more, '--json']);
  if (result.code === 0) return result.json;
  throw new Error(`assay ${command} exited with ${result.code}:\n${result.stderr}${result.stdout}`);
}

/** The built `assay` at a Windows console, which Wine draws in a pseudo-terminal. */
export const assayAtConsole = (user, args) =>
  atTerminal(['wine', ...launch(user, args, true).wineArgs], user.cwd, WINE_ENV);
