import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { escapePath, glob } from 'tinyglobby';
import { nativeName } from '../../formats/native-skill';
import { UNLISTED } from '../../system/file-tree';
import { isInside, portablePath, statOf } from '../../system/files';
import { repositoryOf } from '../baselines/baseline-files';
import { type Plugin, pluginAt, pluginRootsOf } from '../discovery/plugins';
import type { Library } from '../library';
import { isSkillFile } from '../skill-files';
/** Where a skill lives. All paths are real ones. */
export interface SkillPlace {
  /** Its folder, or its file when it shares a folder with others. */
  own: string;
  hasFolder: boolean;
  /** Nothing outside this comes with it. */
  root: string;
  /** Where `root` lies in the home. */
  prefix: string;
  repository: string;
  plugin: Plugin | undefined;
}

export async function placeOfSkill(library: Library, file: string): Promise<SkillPlace> {
  const dir = await realpath(dirname(file));
  const hasFolder = isSkillFile(basename(file));
  const real = join(dir, basename(file));
  const repository = await repositoryOf(dir);
  const roots = await pluginRootsOf(real);
  const has = async (root: string | undefined, path: string): Promise<boolean> =>
    root !== undefined && (await statOf(join(root, path))) !== undefined;

  // A marketplace's plugins need no manifest of their own.
  const declared = (await has(roots.at(-1), '.claude-plugin/plugin.json'))
    ? roots.at(-1)
    : (await has(roots.at(-1), '.claude-plugin'))
      ? roots[0]
      : undefined;
  const opened = await realpath(library.folder).catch(() => library.folder);
  const isOpened = isInside(opened, dir) && !isInside(opened, library.claudeHome);
  const project = (await has(repository, '.git')) ? repository : isOpened ? opened : undefined;
  const root =
    declared ?? project ?? (hasFolder && basename(dirname(dir)) === 'skills' ? dirname(dir) : dir);
  return {
    own: hasFolder ? dir : real,
    hasFolder,
    root,
    prefix:
      root === dir ? `skills/${nativeName(basename(dir))}` : (declared ?? project) ? '' : 'skills',
    repository: project === repository ? repository : root,
    plugin: declared ? await pluginAt(declared) : undefined,
  };
}

/** The files of the other skills, agents and commands that live there. */
export async function neighboursOf({
  own,
  root,
  hasFolder,
  plugin,
}: SkillPlace): Promise<string[]> {
  const folderOf = (path: string): string => escapePath(portablePath(root, path) || '.');
  const parent = hasFolder ? dirname(own) : dirname(dirname(own));
  const patterns = plugin
    ? [
        'skills/**/SKILL.md',
        '{agents,commands}/**/*.md',
        ...plugin.skills.map((path) => `${folderOf(path)}/{,*/}SKILL.md`),
      ]
    : [
        '{,.claude/}{skills/*/SKILL.md,agents/*.md}',
        ...(isInside(root, parent) ? [`${folderOf(parent)}/*/SKILL.md`] : []),
      ];
  const found = await glob(patterns, {
    cwd: root,
    absolute: true,
    followSymbolicLinks: false,
    ignore: ['**/{node_modules,evals,fixtures}'],
  });
  return found
    .map((path) => resolve(path))
    .filter((path) => !isInside(own, path))
    .sort();
}

/** The links among a skill's own files. */
export async function linksBelow(dir: string): Promise<string[]> {
  const [links, folders] = [[] as string[], [dir]];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (UNLISTED.test(`${entry.name}/`) || entry.name === 'evals') continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isSymbolicLink() && !isSkillFile(entry.name))
        links.push(join(folder, entry.name));
    }
  }
  return links;
}
