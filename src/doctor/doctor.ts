import { toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { redact } from '../base/secrets';
import { oneLine } from '../base/text';
import { inspectCli } from '../claude/inspect';
import { LOGIN, splitModel } from '../claude/providers/profile';
import { openProfile } from '../claude/providers/routes';
import { readUserSettings } from '../claude/providers/user-file';
import type { Library } from '../library/library';
import { policyFor, type RunContext } from '../runner/context';
import { probeCli } from './cli';
import { probeFeatures } from './features';
import { type DoctorFinding, failed, skipped, STATUSES } from './finding';
import { lastFailure } from './last-failure';
import { probeNetwork } from './network';
import { loginIgnored, probeCredentials, probeProvider, type ProviderUnderTest } from './provider';

export const PROBES = {
  cli: t`Claude Code`,
  credentials: t`Credentials`,
  provider: t`Provider`,
  features: t`Features`,
  network: t`Network`,
};

/** The worst of its findings speaks for it. */
export interface DoctorProbe extends DoctorFinding {
  name: keyof typeof PROBES;
  findings: DoctorFinding[];
}

/** Examines the set-up that would answer a case. It spends nothing, unless it may make one `paid` call. */
export async function examine(
  context: RunContext,
  library: Library,
  { paid, signal }: { paid: boolean; signal: AbortSignal },
): Promise<DoctorProbe[]> {
  const { workspace } = library;
  const safely = (probe: Promise<DoctorFinding[]>): Promise<DoctorFinding[]> =>
    probe.catch((error: unknown) => [failed(error)]);
  const none = [skipped(t`This cannot be checked until the problem above is mended.`)];
  const found = {
    cli: await probeCli(context.cli, signal),
    credentials: none,
    provider: none,
    features: none,
    network: none,
  };
  if (found.cli[0]?.status === 'ok') {
    found.features = await safely(probeFeatures(context, library, signal));
    found.credentials = await safely(
      admit(context, library, signal).then(async (provider) => {
        found.provider = await safely(probeProvider(provider, workspace));
        found.network = await safely(probeNetwork(provider, workspace, paid, signal));
        return [...(await loginIgnored(provider, signal)), ...probeCredentials(provider)];
      }),
    );
  }
  signal.throwIfAborted();
  // A paid call has given newer evidence.
  const last = paid ? undefined : await lastFailure(workspace);
  if (last) {
    const probe = /CRED|^AUTH_/.test(last.code ?? '') ? 'credentials' : 'network';
    found[probe] = [last, ...found[probe]];
  }
  return Object.entries(found).map(([name, raw]) => {
    const findings = raw.map((one) => ({ ...one, message: redact(one.message, context.cli.env) }));
    const [worst = skipped('')] = failuresFirst(findings);
    return { name: name as DoctorProbe['name'], ...worst, findings };
  });
}

/** Probes or findings, the worst first. */
export function failuresFirst<T extends DoctorFinding>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
}

async function admit(
  context: RunContext,
  { workspace }: Library,
  signal: AbortSignal,
): Promise<ProviderUnderTest> {
  const file = await readUserSettings(context.cli.env);
  const login = await inspectCli(context.cli, signal);
  const { profile: name = LOGIN, model } = splitModel(
    (await policyFor(context, workspace)).scenarios.test_exec.model,
  );
  const opened =
    name === LOGIN
      ? Promise.resolve(login)
      : openProfile({ ...context, login }, file, name, signal);
  return {
    name,
    file,
    login,
    profile: file.profiles[name],
    model: await opened.then((info) => info.model(model), toAssayError),
  };
}

/** For a bug report: it holds no secret and no e-mail address. */
export function reportOf(
  probes: readonly DoctorProbe[],
  more: (finding: DoctorFinding) => string[] = () => [],
): string {
  const lines = failuresFirst(probes).flatMap(({ name, findings }) => [
    PROBES[name],
    ...failuresFirst(findings).flatMap((one) => [
      `  ${one.status.padEnd(7)} ${oneLine(one.message, 1000)}${one.code ? ` [${one.code}]` : ''}`,
      ...more(one),
    ]),
  ]);
  return lines.join('\n').replace(/ \([^\s()]+@[^\s()]+\)/g, '');
}
