import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { type Hook, writeHookFile } from '../formats/hooks/read';
import { builtFile } from '../system/dist';
import { namesIn, statOf } from '../system/files';
import { ownNode } from '../system/sandbox/programs';
import type { HookSet } from '../workspace/hook-set';
import { requireSandbox } from './confined';
import { HOOKS_FILE, jsonFile, MANIFEST, ROOT } from './layout';
import { readyFiles, readyIn } from './ready';
import { hookLines, hooksIn, scriptsIn } from './set';

export interface HookPlace {
  /** The plugin goes below it. The model must not be able to write there. */
  dir: string;
  /** Where the CLI starts. */
  work: string;
  env: NodeJS.ProcessEnv;
  /** The user has accepted that code runs bare where there is no sandbox. */
  unsandboxed: boolean;
}

export interface InstalledHooks {
  pluginDir: string;
  /** To be added to the CLI's environment. */
  env: Record<string, string>;
}

/** Writes a set as a plugin for one run. Throws SANDBOX_FAILED when it needs one and there is none. */
export async function installHooks(set: HookSet, place: HookPlace): Promise<InstalledHooks> {
  const ready = readyIn(set);
  if (ready?.command) await requireSandbox(place.env, place.unsandboxed);
  await mkdir(place.dir, { recursive: true });
  const pluginDir = await mkdtemp(resolve(place.dir, 'hooks-'));
  const manifest = { [MANIFEST]: jsonFile({ name: 'hooks' }) };
  if (!ready) {
    await writeAll(pluginDir, { ...ownFiles(set), ...manifest });
    return { pluginDir, env: {} };
  }
  const node = await ownNode(place.env);
  const tmp = join(pluginDir, 'tmp');
  const { unsandboxed } = place;
  const confined = {
    module: builtFile('confined.js'),
    work: resolve(place.work),
    tmp,
    unsandboxed,
  };
  await mkdir(tmp);
  await writeAll(pluginDir, { ...readyFiles(ready, { node: node.path, confined }), ...manifest });
  return { pluginDir, env: process.versions.electron ? node.env : {} };
}

/** Writes a set as a plugin to ship, into a new or empty folder, and gives its files' paths. */
export async function exportHooks(set: HookSet, dir: string): Promise<string[]> {
  if ((await statOf(dir))?.isFile() || (await namesIn(dir)).length > 0)
    throw new AssayError('BAD_USAGE', `${dir} is not an empty folder.`, 'Name a new one.');
  const ready = readyIn(set);
  const words = set.name.toLowerCase().match(/[a-z\d]+/g) ?? ['hooks'];
  const name = words.join('-');
  const manifest = { name, version: '1.0.0', description: hookLines(set).join('; ') };
  const files = { [MANIFEST]: jsonFile(manifest), ...(ready ? readyFiles(ready) : ownFiles(set)) };
  await writeAll(dir, files);
  return Object.keys(files);
}

function ownFiles(set: HookSet): HookSet['files'] {
  const scripts = scriptsIn(set);
  const readsRoot = Object.entries(scripts).some(
    ([path, bytes]) =>
      path.startsWith('plugin/') &&
      !/\.(json|md)$/.test(path) &&
      bytes.includes('CLAUDE_PLUGIN_ROOT'),
  );
  const hooks = hooksIn(set).map((hook) => (readsRoot ? withOwnRoot(hook) : hook));
  return { ...scripts, [HOOKS_FILE]: writeHookFile(hooks) };
}

/** A script that finds its helpers by the variable must get the folder that its plugin is copied to. */
function withOwnRoot(hook: Hook): Hook {
  const { handler } = hook;
  if (handler.type !== 'command' || handler.shell === 'powershell') return hook;
  const setting = `CLAUDE_PLUGIN_ROOT=${ROOT}/plugin`;
  if (handler.args) {
    const args = [setting, handler.command, ...handler.args];
    return process.platform === 'win32'
      ? hook
      : { ...hook, handler: { ...handler, command: 'env', args } };
  }
  const rest = handler.command
    .replaceAll(`${ROOT}/plugin`, () => '$CLAUDE_PLUGIN_ROOT')
    .replaceAll(`${ROOT}/project`, () => '$CLAUDE_PLUGIN_ROOT/../project');
  return { ...hook, handler: { ...handler, command: `export "${setting}"; ${rest}` } };
}

async function writeAll(dir: string, files: HookSet['files']): Promise<void> {
  for (const [path, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), bytes, { mode: path.endsWith('.json') ? 0o644 : 0o755 });
  }
}
