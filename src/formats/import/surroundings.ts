import { isBlank } from '../../base/text';
import { isRecord, tryJson } from '../../base/values';
import { type ChatMessage, type Surroundings, surroundings } from '../case';
import { HOST, hostsIn, isLoopback } from '../surroundings/hosts';
import { type Fields, fieldsOf, isFilled, listFrom, snakeCase, squeeze, textOf } from './fields';
import type { Notes } from './notes';

export interface Message {
  role: string;
  content: string;
}

export interface Conversation extends Pick<Surroundings, 'history' | 'turns'> {
  input: string;
  /** The assistant's message after the last of the user's. */
  reply?: string;
}

const ROLES: Record<string, string | undefined> = { human: 'user', ai: 'assistant' };
const SYSTEM = ['system', 'developer'];
const FOLLOW_UP = /^follow_?up(s|_prompts?|_messages)?$/;
const HISTORY = /^((chat|conversation)_)?history$/;
const PROGRAM =
  /^((ba|z)?sh|pwsh|python3?|node|npm|npx|pnpm|yarn|pip3?|uvx?|git|make|cargo|dotnet|docker|mkdir|cp|cd|touch|echo|printf|curl|tar|unzip)(\s|$)/;
const SHELL_VARIABLE = /^(HOME|PATH|(OLD)?PWD|TMPDIR|USER|RANDOM|BASH\w*)$/;
const SHELL_SYNTAX = /^(\(|\.{0,2}\/\w|\w+=\S)|^[a-z][^]*( --?[a-z]|&&|\.(sh|py|[cm]?js)\b)/;

/** A `setup` is as often a sentence about the scene, and that must not be taken for a command. */
export function looksLikeCommand(text: string): boolean {
  return PROGRAM.test(text.trim()) || SHELL_SYNTAX.test(text.trim());
}

/** The messages of a list of `{role, content}`; undefined for anything else. */
export function messagesIn(value: unknown, notes: Notes): Message[] | undefined {
  const isMessage = (one: unknown): one is Fields =>
    isRecord(one) && typeof one.role === 'string' && ('content' in one || 'tool_calls' in one);
  if (!Array.isArray(value) || value.length === 0 || !value.every(isMessage)) return undefined;
  return value.map(({ role, content, tool_calls }) => {
    const blocks = listFrom(content).map((one) => (isRecord(one) ? one.text : one));
    if (blocks.includes(undefined) || isFilled(tool_calls))
      notes.warn('only the text of its messages is read, and no tool call or image');
    const name = squeeze(textOf(role));
    return { role: ROLES[name] ?? name, content: blocks.filter(isFilled).map(textOf).join('\n\n') };
  });
}

/** What the user and the assistant said. Messages in a row from one side are one turn, as in the API. */
export function turnsOf(messages: readonly Message[], notes: Notes): ChatMessage[] {
  const turns: ChatMessage[] = [];
  for (const { role, content } of messages.filter((one) => !isBlank(one.content))) {
    const last = turns.at(-1);
    if (role !== 'user' && role !== 'assistant')
      notes.warn('messages in these roles are not used', role);
    else if (last?.role === role) last.content += `\n\n${content}`;
    else turns.push({ role, content });
  }
  return turns;
}

/** The user's last message is the input, and what came before it the history. */
export function chatOf(messages: readonly Message[], notes: Notes): Conversation {
  // Some data sets put the whole task in a lone system message.
  const isBare = messages.every(({ role }) => SYSTEM.includes(role));
  const said = isBare ? messages.map((one) => ({ ...one, role: 'user' })) : messages;
  const turns = turnsOf(said, notes);
  const last = turns.findLastIndex(({ role }) => role === 'user');
  const reply = turns[last + 1]?.content;
  return {
    input: turns[last]?.content ?? '',
    ...(last > 0 && { history: turns.slice(0, last) }),
    ...(reply && { reply }),
  };
}

/** An input that is a list: of prompts to send in turn, or of chat messages. */
export function conversationIn(value: unknown, notes: Notes): Conversation | undefined {
  const [input, ...turns] = promptsIn(value) ?? [];
  if (input !== undefined) return { input, ...(turns.length > 0 && { turns }) };
  const messages = messagesIn(value, notes);
  return messages && chatOf(messages, notes);
}

/** A list of what only the user says, as texts or as objects that hold nothing else. */
function promptsIn(value: unknown): string[] | undefined {
  if (!Array.isArray(value)) return undefined;
  const texts = value.map((one: unknown) => {
    if (!isRecord(one)) return one;
    const { role = 'user', ...rest } = fieldsOf(one);
    const isPlain = role === 'user' && Object.keys(rest).length === 1;
    return isPlain ? (rest.prompt ?? rest.user ?? rest.input ?? rest.content) : undefined;
  });
  return texts.every((text) => typeof text === 'string') ? texts.filter(isFilled) : undefined;
}

/**
 * The field of a case that a key fills. Undefined when the key is no such field's name, or its
 * value has another shape: a `user` or a `repo` is more often just a label.
 */
export function readSurrounding(
  key: string,
  written: unknown,
  isCell: boolean,
  notes: Notes,
): Surroundings | undefined {
  const name = snakeCase(key);
  const read = (): unknown =>
    isCell && /^\s*[[{]/.test(textOf(written)) ? (tryJson(textOf(written)) ?? written) : written;
  if (name === 'turns' || FOLLOW_UP.test(name)) {
    const isLone = name !== 'turns' && !isCell && typeof written === 'string';
    const turns = promptsIn(isLone ? [written] : read());
    if (!turns && Array.isArray(written))
      notes.warn('these fields hold turns in a form that is not read', key);
    return turns && { turns };
  }
  if (HISTORY.test(name)) {
    const messages = messagesIn(read(), notes);
    return messages && { history: turnsOf(messages, notes) };
  }
  if (name === 'setup') return setupIn(read(), notes);
  if (!Object.hasOwn(surroundings.shape, name)) return undefined;
  const { data } = surroundings.safeParse({ [name]: withTexts(name, read()) });
  const isMeant =
    (!data?.repo || (data.repo.path ?? data.repo.commits) !== undefined) &&
    // A web address is kept, to be refused with its place.
    (data?.network ?? []).every((host) => HOST.test(host) || /^https?:\/\//.test(host)) &&
    (data?.mocks ?? []).every(({ server, tool, command }) => server ?? tool ?? command);
  return isMeant ? data : undefined;
}

/** YAML reads a hash of digits alone as a number, and a reply that is JSON as an object. */
function withTexts(name: string, value: unknown): unknown {
  if (name === 'repo' && typeof value === 'string' && /^\.\.?(\/|$)/.test(value))
    return { path: value };
  if (name === 'repo' && isRecord(value) && typeof value.commit === 'number')
    return { ...value, commit: String(value.commit) };
  if (name !== 'mocks' || !Array.isArray(value)) return value;
  return value.map((mock: unknown) =>
    isRecord(mock) && mock.reply !== undefined && typeof mock.reply !== 'string'
      ? { ...mock, reply: mock.reply === null ? '' : JSON.stringify(mock.reply) }
      : mock,
  );
}

/** A command line, or steps that are command lines or `{command}`. */
function setupIn(value: unknown, notes: Notes): Surroundings | undefined {
  const steps = listFrom(value);
  const commands = steps.flatMap((step) => {
    const command = isRecord(step) ? step.command : step;
    return typeof command === 'string' && (isRecord(step) || looksLikeCommand(command))
      ? [command]
      : [];
  });
  if (commands.length === 0) return undefined;
  if (commands.length < steps.length)
    notes.warn('steps of a set-up that are no command are not used');
  for (const name of foreignVariables(commands.join('\n')))
    notes.warn('its set-up uses these variables, which Skill Assay does not set', name);
  return { setup: commands.length === 1 ? commands[0] : commands.map(alone).join(' && ') };
}

/** Another tool's runner may set them. Here they are empty, so `"$ROOT/"` would be the whole disk. */
function foreignVariables(script: string): string[] {
  const set = [...script.matchAll(/\b([A-Z]\w*)(?:=| in )/g)].map(([, name]) => name);
  return [...script.matchAll(/\$(?:([A-Z][A-Z\d_]+)\b|\{([A-Z][A-Z\d_]+)\})/g)]
    .map(([, bare, braced = '']) => bare ?? braced)
    .filter((name) => !set.includes(name) && !SHELL_VARIABLE.test(name));
}

/** Each step starts in the same folder, whatever the one before it did. */
function alone(command: string): string {
  const text = command.trim();
  if (/^(?!cd )[\w ./:=@,+-]+$/.test(text)) return text;
  return /[\n#]/.test(text) ? `(\n${text}\n)` : `( ${text} )`;
}

/** Another tool's set-up commands as the fields of a record, with the hosts that they name. */
export function preparedBy(commands: readonly unknown[]): Fields {
  const lines = commands.map(textOf).filter(isFilled);
  return {
    setup: lines.map((command) => ({ command })),
    network: hostsIn(lines.join('\n')).filter((host) => HOST.test(host) && !isLoopback(host)),
  };
}
