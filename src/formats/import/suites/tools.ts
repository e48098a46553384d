import { unique } from '../../../base/values';
import { type Fields, isFilled, textOf } from '../fields';
import { kept } from './graders';

/** Claude Code's tools, each with the names that other agents have for it. */
const TOOLS = {
  Bash: 'bash shell powershell pwsh',
  Read: 'read view read_file',
  Write: 'write create create_file write_file',
  Edit: 'edit edit_file apply_patch str_replace str_replace_editor',
  Grep: 'grep rg',
  Glob: 'glob',
  Agent: 'agent task',
  Skill: 'skill',
  WebFetch: 'webfetch web_fetch',
  WebSearch: 'websearch web_search',
};
const OURS = new Map(
  Object.entries(TOOLS).flatMap(([tool, names]) => names.split(' ').map((one) => [one, tool])),
);
/** Built into some agent, so that no server is missing. */
const BUILT_IN =
  /^(report_intent|ask_user|update_todo|sql|\w+_(bash|powershell)|(?:[A-Z][a-z]+)+)$/;

export interface ToolCall {
  /** A name, or a regular expression that lists some. */
  name: unknown;
  /** Regular expressions for an argument. */
  command?: unknown;
  path?: unknown;
  isBan?: boolean;
}

/** Checks that a tool is called, or is not. `servers` are the MCP servers that the suite runs with. */
export function toolChecks(call: ToolCall, servers: readonly string[]): Fields[] {
  const { name, command, path, isBan = false } = call;
  const names = textOf(name)
    .replace(/^\(\?i\)/, '')
    .replace(/^\^?(\((\?:)?)?|\)?\$?$/g, '')
    .split('|');
  const builtIn = unique(names.flatMap((one) => OURS.get(one.toLowerCase()) ?? []));
  const isPlain = names.every((one) => /^[\w-]+$/.test(one) && !BUILT_IN.test(one));
  const tools = builtIn.length > 0 || !isPlain ? builtIn : names.map((one) => served(one, servers));
  const argument = textOf(command ?? path);
  const input_match = argument && inJson(command ? 'command' : '(?:file_)?path', argument);
  // One check names one tool, so it cannot ask for any one of several.
  if (tools.length === 0 || (tools.length > 1 && !isBan) || input_match === undefined)
    return kept({ type: 'tool_calls', ...call });
  return tools.map((tool) => ({
    type: 'tool_used',
    tool,
    ...(input_match && {
      input_match,
      text: `${isBan ? 'Does not use' : 'Uses'} ${tool} with /${argument}/`,
    }),
    ...(isBan && { max: 0 }),
    // Such a page is one of the skill's own, which the control does not have.
    ...(!isBan && tool === 'Read' && /\.md\$?$/.test(argument) && { arm: 'with-only' }),
  }));
}

/** Claude Code's name for a tool of an MCP server, where the server is known. */
function served(tool: string, servers: readonly string[]): string {
  const prefixed = servers.find((server) => tool.startsWith(`${server}-`));
  if (prefixed) return `mcp__${prefixed}__${tool.slice(prefixed.length + 1)}`;
  const [only, other] = servers;
  return only && !other && !tool.startsWith('mcp__') ? `mcp__${only}__${tool}` : tool;
}

const TOKEN = /\\[^]|\[(?:\\[^]|[^\\\]])*\]|[$^.]/g;
const CHARACTER = String.raw`(?:[^"\\]|\\.)`;
const ESCAPED_SPACE = String.raw`\\[nrt]`;

/** A pattern for one argument, made to match in a call's input as JSON. Undefined if it looks for what JSON escapes. */
function inJson(key: string, given: string): string | undefined {
  // Node 20 has no flags for a part of a pattern.
  const written = given.includes('(?i:') ? `(?i)${given.replaceAll('(?i:', '(?:')}` : given;
  const [flags = ''] = /^\(\?[ims]+\)/.exec(written) ?? [];
  if (/"|\\\\|\\[nt]/.test(written.replace(/\[(?:\\[^]|[^\\\]])*\]/g, ''))) return undefined;
  const pattern = written.slice(flags.length).replace(TOKEN, (token) => {
    if (token === '^') return `(?<="${key}":")`;
    if (token === '$') return '(?="[,}])';
    if (token === '.') return CHARACTER;
    if (token === '\\b') return String.raw`(?:\b|(?<=${ESCAPED_SPACE}))`;
    return /^(\[(?!\^).*)?\\s/.test(token) ? `(?:${token}|${ESCAPED_SPACE})` : token;
  });
  return `${flags}"${key}":"${CHARACTER}*?(?:${pattern})`;
}

/**
 * Stand-ins with no reply, which say what a case needs: each tool that it must call, or else the
 * suite's servers. A case that only tests which skill loads, or that none does, needs no server.
 */
export function serversNeeded(
  record: Fields,
  checks: Fields[],
  servers: readonly string[],
): Fields[] {
  const asked = checks.filter(({ negate, max, unrun }) => !negate && max !== 0 && !unrun);
  const tools = asked.map(({ tool }) => textOf(tool)).filter((tool) => tool && !(tool in TOOLS));
  const needs = unique(tools).map((name) => {
    const [, server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
    return { ...(server && { server }), tool };
  });
  const isUnwanted =
    record.should_trigger === false ||
    (checks.some(({ type }) => type === 'not_skill_used') &&
      !asked.some(({ type }) => type === 'skill_used'));
  const isWork = asked.some(
    ({ type }) => !textOf(type).includes('skill_used') && !textOf(type).includes('not_'),
  );
  if (needs.length > 0) return needs;
  return isWork && !isUnwanted ? servers.filter(isFilled).map((server) => ({ server })) : [];
}
