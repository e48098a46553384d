import { tryJson } from '../../base/values';
import { z } from '../../base/zod';
import type { Mock } from '../case';
import { compileRegex, escapeRegExp, inPatternTime } from '../checks/patterns';

/** A call to an MCP tool or to a command. The arguments are JSON for one, and a line for the other. */
export const standInCall = z.object({
  server: z.string().optional(),
  tool: z.string().optional(),
  command: z.string().optional(),
  arguments: z.string(),
});
export type StandInCall = z.infer<typeof standInCall>;

export interface StandInReply {
  text: string;
  /** Not 0 for an error. */
  exit: number;
  /** `refused` for arguments that the stand-in's `expect` rules out. */
  outcome: 'answered' | 'unanswered' | 'refused';
}

/** Marks a refused call among the `mock_calls`, for a check to look for. */
export const REFUSED_CALL = '"outcome":"refused"';

/** The name by which Claude Code offers a server's tool. */
const mcpName = ({ server = '', tool = '' }: Pick<Mock, 'server' | 'tool'>): string =>
  `mcp__${server}__${tool}`.replace(/[^\w-]/g, '_');

/** What a stand-in or a call is of, in a word. */
export function nameOfStandIn(one: Pick<Mock, 'server' | 'tool' | 'command'>): string {
  return one.command ?? (one.tool ? mcpName(one) : (one.server ?? ''));
}

/** One without a reply only says that the case needs its tool or its server. */
export function canReply({ tool, command, reply, exit, error }: Mock): boolean {
  return (tool ?? command) !== undefined && (reply ?? exit ?? error) !== undefined;
}

/** What the first stand-in that fits replies. */
export function replyTo(call: StandInCall, mocks: readonly Mock[]): StandInReply {
  const name = nameOfStandIn(call);
  const fits = ({ when = '' }: Mock): boolean => matches(when, call.arguments);
  const mock = mocks.find((one) => canReply(one) && nameOfStandIn(one) === name && fits(one));
  if (!mock)
    return { text: `${name}: this request is not available.`, exit: 1, outcome: 'unanswered' };

  const input = call.tool === undefined ? undefined : tryJson(call.arguments);
  const [wrong] =
    Object.entries(mock.expect ?? {}).find(([path, rule]) => !obeys(valueAt(input, path), rule)) ??
    [];
  if (wrong !== undefined)
    return { text: `${name}: "${wrong}" is not valid.`, exit: 1, outcome: 'refused' };
  const text = (mock.reply ?? '').replace(/\{\{\s*input\.([\w.]+)\s*\}\}/g, (_, path: string) =>
    asWords(valueAt(input, path)),
  );
  return { text, exit: mock.exit ?? Number(mock.error ?? false), outcome: 'answered' };
}

/** A pattern that takes too long fits nothing. */
function matches(pattern: string, text: string, flags = ''): boolean {
  return inPatternTime(() => compileRegex(pattern, flags).test(text))?.value ?? false;
}

function valueAt(input: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((value, key) => (value ? (value as Record<string, unknown>)[key] : undefined), input);
}

const asWords = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);

/** The pattern and the flags of a rule that is written as /pattern/. */
export function patternIn(rule: unknown): [pattern: string, flags: string] | undefined {
  const [, pattern, flags = ''] =
    /^\/(.+)\/([ims]*)$/s.exec(typeof rule === 'string' ? rule : '') ?? [];
  return pattern === undefined ? undefined : [pattern, flags];
}

function obeys(value: unknown, rule: unknown): boolean {
  if (Array.isArray(rule)) return rule.some((one) => asWords(one) === asWords(value));
  if (typeof rule === 'string' && /^(string|number|boolean|array|object)$/.test(rule))
    return (Array.isArray(value) ? 'array' : typeof value) === rule;
  const pattern = patternIn(rule);
  if (!pattern) return asWords(rule) === asWords(value);
  return value !== undefined && matches(pattern[0], asWords(value), pattern[1]);
}

/** A stand-in for exactly this call, which still needs its reply. */
export function standInFor({ arguments: given, ...callee }: StandInCall): Mock {
  return { ...callee, when: `^${escapeRegExp(given)}$`, reply: '' };
}
