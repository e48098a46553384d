import { join } from 'node:path';
import { hashOf } from '../../base/hash';
import { memoised } from '../../base/memo';
import type { NativeSkill } from '../../claude/agent/spec';
import { isChoosable, nativeName } from '../../formats/native-skill';
import { fieldText, parseSkill } from '../../formats/skill';
import type { SkillHome } from '../../formats/surroundings/home';
import { SKILL, type SkillBody } from '../../workspace/asset-kinds';
import { readFrozenMeta } from '../../workspace/assets';
import type { HookSet } from '../../workspace/hook-set';
import { HOOKS_FOLDER, type Project, type ProjectConfig } from '../../workspace/projects/project';
import { type Rival, rivalsIn } from '../../workspace/projects/project-config';
import { type Files, readFolder } from '../../workspace/storage';

/** A variant as an agent gets it. */
export interface NativeVariant {
  skill: NativeSkill;
  /** It is loaded from the start, and not left for Claude to choose. */
  given: boolean;
  hooks?: HookSet | undefined;
  /** Set in a trigger test, which ends at Claude's choice: the skills offered beside it. */
  rivals?: NativeSkill[];
}

export function nativeOf(
  body: SkillBody,
  { name, type }: { name: string; type?: string | undefined },
  hooks?: HookSet,
): NativeVariant {
  if (body.place !== undefined)
    return {
      skill: { ...body, name: nativeName(body.place), type: 'instructions' },
      given: true,
      hooks,
    };
  const ownName = fieldText(parseSkill(body.content).value.fields, 'name');
  const isAgent = type === 'agent';
  return {
    skill: { ...body, name: nativeName(ownName ?? name), type: isAgent ? 'agent' : 'skill' },
    given: isAgent || !isChoosable(body.content),
    hooks,
  };
}

/** Undefined in prompt mode. */
export async function readNative(
  { dir, config }: Project,
  { local_path, hooks }: ProjectConfig['skills'][number],
): Promise<NativeVariant | undefined> {
  if (!config.agent) return undefined;
  const folder = join(dir, local_path);
  const set =
    hooks === undefined
      ? undefined
      : { name: hooks, files: await readFolder(join(folder, HOOKS_FOLDER)) };
  const native = nativeOf(await SKILL.read(folder), await readFrozenMeta(folder), set);
  const rivals = rivalsIn(config);
  return rivals ? asOffered(native, rivals) : native;
}

/** For a trigger test. An agent, too, is then left for Claude to choose. */
export function asOffered(native: NativeVariant, others: readonly Rival[]): NativeVariant {
  const rivals = others.map(({ name, type, front_matter }) => ({
    name,
    type,
    content: `${front_matter}Go ahead.`,
    files: {},
  }));
  return { ...native, given: false, rivals };
}

/** A mix of a skill's parts. It is given, since a run that never loaded it would measure nothing. */
export function asMix(native: NativeVariant, content: string): NativeVariant {
  return { ...native, skill: { ...native.skill, content }, given: true };
}

/** What a project keeps beside a frozen skill, for its hooks. */
export function hookFilesOf(native: NativeVariant | undefined): Files {
  const files = Object.entries(native?.hooks?.files ?? {});
  return Object.fromEntries(files.map(([path, data]) => [`${HOOKS_FOLDER}/${path}`, data]));
}

export const hashOfFiles = memoised((files: Record<string, Buffer>) => {
  const paths = Object.keys(files).sort();
  return hashOf(paths.map((path) => [path, files[path]?.toString('base64')]));
});

export const hashOfHome = ({ plugin, place, files }: SkillHome): string =>
  hashOf(plugin, place, hashOfFiles(files));

/** All that sets it apart beyond its prompt: the front matter, every file, and the hooks. */
export function hashOfNative({ skill, given, hooks }: NativeVariant): string {
  const { fields } = parseSkill(skill.content).value;
  return hashOf(
    fields,
    skill.type,
    given,
    hashOfFiles(skill.files),
    hooks && hashOfFiles(hooks.files),
    ...(skill.place === undefined ? [] : [skill.place]),
  );
}
