import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { groupBy } from '../../base/values';
import { z } from '../../base/zod';
import { parseJson } from '../../formats/json';
import { isInside, statOf } from '../../system/files';
import type { Library } from '../library';
import { readIfText } from '../source';

export interface Plugin {
  name: string;
  root: string;
  /** The places that its manifest or its marketplace names, besides the usual ones. */
  skills: string[];
  agents: string[];
}

const PLUGIN_FOLDER = '.claude-plugin';

const paths = z.union([z.string().transform((path) => [path]), z.array(z.string())]).catch([]);
const manifest = z.object({
  name: z.string().catch(''),
  source: z.string().optional().catch(undefined),
  skills: paths,
  agents: paths,
});
type Manifest = z.infer<typeof manifest>;
const marketplace = z.object({
  metadata: z.object({ pluginRoot: z.string() }).catch({ pluginRoot: '' }),
  plugins: z.array(manifest),
});

const install = z.object({ installPath: z.string(), projectPath: z.string().optional() });
const registry = z.object({
  plugins: z.record(z.string(), z.union([z.array(install), install]).catch([])),
});

async function readAs<T>(schema: z.ZodType<T>, ...path: string[]): Promise<T | undefined> {
  return schema.safeParse(parseJson((await readIfText(join(...path))) ?? '').value).data;
}

export async function pluginAt(root: string, listed?: Manifest): Promise<Plugin> {
  const all = [listed, await readAs(manifest, root, PLUGIN_FOLDER, 'plugin.json')];
  const named = (key: 'skills' | 'agents'): string[] =>
    all
      .flatMap((one) => one?.[key] ?? [])
      .map((path) => resolve(root, path))
      .filter((path) => isInside(root, path));
  const name = all.find((one) => one?.name)?.name ?? basename(root);
  return { name, root, skills: named('skills'), agents: named('agents') };
}

/** The plugins that a plugin.json or a marketplace.json declares, as far as they lie within `root`. */
export async function pluginsDeclaredIn(file: string, root: string): Promise<Plugin[]> {
  const home = dirname(dirname(file));
  if (basename(file) === 'plugin.json') return [await pluginAt(home)];
  const { metadata, plugins = [] } = (await readAs(marketplace, file)) ?? {};
  const local = plugins.flatMap((listed) => {
    const { source } = listed;
    if (source === undefined) return [];
    const dir = resolve(home, source.startsWith('.') ? '' : (metadata?.pluginRoot ?? ''), source);
    return isInside(root, dir) ? pluginAt(dir, listed) : [];
  });
  return Promise.all(local);
}

export const pluginCache = ({ claudeHome }: Library): string =>
  join(claudeHome, 'plugins', 'cache');

/** The version of each installed plugin that is in use here. Older ones stay in the cache for days. */
export async function installedPlugins(library: Library): Promise<Plugin[]> {
  const home = join(library.claudeHome, 'plugins');
  const found = await readAs(registry, home, 'installed_plugins.json');
  if (!found) return Promise.all((await newestCached(library)).map((root) => pluginAt(root)));
  const plugins = Object.entries(found.plugins).map(async ([id, installs]) => {
    const all = [installs].flat();
    const used =
      all.find(({ projectPath }) => projectPath && isInside(projectPath, library.folder)) ??
      all.find(({ projectPath }) => !projectPath);
    if (!used) return [];
    const [name = '', market = ''] = id.split('@');
    const shop = join(home, 'marketplaces', market, PLUGIN_FOLDER, 'marketplace.json');
    const listed = (await readAs(marketplace, shop))?.plugins.find((one) => one.name === name);
    const root = resolve(home, used.installPath.replace(/^~(?=[/\\])/, homedir()));
    return { ...(await pluginAt(root, listed)), name };
  });
  return (await Promise.all(plugins)).flat();
}

/** They lie at <marketplace>/<plugin>/<version>. */
async function newestCached(library: Library): Promise<string[]> {
  const cwd = pluginCache(library);
  const found = await glob('*/*/*', { cwd, onlyDirectories: true, expandDirectories: false });
  const versions = await Promise.all(
    found
      .map((path) => resolve(cwd, path))
      .map(async (dir) => ({ dir, time: (await statOf(dir))?.birthtimeMs ?? 0 })),
  );
  return groupBy(
    versions.sort((a, b) => b.time - a.time || b.dir.localeCompare(a.dir)),
    ({ dir }) => dirname(dir),
  ).flatMap(([newest]) => newest?.dir ?? []);
}

/** The folders that `${CLAUDE_PLUGIN_ROOT}` may stand for in this file, the nearest first. A manifest is optional. */
export async function pluginRootsOf(file: string): Promise<string[]> {
  const roots: string[] = [];
  for (let dir = dirname(resolve(file)); dir !== dirname(dir); dir = dirname(dir)) {
    if (await statOf(join(dir, PLUGIN_FOLDER))) return [...roots, dir];
    if (['skills', 'agents'].includes(basename(dir))) roots.push(dirname(dir));
  }
  return roots;
}
