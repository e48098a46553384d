import { groupBy, unique } from '../../../base/values';
import { z } from '../../../base/zod';
import type { Mock } from '../../../formats/case';
import {
  canReply,
  replyTo,
  type StandInCall,
  type StandInReply,
} from '../../../formats/surroundings/stand-ins';

/** What the CLI passes on from its MCP client. */
export const mcpRequest = z.object({
  subtype: z.literal('mcp_message'),
  server_name: z.string(),
  message: z.object({
    id: z.union([z.number(), z.string()]).default(0),
    method: z.string().default(''),
    params: z
      .object({
        protocolVersion: z.string(),
        name: z.string(),
        arguments: z.unknown(),
        _meta: z.record(z.string(), z.unknown()),
      })
      .partial()
      .default({}),
  }),
});
export type McpRequest = z.infer<typeof mcpRequest>;

/** The flag that has the CLI ask this process in place of these stand-ins' servers. */
export function serverArgs(standIns: readonly Mock[]): string[] {
  const names = unique(standIns.filter(canReply).flatMap(({ server }) => server ?? []));
  const mcpServers = Object.fromEntries(names.map((name) => [name, { type: 'sdk', name }]));
  return names.length > 0 ? [`--mcp-config=${JSON.stringify({ mcpServers })}`] : [];
}

/** Replies as the server would. `onCall` is told of each call to a tool, with the id of the agent's step. */
export function serve(
  { server_name: server, message: { id, method, params } }: McpRequest,
  standIns: readonly Mock[],
  onCall: (stepId: string, call: StandInCall, reply: StandInReply) => void,
): object {
  const results: Record<string, (() => object) | undefined> = {
    initialize: () => ({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: server, version: '1.0.0' },
    }),
    'tools/list': () => ({
      tools: toolsOf(standIns.filter((one) => one.server === server && canReply(one))),
    }),
    'tools/call': () => {
      const call = { server, tool: params.name, arguments: JSON.stringify(params.arguments ?? {}) };
      const reply = replyTo(call, standIns);
      onCall(String(params._meta?.['claudecode/toolUseId']), call, reply);
      return { content: [{ type: 'text', text: reply.text }], isError: reply.exit !== 0 };
    },
  };
  return { mcp_response: { jsonrpc: '2.0', id, result: results[method]?.() ?? {} } };
}

function toolsOf(standIns: readonly Mock[]): object[] {
  return groupBy(standIns, ({ tool }) => tool).map((same) => ({
    name: same[0]?.tool,
    description: same.find(({ description }) => description)?.description,
    inputSchema: { ...same.find(({ input_schema }) => input_schema)?.input_schema, type: 'object' },
  }));
}
