import { mean, sum } from '../base/values';
import { z } from '../base/zod';
import { costOf, type Price } from '../claude/prices';
import { pooledSpread } from '../stats/agreement';
import { recentLog } from '../workspace/logs';
import { type EffortLevel, EFFORTS } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { CONNECTION_CHECK } from './task';

/** Calls of one kind cost and take about the same. */
export type CallKind = 'answer' | 'grading' | 'agent' | 'trigger';

const pastCall = z.object({
  project_id: z.string().optional(),
  scenario: z.enum(['test_exec', 'scoring']),
  target: z
    .string()
    .refine((target) => target !== CONNECTION_CHECK.target)
    .optional(),
  /** How the project's answers were made, when not by one call. */
  answered_by: z.enum(['agent', 'trigger']).optional(),
  simulated: z.literal(false),
  error: z.null(),
  model: z.string(),
  effort: z.string(),
  judge_effort: z.string().optional(),
  duration_ms: z.number().min(0),
  input_tokens: z.number().min(0),
  output_tokens: z.number().min(0),
  cost_usd: z.number().positive(),
});
type PastCall = z.infer<typeof pastCall>;

/** What earlier calls of one kind came to. */
export interface PastCalls {
  calls: number;
  /** What the CLI charged for each dollar that list prices would give. The provider's cache lowers it. */
  discount: number;
  outputTokens: number;
  costUsd: number;
  seconds: number;
  /** The standard deviation of one call's cost, as a share of the mean. */
  variation: number;
  /** They were made at a higher effort, so the calls to come may cost much less. */
  isCeiling?: boolean;
}

/** A skill's own answers are alike, so fewer of those will do. */
const [FEWEST, FEWEST_OWN] = [5, 3];
const MOST = 200;

/** The workspace's recent calls. */
export class CallHistory {
  private constructor(private readonly calls: readonly PastCall[]) {}

  static async read(workspace: Workspace): Promise<CallHistory> {
    const lines = await recentLog(workspace).catch(() => []);
    return new CallHistory(lines.flatMap((line) => pastCall.safeParse(line).data ?? []));
  }

  /** Only the projects in which a variant so named has answered. */
  beside(labels: readonly string[]): CallHistory {
    const projects = new Set(
      this.calls.filter((call) => isOf(labels, call)).map((call) => call.project_id),
    );
    return new CallHistory(this.calls.filter((call) => projects.has(call.project_id)));
  }

  /** A first guess could be dearer than what a higher effort is known to cost, and so hide a saving. */
  gradings(model: { id: string; price: Price }, effort: EffortLevel): PastCalls | undefined {
    for (const level of EFFORTS.slice(EFFORTS.indexOf(effort))) {
      const past = this.of('grading', model, level);
      if (past) return { ...past, isCeiling: level !== effort };
    }
    return undefined;
  }

  /** Undefined until there are a few calls to go by. With `labels`, only the answers of variants so named count. */
  of(
    kind: CallKind,
    model: { id: string; price: Price },
    effort: string,
    labels?: readonly string[],
  ): PastCalls | undefined {
    const calls = this.calls
      .filter(
        (call) => kindOf(call) === kind && call.model === model.id && effortOf(call) === effort,
      )
      .filter((call) => !labels || isOf(labels, call))
      .slice(-MOST);
    if (calls.length < (labels ? FEWEST_OWN : FEWEST)) return undefined;
    const costs = calls.map(({ cost_usd }) => cost_usd);
    const listed = sum(
      calls.map((call) => costOf(model.price, call.input_tokens, call.output_tokens)),
    );
    return {
      calls: calls.length,
      discount: listed > 0 ? sum(costs) / listed : 1,
      outputTokens: mean(calls.map(({ output_tokens }) => output_tokens)),
      costUsd: mean(costs),
      seconds: mean(calls.map(({ duration_ms }) => duration_ms)) / 1000,
      variation: pooledSpread([costs]) / mean(costs),
    };
  }
}

function isOf(labels: readonly string[], { target = '' }: PastCall): boolean {
  return labels.some(
    (label) => target.startsWith(`${label} / `) || target.startsWith(`${label} (`),
  );
}

function kindOf({ scenario, answered_by }: PastCall): CallKind {
  return scenario === 'scoring' ? 'grading' : (answered_by ?? 'answer');
}

function effortOf({ scenario, effort, judge_effort = effort }: PastCall): string {
  return scenario === 'scoring' ? judge_effort : effort;
}
