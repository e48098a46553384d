import { readFile } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import semverLt from 'semver/functions/lt.js';
import { hashOf } from '../base/hash';
import { noteSecrets, redact } from '../base/secrets';
import { tryJson } from '../base/values';
import { z } from '../base/zod';
import { type Account, accountReply, describeAccount } from './account';
import { diagnoseSilence } from './diagnose';
import { callError, OLDEST_CLI } from './errors';
import { type Cli, runCli, runSession } from './launch';
import { type Price, priceOf } from './prices';
import { type Abilities, splitModel } from './providers/profile';
import { ALIASES } from './providers/resolve';

const TIMEOUT_MS = 60_000;

/** What --restricted drops of the user's settings, and a call cannot do without. It may hold secrets. */
export interface InheritedSettings {
  env: Record<string, string>;
  settings: object;
}

/** One model, and the way to it. */
export interface ModelInfo {
  /** The full id behind an alias such as `sonnet`, with its profile; and the same without, for the CLI. */
  id: string;
  name: string;
  price: Price;
  isPriceGuessed: boolean;
  abilities: Abilities;
  account: Account;
  cli: Cli;
  inherited: InheritedSettings;
  /** A hash of where calls go, and of each setting of the user's that could change a reply. */
  setUp: string;
}

/** What the CLI can tell about itself without a request to the model. */
export interface CliInfo {
  version: string;
  account: Account;
  told: z.infer<typeof accountReply>;
  inherited: InheritedSettings;
  model: (name: string) => ModelInfo;
}

/** Rejects unless the CLI is there and new enough. */
export async function cliVersion(cli: Cli, signal?: AbortSignal): Promise<string> {
  let output = '';
  const onLine = (line: string): void => void (output += line);
  const exit = await runCli(cli, ['--version'], { timeoutMs: TIMEOUT_MS, signal, onLine });
  signal?.throwIfAborted();
  const version = /\b\d+\.\d+\.\d+(?= \(Claude Code\)|$)/.exec(output.trim())?.[0];
  if (exit.code !== 0) throw callError('PROCESS_CRASH', exit.stderr || `${cli.command} --version`);
  if (!version) throw callError('CLI_NOT_FOUND', `${cli.command} is some other program`);
  if (semverLt(version, OLDEST_CLI, { loose: true }))
    throw callError('CLI_VERSION_TOO_OLD', version);
  return version;
}

/** Whether the CLI has a login outside print mode. */
export async function isLoggedIn(cli: Cli, signal: AbortSignal): Promise<boolean> {
  const exit = await runCli(cli, ['auth', 'status'], { timeoutMs: TIMEOUT_MS, signal });
  return exit.code === 0;
}

const answers = z
  .object({
    account: accountReply,
    models: z.array(
      z.object({ value: z.string(), resolvedModel: z.string(), description: z.string() }).partial(),
    ),
    effective: z
      .object({
        env: z.record(z.string(), z.coerce.string()),
        apiKeyHelper: z.string(),
        awsAuthRefresh: z.string(),
        awsCredentialExport: z.string(),
        gcpAuthRefresh: z.string(),
        proxyAuthHelper: z.string(),
        modelOverrides: z.unknown(),
      })
      .partial(),
  })
  .partial();
const controlResponse = z.object({ response: z.object({ response: answers }) });

/** Keys are left out: who pays changes no reply. So is what differs between a terminal and the editor. */
const SHAPES_REPLIES =
  /^ANTHROPIC_(?!.*(API_KEY|TOKEN)$)|^CLAUDE_CODE_(USE_|MAX_OUTPUT|EXTRA_BODY|SUBAGENT_MODEL|DISABLE_EXPERIMENTAL)|THINKING/;

function shaping(env: NodeJS.ProcessEnv): unknown[] {
  return Object.entries(env)
    .filter(([name, value]) => value && SHAPES_REPLIES.test(name))
    .sort();
}

/** An argument such as --append-system-prompt-file shapes replies by what its file holds. */
async function filesNamedIn(args: readonly string[]): Promise<string[]> {
  const paths = args.map((arg) => arg.replace(/^--[\w-]+=/, '')).filter(isAbsolute);
  return Promise.all(paths.map((path) => readFile(path, 'utf8').catch(() => '')));
}

export async function inspectCli(cli: Cli, signal?: AbortSignal): Promise<CliInfo> {
  const version = await cliVersion(cli, signal);
  const told: z.infer<typeof answers> = {};
  const questions = ['initialize', 'get_settings'].map((subtype) =>
    JSON.stringify({ type: 'control_request', request_id: subtype, request: { subtype } }),
  );
  const exit = await runSession(
    cli,
    { model: 'sonnet', effort: 'medium', systemPrompt: '' },
    {
      stdin: `${questions.join('\n')}\n`,
      timeoutMs: TIMEOUT_MS,
      signal,
      onLine: (line) =>
        Object.assign(told, controlResponse.safeParse(tryJson(line)).data?.response.response),
    },
  );
  signal?.throwIfAborted();
  if (exit.code !== 0 && !told.account) {
    const { code, detail } = diagnoseSilence({}, exit);
    throw callError(code, redact(detail, cli.env));
  }

  const { env = {}, ...settings } = told.effective ?? {};
  noteSecrets(env);
  const baseUrl = env.ANTHROPIC_BASE_URL ?? cli.env.ANTHROPIC_BASE_URL;
  const inherited = { env, settings };
  const account = describeAccount(told.account ?? {}, baseUrl);
  const setUp = hashOf(
    told.account?.apiProvider,
    shaping({ ...cli.env, ...env }),
    settings.modelOverrides,
    cli.extraArgs,
    ...(await filesNamedIn(cli.extraArgs)),
  );
  const model = (wanted: string): ModelInfo => {
    const name = splitModel(wanted).model;
    const known =
      told.models?.find((entry) => [entry.value, entry.resolvedModel].includes(name)) ??
      // A cloud's list has ids in place of the aliases, the newest of each family first.
      told.models?.find(
        ({ value }) => ALIASES.includes(name) && value?.includes(`claude-${name}-`),
      );
    const id = known?.resolvedModel ?? name;
    const price = priceOf(id, known?.description);
    const isPriceGuessed = !id.includes('claude') && !known?.description?.includes('per Mtok');
    return { id, name: id, price, isPriceGuessed, abilities: {}, account, cli, inherited, setUp };
  };
  return { version, account, told: told.account ?? {}, inherited, model };
}
