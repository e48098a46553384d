import { join } from 'node:path';
import {
  downloadAndUnzipVSCode,
  resolveCliPathFromVSCodeExecutablePath,
} from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { _electron } from 'playwright-core';
import { ROOT } from '../../support/files';

const DISPLAY = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR'];

/** Desktop VS Code, downloaded by @vscode/test-electron and driven through Electron. */
export async function launchDesktop({
  folder,
  profileArgs,
  editorArgs,
  installArgs,
  env,
  viewport,
  locale,
}) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(
      'No editor can be started: there is no display. Run "xvfb-run -a npm test", or install micromamba to use code-server.',
    );
  }
  const executablePath = await downloadAndUnzipVSCode({
    version: '1.114.0',
    cachePath: join(ROOT, 'node_modules/.cache/vscode'),
  }).catch((cause) => {
    throw new Error(
      'VS Code could not be downloaded. On Linux, install micromamba and Chromium to use code-server instead.',
      { cause },
    );
  });
  const display = Object.entries(process.env).filter(([name]) => DISPLAY.includes(name));
  const fullEnv = { ...env, ...Object.fromEntries(display) };
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  if (installArgs.length > 0) {
    const install = spawn.sync(cli, [...profileArgs, ...sandbox, ...installArgs], {
      env: fullEnv,
      encoding: 'utf8',
    });
    if (install.status !== 0)
      throw new Error(`The extension could not be installed: ${install.stderr}`);
  }

  const quiet = [
    '--disable-updates',
    '--skip-welcome',
    '--skip-release-notes',
    '--use-inmemory-secretstorage',
  ];
  // Without this, VS Code would read the login shell's environment, and the keys in it.
  const args = [
    ...profileArgs,
    ...sandbox,
    ...quiet,
    '--force-disable-user-env',
    ...editorArgs,
    ...(locale ? ['--locale', locale] : []),
    folder ?? '--new-window',
  ];
  const app = await _electron.launch({ executablePath, args, env: fullEnv });
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  return { page, close: () => app.close() };
}
