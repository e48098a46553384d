import { joinModel, LOGIN, splitModel } from '../claude/providers/profile';
import type { EffortLevel, Scenario, SettingsLayer } from '../workspace/settings';

export const DEFAULT_BUDGET_USD = 10;

interface ScenarioPolicy {
  model: string;
  timeoutSeconds: number;
  retries: number;
}

/** The settings that a run goes by. */
export interface Policy {
  concurrency: number;
  /** Whether a CLI process serves many calls. */
  warmWorkers: boolean;
  effort: EffortLevel;
  judgeEffort: EffortLevel;
  scenarios: Record<Scenario, ScenarioPolicy>;
}

/** A model that names no profile is put on this one. */
export function onProfile(model: string, profile: string): string {
  const named = splitModel(model);
  return joinModel(named.profile ?? profile, named.model);
}

/** Each setting comes from the first layer that has it. */
export function resolvePolicy(layers: readonly SettingsLayer[], profile = LOGIN): Policy {
  const first = <T>(pick: (layer: SettingsLayer) => T | undefined): T | undefined =>
    layers.map(pick).find((value) => value !== undefined);
  const scenario = (name: Scenario, model: string, timeoutSeconds: number): ScenarioPolicy => ({
    model: onProfile(first((layer) => layer.scenarios?.[name]?.model) ?? model, profile),
    timeoutSeconds: first((layer) => layer.scenarios?.[name]?.timeout_seconds) ?? timeoutSeconds,
    retries: first((layer) => layer.scenarios?.[name]?.retries) ?? 2,
  });
  const effort = first((layer) => layer.effort) ?? 'medium';
  return {
    concurrency: first((layer) => layer.concurrency) ?? 4,
    warmWorkers: first((layer) => layer.warm_workers) ?? true,
    effort,
    judgeEffort: first((layer) => layer.judge_effort) ?? effort,
    scenarios: {
      test_exec: scenario('test_exec', 'sonnet', 300),
      scoring: scenario('scoring', 'sonnet', 120),
      simulated_user: scenario('simulated_user', 'sonnet', 120),
      auto_tag: scenario('auto_tag', 'haiku', 120),
      chat: scenario('chat', 'sonnet', 600),
      compress: scenario('compress', 'sonnet', 300),
      task: scenario('task', 'sonnet', 1800),
      // Each of these is as long as a long answer.
      baseline_gen: scenario('baseline_gen', 'sonnet', 300),
      analysis: scenario('analysis', 'sonnet', 300),
      recompose: scenario('recompose', 'sonnet', 300),
      iterate: scenario('iterate', 'sonnet', 300),
    },
  };
}

export const effortFor = ({ effort, judgeEffort }: Policy, scenario: Scenario): EffortLevel =>
  scenario === 'scoring' ? judgeEffort : effort;
