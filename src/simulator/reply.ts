import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { estimateTokens } from '../base/text';
import type { ModelRequest } from './request';

interface MessageReply {
  thinking?: string | undefined;
  text?: string;
  /** Sent as a call to the StructuredOutput tool. */
  structured?: unknown;
  tools?: readonly { name: string; input: unknown }[];
  stopReason?: 'max_tokens' | 'refusal';
  /** Makes a refusal the safety filter's. */
  category?: string;
  headers?: Record<string, string>;
  /** In place of the counts that follow from the texts. */
  usage?: Record<string, unknown> | undefined;
  /** Ends the stream badly, after the first piece of content. */
  breaks?: 'cut' | 'early-eof' | 'error-event' | 'stall';
}

export interface ErrorReply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export type SimulatedReply = MessageReply | ErrorReply | 'hang';

export function sendReply(
  response: ServerResponse,
  request: ModelRequest,
  reply: SimulatedReply,
): void {
  if (reply === 'hang') return;
  if ('status' in reply) sendWhole(response, reply);
  else if (request.stream) sendStream(response, request, reply);
  else if (reply.breaks) response.destroy();
  else sendWhole(response, { ...reply, status: 200, body: toMessage(request, reply) });
}

function sendWhole(response: ServerResponse, { status, body, headers }: ErrorReply): void {
  const isPage = typeof body === 'string';
  const type = isPage ? 'text/html' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers });
  response.end(isPage ? body : JSON.stringify(body));
}

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown };

interface Message extends Record<string, unknown> {
  content: Block[];
  stop_reason: string;
  usage: { input_tokens: number; output_tokens: number };
}

function toMessage(request: ModelRequest, reply: MessageReply): Message {
  const content: Block[] = reply.text ? [{ type: 'text', text: reply.text }] : [];
  const { thinking, structured, tools = [] } = reply;
  if (thinking) content.unshift({ type: 'thinking', thinking, signature: 'simulated' });
  const calls =
    structured === undefined ? tools : [{ name: 'StructuredOutput', input: structured }];
  for (const call of calls)
    content.push({ type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, ...call });
  return {
    id: `msg_simulated_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: reply.stopReason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_details: reply.category && { type: 'refusal', category: reply.category },
    usage: {
      input_tokens: estimateTokens(request.raw),
      output_tokens: estimateTokens(JSON.stringify(content)),
      ...reply.usage,
    },
  };
}

function piecesOf(block: Block): [empty: object, delta: object] {
  if (block.type === 'text') return [{ text: '' }, { type: 'text_delta', text: block.text }];
  if (block.type === 'thinking')
    return [{ thinking: '' }, { type: 'thinking_delta', thinking: block.thinking }];
  return [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
}

function sendStream(response: ServerResponse, request: ModelRequest, reply: MessageReply): void {
  const { content, stop_reason, stop_details, ...message } = toMessage(request, reply);
  const emit = (type: string, data: object = {}): void => {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
  const usage = { ...message.usage, output_tokens: 1 };
  emit('message_start', { message: { ...message, usage, content: [], stop_reason: null } });
  for (const [index, block] of content.entries()) {
    const [empty, delta] = piecesOf(block);
    emit('content_block_start', { index, content_block: { ...block, ...empty } });
    emit('content_block_delta', { index, delta });
    if (reply.breaks) break;
    emit('content_block_stop', { index });
  }
  switch (reply.breaks) {
    case 'stall':
      return;
    case 'cut':
      response.write('\n', () => response.destroy());
      return;
    case 'error-event':
      emit('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
      break;
    case 'early-eof':
      break;
    case undefined:
      emit('message_delta', { delta: { stop_reason, stop_details }, usage: message.usage });
      emit('message_stop');
  }
  response.end();
}
