import { randomUUID } from 'node:crypto';
import { estimateTokens, oneLine } from '../base/text';
import { isRecord } from '../base/values';
import type { AgentSpec } from '../claude/agent/spec';
import type { Thread } from '../claude/launch';
import type { Budget } from '../runner/budget';
import type { Connection, RunContext } from '../runner/context';
import { loneControls } from '../runner/job';
import type { Policy } from '../runner/policy';
import { Runner } from '../runner/runner';
import type { CallOutcome } from '../runner/task';
import type { ChatRecord } from '../workspace/chats';
import type { Workspace } from '../workspace/workspace';

export interface ChatControls {
  /** Interrupts the reply. */
  signal: AbortSignal;
  onText?: (piece: string) => void;
  onTool?: (line: string) => void;
  onNotice: (message: string) => void;
}

/** What is the same for every call of one session. */
export interface ChatContext {
  context: RunContext;
  workspace: Workspace;
  connection: Connection;
  policy: Policy;
  budget: Budget;
}

/** A skill, as it is given to the model. */
export interface Persona {
  system: string;
  /** Set in agent mode. */
  spec: Omit<AgentSpec, 'files'> | undefined;
}

function briefly(name: string, input: unknown): string {
  const [first = ''] = isRecord(input)
    ? Object.values(input).filter((one) => typeof one === 'string')
    : [];
  return oneLine(`${name} ${first}`, 100);
}

/** Carries one message to the CLI, and keeps track of the CLI's copy of the conversation. */
export async function say(
  { context, workspace, connection, policy, budget }: ChatContext,
  record: ChatRecord,
  { system, spec }: Persona,
  message: { scenario: 'chat' | 'compress'; input: string },
  { signal, onText, onTool, onNotice }: ChatControls,
): Promise<CallOutcome<string>> {
  const { session, model, thinking } = record;
  const thread: Thread = {
    id: session?.id ?? randomUUID(),
    isResumed: session !== null,
    costUsd: session?.cost_usd ?? 0,
    thinking,
    onText,
    onTool: (name, input) => onTool?.(briefly(name, input)),
  };
  // A runner that has been stopped stays so, and a chat goes on after an interruption.
  const log = {
    // A full disk must not end a conversation that is being paid for.
    workspace: { log: (entry: object) => workspace.log(entry).catch(() => undefined) },
    fields: { chat_id: record.id, simulated: false },
  };
  const runner = new Runner(
    { ...connection, policy, log, approver: context.approver },
    loneControls(budget, signal, onNotice),
  );
  const task = { ...message, system, model, thread, target: record.id, subject: record.id };
  const outcome = await (
    spec ? runner.agent(task, specFor(record, spec)) : runner.text(task)
  ).finally(() => runner.close());

  const { call, usage } = outcome;
  record.cost_usd += usage.cost_usd;
  if (call?.run)
    record.files = Object.fromEntries(
      [...call.run.files].map(([path, data]) => [path, data.toString('base64')]),
    );
  if (!outcome.ok) {
    const error =
      outcome.error.code === 'CANCELLED' ? (runner.stopReason ?? outcome.error) : outcome.error;
    return { ...outcome, error };
  }
  const { lastInputTokens = 0, text, reportedUsd } = outcome.call;
  const sent =
    lastInputTokens || (session?.tokens ?? estimateTokens(system)) + estimateTokens(message.input);
  record.session = {
    id: thread.id,
    cost_usd: thread.costUsd + (reportedUsd ?? usage.cost_usd),
    tokens: sent + estimateTokens(text),
  };
  return outcome;
}

/** A skill is loaded by the first message of a session, and stays in it. An agent is named at every start. */
function specFor({ id, session, files }: ChatRecord, spec: Omit<AgentSpec, 'files'>): AgentSpec {
  const { given } = spec;
  return {
    ...spec,
    ...(session && given?.type === 'skill' && { given: undefined, skills: [given] }),
    place: `chat-${id.slice(0, 8)}`,
    files: new Map(
      Object.entries(files).map(([path, data]) => [path, Buffer.from(data, 'base64')]),
    ),
  };
}
