import { InvalidArgumentError } from 'commander';
import { AssayError } from '../base/errors';
import { z } from '../base/zod';
import { DEFAULT_COST_USD, DEFAULT_TURNS } from '../compare';
import { MODES } from '../formats';
import { judgeSamples } from '../grading';
import { type Library, libraryOf } from '../library';
import { DEFAULT_BUDGET_USD, type RunContext } from '../runner';
import { startSimulator } from '../simulator';
import { type Webhook, webhookIn } from '../system';
import {
  agentTerms,
  budgetUsd,
  type EffortLevel,
  EFFORTS,
  modelName,
  type Scenario,
  scenarioSettings,
  settingsLayer,
  type Shard,
  shard,
  Workspace,
} from '../workspace';
import { type AssayCommand, checked } from './assay-command';

export interface CommonOptions {
  workspace: string;
  claude: string;
  json?: boolean;
}

export interface RunOptions extends CommonOptions {
  yes?: boolean;
  budget?: number;
  concurrency?: number;
  warm?: boolean;
  waitForReset?: boolean;
  notify?: boolean;
  timeout?: number;
  judgeTimeout?: number;
  retries?: number;
  profile?: string;
  claudeArg?: string[];
  allowExec?: boolean;
  allowUnsandboxed?: boolean;
  dryRun?: boolean;
  model?: string;
  judgeModel?: string;
  effort?: EffortLevel;
  judgeEffort?: EffortLevel;
}

export function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  const { data } = shard.safeParse({ index: Number(index), count: Number(count) });
  if (!data)
    throw new InvalidArgumentError(
      'Expected a form such as 2/4, from 1/n to n/n, with n up to 256.',
    );
  return data;
}

export const score = z.number().min(0).max(100);

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withRunOptions(command: AssayCommand): AssayCommand {
  const { timeout_seconds, retries } = scenarioSettings.shape;
  return command
    .option('-y, --yes', 'accept the quoted cost without being asked')
    .number(
      '--budget <usd>',
      `spend no more than this (default: ${DEFAULT_BUDGET_USD}, or what is left of it when going on)`,
      budgetUsd,
    )
    .number(
      '--concurrency <n>',
      'how many calls to make at a time (default: 4)',
      settingsLayer.shape.concurrency,
    )
    .option('--no-warm', 'start Claude Code again for each call, which is slower')
    .number('--timeout <seconds>', 'how long to wait for an answer (default: 300)', timeout_seconds)
    .number(
      '--judge-timeout <seconds>',
      'how long to wait for the judge (default: 120)',
      timeout_seconds,
    )
    .number(
      '--retries <n>',
      'how often to try a call again after a temporary fault (default: 2)',
      retries,
    )
    .option('--profile <name>', 'the provider profile to use for models that name none, or "login"')
    .option('--claude-arg <arg>', 'an extra argument for Claude Code; repeatable', collect);
}

/** For the commands that may run an answer's code. */
export function withExecOptions(command: AssayCommand): AssayCommand {
  return withRunOptions(command)
    .option(...DRY_RUN)
    .option(...WAIT_FOR_RESET)
    .option(...NOTIFY)
    .option('--allow-exec', 'allow the commands of checks, hooks and the skills themselves')
    .option('--allow-unsandboxed', "let checks and an agent's Bash run where there is no sandbox");
}

export const NOTIFY = ['--notify', 'tell the webhook in ASSAY_WEBHOOK how it ended'] as const;
export const RUBRIC = [
  '--rubric <rubric>',
  'what the judge grades on: code, general, none, a file, or a baseline that has its own rubric',
] as const;
export const JUDGE_SAMPLES = [
  '--judge-samples <n>',
  'grade each answer this many times, and combine the grades',
  judgeSamples,
] as const;
export const SIMULATE = [
  '--simulate',
  'use the built-in simulator: free, and says nothing about a real model',
] as const;
export const DRY_RUN = ['--dry-run', 'print what it would cost, and do nothing else'] as const;
export const WAIT_FOR_RESET = [
  '--wait-for-reset',
  "at a subscription's limit, wait until it resets and go on",
] as const;
export const FRESH = ['--fresh', 'reuse no answer or grade from earlier projects'] as const;
export const YES = ['-y, --yes', 'go ahead without asking'] as const;
export const NAME = ['--name <name>', 'its name in the library'] as const;
export const MODEL = [
  '--model <model>',
  'the model to use (default: sonnet)',
  checked(modelName),
] as const;
export const EFFORT = [
  '--effort <level>',
  'how hard the model thinks (default: medium)',
  EFFORTS,
] as const;
export const JUDGE_EFFORT = [
  '--judge-effort <level>',
  'how hard the judge thinks; a lower effort costs less',
  EFFORTS,
] as const;
export const REPEAT = [
  '--repeat <n>',
  'which answer is meant, when a case was answered several times',
  z.int().min(1),
  1,
] as const;

export const INPUT_COLUMN = [
  '--input-column <name>',
  'the column or field that holds the input',
] as const;

export const EXPECTED_COLUMN = [
  '--expected-column <name>',
  'the column or field that holds the expected answer',
] as const;

export const SKIP_EXEC = [
  '--skip-exec',
  "leave out the checks that run code, and the skills' own commands",
] as const;

/** Who answers and judges, and how. */
export function withModelOptions(command: AssayCommand, mode = 'prompt'): AssayCommand {
  return command
    .option(
      '--model <model>',
      'the model that answers the cases (default: sonnet)',
      checked(modelName),
    )
    .option(
      '--judge-model <model>',
      'the model that grades the answers (default: sonnet)',
      checked(modelName),
    )
    .choice('--effort <level>', 'how hard both models think (default: medium)', EFFORTS)
    .choice(...JUDGE_EFFORT)
    .choice(
      '--mode <mode>',
      `prompt sends the skill as a system prompt, agent runs it with tools, auto picks whichever fits (default: ${mode}; agent for a CLAUDE.md)`,
      [...MODES, 'auto'],
    )
    .number(
      '--max-turns <n>',
      `the most turns that one agent run may take (default: ${DEFAULT_TURNS})`,
      agentTerms.shape.max_turns,
    )
    .number(
      '--max-cost <usd>',
      `the most that one agent run may cost (default: ${DEFAULT_COST_USD})`,
      agentTerms.shape.max_cost_usd,
    );
}

/** For the commands that can fail a build. */
export function withGateOptions(command: AssayCommand): AssayCommand {
  return command
    .number('--fail-under <score>', 'exit with code 1 when a skill scores less than this', score)
    .option(
      '--fail-on-regression',
      'exit with code 1 when a skill is clearly worse than the first',
    );
}

/** For the commands that start a project. */
export function withComparisonOptions(command: AssayCommand): AssayCommand {
  return withModelOptions(withExecOptions(command))
    .option(
      '-b, --baseline <baseline>',
      'the test cases, as a file or a name in the library; repeatable (default: the ones last used, or the evals beside the skill)',
      collect,
    )
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option('--name <name>', 'a name for the project')
    .option(...RUBRIC)
    .number(...JUDGE_SAMPLES)
    .option(...SKIP_EXEC)
    .number(
      '--margin <points>',
      'skills within this many points of each other count as equally good (default: 2)',
      z.number().positive().max(50),
    )
    .option('--seed <text>', 'run the cases in the same order each time that this text is given')
    .option(...FRESH)
    .option(...SIMULATE);
}

export async function openLibrary({ workspace }: CommonOptions): Promise<Library> {
  return libraryOf(await Workspace.open(workspace), process.cwd(), process.env);
}

/** `--model` and `--timeout` are for `scenario`. */
export function contextOf(options: RunOptions, scenario: Scenario = 'test_exec'): RunContext {
  const { concurrency, effort, retries } = options;
  return {
    cli: { command: options.claude, extraArgs: options.claudeArg ?? [], env: process.env },
    profile: options.profile,
    folders: [process.cwd()],
    budgetUsd: options.budget ?? DEFAULT_BUDGET_USD,
    notify: options.notify ? { webhook: requiredWebhook(), afterMs: 0 } : undefined,
    waitsForReset: options.waitForReset,
    flags: {
      concurrency,
      warm_workers: options.warm === false ? false : undefined,
      effort,
      judge_effort: options.judgeEffort,
      scenarios: {
        [scenario]: { model: options.model, timeout_seconds: options.timeout, retries },
        scoring: { model: options.judgeModel, timeout_seconds: options.judgeTimeout, retries },
      },
    },
    preferences: {},
    bareBash: options.allowUnsandboxed,
    startSimulator,
  };
}

function requiredWebhook(): Webhook {
  const webhook = webhookIn(process.env);
  if (webhook) return webhook;
  throw new AssayError(
    'BAD_USAGE',
    '--notify has no webhook.',
    'Put its address in ASSAY_WEBHOOK.',
  );
}
