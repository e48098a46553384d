import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import which from 'which';

const onPath = (name) => which.sync(name, { nothrow: true });
/** Chromium without the browser's own windows, which nobody would see. It is used where it is there. */
const SHELL = 'chromium-headless-shell';

/** Installs it where that takes no password. */
export function findChromium() {
  const found =
    process.env.CHROMIUM ??
    ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);
  if (found) return found;
  if (process.getuid?.() !== 0 || !onPath('apt-get')) {
    throw new Error(
      'Chromium is missing. Run "sudo apt-get install chromium", or set CHROMIUM to its path.',
    );
  }
  console.log('Installing Chromium with apt-get');
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync('apt-get', ['update', '-qq'], { stdio: 'inherit', env });
  // What Chromium recommends is over a hundred more packages, of which only the fonts are of use here.
  const packages = ['--no-install-recommends', 'chromium', SHELL, 'fonts-liberation'];
  execFileSync('apt-get', ['install', '-y', '-qq', ...packages], { stdio: 'inherit', env });
  return which.sync('chromium');
}

/** A browser that can reach only this machine. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(SHELL) ?? findChromium(),
    args: [
      ...['background-networking', 'component-update', 'sync', 'quic', 'gpu'].map(
        (name) => `--disable-${name}`,
      ),
      '--no-first-run',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
