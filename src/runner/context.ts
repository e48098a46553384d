import { SIMULATOR_ACCOUNT } from '../claude/account';
import { type CliInfo, inspectCli, type ModelInfo } from '../claude/inspect';
import { type Cli, offlineCli } from '../claude/launch';
import { splitModel } from '../claude/providers/profile';
import { type SecretReader, withProfiles } from '../claude/providers/routes';
import { readUserSettings } from '../claude/providers/user-file';
import { makeScratch } from '../system/scratch';
import type { Webhook } from '../system/webhook';
import type { Project, ProjectConfig } from '../workspace/projects/project';
import { judgeOf } from '../workspace/projects/project-config';
import { readWorkspaceSettings, type SettingsLayer } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import type { Approver } from './approvals';
import { type Policy, resolvePolicy } from './policy';

/** What a front end supplies for any work that calls the model. */
export interface RunContext {
  cli: Cli;
  /** In place of the user's default provider profile. */
  profile?: string | undefined;
  vault?: SecretReader | undefined;
  /** The folders that are open. A case's repository must be one of theirs. */
  folders: readonly string[];
  budgetUsd: number;
  /** Chosen for this run: they beat the project's and the workspace's settings. */
  flags: SettingsLayer;
  /** The editor's settings: everything else beats them. */
  preferences: SettingsLayer;
  /** The commands that the user has allowed to run, and whether without a sandbox too. */
  consent?: { digest: string; unsandboxed: boolean } | undefined;
  /** The user's own settings let an agent run Bash where the CLI's sandbox cannot start. */
  bareBash?: boolean | undefined;
  /** Absent when nobody can be asked about an agent's tool call. */
  approver?: Approver | undefined;
  /** Hears how a project or an iteration ended, unless it took less than `afterMs`. */
  notify?: { webhook: Webhook; afterMs: number } | undefined;
  /** At a subscription's limit, a job waits until that resets and goes on. */
  waitsForReset?: boolean | undefined;
  startSimulator: () => Promise<{ url: string; close: () => Promise<void> }>;
}

/** A project's models and effort are frozen, so they beat even the flags. */
export async function policyFor(
  context: RunContext,
  workspace: Workspace,
  project?: ProjectConfig,
): Promise<Policy> {
  const outer = await outerLayers(context, workspace);
  const profile = await profileOf(context);
  if (!project) return resolvePolicy([context.flags, ...outer], profile);
  const { model, judge_model, effort, settings } = project.cli_config;
  const frozen = { effort, judge_effort: judgeOf(project.cli_config).effort };
  const policy = resolvePolicy([frozen, context.flags, settings, ...outer], profile);
  policy.scenarios.test_exec.model = model;
  policy.scenarios.simulated_user.model = model;
  policy.scenarios.scoring.model = judge_model;
  return policy;
}

/** What a project's own settings come to today, if it were started anew. */
export async function policiesToday(
  context: RunContext,
  workspace: Workspace,
): Promise<(project: ProjectConfig) => Policy> {
  const outer = await outerLayers(context, workspace);
  return ({ cli_config: { settings, model } }) =>
    resolvePolicy(
      [context.flags, settings, ...outer],
      context.profile ?? splitModel(model).profile,
    );
}

/** The profile of the models that name none. */
export async function profileOf({ profile, cli }: RunContext): Promise<string> {
  return profile ?? (await readUserSettings(cli.env)).default_profile;
}

async function outerLayers(context: RunContext, workspace: Workspace): Promise<SettingsLayer[]> {
  return [...(await readWorkspaceSettings(workspace)), context.preferences];
}

export interface Connection {
  cli: Cli;
  info: CliInfo;
}

/** A run that follows its quote at once need not start the CLI twice more to learn the same. */
const FRESH_MS = 10_000;
const inspected = new WeakMap<Cli, { info: CliInfo; at: number }>();

async function inspectOnce(cli: Cli, signal: AbortSignal): Promise<CliInfo> {
  const known = inspected.get(cli);
  if (known && Date.now() - known.at < FRESH_MS && !signal.aborted) return known.info;
  const info = await inspectCli(cli, signal);
  inspected.set(cli, { info, at: Date.now() });
  return info;
}

interface Purpose {
  simulated: boolean;
  signal: AbortSignal;
  /** All that may be asked for. */
  models: readonly string[];
}

/** Every model that work under this policy, and on this project, may call. */
export function modelsOf({ scenarios }: Policy, project?: Pick<ProjectConfig, 'skills'>): string[] {
  return [...Object.values(scenarios), ...(project?.skills ?? [])].flatMap(
    ({ model }) => model ?? [],
  );
}

/** The policy and the models for work on a project, as a quote needs them. */
export async function consult(
  context: RunContext,
  { workspace, config }: Pick<Project, 'workspace' | 'config'>,
  signal: AbortSignal,
  ...more: string[]
): Promise<{ policy: Policy; info: CliInfo }> {
  const policy = await policyFor(context, workspace, config);
  const models = [...modelsOf(policy, config), ...more];
  return withConnection(context, { ...config, signal, models }, ({ info }) => ({ policy, info }));
}

/** Checks the CLI and lends it out. A simulated project gets one that can reach nothing real. */
export async function withConnection<T>(
  context: RunContext,
  { simulated, signal, models }: Purpose,
  use: (connection: Connection) => T | Promise<T>,
): Promise<T> {
  if (!simulated) {
    const home = { ...context, login: await inspectOnce(context.cli, signal) };
    return use({ cli: context.cli, info: await withProfiles(home, models, signal) });
  }
  const home = await makeScratch();
  const simulator = await context.startSimulator();
  try {
    const cli = offlineCli(context.cli, simulator.url, home.dir);
    const [info, account] = [await inspectCli(cli, signal), SIMULATOR_ACCOUNT];
    const model = (name: string): ModelInfo => ({ ...info.model(name), account });
    return await use({ cli, info: { ...info, account, model } });
  } finally {
    await simulator.close();
    await home.remove();
  }
}
