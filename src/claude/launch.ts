import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { AssayError, systemCode } from '../base/errors';
import { noteSecrets } from '../base/secrets';
import type { ModelImage } from '../formats/documents/images';
import { type ProcessExit, type ProcessRequest, runProcess } from '../system/process';
import { neutralFolder, withScratch } from '../system/scratch';
import { callError } from './errors';
import { DEFAULT_COMMAND, locateCli } from './locate';

/** How to start the CLI. It comes from the user's own settings, never from a workspace file. */
export interface Cli {
  command: string;
  extraArgs: readonly string[];
  env: NodeJS.ProcessEnv;
  /** The user's own environment, in which the CLI is looked for when `env` is cut off from it. */
  userEnv?: NodeJS.ProcessEnv | undefined;
}

/** A conversation that the CLI keeps between its processes. */
export interface Thread {
  id: string;
  isResumed: boolean;
  /** What it has cost so far, since the CLI goes on counting from there. */
  costUsd: number;
  thinking: boolean;
  onText?: ((piece: string) => void) | undefined;
  onTool?: ((name: string, input: unknown) => void) | undefined;
}

export interface CliSession {
  thread?: Thread | undefined;
  model: string;
  effort: string;
  systemPrompt: string;
  /** A JSON Schema for the reply. */
  schema?: object | undefined;
}

type Io = Omit<ProcessRequest, 'command' | 'args' | 'cwd' | 'env'>;

const ISOLATION = [
  '--safe-mode',
  // One argument: the flag is variadic, and Windows shims drop an empty one.
  '--tools=',
  '--disable-slash-commands',
  // Even --safe-mode takes the user's default mode, which may be to bypass all permissions.
  '--permission-mode=default',
];

/** What --safe-mode still takes from the user's settings. Only a settings file outranks those. */
export function pinnedSettings(
  { effort, thread }: Pick<CliSession, 'effort' | 'thread'>,
  env: object = {},
): { env: object; [key: string]: unknown } {
  return {
    language: '',
    alwaysThinkingEnabled: thread?.thinking ?? true,
    fastMode: false,
    env: {
      CLAUDE_CODE_EFFORT_LEVEL: effort,
      // One retry lets the CLI refresh an expired login and tell us a rate limit's delay.
      CLAUDE_CODE_MAX_RETRIES: '1',
      MAX_STRUCTURED_OUTPUT_RETRIES: '2',
      CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
      CLAUDE_CODE_DISABLE_REFUSAL_RETRY: '1',
      // Each of these would add a tool to the request.
      CLAUDE_CODE_DISABLE_ADVISOR_TOOL: '1',
      ENABLE_TOOL_SEARCH: 'false',
      // We compact a conversation ourselves, after exporting it.
      ...(thread && { DISABLE_AUTO_COMPACT: '1' }),
      ...env,
    },
  };
}

/**
 * The CLI's note on the folder, the system and shell safety is a kilobyte that no prompt of ours needs.
 * A skill's answer keeps it, since it also tells the model that it has no tools.
 */
const NO_ENVIRONMENT_NOTE = { CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: '1' };

/** Runs one isolated, tool-less session that speaks stream-json. No text goes through argv. */
export function runSession(cli: Cli, session: CliSession, io: Io): Promise<ProcessExit> {
  return withScratch(async (scratch) => {
    const [promptFile, settingsFile] = [join(scratch, 'prompt'), join(scratch, 'a.json')];
    const cwd = (await neutralFolder()) ?? join(scratch, 'work');
    await mkdir(cwd, { recursive: true });
    await writeFile(promptFile, session.systemPrompt);
    const settings = pinnedSettings(session, session.schema && NO_ENVIRONMENT_NOTE);
    await writeFile(settingsFile, JSON.stringify(settings));
    const args = [
      ...streamingArgs(cli, session),
      ...['--system-prompt-file', promptFile, '--settings', settingsFile],
      ...ISOLATION,
    ];
    return runCli(cli, args, io, cwd);
  });
}

/** What every session starts with. */
export function streamingArgs(
  cli: Cli,
  { model, effort, thread, schema }: Omit<CliSession, 'systemPrompt'>,
): string[] {
  return [
    ...allowedExtras(cli),
    ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
    ...['--model', model, '--effort', effort, '--strict-mcp-config'],
    ...(thread
      ? [thread.isResumed ? '--resume' : '--session-id', thread.id, '--include-partial-messages']
      : ['--no-session-persistence']),
    ...(schema ? ['--json-schema', JSON.stringify(schema)] : []),
  ];
}

/** A message for stdin. Without `client_composed`, the CLI runs `/commands` and attaches `@files`. */
export function userLine(content: string | object[], more: object = {}): string {
  const message = { role: 'user', content };
  const line = { type: 'user', message, parent_tool_use_id: null, client_composed: true, ...more };
  return `${JSON.stringify(line)}\n`;
}

/** A message's content. Without images it stays a plain text. */
export function withImages(text: string, images: readonly ModelImage[] = []): string | object[] {
  const blocks = images.map(({ mediaType: media_type, base64: data }) => ({
    type: 'image',
    source: { type: 'base64', media_type, data },
  }));
  return blocks.length > 0 ? [...blocks, { type: 'text', text }] : text;
}

function allowedExtras({ extraArgs }: Cli): readonly string[] {
  const banned = extraArgs.find((arg) => /skip-permissions|bypassPermissions/.test(arg));
  if (banned === undefined) return extraArgs;
  const nextStep = 'Remove it from the extra CLI arguments.';
  throw new AssayError('BAD_USAGE', `Skill Assay never passes ${banned}.`, nextStep);
}

/** What is started. A path that the user set is never replaced. */
export async function commandOf({ command, env, userEnv = env }: Cli): Promise<string> {
  if (command === DEFAULT_COMMAND) return locateCli(userEnv);
  // The child starts in another folder, where a relative path would mean something else.
  return basename(command) === command ? command : resolve(command);
}

export async function runCli(
  cli: Cli,
  args: string[],
  io: Io,
  cwd = tmpdir(),
): Promise<ProcessExit> {
  const command = await commandOf(cli);
  noteSecrets(cli.env, cli.extraArgs);
  const env = { ...cli.env, CLAUDECODE: undefined };
  try {
    return await runProcess({ ...io, command, args, cwd, env });
  } catch (error) {
    const code = systemCode(error) ?? '';
    if (code === 'ENOENT' || code === 'ENOTDIR') throw callError('CLI_NOT_FOUND', cli.command);
    if (code === 'EACCES') throw callError('CLI_NOT_FOUND', `${cli.command} is not a program`);
    throw callError('PROCESS_CRASH', `it could not be started: ${code}`);
  }
}

const SYSTEM_VARIABLES = /^(PATH|PATHEXT|SystemRoot|ComSpec|TEMP|TMP|TMPDIR)$/i;

/** The same CLI, cut off from the user's login and settings, talking only to a loopback server. */
export function offlineCli(cli: Cli, url: string, home: string): Cli {
  const system = Object.entries(cli.env).filter(([name]) => SYSTEM_VARIABLES.test(name));
  return {
    command: cli.command,
    extraArgs: [],
    userEnv: cli.command === DEFAULT_COMMAND ? (cli.userEnv ?? cli.env) : undefined,
    env: {
      ...Object.fromEntries(system),
      HOME: home,
      USERPROFILE: home,
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'simulated-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  };
}
