// All that we know of the format of Claude Code's transcripts. It is not ours, and will change.
import { isRecord } from '../../base/values';
import { z } from '../../base/zod';

/** A `mid-turn` message was sent while Claude was working on an earlier one. */
export type RequestKind = 'prompt' | 'slash' | 'mid-turn';

export type TranscriptEvent =
  | { type: 'request'; kind: RequestKind; text: string; skill?: string }
  | { type: 'interrupt' }
  | { type: 'said'; text: string }
  | { type: 'call'; id: string; tool: string; input: Record<string, unknown> }
  | { type: 'result'; id: string; text: string; isError: boolean; details: unknown }
  /** A file that the user mentioned with an @. */
  | { type: 'file'; details: unknown }
  /** The skills on offer, and the text that tells Claude of them. */
  | { type: 'listing'; names: string[]; text: string }
  | { type: 'commit'; hash: string };

export interface TranscriptLine {
  /** It stays the same when a session is forked, and its lines are copied. */
  id: string;
  at: string;
  cwd: string;
  events: TranscriptEvent[];
}

/** Why a line was passed over. */
export type UnreadLine = 'damaged' | 'unknown';

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.unknown().optional(),
  tool_use_id: z.string().default(''),
  content: z.unknown().optional(),
  is_error: z.boolean().optional(),
});
const content = z.union([z.array(block), z.string()]);
const place = z.object({ uuid: z.string(), timestamp: z.iso.datetime(), cwd: z.string() });

const messageLine = place.extend({
  type: z.string(),
  message: z.object({ content }),
  toolUseResult: z.unknown().optional(),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  isSidechain: z.boolean().optional(),
  turnOrigin: z.string().optional(),
  origin: z.object({ kind: z.string() }).optional(),
});

const attachment = z.discriminatedUnion('type', [
  z.object({ type: z.literal('skill_listing'), names: z.array(z.string()), content: z.string() }),
  z.object({
    type: z.literal('queued_command'),
    prompt: content,
    commandMode: z.string().optional(),
  }),
  z.object({ type: z.literal('file'), content: z.unknown() }),
  z.object({
    type: z.literal('session_context'),
    context: z.object({ gitStatus: z.string().default('') }),
  }),
]);
const attachmentLine = place.extend({ attachment });
const ATTACHMENTS = new Set<unknown>(attachment.options.map(({ shape }) => shape.type.value));

/** Lines that hold the CLI's own state, or repeat a message. */
const BOOKKEEPING =
  /^(system|summary|progress|mode|tag|pr-link|(api-request|file-history|agent|worktree)[\w-]*|(ai|custom)-title|queue-operation|last-prompt|permission-mode|cost-state|atis-latch|call-started|tools-used)$/;

/** Undefined for a line that we know, and have no use for. */
export function readLine(value: unknown): TranscriptLine | UnreadLine | undefined {
  if (!isRecord(value)) return 'damaged';
  if (value.type === 'user' || value.type === 'assistant') {
    const { data } = messageLine.safeParse(value);
    return data ? placed(data, eventsOfMessage(data)) : 'unknown';
  }
  if (value.type !== 'attachment')
    return BOOKKEEPING.test(String(value.type)) ? undefined : 'unknown';
  if (!isRecord(value.attachment) || !ATTACHMENTS.has(value.attachment.type)) return undefined;
  const { data } = attachmentLine.safeParse(value);
  return data ? placed(data, eventsOfAttachment(data.attachment)) : 'unknown';
}

function placed(line: z.infer<typeof place>, events: TranscriptEvent[]): TranscriptLine {
  return { id: line.uuid, at: line.timestamp, cwd: line.cwd, events };
}

function textOf(given: unknown): string {
  if (!Array.isArray(given)) return typeof given === 'string' ? given : '';
  return given
    .flatMap((one) => (isRecord(one) && typeof one.text === 'string' ? one.text : []))
    .join('\n');
}

function eventsOfMessage(line: z.infer<typeof messageLine>): TranscriptEvent[] {
  const { content: given } = line.message;
  const blocks = typeof given === 'string' ? [] : given;
  const tools = blocks.flatMap((one): TranscriptEvent[] => {
    const { type, id, name: tool, input, is_error: isError = false } = one;
    if (type === 'tool_use')
      return [{ type: 'call', id, tool, input: isRecord(input) ? input : {} }];
    if (type !== 'tool_result') return [];
    const [text, details] = [textOf(one.content), line.toolUseResult];
    return [{ type: 'result', id: one.tool_use_id, text, isError, details }];
  });
  const text = textOf(given);
  if (line.type === 'assistant') return text ? [{ type: 'said', text }, ...tools] : tools;
  if (text.startsWith('[Request interrupted by user')) return [...tools, { type: 'interrupt' }];
  if (tools.length > 0) return tools;

  const { isMeta, isCompactSummary, isSidechain, turnOrigin = 'human', origin } = line;
  const isUsers = [turnOrigin, origin?.kind ?? 'human'].every((one) => /^(human|sdk)$/.test(one));
  return isUsers && ![isMeta, isCompactSummary, isSidechain].includes(true) ? requestIn(text) : [];
}

/** A command that runs in the CLI opens with its name, and one that goes to Claude with its message. */
const NOT_A_REQUEST = /^<(command-name|local-command-\w+|bash-\w+|task-notification)>/;
/** What an editor or the CLI puts beside the user's words. */
const ADDED = /<(system-reminder|ide_opened_file)>[^]*?<\/\1>/g;

function requestIn(typed: string): TranscriptEvent[] {
  if (typed.startsWith('<command-message>')) {
    const skill = /<command-name>\/?([^<\s]+)/.exec(typed)?.[1];
    const args = /<command-args>([^]*)<\/command-args>/.exec(typed)?.[1] ?? '';
    return skill
      ? [{ type: 'request', kind: 'slash', text: `/${skill} ${args}`.trim(), skill }]
      : [];
  }
  const text = typed.replace(ADDED, '').trim();
  return text && !NOT_A_REQUEST.test(text) ? [{ type: 'request', kind: 'prompt', text }] : [];
}

function eventsOfAttachment(given: z.infer<typeof attachment>): TranscriptEvent[] {
  switch (given.type) {
    case 'skill_listing':
      return [{ type: 'listing', names: given.names, text: given.content }];
    case 'queued_command':
      return (given.commandMode ?? 'prompt') === 'prompt'
        ? [{ type: 'request', kind: 'mid-turn', text: textOf(given.prompt) }]
        : [];
    case 'file':
      return [{ type: 'file', details: given.content }];
    case 'session_context': {
      const hash = /^Recent commits:\n([\da-f]{7,64}) /m.exec(given.context.gitStatus)?.[1];
      return hash ? [{ type: 'commit', hash }] : [];
    }
  }
}

/** The skill that a call asks for. It was loaded if the call's result is no error. */
export function skillCalledBy({
  tool,
  input,
}: TranscriptEvent & { type: 'call' }): string | undefined {
  return tool === 'Skill' && typeof input.skill === 'string'
    ? input.skill.replace(/^\//, '')
    : undefined;
}

/** What a listing says of each skill. A description may run over several lines. */
export function listedTexts({
  names,
  text,
}: TranscriptEvent & { type: 'listing' }): Map<string, string> {
  const texts = new Map(names.map((name) => [name, '']));
  let current = '';
  for (const line of text.split('\n')) {
    const name = /^- (\S+?):?(?: |$)/.exec(line)?.[1] ?? '';
    if (texts.has(name)) current = name;
    if (current) texts.set(current, `${texts.get(current) ?? ''}${line}\n`);
  }
  return texts;
}
