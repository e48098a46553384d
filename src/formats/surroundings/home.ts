import { posix } from 'node:path';
import { memoised } from '../../base/memo';
import { decodeText } from '../decode';
import { type Hook, readHookFile } from '../hooks/read';
import { nativeName, type SkillType } from '../native-skill';
import { fieldText, parseSkill } from '../skill';

/** What a skill has around it where it lives: its plugin's shared files, other skills, agents and hooks. */
export interface SkillHome {
  /** The plugin's name, when it is one. */
  plugin?: string | undefined;
  /** The skill's own folder. Of that, `files` holds only what is a link there. */
  place?: string | undefined;
  files: Record<string, Buffer>;
  /** Where those of `files` really lie that git does not vouch for. They need the user's consent. */
  outside: Record<string, string>;
}

/** Another skill, an agent or a command, which Claude Code loads. */
export interface HomeMember {
  path: string;
  name: string;
  kind: Exclude<SkillType, 'instructions'> | 'command';
  content: string;
}

export const PLUGIN_HOOKS = 'hooks/hooks.json';
/** Claude Code would act on these by itself: they set its agent or style, or start programs. */
const ACTED_ON =
  /^(\.[^/]*\.json$|\.claude-plugin\/|settings\.json$|(monitors|output-styles|themes|workflows)\/|hooks\/hooks\.json$)/i;

export function kindOfMember(path: string): HomeMember['kind'] | undefined {
  if (/(^|\/)skill\.md$/i.test(path)) return 'skill';
  if (/^(\.claude\/)?agents\/.+\.md$/i.test(path)) return 'agent';
  return /^commands\/.+\.md$/i.test(path) ? 'command' : undefined;
}

/** Read off the files each time, since a frozen home may have been edited, and consent must cover all that loads. */
export const membersOf = memoised(({ files }: SkillHome): HomeMember[] =>
  Object.entries(files).flatMap(([path, data]) => {
    const kind = kindOfMember(path);
    if (!kind) return [];
    const content = decodeText(data).value;
    const byPlace = kind === 'skill' ? posix.basename(posix.dirname(path)) : posix.parse(path).name;
    const name = nativeName(fieldText(parseSkill(content).value.fields, 'name') ?? byPlace);
    return { path, name, kind, content };
  }),
);

/** The files that are only there to be read or run. */
export function sharedFilesOf({ files }: SkillHome): [path: string, data: Buffer][] {
  return Object.entries(files).filter(
    ([path]) => path === posix.normalize(path) && !kindOfMember(path) && !ACTED_ON.test(path),
  );
}

export function pluginHooksOf({ files }: SkillHome): Hook[] {
  const file = files[PLUGIN_HOOKS];
  return file ? readHookFile(file).value : [];
}

/** The same surroundings with nothing of the skill itself, for the control or for a skill that has none of its own. */
export const withoutOwnFiles = memoised((home: SkillHome): SkillHome => {
  const others = <T>(byPath: Record<string, T>): Record<string, T> =>
    Object.fromEntries(
      Object.entries(byPath).filter(([path]) => !home.place || !path.startsWith(`${home.place}/`)),
    );
  return { ...home, files: others(home.files), outside: others(home.outside) };
});
