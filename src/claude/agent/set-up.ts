import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { withoutSecrets } from '../../base/secrets';
import { unique } from '../../base/values';
import { SKILL_FOLDER } from '../../formats/checks/on-work';
import { quotedForShell } from '../../formats/shell';
import { membersOf } from '../../formats/surroundings/home';
import { isLoopback } from '../../formats/surroundings/hosts';
import { outermost } from '../../system/files';
import { type FileEntry, layDown, type Snapshot } from '../../system/snapshot';
import { gitBashPath, withAlias } from '../../system/windows-paths';
import type { ApiMessage } from '../../workspace/projects/conversation';
import { type Cli, streamingArgs, userLine } from '../launch';
import { PLACEHOLDERS } from './bounds';
import { configFolderFor } from './config-folder';
import { asApiMessages, expandedCommand, sessionFileOf } from './exchange';
import {
  AS_A_PROJECT,
  type InstructedFolder,
  layInstructions,
  opensProject,
  WITHOUT_SWITCHES,
} from './instructions';
import type { AgentFolders } from './permissions';
import { calledSkill, folderOfSkill, ownSkillsOf, pluginFiles } from './plugin';
import { settingsOf } from './settings';
import {
  type AgentHooks,
  type AgentRequest,
  type AgentSpec,
  PLUGIN,
  pluginNameOf,
  type WorkSite,
} from './spec';
import { StandInCommands } from './stand-ins/commands';
import { serverArgs } from './stand-ins/servers';

/** A message of the user's: as a line for the CLI, and as the model then gets it. */
export interface AgentMessage {
  line: string;
  asSent: string;
}

/** One run's folders, and how to start the CLI in them. */
export interface AgentSetup {
  cli: Cli;
  args: string[];
  agentFolders: AgentFolders;
  hooks: AgentHooks | undefined;
  commands: StandInCommands | undefined;
  instructed: InstructedFolder | undefined;
  /** What the CLI starts from: the folder, the conversation so far, and the first message. */
  before: Snapshot;
  history: ApiMessage[];
  opening: AgentMessage;
  /** A text as the transcript may hold it: without the run's own paths, and without secrets. */
  clean: (text: string) => string;
}

const TOOLS = ['Read', 'Write', 'Edit', 'NotebookEdit', 'Glob', 'Grep', 'Skill', 'Agent'];
const READING_TOOLS = ['Read', 'Glob', 'Grep'];
/** Commands get these of the user's variables, and no others. */
const HARMLESS_VARIABLE =
  /^(PATH|PATHEXT|HOME|USER(NAME|PROFILE)?|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TE?MP(DIR)?|PWD|SystemRoot|ComSpec|(LOCAL)?APPDATA|(https?|all|no)_proxy|VIRTUAL_ENV|(JAVA|CARGO|RUSTUP)_HOME|GOROOT|GIT_CONFIG_GLOBAL|\w+ENV_ROOT)$/i;

export async function setUpAgent(
  cli: Cli,
  dir: string,
  request: AgentRequest,
): Promise<AgentSetup> {
  const { spec, bounds, inherited } = request;
  // The CLI compares real paths, and on macOS the temporary folder is behind a link.
  const root = await realpath(dir);
  const { site, home, standIns = [], hosts = [] } = spec;
  const work = site?.work ?? join(root, 'work');
  const tmp = join(root, 'tmp');
  const plugin = join(root, PLUGIN);
  const own = ownSkillsOf(spec);
  const folders = own.map((skill) => join(plugin, folderOfSkill(skill, spec)));
  const git = join(root, 'git');
  const resumed = spec.user?.resume();
  const history = resumed?.messages ?? asApiMessages(spec.history ?? []);

  await mkdir(tmp);
  await layDown(work, spec.fill ? [] : spec.files);
  const filled = await spec.fill?.(work);
  const found = filled?.files ?? spec.files;
  const instructed = opensProject(spec)
    ? await layInstructions(spec, { work, found, isCheckout: Boolean(filled?.hidden.length) })
    : undefined;
  await layDown(git, gitSettings(git, [...(instructed?.laid.keys() ?? [])]));
  await layDown(plugin, pluginFiles(plugin, spec));
  await Promise.all(folders.map((folder) => mkdir(folder, { recursive: true })));
  const hooks = await spec.hooks?.({ dir: join(root, 'hooks'), work });
  const commands = await StandInCommands.install(root, standIns);

  // Without these a skill cannot read its own files.
  const added = spec.stopAtChoice
    ? []
    : [...(home ? [plugin] : folders), ...(filled?.readable ?? [])];
  const agentFolders = {
    hidden: outermost([...bounds.hidden, ...(filled?.hidden ?? [])]),
    readable: bounds.readable,
    work,
    lent: unique([
      ...folders,
      ...added,
      ...(site ? [site.evidence, site.gitDir] : []),
      git,
      ...(commands ? [commands.programs] : []),
    ]),
    writable: [tmp, ...(commands ? [commands.calls] : [])],
    sandboxed: spec.bash === 'sandboxed',
    standIns: commands?.names ?? [],
    hosts,
    skills:
      instructed &&
      [...own, ...(home ? membersOf(home) : [])].flatMap(({ name }) => [
        name,
        `${pluginNameOf(spec)}:${name}`,
      ]),
  };
  const users = { ...cli.env, ...inherited.env };
  const secrets = Object.keys(users).filter(
    (name) => /^[a-z_]\w*$/i.test(name) && !HARMLESS_VARIABLE.test(name),
  );
  const prelude = preludeOf(spec, secrets, {
    programs: [...(commands ? [commands.programs] : []), ...(filled?.programs ?? [])],
    pythonPath: (filled?.pythonPath ?? []).map((folder) => join(work, folder)),
  });
  const [settingsFile, envFile, historyFile] = [
    join(root, 'a.json'),
    join(root, 'env.sh'),
    join(root, 'h.jsonl'),
  ];
  const settings = { ...settingsOf(request, agentFolders, secrets), ...instructed?.settings };
  await writeFile(settingsFile, JSON.stringify(settings));
  await writeFile(envFile, prelude);
  if (history.length > 0) await writeFile(historyFile, sessionFileOf(history));

  const env = {
    ...users,
    ...hooks?.env,
    ...(instructed && WITHOUT_SWITCHES),
    GIT_CONFIG_GLOBAL: join(git, 'config'),
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    // A conversation is kept in the user's folder between its turns.
    ...(!request.thread && {
      CLAUDE_CONFIG_DIR: await configFolderFor(users, join(root, 'config')),
    }),
    CLAUDE_ENV_FILE: prelude ? envFile : undefined,
  };
  const pluginName = pluginNameOf(spec);
  // The longest first.
  const aliases: [text: string, alias: string][] = [
    ...folders.map((folder): [string, string] => [folder, SKILL_FOLDER]),
    ...(hooks ? [[hooks.pluginDir, '<hooks>'] satisfies [string, string]] : []),
    [join(work, '/'), ''],
    [work, '.'],
    [root, '..'],
    ...own.map(({ name }): [string, string] => [`${pluginName}:${name}`, `${PLUGIN}:${name}`]),
  ];
  return {
    cli: { ...cli, env },
    agentFolders,
    hooks,
    commands,
    instructed,
    history,
    before: instructed?.files ?? found,
    opening: resumed ? plainly(resumed.input) : openingOf(request, plugin),
    args: [
      ...streamingArgs(cli, request),
      instructed ? AS_A_PROJECT : '--restricted',
      ...['--include-hook-events', '--settings', settingsFile],
      ...['--permission-mode', 'acceptEdits', '--permission-prompt-tool', 'stdio'],
      `--tools=${toolsOf(spec).join(',')}`,
      ...serverArgs(standIns),
      ...(history.length > 0 ? ['--resume', historyFile] : []),
      ...(site ? await siteArgs(site, root) : []),
      ...['--max-turns', String(spec.maxTurns)],
      // For the meter. With --max-budget-usd the agent would be told its budget, as in no real use.
      ...(request.thread ? [] : ['--include-partial-messages']),
      ...[plugin, ...(hooks ? [hooks.pluginDir] : [])].flatMap((path) => ['--plugin-dir', path]),
      ...added.map((folder) => `--add-dir=${folder}`),
      ...(spec.given?.type === 'agent' ? ['--agent', `${pluginName}:${spec.given.name}`] : []),
    ],
    clean: (text) => {
      const aliased = aliases.reduce((rest, [path, alias]) => withAlias(rest, path, alias), text);
      return withoutSecrets(aliased, env);
    },
  };
}

export const plainly = (text: string): AgentMessage => ({ line: userLine(text), asSent: text });

function openingOf({ spec, input }: AgentRequest, plugin: string): AgentMessage {
  const skill = calledSkill(spec);
  if (!skill) return plainly(input);
  return {
    line: userLine(`/${pluginNameOf(spec)}:${skill.name} ${input}`, { client_composed: false }),
    asSent: expandedCommand(skill, input, plugin),
  };
}

/** What the shell runs before each command. On the CLI's own PATH, a stand-in for git would take its calls too. */
function preludeOf(
  { bash, hosts = [] }: AgentSpec,
  secrets: string[],
  { programs, pythonPath }: Record<'programs' | 'pythonPath', string[]>,
): string {
  const lines = [
    ...(bash === 'bare' ? secrets.map((name) => `unset ${name}`) : []),
    ...(programs.length > 0
      ? [`export PATH=${programs.map(gitBashPath).map(quotedForShell).join(':')}:"$PATH"`]
      : []),
    ...(pythonPath.length > 0
      ? [`export PYTHONPATH=${quotedForShell(pythonPath.join(delimiter))}`]
      : []),
    // This machine is reached only through the sandbox's proxy.
    ...(bash === 'sandboxed' && hosts.some(isLoopback) ? ['unset NO_PROXY no_proxy'] : []),
  ];
  return lines.map((line) => `${line}\n`).join('');
}

function toolsOf({ site, bash, hosts = [], user }: AgentSpec): string[] {
  if (site?.readOnly) return READING_TOOLS;
  return [
    ...TOOLS,
    ...(bash === 'off' ? [] : ['Bash']),
    ...(hosts.length > 0 ? ['WebFetch'] : []),
    ...(user?.canBeAsked ? ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'] : []),
  ];
}

async function siteArgs({ briefing, evidence }: WorkSite, root: string): Promise<string[]> {
  const file = join(root, 'briefing');
  await writeFile(file, briefing);
  return ['--append-system-prompt-file', file, `--add-dir=${evidence}`];
}

/** Without these, no commit has an author, and `git add -A` trips over the sandbox's placeholders and what we have `laid`. */
function gitSettings(dir: string, laid: readonly string[]): FileEntry[] {
  const ignore = JSON.stringify(join(dir, 'ignore'));
  const config = `[user]\nname = User\nemail = user@example.com\n[init]\ndefaultBranch = main\n[core]\nexcludesFile = ${ignore}\n`;
  return [
    ['config', config],
    [
      'ignore',
      [...PLACEHOLDERS, ...laid].map((name) => `/${name.replace(/[*?[]/g, '\\$&')}\n`).join(''),
    ],
  ];
}
