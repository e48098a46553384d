import type { Writable } from 'node:stream';
import { tryJson } from '../../base/values';
import { z } from '../../base/zod';
import type { ProcessExit } from '../../system/process';
import { Transcript } from '../events';
import { runCli, userLine } from '../launch';
import { Meter } from './meter';
import { ruleOn, type ToolRequest, toolRequest } from './permissions';
import type { AgentSetup } from './set-up';
import { type AgentRequest, type Approval, PLUGIN } from './spec';
import { choiceIn, Timeline } from './timeline';

const question = z.object({
  type: z.literal('control_request'),
  request_id: z.string(),
  request: toolRequest,
});
type Question = z.infer<typeof question>;

/** The longest that a timer can be set for. The session keeps its own clock. */
const NEVER_MS = 2 ** 31 - 1;

/** One conversation with the CLI, in which we answer its questions about tools. */
export class AgentSession {
  readonly transcript: Transcript;
  readonly timeline: Timeline;
  readonly meter: Meter;
  /** Set when the run was ended for its own cost, or for want of budget. */
  limit: 'COST_LIMIT' | 'BUDGET_REACHED' | undefined;
  /** The skill at whose choice the run was ended. */
  stoppedAt: string | undefined;
  private readonly over = new AbortController();
  private stdin: Writable | undefined;
  private clock: NodeJS.Timeout | undefined;
  private deadline = 0;
  private timedOut = false;
  private answering = Promise.resolve();

  constructor(
    private readonly stage: AgentSetup,
    private readonly request: AgentRequest,
  ) {
    this.transcript = new Transcript(request.thread);
    this.timeline = new Timeline(stage.agentFolders);
    this.meter = new Meter(request.price);
  }

  async run(): Promise<ProcessExit> {
    const { cli, args, agentFolders } = this.stage;
    const { spec, input, timeoutMs, signal } = this.request;
    const command = spec.given?.type === 'skill' && `/${PLUGIN}:${spec.given.name} ${input}`;
    this.startClock(timeoutMs);
    try {
      const io = {
        timeoutMs: NEVER_MS,
        signal: AbortSignal.any([signal, this.over.signal]),
        sweep: true,
        converse: (stdin: Writable): void => {
          this.stdin = stdin;
          stdin.write(command ? userLine(command, { client_composed: false }) : userLine(input));
        },
        onLine: (line: string): void => this.hear(line),
      };
      return { ...(await runCli(cli, args, io, agentFolders.work)), timedOut: this.timedOut };
    } finally {
      this.over.abort();
      clearTimeout(this.clock);
    }
  }

  private startClock(ms: number): void {
    if (this.over.signal.aborted) return;
    this.deadline = performance.now() + ms;
    this.clock = setTimeout(() => {
      this.timedOut = true;
      this.over.abort();
    }, ms);
  }

  private extendClock(ms: number): void {
    if (!this.clock) return;
    clearTimeout(this.clock);
    this.startClock(this.deadline - performance.now() + ms);
  }

  private hear(line: string): void {
    const { transcript, timeline } = this;
    const { retry } = transcript;
    const turn = this.meter.add(line);
    if (turn) this.heedLimits(turn === 'last');
    // Only a conversation shows a reply as it comes.
    if (!this.request.thread && line.startsWith('{"type":"stream_event"')) return;
    transcript.add(line);
    timeline.add(line);
    // Waiting for the API is not the agent's time either.
    if (transcript.retry && transcript.retry !== retry) this.extendClock(transcript.retry.delayMs);
    if (timeline.outage !== undefined) this.over.abort();
    if (transcript.result) this.stdin?.end();
    // Until a turn has been paid for, the runner is better placed to wait and try again.
    if (transcript.fallbackModel ?? (timeline.turns === 0 && transcript.isStuck)) this.over.abort();
    const { data } = question.safeParse(line.includes('control_request') && tryJson(line));
    if (data) this.answering = this.answering.then(() => this.answer(data));
  }

  private heedLimits(isLastTurn: boolean): void {
    const { costUsd } = this.meter.reading;
    const { spec, mayGoOn } = this.request;
    const isAffordable = mayGoOn(costUsd);
    // A run that has its answer, or a trigger test its choice, is about to end anyway.
    if (isLastTurn || (spec.stopAtChoice && this.timeline.isChoosing)) return;
    if (costUsd >= spec.maxCostUsd) this.limit ??= 'COST_LIMIT';
    else if (!isAffordable) this.limit ??= 'BUDGET_REACHED';
    if (this.limit) this.over.abort();
  }

  private async answer({ request_id, request }: Question): Promise<void> {
    const response = { subtype: 'success', request_id, response: await this.decide(request) };
    if (this.stdin?.writable)
      this.stdin.write(`${JSON.stringify({ type: 'control_response', response })}\n`);
  }

  private async decide(request: ToolRequest): Promise<object> {
    const { tool_name, tool_use_id: id, input } = request;
    const { spec } = this.request;
    const choice = choiceIn(tool_name, input);
    if (spec.stopAtChoice && spec.skills.some(({ name }) => name === choice)) {
      this.stoppedAt ??= choice;
      this.timeline.settle(id);
      return { behavior: 'deny', message: 'The test is over.', interrupt: true };
    }
    let ruling = ruleOn(request, this.stage.agentFolders);
    if (ruling !== 'allowed' && 'ask' in ruling) {
      const approved = await this.ask(ruling.ask);
      const reason =
        `It needs the user's approval, and did not get it. ${ruling.ask.reason}`.trim();
      if (approved) this.timeline.amend(id, { approved });
      ruling = approved ? 'allowed' : { deny: { kind: 'unapproved', reason } };
    }
    if (ruling === 'allowed') return { behavior: 'allow', updatedInput: input };
    this.timeline.amend(id, { denial: ruling.deny });
    return { behavior: 'deny', message: ruling.deny.reason };
  }

  /** The time that the user takes is not the agent's. */
  private async ask({ tool, subject, reason }: Approval): Promise<boolean> {
    clearTimeout(this.clock);
    this.clock = undefined;
    const left = this.deadline - performance.now();
    const approval = { tool, subject: this.stage.clean(subject), reason: this.stage.clean(reason) };
    const approved = await this.request.approve(approval).catch(() => false);
    this.startClock(left);
    return approved;
  }
}
