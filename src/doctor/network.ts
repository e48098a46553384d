import { AssayError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { dollars } from '../base/text';
import { callError } from '../claude/errors';
import type { ModelInfo } from '../claude/inspect';
import { authOf, needsSecret } from '../claude/providers/profile';
import { Budget } from '../runner/budget';
import { loneControls } from '../runner/job';
import { resolvePolicy } from '../runner/policy';
import { Runner } from '../runner/runner';
import type { CallOutcome } from '../runner/task';
import type { Workspace } from '../workspace/workspace';
import { type DoctorFinding, failed, ok, skipped } from './finding';
import { type ProviderUnderTest, variablesOf } from './provider';

const TIMEOUT_MS = 10_000;
const MOST_USD = 0.25;
const ONE_TRY = {
  effort: 'low',
  scenarios: { chat: { retries: 0, timeout_seconds: 60 } },
} as const;
const GREETING = {
  scenario: 'chat',
  target: 'doctor',
  subject: '',
  system: '',
  input: 'Reply with OK.',
} as const;

export async function probeNetwork(
  provider: ProviderUnderTest,
  workspace: Workspace,
  paid: boolean,
  signal: AbortSignal,
): Promise<DoctorFinding[]> {
  const { model } = provider;
  if (model instanceof AssayError) return [skipped(t`It needs a working profile first.`)];
  const reach = await knock(model, signal);
  return paid && reach.status !== 'failed'
    ? [await callOnce(provider, model, workspace, signal), reach]
    : [reach];
}

/** Any reply will do. It carries no secret, and follows no redirect. */
async function knock(model: ModelInfo, signal: AbortSignal): Promise<DoctorFinding> {
  const env = variablesOf(model);
  const address = [env.ANTHROPIC_BASE_URL, 'https://api.anthropic.com'].find(Boolean) ?? '';
  const hasProxy = Object.entries(env).some(
    ([name, value]) => value && /^https?_proxy$/i.test(name),
  );
  if (model.account.kind === 'cloud' || hasProxy || !URL.canParse(address))
    return skipped(t`Only a real call can test the connection to this provider.`);
  const { origin, host } = new URL(address);
  try {
    await fetch(origin, {
      method: 'HEAD',
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    return ok(t`${host} answers.`);
  } catch (error) {
    return failed(
      callError('NETWORK_UNREACHABLE', `${host}: ${messageOf((error as Error).cause ?? error)}`),
    );
  }
}

async function callOnce(
  { name, profile, login }: ProviderUnderTest,
  model: ModelInfo,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<DoctorFinding> {
  const ask = async (env: NodeJS.ProcessEnv): Promise<CallOutcome<string>> => {
    const cli = { ...model.cli, env };
    const info = { ...login, model: () => ({ ...model, cli }) };
    const log = { workspace, fields: { simulated: false } };
    const policy = resolvePolicy([ONE_TRY]);
    const controls = loneControls(new Budget(MOST_USD), signal);
    const runner = new Runner({ cli, info, policy, log }, controls);
    await workspace.prepare();
    return runner.text(GREETING).finally(() => runner.close());
  };
  const { env } = model.cli;
  const outcome = await ask(env);
  if (outcome.ok) return ok(t`${model.name} replied, for ${dollars(outcome.usage.cost_usd)}.`);
  if (outcome.error.code !== 'AUTH_REJECTED' || !profile || !needsSecret(profile))
    return failed(outcome.error);

  // A refused call costs nothing, so this is still the one paid call.
  const swapped = {
    ...env,
    ANTHROPIC_API_KEY: env.ANTHROPIC_AUTH_TOKEN,
    ANTHROPIC_AUTH_TOKEN: env.ANTHROPIC_API_KEY,
  };
  if (!(await ask(swapped)).ok) return failed(outcome.error);
  const auth = authOf(profile) === 'key' ? 'bearer' : 'key';
  const mismatch = new AssayError(
    'AUTH_STYLE_MISMATCH',
    t`The provider refuses the secret as ${authOf(profile)}, and takes it as ${auth}.`,
  );
  return failed(mismatch, { action: 'switch_auth', profile: name, auth });
}
