import { estimateTokens } from '../../base/text';
import { isRecord, sum, tryJson } from '../../base/values';
import { z } from '../../base/zod';
import type { Call } from '../call';
import { inputOf, tokenUsage } from '../events';
import { costOf, type Price, priceOf } from '../prices';

const usage = tokenUsage.extend({
  cache_creation: z.object({ ephemeral_1h_input_tokens: z.number().catch(0) }).nullish(),
});
const reply = z.object({ id: z.string(), model: z.string().optional(), usage });
const event = z.object({
  parent_tool_use_id: z.string().nullish(),
  message: reply
    .extend({ content: z.array(z.looseObject({ name: z.string().optional() })) })
    .optional()
    .catch(undefined),
  event: z
    .object({
      message: reply.optional(),
      usage: z.object({ output_tokens: z.number() }).optional(),
      delta: z.object({ stop_reason: z.string().nullish() }).optional(),
    })
    .optional(),
  tool_use_result: z.object({ usage }).optional().catch(undefined),
});

interface Turn {
  usage: z.infer<typeof usage>;
  price: Price;
  /** Of the blocks seen so far, until the API gives the count with the thinking. */
  guessedOutput: number;
}

/** Writing to the cache costs this many times plain input, for five minutes and for an hour. */
const [SHORT_WRITE, LONG_WRITE] = [1.25, 2];

/** What an agent has cost so far, from the CLI's stream. The CLI itself says so only at the end. */
export class Meter {
  private readonly turns = new Map<string, Turn>();
  private latest: Turn | undefined;
  private hasReplied = false;

  constructor(private readonly price: Price) {}

  /** When a turn has just been paid for, says whether more are to follow. */
  add(line: string): 'last' | 'more' | undefined {
    const json = line.includes('"usage"') && tryJson(line);
    const data = isRecord(json) ? event.safeParse(json).data : undefined;
    const { message, event: streamed, tool_use_result: ofSubagent } = data ?? {};
    const isSubagent = Boolean(data?.parent_tool_use_id);
    if (streamed?.message) this.latest = this.turnOf(streamed.message, false);
    if (message) {
      this.turnOf(message, isSubagent).guessedOutput += estimateTokens(
        JSON.stringify(message.content),
      );
      this.hasReplied = message.content.some(({ name }) => name === 'StructuredOutput');
    }
    // A subagent's last turn shows only here.
    if (ofSubagent) this.turnOf({ id: String(this.turns.size), ...ofSubagent }, false);
    if (!streamed?.usage || !this.latest) return isSubagent || ofSubagent ? 'more' : undefined;
    this.latest.usage.output_tokens = streamed.usage.output_tokens;
    return streamed.delta?.stop_reason === 'end_turn' || this.hasReplied ? 'last' : 'more';
  }

  get reading(): Pick<Call, 'inputTokens' | 'outputTokens' | 'costUsd'> {
    const turns = [...this.turns.values()];
    return {
      inputTokens: sum(turns.map((turn) => inputOf(turn.usage))),
      outputTokens: sum(turns.map(outputOf)),
      costUsd: sum(turns.map(costOfTurn)),
    };
  }

  /** The CLI reports each block of a reply with the usage of the whole. */
  private turnOf({ id, model = '', usage }: z.infer<typeof reply>, isSubagent: boolean): Turn {
    const price = isSubagent && model.startsWith('claude-') ? priceOf(model) : this.price;
    const turn = this.turns.get(id) ?? { usage, price, guessedOutput: 0 };
    this.turns.set(id, turn);
    return turn;
  }
}

/** A reply begins with a count of 1. */
function outputOf({ usage: { output_tokens }, guessedOutput }: Turn): number {
  return output_tokens > 1 ? output_tokens : guessedOutput;
}

function costOfTurn(turn: Turn): number {
  const { usage: used, price } = turn;
  const { input, cacheRead = input / 10, longPrompt } = price;
  const forAnHour = used.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const written =
    SHORT_WRITE * (used.cache_creation_input_tokens - forAnHour) + LONG_WRITE * forAnHour;
  const usd =
    costOf(price, used.input_tokens + written, outputOf(turn)) +
    (used.cache_read_input_tokens * cacheRead) / 1e6;
  return longPrompt && inputOf(used) > longPrompt.tokens ? usd * longPrompt.factor : usd;
}
