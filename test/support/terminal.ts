import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { CLAUDE, closeLater } from './api';
import { ROOT, until } from './files';
import { descendantsOf } from './process-tree';

const RELAY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** The built `assay` in a real pseudo-terminal. */
export function assayAtTerminal(api, cwd, args) {
  const command = [process.execPath, join(ROOT, 'dist/assay.js'), '--claude', CLAUDE, ...args];
  return atTerminal(command, cwd, api.cli.env);
}

export function atTerminal(command, cwd, env) {
  const child = spawn('python3', ['-c', RELAY, ...command], {
    cwd,
    env: { ...env, TERM: 'xterm' },
  });
  let [screen, read] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const ended = once(child, 'close').then(([code]) => code);
  return closeLater({
    ended,
    type: (text) => child.stdin.write(text),
    /** Waits for the text, after all that has been seen so far. */
    see: async (text) => {
      await until(() => screen.includes(text, read)).catch(() => {
        throw new Error(`No "${text}" in:\n${screen.slice(read)}`);
      });
      read = screen.indexOf(text, read) + text.length;
    },
    kill: () => process.kill(descendantsOf(child.pid)[0], 'SIGKILL'),
    close: () => child.kill('SIGKILL'),
  });
}
