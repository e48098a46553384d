import { powersOf } from '../../formats/native-skill';
import { membersOf } from '../../formats/surroundings/home';
import { gitBashPath } from '../../system/windows-paths';
import { pinnedSettings } from '../launch';
import type { Abilities } from '../providers/profile';
import { opensProject } from './instructions';
import { type AgentFolders, WATCHED_COMMANDS } from './permissions';
import { calledSkill, ownSkillsOf } from './plugin';
import type { AgentRequest, AgentSpec } from './spec';

export const PLANS_FOLDER = '.claude/plans';

/** What the CLI must put to us first. An `ask` rule beats a skill's allowed-tools. */
function questionsOf(spec: AgentSpec): string[] {
  const { home, powers, stopAtChoice, hosts = [] } = spec;
  const loaded = [...ownSkillsOf(spec), ...(home ? membersOf(home) : [])];
  const kinds = loaded.flatMap(({ content }) => powersOf(content));
  // The CLI cannot ask about inline shell, and refuses to load a skill whose command needs asking.
  const hasInlineShell = powers && kinds.some(({ kind }) => kind === 'inline shell');
  return [
    ...(hasInlineShell ? WATCHED_COMMANDS.map((command) => `Bash(${command}:*)`) : ['Bash']),
    ...(stopAtChoice ? ['Skill', 'Agent'] : opensProject(spec) ? ['Skill'] : []),
    // The CLI would fetch from the sites that it trusts without asking.
    ...(hosts.length > 0 ? ['WebFetch'] : []),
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
function unwritable(lent: readonly string[]): string[] {
  // Its rules have a Windows path as /c/Users.
  return lent.map((path) => `Edit(/${gitBashPath(path)}/**)`);
}

/** The settings file of one run: its permissions, its sandbox, and what it must not inherit. */
export function settingsOf(
  { spec, inherited, abilities, ...session }: AgentRequest,
  { work, lent, writable, hidden, readable, sandboxed, hosts }: AgentFolders,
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
      ...(calledSkill(spec) && { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' }),
    },
    disableBundledSkills: true,
    skillOverrides: { doctor: 'off', 'plugin-authoring': 'off' },
    disableSkillShellExecution: !spec.powers,
    autoMemoryEnabled: false,
    // Or else plans would be left in the user's home.
    plansDirectory: PLANS_FOLDER,
    // It would send the name of each host to Anthropic, whatever the provider.
    skipWebFetchPreflight: true,
    permissions: { ask: questionsOf(spec), deny: [...unreadable(abilities), ...unwritable(lent)] },
    ...(sandboxed && {
      sandbox: {
        enabled: true,
        failIfUnavailable: true,
        autoAllowBashIfSandboxed: false,
        allowUnsandboxedCommands: false,
        network: { allowedDomains: hosts },
        filesystem: {
          denyRead: hidden,
          allowRead: [work, ...lent, ...writable, ...readable],
          allowWrite: writable,
          denyWrite: lent,
        },
        credentials: { envVars: secrets.map((name) => ({ name, mode: 'deny' })) },
      },
    }),
  };
}
