import { realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { unique } from '../../base/values';
import { namesIn, outermost } from '../../system/files';
import { onPath } from '../../system/on-path';
import { findProgram, homeOf } from '../../system/sandbox/programs';
import { openSandbox } from '../../system/sandbox/sandbox';

/** What an agent's commands may see of this machine. */
export interface MachineBounds {
  hidden: string[];
  /** Within the hidden folders: interpreters that the user has installed. */
  readable: string[];
}

/** What programs need on Linux. Every other folder at the root may hold the user's files. */
const SYSTEM = /^(usr|s?bin|lib(x?32|64)?|etc|opt|nix|snap|proc|sys|dev|lost\+found|\..*)$/;
const PERSONAL_ON_MACOS = ['/Users', '/Volumes', '/private/tmp'];
const PROGRAMS = ['node', 'npm', 'python3', 'git'];

/** The sandbox covers these while a command runs, and a killed one leaves them as empty files. */
export const PLACEHOLDERS =
  '.bash_profile .bashrc .claude .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc'.split(
    ' ',
  );

export async function boundsOf(env: NodeJS.ProcessEnv): Promise<MachineBounds> {
  const general =
    process.platform === 'linux'
      ? (await namesIn(sep)).filter((name) => !SYSTEM.test(name)).map((name) => join(sep, name))
      : PERSONAL_ON_MACOS;
  const own = [
    await homeOf(env),
    await realpath(tmpdir()),
    process.cwd(),
    env.CLAUDE_CONFIG_DIR ?? sep,
  ];
  const hidden = outermost([...general, ...own].filter((path) => path !== sep));
  const programs = await Promise.all(
    PROGRAMS.map((name) => findProgram(name, env).catch(() => undefined)),
  );
  return { hidden, readable: unique(programs.flatMap((program) => program?.readable ?? [])) };
}

/** Why the CLI's sandbox cannot start here, with the remedy. Undefined when it can. */
export async function whyNoSandbox(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { name, why } = await openSandbox(env);
  if (!name) return why;
  return name === 'bubblewrap' && (await onPath('socat', env)).length === 0
    ? 'socat is not installed. Install it, for example with "sudo apt-get install socat".'
    : undefined;
}
