import { sep } from 'node:path';
import { powersOf } from '../../formats/native-skill';
import { pinnedSettings } from '../launch';
import type { Abilities } from '../providers/profile';
import { type AgentFolders, WATCHED_COMMANDS } from './permissions';
import type { AgentRequest, AgentSpec } from './spec';

/** What the CLI must put to us first. An `ask` rule beats a skill's allowed-tools. */
function questionsOf({ skills, given, powers, stopAtChoice }: AgentSpec): string[] {
  const kinds = [...skills, ...(given ? [given] : [])].flatMap(({ content }) => powersOf(content));
  // The CLI cannot ask about inline shell, and refuses to load a skill whose command needs asking.
  const hasInlineShell = powers && kinds.some(({ kind }) => kind === 'inline shell');
  return [
    ...(hasInlineShell ? WATCHED_COMMANDS.map((command) => `Bash(${command}:*)`) : ['Bash']),
    ...(stopAtChoice ? ['Skill', 'Agent'] : []),
  ];
}

/** Reading one of these would send the model what it refuses, and end the run. */
function unreadable({ images = true, pdf = true }: Abilities): string[] {
  const endings = [
    ...(images ? [] : ['png', 'jpg', 'jpeg', 'gif', 'webp']),
    ...(pdf ? [] : ['pdf']),
  ];
  return endings.map((ending) => `Read(//**/*.${ending})`);
}

/** The CLI would let an agent write to any folder that is added for it to read. */
function unwritable({ site }: AgentSpec): string[] {
  // Its rules have a Windows path as /c/Users.
  const path = site?.evidence.replaceAll(sep, '/').replace(/^(\w):/, '/$1');
  return path ? [`Edit(/${path}/**)`] : [];
}

/** The settings file of one run: its permissions, its sandbox, and what it must not inherit. */
export function settingsOf(
  { spec, inherited, abilities, ...session }: AgentRequest,
  { work, lent, hidden, readable, sandboxed }: AgentFolders,
  secrets: string[],
): object {
  const pinned = pinnedSettings(session);
  return {
    ...inherited.settings,
    ...pinned,
    env: {
      ...pinned.env,
      // Giving up in the middle would waste the turns already paid for.
      CLAUDE_CODE_MAX_RETRIES: '6',
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // A slash command cannot be sent verbatim, and an @path in it would attach that file.
      ...(spec.given?.type === 'skill' && { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' }),
    },
    disableBundledSkills: true,
    skillOverrides: { doctor: 'off', 'plugin-authoring': 'off' },
    disableSkillShellExecution: !spec.powers,
    autoMemoryEnabled: false,
    permissions: { ask: questionsOf(spec), deny: [...unreadable(abilities), ...unwritable(spec)] },
    ...(sandboxed && {
      sandbox: {
        enabled: true,
        failIfUnavailable: true,
        autoAllowBashIfSandboxed: false,
        allowUnsandboxedCommands: false,
        network: { allowedDomains: [] },
        filesystem: {
          denyRead: hidden,
          allowRead: [work, ...lent, ...readable],
          denyWrite: lent.slice(0, -1),
        },
        credentials: { envVars: secrets.map((name) => ({ name, mode: 'deny' })) },
      },
    }),
  };
}
