/** USD for a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** Of input that is read from the provider's cache. A tenth of `input` when absent. */
  cacheRead?: number;
  /** A request with more input than this costs so many times as much. */
  longPrompt?: { tokens: number; factor: number };
}

/** What the CLI charges for a model that it does not know. */
const UNKNOWN: Price = { input: 4, output: 20, cacheRead: 0.2 };
/** A test holds these against the CLI's own. A subscriber's list of models has no prices. */
const BY_MODEL: [RegExp, Price][] = [
  [/haiku-4/i, { input: 1, output: 5 }],
  [/sonnet-4/i, { input: 3, output: 15 }],
  [/opus-4/i, { input: 5, output: 25 }],
  [/haiku/i, { input: 0.1, output: 0.5, longPrompt: { tokens: 100_000, factor: 5 } }],
  [/sonnet/i, { input: 2, output: 10, cacheRead: 0.1 }],
  [/opus/i, { input: 4, output: 20, cacheRead: 0.2 }],
  [/fable/i, { input: 8, output: 40, cacheRead: 0.2 }],
];

/** The price in the CLI's description of a model, or else the one that we know. */
export function priceOf(model: string, description = ''): Price {
  const known = BY_MODEL.find(([name]) => name.test(model))?.[1] ?? UNKNOWN;
  const [, input, output] = /\$([\d.]+)\/\$([\d.]+) per Mtok/.exec(description) ?? [];
  if (!input || !output || Number(input) === known.input) return known;
  return { input: Number(input), output: Number(output) };
}

export function costOf(price: Price, inputTokens: number, outputTokens: number): number {
  return (inputTokens * price.input + outputTokens * price.output) / 1e6;
}
