import { AssayError, type ErrorCode } from '../base/errors';
import { t } from '../base/l10n';
import { unique } from '../base/values';
import { callError } from '../claude/errors';
import { type CliInfo, isLoggedIn, type ModelInfo } from '../claude/inspect';
import { PRESETS } from '../claude/providers/presets';
import { authOf, LOGIN, needsSecret, type Profile, splitModel } from '../claude/providers/profile';
import { profileFrom } from '../claude/providers/resolve';
import type { UserFile } from '../claude/providers/user-file';
import { listProjects } from '../workspace/projects/project';
import type { Workspace } from '../workspace/workspace';
import { type DoctorFinding, failed, ok, type Repair, skipped, warning } from './finding';

/** The profile under examination. */
export interface ProviderUnderTest {
  name: string;
  /** Undefined for the login. */
  profile: Profile | undefined;
  file: UserFile;
  login: CliInfo;
  /** Or why the profile cannot be opened. */
  model: ModelInfo | AssayError;
}

/** As the CLI sees them: its settings outrank the environment. */
export const variablesOf = ({ cli, inherited }: ModelInfo): NodeJS.ProcessEnv => ({
  ...cli.env,
  ...inherited.env,
});

function otherDefaults({ name, file, login }: ProviderUnderTest): Repair[] {
  const names = [...Object.keys(file.profiles), ...(login.account.kind === 'none' ? [] : [LOGIN])];
  return names.filter((one) => one !== name).map((profile) => ({ action: 'set_default', profile }));
}

/** Claude Code has announced that print mode, which we use, will one day ignore a subscription's login. */
export async function loginIgnored(
  { name, login }: ProviderUnderTest,
  signal: AbortSignal,
): Promise<DoctorFinding[]> {
  if (name !== LOGIN || login.account.kind !== 'none') return [];
  if (!(await isLoggedIn(login.model('sonnet').cli, signal))) return [];
  const message = t`You are logged in, but Claude Code ${login.version} does not use that login for the calls that Skill Assay makes.`;
  const nextStep = t`Remove any --bare from the CLI's extra arguments. If there is none, update Skill Assay, or use an API key meanwhile.`;
  return [failed(new AssayError('NO_CREDENTIALS', message, nextStep))];
}

export function probeCredentials(provider: ProviderUnderTest): DoctorFinding[] {
  const { name, profile, model } = provider;
  if (model instanceof AssayError)
    return [
      model.code === 'PROVIDER_NOT_APPLIED'
        ? skipped(t`Claude Code is not using the profile.`)
        : failed(model, ...otherDefaults(provider)),
    ];
  const { account } = model;
  if (account.kind === 'none')
    return [failed(callError('NO_CREDENTIALS'), ...otherDefaults(provider))];
  const findings = [
    account.warning ? warning(null, account.warning) : ok(t`Calls are paid by ${account.label}.`),
  ];
  const env = variablesOf(model);
  if (env.ANTHROPIC_API_KEY && env.ANTHROPIC_AUTH_TOKEN) {
    const message = t`Both ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN are set, and Claude Code sends both. A profile sends only its own.`;
    findings.push(warning('AUTH_STYLE_MISMATCH', message, { action: 'import_profile' }));
  }
  const usual =
    profile &&
    needsSecret(profile) &&
    (profile.kind === 'anthropic'
      ? PRESETS.anthropic
      : profile.preset !== 'gateway' && PRESETS[profile.preset ?? '']);
  if (usual && authOf(usual) !== authOf(profile)) {
    const auth = authOf(usual);
    const message = t`The profile "${name}" sends its secret as ${authOf(profile)}, and its provider's guide uses ${auth}.`;
    findings.push(
      warning('AUTH_STYLE_MISMATCH', message, { action: 'switch_auth', profile: name, auth }),
    );
  }
  return findings;
}

export async function probeProvider(
  provider: ProviderUnderTest,
  workspace: Workspace,
): Promise<DoctorFinding[]> {
  const { name, profile, model, file } = provider;
  if (model instanceof AssayError)
    return [
      model.code === 'PROVIDER_NOT_APPLIED'
        ? failed(model)
        : skipped(t`It needs credentials first.`),
    ];
  const env = variablesOf(model);
  const isImportable =
    !profile &&
    env.ANTHROPIC_BASE_URL &&
    profileFrom(env) &&
    Object.keys(file.profiles).length === 0;
  const declared = Object.keys(profile?.models ?? {});
  const isUnlisted = declared.length > 0 && !declared.includes(model.name);
  const guessed = t`The profile does not list ${model.name}, so its abilities and price are guessed.`;
  return [
    {
      ...ok(t`"${name}" is in force, with the model ${model.name}.`),
      repairs: isImportable ? [{ action: 'import_profile' }] : [],
    },
    ...addressFindings(env.ANTHROPIC_BASE_URL),
    ...(isUnlisted ? [warning('MODEL_NOT_AVAILABLE', guessed)] : []),
    ...(await strandedProjects(name, workspace)),
  ];
}

function addressFindings(address: string | undefined): DoctorFinding[] {
  if (!address) return [];
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    /\/v1(\/messages)?\/?$|\/chat\/completions/.test(url.pathname)
  )
    return [failed(callError('ENDPOINT_NOT_FOUND', url && url.origin + url.pathname))];
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  return url.protocol === 'http:' && !isLocal
    ? [warning(null, t`The secret goes to ${url.host} unencrypted.`)]
    : [];
}

const OF_THE_PROVIDER: unknown[] = [
  'NO_CREDENTIALS',
  'AUTH_REJECTED',
  'AUTH_FORBIDDEN',
  'OUT_OF_CREDIT',
  'ENDPOINT_NOT_FOUND',
  'PROVIDER_NOT_APPLIED',
] satisfies ErrorCode[];

/** A project keeps the profile that it began with, so a new default does not help one that has stopped. */
async function strandedProjects(profile: string, workspace: Workspace): Promise<DoctorFinding[]> {
  const { items } = await listProjects(workspace);
  return items.flatMap(({ config: { id, name, stop_reason, cli_config } }) => {
    const own = unique(
      [cli_config.model, cli_config.judge_model].map((one) => splitModel(one).profile ?? LOGIN),
    );
    if (!OF_THE_PROVIDER.includes(stop_reason?.code) || own.join() === profile) return [];
    const message = t`"${name}" was started with another provider, and will use that one when it is resumed.`;
    return warning('PROVIDER_NOT_APPLIED', message, {
      action: 'apply_to_project',
      profile,
      project: id,
    });
  });
}
