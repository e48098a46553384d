import { isAbsolute, join } from 'node:path';
import semverRcompare from 'semver/functions/rcompare.js';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { namesIn } from '../system/files';
import { onPath } from '../system/on-path';
import { homeOf } from '../system/sandbox/programs';
import { callError } from './errors';

/** The CLI's command when the user has set no path. Only this one is looked for. */
export const DEFAULT_COMMAND = 'claude';
export const OFFICIAL_EXTENSION = 'anthropic.claude-code';

/** An editor keeps each version of an extension in a folder such as `anthropic.claude-code-2.1.358-linux-x64`. */
const EXTENSION_FOLDER = /^anthropic\.claude-code-(\d+\.\d+\.\d+)(-|$)/i;
const EDITORS = [
  '.vscode',
  '.vscode-insiders',
  '.vscode-server',
  '.vscode-server-insiders',
  '.vscode-oss',
  '.cursor',
  '.cursor-server',
  '.windsurf',
  '.local/share/code-server',
];

/** The CLI to start when no path is set. Ask at each start, since an extension's update removes its old copy. */
export async function locateCli(
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): Promise<string> {
  const path = (await installedClis(env, platform))[0] ?? (await extensionCli(env));
  if (path) return path;
  const folders = listOf(await installFolders(env, platform), Infinity);
  throw new AssayError(
    'CLI_NOT_FOUND',
    t`The Claude Code CLI was not found. It is not on the PATH, in ${folders}, or inside an editor's Claude Code extension.`,
    callError('CLI_NOT_FOUND').nextStep,
  );
}

/** Those on the PATH, then those that an installer left off it. None is started. */
export async function installedClis(
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): Promise<string[]> {
  const offPath = await clisIn(await installFolders(env, platform));
  return [...(await onPath(DEFAULT_COMMAND, env)), ...offPath];
}

/** Where the native installer, the older local install, npm, WinGet and Homebrew put it. */
async function installFolders(env: NodeJS.ProcessEnv, platform: string): Promise<string[]> {
  const home = await homeOf(env);
  const own = [join(home, '.local/bin'), join(home, '.claude/local')];
  if (platform === 'win32') {
    const { APPDATA = join(home, 'AppData/Roaming'), LOCALAPPDATA = join(home, 'AppData/Local') } =
      env;
    return [...own, join(APPDATA, 'npm'), join(LOCALAPPDATA, 'Microsoft/WinGet/Links')];
  }
  const usual =
    platform === 'darwin' ? ['/opt/homebrew', '/usr/local'] : ['/home/linuxbrew/.linuxbrew'];
  const homebrew = env.HOMEBREW_PREFIX ? [env.HOMEBREW_PREFIX] : usual;
  return [...own, ...[join(home, '.npm-global'), ...homebrew].map((dir) => join(dir, 'bin'))];
}

/** The copy inside the newest version of the official extension, in any editor. */
async function extensionCli(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const home = await homeOf(env);
  const usual = EDITORS.map((editor) => join(home, editor, 'extensions'));
  const copies: { version: string; dir: string }[] = [];
  for (const extensions of [env.VSCODE_EXTENSIONS ?? '', ...usual].filter(isAbsolute)) {
    for (const name of await namesIn(extensions).catch(() => [])) {
      const version = EXTENSION_FOLDER.exec(name)?.[1];
      if (version) copies.push({ version, dir: join(extensions, name, 'resources/native-binary') });
    }
  }
  copies.sort((a, b) => semverRcompare(a.version, b.version, { loose: true }));
  return (await clisIn(copies.map(({ dir }) => dir)))[0];
}

async function clisIn(folders: readonly string[]): Promise<string[]> {
  return (await Promise.all(folders.map((PATH) => onPath(DEFAULT_COMMAND, { PATH })))).flat();
}
