import type { AssayError } from '../base/errors';
import { estimateTokens } from '../base/text';
import { sum } from '../base/values';
import type { Call } from '../claude/call';
import type { Thread } from '../claude/launch';
import { costOf, type Price } from '../claude/prices';
import type { EarlierMessage } from '../claude/worker';
import type { ModelImage } from '../formats/documents/images';
import type { Scenario } from '../workspace/settings';

export interface Prompt {
  system: string;
  input: string;
  images?: readonly ModelImage[] | undefined;
}

export interface CallTask extends Prompt {
  scenario: Scenario;
  history?: readonly EarlierMessage[] | undefined;
  /** In place of the scenario's. */
  model?: string | undefined;
  /** Makes it one turn of a conversation, which is never tried again: the CLI would keep both tries. */
  thread?: Thread | undefined;
  /** The question with what a good reply holds, where a reply that looks like an error may be right. */
  asked?: string;
  /** What the call is for, in the log. */
  target: string;
  /** Tasks on one subject may all fail for its sake. Failures on several subjects mean an outage. */
  subject: string;
}

/** The least that shows whether a model answers at all. */
export const CONNECTION_CHECK: CallTask = {
  scenario: 'test_exec',
  target: 'connection check',
  subject: 'connection check',
  system: 'You answer in one word.',
  input: 'Say OK.',
};

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cost_usd: number;
  /** The CLI did not know the price of a model, so some of the cost is its guess. */
  cost_guessed?: true | undefined;
}

export const NO_USAGE = { calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/** The field is there only when it is true. */
function guessMark(isGuessed: boolean | undefined): { cost_guessed?: true } {
  return isGuessed ? { cost_guessed: true } : {};
}

export function addUsage(a: Usage, b: Usage): typeof NO_USAGE & Pick<Usage, 'cost_guessed'> {
  return {
    calls: a.calls + b.calls,
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    cost_usd: a.cost_usd + b.cost_usd,
    ...guessMark(a.cost_guessed ?? b.cost_guessed),
  };
}

export function spentOn(call: Call): Omit<Usage, 'calls'> {
  return {
    input_tokens: call.inputTokens,
    output_tokens: call.outputTokens,
    cost_usd: call.costUsd,
    ...guessMark(call.costGuessed),
  };
}

export function usageOf(call: Call): Usage {
  return { calls: Number(call.error?.code !== 'SETUP_FAILED'), ...spentOn(call) };
}

/** How a task ended, after all its attempts. A task that a stop cut short fails as CANCELLED. */
export type CallOutcome<T> = { usage: Usage } & (
  | { ok: true; value: T; call: Call }
  | { ok: false; error: AssayError; call?: Call | undefined; raw?: string }
);

/** The CLI's own additions to each request. */
const OVERHEAD_TOKENS = 500;
/** A guess at a reply with its thinking. The budget corrects it from real costs as a run goes. */
export const TYPICAL_OUTPUT_TOKENS: Record<Scenario, number> = {
  test_exec: 1000,
  scoring: 900,
  simulated_user: 300,
  auto_tag: 200,
  baseline_gen: 4000,
  analysis: 3000,
  recompose: 4000,
  iterate: 2000,
  chat: 1000,
  compress: 2000,
  task: 2000,
};

/** The API scales a larger one down to about this. */
const IMAGE_TOKENS = 1600;

export function promptTokens({
  system,
  input,
  images = [],
  history = [],
}: Prompt & Pick<CallTask, 'history'>): number {
  const texts = [system, input, ...history.map(({ content }) => content)];
  return sum(texts.map(estimateTokens)) + IMAGE_TOKENS * images.length;
}

export function estimateCost(
  scenario: Scenario,
  inputTokens: number,
  price: Price,
  outputTokens = TYPICAL_OUTPUT_TOKENS[scenario],
): number {
  return costOf(price, inputTokens + OVERHEAD_TOKENS, outputTokens);
}

/** The CLI's instructions and tools, which an agent is sent with every turn. */
const AGENT_OVERHEAD_TOKENS = 11_000;

export const TRIGGER_TURNS_GUESS = 2;

/** A guess at a run of `turns` turns. Each reads the earlier ones from the cache, at a tenth of the price. */
export function estimateAgentCost(inputTokens: number, price: Price, turns = 8): number {
  const opening = (AGENT_OVERHEAD_TOKENS + inputTokens) * (1.25 + (turns - 1) / 10);
  return costOf(price, opening + 1200 * turns, 400 * turns);
}
