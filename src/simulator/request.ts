import { z } from '../base/zod';

const blocks = z
  .union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))])
  .transform((content) =>
    typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? []),
  );

const body = z.looseObject({
  model: z.string(),
  stream: z.boolean().default(false),
  system: blocks.default([]),
  messages: z.array(z.looseObject({ role: z.string(), content: blocks })),
  tools: z.array(z.looseObject({ name: z.string(), input_schema: z.unknown() })).default([]),
});

/** A Messages API request, with the CLI's own additions set apart from what the caller wrote. */
export interface ModelRequest {
  model: string;
  stream: boolean;
  system: string;
  /** The first user message. */
  input: string;
  tools: string[];
  /** The schema that the reply must follow, if there is one. */
  schema: unknown;
  /** Whether the CLI has already answered back in this conversation. */
  followUp: boolean;
  /** How many replies the conversation holds. */
  turn: number;
  /** Every text that was sent as a message, without the results of tools. */
  texts: string[];
  raw: string;
  headers: Record<string, unknown>;
}

const CLI_PREAMBLE = /^(x-anthropic-billing-header:|You are a Claude agent, built on)/;

export function parseRequest(raw: string, headers: ModelRequest['headers'] = {}): ModelRequest {
  const { model, stream, system, messages, tools } = body.parse(JSON.parse(raw));
  const [first, ...later] = messages.filter(({ role }) => role === 'user');
  return {
    model,
    stream,
    system: system.filter((text) => !CLI_PREAMBLE.test(text)).join('\n'),
    input: first?.content.findLast((text) => !text.startsWith('<system-reminder>')) ?? '',
    tools: tools.map(({ name }) => name),
    schema: tools.find(({ name }) => name === 'StructuredOutput')?.input_schema,
    followUp: later.length > 0,
    turn: messages.filter(({ role }) => role === 'assistant').length,
    texts: messages.flatMap(({ role, content }) => (role === 'assistant' ? [] : content)),
    raw,
    headers,
  };
}

/** A fenced part of a prompt. */
export function section(prompt: string, name: string): string {
  return sections(prompt, new RegExp(name))[0] ?? '';
}

/** All the fenced parts whose names fit. */
export function sections(prompt: string, name: RegExp): string[] {
  const parts = prompt.matchAll(new RegExp(`<((?:${name.source})-\\w+)>\\n([^]*?)\\n</\\1>`, 'g'));
  return [...parts].map(([, , text = '']) => text);
}
