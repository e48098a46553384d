import { mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startApi } from '../../support/api';
import { write } from '../../support/files';
import { CLAUDE_EXE, NODE_EXE } from './packages';
import { DRIVE_C, windowsPath } from './wine';

const NPM = 'AppData/Roaming/npm';
const PACKAGED = 'node_modules/@anthropic-ai/claude-code/bin/claude.exe';
const batch = (...lines) => ['@echo off', ...lines, ''].join('\r\n');

/** The ways in which the CLI is installed: where its program is, and a batch file that starts it. */
const INSTALLS = {
  native: { program: '.local/bin/claude.exe' },
  npm: { program: `${NPM}/${PACKAGED}`, starts: `%~dp0${PACKAGED.replaceAll('/', '\\')}` },
  // We see through npm's batch file, but not through one of the user's own.
  wrapper: { program: `${NPM}/own/claude.exe`, starts: '%~dp0own\\claude.exe' },
};

/** Wine's own taskkill rejects /t, so the one that works ends the process without its children. */
const TASKKILLS = {
  working: 'C:\\windows\\system32\\taskkill.exe %1 %2 /f',
  failing: 'exit /b 1',
};

/**
 * A Windows user with a space and Chinese in the name of the home folder and of the project's, whose
 * CLI can reach only a simulator. `env` has the names that Windows gives: `Path`, and no `HOME`.
 */
export async function windowsUser(
  files = {},
  { install = 'npm', taskkill = 'working', ...apiOptions } = {},
) {
  const home = mkdtempSync(join(DRIVE_C, 'users', '小 明 '));
  const at = (path) => windowsPath(join(home, path));
  const cwd = join(home, '我的 技能');
  const { program, starts } = INSTALLS[install];
  for (const dir of [cwd, join(home, 'AppData/Local/Temp'), dirname(join(home, program))])
    mkdirSync(dir, { recursive: true });
  symlinkSync(CLAUDE_EXE, join(home, program));
  if (starts) write(home, { [`${NPM}/claude.cmd`]: batch(`"${starts}" %*`) });
  const tools = write(mkdtempSync(join(DRIVE_C, 'tools-')), {
    'taskkill.cmd': batch('echo %*>>%~dp0calls.txt', TASKKILLS[taskkill]),
    'calls.txt': '',
  });
  write(cwd, files);

  const api = await startApi({ ...apiOptions, home });
  const ofTheCli = Object.entries(api.cli.env).filter(([name]) =>
    /^(ANTHROPIC|CLAUDE_CODE|DISABLE)_/.test(name),
  );
  const path = [
    windowsPath(tools),
    'C:\\windows\\system32',
    windowsPath(dirname(NODE_EXE)),
    at(NPM),
  ];
  const env = {
    ...Object.fromEntries(ofTheCli),
    // The simulator refuses to pass on a request for any other host.
    HTTPS_PROXY: api.url,
    HTTP_PROXY: api.url,
    NO_PROXY: '127.0.0.1',
    Path: path.join(';'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD;.VBS;.JS',
    ComSpec: 'C:\\windows\\system32\\cmd.exe',
    SystemRoot: 'C:\\windows',
    USERPROFILE: windowsPath(home),
    APPDATA: at('AppData/Roaming'),
    LOCALAPPDATA: at('AppData/Local'),
    TEMP: at('AppData/Local/Temp'),
    TMP: at('AppData/Local/Temp'),
  };
  const taskkills = () => readFileSync(join(tools, 'calls.txt'), 'utf8').match(/.+/g) ?? [];
  return { api, home, cwd, env, temp: join(home, 'AppData/Local/Temp'), taskkills };
}
