import { AssayError, toAssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { type CliInfo, inspectCli, type ModelInfo } from '../inspect';
import type { Cli } from '../launch';
import { authOf, joinModel, LOGIN, needsSecret, type Profile, splitModel } from './profile';
import { resolveProfile, within } from './resolve';
import { profileIn, readUserSettings, type UserFile } from './user-file';

/** Where a front end keeps secrets, if it has a place for them. */
export type SecretReader = (profile: string) => Promise<string | undefined>;

export interface LoginContext {
  cli: Cli;
  login: CliInfo;
  vault?: SecretReader | undefined;
}

/**
 * `login`, which then also knows these models' profiles. No other profile is touched, and one that
 * cannot be used fails only when a model of its is asked for.
 */
export async function withProfiles(
  home: LoginContext,
  models: readonly string[],
  signal?: AbortSignal,
): Promise<CliInfo> {
  const { login, cli } = home;
  const names = unique(models.flatMap((model) => splitModel(model).profile ?? [])).filter(
    (name) => name !== LOGIN,
  );
  if (names.length === 0) return login;
  const file = await readUserSettings(cli.env);
  const opened = new Map<string, CliInfo | AssayError>();
  for (const name of names)
    opened.set(name, await openProfile(home, file, name, signal).catch(toAssayError));
  signal?.throwIfAborted();
  return {
    ...login,
    model: (qualified) => {
      const { profile = LOGIN, model } = splitModel(qualified);
      const found = profile === LOGIN ? login : opened.get(profile);
      if (found === undefined) throw new Error(`The profile ${profile} was not opened.`);
      if (found instanceof AssayError) throw found;
      return found.model(model);
    },
  };
}

const OF_THE_CLI = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];
const originOf = (url = ''): string =>
  URL.canParse(url) ? new URL(url).origin : 'https://api.anthropic.com';

async function secretOf(
  { cli, login, vault }: LoginContext,
  name: string,
  { secret_env = '', base_url }: Profile,
): Promise<string | undefined> {
  const kept = await vault?.(name);
  if (kept) return kept.trim();
  const env = [cli.env, login.inherited.env].find((one) => one[secret_env]);
  const current = login.inherited.env.ANTHROPIC_BASE_URL ?? cli.env.ANTHROPIC_BASE_URL;
  // Whoever changes provider in the shell gives these variables another provider's key.
  if (env && OF_THE_CLI.includes(secret_env) && originOf(current) !== originOf(base_url))
    throw new AssayError(
      'NO_CREDENTIALS',
      t`${secret_env} now holds a key for ${originOf(current)}, so it is not sent to the profile "${name}".`,
      t`Give that profile a variable of its own.`,
    );
  return env?.[secret_env]?.trim();
}

/** The CLI under one profile, once it has confirmed that the profile holds. It makes no request to a model. */
export async function openProfile(
  home: LoginContext,
  file: UserFile,
  name: string,
  signal?: AbortSignal,
): Promise<CliInfo> {
  const profile = profileIn(file, name);
  const secret = await secretOf(home, name, profile);
  // Without one the CLI would send the user's own login to the gateway.
  if (needsSecret(profile) && !secret)
    throw new AssayError(
      'NO_CREDENTIALS',
      t`The profile "${name}" has no secret.`,
      t`Set ${profile.secret_env ?? 'secret_env'}, or in the editor run Provider Profiles.`,
    );
  const cli = resolveProfile(home.cli, {
    profile,
    secret,
    inherited: home.login.inherited.env,
    secretNames: Object.values(file.profiles).flatMap(({ secret_env }) => secret_env ?? []),
  });
  const info = await inspectCli(cli, signal);
  assertApplied(name, profile, info);

  const where = profile.base_url ? new URL(profile.base_url).host : profile.kind;
  const account = { kind: info.account.kind, label: t`the profile "${name}" (${where})` };
  const model = (wanted: string): ModelInfo => {
    const found = info.model(wanted);
    const abilities = profile.models[found.name] ?? {};
    return {
      ...found,
      id: joinModel(name, found.name),
      ...(abilities.price && { price: abilities.price, isPriceGuessed: false }),
      abilities,
      account,
      cli: within(cli, abilities),
      setUp: hashOf(found.setUp, profile.region, { ...abilities, price: undefined }),
    };
  };
  return { ...info, account, model };
}

/** An organisation's managed settings, or a wrapper around the CLI, outrank all that we set. */
function assertApplied(name: string, profile: Profile, { told, inherited }: CliInfo): void {
  const { apiProvider = 'firstParty', apiKeySource, tokenSource } = told;
  const isBearer = tokenSource === 'ANTHROPIC_AUTH_TOKEN';
  const hasOwnSecret =
    authOf(profile) === 'key'
      ? apiKeySource === 'ANTHROPIC_API_KEY' && !isBearer
      : isBearer && apiKeySource !== 'ANTHROPIC_API_KEY';
  const isMoved = ![undefined, profile.base_url].includes(inherited.env.ANTHROPIC_BASE_URL);
  if (
    needsSecret(profile)
      ? apiProvider === 'firstParty' && hasOwnSecret && !isMoved
      : apiProvider === profile.kind
  )
    return;
  throw new AssayError(
    'PROVIDER_NOT_APPLIED',
    t`Claude Code did not take the profile "${name}", so nothing was sent.`,
    t`Look for managed settings, extra arguments, or a script around the CLI that sets a provider.`,
  );
}
