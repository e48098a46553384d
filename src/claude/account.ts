import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { unique } from '../base/values';
import { z } from '../base/zod';

export const accountReply = z
  .object({
    email: z.string(),
    subscriptionType: z.string(),
    tokenSource: z.string(),
    apiKeySource: z.string(),
    apiProvider: z.string(),
  })
  .partial();

/** Who pays for the calls. It holds no secret. */
export interface Account {
  kind: 'subscription' | 'api_key' | 'cloud' | 'none' | 'simulator';
  label: string;
  /** Set when the user may believe that another account pays. */
  warning?: string | undefined;
}

export const SIMULATOR_ACCOUNT: Account = {
  kind: 'simulator',
  label: t`nobody: the built-in simulator answers`,
};

/** For work that is paid by more than one. */
export function jointAccount(accounts: readonly [Account, ...Account[]]): Account {
  const labels = unique(accounts.map(({ label }) => label));
  if (labels.length === 1) return accounts[0];
  const billed = accounts.find(({ kind }) => kind !== 'subscription') ?? accounts[0];
  return {
    kind: billed.kind,
    label: listOf(labels),
    warning: accounts.find((one) => one.warning)?.warning,
  };
}

const isSet = (source?: string): source is string => Boolean(source) && source !== 'none';

export function describeAccount(reply: z.infer<typeof accountReply>, baseUrl = ''): Account {
  const { email, subscriptionType, tokenSource, apiKeySource, apiProvider } = reply;
  const via = URL.canParse(baseUrl) ? t`, through ${new URL(baseUrl).host}` : '';
  if (apiProvider && apiProvider !== 'firstParty') {
    return { kind: 'cloud', label: t`your ${apiProvider} account` };
  }
  // In print mode a key or token is used even when the user is also logged in.
  if (tokenSource === 'ANTHROPIC_AUTH_TOKEN') {
    return { kind: 'api_key', label: t`the token in ANTHROPIC_AUTH_TOKEN${via}` };
  }
  if (isSet(apiKeySource)) {
    const warning = isSet(tokenSource)
      ? t`You are logged in with a Claude subscription, but ${apiKeySource} overrides that, so these calls are billed to the key. Remove it to use your subscription.`
      : undefined;
    return {
      kind: 'api_key',
      label: t`the API key from ${apiKeySource}${via}`,
      ...(warning && { warning }),
    };
  }
  if (subscriptionType ?? isSet(tokenSource)) {
    const whose = email ? ` (${email})` : '';
    return { kind: 'subscription', label: t`your Claude subscription${whose}${via}` };
  }
  return { kind: 'none', label: t`unknown: Claude Code reports no login` };
}
