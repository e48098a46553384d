import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { describeIssues, z } from '../base/zod';
import { type Cli, DEFAULT_COMMAND, OFFICIAL_EXTENSION } from '../claude';
import type { ModeRequest } from '../compare';
import { MODES } from '../formats';
import type { RunContext } from '../runner';
import { startSimulator } from '../simulator';
import { isInside } from '../system';
import {
  agentTerms,
  budgetUsd,
  EFFORTS,
  scenarioSettings,
  type SettingsLayer,
  settingsLayer,
} from '../workspace';
import { askApproval } from './approvals';
import { withHome } from './start/places';
import { vault } from './vault';

/** settings.json can hold anything, whatever the manifest says. */
export function setting<T>(key: string, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(vscode.workspace.getConfiguration('assay').get(key));
  if (!error) return data;
  throw new AssayError(
    'BAD_USAGE',
    t`The setting assay.${key} is wrong: ${describeIssues(error)}.`,
  );
}

const pathSetting = (key: string): string => withHome(setting(key, z.string()));

export function cliFromSettings(): Cli {
  const extraArgs = setting('claude.extraArgs', z.array(z.string()));
  const command = pathSetting('claude.path') || DEFAULT_COMMAND;
  // As a variable, it also reaches the `assay` that runs a chat.
  const VSCODE_EXTENSIONS = command === DEFAULT_COMMAND ? officialExtensionHome() : undefined;
  const env = VSCODE_EXTENSIONS ? { ...process.env, VSCODE_EXTENSIONS } : process.env;
  return { command, extraArgs, env };
}

/** The folder that holds the official extension and its updates, unless an opened folder brought it along. */
function officialExtensionHome(): string | undefined {
  const path = vscode.extensions.getExtension(OFFICIAL_EXTENSION)?.extensionPath;
  const opened = vscode.workspace.workspaceFolders ?? [];
  return path && !opened.some(({ uri }) => isInside(uri.fsPath, path)) ? dirname(path) : undefined;
}

export function contextFromSettings(): RunContext {
  const { model, timeout_seconds, retries } = scenarioSettings.shape;
  const scenario = (section: string): NonNullable<SettingsLayer['scenarios']>['scoring'] => ({
    model: setting(`${section}.model`, model),
    timeout_seconds: setting(`${section}.timeoutSeconds`, timeout_seconds),
    retries: setting(`${section}.retries`, retries),
  });
  const judgeEffort = setting('judge.effort', z.enum(['same', ...EFFORTS]));
  return {
    cli: cliFromSettings(),
    vault: vault.get,
    folders: vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    budgetUsd: setting('budgetUsd', budgetUsd),
    flags: {},
    preferences: {
      concurrency: setting('concurrency', settingsLayer.shape.concurrency),
      warm_workers: setting('warmWorkers', z.boolean()),
      effort: setting('effort', settingsLayer.shape.effort),
      judge_effort: judgeEffort === 'same' ? undefined : judgeEffort,
      scenarios: {
        test_exec: scenario('answer'),
        scoring: scenario('judge'),
        auto_tag: { model: setting('tags.model', model) },
        analysis: { model: setting('improve.model', model) },
        recompose: { model: setting('improve.model', model) },
        iterate: { model: setting('improve.model', model) },
        task: { model: setting('tasks.model', model) },
        baseline_gen: { model: setting('generate.model', model) },
      },
    },
    bareBash: setting('agent.unsandboxedBash', z.boolean()),
    approver: askApproval,
    startSimulator,
  };
}

export function modeFromSettings(): ModeRequest {
  return {
    mode: setting('mode', z.enum([...MODES, 'auto'])),
    maxTurns: setting('agent.maxTurns', agentTerms.shape.max_turns),
    maxCost: setting('agent.maxCostUsd', agentTerms.shape.max_cost_usd),
  };
}

export const passScore = (): number => setting('passScore', z.number().min(0).max(100));
