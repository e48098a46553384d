import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { unique } from '../../base/values';
import type { NativeSkill } from '../../claude/agent/spec';
import { writeHookFile } from '../../formats/hooks/read';
import { powersOf } from '../../formats/native-skill';
import {
  membersOf,
  PLUGIN_HOOKS,
  pluginHooksOf,
  type SkillHome,
} from '../../formats/surroundings/home';
import { hookLines, isSandboxed } from '../../hooks/set';
import { textOf } from '../../library/skill-files';
import type { HookSet } from '../../workspace/hook-set';
import type { Design } from '../design';
import { hashOfFiles } from './native';

/** What a variant brings that runs on this machine or grants a tool. */
export interface Grant {
  line: string;
  /** `own` to the skill, which can be tested without it, or else a hook of the variant. */
  own: boolean;
  /** It runs outside any sandbox, as Claude Code would run it. */
  unconfined: boolean;
  /** The files that it may run. */
  files: Record<string, Buffer>;
}

export function hookSetsOf({ variants }: Pick<Design, 'variants'>): HookSet[] {
  return unique(variants.flatMap(({ native }) => native?.hooks ?? []));
}

export function grantsOf(design: Design): Grant[] {
  if (design.skipExec) return grantsIn([], hookSetsOf(design));
  // Claude Code runs nothing that stands in a CLAUDE.md.
  const skills = design.variants
    .flatMap(({ native }) => native?.skill ?? [])
    .filter(({ type }) => type !== 'instructions');
  const homes = design.agent ? unique(design.variants.flatMap(({ home }) => home ?? [])) : [];
  return grantsIn(skills, hookSetsOf(design), homes);
}

/** The links that lead to files which git does not vouch for. */
export function outsideLinksOf({ variants }: Design): string[] {
  const links = variants.flatMap(({ home }) => Object.entries(home?.outside ?? {}));
  return unique(
    links.map(([link, target]) => oneLine(t`${target}, to which ${link} is a link`, Infinity)),
  ).sort();
}

function grantsOfHome(home: SkillHome): Grant[] {
  const { plugin: name = '', files } = home;
  const hooks = pluginHooksOf(home);
  const lines =
    hooks.length > 0 ? hookLines({ name, files: { [PLUGIN_HOOKS]: writeHookFile(hooks) } }) : [];
  return [
    ...grantsIn(
      membersOf(home).map((member) => ({ ...member, files })),
      [],
    ),
    ...lines.map((line) => ({ line: `${name}, ${line}`, own: true, unconfined: true, files })),
  ];
}

/** In an order of their own, so that the same grants always have the same digest. */
export function grantsIn(
  skills: readonly Omit<NativeSkill, 'type'>[],
  hooks: readonly HookSet[],
  homes: readonly SkillHome[] = [],
): Grant[] {
  const all = [
    ...homes.flatMap(grantsOfHome),
    ...skills.flatMap(({ name, content, files }) =>
      powersOf(content).map(({ kind, text }) => ({
        line: `${name}, ${kind}: ${oneLine(text.trim().replaceAll('\n', ' ⏎ '), Infinity)}`,
        own: true,
        unconfined: kind === 'hooks',
        files: kind === 'allowed-tools' ? {} : files,
      })),
    ),
    ...hooks.flatMap((set) =>
      hookLines(set).map((line) => ({
        line: `${oneLine(set.name)}, ${line}`,
        own: false,
        unconfined: !isSandboxed(set),
        files: set.files,
      })),
    ),
  ];
  const keyed = new Map(all.map((grant) => [keyOf(grant), grant]));
  return [...keyed.keys()].sort().flatMap((key) => keyed.get(key) ?? []);
}

export const keyOf = ({ line, files }: Grant): string => `${line} ${hashOfFiles(files)}`;

/** Each grant, and the text of each file that one may run. */
export function listingOfGrants(grants: readonly Grant[]): string[] {
  const files = grants.flatMap(({ files }) =>
    Object.entries(files)
      .filter(([path]) => !/\.(md|txt)$/i.test(path))
      .map(([path, data]) => `--- ${path}\n${textOf(data) ?? t`(not text)`}`),
  );
  return [...grants.map(({ line }) => `=== ${line}`), ...unique(files)];
}
