import { boundsOf, type MachineBounds } from '../claude/agent/bounds';
import { callAgent } from '../claude/agent/run';
import type { AgentRequest, AgentSpec, Approval } from '../claude/agent/spec';
import type { Call } from '../claude/call';
import type { ModelInfo } from '../claude/inspect';
import { kindOf, type WorkerKind, type WorkerLease } from '../claude/pool';
import { costOf } from '../claude/prices';
import { joinModel, LOGIN, splitModel } from '../claude/providers/profile';
import { type CallInput, callModel } from '../claude/worker';
import type { CallTask } from './task';

/** How one task reaches its model. */
export interface CallRoute {
  model: ModelInfo;
  kind: WorkerKind;
  /** Absent for a call that has a process of its own. */
  lease?: WorkerLease | undefined;
  spec?: AgentSpec | undefined;
}

type MeteredQuestion = CallInput & Pick<AgentRequest, 'signal' | 'mayGoOn'>;

/** A reply's schema is a tool to the CLI, so a model with no tools is given it in words. */
export function kindFor(
  { system, thread }: CallTask,
  model: ModelInfo,
  effort: string,
  schema?: object,
): WorkerKind {
  const session = { model: model.name, effort, thread, systemPrompt: system, schema };
  if (!schema || model.abilities.tools !== false) return kindOf(session, model);
  const systemPrompt = `${system}\n\nYou have no StructuredOutput tool. Reply with its input instead: one JSON object that fits this JSON Schema, and nothing else.\n${JSON.stringify(schema)}`;
  return kindOf({ ...session, systemPrompt, schema: undefined }, model);
}

/** Makes a run's calls: on a pooled worker, as a turn of a conversation, or as an agent. */
export class Sender {
  private bounds: Promise<MachineBounds> | undefined;

  constructor(private readonly approve: (approval: Approval) => Promise<boolean>) {}

  async send(way: CallRoute, question: MeteredQuestion): Promise<Call> {
    const { id, price, abilities } = way.model;
    const call = await this.call(way, question);
    return {
      ...call,
      model: joinModel(splitModel(id).profile ?? LOGIN, call.model),
      // The CLI prices every model as one of Anthropic's.
      ...(abilities.price && {
        costUsd: costOf(price, call.inputTokens, call.outputTokens),
        reportedUsd: call.costUsd,
        costGuessed: false,
      }),
    };
  }

  private async call(
    { model, kind, lease, spec }: CallRoute,
    question: MeteredQuestion,
  ): Promise<Call> {
    const { cli, inherited, abilities } = model;
    // A profile's price has no rates for the cache.
    const price = { ...model.price, ...(abilities.price && { cacheRead: model.price.input }) };
    const request = { ...kind.session, ...question };
    if (!spec)
      return lease && !kind.session.thread ? lease.call(kind, question) : callModel(cli, request);
    const bounds = await (this.bounds ??= boundsOf(cli.env));
    const { approve } = this;
    return callAgent(cli, { ...request, spec, bounds, approve, inherited, abilities, price });
  }
}
