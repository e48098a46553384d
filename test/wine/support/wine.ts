import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { folder, write } from '../../support/files';

const LINKER = 'x86_64-w64-mingw32-ld';
const NEEDS = [
  { name: 'Wine', programs: ['wine', 'wineserver'], packages: 'wine wine64' },
  { name: "mingw's binutils", programs: [LINKER], packages: 'binutils-mingw-w64-x86-64' },
  { name: 'Python', programs: ['python3'], packages: 'python3' },
];

const prefix = folder();

/** All that Wine is told. It passes its environment on to Windows programs. */
export const WINE_ENV = {
  PATH: process.env.PATH,
  HOME: folder(),
  // Wine reads the names of files in the locale's encoding.
  LANG: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // It would offer to download Mono and Gecko, and add entries to the desktop's menus.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
};

export const DRIVE_C = join(prefix, 'drive_c');

/** A path of this system, as a Windows program sees it. */
export const windowsPath = (path) =>
  (path.startsWith(DRIVE_C) ? `C:${path.slice(DRIVE_C.length)}` : `Z:${path}`).replaceAll(
    '/',
    '\\',
  );

/** What has to be installed first, in words. Undefined when nothing has. */
export function whatIsMissing() {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    return 'These tests need Linux on x64.';
  const missing = NEEDS.filter(({ programs }) =>
    programs.some((name) => !which.sync(name, { nothrow: true })),
  );
  if (missing.length === 0) return undefined;
  return [
    `These tests need programs that are not installed: ${missing.map(({ name }) => name).join(', ')}.`,
    `On Debian, run: apt-get install ${missing.map(({ packages }) => packages).join(' ')}`,
  ].join('\n');
}

/** Never with a pipe: a service that Wine starts on the way would hold it open. */
const run = (command, args, output = 'ignore') =>
  execFileSync(command, args, { env: WINE_ENV, stdio: ['ignore', output, 'ignore'] });

/** Makes a Windows 10 of its own in a scratch folder. */
export function startWine() {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  // Before the scratch folders are removed.
  process.prependListener('exit', () => {
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env: WINE_ENV });
  });
  run('wineserver', ['--persistent']);
  run('wine', ['wineboot', '--init']);
  run('wine', ['winecfg', '-v', 'win10']);

  // The CLI imports this function, which Wine 8 has only under its older name.
  write(prefix, { 'random.def': 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' });
  const library = join(DRIVE_C, 'windows/system32/bcryptprimitives.dll');
  run(LINKER, ['--shared', '--entry=0', '--output', library, join(prefix, 'random.def')]);
}

/** How many processes of this name are running in it. */
export function countRunning(name) {
  const file = join(prefix, 'processes.txt');
  const output = openSync(file, 'w');
  run('wine', ['wmic', 'process', 'get', 'name'], output);
  closeSync(output);
  const names = readFileSync(file, 'utf16le').split(/\s+/);
  if (!names.includes('wmic.exe')) throw new Error(`wmic listed only: ${names.join(' ')}`);
  return names.filter((one) => one === name).length;
}
