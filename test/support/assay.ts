import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CLAUDE } from './api';
import { filesIn, readJson, ROOT } from './files';

export const outcome = (code, stdout, stderr) => ({
  code,
  stdout,
  stderr,
  get json() {
    return JSON.parse(stdout);
  },
});

/**
 * Starts the built `assay` in `cwd`. Arguments are split at spaces unless given as a list.
 * `wrapper` is a command to run it under.
 */
export function startAssay(api, cwd, args, wrapper = [], input = '') {
  const list = Array.isArray(args) ? args : args.split(' ');
  const [command, ...start] = [...wrapper, process.execPath, join(ROOT, 'dist/assay.js')];
  const child = spawn(command, [...start, '--claude', CLAUDE, ...list], {
    cwd,
    env: api.cli.env,
  });
  child.stdin.on('error', () => undefined).end(input);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => outcome(code, stdout, stderr),
  );
  return { child, ended };
}

export const assay = (api, cwd, args) => startAssay(api, cwd, args).ended;

/** The folder of the only project in `cwd`'s workspace. */
export function projectDir(cwd) {
  const projects = join(cwd, 'workspace/projects');
  return join(projects, readdirSync(projects)[0]);
}

export function resultsIn(cwd) {
  const dir = projectDir(cwd);
  return filesIn(dir)
    .filter((path) => /^results\/.+\/.+\.json$/.test(path))
    .map((path) => ({ path: join(dir, path), ...readJson(dir, path) }));
}

export function logIn(cwd) {
  const logs = join(cwd, 'workspace/logs');
  return filesIn(logs)
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(logs, name), 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line));
}
