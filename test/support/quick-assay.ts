import { main } from '../../src/terminal/main';
import { CLAUDE } from './api';
import { assay as builtAssay, outcome } from './assay';

/** Commands that only read and write files. */
const STARTS_NO_CLI =
  /^(report|result|override|search|merge|project|draft (list|show|save|apply|undo)|(skill|baseline) (?!suggest-tags|generate|.*--draft-from))\b/;

let turn = Promise.resolve();

/**
 * Like the `assay` of assay.ts, but a command that only reads and writes files runs in this process:
 * starting Node and loading the bundle would be nine tenths of its time.
 */
export function assay(api, cwd, args) {
  const list = Array.isArray(args) ? args : args.split(' ');
  if (!STARTS_NO_CLI.test(list.join(' ')) || list.includes('-')) return builtAssay(api, cwd, list);
  // A process has one folder and one environment, so commands take turns.
  const ended = turn.then(() => runHere(api.cli.env, cwd, ['--claude', CLAUDE, ...list]));
  turn = ended.catch(() => undefined);
  return ended;
}

async function runHere(env, cwd, args) {
  const written = { stdout: '', stderr: '' };
  const undo = [
    enter(cwd, env),
    ...Object.keys(written).map((name) =>
      shadow(process[name], { isTTY: false, write: (text) => ((written[name] += text), true) }),
    ),
    shadow(process.stdin, { isTTY: false }),
    ...['SIGINT', 'SIGTERM'].map((signal) => keepListeners(process, signal)),
    ...[process.stdout, process.stderr].map((stream) => keepListeners(stream, 'error')),
  ];
  try {
    return outcome(await main(args), written.stdout, written.stderr);
  } finally {
    for (const step of undo) step();
  }
}

// Each of these returns the function that puts things back.

function enter(cwd, env) {
  const before = [process.cwd(), { ...process.env }];
  process.chdir(cwd);
  // Changed in place, since os.homedir() does not see another object.
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env))
    if (value !== undefined) process.env[name] = value;
  return () => enter(...before);
}

function shadow(target, fields) {
  const before = Object.keys(fields).map((name) => [name, target[name]]);
  Object.assign(target, fields);
  return () => Object.assign(target, Object.fromEntries(before));
}

function keepListeners(emitter, event) {
  const before = emitter.listeners(event);
  return () => {
    for (const one of emitter.listeners(event)) if (!before.includes(one)) emitter.off(event, one);
  };
}
