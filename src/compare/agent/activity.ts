import { messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { mean, round, sum } from '../../base/values';
import type { Step } from '../../workspace/projects/agent-run';
import type { Result } from '../../workspace/projects/results';
import type { Slot } from '../design';
import type { AgentActivity, AgentDetail, RankedVariant, TimelineStep } from '../report/report';
import type { ResultStore } from '../result-store';
import { readRun, subjectOf } from './record';

/** What one variant's agents did, in all. Null in prompt mode. */
export function activityOf(results: readonly Result[]): AgentActivity | null {
  const runs = results.flatMap(({ agent }) => agent ?? []);
  if (runs.length === 0) return null;
  const count = (holds: (run: (typeof runs)[number]) => boolean): number =>
    runs.filter(holds).length;
  return {
    runs: runs.length,
    skill_loaded: runs[0]?.skill
      ? count(({ skill }) => skill === 'chosen' || skill === 'given')
      : null,
    failed_loads: count(({ skill }) => skill === 'failed'),
    avg_turns: round(mean(runs.map(({ turns }) => turns)), 1),
    avg_tool_calls: round(mean(runs.map(({ tool_calls }) => tool_calls)), 1),
    denials: sum(runs.map(({ denials }) => denials.length)),
    gates_failed: count(({ gate_passed }) => gate_passed === false),
  };
}

export function activityWarnings(ranking: readonly RankedVariant[]): string[] {
  const denials = sum(ranking.map(({ agent }) => agent?.denials ?? 0));
  const denied = t`The agents were denied an action ${plural(denials, 'time')}. To see which, open the case, or use "assay result".`;
  const byVariant = ranking.flatMap(({ label, agent, instructions }) => {
    if (!agent) return [];
    const { runs, skill_loaded, failed_loads, gates_failed } = agent;
    const missed = runs - (skill_loaded ?? runs) - failed_loads;
    return [
      missed > 0 &&
        instructions &&
        t`${label} was not loaded in ${missed} of ${plural(runs, 'run')}. Either Claude worked on none of the files that it applies to, or this version of Claude Code does not read such a file. Those runs count in its score, as they would in real use.`,
      missed > 0 &&
        !instructions &&
        t`Claude did not load ${label} in ${missed} of ${plural(runs, 'run')}. Those runs count in its score, as they would in real use. Run a trigger test to see which requests its description misses.`,
      failed_loads > 0 &&
        t`Claude chose ${label}, but it failed to load in ${plural(failed_loads, 'run')}. That can happen when a shell command in the skill fails. Open the case to see the error.`,
      gates_failed > 0 &&
        t`${plural(gates_failed, 'run')} of ${label} ended with its Stop hook still failing.`,
    ].filter((warning) => warning !== false);
  });
  return denials > 0 ? [...byVariant, denied] : byVariant;
}

export async function agentDetail(store: ResultStore, slot: Slot): Promise<AgentDetail | null> {
  const summary = store.get(slot)?.agent;
  if (!summary) return null;
  const steps = await readRun(store, slot).then(
    (run) => run.steps,
    (error: unknown): Step[] => [{ kind: 'notice', at_ms: 0, text: messageOf(error) }],
  );
  const { skill, turns, denials, changes, gate_passed, unanswered = [] } = summary;
  const timeline = steps.map((step): TimelineStep =>
    step.kind === 'tool' ? { ...step, subject: subjectOf(step) } : step,
  );
  return { skill, turns, denials, changes, gate_passed: gate_passed ?? null, unanswered, timeline };
}
