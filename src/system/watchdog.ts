import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import type { Writable } from 'node:stream';

// Each line on stdin is the whole list of what to clean up. Stdin closes when we die, however we die.
const SCRIPT = `
let seen = '';
process.stdin.setEncoding('utf8');
process.stdin.on('data', (text) => (seen = (seen + text).split('\\n').slice(-2).join('\\n')));
process.stdin.on('close', () => {
  for (const ward of JSON.parse(seen.split('\\n')[0] || '[]').reverse()) {
    try {
      if (typeof ward === 'string') require('fs').rmSync(ward, { recursive: true, force: true });
      else if (process.platform !== 'win32') process.kill(-ward, 'SIGKILL');
      else if (require('child_process').spawnSync('taskkill', ['/pid', String(ward), '/t', '/f']).status !== 0) process.kill(ward);
    } catch {}
  }
});`;

/** One child often follows another, and starting a watchdog costs as much as three calls. */
const LINGER_MS = 5000;

const wards = new Set<number | string>();
let watchdog: ChildProcessByStdio<Writable, null, null> | undefined;
let dismissal: NodeJS.Timeout | undefined;

/**
 * Has a process group (by id) ended, or a scratch folder (by path) removed, should this process
 * die first. A busy CLI would otherwise go on sending paid requests for minutes.
 * Returns the function that lifts the guard.
 */
export function guard(ward: number | string): () => void {
  wards.add(ward);
  report();
  return () => {
    wards.delete(ward);
    report();
  };
}

function report(): void {
  watchdog ??= startWatchdog();
  watchdog.stdin.write(`${JSON.stringify([...wards])}\n`);
  clearTimeout(dismissal);
  if (wards.size === 0) dismissal = setTimeout(dismiss, LINGER_MS).unref();
}

function dismiss(): void {
  watchdog?.stdin.end();
  watchdog = undefined;
}

function startWatchdog(): NonNullable<typeof watchdog> {
  const child = spawn(process.execPath, ['-e', SCRIPT], {
    cwd: tmpdir(),
    // In VS Code, execPath is Electron.
    env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  const forget = (): void => {
    if (watchdog === child) watchdog = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  child.stdin.on('error', forget);
  return child;
}
