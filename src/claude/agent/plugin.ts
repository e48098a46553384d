import { join, posix } from 'node:path';
import { readHooks, writeHookFile } from '../../formats/hooks/read';
import { nativeText } from '../../formats/native-skill';
import { parseSkill, withFields } from '../../formats/skill';
import {
  kindOfMember,
  membersOf,
  PLUGIN_HOOKS,
  pluginHooksOf,
  sharedFilesOf,
} from '../../formats/surroundings/home';
import { UNLISTED } from '../../system/file-tree';
import type { FileEntry } from '../../system/snapshot';
import { type AgentSpec, type NativeSkill, pluginNameOf } from './spec';

/** Where a skill's own files lie in the plugin. */
export function folderOfSkill({ type, name }: NativeSkill, { home }: AgentSpec): string {
  return type === 'agent' ? `resources/${name}` : (home?.place ?? `skills/${name}`);
}

export const ownSkillsOf = ({ skills, given }: AgentSpec): NativeSkill[] => [
  ...skills,
  ...(given && given.type !== 'instructions' ? [given] : []),
];

/** All the files of the plugin at `dir`, which holds the skills of a run and their home. */
export function pluginFiles(dir: string, spec: AgentSpec): FileEntry[] {
  const { home, powers } = spec;
  const own = ownSkillsOf(spec);
  const files: FileEntry[] = [
    ...(home ? sharedFilesOf(home) : []),
    ...(home ? membersOf(home) : []).map(({ path, name, kind, content }): FileEntry => [
      kind === 'agent' ? `agents/${name}.md` : path,
      nativeText(content, name, powers),
    ]),
    ...own.flatMap((skill) => filesOf(skill, dir, spec)),
  ];
  // The CLI looks only one folder deep.
  const deep = files
    .flatMap(([path]) => (kindOfMember(path) === 'skill' ? posix.dirname(path) : []))
    .filter((folder) => posix.dirname(folder) !== 'skills');
  const manifest = {
    name: pluginNameOf(spec),
    ...(deep.length > 0 && { skills: deep.map((one) => `./${one}`) }),
  };
  // It does not run the hooks in a plugin agent's front matter.
  const ofAgents = own
    .filter(({ type }) => type === 'agent')
    .flatMap(({ content }) => readHooks(parseSkill(content).value.fields.hooks ?? {}).value);
  const hooks = powers ? [...(home ? pluginHooksOf(home) : []), ...ofAgents] : [];
  return [
    ...files,
    ['.claude-plugin/plugin.json', JSON.stringify(manifest)],
    ...(hooks.length > 0 ? [[PLUGIN_HOOKS, writeHookFile(hooks)] satisfies FileEntry] : []),
  ];
}

function filesOf(skill: NativeSkill, dir: string, spec: AgentSpec): FileEntry[] {
  const folder = folderOfSkill(skill, spec);
  const own = Object.entries(skill.files)
    .filter(([path]) => !UNLISTED.test(path) && !/(^|\/)skill\.md$|\\/i.test(path))
    .map(([path, data]): FileEntry => [`${folder}/${path}`, data]);
  const loaded = nativeText(skill.content, skill.name, spec.powers);
  // Called by name, a skill that forks could not ask about its tools, nor show its steps.
  const text = skill === spec.given ? withFields(loaded, { context: undefined }) : loaded;
  if (skill.type === 'skill') return [...own, [`${folder}/SKILL.md`, text]];

  // The CLI tells a skill where its folder is, but not an agent.
  const where =
    own.length > 0
      ? `\n\nThe files that these instructions link to are in ${join(dir, folder)}.`
      : '';
  return [...own, [`agents/${skill.name}.md`, text + where]];
}

/** The skill that the first message calls by its slash command, if any. */
export function calledSkill(
  spec: AgentSpec,
): { name: string; folder: string; content: string } | undefined {
  const { given, home, calls } = spec;
  if (given?.type === 'skill') return { ...given, folder: folderOfSkill(given, spec) };
  const other =
    home && membersOf(home).find(({ name, kind }) => name === calls && kind !== 'agent');
  return other && { ...other, folder: posix.dirname(other.path) };
}
