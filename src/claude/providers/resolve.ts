import type { Cli } from '../launch';
import { type Abilities, authOf, needsSecret, type Profile } from './profile';

/** Each variable by which the CLI could be sent to a provider, a model or an account. */
const OF_A_PROVIDER =
  /^(ANTHROPIC_|VERTEX_REGION_|CLOUD_ML_REGION|AWS_BEARER_TOKEN_BEDROCK|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_)|SKIP_\w+_AUTH|OAUTH_|API_KEY_|SUBAGENT_MODEL|EXTRA_BODY))/i;

export interface Resolution {
  profile: Profile;
  secret: string | undefined;
  /** The variables of the user's Claude settings, of which a proxy or a certificate must stay. */
  inherited: Record<string, string>;
  /** The variables in which any profile keeps its secret. */
  secretNames: readonly string[];
}

/** The CLI, sent to this provider and to no other. The secret is only in its environment. */
export function resolveProfile(
  cli: Cli,
  { profile, secret, inherited, secretNames }: Resolution,
): Cli {
  const neutral = Object.entries({ ...cli.env, ...inherited }).filter(
    ([name]) => !OF_A_PROVIDER.test(name) && !secretNames.includes(name),
  );
  const variables = { ...aliasesOf(profile), ...variablesOf(profile, secret) };
  const own = Object.entries(variables).filter(([, value]) => value);
  return {
    ...cli,
    // The user's Claude settings would outrank the environment. This flag drops them, and the
    // variable below what .claude.json holds of providers.
    extraArgs: [...cli.extraArgs, '--setting-sources='],
    env: {
      ...Object.fromEntries([...neutral, ...own]),
      // On a cloud it would also shut out ~/.aws, and turn on the CLI's usage metrics.
      ...(needsSecret(profile) && { CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1' }),
    },
  };
}

export const ALIASES = ['sonnet', 'opus', 'haiku', 'fable'];

/** What an alias stands for under a profile that lists its models. */
export function modelBehind(alias: string, { models }: Profile): string | undefined {
  const ids = Object.keys(models);
  return ids.find((id) => id.toLowerCase().includes(alias)) ?? ids[0];
}

function aliasesOf(profile: Profile): NodeJS.ProcessEnv {
  const nameOf = (alias: string): string => `ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`;
  return Object.fromEntries(ALIASES.map((alias) => [nameOf(alias), modelBehind(alias, profile)]));
}

function variablesOf(profile: Profile, secret: string | undefined): NodeJS.ProcessEnv {
  const { kind, base_url, region, account } = profile;
  if (needsSecret(profile))
    return {
      ANTHROPIC_BASE_URL: base_url,
      [authOf(profile) === 'key' ? 'ANTHROPIC_API_KEY' : 'ANTHROPIC_AUTH_TOKEN']: secret,
      // Other makers' APIs refuse the fields of Anthropic's betas.
      CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: kind === 'gateway' ? '1' : undefined,
      // It differs with each input and comes first, so the provider could cache nothing.
      CLAUDE_CODE_ATTRIBUTION_HEADER: kind === 'gateway' ? '0' : undefined,
    };
  return kind === 'bedrock'
    ? {
        CLAUDE_CODE_USE_BEDROCK: '1',
        AWS_REGION: region,
        AWS_PROFILE: account,
        AWS_BEARER_TOKEN_BEDROCK: secret,
        ANTHROPIC_BEDROCK_BASE_URL: base_url,
      }
    : {
        CLAUDE_CODE_USE_VERTEX: '1',
        CLOUD_ML_REGION: region,
        ANTHROPIC_VERTEX_PROJECT_ID: account,
        ANTHROPIC_VERTEX_BASE_URL: base_url,
      };
}

/** The CLI, asking a model for no more than it can do. */
export function within(cli: Cli, { thinking, context_tokens }: Abilities): Cli {
  const env = {
    ...(thinking === false && { CLAUDE_CODE_DISABLE_THINKING: '1' }),
    ...(context_tokens && { CLAUDE_CODE_MAX_CONTEXT_TOKENS: String(context_tokens) }),
  };
  return { ...cli, env: { ...cli.env, ...env } };
}

/** The profile that these variables amount to, if any. Its `secret_env` is one of them. */
export function profileFrom(env: NodeJS.ProcessEnv): Profile | undefined {
  const model = env.ANTHROPIC_MODEL ?? env.ANTHROPIC_DEFAULT_SONNET_MODEL;
  const models = model ? { [model]: {} } : {};
  const isOn = (value = ''): boolean => /^(1|true|yes|on)$/i.test(value);
  if (isOn(env.CLAUDE_CODE_USE_BEDROCK)) {
    const secret_env = env.AWS_BEARER_TOKEN_BEDROCK ? 'AWS_BEARER_TOKEN_BEDROCK' : undefined;
    return {
      kind: 'bedrock',
      models,
      secret_env,
      region: env.AWS_REGION,
      account: env.AWS_PROFILE,
      base_url: env.ANTHROPIC_BEDROCK_BASE_URL,
    };
  }
  if (isOn(env.CLAUDE_CODE_USE_VERTEX))
    return {
      kind: 'vertex',
      models,
      region: env.CLOUD_ML_REGION,
      account: env.ANTHROPIC_VERTEX_PROJECT_ID,
      base_url: env.ANTHROPIC_VERTEX_BASE_URL,
    };
  const secret_env = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'].find((name) => env[name]);
  const base_url = env.ANTHROPIC_BASE_URL === '' ? undefined : env.ANTHROPIC_BASE_URL;
  if (!secret_env) return undefined;
  const auth = secret_env === 'ANTHROPIC_API_KEY' ? 'key' : 'bearer';
  return { kind: base_url ? 'gateway' : 'anthropic', base_url, auth, secret_env, models };
}
