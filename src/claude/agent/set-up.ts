import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withoutSecrets } from '../../base/secrets';
import { SKILL_FOLDER } from '../../formats/checks/on-work';
import { nativeText } from '../../formats/native-skill';
import { parseSkill, withFields } from '../../formats/skill';
import { UNLISTED } from '../../system/file-tree';
import { type FileEntry, layDown } from '../../system/snapshot';
import { type Cli, streamingArgs } from '../launch';
import { PLACEHOLDERS } from './bounds';
import type { AgentFolders } from './permissions';
import { settingsOf } from './settings';
import {
  type AgentHooks,
  type AgentRequest,
  type AgentSpec,
  type NativeSkill,
  PLUGIN,
  type WorkSite,
} from './spec';

/** One run's folders, and how to start the CLI in them. */
export interface AgentSetup {
  cli: Cli;
  args: string[];
  agentFolders: AgentFolders;
  hooks: AgentHooks | undefined;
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
  const { site } = spec;
  const work = site?.work ?? join(root, 'work');
  const tmp = join(root, 'tmp');
  const plugin = join(root, PLUGIN);
  const skills = [...spec.skills, ...(spec.given ? [spec.given] : [])];
  const folders = skills.map((skill) => join(plugin, folderOf(skill)));
  const git = join(root, 'git');
  await mkdir(tmp);
  await layDown(git, gitSettings(git));
  await layDown(work, spec.files);
  await layDown(plugin, [
    ['.claude-plugin/plugin.json', JSON.stringify({ name: PLUGIN })],
    ...skills.flatMap((skill) => filesOf(skill, plugin, spec)),
  ]);
  await Promise.all(folders.map((folder) => mkdir(folder, { recursive: true })));
  const hooks = await spec.hooks?.({ dir: join(root, 'hooks'), work });

  const agentFolders = {
    ...bounds,
    work,
    lent: [...folders, ...(site ? [site.evidence, site.gitDir] : []), git, tmp],
    sandboxed: spec.bash === 'sandboxed',
  };
  const users = { ...cli.env, ...inherited.env };
  const secrets = Object.keys(users).filter(
    (name) => /^[a-z_]\w*$/i.test(name) && !HARMLESS_VARIABLE.test(name),
  );
  const [settingsFile, envFile] = [join(root, 'a.json'), join(root, 'env.sh')];
  await writeFile(settingsFile, JSON.stringify(settingsOf(request, agentFolders, secrets)));
  await writeFile(envFile, secrets.map((name) => `unset ${name}\n`).join(''));
  const env = {
    ...users,
    ...hooks?.env,
    GIT_CONFIG_GLOBAL: join(git, 'config'),
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    CLAUDE_ENV_FILE: spec.bash === 'bare' ? envFile : undefined,
  };
  // The longest first.
  const aliases: [path: string, alias: string][] = [
    ...folders.map((folder): [string, string] => [folder, SKILL_FOLDER]),
    ...(hooks ? [[hooks.pluginDir, '<hooks>'] satisfies [string, string]] : []),
    [join(work, '/'), ''],
    [work, '.'],
    [root, '..'],
  ];
  return {
    cli: { ...cli, env },
    agentFolders,
    hooks,
    args: [
      ...streamingArgs(cli, request),
      ...['--restricted', '--include-hook-events', '--settings', settingsFile],
      ...['--permission-mode', 'acceptEdits', '--permission-prompt-tool', 'stdio'],
      `--tools=${toolsOf(spec).join(',')}`,
      ...(site ? await siteArgs(site, root) : []),
      ...['--max-turns', String(spec.maxTurns)],
      // For the meter. With --max-budget-usd the agent would be told its budget, as in no real use.
      ...(request.thread ? [] : ['--include-partial-messages']),
      ...[plugin, ...(hooks ? [hooks.pluginDir] : [])].flatMap((path) => ['--plugin-dir', path]),
      // Without this a skill cannot read its own files.
      ...(spec.stopAtChoice ? [] : folders).map((folder) => `--add-dir=${folder}`),
      ...(spec.given?.type === 'agent' ? ['--agent', `${PLUGIN}:${spec.given.name}`] : []),
    ],
    clean: (text) => {
      const aliased = aliases.reduce((rest, [path, alias]) => rest.replaceAll(path, alias), text);
      return withoutSecrets(aliased, env);
    },
  };
}

function toolsOf({ site, bash }: AgentSpec): string[] {
  return site?.readOnly ? READING_TOOLS : [...TOOLS, ...(bash === 'off' ? [] : ['Bash'])];
}

async function siteArgs({ briefing, evidence }: WorkSite, root: string): Promise<string[]> {
  const file = join(root, 'briefing');
  await writeFile(file, briefing);
  return ['--append-system-prompt-file', file, `--add-dir=${evidence}`];
}

/** Without these, no commit has an author, and `git add -A` trips over the sandbox's placeholders. */
function gitSettings(dir: string): FileEntry[] {
  const ignore = JSON.stringify(join(dir, 'ignore'));
  const config = `[user]\nname = User\nemail = user@example.com\n[init]\ndefaultBranch = main\n[core]\nexcludesFile = ${ignore}\n`;
  return [
    ['config', config],
    ['ignore', PLACEHOLDERS.map((name) => `/${name}\n`).join('')],
  ];
}

const folderOf = ({ type, name }: NativeSkill): string =>
  `${type === 'agent' ? 'resources' : 'skills'}/${name}`;

function filesOf(skill: NativeSkill, plugin: string, { powers, given }: AgentSpec): FileEntry[] {
  const folder = folderOf(skill);
  const own = Object.entries(skill.files)
    .filter(([path]) => !UNLISTED.test(path) && !/(^|\/)skill\.md$|\\/i.test(path))
    .map(([path, data]): FileEntry => [`${folder}/${path}`, data]);
  const loaded = nativeText(skill.content, skill.name, powers);
  // Called by name, a skill that forks could not ask about its tools, nor show its steps.
  const text = skill === given ? withFields(loaded, { context: undefined }) : loaded;
  if (skill.type === 'skill') return [...own, [`${folder}/SKILL.md`, text]];

  // The CLI tells a skill where its folder is, but not an agent. Nor does it run a plugin agent's hooks.
  const where =
    own.length > 0
      ? `\n\nThe files that these instructions link to are in ${join(plugin, folder)}.`
      : '';
  const hooks = powers ? parseSkill(skill.content).value.fields.hooks : undefined;
  return [
    ...own,
    [`agents/${skill.name}.md`, text + where],
    ['hooks/hooks.json', JSON.stringify({ hooks: hooks ?? {} })],
  ];
}
