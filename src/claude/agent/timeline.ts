import { isBlank } from '../../base/text';
import { isRecord, tryJson, unique } from '../../base/values';
import { z } from '../../base/zod';
import type { StandInCall, StandInReply } from '../../formats/surroundings/stand-ins';
import type { Denial, Step, ToolStep } from '../../workspace/projects/agent-run';
import { type AgentFolders, NETWORK, OUTSIDE, refusalIn } from './permissions';
import { PLUGIN } from './spec';

const block = z
  .object({
    type: z.string(),
    text: z.string(),
    id: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    tool_use_id: z.string(),
    is_error: z.boolean(),
    content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]),
  })
  .partial();
type Block = z.infer<typeof block>;

const event = z.union([
  z.object({
    type: z.enum(['assistant', 'user']),
    error: z.string().optional(),
    aborted: z.boolean().optional(),
    parent_tool_use_id: z.string().nullish(),
    message: z.object({
      id: z.string().optional(),
      content: z.array(block),
    }),
    tool_result_meta: z.array(z.object({ refused_by: z.string().optional() })).optional(),
  }),
  z.object({
    subtype: z.literal('hook_response'),
    hook_name: z.string(),
    exit_code: z.number().nullish(),
    stdout: z.string().default(''),
    stderr: z.string().default(''),
  }),
  z.object({
    subtype: z.literal('permission_denied'),
    tool_use_id: z.string(),
    message: z.string(),
  }),
  z.object({ subtype: z.literal('notification'), key: z.literal('stop-hook-block-cap') }),
]);

const NO_BASH: Denial = { kind: 'unapproved', reason: 'Bash is off, since it has no sandbox.' };
const HOOK_FRAMING = /^PreToolUse:\w+ hook error: (\[[^]*?\]: )?|This hook comes from .*$/g;
/** How a subagent, and a skill that runs as one, say that the API failed them. */
const OUTAGE =
  /^(?:Agent terminated early due to an API error: |Skill .*\(forked execution\)\.\s+Result:\s+(?=API Error|Credit balance|You've hit your|.*\/login$))(?!.*(?:too long|refus|output token))(.*)/;
/** An older CLI says this of a write to a lent folder, and sends no `permission_denied`. */
const DENIED_BY_RULE = '<tool_use_error>File is in a directory that is denied';
const LONGEST_TEXT = 20_000;

/** The steps of an agent's run, gathered from the CLI's stream-json lines. */
export class Timeline {
  /** The API failed a subagent. The CLI takes that for a tool's failure, and goes on. */
  outage: string | undefined;
  private readonly steps: Step[] = [];
  private readonly calls = new Map<string, ToolStep>();
  private readonly replies = new Map<string, string>();
  private readonly started = performance.now();

  /** How many replies came before the user last spoke. */
  private heard = 0;

  constructor(
    private readonly agentFolders: AgentFolders,
    private readonly plugin = PLUGIN,
  ) {}

  get turns(): number {
    return this.replies.size;
  }

  /** All that the agent told the user since they last spoke. The CLI's own `result` holds the last message at most. */
  get messages(): string[] {
    const said = [...this.replies.values()].slice(this.heard).filter((text) => !isBlank(text));
    // A gate that holds it back can make it say the same again and again.
    return said.filter((text, index) => text !== said[index - 1]);
  }

  get heldByGate(): boolean {
    return this.steps.some((step) => step.kind === 'hook' && step.name === 'Stop' && step.blocked);
  }

  get failedToLoad(): boolean {
    return [...this.calls.values()].some(
      ({ tool, status, output }) =>
        tool === 'Skill' && status === 'failed' && !output.includes('Unknown skill'),
    );
  }

  get isChoosing(): boolean {
    const last = this.steps.at(-1);
    return last?.kind === 'tool' && choiceIn(last.tool, last.input, this.plugin) !== undefined;
  }

  /** The skills and agents of ours that Claude called and got. */
  get chosen(): string[] {
    return [...this.calls.values()].flatMap(({ tool, input, status }) =>
      status === 'done' ? (choiceIn(tool, input, this.plugin) ?? []) : [],
    );
  }

  note(
    step: Step extends infer One ? (One extends Step ? Omit<One, 'at_ms'> : never) : never,
  ): Step {
    const timed = { at_ms: Math.round(performance.now() - this.started), ...step };
    this.steps.push(timed);
    return timed;
  }

  /** Whether the agent has said or done anything since the user last spoke. */
  get hasReplied(): boolean {
    return (
      this.steps.findLast(({ kind }) => kind !== 'hook' && kind !== 'notice')?.kind !== 'user' &&
      this.turns > 0
    );
  }

  noteUser(text: string): void {
    this.note({ kind: 'user', text });
    this.heard = this.replies.size;
  }

  /** `id` is that of an MCP tool's step. A command's call gets a step of its own. */
  noteStandIn(call: StandInCall, { text, exit, outcome }: StandInReply, id = ''): void {
    const stand_in = { ...call, outcome };
    if (call.command === undefined) Object.assign(this.calls.get(id) ?? {}, { stand_in });
    else {
      const [input, status] = [
        { arguments: call.arguments },
        exit === 0 ? 'done' : 'failed',
      ] as const;
      this.note({ kind: 'tool', tool: call.command, input, output: text, status, stand_in });
    }
  }

  /** The sandbox asks about a host without saying for which command, so it is taken to be the latest. */
  noteRefusal(denial: Denial): void {
    const step = [...this.calls.values()].findLast(({ tool }) => tool === 'Bash');
    const hosts = unique([...(step?.denial?.hosts ?? []), ...(denial.hosts ?? [])]);
    if (step) step.denial = { ...denial, hosts };
  }

  /** Records our own ruling on a call. */
  amend(id: string, ruling: Pick<ToolStep, 'denial' | 'approved'>): void {
    Object.assign(this.calls.get(id) ?? {}, ruling, ruling.denial && { status: 'denied' });
  }

  /** Takes a call for done, whatever the CLI goes on to say of it. */
  settle(id: string): void {
    Object.assign(this.calls.get(id) ?? {}, { status: 'done' });
    this.calls.delete(id);
  }

  add(line: string): void {
    const { data } = event.safeParse(tryJson(line));
    if (!data) return;
    if ('type' in data) {
      if (data.error ?? data.aborted) return;
      const { id = '', content } = data.message;
      const byHook =
        data.tool_result_meta?.some(({ refused_by }) => refused_by === 'hook') ?? false;
      for (const one of content) {
        if (data.type === 'user') this.finish(one, byHook);
        else this.begin(one, data.parent_tool_use_id ? undefined : id);
      }
    } else if (data.subtype === 'hook_response') {
      const { hook_name: name, exit_code = null, stdout, stderr } = data;
      const blocked =
        exit_code === 2 ||
        /"(decision|permissionDecision)":\s*"(block|deny)"|"continue":\s*false/.test(stdout);
      const feedback = (exit_code === 0 ? stdout : stderr || stdout).trim();
      this.note({ kind: 'hook', name, exit_code, blocked, feedback });
    } else if (data.subtype === 'permission_denied') {
      // Apart from those on reading, our only deny rules guard the folders that are lent.
      const isByRule =
        /deny rule|has been denied/.test(data.message) &&
        this.calls.get(data.tool_use_id)?.tool !== 'Read';
      const isOutside = isByRule || /\boutside\b/.test(data.message);
      const denial: Denial = isOutside ? OUTSIDE : { kind: 'unapproved', reason: data.message };
      this.amend(data.tool_use_id, { denial });
    } else {
      this.note({
        kind: 'notice',
        text: 'Claude Code gave up on the Stop hook, and let the agent stop.',
      });
    }
  }

  /** `reply` is the id of the main agent's message, and is absent for a subagent's. */
  private begin({ type, text = '', id = '', name = '', input = {} }: Block, reply?: string): void {
    if (reply !== undefined) this.replies.set(reply, (this.replies.get(reply) ?? '') + text);
    if (text.trim() && reply !== undefined) this.note({ kind: 'text', text });
    if (type !== 'tool_use') return;
    const by_subagent = reply === undefined || undefined;
    const step = this.note({
      kind: 'tool',
      tool: name,
      input,
      output: '',
      status: 'unfinished',
      by_subagent,
    });
    this.calls.set(id, step as ToolStep);
  }

  private finish({ tool_use_id = '', content = '', is_error }: Block, byHook: boolean): void {
    const step = this.calls.get(tool_use_id);
    if (!step) return;
    step.output =
      typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
    if (/^(Agent|Task|Skill)$/.test(step.tool)) this.outage ??= OUTAGE.exec(step.output)?.[1];
    if (step.status === 'denied') return;
    step.status = is_error ? 'failed' : 'done';
    if (byHook || (is_error && step.output.startsWith('PreToolUse:'))) {
      const reason = step.output.replace(HOOK_FRAMING, '').trim();
      this.amend(tool_use_id, { denial: { kind: 'hook', reason } });
    } else if (is_error && step.output.includes('No such tool available')) {
      const denial =
        step.tool === 'Bash' ? NO_BASH : step.tool.startsWith('Web') ? NETWORK : undefined;
      this.amend(tool_use_id, { denial });
    } else if (is_error && step.tool !== 'Read' && step.output.includes(DENIED_BY_RULE)) {
      this.amend(tool_use_id, { denial: OUTSIDE });
    } else if (step.tool === 'Bash' && is_error) {
      step.denial ??= refusalIn(step.output, this.agentFolders);
    }
  }

  /** The steps with every text in them cleaned, and cut to a size that can be kept. */
  cleaned(clean: (text: string) => string): Step[] {
    const walk = (value: unknown): unknown => {
      if (typeof value === 'string') return cut(clean(value));
      if (Array.isArray(value)) return value.map(walk);
      if (!isRecord(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, walk(one)]));
    };
    return walk(this.steps) as Step[];
  }
}

function cut(text: string): string {
  const over = text.length - LONGEST_TEXT;
  return over > 0 ? `${text.slice(0, LONGEST_TEXT)}\n[${over} more characters]` : text;
}

/** The name of the skill or agent of ours that a call asks for, if any. */
export function choiceIn(
  tool: string,
  input: Record<string, unknown>,
  plugin = PLUGIN,
): string | undefined {
  const prefix = `${plugin}:`;
  const named = String(input.skill ?? input.subagent_type).replace(/^\//, '');
  if (tool === 'Skill') return named.replace(prefix, '');
  return /^(Agent|Task)$/.test(tool) && named.startsWith(prefix)
    ? named.slice(prefix.length)
    : undefined;
}
