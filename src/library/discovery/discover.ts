import { realpath } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import pMap from 'p-map';
import { glob } from 'tinyglobby';
import { t } from '../../base/l10n';
import { isInstructionFile } from '../../formats/instructions/places';
import { isInside, portablePath, realPathInside } from '../../system/files';
import { type Broken, READ_AT_ONCE } from '../../workspace/storage';
import type { Library } from '../library';
import { installedPlugins, type Plugin, pluginsDeclaredIn } from './plugins';
import { instructionsSetAside, type SetAside, setAsideBy } from './set-aside';
import { MOST_FOLDERS, walk } from './walk';

/** Where a skill lives. `library` is for those that follow no file. */
type SkillPlace = 'folder' | 'personal' | 'plugin' | 'library';

export interface SkillLocation {
  place: SkillPlace;
  /** Its plugin, or else the folder that holds it and others like it. */
  group?: string | undefined;
  /** It comes with a plugin that the user has installed, and so is not theirs to mend. */
  isInstalled?: boolean;
  /** Claude Code would not load it from where it lies, so its name gives way to one that it would. */
  isUnloaded?: boolean;
  setAside?: SetAside | undefined;
}

export interface Discovery {
  files: Map<string, SkillLocation>;
  /** The open folders that were too large to search to the end. */
  cutShort: Broken[];
}

type Found = [file: string, where: SkillLocation];

const SKILL_FILES = ['skills/*/SKILL.md', 'skills/*/*/SKILL.md'];
const AGENT_FILES = ['agents/*.md', 'agents/*/*.md'];
const COMMAND_FILES = ['commands/**/*.md'];
const INSTRUCTION_FILES = ['{,.claude/}{CLAUDE,AGENTS}.md', '.claude/rules/**/*.md'];
const IGNORE = ['**/node_modules/**', '**/README.md'];

const MANIFEST = /[/\\]\.claude-plugin[/\\](plugin|marketplace)\.json$/;
/** In other letters, the name counts only where skills are kept: docs/skill.md is a page about one. */
const SKILL = /[/\\](SKILL\.md|skills[/\\].+[/\\][Ss][Kk][Ii][Ll][Ll]\.[Mm][Dd])$/;
const IN_CLAUDE_FOLDER = /[/\\]\.claude[/\\](agents|commands)[/\\].*(?<!README)\.md$/;
const PROSE = /(?<![/\\]README)\.md$/i;

async function find(cwd: string, patterns: string[]): Promise<string[]> {
  const found = await glob(patterns, {
    cwd,
    ignore: IGNORE,
    caseSensitiveMatch: false,
    expandDirectories: false,
  });
  return found.sort().map((path) => resolve(cwd, path));
}

/** Every skill, agent and command in the open folders, in `~/.claude` and in installed plugins, and the open folders' instructions. */
export async function discoverSkills(library: Library): Promise<Discovery> {
  const { folder, otherFolders = [], claudeHome, workspace } = library;
  const [personal, installed, ...opened] = await Promise.all([
    inClaudeFolder(claudeHome, 'personal'),
    installedPlugins(library).then((plugins) => Promise.all(plugins.map(inInstalled))),
    ...[folder, ...otherFolders].map((root) => inOpenFolder(library, root)),
  ]);
  const own = await withoutAliases(opened.flatMap(({ found }) => found));
  const all = [...own, ...personal, ...installed.flat()];
  return {
    files: new Map(all.filter(([file]) => !isInside(workspace.root, file))),
    cutShort: opened.flatMap(({ cutShort }) => cutShort),
  };
}

/** Claude Code loads these whatever git says of them, and follows links to them. */
async function inClaudeFolder(dir: string, place: SkillPlace): Promise<Found[]> {
  const [skills, commands] = await Promise.all([
    find(dir, [...SKILL_FILES, ...AGENT_FILES]),
    find(dir, COMMAND_FILES),
  ]);
  const groupOf = (file: string): string =>
    `${place === 'personal' ? '~/' : ''}.claude/${portablePath(dir, file).replace(/\/.*/, '')}`;
  return [
    ...skills.map((file): Found => [file, { place, group: groupOf(file) }]),
    // A skill takes the place of a command with its name.
    ...commands.map((file): Found => [file, { place, group: groupOf(file), isUnloaded: true }]),
  ];
}

async function inInstalled({ name, root, skills, agents }: Plugin): Promise<Found[]> {
  const files = await Promise.all([
    find(root, ['SKILL.md', ...SKILL_FILES, ...AGENT_FILES]),
    ...skills.map((dir) => find(dir, ['SKILL.md', '*/SKILL.md'])),
    ...agents.map((path) => (PROSE.test(path) ? Promise.resolve([path]) : find(path, ['*.md']))),
  ]);
  return files.flat().map((file) => [file, { place: 'plugin', group: name, isInstalled: true }]);
}

async function inOpenFolder(
  { workspace, claudeHome }: Library,
  root: string,
): Promise<{ found: Found[]; cutShort: Broken[] }> {
  const isWanted = (path: string): boolean => PROSE.test(path) || MANIFEST.test(path);
  const [loaded, { files, links, isWhole }] = await Promise.all([
    inClaudeFolder(join(root, '.claude'), 'folder'),
    walk(root, isWanted, [workspace.root, claudeHome]),
  ]);
  const declared = files.filter((file) => MANIFEST.test(file));
  const plugins = (await Promise.all(declared.map((file) => pluginsDeclaredIn(file, root)))).flat();
  const [pluginOf, isAgent] = [pluginFinder(plugins), agentTest(plugins)];

  const linked: string[] = [];
  for (const link of links.filter((path) => SKILL.test(path)))
    if (await realPathInside(root, link)) linked.push(link);
  const skills = [...files.filter((file) => SKILL.test(file)), ...linked];
  const skillFolders = new Set(skills.map((file) => dirname(file)));
  const others = files.filter(
    (file) => (IN_CLAUDE_FOLDER.test(file) || isAgent(file)) && !isInstructionFile(file),
  );
  // An AGENTS.md in a skill's folder is part of that skill.
  const instructions = (await instructionsAmong(root, files, links)).filter(
    (file) => !foldersAbove(file).some((dir) => dir !== root && skillFolders.has(dir)),
  );

  const describe = (file: string): Found => {
    const [path, plugin] = [portablePath(root, file), pluginOf(file)];
    const parent = foldersAbove(dirname(file)).find((dir) => skillFolders.has(dir));
    const setAside = setAsideBy(path, parent && portablePath(root, parent));
    if (plugin) return [file, { place: 'plugin', group: plugin.name, setAside }];
    return [file, { place: 'folder', group: folderGroup(path, root), setAside, isUnloaded: true }];
  };
  const problem = t`Only the first ${MOST_FOLDERS.toLocaleString('en')} folders of ${root} were searched for skills. Open a smaller folder to see the rest.`;
  return {
    found: [
      ...loaded,
      ...[...skills, ...others].map(describe),
      ...instructions.map((file): Found => [
        file,
        { place: 'folder', setAside: instructionsSetAside(portablePath(root, file)) },
      ]),
    ],
    cutShort: isWhole ? [] : [{ dir: root, problem }],
  };
}

/** Those at the top count whatever git says of them. A file comes before the links to it. */
async function instructionsAmong(
  root: string,
  files: string[],
  links: string[],
): Promise<string[]> {
  const inside: string[] = [];
  for (const file of [...files, ...(await find(root, INSTRUCTION_FILES)), ...links])
    if (isInstructionFile(file) && (await realPathInside(root, file))) inside.push(file);
  return inside;
}

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  const dir = dirname(path);
  return dir === path ? [] : [dir, ...foldersAbove(dir)];
}

/** Several plugins of a marketplace may share one root, each naming its own skills. */
function pluginFinder(plugins: readonly Plugin[]): (file: string) => Plugin | undefined {
  const homes = new Map<string, Plugin>();
  for (const plugin of plugins)
    for (const name of ['SKILL.md', 'skills', 'agents']) homes.set(join(plugin.root, name), plugin);
  for (const plugin of plugins)
    for (const path of [...plugin.skills, ...plugin.agents]) homes.set(path, plugin);
  return (file) => homes.get([file, ...foldersAbove(file)].find((path) => homes.has(path)) ?? '');
}

function agentTest(plugins: readonly Plugin[]): (file: string) => boolean {
  const homes = new Set(plugins.flatMap(({ root, agents }) => [join(root, 'agents'), ...agents]));
  return (file) =>
    PROSE.test(file) &&
    [file, dirname(file), dirname(dirname(file))].some((path) => homes.has(path));
}

/** Up to the `skills` folder and one subject below it, so that a skill's own sub-skills stay with it. */
function folderGroup(path: string, root: string): string {
  const holder = posix.dirname(path).replace(SKILL.test(`/${path}`) ? /\/?[^/]+$/ : /$/, '');
  return (/^(.*?\b)?skills(\/[^/]+)?(?=\/|$)/.exec(holder)?.[0] ?? holder) || basename(root);
}

/** A file that several links lead to is listed once, where it was met first. */
async function withoutAliases(found: readonly Found[]): Promise<Found[]> {
  const real = await pMap(found, ([file]) => realpath(file).catch(() => file), READ_AT_ONCE);
  const seen = new Set<string | undefined>();
  return found.filter((_, index) => seen.size < seen.add(real[index]).size);
}

/** The skills in a folder that the user asked to import: its own, or else all those below it. */
export async function skillsBelow(dir: string): Promise<string[]> {
  const own = await find(dir, ['SKILL.md']);
  if (own.length > 0) return own;
  const patterns = [
    '**/SKILL.md',
    '**/agents/**/*.md',
    '.claude/**/SKILL.md',
    '.claude/agents/**/*.md',
  ];
  const found = await find(dir, patterns);
  const skillFolders = found
    .filter((file) => /skill\.md$/i.test(file))
    .map((file) => dirname(file));
  // A skill's own agents/ folder is part of that skill.
  const separate = found.filter(
    (file) => /skill\.md$/i.test(file) || !skillFolders.some((folder) => isInside(folder, file)),
  );
  return separate.length > 0 ? separate : find(dir, ['*.{md,txt}']);
}
