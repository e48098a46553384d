import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isInside, statOf } from '../files';
import { onPath } from '../on-path';
import { outputOf } from '../process';
import { allowed, headOf, installOf, isSystem, venvFileOf } from './installs';

/** A program of the user's, with what it needs in order to run in a sandbox. */
export interface Program {
  path: string;
  readable: string[];
  env: Record<string, string>;
  /** It came from the system or a version manager, so it is no part of a project. */
  installed: boolean;
}

const SHIM = /^\s*exec "?([^"\n]*\b(?:pyenv|rbenv|nodenv|goenv|jenv|asdf))"? exec /m;
const MANAGERS: Record<string, string> = { mise: 'mise', rustup: 'rustup', 'volta-shim': 'volta' };

export async function homeOf(env: NodeJS.ProcessEnv): Promise<string> {
  const home = [env.HOME, env.USERPROFILE].find((dir) => dir && isAbsolute(dir)) ?? homedir();
  return realpath(home).catch(() => home);
}

/** Finds a program without running it. Only a version manager is run, to ask where a shim leads. */
export async function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
): Promise<Program | undefined> {
  const home = await homeOf(env);
  // A command cannot have a folder opened to it by naming a path.
  const named = isSystem(name) && (await statOf(name)) ? [name] : [];
  for (const found of isAbsolute(name) ? named : await onPath(name, env)) {
    const target = await behindShim(found, env);
    if (target === undefined || !(await statOf(target))) continue;
    const inVenv = (await statOf(venvFileOf(target))) !== undefined;
    const real = await realpath(target);
    // Some programs act on the name that they are called by.
    const path = inVenv || isSystem(target) ? target : real;
    const userBase = join(home, '.local');
    return {
      path,
      readable: await installOf(path, home),
      env: isInside(join(userBase, 'bin'), path) ? { PYTHONUSERBASE: userBase } : {},
      installed: target !== found || isSystem(found),
    };
  }
  return undefined;
}

/** The Node that runs this process. In VS Code it is Electron, which needs its whole folder. */
export async function ownNode(env: NodeJS.ProcessEnv): Promise<Program> {
  const [path, home] = await Promise.all([realpath(process.execPath), homeOf(env)]);
  const app = /^.*?\.app(?=\/)/.exec(path)?.[0] ?? dirname(path);
  const readable = await (process.versions.electron ? allowed([app], home) : installOf(path, home));
  return { path, readable, env: { ELECTRON_RUN_AS_NODE: '1' }, installed: true };
}

/** A shim needs the user's home and environment, so the sandbox gets the program behind it. */
async function behindShim(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const real = await realpath(path);
  // A snap starts a sandbox of its own, which cannot be done inside ours.
  if (basename(real) === 'snap') return undefined;
  if (process.platform === 'darwin' && path === '/usr/bin/python3') {
    // It is a stub, which opens a dialog when the developer tools are missing.
    const [tools] = (await outputOf('/usr/bin/xcode-select', ['-p'], env)) ?? [];
    return tools && join(tools, 'usr/bin/python3');
  }
  const linked = MANAGERS[basename(real)];
  const script = isShim(path) ? await headOf(path) : '';
  const manager = linked ? join(dirname(real), linked) : SHIM.exec(script)?.[1];
  if (manager === undefined) return path;
  // The shim knows where its manager keeps the versions, which need not be under this home.
  const [, variable, root] = /^export (\w+_ROOT)="(.+)"$/m.exec(script) ?? [];
  const managed = variable ? { ...env, [variable]: root } : env;
  const [target] = (await outputOf(manager, ['which', basename(path)], managed)) ?? [];
  return target && isAbsolute(target) && !isShim(target) ? target : undefined;
}

const isShim = (path: string): boolean => basename(dirname(path)) === 'shims';
