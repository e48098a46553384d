import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { cliVersion } from '../claude/inspect';
import { type Cli, commandOf } from '../claude/launch';
import { installedClis } from '../claude/locate';
import { findGitBash } from '../system/windows';
import { type DoctorFinding, failed, ok, type Repair, warning } from './finding';

/** No install but the chosen one is started. */
export async function probeCli(
  cli: Cli,
  signal: AbortSignal,
  platform = process.platform,
): Promise<DoctorFinding[]> {
  const installs = await installsIn(cli.env, platform);
  const choices = installs.map((path): Repair => ({ action: 'choose_cli', path }));
  const found = await cliVersion(cli, signal).then(
    async (version) => ok(t`Claude Code ${version} starts as ${await commandOf(cli)}.`),
    (error: unknown) => failed(error, ...choices),
  );
  const isAmbiguous = basename(cli.command) === cli.command && installs.length > 1;
  const conflict = t`Claude Code is installed more than once, so a terminal and the editor may start different ones: ${listOf(installs)}.`;
  return [
    found,
    ...(isAmbiguous ? [warning('CLI_INSTALL_CONFLICT', conflict, ...choices)] : []),
    ...(platform === 'win32' ? [await gitBash(cli.env)] : []),
  ];
}

/** Links to one file are one install. An extension's copy is none to choose, since its path changes with each update. */
async function installsIn(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): Promise<string[]> {
  const byFile = new Map<string, string>();
  for (const path of await installedClis(env, platform)) {
    const file = await realpath(path);
    if (!byFile.has(file)) byFile.set(file, path);
  }
  return [...byFile.values()];
}

async function gitBash(env: NodeJS.ProcessEnv): Promise<DoctorFinding> {
  const path = await findGitBash(env);
  if (path) return ok(t`Git Bash is at ${path}.`);
  const message = t`Git Bash was not found, and an agent's commands and most hooks need it.`;
  const nextStep = t`Install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH.`;
  return failed(new AssayError('MISSING_GIT_BASH', message, nextStep));
}
