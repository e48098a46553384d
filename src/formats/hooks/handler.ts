import { isRecord } from '../../base/values';
import { describeIssues, z } from '../../base/zod';
import { failure, type Parsed, warning } from '../parsed';
import { didYouMean } from './suggest';

const text = z
  .string()
  .regex(/\S/, 'it is empty')
  .refine((value) => !value.includes('\0'), 'it holds a NUL character');
const common = {
  timeout: z.number().positive().optional(),
  if: z.string().optional(),
  once: z.boolean().optional(),
  statusMessage: z.string().optional(),
};
const asking = { ...common, prompt: text, model: z.string().optional() };

const SCHEMAS = {
  command: z.object({
    type: z.literal('command'),
    command: text,
    /** With these, `command` is a program, and no shell is used. */
    args: z.array(z.string()).optional(),
    shell: z.enum(['bash', 'powershell']).optional(),
    async: z.boolean().optional(),
    asyncRewake: z.boolean().optional(),
    onFailure: z.enum(['block', 'continue']).optional(),
    ...common,
  }),
  prompt: z.object({
    type: z.literal('prompt'),
    ...asking,
    continueOnBlock: z.boolean().optional(),
  }),
  agent: z.object({ type: z.literal('agent'), ...asking }),
};

export type CommandHandler = z.infer<typeof SCHEMAS.command>;
export type Handler = z.infer<(typeof SCHEMAS)[keyof typeof SCHEMAS]>;

const REFUSED = new Map([
  ['http', 'an http hook would send the work over the network, which a test never does'],
  ['mcp_tool', 'an mcp_tool hook needs an MCP server, and a test starts none'],
]);
/** Nobody means to wait this many seconds. */
const SURELY_MILLISECONDS = 5000;

export function readHandler(raw: unknown): Parsed<Handler | undefined> {
  if (!isRecord(raw) || typeof raw.type !== 'string')
    return failure('a hook looks like {"type": "command", "command": "..."}');
  const refusal = REFUSED.get(raw.type);
  if (refusal) return failure(refusal);
  const schema = Object.entries(SCHEMAS).find(([type]) => type === raw.type)?.[1];
  if (!schema)
    return failure(`"${raw.type}" is no type of hook${didYouMean(raw.type, Object.keys(SCHEMAS))}`);
  const { data, error: issues } = schema.safeParse(raw);
  if (issues) return failure(describeIssues(issues));

  const known = Object.keys(schema.shape);
  const notes = Object.keys(raw)
    .filter((key) => !known.includes(key))
    .map((key) => `"${key}" is left out, as no field of a hook${didYouMean(key, known)}`);
  if (data.type !== 'command')
    notes.push(`a hook of type ${data.type} calls a model, at a cost that no quote includes`);
  if ((data.timeout ?? 0) >= SURELY_MILLISECONDS)
    notes.push('"timeout" is in seconds, and this looks like milliseconds');
  return { value: data, problems: notes.map(warning) };
}
