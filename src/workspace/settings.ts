import { z } from '../base/zod';
import { readJsonIfPresent, toJson, writeText } from './storage';
import type { Workspace } from './workspace';

/** Why the model is called. */
export const SCENARIOS = [
  'test_exec',
  'scoring',
  'simulated_user',
  'auto_tag',
  'baseline_gen',
  'analysis',
  'recompose',
  'iterate',
  'chat',
  'compress',
  'task',
] as const;
export type Scenario = (typeof SCENARIOS)[number];

export const budgetUsd = z.number().positive();

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type EffortLevel = (typeof EFFORTS)[number];

export interface JudgeChoice {
  model: string;
  effort: EffortLevel;
}

/** It goes on a command line, so it can neither pass for a flag nor hold a shell's syntax. */
export const modelName = z.string().regex(/^\w[\w.:@/[\]-]*$/, 'expected a model name or alias');

export const scenarioSettings = z
  .object({
    model: modelName,
    timeout_seconds: z.number().positive().max(86_400),
    retries: z.int().min(0).max(10),
  })
  .partial();

/** One source of settings: flags, a project, the workspace or the editor. */
export const settingsLayer = z
  .object({
    concurrency: z.int().min(1).max(64),
    warm_workers: z.boolean(),
    effort: z.enum(EFFORTS),
    judge_effort: z.enum(EFFORTS),
    scenarios: z.partialRecord(z.string(), scenarioSettings),
  })
  .partial();
export type SettingsLayer = z.infer<typeof settingsLayer>;

export const tokenThreshold = z.int().min(2000);

/** SkillManager wrote this into every workspace. It is too short, and nobody chose it. */
const INHERITED_TIMEOUT_SECONDS = 60;

// `cli_path` is not read: a cloned workspace must not choose what program runs.
const workspaceConfig = settingsLayer.extend({
  context: z.object({ token_threshold: tokenThreshold.optional() }).optional().catch(undefined),
  default_model: scenarioSettings.shape.model,
  default_timeout_seconds: scenarioSettings.shape.timeout_seconds,
  default_retry_count: scenarioSettings.shape.retries,
});

/** The size at which a conversation is full. */
export async function readTokenThreshold(workspace: Workspace): Promise<number> {
  const config = await readJsonIfPresent(workspace.path('cli', 'config.json'), workspaceConfig);
  return config?.context?.token_threshold ?? 80_000;
}

/** The layers in `cli/config.json`, the stronger first. */
export async function readWorkspaceSettings(workspace: Workspace): Promise<SettingsLayer[]> {
  const config = await readJsonIfPresent(workspace.path('cli', 'config.json'), workspaceConfig);
  if (!config) return [];
  const {
    default_model: model,
    default_timeout_seconds: timeout,
    default_retry_count: retries,
  } = config;
  const timeout_seconds = timeout === INHERITED_TIMEOUT_SECONDS ? undefined : timeout;
  return [
    config,
    { scenarios: { test_exec: { model, timeout_seconds, retries }, scoring: { retries } } },
  ];
}

export async function isChosenJudge(
  workspace: Workspace,
  { model, effort }: JudgeChoice,
): Promise<boolean> {
  const [own] = await readWorkspaceSettings(workspace);
  return own?.scenarios?.scoring?.model === model && own.judge_effort === effort;
}

/** Makes it the workspace's judge, and keeps the rest of the file. Returns the file's path. */
export async function chooseJudge(
  workspace: Workspace,
  { model, effort }: JudgeChoice,
): Promise<string> {
  const path = workspace.path('cli', 'config.json');
  const kept = z.looseObject({ scenarios: z.record(z.string(), z.looseObject({})).optional() });
  const { scenarios, ...others } = (await readJsonIfPresent(path, kept, 'verbatim')) ?? {};
  const scoring = { ...scenarios?.scoring, model };
  await writeText(
    path,
    toJson({ ...others, judge_effort: effort, scenarios: { ...scenarios, scoring } }),
  );
  return path;
}
