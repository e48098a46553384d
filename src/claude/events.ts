import { isBlank } from '../base/text';
import { isRecord, round, tryJson } from '../base/values';
import { z } from '../base/zod';
import type { Thread } from './launch';

const count = z.number().catch(0);

export const tokenUsage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
});

export const inputOf = (one: z.infer<typeof tokenUsage> | undefined): number =>
  one ? one.input_tokens + one.cache_creation_input_tokens + one.cache_read_input_tokens : 0;

const resultEvent = z.object({
  type: z.literal('result'),
  subtype: z.string().catch(''),
  is_error: z.boolean().catch(true),
  result: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  num_turns: count,
  safety_stops: count,
  stop_reason: z.string().nullish(),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  api_error_type: z.string().nullish(),
  total_cost_usd: count,
  modelUsage: z.record(z.string(), z.object({ costBasis: z.string().optional() })).catch({}),
  usage: tokenUsage.optional(),
});

const quotaInfo = z.object({
  /** `allowed`, `allowed_warning` or `rejected`. */
  status: z.string(),
  /** In seconds since 1970. */
  resetsAt: z.number().min(0).max(1e11).catch(0),
  /** The share of the quota that is used. */
  utilization: z.number().optional().catch(undefined),
  /** Calls are being billed to usage credits. */
  isUsingOverage: z.boolean().catch(false),
});

const PUSHBACK: unknown[] = [429, 529];

const event = z.discriminatedUnion('type', [
  resultEvent,
  z.object({
    type: z.literal('assistant'),
    /** Set on the messages that the CLI makes up to report a failure. */
    error: z.string().optional(),
    /** Set on the remains of a broken stream. */
    aborted: z.boolean().optional(),
    parent_tool_use_id: z.string().nullish(),
    message: z.object({
      content: z.array(
        z.object({ text: z.string(), name: z.string(), input: z.unknown() }).partial(),
      ),
      usage: tokenUsage.optional(),
      stop_details: z.object({ category: z.string().nullish() }).nullish(),
    }),
  }),
  z.object({ type: z.literal('user') }),
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: z.string().nullish(),
    event: z.object({ delta: z.object({ text: z.string().optional() }).optional() }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    model: z.string().optional(),
    claude_code_version: z.string().optional(),
    fallback_model: z.string().optional(),
    api_refusal_category: z.string().nullish(),
    error_status: z.number().nullish(),
    retry_delay_ms: z.number().optional(),
    attempt: z.number().optional(),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: quotaInfo,
  }),
]);

const KINDS: unknown[] = event.options.map(({ shape }) => shape.type.value);

/** What the CLI said during one call, gathered from its stream-json lines. */
export class Transcript {
  model?: string | undefined;
  cliVersion?: string | undefined;
  /** The text of each turn. A new turn starts whenever the CLI answers the model back. */
  readonly turns = [''];
  /** Whether the model's first reply was empty, so that the CLI asked it for another. */
  nudged = false;
  /** The last structured reply that the model tried, valid or not. */
  toolInput?: unknown;
  errorClass?: string;
  /** Only a refusal by the provider's safety filter has a category. The model's own has none. */
  refusalCategory?: string | null | undefined;
  /** The model that the CLI switched to on its own. */
  fallbackModel?: string;
  /** The CLI has set out to send the request again, and has no reply yet. */
  retry?: { status: number | undefined; delayMs: number; attempt: number } | undefined;
  /** Where a subscriber stands. */
  quota?: z.infer<typeof quotaInfo> | undefined;
  /** Whether any request met a rate limit or an overloaded API. */
  pushedBack = false;
  result?: z.infer<typeof resultEvent> | undefined;

  /** The size of the last request of the main conversation. */
  lastInputTokens = 0;
  private readonly costBefore: number;

  /** `earlier` is the last call of the same process. The CLI reports the quota only when that changes. */
  constructor(
    private readonly thread?: Thread,
    earlier?: Transcript,
  ) {
    this.quota = earlier?.quota;
    this.costBefore = (earlier ? earlier.result?.total_cost_usd : thread?.costUsd) ?? 0;
  }

  /** Of this call alone. The CLI reports the cost of a process or a conversation so far. */
  get costUsd(): number {
    const total = this.result?.total_cost_usd ?? 0;
    return round(total >= this.costBefore ? total - this.costBefore : total, 10);
  }

  /** Whether it is waiting out a rate limit, or has failed twice. */
  get isStuck(): boolean {
    return this.retry !== undefined && (this.retry.status === 429 || this.retry.attempt > 1);
  }

  /** Lines of unknown kinds are passed over, since the CLI adds new ones often. */
  add(line: string): void {
    const json = tryJson(line);
    // A failed parse builds an error, which costs more than all the rest.
    if (!isRecord(json) || !KINDS.includes(json.type)) return;
    const { data } = event.safeParse(json);
    switch (data?.type) {
      case 'result':
        this.result = data;
        this.pushedBack ||= PUSHBACK.includes(data.api_error_status);
        break;
      case 'user':
        // A model can spend its whole output on thinking, which is no empty reply.
        this.nudged ||= isBlank(this.turns.join('')) && !/token limit/i.test(line);
        this.turns.push('');
        break;
      case 'stream_event':
        if (data.event.delta?.text && !data.parent_tool_use_id)
          this.thread?.onText?.(data.event.delta.text);
        break;
      case 'rate_limit_event':
        this.quota = data.rate_limit_info;
        break;
      case 'assistant':
        this.refusalCategory ??= data.message.stop_details?.category;
        if (data.error) this.errorClass = data.error;
        if (data.error ?? data.aborted) break;
        this.retry = undefined;
        if (!data.parent_tool_use_id) this.lastInputTokens = inputOf(data.message.usage);
        for (const { text = '', name, input } of data.message.content) {
          if (name) this.thread?.onTool?.(name, input);
          this.turns.push((this.turns.pop() ?? '') + text);
          this.toolInput = input ?? this.toolInput;
        }
        break;
      case 'system':
        this.refusalCategory ??= data.api_refusal_category;
        if (data.fallback_model) this.fallbackModel = data.fallback_model;
        if (data.subtype === 'init') {
          this.model = data.model;
          this.cliVersion = data.claude_code_version;
        } else if (data.subtype === 'api_retry') {
          this.pushedBack ||= PUSHBACK.includes(data.error_status);
          this.retry = {
            status: data.error_status ?? undefined,
            delayMs: data.retry_delay_ms ?? 0,
            attempt: data.attempt ?? 1,
          };
        }
        break;
      case undefined:
    }
  }
}
